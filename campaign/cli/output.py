"""Writing to a terminal. Users' text passes through `strip_controls`, so that it can't steer one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import TYPE_CHECKING

import click
import msgspec

from projections.views.entry import SeenEntry

if TYPE_CHECKING:
    from campaign.archive.jobs import Progress

_STEERING = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def strip_controls(text: str) -> str:
    """Replace the control and text-direction characters with which a text could steer a terminal."""
    return _STEERING.sub("\ufffd", text.replace("\r\n", "\n"))


def say(text: str = "") -> None:
    """Print a line, with its control characters made `strip_controls`."""
    click.echo(strip_controls(text))


def print_json(value: object) -> None:
    text = msgspec.json.encode(value).decode()
    click.echo(_STEERING.sub(lambda match: f"\\u{ord(match[0]):04x}", text))


def local_time(at: str, pattern: str = "%Y-%m-%d %H:%M") -> str:
    return datetime.fromisoformat(at).astimezone().strftime(pattern)


def print_entry(entry: SeenEntry, *, as_json: bool = False, elsewhere: str = "") -> None:
    if as_json:
        print_json(entry)
        return
    marks = "".join(f"[{mark}] " for mark in (elsewhere, entry.undone * "undone", entry.secret * "secret") if mark)
    # Further lines are indented, so that a note can't pass for an entry of its own.
    text = strip_controls(marks + entry.text).replace("\n", "\n" + " " * 8)
    stamp = click.style(f"({strip_controls(entry.by)}, {local_time(entry.at)})", dim=True)
    click.echo(f"{entry.position:>6}  {click.style(text, strikethrough=entry.undone or None)}  {stamp}")


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print rows in aligned columns, leaving out any column that is empty in every row."""
    from rich.cells import cell_len

    cells = [[strip_controls(str(cell)) for cell in row] for row in rows]
    used = [index for index in range(len(headings)) if any(row[index] for row in cells)]
    widths = {index: max(cell_len(row[index]) for row in (headings, *cells)) for index in used}
    for row in (headings, *cells) if cells else ():
        line = "  ".join(row[index] + " " * (widths[index] - cell_len(row[index])) for index in used).rstrip()
        click.echo(click.style(line, bold=True) if row is headings else line)


@contextmanager
def showing_progress(doing: str) -> "Iterator[Progress]":
    """Show a progress bar on standard error, if that is a terminal. It pulses while the amount of work isn't known."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(strip_controls(doing), total=None)
        yield lambda doing, done, total: bar.update(
            task, description=strip_controls(doing), completed=done, total=total or None
        )
