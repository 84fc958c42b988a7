from campaign.fields import CharacterId, Distinct, Expression, Faces, SeatId
from campaign.play.command import Command, Telling, Told, command
from campaign.play.scene import Scene, living
from campaign.rules import dice
from events.roll import DiceRolled
from projections.views.audience import Audience


@command("roll", sent_by="player")
class Roll(Command):
    """Roll dice, such as `2d10+3`, or enter real ones in `dice`. Words after the roll are its label.

    A `secret` roll reaches its author and the game masters. Naming seats in `to` makes it a whisper to them.
    """

    expression: Expression
    character: CharacterId | None = None
    secret: bool = False
    to: Distinct[SeatId] | None = None
    dice: Faces | None = None

    def decide(self, scene: Scene) -> Telling:
        roller = living(scene.own_character(self.character), "roll") if self.character else None
        if self.dice is not None:
            scene.require_real_dice()
        notation = dice.parse(self.expression)
        if self.secret or self.to or notation.secret:
            scene.keep_secret(self.to or ())
        values = roller.attributes if roller and scene.sight.sees_sheet(roller.id) else {}
        rolled = dice.roll(notation, values=values, faces=self.dice, rng=scene.rng)
        event = DiceRolled(
            character=self.character,
            expression=notation.expression,
            label=notation.label,
            faces=rolled.faces,
            total=rolled.total,
            by_hand=self.dice is not None,
        )
        # A roll that reads a foe's sheet would give its numbers away.
        scene.record(event, behind_screen=bool(notation.names and roller and not roller.party))

        def tell(to: Audience) -> Told:
            who = to.who(roller) if roller else scene.actor.name
            label = f" ({event.label})" if event.label else ""
            by_hand = " by hand" if event.by_hand else ""
            text = f"{who} rolls {event.expression}{label}{by_hand}: {rolled.working} = {event.total}."
            return Told(text, {"total": event.total, "reading": notation.reading})

        return tell
