"""Damage: the one way that it reaches anyone, and the commands that deal it by hand."""

from campaign.engine.command import Command, Telling, command
from campaign.engine.scene import Scene, living
from campaign.prose import agreeing
from campaign.wire.fields import (
    Amount,
    Distinct,
    Living,
    OwnLiving,
    Several,
)
from events.health import Wounded
from projections.state import Character
from projections.views.audience import Audience


def pain_threshold(scene: Scene, target: Character) -> int:
    return scene.house.pain_threshold if target.pain_threshold is None else target.pain_threshold


def inflict(scene: Scene, target: Character, amount: int, *, direct: bool = False) -> None:
    scene.record(Wounded(character=target.id, amount=amount, threshold=pain_threshold(scene, target), direct=direct))


@command("wound", sent_by="player")
class Wound(Command):
    """Deal damage. Stamina takes its share first, unless the wound is `direct`."""

    character: OwnLiving
    amount: Amount
    direct: bool = False

    def decide(self, scene: Scene) -> Telling:
        target = living(scene.own_character(self.character), "be wounded")
        inflict(scene, target, self.amount, direct=self.direct)
        return lambda to: f"{to.who(target)} takes {_damage(self.amount, self.direct)}."


@command("wound_several")
class WoundSeveral(Command):
    """Deal the same damage to several `characters`. Those in `halved` take half, rounded down."""

    characters: Several[Living]
    amount: Amount
    halved: Distinct[Living] = ()
    direct: bool = False

    def decide(self, scene: Scene) -> Telling:
        halved = set(self.halved)
        whole = [id for id in self.characters if id not in halved]
        groups = [
            ([living(scene.character(id), "be wounded") for id in ids], amount)
            for ids, amount in ((whole, self.amount), (self.halved, self.amount // 2))
        ]
        for targets, amount in groups:
            for target in targets:
                inflict(scene, target, amount, direct=self.direct)

        def tell(to: Audience) -> str:
            seen = ((to.who_all(targets), _damage(amount, self.direct)) for targets, amount in groups)
            return " ".join(f"{agreeing(names, 'takes', 'take')} {damage}." for names, damage in seen if names)

        return tell


def _damage(amount: int, direct: bool) -> str:
    return f"{amount} {'direct ' if direct else ''}damage"
