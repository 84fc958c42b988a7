"""Portraits, and the pictures that came with a vault."""

from events.marks import Internal, Public
from events.pictures import PageShown, PicturesFiled, PictureShown, PortraitSet, ShowEnded
from projections.fold import character_exists, fit, fold, rests_on_nothing
from projections.records import Record, record
from projections.state import Character, State
from projections.views.sight import is_seen
from projections.world import Page, may_be_told


@record("portraits", of=Character, always=True, phrases={"portrait": "attachments"})
class Portrait(Record, kw_only=True):
    portrait: Public[str | None] = None


@record("attachments", worldwide=True, words={"": "a picture"})
class Attachment(Record, kw_only=True):
    """A picture that pages embed by name. Its id is its path in the vault."""

    file: Internal[str]


def is_a_portrait_in_sight(state: State, picture: str) -> bool:
    return any(each.portrait == picture and is_seen(state.characters.get(id)) for id, each in state[Portrait].items())


fit(PortraitSet)(character_exists)


@fold(PortraitSet)
def portray(state: State, event: PortraitSet) -> None:
    state.change(Portrait, event.character).portrait = event.picture


rests_on_nothing(PicturesFiled, PictureShown, ShowEnded)


@fold(PicturesFiled)
def attach(state: State, event: PicturesFiled) -> None:
    for filing in event.filings:
        state.put(Attachment(id=filing.path, file=filing.file))


@fit(PageShown)
def can_be_read(state: State, event: PageShown) -> bool:
    return may_be_told(state, state.find(Page, event.page), event.told)
