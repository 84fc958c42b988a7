"""The commands for hand-to-hand fighting: strikes and maneuvers."""

from functools import partial
from typing import Annotated

from attrs import frozen

from campaign.rulesets.combat.armor import soak_of
from campaign.rulesets.combat.blow import AttackDice, Blow
from campaign.rulesets.combat.house import house
from campaign.rulesets.combat.opposition import Opposition
from campaign.rulesets.combat.weapons import in_hand
from campaign.rulesets.era import odds
from campaign.rulesets.era import rules as era
from campaign.rulesets.era.contest import OpposedContest
from campaign.rulesets.era.gear import thresholds_met
from campaign.rulesets.kit import (
    Audience,
    Character,
    ForcedDamage,
    Invalid,
    Item,
    ItemId,
    Opponent,
    OwnStanding,
    Pool,
    Refused,
    Scene,
    Telling,
    Throws,
    Told,
    afflict,
    called,
    command,
    gm_only,
    opponent,
    standing,
)
from campaign.rulesets.kit.common import ConditionsEnded, Winded
from campaign.rulesets.kit.odds import Odds, Question
from events.combat.stance import StanceReliedOn

_ATTEMPTS: dict[era.Move, tuple[str, str]] = {
    "push": ("pushes {} back", "fails to push {}"),
    "pull": ("pulls {} in", "fails to pull {} in"),
    "grapple": ("grapples {}", "fails to grapple {}"),
    "knock_down": ("knocks {} down", "fails to knock {} down"),
    "pin": ("pins {}", "fails to pin {}"),
    "lock_weapon": ("locks {}'s weapon", "fails to lock {}'s weapon"),
    "choke": ("chokes {}", "fails to choke {}"),
    "break_free": ("breaks free", "fails to break free"),
    "stand": ("stands up", "fails to stand up"),
}


@frozen
class _Swing:
    opposition: Opposition
    blow: Blow
    weapon: Item | None
    impact: int


@command("strike", sent_by="player")
class Strike(OpposedContest):
    """Attack hand to hand, with a `weapon`, a `shield` or a fist.

    A `charge` knocks the target prone, and in metal armor has impact. If the target `rolls_with` the blow, it pays
    stamina and escapes both.
    """

    character: OwnStanding
    target: Opponent
    weapon: ItemId | None = None
    shield: bool = False
    charge: bool = False
    rolls_with: Annotated[
        bool, called("The target rolls with it"), gm_only("say that a defender rolls with a blow")
    ] = False
    dice: Annotated[AttackDice | None, called("Real dice")] = None
    force_damage: ForcedDamage = None

    def resolve(self, scene: Scene, throws: Throws) -> Telling:
        swing = self._set_up(scene)
        attacker, target = swing.blow.attacker, swing.blow.target
        clash = swing.opposition.throw(throws)
        hit = self.verdict(clash.succeeds, throws, is_in_view=clash.is_in_view)
        self.record(scene, attacker, target, hit, weapon=swing.weapon)
        if rolled := hit and self.rolls_with:
            _roll_with_it(scene, target)
        harm = swing.blow.land(throws, hit, self.force_damage)
        if winded := hit and not rolled and era.stamina_lost(harm.soaked[0], swing.impact):
            scene.record(Winded(character=target.id, stamina=winded))
        if felled := hit and self.charge and not rolled:
            afflict(scene, target, "prone")

        def tell(to: Audience) -> Told:
            weapon = f" with {to.what(swing.weapon)}" if swing.weapon and to.sees_item(swing.weapon.id) else ""
            verb = "charges" if self.charge else "strikes at"
            result = f"{to.who(attacker)} {verb} {to.who(target)}{weapon}, and {harm.result(to)}{clash.typed(to)}"
            impact = f"The impact costs {winded} stamina" if winded and to.sees_sheet(target.id) else None
            fall = f"{to.who(target)} is knocked prone" if felled and to.sees(target.id) else None
            text = self.told(to, result, fall, _rolled(to, target, rolled), clash.working(to), harm.working(to), impact)
            return Told(text, {"hit": hit, **clash.modifier(to), **harm.outcome(to)})

        return tell

    def question(self, scene: Scene) -> Question:
        if not scene.sight.sees_sheet(scene.own_character(self.character).id):
            raise Refused("The odds would give away numbers that this seat doesn't see. Ask the game master.")
        swing = self._set_up(scene)
        chance = odds.of_check(swing.opposition.as_known(scene.sight))
        return swing.blow.question(scene, chance, stamina_spent=house(scene).roll_with_cost * self.rolls_with)

    def _set_up(self, scene: Scene) -> _Swing:
        if self.weapon and self.shield:
            raise Invalid("A blow is struck with one thing. Leave out `weapon` or `shield`.", field="shield")
        rules, attacker = house(scene), standing(scene.own_character(self.character), "attack")
        target = opponent(scene, self.target, attacker, "be attacked")
        if self.rolls_with:
            _require_stamina_to_roll(scene, target)
        if self.weapon and "locked" in attacker.conditions:
            raise Refused(f"{attacker.name}'s weapon is locked. Break free first, or strike without it.")
        weapon = in_hand(scene, attacker, self.weapon, "weapon") if self.weapon else None
        traits, armor = weapon.traits if weapon else {}, soak_of(scene, attacker)
        fist = era.fist(
            armor, shield=self.shield, bare=Pool.parse(rules.bare_fist), armored=Pool.parse(rules.armored_fist)
        )
        leaning = thresholds_met(scene, attacker, traits.get("thresholds", {}))
        damage = Pool.parse(traits["damage"]) if weapon else fist
        return _Swing(
            self.opposition(scene, attacker, target, leaning, weapon),
            Blow(attacker, target, damage, (weapon,) if weapon else (), traits.get("finds_gaps", False)),
            weapon,
            era.impact_of(traits.get("impact", 0), armor, charging=self.charge, charge_impact=rules.charge_impact),
        )


@command("maneuver", sent_by="player")
class Maneuver(OpposedContest):
    """Push, pull, grapple, knock down, pin or choke a `target`, lock its weapon, break free, or stand up.

    A target that `rolls_with` being knocked down pays stamina, and comes up standing.
    """

    character: OwnStanding
    move: era.Move
    target: Opponent | None = None
    rolls_with: Annotated[
        bool, called("The target rolls with it"), gm_only("say that a defender rolls with a blow")
    ] = False
    dice: Annotated[AttackDice | None, called("Real dice")] = None
    force_damage: ForcedDamage = None

    def resolve(self, scene: Scene, throws: Throws) -> Telling:
        maneuver, opposition = self._set_up(scene)
        actor, target = opposition.attacker, opposition.defender
        clash = opposition.throw(throws) if maneuver.needs_check else None
        success = self.verdict(clash is None or clash.succeeds, throws, is_in_view=bool(clash and clash.is_in_view))
        self.record(scene, actor, target, success)
        for who, any_of, none_of in ((actor, maneuver.actor_loses, maneuver.barred_by), (target, maneuver.needs, ())):
            if who and any_of:
                scene.record(StanceReliedOn(character=who.id, any_of=any_of, none_of=none_of))
        rolled = success and self.rolls_with
        if success and maneuver.actor_loses:
            scene.record(ConditionsEnded(character=actor.id, conditions=maneuver.actor_loses))
        elif target and rolled:
            _roll_with_it(scene, target)
        elif target and success and maneuver.target_gains:
            afflict(scene, target, maneuver.target_gains)
        choke = _choke(scene, maneuver, opposition)
        harm = choke.land(throws, success, self.force_damage) if choke else None

        def tell(to: Audience) -> Told:
            attempt = _ATTEMPTS[self.move][not success].format(to.who(target) if target else "")
            dealt = harm.outcome(to) if harm else {}
            attempt += f" for {dealt['damage']}" if success and dealt else ""
            result = f"{to.who(actor)} {attempt}{clash.typed(to) if clash else ''}"
            aftermath = _rolled(to, target, rolled) if target else None
            text = self.told(to, result, aftermath, *(each.working(to) for each in (clash, harm) if each))
            return Told(text, {"success": success, **(clash.modifier(to) if clash else {}), **dealt})

        return tell

    def question(self, scene: Scene) -> Question:
        maneuver, opposition = self._set_up(scene)
        chance = odds.of_check(opposition.as_known(scene.sight)) if maneuver.needs_check else 1.0
        choke = _choke(scene, maneuver, opposition)
        return choke.question(scene, chance) if choke else partial(Odds, chance)

    def _set_up(self, scene: Scene) -> tuple[era.Maneuver, Opposition]:
        actor = standing(scene.own_character(self.character), "maneuver")
        if self.target is None and self.move not in ("break_free", "stand"):
            raise Invalid(f"`{self.move}` needs a `target`. Add it.", field="target")
        if self.rolls_with and self.move != "knock_down":
            raise Invalid("Only a `knock_down` can be rolled with. Leave `rolls_with` out.", field="rolls_with")
        if self.force_damage is not None and self.move != "choke":
            raise Invalid("Only a `choke` deals damage. Leave `force_damage` out.", field="force_damage")
        target = opponent(scene, self.target, actor, "resist") if self.target and self.move != "stand" else None
        if target and self.rolls_with:
            _require_stamina_to_roll(scene, target)
        maneuver = era.plan_maneuver(self.move, actor.conditions, target.conditions if target else ())
        return maneuver, self.opposition(scene, actor, target)


def _choke(scene: Scene, maneuver: era.Maneuver, opposition: Opposition) -> Blow | None:
    if not (maneuver.wounds and opposition.defender):
        return None
    return Blow(opposition.attacker, opposition.defender, Pool.parse(house(scene).bare_fist), finds_gaps=True)


def _require_stamina_to_roll(scene: Scene, target: Character) -> None:
    if standing(target, "roll with a blow").stamina < (cost := house(scene).roll_with_cost):
        raise Refused(f"Rolling with a blow costs {cost} stamina, and {target.name} has {target.stamina}.")


def _roll_with_it(scene: Scene, target: Character) -> None:
    scene.record(Winded(character=target.id, stamina=house(scene).roll_with_cost))
    if "prone" in target.conditions and target.conditions.keys().isdisjoint(era.HELD):
        scene.record(ConditionsEnded(character=target.id, conditions=("prone",)))


def _rolled(to: Audience, target: Character, rolled: bool) -> str | None:
    return f"{to.who(target)} rolls with it" if rolled and to.sees(target.id) else None
