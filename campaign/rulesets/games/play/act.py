"""The `act` command, which calculates, records and tells one action as a single entry."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Annotated, Any

from msgspec import Meta, Struct, structs

from campaign.rulesets.games.actions import costs
from campaign.rulesets.games.actions.attempt import Attempt, Participant
from campaign.rulesets.games.actions.consequences import Recording
from campaign.rulesets.games.actions.dice import Cup
from campaign.rulesets.games.actions.forecast import forecast
from campaign.rulesets.games.actions.narration import Teller, names_of_effects
from campaign.rulesets.games.actions.participants import (
    Cast,
    follow_ups_of,
    granting,
    require_allowed,
)
from campaign.rulesets.games.actions.plans import Plan, action_named, level_of, only_begun, planner, with_a_difficulty
from campaign.rulesets.games.actions.requirements import require_able, require_targets
from campaign.rulesets.games.actions.resolution import Calculation, Check, Reading, Settlement
from campaign.rulesets.games.actions.results import as_it_applies, plainest, succeeds
from campaign.rulesets.games.formulas import Scope, dice_in, evaluate, parse_formula
from campaign.rulesets.games.labels import to_take
from campaign.rulesets.games.play.tries import ActionDice, Try, readings
from campaign.rulesets.games.reactions import eligibility, offers, rerolls, resolution
from campaign.rulesets.games.reactions.resolution import Answer
from campaign.rulesets.games.validation.formula_limits import require_no_spying
from campaign.rulesets.kit import (
    AnyLiving,
    Audience,
    Character,
    CharacterId,
    Contest,
    Extension,
    ForcedDamage,
    Invalid,
    Modifiers,
    Name,
    NotFound,
    OverruleResult,
    Positive,
    RealDice,
    Refused,
    Scene,
    Telling,
    Throws,
    Told,
    about_field,
    among,
    called,
    command,
    extends,
    gm_only,
    is_seen,
    limits,
    listed,
    living,
    one_of,
    parse_command,
)
from campaign.rulesets.kit.common import Encounter, holder_of
from campaign.rulesets.kit.dice import Notation, look_up
from campaign.rulesets.kit.odds import Question
from campaign.rulesets.kit.past import Entry
from events.games.effects import AskClosed
from events.games.game import Action, Result
from events.games.play import ActionDiceKept
from projections.games.asks import DIFFICULTY, Ask, asks_of
from projections.games.effects import AT_LEVEL
from projections.games.sheet import game_in

InTheOpen = Annotated[bool, gm_only("roll in the open")]
NamedResult = Annotated[Name | None, called("Name the result"), gm_only("overrule a result")]
Targets = Annotated[tuple[AnyLiving, ...], Meta(max_length=limits.AT_ONCE)]
Ignored = Annotated[
    tuple[Name, ...], Meta(max_length=limits.NAMED_VALUES, description="Effects to leave out."), called("Leave out")
]


class _Settled(Struct):
    cup: Cup
    cast: Cast
    answers: list[Answer]
    settlement: Settlement
    is_a_reroll_dropped: bool = False


@command("act", sent_by="player")
class Act(Contest):
    """Take one of the character's actions, or the game's. It is rolled for each of the `targets`, and applied.

    `value` names what the action reads as `@value`, and `level` is for one that can be taken at a higher level.
    `modifiers` may be dice. `ignore` leaves effects out of this one action. A game master can roll for a foe in the
    `open`. `force_result` picks one of the action's results.
    """

    target_field = "targets"
    request_version = 2

    character: Annotated[CharacterId, among("own", "sheet", "living")]
    action: Name
    targets: Targets = ()
    value: Name | None = None
    level: Positive | None = None
    advantage: bool = False
    disadvantage: bool = False
    modifiers: Modifiers = ()
    ignore: Ignored = ()
    secret: bool = False
    open: InTheOpen = False
    dice: Annotated[ActionDice | None, called("Real dice")] = None
    force_result: NamedResult = None
    force_damage: ForcedDamage = None

    @property
    def is_overruled(self) -> bool:
        return self.force is not None or self.force_damage is not None or self.force_result is not None

    def resolve(self, scene: Scene, throws: Throws) -> Telling:
        character = living(scene.own_sheet(self.character), "act")
        if ask := next((each for each in asks_of(scene.state, character.id) if self._answers(scene, each)), None):
            given = {
                name: it for name, it in self.given().items() if name not in ("action", "value", "targets", "dice")
            }
            return as_an_act(scene, character, ask, given).settle(scene, throws, Try(scene.actor.is_gm, ask.id))
        return self.settle(scene, throws, Try(scene.actor.is_gm))

    def _answers(self, scene: Scene, ask: Ask) -> bool:
        """Whether this request makes the asked roll: the same action and value, or a shared tag and the same value."""
        if self.targets or self.level or ask.is_unseen:
            return False
        character, value = scene.state.characters[self.character], (self.value or "").casefold()
        with suppress(NotFound, Refused):
            name, own = action_named(scene.state, character, self.action)
            asked = action_named(scene.state, character, ask.action, is_foreign=ask.is_foreign)[1]
            if ask.value or not value:
                return (name, value) == (ask.action, (ask.value or "").casefold())
            return value in asked.rolled and not own.tags.isdisjoint(map(str.lower, asked.action.tags))
        return False

    def resolve_again(self, scene: Scene, entry: Entry, dice: RealDice | None = None) -> Telling:
        """Settle the action again for a correction. A former target's reactions are dropped, and so refunded."""
        earlier, taking_part = Try.of(entry), {self.character, *self.targets}
        reactions = [each for each in earlier.reactions if each.character in taking_part]
        throws = Throws.holding(scene, dice)
        return self.settle(
            scene, throws, self._still_called_for(scene, throws, structs.replace(earlier, reactions=reactions))
        )

    def _still_called_for(self, scene: Scene, throws: Throws, this: Try) -> Try:
        """Return the try without the reactions whose triggering result no longer comes up.

        A reroll always stays, since the dice that it answered are gone.
        """
        so_far = structs.replace(this, reactions=[])
        for reacted in this.reactions:
            reaction = resolution.attempt_of(scene.state, Cast(scene)[reacted.character], reacted.action, reacted.level)
            if reaction.plan.action.after and not reaction.plan.action.rerolls:
                # The real dice may not fit without those that this reaction adds. The reaction then stays.
                with suppress(Invalid):
                    before = self._calculate(scene, throws, so_far, self.ask_in(scene, this.ask))
                    so_far = structs.replace(so_far, kept=before.cup.all_kept)
                    if not eligibility.comes_after(reaction, before.settlement):
                        continue
            so_far = structs.replace(so_far, reactions=[*so_far.reactions, reacted])
        return so_far

    def settle(self, scene: Scene, throws: Throws, this: Try) -> Telling:
        """Calculate one try of the action, record its events and offers of reactions, and return its telling."""
        sheets = this.sheets or scene
        ask = self.ask_in(sheets, this.ask)
        if this.sheets:
            # The ask may have closed since then, when its condition ended.
            self.ask_in(scene, this.ask)
        else:
            self._require_secret_alone()
        settled = self._calculate(scene, throws, this, ask)
        settlement, is_unseen = settled.settlement, bool(ask and ask.is_unseen)
        actor, *targets = (scene.state.characters[id] for id in (self.character, *self.targets))
        if self.secret or not any(map(is_seen, (actor, *targets))):
            scene.whisper()
        first = len(scene.events)
        self.record(scene, actor, targets[0] if len(targets) == 1 else None, _succeeded(settlement))
        if is_unseen:
            scene.conceal(scene.events[first])
        if ask:
            scene.record(AskClosed(character=actor.id, ask=ask.id))
        answered = [resolution.record_reaction(scene, each) for each in settled.answers]
        kept = ActionDiceKept(
            dice=settled.cup.all_kept, began=this.began, ignores_unseen=this.ignores_unseen and bool(self.ignore)
        )
        is_overruled = bool(self.force or self.force_result)
        report = Recording(scene, is_open=self.open, is_unseen=is_unseen, is_overruled=is_overruled).record(
            settlement, kept
        )
        began = this.began or scene.position
        offered = {} if is_unseen else offers.offer(scene, settlement, this.reactions, kept.dice, began, this.is_open)

        has_the_turn = holder_of(sheets.state.get(Encounter).turn or "") == actor.id
        times = settlement.outcomes[0].matchup.times() if has_the_turn else 1

        def tell(to: Audience) -> Told:
            teller = Teller(report, to, is_unseen=is_unseen)
            parts = [part for each in answered for part in resolution.tell_reaction(to, each)]
            parts += ["The new throw is worse, so the first stands"] if parts and settled.is_a_reroll_dropped else []
            parts += teller.parts(teller.usual_head("rolls" if ask else "uses"))
            left_out = names_of_effects(to, settled.cast.left_out) if settled.cast.left_out else ()
            outcome = teller.outcome()
            if times > 1 and to.sees_sheet(actor.id):
                outcome["repeats"] = {"action": settlement.attempt.name, "times": times}
            if scene.listeners is not None and (theirs := {id: it for id, it in offered.items() if to.sees_sheet(id)}):
                outcome["reactions"] = theirs
            return Told(self.told(to, *parts, f"Left out: {listed(left_out)}" if left_out else None), outcome)

        return tell

    def ask_in(self, sheets: Scene, id: str | None) -> Ask | None:
        """Return the character's open ask with this id, or None without an id. Refuse if the ask has closed."""
        ask = next((each for each in asks_of(sheets.state, self.character) if each.id == id), None) if id else None
        if id and not ask:
            raise Refused("That roll is no longer asked for. Undo it, or leave it.")
        return ask

    def _require_secret_alone(self) -> None:
        if self.secret and (set(self.targets) - {self.character} or self.open):
            raise Invalid("A `secret` action has no `targets`, and isn't `open`. Leave one out.", field="secret")

    def _calculate(self, scene: Scene, throws: Throws, this: Try, ask: Ask | None) -> _Settled:
        """Calculate the try with each reading of the real dice until one fits. The server's dice stay as they fell."""
        kept, refusal = dict(this.kept), None
        for reading in readings(scene, throws):
            cup = Cup(throws, kept, real_only_adds=bool(this.sheets))
            try:
                return self._better_of_two(scene, throws, this, ask, cup, reading)
            except Invalid as problem:
                if not str(problem.extra.get("field")).startswith("dice."):
                    raise
                refusal = problem if reading.is_lenient else refusal or problem
                kept |= {key: each for key, each in cup.thrown.items() if not each.by_hand and key not in kept}
        assert refusal
        raise refusal

    def _better_of_two(
        self, scene: Scene, throws: Throws, this: Try, ask: Ask | None, cup: Cup, reading: Reading
    ) -> _Settled:
        """Calculate the try, and for a new reroll do so both before and after it.

        The earlier dice decide which are thrown again, and may be kept if they were better.
        """
        if not (this.sheets and rerolls.is_a_reroll(scene, this.reactions[-1])):
            return self._settled(scene, this, ask, cup, reading)
        before = self._settled(scene, this, ask, Cup(Throws(scene, {}), cup.all_kept), reading)
        cup.keep(
            before.cup.all_kept,
            rerolls.thrown_again(before.answers[-1].settlement.attempt, before.settlement, before.cup.all_kept),
        )
        after = self._settled(scene, this, ask, cup, reading)
        before.is_a_reroll_dropped = rerolls.keeps_the_first(before.answers[-1], before.settlement, after.settlement)
        return before if before.is_a_reroll_dropped else after

    def _settled(self, scene: Scene, this: Try, ask: Ask | None, cup: Cup, reading: Reading) -> _Settled:
        sheets = this.sheets or scene
        calculation = partial(Calculation, cup, scene.sight.sees_sheet, reading, is_gm=scene.actor.is_gm)
        answers = resolution.settle_reactions(scene, sheets, this.reactions, self.character, self.targets, calculation)
        cast = Cast(sheets, self.ignore, resolution.effects_of(answers), ignores_unseen=this.ignores_unseen)
        attempt, targets = self.set_up(sheets, cast, ask, is_first=not (this.kept or scene.revision))
        is_theirs = attempt.plan.is_rolled_by_target and not all(map(scene.controls, self.targets))
        if is_theirs and not this.sheets and cup.has_more("roll"):
            scene.require_gm("throw an opponent's dice")
        ruled = partial(self._ruled, attempt.plan.action)
        settlement = calculation(ruled=ruled, forced_damage=self.force_damage).settle(attempt, targets)
        cup.finish()
        return _Settled(cup, cast, answers, settlement)

    def _ruled(self, action: Action, check: Check) -> Result:
        by_the_dice, values = check.result, Scope(check.facts, check.tested)
        if self.force:
            success = self.force == "success"
            is_so = succeeds(action, by_the_dice) == success
            return by_the_dice if is_so else as_it_applies(action, plainest(action, success), values)
        if self.force_result:
            if not action.results:
                raise Invalid(f"{self.action} has no results. Leave `force_result` out.", field="force_result")
            named = {result.name: result for result in reversed(action.results)}
            return as_it_applies(action, named[one_of(self.force_result, named, "force_result")], values)
        return by_the_dice

    def question(self, scene: Scene, ask: Ask | None = None) -> Question:
        attempt, targets = self.set_up(scene, Cast(scene, self.ignore, ignores_unseen=scene.actor.is_gm), ask)
        if len(targets) > 1:
            raise Invalid("Odds are against one target. Name only one.", field="targets")
        return forecast(scene, attempt, targets[0] if targets else None)

    def set_up(
        self, scene: Scene, cast: Cast, ask: Ask | None, *, is_first: bool = True
    ) -> tuple[Attempt, list[Participant]]:
        """Validate the request, and return the attempt and its targets.

        An asked roll skips the checks of whether the character is in a state to act.
        """
        character = living(scene.own_sheet(self.character), "act")
        is_foreign = bool(ask and ask.is_foreign)
        name, plan = action_named(scene.state, character, self.action, is_foreign=is_foreign)
        actor, action = cast[character.id], plan.action
        given = dict(ask.numbers) if ask else {}
        granter = granting(actor, name)
        if not ask:
            require_able(scene, actor, name, plan, is_granted=granter is not None)
            given |= granter.numbers if granter else {}
        ids = self.targets or ((character.id,) if action.only_self else ())
        targets = [cast[living(scene.character(id), "be a target").id] for id in ids]
        if not ids and plan.needs_target and action.sustained_by and action.effect and action.effect.grants:
            plan = planner(game_in(scene.state))(only_begun(action))
        if DIFFICULTY in given:
            plan = planner(game_in(scene.state))(with_a_difficulty(action))
        if is_first:
            cast.require_all_left_out()
        usual = given.get(AT_LEVEL) if ask else costs.usual_level(scene.state, actor, action)
        attempt = Attempt(
            name,
            plan,
            actor,
            given
            | level_of(name, action, self.level or (usual if action.level else None))
            | self._value(actor, name, plan),
            self.value,
            self.advantage,
            self.disadvantage,
            *self._modifiers(actor, action),
            follow_ups_of(scene.state, character, plan, is_foreign=is_foreign),
            reads_a_foe=ask.reads_a_foe if ask else bool(granter and granter.reads_a_foe),
            condition=ask.condition if ask else granter.id if granter and granter.kind == "condition" else None,
        )
        if is_first and not ask:
            require_allowed(actor, to_take(name, plan.action), attempt.tags)
        require_targets(attempt, ids)
        if not scene.actor.is_gm:
            require_no_spying(scene, attempt, targets)
        return attempt, targets

    def _value(self, actor: Participant, name: str, plan: Plan) -> dict[str, int]:
        if self.value:
            with about_field("value"):
                return {"value": look_up(self.value, actor.values)}
        if "value" in plan.names and "value" not in actor.values.keys() | plan.action.values.keys():
            raise Invalid(f"{name} rolls one of the sheet's values. Name it in `value`.", field="value")
        return {}

    def _modifiers(self, actor: Participant, action: Action) -> tuple[int, list[Notation]]:
        """Split `modifiers` into the sum of the numbers and a list of the dice."""
        with about_field("modifiers"):
            thrown = [parse_formula(each) for each in self.modifiers if dice_in(each)]
            number = sum(evaluate(each, actor.values) for each in self.modifiers if not dice_in(each))
        if action.roll is None and (number or thrown or self.advantage != self.disadvantage):
            raise Invalid("This action has no roll to modify. Leave advantage and `modifiers` out.")
        return number, thrown


def as_an_act(scene: Scene, character: Character, ask: Ask, given: Mapping[str, Any] | None = None) -> Act:
    """Build the `Act` that answers an ask. A triggered action or a save targets the character who makes it."""
    plan = action_named(scene.state, character, ask.action, is_foreign=ask.is_foreign)[1]
    targets = [character.id] if ask.is_set_off or plan.is_rolled_by_target else []
    request = {
        "type": Act.type,
        "character": character.id,
        "action": ask.action,
        "value": ask.value,
        "targets": targets,
    }
    act = parse_command(request | dict(given or {}))
    assert isinstance(act, Act)
    return act


def _succeeded(settlement: Settlement) -> bool:
    seen = [each for each in settlement.outcomes if is_seen(each.matchup.subject.character)]
    return any(succeeds(each.matchup.action, each.result) for each in seen or settlement.outcomes)


@extends(OverruleResult)
class SecondThoughts(Extension):
    force_result: Annotated[Name | None, called("Name the result")] = None
    advantage: bool | None = None
    disadvantage: bool | None = None
    ignore: Ignored | None = None
