"""An attempt against one target, with each effect that counts. It holds no state, so odds and play both use it."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec import Struct

from campaign.rulesets.games.actions.attempt import Attempt, Participant, names_in_amounts
from campaign.rulesets.games.actions.effects import Counted, applies_to, counted, guard_of, guards
from campaign.rulesets.games.actions.plans import AGAINST_A_DIFFICULTY
from campaign.rulesets.games.actions.results import (
    NO_RESULT,
    UNCONTESTED,
    Facts,
    Guard,
    Judge,
    result_named,
    succeeds_for_the_roller,
)
from campaign.rulesets.games.formulas import (
    Scope,
    Values,
    dice_in,
    evaluate,
    parse_formula,
    reads_the_target,
    thrown_again_in,
)
from campaign.rulesets.kit import Invalid, dice, is_sheet_seen
from campaign.rulesets.kit.dice import COMPARISONS, Chain, look_up
from events.games.game import BaseEffect, Deals, Result, RollChange
from projections.games.effects import Borne

SAME = "same"
"""For added damage, the type of the action's own."""

_DEALT = "{dealt}"
"""The key of the damage that a chain of actions has dealt so far. No formula can name it."""


class Addend(NamedTuple):
    """Dice that are added to a roll, or a part of some damage."""

    key: str
    notation: dice.Notation
    values: Values
    counted: Counted | None = None
    kind: str = ""
    again: dice.Notation | None = None
    """What a critical throws a second time."""


class Terms(Struct):
    """The changes that effects and the sender make to a roll. `edge` is 1 for advantage, and -1 for disadvantage."""

    edge: int = 0
    numbers: list[tuple[int, Counted]] = []
    dice: list[Addend] = []
    total: tuple[int, Counted] | None = None
    settled: tuple[Result, Counted] | None = None
    turns: dict[str, Result] = {}
    deals: dict[Deals, Deals] = {}


class Ways(NamedTuple):
    """How a roll is thrown: `once`, as a `pair` of readings of the same faces, or `twice`."""

    thrown: Literal["once", "pair", "twice"]
    notations: tuple[dice.Notation, ...]


class Matchup:
    """An attempt against one target, with the changes that count sorted by what they affect."""

    def __init__(self, attempt: Attempt, target: Participant | None) -> None:
        self.attempt, self.plan, self.action, self.target = attempt, attempt.plan, attempt.plan.action, target
        self.subject = target or attempt.actor
        self.roller = self.subject if self.plan.is_rolled_by_target else attempt.actor
        self._scopes: dict[int, tuple[Values, Values]] = {}
        self._judges: dict[int, Judge] = {}
        self._is_good: dict[int, bool] = {}
        self.on_roll: list[tuple[RollChange, Counted]] = []
        self.on_damage: list[tuple[RollChange, Counted]] = []
        self.on_healing: list[tuple[RollChange, Counted]] = []
        self.on_results: list[tuple[RollChange, Counted]] = []
        """The changes that add damage only `after` some results."""
        self.repeats: list[tuple[RollChange, Counted]] = []
        self.guards: list[Counted] = []
        if attempt.actor.effects or self.subject.effects:
            self._count_effects()

    def _count_effects(self) -> None:
        actor, subject, has_roll = self.attempt.actor, self.subject, self.action.roll is not None
        theirs = self._matching(actor, "rolls")
        own = [each for each in theirs if not each[0].imposed]
        against = self._matching(subject, "against") if subject.character.id != actor.character.id else []
        on_roll = own + against
        if self.roller is not actor:
            on_roll = [each for each in self._matching(subject, "rolls") if not each[0].imposed]
            on_roll += [each for each in theirs if each[0].imposed] + [each for each in against if each[0].negates]
        self.on_roll = [each for each in on_roll if self._changes_the_roll(each[0], has_roll)]
        if self.action.damage:
            self.on_damage = [each for each in own + against if each[0].damage and not each[0].after]
            self.on_results = [each for each in own + against if each[0].after]
        self.repeats = [each for each in own if each[0].times is not None]
        if self.action.heals is not None or any(result.heals is not None for result in self.action.results):
            # Healing is done to its subject even by their own hand.
            received = against if subject is not actor else self._matching(subject, "against")
            self.on_healing = [each for each in own + received if each[0].heals is not None or each[0].heals_most]
        if self.target and self.plan.has_damage:
            always = (
                self._counted(subject, borne, borne.changes, "") for borne in subject.effects if guards(borne.changes)
            )
            self.guards = [*filter(None, always), *(counted for change, counted in against if guards(change))]

    def _changes_the_roll(self, change: RollChange, has_roll: bool) -> bool:
        if has_roll and (change.add is not None or change.total is not None or change.advantage or change.disadvantage):
            return True
        if change.negates or (has_roll and change.no_advantage):
            return True
        is_settled = change.result and self._settled(change.result)
        turns = any(
            result_named(self.action, name) and result_named(self.action, to) for name, to in change.turns.items()
        )
        return bool(is_settled or turns or self._changes_the_share(change))

    def _changes_the_share(self, change: RollChange) -> bool:
        """Whether a change's `deals` applies, which it does only if the action has every share that it names.

        So a rule for half damage leaves all-or-nothing actions alone.
        """
        shares = {result.deals for result in self.action.results} or {"full"}
        return bool(change.deals and self.action.damage) and shares >= change.deals.keys()

    def _settled(self, name: str) -> Result | None:
        """Return the named result that an effect imposes. A bare roll has no results of its own, so it takes any."""
        has_results = self.action.results and self.action.results is not AGAINST_A_DIFFICULTY
        is_bare = self.action.roll and not (has_results or self.action.damage or self.action.heals)
        return _bare_result(name) if is_bare else result_named(self.action, name)

    def _matching(self, bearer: Participant, side: str) -> list[tuple[RollChange, Counted]]:
        tags, found = self.attempt.tags, []
        other = (self.subject if side == "rolls" and bearer is self.attempt.actor else self.attempt.actor).character.id
        for borne in bearer.effects:
            for index, change in enumerate(getattr(borne.changes, side)):
                if not applies_to(change, tags) or (change.from_source and borne.source != other):
                    continue
                if counted := self._counted(bearer, borne, change, f"{side}{index}"):
                    found.append((change, counted))
        return found

    def _counted(
        self, bearer: Participant, borne: Borne, change: RollChange | BaseEffect, place: str
    ) -> Counted | None:
        key = f"{bearer.character.id}/{borne.kind}/{borne.id}/{borne.name}/{borne.level}{place}"
        return counted(bearer, borne, change, key, self.attempt.actor, self.target, self.attempt)

    @property
    def has_unseen(self) -> bool:
        """Whether an effect that the table can't see changes the roll."""
        return not all(each.is_seen for _, each in self.on_roll)

    def terms(self, *, only_seen: bool = False) -> Terms:
        """Combine the changes to the roll, or with `only_seen` just those that the table can see."""
        attempt, terms = self.attempt, Terms()
        better, worse = attempt.advantage, attempt.disadvantage
        is_denied = False
        for change, each in self.on_roll:
            if each.is_seen or not only_seen:
                better, worse = better or change.advantage, worse or change.disadvantage
                is_denied |= change.no_advantage
                self._add_to(terms, change, each)
        terms.edge = (better and not is_denied) - worse
        terms.dice += [Addend(f"by hand {at}", it, attempt.actor.values) for at, it in enumerate(attempt.added_dice)]
        return terms

    def _add_to(self, terms: Terms, change: RollChange, each: Counted) -> None:
        if change.add is not None and dice_in(change.add):
            terms.dice.append(Addend(each.key, parse_formula(change.add), each.values, each))
        elif change.add is not None and (amount := evaluate(change.add, each.values)):
            terms.numbers.append((amount, each))
        if change.total is not None:
            terms.total = evaluate(change.total, each.values), each
        if change.negates:
            terms.settled = NO_RESULT, each
        if change.result and not terms.settled and (settled := self._settled(change.result)):
            terms.settled = settled, each
        for name, to in change.turns.items():
            if turned := result_named(self.action, to):
                terms.turns.setdefault(name.casefold(), turned)
        if self._changes_the_share(change):
            terms.deals = change.deals | terms.deals

    def ways(self, edge: int) -> Ways:
        """Return how to throw the roll: with advantage if `edge` is above 0, and with disadvantage if below."""
        action, modifier = self.action, 0 if self.plan.reads_modifier else self.attempt.modifier
        assert action.roll
        if own := edge and (action.with_advantage if edge > 0 else action.with_disadvantage):
            return Ways("once", (_plus(own, modifier),))
        # A die that is dropped still shows its face.
        if edge and not action.dice and not any("shows " in fact for fact in self.plan.facts):
            with suppress(Invalid):
                return Ways("pair", (_plus(f"{action.roll} adv", modifier), _plus(f"{action.roll} dis", modifier)))
        return Ways("twice" if edge else "once", (_plus(action.roll, modifier),))

    def scopes(self, terms: Terms, added: int) -> tuple[Values, Values]:
        """Return the values that the roll reads and those that its tests read, given the total of the `added` dice."""
        reads = self.plan.reads_modifier
        modifier = self.attempt.modifier + sum(amount for amount, _ in terms.numbers) + added if reads else 0
        if modifier not in self._scopes:
            own, target = self.attempt.values(modifier), self.target.values if self.target else {}
            rolled_with = tested = Scope({}, own, own, target)
            if self.target and self.plan.is_rolled_by_target:
                sheet = Scope({}, target)
                for name, formula in self.action.assumes.items():
                    if name.casefold() not in target:
                        sheet[name.casefold()] = evaluate(formula, sheet)
                rolled_with = Scope(dict(own), sheet, own, target)
            self._scopes[modifier] = rolled_with, tested
        return self._scopes[modifier]

    def judged(self, terms: Terms, thrown: Facts, added: int, *, tests: bool = True) -> tuple[Result, Facts]:
        """Return the result of a roll whose own dice gave `thrown`, and its facts with all additions counted."""
        facts = dict.fromkeys(self.plan.facts, 0) | {"total": 0} | thrown
        if terms.total:
            facts["total"] = terms.total[0]
        elif thrown and not self.plan.reads_modifier:
            facts["total"] += sum(amount for amount, _ in terms.numbers) + added
        result = self._judge(self.scopes(terms, added)[1]).result(facts) if tests else UNCONTESTED
        result = terms.settled[0] if terms.settled else result
        return terms.turns.get(result.name.casefold(), result) if terms.turns else result, facts

    def _judge(self, tested: Values) -> Judge:
        if id(tested) not in self._judges:
            self._judges[id(tested)] = Judge(self.action, tested)
        return self._judges[id(tested)]

    def merit(self, result: Result, facts: Facts) -> tuple[bool, int]:
        """Rank a roll for whoever rolls it. Advantage keeps the higher rank, and so can't lower their chance."""
        if id(result) not in self._is_good:
            self._is_good[id(result)] = succeeds_for_the_roller(self.action, result)
        return self._is_good[id(result)], self.plan.direction * facts["total"]

    def damage(self, tested: Values, facts: Facts) -> list[Addend]:
        """Return the parts of the damage: the action's own, and then those that effects add."""
        parts = _parts("", self.action.damage, Scope(facts, tested) if self.plan.damage_facts else tested)
        for change, each in self.on_damage:
            for kind, formula in change.damage.items():
                again = thrown_again_in(formula)
                kind = parts[0].kind if kind.lower() == SAME else kind
                parts.append(Addend(f"{each.key}/{kind}", parse_formula(formula), each.values, each, kind, again))
        return parts

    def damage_of(self, result: Result, tested: Values, facts: Facts) -> list[Addend]:
        """Return the extra damage of one result, which is neither doubled nor halved."""
        parts = _parts(f"{result.name}/", result.damage, Scope(facts, tested)) if result.damage else []
        for change, each in self.adding_to(result):
            parts += [
                Addend(f"{each.key}/{kind}", parse_formula(it), each.values, each, kind)
                for kind, it in change.damage.items()
            ]
        own = next(iter(self.action.damage), SAME)
        return [part._replace(kind=own) if part.kind.lower() == SAME else part for part in parts]

    def adding_to(self, result: Result) -> list[tuple[RollChange, Counted]]:
        """Return the changes that add damage after this result."""
        return [each for each in self.on_results if result.name.casefold() in map(str.casefold, each[0].after)]

    def times(self) -> int:
        """Return how often the actor can take such an action in a turn."""
        return max((evaluate(change.times or 1, each.values) for change, each in self.repeats), default=1)

    @property
    def negations(self) -> list[tuple[RollChange, Counted]]:
        return [each for each in self.on_roll if each[0].negates]

    def more_healing(self) -> list[tuple[int, Counted]]:
        return [(more, each) for change, each in self.on_healing if (more := evaluate(change.heals or 0, each.values))]

    def guard(self) -> Guard:
        return guard_of(self.subject.damage_taken if self.target else {}, self.guards)

    def leading_to(self, name: str, total: int, damage: int = 0) -> "Matchup":
        """Return a follow-up's matchup. It reads this action's values, its total as `@previous`, and `@hp_lost`."""
        attempt, (name, plan) = self.attempt, self.attempt.follow_ups[name]
        is_theirs = self.plan.is_rolled_by_target or reads_the_target(self.plan.rolled)
        reads_a_foe = attempt.reads_a_foe or (is_theirs and not is_sheet_seen(self.subject.character))
        so_far = attempt.given.get(_DEALT, 0) + damage
        lost = max(0, so_far - self.subject.character.temp_hp)
        given = {**attempt.values(), "previous": total, _DEALT: so_far, "hp_lost": lost}
        following = Attempt(
            name,
            plan,
            attempt.actor,
            given,
            follow_ups=attempt.follow_ups,
            reads_a_foe=reads_a_foe,
            condition=attempt.condition,
        )
        return Matchup(following, self.target)

    def require_readable(self, seen: set[str] | None = None) -> None:
        """Refuse now if any result would read a missing value, since a later refusal would reveal that result."""
        rolled_with, tested = self.scopes(Terms(), 0)
        if seen is not None:
            for name in self.plan.rolled - self.plan.facts:
                look_up(name, rolled_with)
            facts = self.judged(Terms(), {}, 0)[1]
            for name in {name for each in self.plan.amounts for name in parse_formula(each).names} - facts.keys():
                look_up(name, rolled_with)
        for name in names_in_amounts(self.plan) - self.plan.facts:
            look_up(name, tested)
        seen = set() if seen is None else seen
        for result in self.action.results:
            if result.then and result.then not in seen:
                seen.add(result.then)
                self.leading_to(result.then, 0).require_readable(seen)


@lru_cache(maxsize=256)
def _bare_result(name: str) -> Result:
    return Result(name=name, success=not name.casefold().startswith(("fail", "miss")))


def _parts(place: str, damage: Mapping[str, str | int], values: Values) -> list[Addend]:
    """Split damage into one part for each type. Parts with dice are numbered among themselves, as format 2 had it."""
    parts, thrown = [], 0
    for kind, formula in damage.items():
        has_dice, again = bool(dice_in(formula)), thrown_again_in(formula)
        parts.append(
            Addend(f"{place}{thrown if has_dice else kind}", parse_formula(formula), values, None, kind, again)
        )
        thrown += has_dice
    return parts


@lru_cache(maxsize=4096)
def _plus(text: str, modifier: int) -> dice.Notation:
    notation = parse_formula(text)
    if not modifier:
        return notation
    is_comparison = isinstance(notation.tree, Chain) and notation.tree.rest[0][0] in COMPARISONS
    return parse_formula(f"({text}){modifier:+}" if is_comparison else f"{text}{modifier:+}")
