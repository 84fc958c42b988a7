"""Conditions: being stunned, poisoned or anything else, for a while or until it is ended."""

from collections.abc import Iterable
from typing import Annotated, Literal

from campaign.engine.command import Command, Telling, command
from campaign.engine.scene import Scene, living, require_room
from campaign.problems import Invalid, Refused
from campaign.prose import counted, sentences
from campaign.wire.fields import CharacterId, LivingAlly, Name, Positive, among
from campaign.wire.validation import as_known
from events.ids import is_secret, name_in
from events.turns import ConditionBegan, ConditionsEnded, Until
from events.wording import called
from projections.conditions import Borne
from projections.state import Character
from projections.views.audience import Audience
from projections.views.sight import Sight

_UNTIL = {"turn_start": "until the start of their next turn", "turn_end": "until the end of their next turn"}


def afflict(
    scene: Scene,
    character: Character,
    typed: str,
    rounds: int | None = None,
    until: Until | None = None,
    *,
    secret: bool = False,
    reveals: bool = False,
) -> ConditionBegan:
    """Conditions are kept in lower case, so that the rules know "Prone" when they see it.

    Only one that is `secret` or `reveals` can mean a secret of that name. Any other stands beside it.
    """
    known = Sight(scene.state, is_gm=secret or reveals).by_name(character.conditions)
    id = known.get(name := as_known(typed.lower(), known), name)
    had = character.conditions.get(id)
    continues: Literal["secret", "revealed"] | None = None
    if had and secret and not is_secret(id):
        raise Refused(f"The table knows that {character.name} is {name}. End that first.")
    if had and not secret:
        continues = "secret" if is_secret(id) else "revealed" if had.was_secret else None
    event = ConditionBegan(
        character=character.id, condition=name_in(id), rounds=rounds, until=until, secret=secret, continues=continues
    )
    scene.record(event)
    require_room(len({*known.values(), event.id}), "conditions on one character")
    return event


def run_out(timed: Iterable[Borne]) -> list[tuple[Character, str]]:
    """Those of some conditions that have since ended, each as its bearer and its id."""
    return [(character, id) for character, id, _ in timed if id not in character.conditions]


def worn_off(timed: Iterable[Borne], to: Audience) -> str:
    told = ((character, id) for character, id in run_out(timed) if (not is_secret(id) or to.is_gm))
    return sentences(
        *(
            f"{to.who(character, stand_in='Someone')} is no longer {to.ended(character, id)}"
            for character, id in told
            if to.sees(character.id)
        )
    )


@command("add_condition", sent_by="player")
class AddCondition(Command):
    """Mark a character as stunned, poisoned or anything else. It can last a number of `rounds`, of 6 seconds each.

    Or it lasts `until` the start or the end of their next turn. If they already have it, the longer duration stays.
    A player may mark an ally too. Only game masters know of a `secret` one, until it is added again without that,
    which leaves it the time that it has.
    """

    character: LivingAlly
    condition: Name
    rounds: Positive | None = None
    until: Annotated[
        Until | None, called(turn_start="The start of their next turn", turn_end="The end of their next turn")
    ] = None
    secret: bool = False

    def decide(self, scene: Scene) -> Telling:
        if self.secret:
            scene.require_gm("keep a condition secret")
        if self.rounds and self.until:
            raise Invalid("Give only one of `rounds` and `until`.", field="until")
        character = living(scene.own_or_ally(self.character), "have a condition")
        began = afflict(
            scene, character, self.condition, self.rounds, self.until, secret=self.secret, reveals=scene.actor.is_gm
        )
        has = character.conditions[began.id]
        at_least = "" if (has.rounds or None, has.until) == (self.rounds, self.until) else "at least "
        length = f" for {at_least}{counted(self.rounds, 'round')}" if self.rounds else ""
        length = f" {at_least}{_UNTIL[self.until]}" if self.until else length
        return lambda to: f"{to.who(character)} is {began.condition}{length}."


@command("remove_condition", sent_by="player")
class RemoveCondition(Command):
    """End a condition."""

    character: Annotated[CharacterId, among("ally")]
    condition: Name

    def decide(self, scene: Scene) -> Telling:
        character = scene.own_or_ally(self.character)
        known = scene.sight.by_name(character.conditions)
        if (name := as_known(self.condition, known)) not in known:
            raise Refused(f"{character.name} is not {name}. Name a condition that they have.")
        id = known[name]
        scene.record(ConditionsEnded(character=character.id, conditions=(name_in(id),), secret=is_secret(id)))
        return lambda to: f"{to.who(character)} is no longer {name}."
