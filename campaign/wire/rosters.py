"""Requests and answers for importing rosters and exporting characters."""

from typing import Literal

from msgspec import Struct

from campaign.wire.history import Change
from campaign.wire.query import C, Query


class RosterQuery(Struct):
    """`party` is for new characters in a file that doesn't say. `encoding` overrules the one that is detected."""

    preview: bool = False
    party: Literal["yes", "no"] | None = None
    encoding: str | None = None


class RosterPreview(Struct):
    """What an import would do. `changes` are those to characters who are already there. The `retired` stay so.

    If it `needs_party`, the import is refused without `party`. `encoding` is how a CSV file was read, of `encodings`.

    Of a character from another tool, what the compendium lacks is `built` from the file or `kept_as_text`, and the
    totals that are `adjusted` are those that the sheet didn't arrive at by itself.
    """

    added: list[str]
    updated: list[str]
    unchanged: list[str]
    unused_columns: list[str]
    skipped_rows: list[int]
    changes: list[Change]
    needs_party: bool
    encoding: str | None
    encodings: dict[str, str]
    retired: list[str] = []
    built: list[str] = []
    kept_as_text: list[str] = []
    adjusted: list[str] = []


class CharacterFileQuery(Query[bytes]):
    """All of a sheet that this seat sees, which `POST roster` takes in any campaign of the same game."""

    url = C + "/character.json"
    gives = "application/json"
    character: str


class RosterCsvQuery(Query[bytes]):
    """The sheets that this seat sees, in a form that can be imported again."""

    url = C + "/roster.csv"
    gives = "text/csv"


class RollsCsvQuery(Query[bytes]):
    """Every throw of dice in this seat's log."""

    url = C + "/rolls.csv"
    gives = "text/csv"
