"""The commands for guns: bursts, single shots and reloading."""

import math
from functools import partial
from typing import Annotated

from attrs import frozen
from msgspec import Meta

from campaign.rulesets.combat.armor import soak_of
from campaign.rulesets.combat.blow import AttackDice, Blow, Harm
from campaign.rulesets.combat.footing import free_to_shoot, rely_on_being_free, round_taken
from campaign.rulesets.combat.rules import NO_SOAK
from campaign.rulesets.combat.weapons import in_hand, wielded
from campaign.rulesets.kit import (
    AnyLiving,
    Audience,
    Character,
    Command,
    Contest,
    Expression,
    Faces,
    ForcedDamage,
    Invalid,
    Item,
    ItemId,
    Name,
    Opponent,
    OwnStanding,
    Pool,
    Positive,
    Reach,
    RealDice,
    Refused,
    Scene,
    Share,
    StackCommand,
    Telling,
    Throws,
    Told,
    Traits,
    called,
    command,
    counted,
    extends,
    gm_only,
    limits,
    opponent,
    sentences,
    standing,
    working,
)
from campaign.rulesets.kit.common import pain_threshold
from campaign.rulesets.kit.odds import Question
from campaign.rulesets.levels import odds
from campaign.rulesets.levels import rules as levels
from campaign.rulesets.levels.ladder import Duel, level_as_known, level_in, level_named
from campaign.rulesets.levels.sheet import house
from events.levels.guns import BurstFired, GunReloaded, RoundsFired, SingleShotFired
from projections.levels.guns import Magazine, has_fired, has_fired_a_burst, loaded

_MOST_DICE = 5_000

Rate = Annotated[int, Meta(ge=1, le=10_000)]
Volleys = Annotated[int, Meta(ge=1, le=20)]


@extends(Traits)
class GunTraits(Traits.Hooks):
    rate: Rate | None = None
    ammunition: Positive | None = None


@frozen(kw_only=True)
class BurstDice(RealDice):
    """One `defense` face for each volley, and the `damage` and `soak` faces of each hit in turn."""

    defense: Annotated[Faces | None, gm_only("throw an opponent's dice")] = None
    damage: Faces | None = None
    soak: Annotated[Faces | None, gm_only("throw an opponent's dice")] = None


@frozen(kw_only=True)
class BurstTarget:
    character: AnyLiving
    exposure: Share = 1
    moving: levels.Moving | None = None
    frozen: bool = False
    yards: Reach = 0
    dice: Annotated[BurstDice | None, called("Real dice")] = None


@frozen
class _UnderFire:
    target: Character
    throws: Throws
    faced: int
    lost: int
    dodge: int
    defense: list[int]

    @property
    def hits(self) -> int:
        return sum(levels.hits(self.faced, face) for face in self.defense)

    def told(self, to: Audience, shooter: Character, harm: Harm | None) -> str:
        damage = f" for {harm.damage}" if harm and self.hits else ""
        result = f"{to.who(self.target)} takes {counted(self.hits, 'hit')}{damage}"
        if to.sees_sheet(self.target.id) and (self.defense or to.sees_sheet(shooter.id)):
            faced = f" against {self.faced}" if to.sees_sheet(shooter.id) else ""
            dodged = f"dodging {self.throws.shown('defense', self.defense)} on {level_named(self.dodge)}{faced}"
            far = f" ({-self.lost} for distance)" if self.lost and faced else ""
            label = to.who(self.target)
            result += working(f", {dodged}{far}", label=label) if self.defense else f", out of the line of fire{far}"
        return sentences(result, harm and harm.working(to))


@frozen
class _Sweep:
    shooter: Character
    gun: Item | None
    rate: int
    damage: Pool | None
    concentration: int
    volleys: int


@command("burst", sent_by="player")
class Burst(Command):
    """Sweep an area with automatic fire. A `gun` gives the `rate` and the `damage`, unless they are given."""

    character: OwnStanding
    width_feet: Annotated[Reach, called("Width (feet)")]
    targets: Annotated[tuple[BurstTarget, ...], Meta(min_length=1, max_length=limits.AT_ONCE)]
    gun: ItemId | None = None
    rate: Rate | None = None
    damage: Expression | None = None
    height_feet: Annotated[Reach, called("Height (feet)")] = 0
    fraction: Share = 1
    volleys: Volleys | None = None

    def decide(self, scene: Scene) -> Telling:
        sweep = self._set_up(scene)
        shooter, gun, damage, concentration = sweep.shooter, sweep.gun, sweep.damage, sweep.concentration
        if has_fired(scene.state, shooter.id):
            raise Refused(f"A burst takes {shooter.name}'s whole round, and they have fired in it. Wait for the next.")
        if gun:
            _spend_rounds(scene, gun, math.ceil(round(sweep.rate * self.fraction, 6)) * sweep.volleys)

        facing = [_face_it(scene, sweep, aimed) for aimed in self.targets]
        hits = {each.target.id: each.hits for each in facing}
        event = BurstFired(character=shooter.id, hits=hits, gear=(gun.id,) if gun else (), concentration=concentration)
        scene.record(event)
        rely_on_being_free(scene, shooter)
        gear = (gun,) if gun else ()
        harms = [
            Blow(shooter, each.target, damage, gear).land(each.throws, each.hits) if damage else None for each in facing
        ]

        def tell(to: Audience) -> Told:
            seen = [(each, harm) for each, harm in zip(facing, harms, strict=True) if to.sees(each.target.id)]
            outcome: dict[str, object] = {"hits": {each.target.id: each.hits for each, _ in seen}}
            text = f"{to.who(shooter)} fires a burst"
            if to.sees_item(gun.id) if gun else to.sees_sheet(shooter.id):
                outcome["concentration"] = concentration
                share = f", for {self.fraction:g} of the round" if self.fraction < 1 else ""
                area = levels.area(self.width_feet, self.height_feet)
                volleys = f", in {sweep.volleys} volleys" if sweep.volleys > 1 else ""
                text += working(f" of concentration {concentration} (rate {sweep.rate}, area {area}{share})") + volleys
            return Told(" ".join([f"{text}.", *(each.told(to, shooter, harm) for each, harm in seen)]), outcome)

        return tell

    def question(self, scene: Scene) -> Question:
        sweep = self._set_up(scene)
        marks = {aimed.character: _as_known(scene, sweep, aimed) for aimed in self.targets}
        return partial(odds.of_burst, marks, sweep.volleys, sweep.damage)

    def _set_up(self, scene: Scene) -> _Sweep:
        if len({aimed.character for aimed in self.targets}) < len(self.targets):
            raise Invalid("`targets` names someone twice. Name each once.", field="targets")
        shooter = free_to_shoot(scene, standing(scene.own_character(self.character), "fire"))
        gun = wielded(scene, shooter, self.gun, "gun") if self.gun or self.rate is None else None
        traits, rules = gun.traits if gun else {}, house(scene)
        rate, dice = self.rate or traits["rate"], self.damage or traits.get("damage")
        volleys = self.volleys or (math.ceil(rate / rules.rate_per_volley) if rules.rate_per_volley else rules.volleys)
        damage = Pool.parse(dice) if dice else None
        concentration = levels.concentration(rate, self.width_feet, self.height_feet, self.fraction)
        for_each_dodge = max(1, (concentration + rules.movement) * damage.count if damage else 0)
        if for_each_dodge * volleys * len(self.targets) > _MOST_DICE:
            raise Invalid(f"A burst may call for {_MOST_DICE:,} dice at most. Lower the `rate`, or split it.")
        return _Sweep(shooter, gun, rate, damage, concentration, volleys)


def _fire_on(scene: Scene, sweep: _Sweep, aimed: BurstTarget) -> tuple[Character, int, int]:
    """The target, the concentration that it faces, and what distance took from that."""
    rules = house(scene)
    near = levels.concentration_on(
        sweep.concentration, exposure=aimed.exposure, moving=aimed.moving, frozen=aimed.frozen, movement=rules.movement
    )
    lost = min(near, levels.lost_over(aimed.yards, rules.yards_per_concentration))
    return opponent(scene, aimed.character, sweep.shooter, "be shot"), near - lost, lost


def _face_it(scene: Scene, sweep: _Sweep, aimed: BurstTarget) -> _UnderFire:
    target, faced, lost = _fire_on(scene, sweep, aimed)
    # Damage dice thrown for a hidden target would show that it is there.
    throws, dodge = Throws.holding(scene, aimed.dice, is_secret=target.hidden), level_in(scene, target, "dodge")
    faces = throws.throw_several("defense", levels.die_of(dodge), target, sweep.volleys if faced else 0)
    return _UnderFire(target, throws, faced, lost, dodge, [face for [face] in faces])


def _as_known(scene: Scene, sweep: _Sweep, aimed: BurstTarget) -> odds.Target:
    target, faced, _ = _fire_on(scene, sweep, aimed)
    dodge = level_as_known(scene, target, level_in(scene, target, "dodge"))
    if not scene.sight.sees_sheet(target.id):
        return odds.Target(faced, dodge, NO_SOAK, None, 0)
    soak, health = soak_of(scene, target) if sweep.damage else NO_SOAK, (target.temp_hp, target.stamina, target.hp)
    return odds.Target(faced, dodge, soak, health, pain_threshold(scene, target))


@command("fire", sent_by="player")
class Fire(Contest):
    """A single shot. The die of the shooter's `skill` must beat the target's `dodge` die."""

    character: OwnStanding
    target: Opponent
    gun: ItemId | None = None
    skill: Name = "guns"
    dice: Annotated[AttackDice | None, called("Real dice")] = None
    force_damage: ForcedDamage = None

    def resolve(self, scene: Scene, throws: Throws) -> Telling:
        duel, blow, gun = self._set_up(scene)
        shooter, round = blow.attacker, round_taken(scene, SingleShotFired)
        if round and has_fired_a_burst(scene.state, shooter.id):
            raise Refused(f"A burst has taken {shooter.name}'s whole round. Wait for the next.")
        _spend_rounds(scene, gun, 1)
        exchange = duel.throw(throws)
        hit = self.verdict(exchange.succeeds, throws, is_in_view=exchange.is_in_view)
        self.record(scene, blow.attacker, blow.target, hit, gun=gun)
        harm = blow.land(throws, hit, self.force_damage)
        rely_on_being_free(scene, shooter)
        if round:
            scene.record(SingleShotFired(character=shooter.id, round=round))

        def tell(to: Audience) -> Told:
            result = f"{to.who(blow.attacker)} fires at {to.who(blow.target)}, and {harm.result(to)}"
            return Told(self.told(to, result, exchange.working(to), harm.working(to)), {"hit": hit, **harm.outcome(to)})

        return tell

    def question(self, scene: Scene) -> Question:
        duel, blow, _ = self._set_up(scene)
        return blow.question(scene, duel.chance(scene))

    def _set_up(self, scene: Scene) -> tuple[Duel, Blow, Item]:
        shooter = free_to_shoot(scene, standing(scene.own_character(self.character), "fire"))
        target, gun = opponent(scene, self.target, shooter, "be shot"), wielded(scene, shooter, self.gun, "gun")
        if "damage" not in gun.traits:
            raise Refused(f"{gun.name} has no `damage`. Give it some with `edit_item`.")
        aim, dodge = level_in(scene, shooter, self.skill), level_in(scene, target, "dodge")
        duel = Duel.of(scene, shooter, aim, target, dodge, is_an_attack=True)
        return duel, Blow(shooter, target, Pool.parse(gun.traits["damage"]), (gun,)), gun


@command("reload", sent_by="player", offered=("item",))
class Reload(StackCommand):
    """Fill a gun with its `ammunition` again."""

    item: ItemId

    def decide(self, scene: Scene) -> Telling:
        id = self.meant(scene, self.item)
        shooter = standing(scene.owner(scene.own_item(id)), "reload")
        gun = in_hand(scene, shooter, id, "gun")
        if not scene.state.get(Magazine, gun.id).fired:
            raise Refused(f"{gun.name} needs no reloading.")
        scene.record(GunReloaded(item=gun.id))
        return lambda to: f"{to.who(shooter)} reloads {to.what(gun)}."


def _spend_rounds(scene: Scene, gun: Item, rounds: int) -> None:
    if (left := loaded(scene.state, gun)) is None:
        return
    if rounds > (capacity := gun.traits["ammunition"]):
        holds = f"{gun.name} holds {counted(capacity, 'round')} when it is full, and this takes {rounds}"
        raise Refused(f"{holds}. Fire fewer `volleys`, or for a `fraction` of the round.")
    if left < rounds:
        raise Refused(f"{gun.name} holds {counted(left, 'round')}, and this takes {rounds}. Reload it.")
    scene.record(RoundsFired(item=gun.id, rounds=rounds))
