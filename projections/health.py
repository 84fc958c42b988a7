"""Wounds, rest, death and funerals."""

from bisect import bisect_left

from events.health import (
    CharacterDied,
    CharacterResurrected,
    FuneralHeld,
    Healed,
    Rested,
    TempHpGranted,
    Winded,
    Wounded,
)
from events.marks import OnSheet, Public
from projections.fold import character_lives, fit, fold, premise
from projections.records import shown
from projections.state import Character, State
from projections.views.marked import Json
from projections.views.sight import Sight

fit(Wounded, Healed, Rested, TempHpGranted, Winded)(character_lives)


@shown(Character)
def status(sight: Sight, character: Character) -> Public[str]:
    return character.status


@shown(Character, words={"health": None}, phrases={"status": {"at_rest": "laid to rest"}})
def health(sight: Sight, character: Character) -> Public[str]:
    if character.status != "alive":
        return "dead" if character.fate else "down"
    if character.hp == character.max_hp:
        return "unhurt"
    return "hurt" if character.hp * 2 > character.max_hp else "bloodied"


@shown(Character, words={"hp.current": "hit points", "hp.max": "maximum hit points"})
def hp(sight: Sight, character: Character) -> OnSheet[Json]:
    return {"current": character.hp, "max": character.max_hp}


@shown(Character, words={"stamina.current": "stamina", "stamina.max": "maximum stamina"})
def stamina(sight: Sight, character: Character) -> OnSheet[Json]:
    return {"current": character.stamina, "max": character.max_stamina}


def shares(amount: int, temp_hp: int, shield: int) -> tuple[int, int, int]:
    """Split a wound among temporary hit points, stamina and hit points. `shield` is the most that stamina can take."""
    absorbed = amount if amount < temp_hp else temp_hp
    shielded = amount - absorbed if amount - absorbed < shield else shield
    return absorbed, shielded, amount - absorbed - shielded


def damage_that_drops(character: Character, threshold: int, stamina_spent: int = 0) -> int:
    """The least wound that leaves no hit points."""
    temp_hp, shield = character.temp_hp, min(threshold, character.stamina - stamina_spent)
    amounts = range(character.hp + temp_hp + shield + 1)
    return bisect_left(amounts, character.hp, key=lambda amount: shares(amount, temp_hp, shield)[2])


@fold(Wounded)
def wound(state: State, event: Wounded) -> None:
    character = state.edit(state.characters[event.character])
    bled = event.amount
    if character.temp_hp or character.stamina:
        shield = 0 if event.direct else min(event.threshold, character.stamina)
        absorbed, shielded, bled = shares(event.amount, character.temp_hp, shield)
        character.temp_hp -= absorbed
        character.stamina -= shielded
    character.hp -= bled
    if character.hp <= 0:
        character.hp = character.unshown_wounds = 0


@fold(Healed)
def heal(state: State, event: Healed) -> None:
    character = state.edit(state.characters[event.character])
    character.hp += event.amount
    if (to_spare := character.hp - character.max_hp) > 0:
        character.hp = character.max_hp
        character.unshown_wounds = max(0, character.unshown_wounds - to_spare)


@fold(Rested)
def rest(state: State, event: Rested) -> None:
    character = state.edit(state.characters[event.character])
    character.stamina, character.unshown_strain = character.max_stamina, 0
    if event.heals:
        character.hp, character.temp_hp, character.unshown_wounds = character.max_hp, 0, 0


@fold(TempHpGranted)
def grant(state: State, event: TempHpGranted) -> None:
    character = state.edit(state.characters[event.character])
    character.temp_hp = max(character.temp_hp, event.amount)


@fold(Winded)
def wind(state: State, event: Winded) -> None:
    character = state.edit(state.characters[event.character])
    character.stamina = max(0, character.stamina - event.stamina)


fit(CharacterDied)(character_lives)


@premise(CharacterDied)
def is_on_that_side(state: State, event: CharacterDied) -> bool:
    return state.characters[event.character].party == event.party


@fold(CharacterDied)
def die(state: State, event: CharacterDied) -> None:
    state.edit(state.characters[event.character]).fate = "dead"


@fit(CharacterResurrected)
def can_rise(state: State, event: CharacterResurrected) -> bool:
    is_dead = event.character in state.characters and not state.is_living(event.character)
    return is_dead if event.after_funeral else _awaits_funeral(state, event.character)


@fold(CharacterResurrected)
def rise(state: State, event: CharacterResurrected) -> None:
    character = state.edit(state.characters[event.character])
    character.fate = None
    character.hp, character.unshown_wounds = min(event.hp, character.max_hp), 0


@fit(FuneralHeld)
def can_bury(state: State, event: FuneralHeld) -> bool:
    attending = [event.officiant, *event.mourners] if event.officiant else event.mourners
    return (
        all(_awaits_funeral(state, character) for character in event.characters)
        and all(state.is_living(character) for character in attending)
        and all(item in state.items and state.items[item].owner in event.characters for item in event.grave_goods)
    )


@fold(FuneralHeld)
def bury(state: State, event: FuneralHeld) -> None:
    for character in event.characters:
        state.edit(state.characters[character]).fate = "at_rest"


def _awaits_funeral(state: State, character: str) -> bool:
    return character in state.characters and state.characters[character].fate == "dead"
