"""An opposed check between two characters, and how much of it each audience is shown."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from attrs import frozen

from campaign.rulesets.combat import rules
from campaign.rulesets.combat.footing import fatigue_of, position_of
from campaign.rulesets.combat.house import house
from campaign.rulesets.kit import (
    Audience,
    Character,
    Faces,
    RealDice,
    Scene,
    Sight,
    Throws,
    gm_only,
    is_sheet_seen,
    working,
)


@frozen(kw_only=True)
class CheckDice(RealDice):
    attack: Faces | None = None
    defense: Annotated[Faces | None, gm_only("throw an opponent's dice")] = None


@frozen
class Opposition:
    """An opposed check between two characters, before the dice are thrown."""

    attacker: Character
    defender: Character | None
    check: rules.Opposed
    from_gear: Mapping[rules.Modifier, tuple[str, str]]
    """For each of the attacker's modifiers that gear gives, the clearance and the item that explain it."""
    typed: str = ""

    def as_known(self, sight: Sight) -> rules.Opposed:
        """The check without the modifiers that an audience may not know."""
        if sight.is_gm:
            return self.check
        modifiers = _known(sight, self.attacker, self.check.attacker)
        return rules.opposed(
            [each for each in modifiers if each not in self.from_gear or sight.knows(*self.from_gear[each])],
            _known(sight, self.defender, self.check.defender),
            attacker_wins_ties=self.check.attacker_wins_ties,
        )

    def shows_defense(self, sight: Sight) -> bool:
        return sight.is_gm or (self.defender is not None and sight.sees_sheet(self.defender.id))

    def throw(self, throws: Throws) -> "Clash":
        attack = throws.throw("attack", rules.CHECK_DICE, self.attacker)
        return Clash(self, throws, attack, throws.throw("defense", rules.CHECK_DICE, self.defender))


def _known(sight: Sight, character: Character | None, side: rules.Side) -> Sequence[rules.Modifier]:
    if character and sight.sees_sheet(character.id):
        return side.modifiers
    return [each for each in side.modifiers if each.is_plain_to_see and character and sight.sees(character.id)]


def opposed(scene: Scene, mine: Sequence[rules.Modifier], theirs: Sequence[rules.Modifier] = ()) -> rules.Opposed:
    return rules.opposed(mine, theirs, attacker_wins_ties=house(scene).ties_succeed)


def on_their_footing(
    scene: Scene, attacker: Character, defender: Character | None, *, is_an_attack: bool = True
) -> tuple[list[rules.Modifier], list[rules.Modifier]]:
    """Return the attacker's and the defender's modifiers for fatigue and position."""
    tired = fatigue_of(scene, attacker)
    if not is_an_attack:
        return [tired], []
    return [tired, position_of(scene, attacker)], [position_of(scene, defender)] if defender else []


def as_a_bonus(foe: rules.Side) -> str:
    """Word a foe's known modifiers as the opposite modifiers for the attacker, since its dice are out of sight."""
    return "".join(f", {-each.amount:+} as the target is {each.source}" for each in foe.modifiers)


@frozen
class Clash:
    """An opposed check whose dice have been thrown."""

    opposition: Opposition
    throws: Throws
    attack: tuple[int, ...]
    defense: tuple[int, ...]

    @property
    def succeeds(self) -> bool:
        return self.opposition.check.succeeds(self.attack, self.defense)

    @property
    def is_in_view(self) -> bool:
        return is_sheet_seen(self.opposition.attacker) and is_sheet_seen(self.opposition.defender)

    def modifier(self, to: Audience) -> dict[str, int]:
        """Return the net modifier for an entry's outcome. For the table it leaves out a foe's share."""
        return {"modifier": self.opposition.as_known(to).net} if to.sees_sheet(self.opposition.attacker.id) else {}

    def typed(self, to: Audience) -> str:
        return self.opposition.typed if self.opposition.typed and to.sees_sheet(self.opposition.attacker.id) else ""

    def working(self, to: Audience) -> str | None:
        if not self.throws.is_shown("attack", to):
            return None
        check = self.opposition.as_known(to)
        attack = check.attacker.beside(self.throws.shown("attack", self.attack))
        defense = check.defender.beside(self.throws.shown("defense", self.defense))
        match to.sees_sheet(self.opposition.attacker.id), self.opposition.shows_defense(to):
            case True, True:
                return working(f"Rolled {attack} against {defense}, {check.settled(self.attack, self.defense)}")
            case True, False:
                return working(f"Rolled {attack}{as_a_bonus(check.defender)} = {sum(self.attack) + check.net}")
            case False, True:
                return working(f"Defended with {defense}")
        return None
