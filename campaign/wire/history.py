from typing import Annotated, Any

from msgspec import Meta, Struct

from campaign import limits
from campaign.fields import CharacterId, Name, Position, Positive
from projections.views.entry import SeenEntry


class StateQuery(Struct):
    at: Position | None = None


class StateAt(Struct):
    position: int
    state: dict[str, Any]


class LogQuery(Struct, omit_defaults=True):
    after: Annotated[int, Meta(ge=0, le=2**31 - 1)] | None = None
    before: Position | None = None
    limit: Annotated[int, Meta(ge=1, le=limits.LOG_PAGE)] = 100
    character: CharacterId | None = None
    kind: Annotated[Name, Meta(description="Command types, with commas between them.")] | None = None
    session: Positive | None = None
    search: Name | None = None


class LogPage(Struct):
    entries: list[SeenEntry]


class GameSession(Struct, omit_defaults=True):
    """`first` and `last` are positions. The `last` of an open game session is the head of the log."""

    number: int
    first: int
    last: int
    open: bool
    started_at: str
    ended_at: str | None = None
    title: str | None = None


class GameSessions(Struct):
    sessions: list[GameSession]


class NewPlayback(Struct):
    """The latest game session is played back, unless another is named."""

    session: Positive | None = None
    seconds_per_entry: Annotated[float, Meta(ge=0.05, le=60)] = 3.0
