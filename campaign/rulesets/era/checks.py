"""The commands for an opposed check and for a dog throw."""

from functools import partial
from typing import Annotated, Literal

from attrs import frozen
from msgspec import Meta

from campaign.rulesets.combat.footing import fatigue_of, typed_by_a_player
from campaign.rulesets.combat.house import house
from campaign.rulesets.combat.opposition import CheckDice, Opposition
from campaign.rulesets.era import odds
from campaign.rulesets.era import rules as era
from campaign.rulesets.era.contest import OpposedContest, from_the_sheet
from campaign.rulesets.kit import (
    Audience,
    Character,
    Contest,
    Faces,
    Name,
    Number,
    Opponent,
    OwnLiving,
    Pool,
    RealDice,
    Scene,
    Telling,
    Throws,
    Told,
    called,
    command,
    labelled,
    living,
    opponent,
    working,
)
from campaign.rulesets.kit.odds import Odds, Question


@command("check", sent_by="player")
class Check(OpposedContest):
    """An opposed check, 2d10 on each side, `against` another character or against the world."""

    target_field = "against"
    is_an_attack = False

    character: OwnLiving
    against: Opponent | None = None
    label: Annotated[Name | None, called("What for")] = None
    secret: bool = False
    dice: Annotated[CheckDice | None, called("Real dice")] = None

    def resolve(self, scene: Scene, throws: Throws) -> Telling:
        opposition = self._set_up(scene)
        actor, other = opposition.attacker, opposition.defender
        if self.secret or actor.hidden:
            scene.whisper()
        clash = opposition.throw(throws)
        success = self.verdict(clash.succeeds, throws, is_in_view=clash.is_in_view)
        self.record(scene, actor, other, success)

        def tell(to: Audience) -> Told:
            against = f" against {to.who(other)}" if other and to.sees(other.id) else ""
            result = f"{to.who(actor)} {'passes' if success else 'fails'} {labelled('a check', self.label)}{against}"
            text = self.told(to, result + clash.typed(to), clash.working(to))
            return Told(text, {"success": success, **clash.modifier(to)})

        return tell

    def question(self, scene: Scene) -> Question:
        return partial(Odds, odds.of_check(self._set_up(scene).as_known(scene.sight)))

    def _set_up(self, scene: Scene) -> Opposition:
        actor = living(scene.own_character(self.character), "make a check")
        other = opponent(scene, self.against, actor, "resist") if self.against else None
        return self.opposition(scene, actor, other)


@frozen(kw_only=True)
class SwingDice(RealDice):
    swing: Faces | None = None


@command("dog_throw", sent_by="player")
class DogThrow(Contest):
    """A fixed `skill` against a `difficulty` that swings by 4dF, and must come out below the skill."""

    character: OwnLiving
    skill: Annotated[Number | Name, Meta(description="The name of a value on the sheet, or a number.")]
    difficulty: Number | Literal["average", "tough", "challenging"]
    label: Annotated[Name | None, called("What for")] = None
    secret: bool = False
    dice: Annotated[SwingDice | None, called("Real dice")] = None

    def resolve(self, scene: Scene, throws: Throws) -> Telling:
        actor = living(scene.own_character(self.character), "try that")
        if self.secret:
            scene.whisper()
        swing = throws.throw("swing", Pool.fudge(house(scene).swing_dice), actor)
        (skill, named), tired = self._skill(scene, actor), fatigue_of(scene, actor)
        numbers = {"skill": self.skill, "difficulty": self.difficulty}
        typed = typed_by_a_player(scene, [f"{name} {each}" for name, each in numbers.items() if isinstance(each, int)])
        thrown = era.dog_throw(skill + tired.amount, self._rating, swing)
        success = self.verdict(thrown.success, throws, is_in_view=True)
        self.record(scene, actor, None, success)

        def tell(to: Audience) -> Told:
            result = f"{to.who(actor)} {'passes' if success else 'fails'} {labelled('a dog throw', self.label)}"
            if not to.sees_sheet(actor.id):
                return Told(self.told(to, result), {"success": success})
            if not throws.is_shown("swing", to):
                return Told(self.told(to, result + typed), {"success": success})
            mine = labelled(f"Skill {skill}{named}", str(tired) if tired.amount else None)
            dice = working(f"{mine} against {self._rating} + {throws.shown('swing', swing)} = {thrown.difficulty}")
            return Told(self.told(to, result + typed, dice), {"success": success, "difficulty": thrown.difficulty})

        return tell

    def question(self, scene: Scene) -> Question:
        actor = living(scene.own_character(self.character), "try that")
        skill, _ = self._skill(scene, actor)
        skill += fatigue_of(scene, actor).amount if scene.sight.sees_sheet(actor.id) else 0
        return partial(Odds, odds.of_dog_throw(skill, self._rating, Pool.fudge(house(scene).swing_dice)))

    def _skill(self, scene: Scene, actor: Character) -> tuple[int, str]:
        """Return the skill's value, and the words that say where it is from."""
        if isinstance(self.skill, int):
            return self.skill, ""
        name, value = from_the_sheet(scene, actor, self.skill, "skill")
        return value, f" from {name}"

    @property
    def _rating(self) -> int:
        return era.DIFFICULTIES[self.difficulty] if isinstance(self.difficulty, str) else self.difficulty
