"""A rule set: stress builds up, and at the breaking point it tips into a trauma."""

from pathlib import Path
from typing import Annotated

from campaign.rulesets.kit import (
    Amount,
    Audience,
    Character,
    CharacterId,
    Command,
    Event,
    Faces,
    Name,
    OnSheet,
    OwnLiving,
    Positive,
    Public,
    Record,
    Rest,
    Rested,
    RuleSet,
    Scene,
    Secret,
    Settings,
    SheetOf,
    State,
    Subject,
    Telling,
    Told,
    character_lives,
    command,
    event,
    extends,
    fit,
    fold,
    is_sheet_seen,
    living,
    number,
    record,
    sentences,
    settings,
    throw,
    working,
)


@settings("stress_settings")
class StressSettings(Settings, frozen=True, kw_only=True):
    breaking_point: Annotated[int, number("The stress that tips into a trauma.", least=1)] = 9


@event("stressed", recap=None)
class Stressed(Event):
    character: SheetOf[str]
    amount: Public[int]


@event("traumatized", recap="Scars")
class Traumatized(Event):
    character: SheetOf[str]
    at: Public[int]
    """The breaking point that was used, so that changing the setting leaves the past alone."""
    secret_cause: str | None


@event("calmed", part_of=Rested)
class Calmed(Event):
    character: Subject[str]
    relief: OnSheet[int]


@record("nerves", of=Character, always=True)
class Nerves(Record, kw_only=True):
    stress: OnSheet[int] = 0
    traumas: OnSheet[int] = 0
    haunted_by: Secret[str | None] = None


fit(Stressed, Traumatized)(character_lives)


@fit(Traumatized)
def is_at_the_breaking_point(state: State, event: Traumatized) -> bool:
    """So undoing earlier stress finds the trauma dependent on it."""
    return state.get(Nerves, event.character).stress >= event.at


@fold(Stressed)
def build_up(state: State, event: Stressed) -> None:
    state.change(Nerves, event.character).stress += event.amount


@fold(Traumatized)
def tip_over(state: State, event: Traumatized) -> None:
    nerves = state.change(Nerves, event.character)
    nerves.stress, nerves.traumas, nerves.haunted_by = 0, nerves.traumas + 1, event.secret_cause


@fold(Calmed)
def ease(state: State, event: Calmed) -> None:
    nerves = state.change(Nerves, event.character)
    nerves.stress = max(0, nerves.stress - event.relief)


def strain(scene: Scene, character: Character, amount: int, secret_cause: str | None = None) -> str:
    """Record the stress and any trauma, and return the rest of a sentence about the character."""
    scene.record(Stressed(character=character.id, amount=amount))
    breaking_point = scene.settings(StressSettings).breaking_point
    if scene.state.get(Nerves, character.id).stress < breaking_point:
        return f"takes {amount} stress"
    scene.record(Traumatized(character=character.id, at=breaking_point, secret_cause=secret_cause))
    return f"takes {amount} stress, and breaks"


@command("take_stress", offered=("character",))
class TakeStress(Command):
    """Add to a character's stress. Only game masters see the `secret_cause` of a trauma."""

    character: CharacterId
    amount: Positive = 1
    secret_cause: Name | None = None

    def decide(self, scene: Scene) -> Telling:
        character = living(scene.character(self.character), "take stress")
        result = strain(scene, character, self.amount, self.secret_cause)
        return lambda to: f"{to.who(character)} {result}."


@command("resist", sent_by="player", offered=("character",))
class Resist(Command):
    """Shrug off a consequence: roll 2d6, and take 6 stress less the higher die."""

    character: OwnLiving
    dice: Faces | None = None

    def decide(self, scene: Scene) -> Telling:
        character = living(scene.character(self.character), "resist")
        is_foe = not is_sheet_seen(character)
        thrown = throw(scene, scene.parse("2d6kh1"), character, self.dice, "resistance", hidden=is_foe)
        cost = 6 - thrown.event.total
        result = strain(scene, character, cost)

        def tell(to: Audience) -> Told:
            if not to.sees_sheet(character.id):
                return Told(f"{to.who(character)} resists.", {})
            text = sentences(f"{to.who(character)} resists, and {result}", working(f"Rolled {thrown.working}"))
            return Told(text, {"stress": cost})

        return tell


@extends(Rest)
class Unwinding(Rest.Hooks):
    relief: Amount = 1

    def on_rest(self, scene: Scene, rested: Rested) -> None:
        scene.record(Calmed(character=rested.character, relief=self.relief))


STRESS = RuleSet(
    name="stress",
    title="Stress",
    about="Stress that tips into trauma.",
    packages=[__name__],
    named_values=lambda scene, character: {"stress": scene.state.get(Nerves, character.id).stress},
    routes=f"{__name__}.routes",
    pages=Path(__file__).parent / "pages",
)
