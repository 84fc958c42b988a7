"""Damage: the one way that it reaches anyone, and the commands that deal it by hand."""

from collections import defaultdict
from collections.abc import Collection
from typing import Annotated

from attrs import frozen

from campaign.engine.command import Command, Telling, command
from campaign.engine.rulesets import effects_in
from campaign.engine.scene import Scene, living
from campaign.prose import agreeing
from campaign.wire.fields import (
    Amount,
    Distinct,
    Living,
    Name,
    OwnLiving,
    Several,
)
from events.catalog import Event
from events.health import DamageTyped, Wounded
from events.wording import called
from projections.state import Character
from projections.views.audience import Audience


def pain_threshold(scene: Scene, target: Character) -> int:
    return scene.house.pain_threshold if target.pain_threshold is None else target.pain_threshold


def inflict(
    scene: Scene,
    target: Character,
    amount: int,
    *,
    direct: bool = False,
    is_doubled: bool = False,
    types: Collection[str] = (),
    part: Event | None = None,
) -> None:
    """Record a wound, and run the rule sets' `on_damage` hooks. Resistances must already be taken off `amount`."""
    hp_before = target.hp and target.hp + target.temp_hp
    scene.record(Wounded(character=target.id, amount=amount, threshold=pain_threshold(scene, target), direct=direct))
    if part:
        scene.record(part)
    for effects in effects_in(scene.rules) if amount else ():
        effects.on_damage(scene, target, amount, hp_before, is_doubled, types)


@frozen(kw_only=True)
class ByHand(Command):
    """The base of commands that deal a typed amount of damage, with no attack roll."""

    direct: bool = False
    damage_type: Annotated[Name | None, called("Type of damage")] = None

    def deal(self, scene: Scene, target: Character, amount: int) -> str:
        """Apply the target's resistances, inflict the damage, and return it in words, such as "5 fire damage"."""
        felt, kind = amount, self.damage_type and self.damage_type.strip().lower()
        for effects in effects_in(scene.rules):
            felt = effects.damage_felt(scene, target, felt, kind)
        typed = DamageTyped(damage_type=kind, before=amount) if kind or felt != amount else None
        inflict(scene, target, felt, direct=self.direct, types=[kind] if kind else (), part=typed)
        return " ".join(filter(None, (str(felt), "direct" * self.direct, kind, "damage")))


@command("wound", sent_by="player")
class Wound(ByHand):
    """Deal damage. Resistances to its `damage_type` count. Stamina takes its share first, unless it is `direct`."""

    character: OwnLiving
    amount: Amount

    def decide(self, scene: Scene) -> Telling:
        target = living(scene.own_character(self.character), "be wounded")
        damage = self.deal(scene, target, self.amount)
        return lambda to: f"{to.who(target)} takes {damage}."


@command("wound_several")
class WoundSeveral(ByHand):
    """Deal the same damage to several `characters`. Those in `halved` take half, rounded down."""

    characters: Several[Living]
    amount: Amount
    halved: Distinct[Living] = ()

    def decide(self, scene: Scene) -> Telling:
        halved = set(self.halved)
        amounts = dict.fromkeys((id for id in self.characters if id not in halved), self.amount)
        amounts |= dict.fromkeys(self.halved, self.amount // 2)
        targets = [living(scene.character(id), "be wounded") for id in amounts]
        dealt = [(target, self.deal(scene, target, amounts[target.id])) for target in targets]

        def tell(to: Audience) -> str:
            alike: defaultdict[str, list[str]] = defaultdict(list)
            for target, damage in dealt:
                if to.sees(target.id):
                    alike[damage].append(to.who(target))
            return " ".join(f"{agreeing(names, 'takes', 'take')} {damage}." for damage, names in alike.items())

        return tell
