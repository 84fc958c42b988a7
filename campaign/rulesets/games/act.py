"""Taking an action: it is rolled, judged and applied as one entry."""

from functools import partial
from typing import Annotated

from attrs import frozen
from msgspec import Meta

from campaign import limits
from campaign.commands.correction import OverruleResult
from campaign.commands.roll import values_on
from campaign.commands.wounds import pain_threshold
from campaign.dice.modifiers import look_up
from campaign.engine.command import Question, Telling, command
from campaign.engine.contest import Contest, Modifiers
from campaign.engine.extensions import Extension, extends
from campaign.engine.scene import Scene, living, standing
from campaign.engine.throws import RealDice, Throws
from campaign.problems import Invalid, Refused
from campaign.prose import listed
from campaign.rulesets.games.attempt import Attempt, action_named, discreetly, roll_of
from campaign.rulesets.games.formulas import TARGET, Values, worked_out
from campaign.rulesets.games.judging import bars_of, plainest, succeeds
from campaign.rulesets.games.odds import odds_of
from campaign.rulesets.games.resolution import Resolution
from campaign.rulesets.games.values import values_under
from campaign.wire.fields import Amount, CharacterId, Faces, Living, Name, among
from campaign.wire.validation import about_field, one_of
from events.games.game import Action, Result
from events.wording import called
from projections.games.sheet import game_in, sheet_of
from projections.health import damage_that_drops
from projections.state import Character
from projections.views.sight import is_seen

_UNKNOWN_VALUE = 10
Targets = Annotated[tuple[Living, ...], Meta(max_length=limits.AT_ONCE, extra_json_schema={"uniqueItems": True})]


@frozen(kw_only=True)
class ActionDice(RealDice):
    roll: Faces | None = None
    damage: Faces | None = None
    heals: Faces | None = None


@command("act", sent_by="player")
class Act(Contest):
    """Take one of the character's actions, or the game's. It is rolled for each of the `targets`, and applied.

    `value` names what the action reads as `@value`. A game master can roll for a foe in the `open`.
    `force_result` picks one of the action's results.
    """

    target_field = "targets"

    character: Annotated[CharacterId, among("own", "sheet", "living")]
    action: Name
    targets: Targets = ()
    value: Name | None = None
    advantage: bool = False
    disadvantage: bool = False
    modifiers: Modifiers = ()
    secret: bool = False
    open: bool = False
    dice: Annotated[ActionDice | None, called("Real dice")] = None
    force_result: Annotated[Name | None, called("Name the result")] = None
    force_damage: Annotated[Amount | None, called("Force the damage")] = None

    @property
    def is_overruled(self) -> bool:
        return self.force is not None or self.force_damage is not None or self.force_result is not None

    def resolve(self, scene: Scene, throws: Throws) -> Telling:
        attempt, targets = self._set_up(scene)
        if self.open:
            scene.require_gm("roll in the open")
        if self.secret and (targets or self.open):
            raise Invalid("A `secret` action has no `targets`, and isn't `open`. Leave one out.", field="secret")
        if attempt.is_rolled_by_target and "roll" in throws.real and not all(map(scene.controls, self.targets)):
            scene.require_gm("throw an opponent's dice")
        if self.force_result and not attempt.action.results:
            raise Invalid(f"{attempt.name} has no results. Leave `force_result` out.", field="force_result")
        if self.secret or not any(map(is_seen, (attempt.actor, *targets))):
            scene.whisper()
        ruled = partial(self._ruled, attempt.action)
        resolution = Resolution(scene, throws, attempt, targets, ruled, self.force_damage, is_open=self.open)
        self.record(scene, attempt.actor, targets[0] if len(targets) == 1 else None, resolution.succeeded)
        resolution.apply()
        return lambda to: resolution.told(to, self.value, partial(self.told, to))

    def _ruled(self, action: Action, by_the_dice: Result) -> Result:
        if self.force:
            success = self.force == "success"
            return by_the_dice if succeeds(action, by_the_dice) == success else plainest(action, success)
        if self.force_result:
            named = {result.name: result for result in reversed(action.results)}
            return named[one_of(self.force_result, named, "force_result")]
        return by_the_dice

    def question(self, scene: Scene) -> Question:
        attempt, targets = self._set_up(scene)
        if len(targets) > 1:
            raise Invalid("Odds are against one target. Name only one.", field="targets")
        target = targets[0] if targets else None
        theirs: Values | None = None
        taken: dict[str, float] = {}
        drops = assumes = None
        if target and scene.sight.sees_sheet(target.id):
            theirs, taken = values_on(scene, target), dict(sheet_of(scene.state, target.id).damage_taken)
            drops = damage_that_drops(target, pain_threshold(scene, target))
        elif target:
            theirs, assumes = _supposed(scene, attempt)
        rolled_with, tested = attempt.against(theirs)
        with discreetly(attempt.name, attempt.actor, target):
            bars = bars_of(attempt.action, tested)
        return partial(
            odds_of, attempt.action, attempt.notation, rolled_with, bars, attempt.values, taken, drops, assumes
        )

    def _set_up(self, scene: Scene) -> tuple[Attempt, list[Character]]:
        actor = living(scene.own_sheet(self.character), "act")
        name, plan = action_named(scene, actor, self.action)
        action, read = plan.action, plan.reads
        if action.only_while_down and actor.status != "down":
            raise Refused(f"{name} is for those who are down, and {actor.name} is not.")
        if not (action.while_down or action.only_while_down):
            standing(actor, "act")
        targets = [living(scene.character(id), "be a target") for id in self.targets]
        sheet = values_on(scene, actor)
        given = {"modifier": 0}
        for modifier in self.modifiers:
            with about_field("modifiers"):
                given["modifier"] += worked_out(modifier, sheet)
        notation = roll_of(action, read, self.advantage - self.disadvantage, given["modifier"])
        read |= notation.names if notation else frozenset()
        if not targets and (action.rolled_by == "target" or any(each.startswith(TARGET) for each in read)):
            raise Invalid(f"{name} needs a target. Name one in `targets`.", field="targets")
        if self.value:
            with about_field("value"):
                given["value"] = look_up(self.value, sheet)
        elif "value" in read and "value" not in sheet.keys() | action.values.keys():
            raise Invalid(f"{name} rolls one of the sheet's values. Name it in `value`.", field="value")
        with discreetly(name, actor):
            attempt = Attempt.of(name, plan, actor, notation, given, sheet)
        return attempt, targets


def _supposed(scene: Scene, attempt: Attempt) -> tuple[Values, str | None]:
    """A foe as a player must picture it: with the values that the game gives every sheet."""
    rolled = attempt.notation.names if attempt.notation else frozenset()
    read = {name.removeprefix(TARGET) for name in rolled | attempt.plan.tested if name.startswith(TARGET)}
    if attempt.is_rolled_by_target:
        read |= {name for name in rolled if "." not in name and name not in attempt.given}
    game = game_in(scene.state)
    usual = values_under(game, Character(name="", order=0, hp=_UNKNOWN_VALUE, max_hp=_UNKNOWN_VALUE))
    values = {name: usual.get(name, _UNKNOWN_VALUE) for name in sorted(read)}
    spelled = {name.casefold(): name for name in (*game.values, *game.derived)}
    guesses = [f"{spelled.get(name, name.upper())} {value}" for name, value in values.items()]
    guesses += ["no resistance"] if attempt.action.damage else []
    return values, f"The target's numbers are unknown, so this takes it to have {listed(guesses)}." if guesses else None


@extends(OverruleResult)
class SecondThoughts(Extension):
    force_result: Annotated[Name | None, called("Name the result")] = None
    advantage: bool | None = None
    disadvantage: bool | None = None
