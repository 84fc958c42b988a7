"""Level checks, which roll a level's die against a number or another character's die, and raising a level."""

from functools import partial
from typing import Annotated, Self

from attrs import frozen
from msgspec import Meta

from campaign.rulesets.combat.footing import typed_by_a_player
from campaign.rulesets.combat.opposition import CheckDice, Opposition, as_a_bonus, on_their_footing, opposed
from campaign.rulesets.combat.rules import Side
from campaign.rulesets.kit import (
    Amount,
    AnyLiving,
    Audience,
    Character,
    Command,
    Contest,
    Invalid,
    Name,
    Opponent,
    OwnLiving,
    Scene,
    Telling,
    Throws,
    Told,
    as_known,
    called,
    command,
    is_sheet_seen,
    living,
    opponent,
    require_room,
    suggestion,
    working,
)
from campaign.rulesets.kit.odds import Odds, Question
from campaign.rulesets.levels import rules as levels
from campaign.rulesets.levels.sheet import Level, house, skills_of
from events.levels.ladder import LevelRaised


def level_in(scene: Scene, character: Character, skill: str) -> int:
    """Return a character's level in a skill, which is average if the sheet lacks it."""
    known = skills_of(scene, character)
    return known.get(as_known(skill, known), house(scene).average)


def level_as_known(scene: Scene, character: Character, level: int) -> int:
    """Return `level` if the asker sees the character's sheet, and otherwise the average."""
    return level if scene.sight.sees_sheet(character.id) else house(scene).average


def level_named(level: int) -> str:
    return f"{levels.name_of(level)} d{levels.die_of(level).sides}"


@frozen
class Duel:
    """A level check before the dice are thrown."""

    sides: Opposition
    level: int
    against: int
    """The opponent's level, or if there is no opponent, the number to beat."""

    @classmethod
    def of(
        cls, scene: Scene, actor: Character, level: int, other: Character | None, against: int, *, is_an_attack: bool
    ) -> Self:
        check = opposed(scene, *on_their_footing(scene, actor, other, is_an_attack=is_an_attack))
        return cls(Opposition(actor, other, check, {}), level, against)

    def throw(self, throws: Throws) -> "Exchange":
        [mine], other = throws.throw("attack", levels.die_of(self.level), self.sides.attacker), self.sides.defender
        [theirs] = throws.throw("defense", levels.die_of(self.against), other) if other else [self.against]
        return Exchange(self, throws, mine, theirs)

    def chance(self, scene: Scene) -> float:
        check, other = self.sides.as_known(scene.sight), self.sides.defender
        level = level_as_known(scene, self.sides.attacker, self.level)
        against = levels.die_of(level_as_known(scene, other, self.against)) if other else self.against
        return levels.chance_of_check(level, against, modifier=check.net, wins_ties=check.attacker_wins_ties)


@frozen
class Exchange:
    """A level check whose dice have been thrown."""

    duel: Duel
    throws: Throws
    mine: int
    theirs: int

    @property
    def succeeds(self) -> bool:
        check = self.duel.sides.check
        return levels.level_check(self.mine + check.net, self.theirs, wins_ties=check.attacker_wins_ties)

    @property
    def is_in_view(self) -> bool:
        sides = self.duel.sides
        return is_sheet_seen(sides.attacker) and (sides.defender is None or is_sheet_seen(sides.defender))

    def working(self, to: Audience) -> str | None:
        if not self.throws.is_shown("attack", to):
            return None
        sides, check = self.duel.sides, self.duel.sides.as_known(to)
        against = str(self.theirs)
        if sides.defender:
            defense = self._die("defense", self.theirs, self.duel.against, check.defender)
            against = defense if to.sees_sheet(sides.defender.id) else ""
        if not to.sees_sheet(sides.attacker.id):
            return working(f"Defended with {against}") if sides.defender and against else None
        attack = f"Rolled {self._die('attack', self.mine, self.duel.level, check.attacker)}"
        return working(f"{attack} against {against}" if against else attack + as_a_bonus(check.defender))

    def _die(self, name: str, face: int, level: int, side: Side) -> str:
        return f"{self.throws.shown(name, [face])} ({', '.join([level_named(level), *map(str, side.modifiers)])})"


@command("level_check", sent_by="player")
class LevelCheck(Contest):
    """Roll the die of a `skill` to `beat` a number, or `against` another character's die.

    The other rolls the same skill, or `against_skill`. Give a `level` for a skill that isn't on the sheet.
    """

    target_field = "against"

    character: OwnLiving
    skill: Name
    beat: Annotated[Amount | None, called("Number to beat")] = None
    against: Opponent | None = None
    against_skill: Annotated[Name | None, called("Opponent's skill")] = None
    level: Level | None = None
    secret: bool = False
    dice: Annotated[CheckDice | None, called("Real dice")] = None

    def resolve(self, scene: Scene, throws: Throws) -> Telling:
        duel = self._set_up(scene)
        actor, other = duel.sides.attacker, duel.sides.defender
        if self.secret or actor.hidden:
            scene.whisper()
        exchange = duel.throw(throws)
        success = self.verdict(exchange.succeeds, throws, is_in_view=exchange.is_in_view)
        self.record(scene, actor, other, success)
        typed = typed_by_a_player(scene, [] if self.level is None else [f"the level {levels.name_of(duel.level)}"])

        def tell(to: Audience) -> Told:
            against = f" against {to.who(other)}" if other and to.sees(other.id) else ""
            result = f"{to.who(actor)} {'passes' if success else 'fails'} a check of {self.skill}{against}"
            result += typed if typed and to.sees_sheet(actor.id) else ""
            return Told(self.told(to, result, exchange.working(to)), {"success": success})

        return tell

    def question(self, scene: Scene) -> Question:
        duel = self._set_up(scene)
        is_unknown = duel.sides.defender and not scene.sight.sees_sheet(duel.sides.defender.id)
        assumes = "The opponent's level is unknown, so this takes it to be average." if is_unknown else None
        return partial(Odds, duel.chance(scene), assumes=assumes)

    def _set_up(self, scene: Scene) -> Duel:
        if (self.beat is None) == (self.against is None):
            raise Invalid("Give either a number to `beat`, or a character to roll `against`.", field="beat")
        actor = living(scene.own_character(self.character), "make a check")
        other = opponent(scene, self.against, actor, "resist") if self.against else None
        against = level_in(scene, other, self.against_skill or self.skill) if other else self.beat or 0
        return Duel.of(scene, actor, self._level(scene, actor), other, against, is_an_attack=False)

    def _level(self, scene: Scene, actor: Character) -> int:
        if self.level is not None:
            return levels.level_of(self.level, ladder=house(scene).ladder)
        sheet = skills_of(scene, actor) if scene.sight.sees_sheet(actor.id) else {}
        if (skill := as_known(self.skill, sheet)) not in sheet:
            fix = f"{suggestion(skill, sheet)} Or give" if sheet else "Give"
            raise Invalid(f"{actor.name}'s sheet shows no level in {skill}. {fix} a `level`.", field="skill")
        return sheet[skill]


@command("raise_level", label="Raise a level", offered=("character",))
class RaiseLevel(Command):
    """Move a `skill` up the ladder. One that isn't on the sheet starts from average."""

    character: AnyLiving
    skill: Name
    steps: Annotated[int, Meta(ge=1, le=5)] = 1

    def decide(self, scene: Scene) -> Telling:
        pupil = living(scene.character(self.character), "advance")
        skill = as_known(self.skill, skills_of(scene, pupil))
        levels.raised(level_in(scene, pupil, skill), self.steps)
        start, top = house(scene).average, len(levels.NAMES)
        scene.record(LevelRaised(character=pupil.id, skill=skill, steps=self.steps, start=start, top=top))
        require_room(len(skills_of(scene, pupil)), "levels on a sheet")
        return lambda to: f"{to.who(pupil)} advances in {skill}, to {levels.name_of(skills_of(scene, pupil)[skill])}."
