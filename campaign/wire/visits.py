"""What a seat reads between game sessions: its news, and the copy that its device keeps."""

from typing import Annotated

from msgspec import Meta, Struct

from campaign.wire.fields import Name, PageId, Position
from campaign.wire.history import GameSession, Zone
from campaign.wire.query import C, Query
from campaign.wire.world import PageRead, PageTitle


class Whisper(Struct, omit_defaults=True):
    """A note also has its `html`."""

    position: int
    at: str
    by: str
    text: str
    html: str | None = None


class News(Struct, kw_only=True):
    """`story` is HTML, told as a recap is. `recaps` are the game sessions that have ended."""

    story: str = ""
    whispers: list[Whisper]
    revealed: list[PageTitle]
    changed: list[PageTitle]
    more_pages: int
    recaps: list[GameSession]


class NewsQuery(Query[News]):
    """What this seat has missed `after` a position: the story, whispers, pages and recaps, as the log now stands."""

    url = C + "/news"
    after: Annotated[Position, Meta(description="How far the log had come at the last visit.")]


class CopyRequest(Struct):
    pages: Annotated[list[PageId], Meta(max_length=40, description="The most wanted first.")] = []
    digest: Annotated[Name, Meta(description="That of the copy which the device has.")] | None = None
    zone: Zone | None = None


class Copy(Struct, omit_defaults=True):
    """One that is `unchanged` holds nothing more. `recap` is the latest, as HTML."""

    digest: str
    unchanged: bool = False
    recap: str | None = None
    pages: list[PageRead] = []
