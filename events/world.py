"""Events for the world's wiki pages: people, places and promises."""

import re

from attrs import frozen

from events.catalog import STORY, Event, event
from events.marks import Internal, OfPage, Public

PICTURE_FILE = re.compile(r"(?P<id>[0-9a-f]{32})\.(?:png|jpg|webp|gif)")
"""How a page names an uploaded picture."""

WRITE_UP = "write-up"
"""The kind of page that tells of a game session."""

Readers = tuple[str, ...] | None
"""Those who may read a page besides the game masters, as seats or `Witnesses`, or None for everyone."""


@frozen(kw_only=True)
class Heading:
    """All that a version of a page holds but its text."""

    title: str
    kind: str
    tags: tuple[str, ...] = ()
    folder: str = ""
    aliases: tuple[str, ...] = ()
    character: str | None = None
    goal: str | None = None
    session: int | None = None


@frozen(kw_only=True)
class Origin:
    """The note in a vault that a page was last imported from."""

    path: str
    digest: str


@frozen(kw_only=True)
class Writing:
    """One version of a page."""

    page: str
    heading: Heading
    digest: str
    """The digest of the page's text."""
    bundle: str | None = None
    """The stored file that holds its text, if the event doesn't."""
    previous: int | None = None
    """The position of the version that it replaces."""
    told: Readers = ()
    """Who could read the page as it was written."""
    is_quiet: bool = False
    """Whether this version changed nothing that those readers can see."""
    seals: bool = False
    """Whether this version made a secret of something that they could see, which closes older versions to them."""
    vouched: tuple[str, ...] | None = None
    """The trusted links: if a player wrote this version, the targets of its links that are still a game master's."""
    origin: Origin | None = None


@event("page_written", recap=None, worldwide=True)
class PageWritten(Event):
    page: OfPage[str]
    position: Internal[int]
    author: Internal[str | None]
    """The seat of the player who wrote the page, if a player did."""
    writing: Internal[Writing]
    text: Internal[str]

    @property
    def files(self) -> set[str]:
        return {found["id"] for found in PICTURE_FILE.finditer(self.text)}


@event("vault_imported", recap=None, worldwide=True)
class VaultImported(Event):
    position: Internal[int]
    writings: Internal[tuple[Writing, ...]]

    @property
    def files(self) -> set[str]:
        return {writing.bundle for writing in self.writings if writing.bundle}


@event("page_revealed", recap=STORY, worldwide=True)
class PageRevealed(Event):
    page: OfPage[str]
    to: Readers


@event("page_passed_on", part_of=Event)
class PagePassedOn(Event):
    """The player who tells others of a page. It rests on their knowing it, and on their being there."""

    page: Internal[str]
    seat: Internal[str]
    characters: Internal[tuple[str, ...]]
    in_party: Internal[str]
    is_in_person: Internal[bool]
    """Whether they tell the party at hand, and not the whole world."""


@event("page_hidden", recap=None, worldwide=True)
class PageHidden(Event):
    page: str


@event("page_opened", 2, recap=None, worldwide=True)
class PageOpened(Event):
    page: OfPage[str]
    open: Public[bool]


@event("page_removed", 2, recap=None, worldwide=True)
class PageRemoved(Event):
    page: OfPage[str]
