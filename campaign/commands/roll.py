"""The `roll` command, and the recorded throw and sheet values that other commands build on."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Annotated

from msgspec import Meta, Struct

from campaign import dice
from campaign.dice.modifiers import Sheet
from campaign.engine.command import Command, Question, Telling, Told, command
from campaign.engine.odds import about_a_roll
from campaign.engine.rulesets import effects_in, kept_in
from campaign.engine.scene import Scene, living
from campaign.problems import Invalid
from campaign.prose import labelled
from campaign.wire.fields import Distinct, Expression, Faces, OwnLiving, SeatId
from events.roll import DiceRolled
from events.wording import called
from projections.resources import resources_of
from projections.state import Character
from projections.views.audience import Audience
from projections.views.sight import is_sheet_seen


class Throw(Struct, frozen=True):
    """A recorded roll: its event, its steps in words, and the total of each repeat."""

    event: DiceRolled
    steps: str
    totals: tuple[int, ...]

    @property
    def working(self) -> str:
        if self.steps == str(self.event.total):
            return self.steps
        return f"{self.steps}{' by hand' if self.event.by_hand else ''} = {self.event.total}"


def named_values(scene: Scene, character: Character | None) -> dict[str, int]:
    """The values that `@name` can read in the sender's roll. It is empty unless the sender sees the sheet."""
    return values_on(scene, character) if character and scene.sight.sees_sheet(character.id) else {}


def values_on(scene: Scene, character: Character) -> Sheet:
    """A character's named values, with their effects applied."""
    values = unchanged_values(scene, character)
    for effects in effects_in(scene.rules):
        values.update(effects.changed_values(scene, character))
    return values


def unchanged_values(scene: Scene, character: Character) -> Sheet:
    """A character's values before effects. In a name clash, attributes beat rule sets, which beat resources."""
    values = {name.casefold(): resource.current for name, resource in resources_of(scene.state, character).items()}
    for each in kept_in(scene.rules):
        if named := each.named_values(scene, character):
            values.update(by_lower_case(named))
    values.update(by_lower_case(character.attributes))
    return Sheet(character.name, values)


def by_lower_case(values: Mapping[str, int]) -> Mapping[str, int]:
    names = "".join(values)
    return values if names == names.casefold() else {name.casefold(): value for name, value in values.items()}


def rule_sets_values(scene: Scene, character: Character) -> dict[str, int]:
    return {name: value for each in kept_in(scene.rules) for name, value in each.named_values(scene, character).items()}


def throw(
    scene: Scene,
    notation: dice.Notation,
    roller: Character | None,
    real: Sequence[int] | None,
    label: str,
    *,
    hidden: bool,
) -> Throw:
    """Roll `notation` or read the `real` dice, and record `DiceRolled`. A `hidden` roll's event is concealed."""
    if real is not None:
        scene.require_real_dice()
    values = named_values(scene, roller) if notation.names else {}
    rolled = dice.roll(notation, values=values, faces=real, rng=scene.rng)
    event = DiceRolled(
        character=roller.id if roller else None,
        expression=notation.expression,
        label=label,
        faces=rolled.faces,
        total=rolled.total,
        by_hand=real is not None,
    )
    scene.record(event)
    if hidden:
        scene.conceal(event)
    return Throw(event, rolled.working, rolled.totals)


@command("roll", sent_by="player")
class Roll(Command):
    """Roll dice, such as `2d10+3`, or enter real ones in `dice`. Words after the roll are its label.

    A `secret` roll reaches its author and the game masters. Naming seats in `to` makes it a whisper to them.
    Only the game masters see how a `blind` roll falls, or one that reads a foe's sheet and isn't `open`.
    """

    expression: Annotated[Expression, called("Roll")]
    character: OwnLiving | None = None
    secret: bool = False
    blind: bool = False
    # Only a game master's form offers it. A player who has been given a foe to play may still send it.
    open: Annotated[bool, Meta(extra_json_schema={"x-sent-by": "gm"})] = False
    to: Annotated[Distinct[SeatId] | None, called("Whisper to")] = None
    dice: Annotated[Faces | None, called("Real dice")] = None

    def decide(self, scene: Scene) -> Telling:
        notation = scene.parse(self.expression)
        blind = self.blind or notation.blind
        if blind and self.to:
            raise Invalid("A `blind` roll reaches only the game masters. Leave `to` out.", field="to")
        roller = living(scene.own_character(self.character), "roll") if self.character else None
        if self.secret or blind or self.to or notation.secret:
            scene.whisper(self.to or ())
        # A roll that reads a foe's sheet would give its numbers away.
        hidden = blind or bool(notation.names and roller and not is_sheet_seen(roller) and not self.open)
        # A hidden character's roll reaches only the seats that it is whispered to, as someone unseen's.
        hidden |= bool(roller and roller.hidden and not self.to)
        thrown = throw(scene, notation, roller, self.dice, notation.label, hidden=hidden)

        def tell(to: Audience) -> Told:
            if roller and notation.names and not self.open:
                to.sees_sheet(roller.id)  # Asking makes the entry rest on the sheet's being seen.
            rolls = f"{to.who(roller) if roller else scene.actor.name} rolls {named_roll(thrown.event)}"
            if blind and not to.is_gm:
                return Told(f"{rolls} blind.", {"reading": notation.reading})
            outcome: dict[str, object] = {"total": thrown.event.total, "reading": notation.reading}
            if notation.times > 1:
                outcome["totals"] = list(thrown.totals)
            return Told(f"{rolls}{' blind' if blind else ''}: {thrown.working}.", outcome)

        return tell

    def question(self, scene: Scene) -> Question:
        roller = scene.own_character(self.character) if self.character else None
        return partial(about_a_roll, scene.parse(self.expression), named_values(scene, roller))


def named_roll(roll: DiceRolled) -> str:
    return labelled(roll.expression, roll.label)
