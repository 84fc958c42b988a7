"""An action as one character is about to take it against another, with each effect that counts. It holds no state."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from random import Random
from typing import Literal, NamedTuple

from msgspec import Struct

from campaign import dice
from campaign.dice.modifiers import Sheet, look_up
from campaign.dice.operators import COMPARISONS
from campaign.dice.tree import Chain
from campaign.problems import Invalid, Refused
from campaign.rulesets.games import walking
from campaign.rulesets.games.formulas import (
    ACTOR,
    TARGET,
    Scope,
    Values,
    dice_in,
    reads_the_target,
    roll_in,
    worked_out,
)
from campaign.rulesets.games.judging import UNCONTESTED, Facts, Guard, Judge, result_named, succeeds_for_the_roller
from campaign.rulesets.games.plans import Plan, Plans
from campaign.rulesets.games.values import DOWN
from events.games.game import BaseEffect, Deals, Result, RollChange
from projections.games.effects import Borne, once_for_each
from projections.state import Character
from projections.views.sight import is_sheet_seen

SAME = "same"
"""For added damage, the type of the action's own."""
_DRY_RUN = Random(0)
_IN_PLAIN_SIGHT = {DOWN, ACTOR + DOWN, TARGET + DOWN}


class Participant(Struct, frozen=True):
    character: Character
    values: Sheet
    effects: Sequence[Borne] = ()
    damage_taken: Mapping[str, float] = {}
    is_standing: bool = True


class Attempt(Struct, frozen=True):
    name: str
    plan: Plan
    actor: Participant
    given: Values = {}
    """What it reads beside the sheets and its own `values`, such as `@value`."""
    value: str | None = None
    advantage: bool = False
    disadvantage: bool = False
    modifier: int = 0
    added_dice: Sequence[dice.Notation] = ()
    follow_ups: Plans = {}
    reads_a_foe: bool = False
    """Whether what is `given` came from a sheet that the table doesn't see."""
    condition: str | None = None
    """The id of the one that set it off or grants it."""

    @property
    def tags(self) -> frozenset[str]:
        return self.plan.tags | {f"@{self.value.casefold()}"} if self.value else self.plan.tags

    def values(self, modifier: int = 0) -> Scope:
        """What it is given and its own values, over the actor's sheet."""
        values = Scope({**self.given, "modifier": modifier}, self.actor.values)
        for name, formula in self.plan.action.values.items():
            values[name.casefold()] = worked_out(formula, values)
        return values

    def require_readable(self) -> None:
        """Of what is read on the actor's sheet alone, and so can be refused without a word of any target."""
        values = self.values()
        for name in _names_of_effects(self.plan) - self.plan.facts:
            if not name.startswith(TARGET):
                look_up(name.removeprefix(ACTOR), values)


class Counted(Struct, frozen=True):
    """One part of an effect that bears on a matchup."""

    borne: Borne
    bearer: Character
    change: RollChange | BaseEffect
    key: str
    """The same in every try of the action."""
    values: Values
    is_seen: bool
    """By the table, which must know of the effect and see each sheet that it reads."""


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
    """What effects and the sender make of a roll."""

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
    def __init__(self, attempt: Attempt, target: Participant | None) -> None:
        self.attempt, self.plan, self.action, self.target = attempt, attempt.plan, attempt.plan.action, target
        self.subject = target or attempt.actor
        self.roller = self.subject if self.plan.is_rolled_by_target else attempt.actor
        self._scopes: dict[int, tuple[Values, Values]] = {}
        self._judges: dict[int, Judge] = {}
        self._is_good: dict[int, bool] = {}
        self.on_roll: list[tuple[RollChange, Counted]] = []
        self.on_damage: list[tuple[RollChange, Counted]] = []
        self.guards: list[Counted] = []
        if attempt.actor.effects or self.subject.effects:
            self._count_effects()

    def _count_effects(self) -> None:
        actor, subject, has_roll = self.attempt.actor, self.subject, self.action.roll is not None
        own = self._matching(actor, "rolls")
        against = self._matching(subject, "against") if subject.character.id != actor.character.id else []
        on_roll = self._matching(subject, "rolls") if self.roller is not actor else own + against
        self.on_roll = [each for each in on_roll if self._changes_the_roll(each[0], has_roll)]
        if self.action.damage:
            self.on_damage = [each for each in own + against if each[0].damage]
        if self.target and self.plan.has_damage:
            always = (
                self._counted(subject, borne, borne.changes, "") for borne in subject.effects if guards(borne.changes)
            )
            self.guards = [*filter(None, always), *(counted for change, counted in against if guards(change))]

    def _changes_the_roll(self, change: RollChange, has_roll: bool) -> bool:
        if has_roll and (change.add is not None or change.total is not None or change.advantage or change.disadvantage):
            return True
        is_settled = change.result and self._settled(change.result)
        turns = any(
            result_named(self.action, name) and result_named(self.action, to) for name, to in change.turns.items()
        )
        return bool(is_settled or turns or (change.deals and self.action.damage))

    def _settled(self, name: str) -> Result | None:
        """A bare roll has no results to choose from, so it takes any."""
        is_bare = self.action.roll and not (self.action.results or self.action.damage or self.action.heals)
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
        return counted(bearer, borne, change, key, self.attempt.actor, self.target)

    @property
    def has_unseen(self) -> bool:
        return not all(each.is_seen for _, each in self.on_roll)

    def terms(self, *, only_seen: bool = False) -> Terms:
        attempt, terms = self.attempt, Terms()
        better, worse = attempt.advantage, attempt.disadvantage
        for change, each in self.on_roll:
            if each.is_seen or not only_seen:
                better, worse = better or change.advantage, worse or change.disadvantage
                self._add_to(terms, change, each)
        terms.edge = better - worse
        terms.dice += [Addend(f"by hand {at}", it, attempt.actor.values) for at, it in enumerate(attempt.added_dice)]
        return terms

    def _add_to(self, terms: Terms, change: RollChange, each: Counted) -> None:
        if change.add is not None and dice_in(change.add):
            terms.dice.append(Addend(each.key, roll_in(change.add), each.values, each))
        elif change.add is not None and (amount := worked_out(change.add, each.values)):
            terms.numbers.append((amount, each))
        if change.total is not None:
            terms.total = worked_out(change.total, each.values), each
        if change.result and not terms.settled and (settled := self._settled(change.result)):
            terms.settled = settled, each
        for name, to in change.turns.items():
            if turned := result_named(self.action, to):
                terms.turns.setdefault(name.casefold(), turned)
        terms.deals = change.deals | terms.deals

    def ways(self, edge: int) -> Ways:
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
        """What the roll reads, and what its tests read, once the added dice have given so much."""
        reads = self.plan.reads_modifier
        modifier = self.attempt.modifier + sum(amount for amount, _ in terms.numbers) + added if reads else 0
        if modifier not in self._scopes:
            own, target = self.attempt.values(modifier), self.target.values if self.target else {}
            rolled_with = tested = Scope({}, own, own, target)
            if self.target and self.plan.is_rolled_by_target:
                sheet = Scope({}, target)
                for name, formula in self.action.assumes.items():
                    if name.casefold() not in target:
                        sheet[name.casefold()] = worked_out(formula, sheet)
                rolled_with = Scope(dict(own), sheet, own, target)
            self._scopes[modifier] = rolled_with, tested
        return self._scopes[modifier]

    def judged(self, terms: Terms, thrown: Facts, added: int, *, tests: bool = True) -> tuple[Result, Facts]:
        """The result of a roll whose own dice gave these facts, and the facts with all that was added."""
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
        """For whoever rolls. Advantage keeps the roll with more of it, and so can't lower their chance."""
        if id(result) not in self._is_good:
            self._is_good[id(result)] = succeeds_for_the_roller(self.action, result)
        return self._is_good[id(result)], self.plan.direction * facts["total"]

    def damage(self, tested: Values, facts: Facts) -> list[Addend]:
        """The action's own, and then what effects add."""
        parts = _parts("", self.action.damage, Scope(facts, tested) if self.plan.damage_facts else tested)
        for change, each in self.on_damage:
            for kind, formula in change.damage.items():
                again = None if str(formula).lstrip().startswith("-") else dice_in(formula)
                kind = parts[0].kind if kind.lower() == SAME else kind
                parts.append(Addend(f"{each.key}/{kind}", roll_in(formula), each.values, each, kind, again))
        return parts

    def damage_of(self, result: Result, tested: Values, facts: Facts) -> list[Addend]:
        """What one result deals beside that, which is neither doubled nor halved."""
        parts = _parts(f"{result.name}/", result.damage, Scope(facts, tested)) if result.damage else []
        own = next(iter(self.action.damage), SAME)
        return [part._replace(kind=own) if part.kind.lower() == SAME else part for part in parts]

    def guard(self) -> Guard:
        return guard_of(self.subject.damage_taken if self.target else {}, self.guards)

    def leading_to(self, name: str, total: int) -> "Matchup":
        """The next action reads this one's values, and its total as `@previous`."""
        attempt, (name, plan) = self.attempt, self.attempt.follow_ups[name]
        is_theirs = self.plan.is_rolled_by_target or reads_the_target(self.plan.rolled)
        reads_a_foe = attempt.reads_a_foe or (is_theirs and not is_sheet_seen(self.subject.character))
        given = {**attempt.values(), "previous": total}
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
        """Refuse now what only some result would find lacking, since a refusal then would tell that result."""
        rolled_with, tested = self.scopes(Terms(), 0)
        if seen is not None:
            for name in self.plan.rolled - self.plan.facts:
                look_up(name, rolled_with)
            facts = self.judged(Terms(), {}, 0)[1]
            for name in {name for each in self.plan.amounts for name in roll_in(each).names} - facts.keys():
                look_up(name, rolled_with)
        for name in _names_of_effects(self.plan) - self.plan.facts:
            look_up(name, tested)
        seen = set() if seen is None else seen
        for result in self.action.results:
            if result.then and result.then not in seen:
                seen.add(result.then)
                self.leading_to(result.then, 0).require_readable(seen)


@once_for_each
def _names_of_effects(plan: Plan) -> frozenset[str]:
    heals = roll_in(plan.action.heals).names if plan.action.heals is not None else frozenset()
    return walking.names_of(walking.damage_of(plan.action)) | heals


@lru_cache(maxsize=256)
def _bare_result(name: str) -> Result:
    return Result(name=name, success=not name.casefold().startswith(("fail", "miss")))


def _parts(place: str, damage: Mapping[str, str | int], values: Values) -> list[Addend]:
    """Those with dice are numbered among themselves, which is how format 2 recorded them."""
    parts, thrown = [], 0
    for kind, formula in damage.items():
        again = dice_in(formula)
        parts.append(Addend(f"{place}{thrown if again else kind}", roll_in(formula), values, None, kind, again))
        thrown += bool(again)
    return parts


@lru_cache(maxsize=4096)
def _plus(text: str, modifier: int) -> dice.Notation:
    notation = roll_in(text)
    if not modifier:
        return notation
    is_comparison = isinstance(notation.tree, Chain) and notation.tree.rest[0][0] in COMPARISONS
    return roll_in(f"({text}){modifier:+}" if is_comparison else f"{text}{modifier:+}")


def applies_to(change: RollChange, tags: frozenset[str]) -> bool:
    return (not change.tags or has_any(tags, change.tags)) and not has_any(tags, change.unless)


def has_any(tags: frozenset[str], wanted: Sequence[str]) -> bool:
    return not tags.isdisjoint(map(str.lower, wanted))


def guards(change: RollChange | BaseEffect) -> bool:
    return bool(change.damage_taken or change.weakness or change.resistance)


@once_for_each
def _formulas_in(change: RollChange | BaseEffect) -> tuple[list[str | int], frozenset[str]]:
    """Those that read a value, and all the names in them."""
    reading = [each for each in walking.in_change(change) if each.names]
    return [each.text for each in reading], walking.names_of(iter(reading))


def counted(
    bearer: Participant,
    borne: Borne,
    change: RollChange | BaseEffect,
    key: str = "",
    actor: Participant | None = None,
    target: Participant | None = None,
) -> Counted | None:
    """A change that can't be worked out doesn't count, so that no secret is ever the cause of a refusal."""
    values: Values = {}
    is_seen, (formulas, names) = borne.is_seen, _formulas_in(change)
    if formulas:
        values = Scope(borne.numbers, bearer.values, actor.values if actor else {}, target.values if target else {})
    try:
        if isinstance(change, RollChange) and change.when and not worked_out(change.when, values):
            return None
        for formula in formulas:
            if dice_in(formula):
                dice.roll(roll_in(formula), values=values, rng=_DRY_RUN)
            else:
                worked_out(formula, values)
    except Invalid:
        return None
    for name in names - borne.numbers.keys():
        whose = actor if name.startswith(ACTOR) else target if name.startswith(TARGET) else bearer
        is_seen = is_seen and whose is not None and (name in _IN_PLAIN_SIGHT or is_sheet_seen(whose.character))
    return Counted(borne, bearer.character, change, key, values, is_seen)


def guard_of(damage_taken: Mapping[str, float], effects: Sequence[Counted]) -> Guard:
    guard = Guard()
    guard.multiply(damage_taken)
    for each in effects:
        guard.multiply(each.change.damage_taken)
        for amounts, formulas in ((guard.weakness, each.change.weakness), (guard.resistance, each.change.resistance)):
            for kind, formula in formulas.items():
                amounts[kind.lower()] = max(amounts.get(kind.lower(), 0), worked_out(formula, each.values))
    return guard


def guard_against_all(bearer: Participant) -> Guard:
    """For damage that no action deals."""
    found = (counted(bearer, borne, borne.changes) for borne in bearer.effects if guards(borne.changes))
    return guard_of(bearer.damage_taken, list(filter(None, found)))


@contextmanager
def discreetly(
    action: str, actor: Character, target: Character | None = None, *, is_in_view: bool = True
) -> Iterator[None]:
    """What goes wrong with a foe's values is for the game master to read."""
    try:
        yield
    except Invalid as problem:
        if "field" in problem.extra:
            raise
        if not is_in_view:
            raise Refused("This can't be worked out yet. Ask the game master.") from None
        on = f" on {target.name}" if target else ""
        raise Refused(f"{actor.name} can't use {action}{on}. {problem.detail}") from None
