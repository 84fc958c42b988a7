"""The rolls that have been asked of each character, and are still owed."""

from msgspec import Struct

from events.games.effects import AskClosed, RollAsked
from events.health import CharacterDied
from events.marks import Internal, OnSheet
from projections.conditions import WHEN_ENDED
from projections.fold import character_exists, character_lives, fit, fold, loose_fit
from projections.records import Record, record, shown
from projections.state import Character, State
from projections.views.marked import Json
from projections.views.sight import Sight

DIFFICULTY = "difficulty"


class Ask(Struct, frozen=True, omit_defaults=True):
    """A roll that a character owes. `RollAsked` explains the fields."""

    id: str
    action: str
    value: str | None = None
    is_set_off: bool = False
    condition: str | None = None
    numbers: dict[str, int] = {}
    reads_a_foe: bool = False
    is_foreign: bool = False
    is_unseen: bool = False


@record("asks", of=Character, words={"asks": None})
class Asks(Record, kw_only=True):
    """The rolls that one character owes. The record exists only while there are some."""

    owed: Internal[list[Ask]]


def asks_of(source: State | Sight, character: str) -> list[Ask]:
    """The rolls that a character owes, oldest first."""
    return held.owed if (held := source.find(Asks, character)) else []


@shown(Asks)
def asks(sight: Sight, held: Asks) -> OnSheet[list[Json] | None]:
    """The owed rolls that are in sight. One that a foe's secret set off stays secret, even if they join the party."""
    known = (each for each in held.owed if not each.is_unseen or sight.is_gm)
    return [_as_shown(each) for each in known] or None


def _as_shown(ask: Ask) -> Json:
    shown = {"id": ask.id, "action": ask.action, "value": ask.value, "damage": ask.numbers.get("damage")}
    shown[DIFFICULTY] = ask.numbers.get(DIFFICULTY)
    return {name: value for name, value in shown.items() if value}


fit(RollAsked)(character_lives)
fit(AskClosed)(character_exists)


@fold(RollAsked)
def ask(state: State, event: RollAsked) -> None:
    """Add an owed roll, unless the condition that it goes with was undone."""
    if event.condition is None or event.condition in state.characters[event.character].conditions:
        fields = {name: getattr(event, name) for name in Ask.__struct_fields__ if name != "id"}
        state.put(Asks(id=event.character, owed=[*asks_of(state, event.character), Ask(event.ask, **fields)]))


@loose_fit(AskClosed)
def is_owed(state: State, event: AskClosed) -> bool:
    return any(each.id == event.ask for each in asks_of(state, event.character))


@fold(AskClosed)
def close(state: State, event: AskClosed) -> None:
    _keep(state, event.character, [each for each in asks_of(state, event.character) if each.id != event.ask])


@fold(CharacterDied)
def let_off(state: State, event: CharacterDied) -> None:
    _keep(state, event.character, [])


def _go_with(state: State, character: str, condition: str) -> None:
    _keep(state, character, [each for each in asks_of(state, character) if each.condition != condition])


def _keep(state: State, character: str, owed: list[Ask]) -> None:
    if (held := state.find(Asks, character)) and owed != held.owed:
        if owed:
            state.edit(held).owed = owed
        else:
            state.drop(held)


WHEN_ENDED.append(_go_with)
