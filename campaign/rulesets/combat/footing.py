"""What a character brings to an action: their fatigue, their position and their round."""

from campaign.rulesets.combat import rules
from campaign.rulesets.combat.house import house
from campaign.rulesets.kit import Character, Event, Refused, Scene, listed
from campaign.rulesets.kit.common import Encounter
from events.combat.stance import StanceReliedOn
from projections.combat.sheet import EraSheet


def typed_by_a_player(scene: Scene, numbers: list[str]) -> str:
    """Return a clause that flags numbers that a player typed, which no sheet backs up.

    It ends an entry's first sentence, where nobody can miss it.
    """
    return f", with {listed(numbers)} typed by {scene.actor.name}" if numbers and not scene.actor.is_gm else ""


def fatigue_of(scene: Scene, character: Character) -> rules.Modifier:
    return rules.fatigue(scene.state.get(EraSheet, character.id).fatigue, house(scene).fatigue_step)


def position_of(scene: Scene, character: Character) -> rules.Modifier:
    return rules.position(character.conditions, house(scene).position_modifier)


def free_to_shoot(scene: Scene, shooter: Character) -> Character:
    """Return the shooter, or refuse if they are grappled or pinned and the house rules count position."""
    if house(scene).position_modifier and (held := [name for name in rules.HELD if name in shooter.conditions]):
        raise Refused(f"{shooter.name} is {held[-1]} and can't shoot. Break free first.")
    return shooter


def rely_on_being_free(scene: Scene, shooter: Character) -> None:
    """Record that a shot rests on the shooter not being held, so that undoing an escape finds it as a dependent."""
    if house(scene).position_modifier:
        scene.record(StanceReliedOn(character=shooter.id, any_of=(), none_of=rules.HELD))


def round_taken(scene: Scene, booked_as: type[Event]) -> int | None:
    """Return the round that an action uses up, if any. Correcting an action of an earlier round uses up none."""
    if (encounter := scene.state.find(Encounter)) is None:
        return None
    if scene.revision is None:
        return encounter.round
    first_try = scene.past.entry(scene.revision.chosen[0]).events()
    rounds = (event.fields()["round"] for event in first_try if isinstance(event, booked_as))
    return encounter.round if encounter.round in rounds else None
