"""Requests and answers about a campaign's game file."""

from msgspec import Struct

from campaign.wire.query import C, Query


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
