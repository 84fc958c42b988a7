"""Turning a settled action into events: its price, its dice, and all that its results do."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec import Struct

from campaign.rulesets.games.actions import costs
from campaign.rulesets.games.actions.attempt import Attempt
from campaign.rulesets.games.actions.effects import Counted
from campaign.rulesets.games.actions.matchup import Addend
from campaign.rulesets.games.actions.participants import actions_behind, read_from_its_source
from campaign.rulesets.games.actions.plans import Plan
from campaign.rulesets.games.actions.resolution import Check, Outcome, Settlement, highest
from campaign.rulesets.games.actions.results import scaled, succeeds
from campaign.rulesets.games.actions.traversal import amounts_of
from campaign.rulesets.games.formulas import ACTOR, SOURCE, TARGET, Scope, Values, evaluate, reads_the_target
from campaign.rulesets.kit import (
    Character,
    Event,
    Item,
    Scene,
    State,
    Throws,
    afflict,
    heal,
    inflict,
    is_seen,
    is_sheet_seen,
    limits,
)
from campaign.rulesets.kit.common import ConditionsEnded, Holder, ItemDestroyed, TempHpGranted
from campaign.rulesets.kit.dice import Rolled
from campaign.rulesets.kit.effects import (
    ROUNDS_A_MINUTE,
    ConditionBegan,
    Duration,
    at_its_level,
    id_for,
    is_secret,
    name_in,
)
from events.games.effects import ConditionFixed
from events.games.game import BaseEffect, Deals, Result, RollChange
from events.games.play import Acted
from projections.games.effects import conditions_of, definition_of, effects_on, gear_actions, immunities
from projections.games.sheet import game_in, sheet_of

THIS_CONDITION = "this condition"
"""In `ends`, the name for the condition that triggered or grants the action."""

HEALING = "healing"
"""The immunity whose bearer gets no hit points from any action."""


class Applied(Struct):
    """What one outcome did, beside its damage."""

    outcome: Outcome
    healed: int = 0
    gained: int = 0
    """As much of `healed` as there was room for."""
    more_healing: list[tuple[int, Counted]] = []
    """What effects added to `healed`."""
    highest_healing: int | None = None
    """What the action's healing counted as, if an effect raised its dice."""
    temp_hp: int = 0
    condition: str | None = None
    """The condition that was given, in words, with its level and its duration."""
    ended: list[tuple[Character, str]] = []
    changes: list[tuple[Holder, str]] = []
    sequel: "Report | None" = None


class Report(Struct):
    """What recording an action did, for a `Teller` to put in words."""

    settlement: Settlement
    applied: list[Applied] = []
    prices: Sequence[costs.Price] = ()
    used_up: Item | None = None
    is_shown: dict[Rolled, bool] = {}
    """Whether the table sees each roll. A roll that counted for nothing isn't recorded, and isn't here."""


class Recording:
    """Records a settled action as events.

    The table sees a roll if it sees every sheet that the roll reads, or if the game master rolls in the open.
    """

    def __init__(
        self, scene: Scene, *, is_open: bool = False, is_unseen: bool = False, is_overruled: bool = False
    ) -> None:
        self._is_overruled = is_overruled
        self._scene, self._throws, self._is_open, self._is_unseen = scene, Throws(scene, {}), is_open, is_unseen
        self._sustainer: str | None = None
        self._last_harm: dict[str, Outcome] = {}
        self._dealt: set[int] = set()

    def record(self, settlement: Settlement, part: Event | None = None, *, is_a_sequel: bool = False) -> Report:
        scene, attempt, outcomes, report = self._scene, settlement.attempt, settlement.outcomes, Report(settlement)
        action, actor = attempt.plan.action, self._now(attempt.actor.character)
        results = {it.matchup.subject.character.id: it.result.name if action.results else None for it in outcomes}
        scene.record(acted := Acted(character=actor.id, action=attempt.name, results=results))
        if self._is_unseen:
            scene.conceal(acted)
        if part:
            scene.record(part)
        if not is_a_sequel:
            report.prices = costs.pay(scene, attempt)
        if settlement.pool:
            self._record_dice(report, settlement.pool, actor, outcomes[0], is_shown=True)
        for outcome in outcomes:
            self._record_check(report, outcome, is_overruled=self._is_overruled and not is_a_sequel)
        self._record_damage(report)
        report.applied = [Applied(each) for each in outcomes]
        self._use_up(report)
        if action.sustained_by and not settlement.is_negated:
            self._sustain(attempt, action.sustained_by.lower())
        if settlement.healing and (healed := [it for it in report.applied if succeeds(action, it.outcome.result)]):
            is_shown = any(is_seen(it.outcome.matchup.subject.character) for it in healed)
            self._record_dice(report, settlement.healing, actor, healed[0].outcome, is_shown=is_shown)
            for applied in healed:
                applied.healed = max(0, _healing(applied.outcome, settlement.healing, applied.outcome.check.tested))
                applied.highest_healing = applied.healed if applied.healed > max(0, settlement.healing.total) else None
        for applied in report.applied:
            self._apply(report, applied)
        if action.uses_up and (lent := gear_actions(scene.state, actor).get(attempt.name)):
            report.used_up = lent[0]
            scene.record(ItemDestroyed(item=lent[0].id, used_by=actor.id))
        return report

    def _now(self, character: Character) -> Character:
        """Return a character's current record, since a reaction is settled on the sheets as they were."""
        return self._scene.state.characters[character.id]

    def _record_check(self, report: Report, outcome: Outcome, *, is_overruled: bool) -> None:
        roller = outcome.matchup.roller.character
        is_shown = is_seen(outcome.matchup.subject.character) and not (is_overruled and _goes_against_the_dice(outcome))
        for rolled, part in rolls_in(outcome.apparent):
            self._record_dice(report, rolled, roller, outcome, part, is_shown=is_shown)
        for rolled, part in rolls_in(outcome.check):
            self._record_dice(report, rolled, roller, outcome, part, is_shown=False)

    def _record_damage(self, report: Report) -> None:
        settlement, landed = report.settlement, dict[Rolled, list[tuple[Outcome, Addend]]]()
        for is_second in (False, True):
            for outcome in settlement.outcomes:
                for blow in outcome.landed:
                    rolled = (blow.again if outcome.deals == "double" else None) if is_second else blow.first
                    if rolled and blow.most is None:
                        landed.setdefault(rolled, []).append((outcome, blow.part))
        for rolled, hits in landed.items():
            outcome, part = hits[0]
            is_shown = any(is_seen(each.matchup.subject.character) for each, _ in hits)
            is_shown &= all(_could_deal_the_ruling(each, settlement.forced_damage) for each, _ in hits)
            self._record_dice(report, rolled, settlement.attempt.actor.character, outcome, part, is_shown=is_shown)

    def _record_dice(
        self,
        report: Report,
        rolled: Rolled,
        roller: Character,
        outcome: Outcome,
        part: Addend | None = None,
        *,
        is_shown: bool,
    ) -> None:
        if rolled not in report.is_shown:
            is_shown &= not self._is_unseen and is_known(part and part.counted)
            sheets = (roller,) if part and part.counted else _sheets_behind(rolled, roller, outcome)
            report.is_shown[rolled] = is_shown and (self._is_open or all(map(is_sheet_seen, sheets)))
            self._throws.record(rolled, roller, is_shown=report.is_shown[rolled])

    def _use_up(self, report: Report) -> None:
        """End each condition that was to count only once."""
        for applied in report.applied:
            for each in counted_in(applied.outcome):
                if isinstance(each.change, RollChange) and each.change.once and each.borne.kind == "condition":
                    applied.ended += end(self._scene, self._now(each.bearer), [each.borne.id])

    def _sustain(self, attempt: Attempt, name: str) -> None:
        """Give the actor the condition that sustains the action. An action that it grants doesn't restart it."""
        actor, action, values = self._now(attempt.actor.character), attempt.plan.action, attempt.values()
        minutes = None if action.minutes is None else min(evaluate(action.minutes, values), limits.NUMBER)
        if minutes is not None and minutes <= 0:
            return
        if attempt.condition != name:
            end(self._scene, actor, [name])
            plans = (attempt.plan, *(plan for _, plan in attempt.follow_ups.values()))
            duration = Duration(minutes=minutes) if minutes else _longest(plans)
            self._give(attempt, actor, name, duration, values, more=None if action.reaction else action.effect)
        self._sustainer = name

    def _sapped(self, subject: Character, kind: str) -> int:
        """Return how much damage of this type the subject has just taken, from this action or one that led to it."""
        if (harm := self._last_harm.get(subject.id)) is None:
            return 0
        return harm.damage if kind == "all" else min(harm.damage, harm.by_type.get(kind.lower(), 0))

    def _drain(self, applied: Applied, share: Deals) -> None:
        actor = self._now(applied.outcome.matchup.attempt.actor.character)
        outcome, saps = applied.outcome, applied.outcome.result.saps
        if amount := scaled(self._sapped(outcome.matchup.subject.character, saps) if saps else outcome.damage, share):
            applied.changes.append((actor, f"is healed by {heal(self._scene, actor, amount).gained}"))

    def _strike(self, subject: Character, outcome: Outcome) -> None:
        """Inflict the damage of an outcome and its follow-ups as one blow, so that damage triggers fire only once."""
        if id(outcome) in self._dealt:
            return
        blow = [each for each in _with_its_sequels(outcome) if each.damage]
        self._dealt.update(map(id, blow))
        inflict(
            self._scene,
            subject,
            min(sum(each.damage for each in blow), limits.NUMBER),
            is_doubled=any(each.deals in ("double", "twice") for each in blow),
            types=[kind for each in blow for kind, felt in each.by_type.items() if felt > 0],
        )

    def _apply(self, report: Report, applied: Applied) -> None:
        scene, outcome = self._scene, applied.outcome
        result, matchup = outcome.result, outcome.matchup
        subject, roller = self._now(matchup.subject.character), self._now(matchup.roller.character)

        def amount(formula: str | int | None) -> int:
            return 0 if formula is None else outcome.amounts[formula].total

        if outcome.damage and matchup.target:
            self._strike(subject, outcome)
            self._last_harm[subject.id] = outcome
            self._drain(applied, matchup.action.drains or "none")
        for each in amounts_of(result):
            self._record_dice(report, outcome.amounts[each.text], roller, outcome, is_shown=is_seen(subject))
        healed = applied.healed
        if result.heals is not None:
            values = Scope(outcome.check.facts, outcome.check.rolled_with)
            healed += max(0, _healing(outcome, outcome.amounts[result.heals], values))
        if healed and HEALING in immunities(effects_on(scene.state, subject)):
            healed = 0
        applied.more_healing = matchup.more_healing() if healed else []
        if healed := max(0, min(healed + sum(more for more, _ in applied.more_healing), limits.NUMBER)):
            applied.gained = heal(scene, subject, healed).gained
        if temp_hp := max(0, amount(result.temp_hp)):
            scene.record(TempHpGranted(character=subject.id, amount=temp_hp))
        applied.healed, applied.temp_hp = healed, temp_hp
        applied.ended += end(scene, roller, ids_on(roller, result.ends))
        if THIS_CONDITION in result.ends and matchup.attempt.condition:
            applied.ended += end(scene, self._now(matchup.attempt.actor.character), [matchup.attempt.condition])
        cured = [id for id in ids_on(subject, result.cures) if id in subject.conditions]
        applied.ended += end(scene, subject, cured[:1] if result.cures_one else cured)
        if result.condition and result.saps:
            if sapped := self._sapped(subject, result.saps):
                self._afflict(applied, subject, result.condition.lower(), 0, sapped)
        elif result.condition:
            self._afflict(applied, subject, result.condition.lower(), amount(result.level), amount(result.raises))
        for sign, amounts in ((1, result.gain), (-1, result.spend)):
            for name, formula in amounts.items():
                whose = subject if name.lower().startswith(TARGET) else roller
                whose = self._now(matchup.attempt.actor.character) if name.lower().startswith(ACTOR) else whose
                if changed := costs.change(scene, whose, bare(name), sign * max(0, amount(formula))):
                    applied.changes.append(changed)
        if outcome.sequel:
            applied.sequel = self.record(outcome.sequel, is_a_sequel=True)

    def _afflict(self, applied: Applied, subject: Character, name: str, at_least: int, raises: int) -> None:
        outcome, state = applied.outcome, self._scene.state
        attempt, duration = outcome.matchup.attempt, duration_of(outcome.result)
        effect = definition_of(state, attempt.actor.character.id, name) or definition_of(state, subject.id, name)
        level, had = None, subject.conditions.get(name)
        if effect and effect.highest_level:
            level = max((had.level or 1) if had else 0, at_least or (not raises)) + raises
            if (level := min(level, effect.highest_level)) <= 0:
                applied.ended += end(self._scene, subject, [name])
                return
        if name not in immunities(effects_on(state, subject)):
            result, values = outcome.result, outcome.check.tested
            began = self._give(
                attempt, subject, name, duration, values, level, result.effect, is_sustained=not result.unsustained
            )
            applied.condition = at_its_level(began) + duration.in_words()

    def _give(
        self,
        attempt: Attempt,
        bearer: Character,
        name: str,
        duration: Duration,
        values: Values,
        level: int | None = None,
        more: BaseEffect | None = None,
        *,
        is_sustained: bool = True,
    ) -> ConditionBegan:
        state, source = self._scene.state, self._now(attempt.actor.character)

        def fixed(began: ConditionBegan) -> ConditionFixed | None:
            effect = definition_of(state, source.id, name)
            numbers = numbers_for(state, source, (effect, more), values)
            is_foreign = effect is not None and bearer is not source and name not in conditions_of(game_in(state))
            sheet, theirs = sheet_of(state, source.id), (effect if is_foreign else None, more)
            behind = actions_behind(state, source, theirs) if bearer is not source else ()
            actions = {each: sheet.actions[each] for each, _ in behind if each in sheet.vetted}
            if not (numbers or is_foreign or more):
                return None
            return ConditionFixed(
                character=bearer.id,
                id=began.id,
                numbers=numbers,
                effect=effect if is_foreign else None,
                more=more,
                actions=actions,
                reads_a_foe=attempt.reads_a_foe or not is_sheet_seen(source),
            )

        sustainer = self._sustainer if is_sustained and (bearer.id, name) != (source.id, self._sustainer) else None
        return afflict(
            self._scene, bearer, name, duration, level=level, source=source.id, sustained_by=sustainer, part=fixed
        )


def _with_its_sequels(outcome: Outcome) -> Iterator[Outcome]:
    yield outcome
    for later in outcome.sequel.outcomes if outcome.sequel else ():
        yield from _with_its_sequels(later)


def _healing(outcome: Outcome, rolled: Rolled, values: Values) -> int:
    is_most = any(change.heals_most for change, _ in outcome.matchup.on_healing)
    most = highest(Addend("", rolled.notation, values)) if is_most else None
    return rolled.total if most is None else most


def numbers_for(
    state: State, source: Character, effects: Sequence[BaseEffect | None], values: Values
) -> dict[str, int]:
    """Return the `source.` values that effects read. An effect that passes itself on hands down what it was given."""
    numbers = {}
    for name in sorted(read_from_its_source(state, source, effects)):
        for known_as in (name.removeprefix(SOURCE), name):
            with suppress(KeyError):
                numbers[name] = values[known_as]
    return numbers


def bare(resource: str) -> str:
    """Return a resource's name without its `target.` or `actor.` prefix."""
    return resource.partition(".")[2] if resource.lower().startswith((TARGET, ACTOR)) else resource


def duration_of(result: Result) -> Duration:
    return Duration.of(result.rounds, result.until, result.minutes, result.hours)


def _longest(plans: Sequence[Plan]) -> Duration:
    """Return the longest duration of the plans' conditions, which is how long the one that sustains them lasts."""
    durations = [duration_of(it) for plan in plans for it in plan.action.results if it.condition and not it.unsustained]
    if not all(each.rounds or each.minutes for each in durations):
        return Duration()
    return max(durations, key=lambda each: each.rounds or (each.minutes or 0) * ROUNDS_A_MINUTE, default=Duration())


def ids_on(character: Character, names: Sequence[str]) -> list[str]:
    """Return the ids that these conditions could have on a character. No rule reads a party member's secret ones."""
    sorts = (False,) if character.party else (False, True)
    return [id_for(name.lower(), secret=secret) for name in names for secret in sorts]


def end(scene: Scene, character: Character, ids: Sequence[str]) -> list[tuple[Character, str]]:
    """End whichever of these conditions the character has, and return those that ended."""
    ended = []
    for id in ids:
        if id in character.conditions:
            scene.record(ConditionsEnded(character=character.id, conditions=(name_in(id),), secret=is_secret(id)))
            ended.append((character, id))
    return ended


def rolls_in(check: Check) -> Iterator[tuple[Rolled, Addend | None]]:
    """Yield every roll of a check, each with its addend if it is of added dice."""
    for throw in filter(None, (check.throw, check.dropped)):
        yield from ((rolled, None) for rolled in (*throw.named.values(), throw.roll))
    yield from ((rolled, part) for part, rolled in check.added)


def counted_in(outcome: Outcome) -> list[Counted]:
    """Return the parts of effects that changed an outcome's roll or healing, or its damage if it dealt any."""
    matchup = outcome.matchup
    on_damage = [*(each for _, each in matchup.on_damage if outcome.deals != "none"), *matchup.guards]
    on_damage += [each for _, each in matchup.adding_to(outcome.result)]
    return [*(each for _, each in (*matchup.on_roll, *matchup.on_healing)), *(on_damage if outcome.landed else ())]


def is_known(counted: Counted | None) -> bool:
    """Whether the table may see a part that an effect added. It may see any that no effect added."""
    return counted is None or counted.is_seen


def _sheets_behind(rolled: Rolled, roller: Character, outcome: Outcome) -> Iterator[Character | None]:
    """Yield the characters whose sheets a roll read. None stands for a gone one whose numbers the table never saw."""
    matchup, names = outcome.matchup, rolled.notation.names
    attempt = matchup.attempt
    if names & matchup.plan.facts:
        names |= matchup.plan.rolled
        yield matchup.roller.character
    own = {*attempt.given, *map(str.casefold, matchup.action.values)}
    yield roller
    if reads_the_target(names):
        yield matchup.subject.character
    if any(name.startswith(ACTOR) or name in own for name in names):
        yield attempt.actor.character
        yield from [None] if attempt.reads_a_foe and _reads_what_was_given(attempt, names) else ()


def _reads_what_was_given(attempt: Attempt, names: frozenset[str]) -> bool:
    through_values = attempt.plan.names if names & set(map(str.casefold, attempt.plan.action.values)) else names
    return any(name.startswith(SOURCE) or name == "previous" for name in through_values)


def _goes_against_the_dice(outcome: Outcome) -> bool:
    """Whether the table could tell that the dice don't give the ruled result.

    If it couldn't, hiding the dice would give the ruling away.
    """
    by_the_dice, ruled, matchup = outcome.apparent.result, outcome.result, outcome.matchup
    if ruled is by_the_dice:
        return False
    is_on_the_dice = any(each.natural or each.shows for each in (by_the_dice, ruled))
    return is_on_the_dice or not reads_the_target(matchup.plan.tested) or is_sheet_seen(matchup.subject.character)


def _could_deal_the_ruling(outcome: Outcome, forced: int | None) -> bool:
    """Whether the dice could have dealt the forced damage, for all that the table knows.

    Any foe might resist, so a foe's real resistances must make no difference here.
    """
    if forced is None:
        return True
    if is_sheet_seen(outcome.matchup.subject.character):
        return forced == outcome.by_the_dice
    return forced <= sum(blow.first.total for blow in outcome.blows if is_known(blow.part.counted))
