"""At ten times the usual size, work and memory grow no faster than the job. Work is counted in lines run, not timed."""

import sys
import tracemalloc
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

import pytest

from benchmarks.wide.awkward_pages import TEXTS, parse_in_every_way
from campaign.archive.transfer.exports import write_export
from campaign.archive.transfer.forks import fork
from campaign.archive.transfer.imports import import_export
from campaign.archive.transfer.validation import validate_export
from campaign.history.paging import read_page
from campaign.history.past import Past
from campaign.history.recap import recap
from campaign.history.replay import Replay
from campaign.history.sessions import game_session
from campaign.history.why import value_history
from campaign.problems import Problem
from campaign.rosters.reading import read_roster
from campaign.runtime.broadcasts import Views, missed_frames, watcher_of
from campaign.runtime.commits import Batch, commit
from campaign.runtime.queued_commands import queued_command
from campaign.wire.campaigns import NewFork
from campaign.wire.history import LogQuery, WhyQuery
from tests.support.cast import arrow, enchanted, hero, moved, note, wounded
from tests.support.table import InProcess, Table, as_json

USUAL = 20
"""Characters. Each brings three items and six entries."""


class Cost(NamedTuple):
    lines: int
    bytes: int


def cost_of(work):
    lines = 0

    def count(frame, event, argument):
        nonlocal lines
        lines += 1
        return count

    tracer = sys.gettrace()
    tracemalloc.start()
    sys.settrace(count)
    try:
        work()
        return Cost(lines, tracemalloc.get_traced_memory()[1])
    finally:
        sys.settrace(tracer)
        tracemalloc.stop()


def play(table, *commands):
    """As the server does, with none of the checks that a `Table` adds."""
    queued = [queued_command(table.seat, as_json(command), None, print) for command in commands]
    [results] = commit(table.database, [Batch(table.loaded, queued)])
    assert [result for result in results if isinstance(result, Problem)] == []
    table.loaded.take_broadcasts()


def campaign_of(database, size):
    table = Table(database)
    table.size = size
    table.foes = [f"foe{number}" for number in range(size)]
    table.arrows = [f"{foe}.{number}" for foe in table.foes for number in range(3)]
    play(table, {"type": "start_session"}, hero(hp=1000, qort=10 * size, magic_user=True), arrow())
    play(table, *(hero(foe, party=False, hidden=False, hp=1000) for foe in table.foes))
    play(table, *(arrow(id, owner=id.partition(".")[0]) for id in table.arrows))
    play(table, *(command for foe in table.foes for command in (wounded(foe), wounded())))
    return table


def looking_back(table, look):
    return table.read(lambda log: look(Past(log, log.head(), table.workers)))


def export_and_import(table):
    folder = Path(mkdtemp(dir=table.database.location.parent))
    table.read(write_export, folder / "export.zip")
    # An import does this in other threads, whose lines are not counted.
    validate_export(folder / "export.zip")
    import_export(table.database, InProcess(table.database.location), folder / "export.zip", folder)


def import_a_roster(table):
    sheet = "Name,HP\n" + "".join(f"{foe},9\n" for foe in table.foes)
    play(table, {"type": "import_roster", "rows": read_roster(sheet.encode()).rows, "party": True})


FLAT = {
    "a note": lambda table: play(table, note()),
    "a wound": lambda table: play(table, wounded()),
    "a blow": lambda table: play(table, {"type": "strike", "character": "mira", "target": "foe1", "force": "success"}),
    "a move": lambda table: play(table, moved("a1", "loosed")),
    "a new character": lambda table: play(table, hero(f"new{table.position}")),
    "a new item": lambda table: play(table, arrow(f"new{table.position}")),
    "the latest page": lambda table: table.read(read_page, table.seat, LogQuery(before=table.position, limit=20)),
    "a short absence": lambda table: table.read(
        lambda log: missed_frames(log.connection, table.seat, log.head() - 20, log.head())
    ),
}

LINEAR = {
    "loading": lambda table: table.restart(),
    "a whole replay": lambda table: table.read(lambda log: Replay().advance_with_snapshots(log, log.head())),
    "joining": lambda table: joined(table),
    "a long absence": lambda table: table.read(lambda log: missed_frames(log.connection, table.seat, 0, log.head())),
    "a search": lambda table: table.read(read_page, table.display.seat, LogQuery(search="foe", limit=1000)),
    "a recap": lambda table: looking_back(
        table, lambda past: recap(past.log, table.seat, game_session(past.log, past.head, table.seat, 1), True)
    ),
    "a value's history": lambda table: looking_back(
        table, lambda past: value_history(past, table.seat, WhyQuery("characters.mira.hp.current", limit=1000))
    ),
    "undoing everything": lambda table: (play(table, {"type": "undo", "after": 1}), play(table, {"type": "redo"})),
    "an undo with dependents": lambda table: (
        play(table, {"type": "undo", "position": 3, "cascade": True}),
        play(table, {"type": "redo"}),
    ),
    "a wound for all": lambda table: play(table, {"type": "wound_several", "characters": table.foes, "amount": 1}),
    "an encounter": lambda table: play(
        table,
        {"type": "start_encounter", "participants": [{"character": foe} for foe in table.foes]},
        {"type": "next_turn"},
        {"type": "end_encounter"},
    ),
    "a rest for all": lambda table: play(table, {"type": "rest", "hours": 8, "characters": table.foes}),
    "enchanting all": lambda table: (
        play(table, enchanted(*table.arrows, source="mira")),
        play(table, {"type": "undo"}),
    ),
    "a roster": import_a_roster,
    "a fork": lambda table: fork(table.database, table.workers, table.seat, NewFork("What if")),
    "an export and its import": export_and_import,
    "many dice": lambda table: play(table, {"type": "roll", "expression": f"{4 * table.size}d6ro1kh{table.size}"}),
    "a long roll": lambda table: play(table, {"type": "roll", "expression": "+".join(["1d6"] * table.size)}),
    "a long note": lambda table: play(table, note("Íñigo waits. " * 7 * table.size)),
}


@pytest.mark.parametrize("name", [*FLAT, *LINEAR])
def test_ten_times_the_campaign(database, name):
    job, allowed = (FLAT[name], 1.2) if name in FLAT else (LINEAR[name], 12)
    costs = []
    for size in (USUAL, 10 * USUAL):
        table = campaign_of(database, size)
        # The first run fills caches. Any later one may take a snapshot, or be the one in which a cache grows.
        job(table)
        runs = [cost_of(partial(job, table)) for _ in range(3)]
        costs.append(Cost(min(run.lines for run in runs), min(run.bytes for run in runs)))
    usual, tenfold = costs
    assert tenfold.lines < allowed * usual.lines
    # Containers grow by doubling.
    assert tenfold.bytes < 2 * allowed * usual.bytes


def joined(table):
    views = Views(table.loaded.state, "")
    views.admit(table.seat, table.display.seat)
    return views.state_frame(1, watcher_of(table.seat))


@pytest.mark.parametrize("name", ["highlights and tags", "addresses", "open footnotes", "a chain of secret footnotes"])
def test_ten_times_an_awkward_page(name):
    parse_in_every_way(TEXTS[name](500))
    usual, tenfold = (cost_of(partial(parse_in_every_way, TEXTS[name](size))) for size in (300, 3_000))
    assert tenfold.lines < 15 * usual.lines
    assert tenfold.bytes < 24 * usual.bytes
