"""Requests and answers about wiki pages, notes and vaults."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from campaign import limits
from campaign.wire.fields import Amount, CharacterId, GoalId, Name, PageText, Position, Positive
from campaign.wire.history import Limit
from campaign.wire.query import C, Query


class PageTitle(Struct, omit_defaults=True):
    """`hidden` is for a page that no player reads, and `to` for one that only some seats do.

    A game master is told if it is known only `elsewhere`: to other parties than the one at hand.
    """

    id: str
    title: str
    kind: str
    folder: str = ""
    hidden: bool = False
    to: tuple[str, ...] = ()
    excerpt: str = ""
    elsewhere: bool = False


class Knower(Struct, omit_defaults=True):
    """Some who know a page: the heroes who were with a `party` for the entry at a `position`, or else one `seat`."""

    names: list[str]
    party: str | None = None
    position: int | None = None
    seat: str | None = None


class NoteFound(Struct, omit_defaults=True):
    """A note in the log at a `position`, or the game master's notes on a `character` or an `item`."""

    excerpt: str
    name: str
    position: int | None = None
    character: str | None = None
    item: str | None = None


class Pages(Struct):
    """`total` counts all that match. Ask again with an `offset` for those past these."""

    pages: list[PageTitle]
    total: int


class PagesQuery(Query[Pages]):
    """The pages that this seat may read, by title. A `search` needs every word, and puts matching titles first."""

    url = C + "/pages"
    search: Annotated[str, Meta(max_length=limits.NAME_CHARACTERS)] | None = None
    kind: Name | None = None
    tag: Name | None = None
    folder: Annotated[str, Meta(max_length=1000, description="With the folders inside it.")] | None = None
    character: CharacterId | None = None
    goal: GoalId | None = None
    session: Positive | None = None
    offset: Amount = 0
    limit: Limit = limits.LOG_PAGE
    at: Position | None = None
    own: Annotated[bool, Meta(description="Only those that this player began, or that any game master did.")] = False


class NotesFound(Struct):
    notes: list[NoteFound]


class NotesQuery(Query[NotesFound]):
    """The latest notes in the log that hold every word, and for a game master, their notes on characters and gear."""

    url = C + "/notes"
    search: Name
    at: Position | None = None


class Contents(Struct):
    """How many pages there are, and how many have each kind, tag and folder."""

    total: int
    kinds: dict[str, int]
    tags: dict[str, int]
    folders: dict[str, int]


class ContentsQuery(Query[Contents]):
    """The kinds, tags and folders of the pages that this seat may read."""

    url = C + "/contents"
    at: Position | None = None


class HiddenName(Struct, omit_defaults=True):
    """A link whose words name a `page` that not all the table reads, in the open text or in a secret `passage`."""

    page: str
    passage: int | None = None


class PageRead(Struct, omit_defaults=True, kw_only=True):
    """`titles` describes each page in `links` and `backlinks`. `author` is the seat of a player who began it."""

    id: str
    title: str
    kind: str
    text: str
    html: str
    revision: int
    links: list[str]
    backlinks: list[str]
    titles: dict[str, PageTitle]
    tags: tuple[str, ...]
    may_write: bool
    is_own: bool = False
    open: bool = False
    hidden: bool = False
    to: tuple[str, ...] = ()
    folder: str = ""
    aliases: tuple[str, ...] = ()
    front_matter_tags: tuple[str, ...] = ()
    author: str | None = None
    known_by: list[Knower] = []
    untold: Annotated[
        list[Literal["party", "world"]],
        Meta(description="Once the party has split, who could yet be told."),
    ] = []
    names_hidden: tuple[HiddenName, ...] = ()
    character: str | None = None
    goal: str | None = None
    session: int | None = None


class PageQuery(Query[PageRead]):
    """A page as this seat may read it: now, or `at` a position. A player must be able to read it then and now."""

    url = C + "/pages/{page:path}"
    id: str = field(name="page")
    at: Position | None = None


class Difference(Struct, array_like=True):
    change: Literal["same", "added", "removed", "skipped"]
    text: str


class Version(Struct, kw_only=True):
    """`differences` are from the version before it that this seat may read."""

    revision: int
    at: str
    by: str
    title: str
    differences: list[Difference]


class PageHistory(Struct):
    """Newest first."""

    versions: list[Version]
    has_more: bool


class VersionsQuery(Query[PageHistory]):
    """The versions of a page that this seat may read, each with what it changed."""

    url = C + "/versions/{page:path}"
    id: str = field(name="page")
    before: Position | None = None
    limit: Annotated[int, Meta(ge=1, le=100)] = 20
    at: Position | None = None


class Appearance(Struct, omit_defaults=True):
    position: int
    text: str
    page: Annotated[str, Meta(description="The write-up that it is in.")] | None = None


class SessionAppearances(Struct, kw_only=True):
    """`session` is null for what happened between game sessions."""

    session: int | None
    title: str | None
    at: str
    date: Annotated[str, Meta(description="The day on which a past game session was played.")] | None = None
    meetings: list[Appearance]
    mentions: list[Appearance]


class Appearances(Struct):
    """Newest first. If there are more, ask again with `before`."""

    sessions: list[SessionAppearances]
    before: int | None


class AppearancesQuery(Query[Appearances]):
    """Where a page's subject is in this seat's log, by game session, with meetings apart from mentions."""

    url = C + "/appearances/{page:path}"
    id: str = field(name="page")
    before: Position | None = None
    at: Position | None = None


class Draft(Struct):
    text: PageText


class Edits(Struct):
    """Two texts that were both made from `base`."""

    base: PageText
    mine: PageText
    theirs: PageText


class Clash(Struct):
    mine: str
    theirs: str


class Merged(Struct):
    """In order: the text that is settled, and the lines that both have changed in different ways."""

    parts: list[str | Clash]


class Rendered(Struct):
    html: str


class RenderedNotes(Struct):
    """By position."""

    html: dict[int, str]


class RenderedNotesQuery(Query[RenderedNotes]):
    """Those of these entries that are notes in this seat's log, as HTML with links to pages."""

    url = C + "/notes/html"
    positions: Annotated[str, Meta(pattern=r"^[0-9]{1,9}(,[0-9]{1,9}){0,99}$", description="With commas between.")]


class VaultQuery(Struct):
    preview: Annotated[bool, Meta(description="Say what it would do, and change nothing.")] = False
    name: Annotated[Name, Meta(description="The file's name, if the body is one note and not a zip.")] | None = None


class LeftOut(Struct):
    path: str
    reason: str


class VaultReport(Struct):
    """Paths in the vault. A note is `kept` out when its page has been edited here."""

    added: list[str]
    updated: list[str]
    unchanged: int
    kept: list[str]
    left_out: list[LeftOut]
    pictures: int = 0


class VaultExportQuery(Query[bytes]):
    """The pages that this seat may read, as a zip of Markdown. A game master gets each unedited note as it came."""

    url = C + "/vault"
    gives = "application/zip"
