"""Gathering all that is wrong with a roster into one refusal, so that it can be put right in one go."""

import re
from collections.abc import Iterable, Iterator

from campaign.engine.scene import Scene
from campaign.problems import Problem
from campaign.rosters.columns import fields
from projections.views.state import Json

_TOLD_AT_MOST = 100


def combine_faults(faults: Iterable[Problem]) -> Problem:
    """Combine faults into one problem that lists them by row."""
    ordered = sorted(faults, key=lambda fault: fault.extra["row"])
    told = [{"detail": fault.detail, **fault.extra} for fault in ordered[:_TOLD_AT_MOST]]
    lines = [fault["detail"] for fault in told]
    if more := len(ordered) - len(told):
        lines.append(f"There are {more:,} more.")
    return type(ordered[0])("\n".join(lines), **ordered[0].extra, faults=told)


def in_row(problem: Problem, number: int) -> Problem:
    """Return the problem, reworded to name its row and column."""
    detail = re.sub(r"^`(\w+)`:?", r"column \1:", problem.detail)
    return type(problem)(f"Row {number}, {detail}", **problem.extra, row=number)


def unknown_references(scene: Scene, rows: list[Json]) -> Iterator[Problem]:
    """Yield a problem for each cell that can be read, but names something that this campaign doesn't have."""
    for field, column in fields(scene.rules).items():
        for row in rows:
            try:
                if field in row:
                    column.settle(scene, row[field])
            except Problem as problem:
                yield in_row(problem, row["row"])
