"""Which pages there are, and who may read them. No view shows these records, and none of them holds a page's text."""

from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import replace

from events.marks import Internal
from events.seat import MAIN, Seat, witnesses_among
from events.story import NoteLinked
from events.world import (
    Origin,
    PageHidden,
    PageOpened,
    PagePassedOn,
    PageRemoved,
    PageRevealed,
    PageWritten,
    Readers,
    VaultImported,
    Writing,
)
from projections.fold import fit, fold
from projections.records import Record, record
from projections.standpoints import newest_at_the_table, with_standpoint
from projections.state import Parties, State
from projections.views.sight import Sight, clearance

_FORMER_TITLES = 20


class FormerTitle(Struct, frozen=True, array_like=True):
    title: str
    until: int
    told: Readers


@record("pages", worldwide=True)
class Page(Record, kw_only=True):
    """A wiki page, without its text. Folds replace it and never change it, so a reader may keep it as play goes on."""

    writing: Internal[Writing]
    revision: Internal[int]
    shown_revision: Internal[int]
    """The position of the latest write that made a difference to players."""
    sealed_at: Internal[int] = 0
    readers: Internal[Readers] = ()
    author: Internal[str | None] = None
    open: Internal[bool] = False
    former_titles: Internal[tuple[FormerTitle, ...]] = ()
    origin: Internal[Origin | None] = None

    @property
    def name(self) -> str:
        return self.writing.heading.title

    def is_read_by(self, seat: Seat) -> bool:
        return includes(self.readers, seat)

    def is_written_by(self, seat: Seat) -> bool:
        return seat.is_gm or (seat.role == "player" and self.is_read_by(seat) and (self.open or self.author == seat.id))

    def revision_for(self, seat: Seat) -> int:
        return self.revision if seat.is_gm else self.shown_revision


def includes(readers: Readers, seat: Seat) -> bool:
    return readers is None or seat.is_gm or seat.is_among(readers)


def is_read_by_all(page: Page, told: Collection[str] | None) -> bool:
    """Whether all of `told` may read a page, or with None, the whole world."""
    return page.readers is None or (told is not None and set(told) <= set(page.readers))


def may_be_told(source: State | Sight, page: Page | None, told: Collection[str] | None) -> bool:
    """Whether all of `told`, or with None the whole table of this party, may read a page."""
    if page is None or page.readers is None or told is not None:
        return page is not None and is_read_by_all(page, told)
    return bool(witnesses_among(page.readers)) and page.is_read_by(newest_at_the_table(source))


@clearance("page", of=Page)
def _is_read(sight: Sight, id: str) -> bool:
    return may_be_told(sight, sight.find(Page, id), sight.listeners)


def _were_there(state: State, readers: Readers) -> bool:
    """Whether the party of each `Witnesses` among the readers exists. An undo may have taken one away."""
    parties = state.find(Parties)
    return all(
        each.party == MAIN or (parties is not None and each.party in parties.ever) for each in witnesses_among(readers)
    )


def _follows(state: State, writing: Writing) -> bool:
    """Whether a version follows the page's current one. If not, being whole, it would bring back an undone edit."""
    page = state.find(Page, writing.page)
    if writing.previous is None:
        return page is None and _were_there(state, writing.told)
    return page is not None and page.revision == writing.previous and is_read_by_all(page, writing.told)


def _write(state: State, writing: Writing, position: int, author: str | None) -> None:
    page = state.find(Page, writing.page) or Page(
        id=writing.page,
        writing=writing,
        revision=position,
        shown_revision=position,
        readers=writing.told,
        author=author,
    )
    former = page.former_titles
    if page.name != writing.heading.title:
        former = (*former, FormerTitle(page.name, position, writing.told))[-_FORMER_TITLES:]
    state.put(
        replace(
            page,
            writing=writing,
            revision=position,
            shown_revision=page.shown_revision if writing.is_quiet else position,
            sealed_at=position if writing.seals else page.sealed_at,
            former_titles=former,
            origin=writing.origin or page.origin,
        )
    )


@fit(PageWritten)
def can_write(state: State, event: PageWritten) -> bool:
    page = state.find(Page, event.page)
    is_allowed = page is None or event.author in (None, page.author) or page.open
    return is_allowed and _follows(state, event.writing)


@fold(PageWritten)
def write(state: State, event: PageWritten) -> None:
    _write(state, event.writing, event.position, event.author)


@fit(VaultImported)
def can_import(state: State, event: VaultImported) -> bool:
    return all(_follows(state, writing) for writing in event.writings)


@fold(VaultImported)
def take_in(state: State, event: VaultImported) -> None:
    for writing in event.writings:
        _write(state, writing, event.position, None)


@fit(PageRevealed, PageHidden, PageOpened, PageRemoved)
def exists(state: State, event: PageRevealed | PageHidden | PageOpened | PageRemoved) -> bool:
    return event.page in state[Page]


@fit(PageRevealed)
def has_its_witnesses(state: State, event: PageRevealed) -> bool:
    return _were_there(state, event.to)


@fit(PagePassedOn)
def could_tell(state: State, event: PagePassedOn) -> bool:
    """Whether the teller was there and could read the page. A page that this entry writes is the teller's own."""
    teller = with_standpoint(state, Seat(event.seat, "", "", "player", event.characters, in_party=event.in_party))
    page = state.before(Page, event.page)
    is_there = not event.is_in_person or state.party in teller.standpoint.present
    return is_there and (page is None or page.is_read_by(teller))


@fit(NoteLinked)
def are_so_called(state: State, event: NoteLinked) -> bool:
    return all(id in state[Page] and state[Page][id].name == title for id, title in event.pages.items())


@fold(PageRevealed)
def reveal(state: State, event: PageRevealed) -> None:
    """Add readers to a page. It removes none, so that undoing one reveal leaves the others as they were meant."""
    page = state[Page][event.page]
    is_for_all = page.readers is None or event.to is None
    readers = None if is_for_all else tuple(dict.fromkeys((*(page.readers or ()), *(event.to or ()))))
    state.put(replace(page, readers=readers))


@fold(PageHidden)
def hide(state: State, event: PageHidden) -> None:
    state.put(replace(state[Page][event.page], readers=()))


@fold(PageOpened)
def open_to_players(state: State, event: PageOpened) -> None:
    state.put(replace(state[Page][event.page], open=event.open))


@fold(PageRemoved)
def remove(state: State, event: PageRemoved) -> None:
    state.drop(state[Page][event.page])
