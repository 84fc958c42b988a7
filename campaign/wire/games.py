"""Requests and answers about a campaign's game file and its compendium."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from campaign.wire.fields import Name
from campaign.wire.query import C, Query


class GameQuery(Struct):
    preview: bool = False


NameKind = Literal["value", "resource", "condition", "tag", "result", "action", "die"]


class GameWarning(Struct):
    """The game uses a `name` that it doesn't declare. `likely` is the declared one that comes closest, if any does."""

    key: str
    line: int | None
    kind: NameKind
    name: str
    likely: str | None
    text: str


class GameCheck(Struct):
    """A file that can be played. Its actions read the `undefined` values, which sheets must bring themselves."""

    name: str
    values: int
    actions: int
    undefined: list[str]
    warnings: list[GameWarning]


class SheetChanges(Struct):
    character: str
    name: str
    changes: list[str]


class GameUpdate(Struct):
    """What `update_game` would do, in sentences: the `news`, the `details` by name, and the `sheets` that change."""

    name: str
    news: list[str]
    details: list[str]
    sheets: list[SheetChanges]


class GameUpdateQuery(Query[GameUpdate]):
    """What the command `update_game` would change. It is refused if the game has no newer edition."""

    url = C + "/game/update"
    who = "gm"


class GameFileQuery(Query[bytes]):
    """The campaign's game file, as it was written."""

    url = C + "/game"
    gives = "application/toml"


class CompendiumFileQuery(Struct, omit_defaults=True):
    preview: bool = False
    encoding: Annotated[Name, Meta(description="Of the file, if it isn't detected rightly.")] | None = None


class ImportReport(Struct):
    """The names of entries, by what an import makes of them."""

    worded: Annotated[list[str], Meta(description="They were there, and gain only their wording.")] = []
    built: Annotated[list[str], Meta(description="They are new, with an action or an effect.")] = []
    as_text: Annotated[list[str], Meta(description="They are new, and the table settles what they do.")] = []
    whole: Annotated[list[str], Meta(description="They are in our own format, and replace any namesake.")] = []
    unchanged: Annotated[list[str], Meta(description="They were there, and the file has no wording for them.")] = []
    left_out: Annotated[list[str], Meta(description="They are neither spells nor gear.")] = []


class EntriesExportQuery(Query[list[Any]]):
    """A game master's own entries, whole, as a list that another campaign can import."""

    url = C + "/compendium.json"
    who = "gm"
