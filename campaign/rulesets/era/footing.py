"""What a character brings to an action: the values on their sheet, their fatigue, their position and their round."""

from campaign.rulesets.era import rules as era
from campaign.rulesets.era.sheet import house
from campaign.rulesets.kit import Character, Event, Invalid, Refused, Scene, as_known, listed, named_values, suggestion
from campaign.rulesets.kit.common import Encounter
from events.era.sheet import StanceReliedOn
from projections.era.sheet import EraSheet


def from_the_sheet(scene: Scene, character: Character | None, written: str, field: str) -> tuple[str, int]:
    """The name and the value that `@climb`, `@{sleight of hand}` or plain `climb` stands for."""
    if character is None:
        raise Invalid(f"`{field}`: there is no opponent whose sheet has {written}. Give a number.", field=field)
    values, typed = named_values(scene, character), written.strip().removeprefix("@").strip("{}")
    if (name := as_known(typed.casefold(), values)) not in values:
        fix = suggestion(name, values) if values else "Write it there, or give a number."
        raise Invalid(f"`{field}`: {character.name}'s sheet shows no {typed}. {fix}", field=field)
    return typed, values[name]


def typed_by_a_player(scene: Scene, numbers: list[str]) -> str:
    """The end of an entry's first sentence, where nobody can miss a number that no sheet vouches for."""
    return f", with {listed(numbers)} typed by {scene.actor.name}" if numbers and not scene.actor.is_gm else ""


def fatigue_of(scene: Scene, character: Character) -> era.Modifier:
    return era.fatigue(scene.state.get(EraSheet, character.id).fatigue, house(scene).fatigue_step)


def position_of(scene: Scene, character: Character) -> era.Modifier:
    return era.position(character.conditions, house(scene).position_modifier)


def free_to_shoot(scene: Scene, shooter: Character) -> Character:
    if house(scene).position_modifier and (held := [name for name in era.HELD if name in shooter.conditions]):
        raise Refused(f"{shooter.name} is {held[-1]} and can't shoot. Break free first.")
    return shooter


def rely_on_being_free(scene: Scene, shooter: Character) -> None:
    """So that undoing an escape finds the shots that followed it."""
    if house(scene).position_modifier:
        scene.record(StanceReliedOn(character=shooter.id, any_of=(), none_of=era.HELD))


def round_taken(scene: Scene, booked_as: type[Event]) -> int | None:
    """The round that an action uses up, if any. Correcting one of an earlier round takes nothing from this one."""
    if (encounter := scene.state.find(Encounter)) is None:
        return None
    if scene.revision is None:
        return encounter.round
    first_try = scene.past.entry(scene.revision.chosen[0]).events()
    rounds = (event.fields()["round"] for event in first_try if isinstance(event, booked_as))
    return encounter.round if encounter.round in rounds else None
