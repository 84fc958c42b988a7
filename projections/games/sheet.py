"""The campaign's game, and what it adds to a sheet."""

from msgspec import to_builtins
from msgspec.structs import replace

from events.games.game import Action, Game
from events.games.play import (
    Acted,
    ActionClaimed,
    ActionRemoved,
    ActionsDefined,
    DamageTakenSet,
    GameSet,
    RollsSaved,
    TextSet,
)
from events.health import Healed, Rested
from events.marks import Internal, OnSheet, Public
from projections.fold import character_exists, fit, fold, rests_on_nothing
from projections.records import Record, record, shown, without
from projections.roll import can_act
from projections.state import Character, State
from projections.views.marked import Json
from projections.views.sight import Sight


@record("game", single=True, worldwide=True)
class GameInPlay(Record, frozen=True, kw_only=True):  # type: ignore[misc]
    game: Internal[Game]
    source: Internal[str | None] = None


@record(
    "game_sheets",
    of=Character,
    words={"text.*": "{}", "actions.*": "action “{}”", "damage_taken.*": "{} damage taken"},
)
class GameSheet(Record, frozen=True, kw_only=True):  # type: ignore[misc]
    actions: Internal[dict[str, Action]] = {}
    text: Internal[dict[str, str]] = {}
    damage_taken: Internal[dict[str, float]] = {}
    saved_rolls: Internal[list[str]] = []
    vetted: Internal[list[str]] = []
    """The actions that no player wrote."""


NO_GAME = Game(name="No game")
_BLANK = GameSheet()


def game_in(source: State | Sight) -> Game:
    return held.game if (held := source.find(GameInPlay)) else NO_GAME


def sheet_of(source: State | Sight, character: str) -> GameSheet:
    return source.find(GameSheet, character) or _BLANK


@shown(GameInPlay, spread=True)
def definition(sight: Sight, held: GameInPlay) -> Public[Json]:
    return dict(to_builtins(held.game))


@shown(GameSheet, spread=True)
def whatever_is_written(sight: Sight, sheet: GameSheet) -> OnSheet[Json]:
    return {name: value for name, value in to_builtins(sheet).items() if name not in ("id", "vetted")}


rests_on_nothing(GameSet)


@fold(GameSet)
def set_game(state: State, event: GameSet) -> None:
    state.put(GameInPlay(game=event.game, source=event.source))


fit(ActionsDefined, TextSet, DamageTakenSet, RollsSaved)(character_exists)


@fold(ActionsDefined)
def define_actions(state: State, event: ActionsDefined) -> None:
    sheet = state.get(GameSheet, event.character)
    vetted = [name for name in sheet.vetted if name not in event.actions] + [*event.actions] * event.are_vetted
    state.put(replace(sheet, actions=sheet.actions | event.actions, vetted=vetted))


@fit(ActionClaimed)
def is_as_it_was_taken_to_be(state: State, event: ActionClaimed) -> bool:
    return (event.action not in sheet_of(state, event.character).actions) == event.is_new


@fit(ActionRemoved)
def has_action(state: State, event: ActionRemoved) -> bool:
    return event.action in sheet_of(state, event.character).actions


@fold(ActionRemoved)
def remove_action(state: State, event: ActionRemoved) -> None:
    sheet = state.get(GameSheet, event.character)
    vetted = [name for name in sheet.vetted if name != event.action]
    state.put(replace(sheet, actions=without(sheet.actions, event.action), vetted=vetted))


@fold(TextSet)
def set_text(state: State, event: TextSet) -> None:
    sheet = state.get(GameSheet, event.character)
    state.put(replace(sheet, text=without(sheet.text, *event.removed) | event.text))


@fold(DamageTakenSet)
def set_damage_taken(state: State, event: DamageTakenSet) -> None:
    sheet = state.get(GameSheet, event.character)
    taken = {kind: by for kind, by in (sheet.damage_taken | event.damage_taken).items() if by != 1}
    state.put(replace(sheet, damage_taken=taken))


@fold(RollsSaved)
def save_rolls(state: State, event: RollsSaved) -> None:
    sheet = state.get(GameSheet, event.character)
    rolls = [roll for roll in dict.fromkeys((*sheet.saved_rolls, *event.rolls)) if roll not in event.removed]
    state.put(replace(sheet, saved_rolls=rolls))


@fit(Acted)
def can_have_acted(state: State, event: Acted) -> bool:
    return can_act(state, event.character, event.results, ())


@fold(Healed, Rested)
def clear_tracks(state: State, event: Healed | Rested) -> None:
    """Empty the tracks that healing clears, such as the saves of someone who was dying."""
    character = state.characters[event.character]
    if character.resources and (event.heals if isinstance(event, Rested) else event.amount):
        tracks = game_in(state).tracks
        for name in tracks.keys() & character.resources.keys():
            if tracks[name].cleared_by_healing:
                state.edit(character).resources[name] = replace(character.resources[name], current=0)
