"""Declaring a column of a roster spreadsheet. Reading, importing and exporting follow from the declaration."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from attrs import Factory, frozen

from campaign.engine.scene import Scene
from events.entry import searchable
from projections.views.state import Json

Change = Callable[[Any, Json, Json], Iterable[Json]]
"""Given a value, the current sheet (with its `id`) and the whole row, returns the commands that set the value."""


def heading_key(heading: str) -> str:
    """Reduce a heading to lower-case letters and digits, for comparing."""
    return re.sub("[^a-z0-9]", "", searchable(heading))


@frozen(kw_only=True)
class Family:
    """Named values under one field, such as attributes. Each has a column of its own, or one cell lists several."""

    marks: tuple[str, ...]
    """Words that make any heading a member's, as in "Attribute: Luck". An export writes the first."""
    members: Mapping[str, str] = Factory(dict)
    """The members that are recognized without a mark, each with its other headings between commas."""
    guesses: Mapping[str, str] = Factory(dict)
    """Like `members`, for headings that may mean something else."""
    readers: Mapping[str, Callable[[str], Any]] = Factory(dict)
    """Parsers for the members whose cells are written in a way of their own."""
    spell: Callable[[str], str] = str
    is_member: Callable[[str], bool] = lambda text: False
    """A column whose every cell passes this test is a member, whatever its heading."""

    def named(self, typed: str) -> str:
        """Return the member that a typed name means: Strength and str are both STR. A quoted name stays as it is."""
        if len(typed) > 2 and typed[0] == typed[-1] == '"':
            return typed[1:-1]
        key = heading_key(typed)
        known = (name for name, words in self.members.items() if key in map(heading_key, (name, *words.split(","))))
        return next(known, self.spell(typed)) if key else self.spell(typed)

    def heading(self, member: str) -> str:
        """Return the heading that an export gives a member, quoted if it would otherwise be read as another."""
        return f"{self.marks[0]}: " + (member if self.named(member) == member else f'"{member}"')


@frozen(kw_only=True, eq=False)
class Column:
    """One column of a roster: its headings, how its cells are read and written, and how they change a sheet."""

    field: str
    """Its field in a row of `import_roster`. A new character gets it through `create_character`, if that has one."""
    kind: Any
    """The field's type."""
    title: str = ""
    """The heading that an export gives it."""
    headings: str = ""
    """The headings that mean it, between commas. Case, accents, spaces and punctuation don't matter."""
    guesses: str = ""
    """Headings that may mean it, best first. One counts if there is no better, and all its cells can be read."""
    read: Callable[[str], Any]
    """Parses a cell, giving None if it says nothing. It raises ValueError with what the cell should hold."""
    held: Callable[[Json], Any] = lambda sheet: None
    """Gets the value from a sheet as a seat sees it. A column with nothing but None is left out of an export."""
    write: Callable[[Any, Json], object] = lambda value, state: value
    settle: Callable[[Scene, Any], Any] = lambda scene, value: value
    """Converts a value to what a sheet in this campaign would hold."""
    change: Change | None = None
    """Sets the value on an existing character. Without it, this column changes nothing in one."""
    start: Change | None = None
    """Sets the value on a new character, if `create_character` doesn't take the field."""
    is_needed: bool = False
    keeps_lines: bool = False
    is_exported: Callable[[Json], bool] = lambda state: True
    left: "Column | None" = None
    """The column for what is left of this maximum.

    `read` then gives both, and beside "Max HP" a plain "HP" is that column.
    """
    family: Family | None = None
    """Makes the field a mapping. `read` and `write` take one member, and the `headings` mean a list."""


def edits(field: str) -> Change:
    """Make a `Change` that sets a field through `edit_character`."""
    return lambda value, sheet, row: [{"type": "edit_character", "character": sheet["id"], field: value}]


def sets(field: str) -> Change:
    """Make a `Change` that sets a field through `set_values`."""
    return lambda values, sheet, row: [{"type": "set_values", "character": sheet["id"], field: values}]
