"""Resolving a hit: damage dice against the target's soak."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated

from attrs import frozen

from campaign.rulesets.combat import odds, rules
from campaign.rulesets.combat.armor import soak_of
from campaign.rulesets.combat.opposition import CheckDice
from campaign.rulesets.kit import (
    Audience,
    Character,
    Faces,
    Item,
    Pool,
    Scene,
    Throws,
    gm_only,
    inflict,
    is_sheet_seen,
    working,
)
from campaign.rulesets.kit.common import damage_that_drops, pain_threshold
from campaign.rulesets.kit.odds import Odds, Question


@frozen(kw_only=True)
class AttackDice(CheckDice):
    damage: Faces | None = None
    soak: Annotated[Faces | None, gm_only("throw an opponent's dice")] = None


@frozen
class Blow:
    """An attack's damage, before the dice are thrown."""

    attacker: Character
    target: Character
    damage: Pool
    gear: tuple[Item, ...] = ()
    finds_gaps: bool = False

    def soak(self, scene: Scene) -> Pool:
        return rules.soak_allowed(soak_of(scene, self.target), self.target.conditions, finds_gaps=self.finds_gaps)

    def land(self, throws: Throws, hits: int, forced: int | None = None) -> "Harm":
        """Throw damage and soak for each hit, and inflict each as a wound of its own. A miss throws no dice."""
        # Asked before the hits are counted, so that a refusal can't tell a hit from a miss.
        soak = self.soak(throws.scene)
        blows = throws.throw_several("damage", self.damage, self.attacker, hits)
        guards = throws.throw_several("soak", soak, self.target, hits)
        soaked = [rules.soak(self.damage.values(a), soak.values(b)) for a, b in zip(blows, guards, strict=True)]
        amounts = [each.damage if forced is None else forced for each in soaked]
        if any(item.hidden for item in self.gear):
            throws.conceal("damage")
        if forced is not None and hits and self._contradicts(forced, blows[0], soaked[0]):
            throws.conceal("damage", "soak")
        for amount in filter(None, amounts):
            inflict(throws.scene, self.target, amount)
        return Harm(self, throws, soak, blows, guards, soaked, sum(amounts))

    def _contradicts(self, forced: int, blow: Sequence[int], soaked: rules.Soaked) -> bool:
        """Whether the table could tell that the dice it sees don't give the forced damage.

        A foe's soak must make no difference to the answer.
        """
        if is_sheet_seen(self.attacker) and is_sheet_seen(self.target):
            return forced != soaked.damage
        return is_sheet_seen(self.attacker) and forced > sum(self.damage.values(blow))

    def question(self, scene: Scene, chance: float, *, stamina_spent: int = 0) -> Question:
        """Return the deferred calculation of this blow's odds, given the `chance` to hit."""
        if not scene.sight.sees_sheet(self.target.id):
            return partial(_odds, chance, self.damage, rules.NO_SOAK, None)
        drops = damage_that_drops(self.target, pain_threshold(scene, self.target), stamina_spent)
        return partial(_odds, chance, self.damage, self.soak(scene), drops)


def _odds(chance: float, damage: Pool, soak: Pool, drops: int | None) -> Odds:
    attack = odds.of_attack(chance, damage, soak, drops)
    assumes = None if drops is not None else "The target's numbers are unknown, so this takes it to have no armor."
    return Odds(chance, attack.damage, attack.on_hit, attack.drop, assumes)


@frozen
class Harm:
    """A blow that has been resolved: its dice, its damage, and how each audience is told of them."""

    blow: Blow
    throws: Throws
    soak: Pool
    blows: Sequence[Sequence[int]]
    guards: Sequence[Sequence[int]]
    soaked: Sequence[rules.Soaked]
    damage: int

    def outcome(self, to: Audience) -> dict[str, int]:
        return {"damage": self.damage} if to.sees(self.blow.target.id) else {}

    def result(self, to: Audience) -> str:
        if not self.soaked:
            return "misses"
        return f"hits for {self.damage}" if to.sees(self.blow.target.id) else "hits"

    def working(self, to: Audience) -> str | None:
        if not self.soaked:
            return None
        sees_blows = self.throws.is_shown("damage", to) and to.sees_sheet(self.blow.attacker.id)
        sees_guards = self.throws.is_shown("soak", to) and to.sees_sheet(self.blow.target.id)
        damage = f"Damage {self.blow.damage}: {self._shown('damage', self.blows)}" if sees_blows else ""
        if not (sees_guards and self.soak.count):
            return working(damage)
        soak = f"{self.soak}: {self._shown('soak', self.guards)}"
        soaked = "; ".join(map(str, self.soaked))
        return working(f"{damage}, against soak {soak}: {soaked}" if damage else f"Soak {soak}")

    def _shown(self, name: str, handfuls: Sequence[Sequence[int]]) -> str:
        return self.throws.shown(name, [face for handful in handfuls for face in handful])
