"""Requests and answers about the log and the past: states, game sessions, undo previews, recaps and parties."""

from bisect import bisect
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from campaign import limits
from campaign.wire.fields import Amount, CharacterId, InParty, Name, PartyId, Position, Positive, SeatId
from campaign.wire.query import C, Query
from events.seat import MAIN
from projections.views.entry import SeenEntry

AsSeat = Annotated[SeatId, Meta(description="Answer as this seat would be answered. Any seat may name `table`.")]
Limit = Annotated[int, Meta(ge=1, le=limits.LOG_PAGE)]


class StateAt(Struct):
    position: int
    state: dict[str, Any]


class StateQuery(Query[StateAt]):
    """The state as this seat sees it: now, or `at` a position of the story as it now stands."""

    url = C + "/state"
    at: Position | None = None
    of_party: Annotated[PartyId, Meta(description="For a game master: any that there was `at` it.")] | None = None
    in_party: InParty | None = None
    """Any campaign read takes this, so the server has used it before the handler is called."""


class LogPage(Struct, omit_defaults=True):
    """One that is `cut_short` has fewer entries than were asked for, because they are large."""

    entries: list[SeenEntry]
    cut_short: bool = False


class LogQuery(Query[LogPage]):
    """A page of the log, oldest first: the one that starts `after` a position, or ends `before` one."""

    url = C + "/log"
    after: Annotated[int, Meta(ge=0, le=2**31 - 1)] | None = None
    before: Position | None = None
    limit: Limit = 100
    character: CharacterId | None = None
    kind: Annotated[Name, Meta(description="Command types, with commas between them.")] | None = None
    session: Positive | None = None
    search: Name | None = None
    by_players: Annotated[bool, Meta(description="Leave out what the game masters did.")] = False
    here: Annotated[bool, Meta(description="For a game master: leave out what other parties did meanwhile.")] = False


class GameSession(Struct, omit_defaults=True):
    """`first` and `last` are positions. The `last` of an open game session is the head of the log.

    For a player who came late or left early, it began or ended then.
    """

    number: int
    first: int
    last: int
    open: bool
    started_at: str
    ended_at: str | None = None
    title: str | None = None
    date: Annotated[str, Meta(description="The day on which it was played, if that was given.")] | None = None
    party: str = MAIN
    branch_of: Annotated[int, Meta(description="For game masters: the one that it split off from.")] | None = None


class WorldDay(Struct):
    """The date in the world, from the entry at position `first` until the next day's."""

    first: int
    date: str


def date_at(days: list[WorldDay], position: int) -> str | None:
    """The date in the world at a log position, or None before the first date was set."""
    begun = bisect(days, position, key=lambda day: day.first)
    return days[begun - 1].date if begun else None


class WorldDays(Struct, omit_defaults=True):
    """`days` follow the seat from party to party. If it reads entries of several, `by_party` has the days of each.

    There, an empty date marks where the seat left that party.
    """

    days: list[WorldDay]
    by_party: dict[str, list[WorldDay]] = {}

    def of_entry(self, position: int, party: str) -> str | None:
        return date_at(self.by_party.get(party, []), position) or date_at(self.days, position)


class DatesQuery(Query[WorldDays]):
    """Where in the log each day in the world begins, as the story now stands.

    With `after`, the list starts there, with the day that was then under way.
    """

    url = C + "/dates"
    after: Amount = 0


class GameSessions(Struct):
    sessions: list[GameSession]


class SessionsQuery(Query[GameSessions]):
    """The game sessions, with their dates, titles and bounds."""

    url = C + "/sessions"
    here: Annotated[bool, Meta(description="For a game master: only those that lead up to the party at hand.")] = False


class NewPlayback(Struct):
    """The latest game session is played back, unless another is named."""

    session: Positive | None = None
    seconds_per_entry: Annotated[float, Meta(ge=0.05, le=60)] = 3.0


class Showings(Struct):
    entries: list[SeenEntry]


class ShowingsQuery(Query[Showings]):
    """The `show` entry that is up on this seat's screen, now or `at` a position. A game master gets every seat's."""

    url = C + "/showings"
    at: Position | None = None


class Redoable(Struct):
    """Each is a `position` for a redo."""

    undos: list[int]


class RedoableQuery(Query[Redoable]):
    """Which of the entry at `position` and the undo that struck it out can be redone. By default, the latest undo."""

    url = C + "/redoable"
    who = "gm"
    position: Position | None = None


class Change(Struct):
    """One value of the state. A side is null where the value is absent."""

    path: str
    label: str
    text: str
    before: Any
    after: Any


class StandingDeath(Struct):
    character: str
    position: int
    text: str


class RecordsAffected(Struct):
    """All of one `kind`, such as `pages`, that would meet one `fate`, such as `removed`. `text` names the first few."""

    kind: str
    fate: str
    names: list[str]
    text: str


class UndoPreview(Struct):
    """Send `position` as the undo's `seen`. Long lists of entries are cut short, and all else covers every entry."""

    position: int
    text: str
    count: int
    entries: list[SeenEntry]
    dependent_count: int
    dependents: list[SeenEntry]
    changes: list[Change]
    deaths: list[StandingDeath]
    kinds: Annotated[dict[str, int], Meta(description="How many entries of each command, the most first.")] = {}
    authors: list[str] = []
    records: list[RecordsAffected] = []


class ValueChange(Struct, omit_defaults=True):
    """There is no `entry` if the change was made behind the screen."""

    position: int
    before: Any
    after: Any
    entry: SeenEntry | None = None


class ValueHistory(Struct):
    """The latest changes, oldest first. If there are `more`, ask again with the first one's position as `before`."""

    changes: list[ValueChange]
    more: bool


class WhyQuery(Query[ValueHistory]):
    """The entries that changed the value at a dotted `path` of the state, with what it was before and after each."""

    url = C + "/why"
    path: Annotated[Name, Meta(examples=["characters.mira.hp.current"])]
    before: Position | None = None
    limit: Limit = 50
    after: Annotated[int, Meta(ge=0, description="Look no further back than this position.")] = 0


class Fallen(Struct, omit_defaults=True):
    """`position` and `at` are those of the death, and `funeral` is the log's sentence for it."""

    character: str
    name: str
    party: bool
    position: int
    at: str
    cause: str | None = None
    session: int | None = None
    rites: str | None = None
    eulogy: str | None = None
    funeral: str | None = None
    portrait: str | None = None
    in_party: str = MAIN


class Memorial(Struct):
    fallen: list[Fallen]


class MemorialQuery(Query[Memorial]):
    """The fallen, in the order of their deaths, with each one's cause, game session, rites and eulogy.

    It holds the party's dead and all who had a funeral, or with `everyone`, every foe as well.
    """

    url = C + "/memorial"
    everyone: bool = False
    before: Position | None = None
    limit: Limit = 1000


class DieLuck(Struct):
    """`faces` counts how often each came up, for dice of up to 100 sides. Fair dice give `expected_each`."""

    die: str
    by_hand: bool
    count: int
    mean: float
    expected_mean: float
    faces: dict[int, int]
    expected_each: float
    verdict: str
    remarkable: bool


class PlayerLuck(Struct):
    name: str
    dice: list[DieLuck]


class Luck(Struct):
    """`unread` counts the dice whose size the log doesn't hold, such as those of `1d@size`."""

    players: list[PlayerLuck]
    unread: int


class LuckQuery(Query[Luck]):
    """For each player and die, the faces that the table saw fall, against what fair dice would give.

    Without a game `session`, it covers all time.
    """

    url = C + "/luck"
    session: Positive | None = None


Zone = Annotated[Name, Meta(description="The time zone for dates, such as Europe/Lisbon. It defaults to the server's.")]
RecapFormat = Annotated[
    Literal["markdown", "text", "html", "write-up"], Meta(description="A `write-up` is the table's story, for a page.")
]


class Retired(Struct):
    id: str
    name: str
    position: int


class RetiredCharacters(Struct):
    characters: list[Retired]


class RetiredQuery(Query[RetiredCharacters]):
    """The latest 1,000 characters whom this seat saw retire, for `bring_back` and for filtering the log."""

    url = C + "/retired"


class PartySummary(Struct, omit_defaults=True):
    """`last` is what it did last, and `turn` whose turn it is in its encounter, by name."""

    id: str
    name: str
    members: dict[str, str]
    """The names of its living heroes, by id."""
    others: dict[str, str]
    date: str | None = None
    session: int | None = None
    round: int | None = None
    turn: str | None = None
    due: list[str] = []
    """The coming events that it has reached."""
    last: list[SeenEntry] = []


class DatedSession(Struct, omit_defaults=True):
    """A game session with its first and last dates in the world. `day` counts from the beginning of year 1."""

    session: GameSession
    party_name: str
    day: int | None = None
    dates: list[str] = []


class WorldOverview(Struct):
    """The `timeline` is by the date in the world, and then by position."""

    parties: list[PartySummary]
    timeline: list[DatedSession]
    names: dict[str, str]
    """Of every party that there has been, by id."""


class OverviewQuery(Query[WorldOverview]):
    """Each party with its members, date, open game session and last doings, and a timeline of all game sessions."""

    url = C + "/parties"
    who = "gm"
    timeline: Annotated[bool, Meta(description="Without it, the answer is quick however long the log is.")] = True


class EndingCondition(Struct):
    bearer: str
    condition: str


class DateMove(Struct):
    """Parties and heroes, by name, who would find themselves at another date."""

    names: list[str]
    before: str
    after: str


class MovePreview(Struct):
    ending: list[EndingCondition]
    dates: list[DateMove]
    interrupted: list[str] = []
    """The names of those who would lose the rest of their turn."""


class RecapQuery(Query[bytes]):
    """A game session for the group's chat. Without `session`, it is the latest.

    A recap is for sharing. Only a game master who asks for `secrets` gets them, each marked as such.
    """

    url = C + "/recap"
    gives = "text/markdown, text/plain, text/html"
    session: Positive | None = None
    secrets: bool = False
    format: RecapFormat = "markdown"
    zone: Zone | None = None


class BookQuery(Query[bytes]):
    """The whole campaign as the table knows it, whoever asks: one HTML file that works offline and prints well.

    A game master's is of the party at hand and all that have merged into it, or with `world` of every party.
    """

    url = C + "/book"
    gives = "text/html"
    zone: Zone | None = None
    world: bool = False
