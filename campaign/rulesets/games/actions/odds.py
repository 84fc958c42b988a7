"""The exact odds of an action against one target, by the same matchup that settles it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from random import Random
from typing import NamedTuple, TypeVar

from campaign.rulesets.games.actions.matchup import Addend, Matchup
from campaign.rulesets.games.actions.resolution import highest
from campaign.rulesets.games.actions.results import NATURAL, Facts, facts_of, plainest, scaled, succeeds, together
from campaign.rulesets.games.formulas import Scope, Values, evaluate, names_in, parse_formula
from campaign.rulesets.kit import dice
from campaign.rulesets.kit.dice import dice_terms, look_up, split_sum
from campaign.rulesets.kit.odds import CountedEffect, Distribution, Odds, every_throw, of_roll
from campaign.rulesets.kit.odds import Plan as Budget
from events.games.game import Result

Chances = Mapping[int, float]
_Frozen = tuple[tuple[str, int], ...]
_NOTHING: Chances = {0: 1.0}
_JUDGING_PRICE = 5
_NEVER_ASKED = Random()
K = TypeVar("K")


class Case(NamedTuple):
    """One way for the dice to turn out."""

    result: Result
    facts: Facts
    added: int
    chance: float


class Unknown(NamedTuple):
    """The parts of an action that depend on a foe's numbers, which a player doesn't know. They get no odds."""

    roll: bool = False
    results: bool = False
    damage: bool = False
    sequels: bool = False
    resistances: bool = False


def odds_of(matchup: Matchup, drops: int | None, unknown: Unknown, effects: list[CountedEffect]) -> Odds:
    """Compute the odds of a matchup. `drops` is the least damage that drops the target."""
    working, action, odds = _Working(matchup), matchup.action, Odds(effects=effects)
    if unknown.roll or unknown.results:
        return _as_far_as_is_known(working, unknown, odds)
    cases = working.cases()
    if action.results or working.terms.settled:
        odds.results = dict(_summed((each.result.name, each.chance) for each in cases))
        good = {id(each) for each in {id(it.result): it.result for it in cases}.values() if succeeds(action, each)}
        odds.chance = min(1.0, sum(each.chance for each in cases if id(each.result) in good))
    if unknown.damage or unknown.sequels:
        odds.assumes = "What it deals rests on the target's numbers, which are unknown."
    elif working.may_harm:
        dealt = [(working.damage(each), each) for each in cases]
        odds.distribution = working.distribution(_mixed((damage, each.chance) for damage, each in dealt))
        if hits := [(damage, each.chance) for damage, each in dealt if working.lands(each.result)]:
            odds.on_hit = working.distribution(_mixed(hits))
        odds.drop = None if drops is None else odds.distribution.at_least(drops)
        odds.assumes = "The damage is before any resistance of the target's." if unknown.resistances else None
    elif action.roll and not working.terms.settled:
        odds.distribution = working.totals(cases)
    elif action.heals is not None:
        healed = working.of_roll(parse_formula(action.heals), matchup.scopes(working.terms, 0)[1])
        if any(change.heals_most for change, each in matchup.on_healing if each.is_seen):
            healed = {max(healed): 1.0}
        more = sum(evaluate(change.heals or 0, each.values) for change, each in matchup.on_healing if each.is_seen)
        amounts = ((max(0, amount + more) if amount > 0 else 0, chance) for amount, chance in healed.items())
        odds.distribution = working.distribution(_summed(amounts))
    return odds


def _as_far_as_is_known(working: "_Working", unknown: Unknown, odds: Odds) -> Odds:
    matchup = working.matchup
    odds.assumes = "The chance rests on numbers that only the game master knows."
    if matchup.action.roll and not (unknown.roll or working.terms.settled):
        odds.roll = working.totals(working.without_results().cases())
    hit = plainest(matchup.action, True)
    if working.lands(hit) and not (unknown.damage or matchup.plan.damage_facts or hit.then):
        odds.on_hit = working.distribution(working.damage(Case(hit, {}, 0, 1.0)))
        odds.assumes += " The damage is that of a plain success, before any resistance."
    return odds


class _Working:
    """Computes the distributions of one matchup, with a cache and within a budget of work."""

    def __init__(self, matchup: Matchup, budget: Budget | None = None) -> None:
        self.matchup, self.terms, self._budget = matchup, matchup.terms(), budget or Budget()
        self._is_judged = True
        self._rolls: dict[tuple[object, ...], Distribution] = {}
        self._dealt: dict[tuple[object, ...], Chances] = {}
        self._open_ended: list[Distribution] = []

    @property
    def may_harm(self) -> bool:
        attempt = self.matchup.attempt
        return attempt.plan.has_damage or any(plan.has_damage for _, plan in attempt.follow_ups.values())

    def lands(self, result: Result) -> bool:
        deals = self.terms.deals.get(result.deals, result.deals)
        return bool(
            (deals != "none" and self.matchup.action.damage) or result.damage or (result.then and self.may_harm)
        )

    def without_results(self) -> "_Working":
        self._is_judged = False
        return self

    def of_roll(self, notation: dice.Notation, values: Values, *, counts: bool = True) -> Chances:
        if not dice_terms(notation):
            self._budget.charge(1, 30)
            return {dice.roll(notation, values=values, rng=_NEVER_ASKED).total: 1.0}
        if parts := split_sum(notation):
            # The same dice come up again and again, with only the numbers beside them changed.
            return self._added(self._of_dice(parts[0], values, counts), self.of_roll(parts[1], values))
        return self._of_dice(notation, values, counts)

    def _of_dice(self, notation: dice.Notation, values: Values, counts: bool) -> Chances:
        key = notation.tree, *(look_up(name, values) for name in sorted(notation.names))
        if key not in self._rolls:
            self._budget.charge(1, 300)
            self._rolls[key] = of_roll(notation, values)
        if counts and self._rolls[key].left_out:
            self._open_ended.append(self._rolls[key])
        return self._rolls[key].distribution

    def distribution(self, amounts: Chances) -> Distribution:
        """Build the distribution of an amount that is never below 0. It is open-ended if any of its rolls is."""
        odds = Distribution.of(amounts)
        if odds.max:
            rolls = {id(roll): roll for roll in self._open_ended}.values()
            # A critical hit throws each roll twice.
            odds.left_out, odds.open_above = 2 * sum(it.left_out for it in rolls), any(it.open_above for it in rolls)
        return odds

    def totals(self, cases: Sequence[Case]) -> Distribution:
        odds, rolls = (
            Distribution.of(_summed((each.facts["total"], each.chance) for each in cases)),
            self._rolls.values(),
        )
        odds.left_out = sum(each.left_out for each in rolls) or max(0.0, round(1 - sum(it.chance for it in cases), 15))
        odds.open_above, odds.open_below = any(it.open_above for it in rolls), any(it.open_below for it in rolls)
        return odds

    def cases(self) -> list[Case]:
        matchup, terms = self.matchup, self.terms
        if terms.settled or not matchup.action.roll:
            return [Case(*matchup.judged(terms, {}, 0), 0, 1.0)]
        added = _NOTHING
        for part in terms.dice:
            added = self._added(added, self.of_roll(part.notation, part.values, counts=False))
        found, throws = list[Case](), None
        for more, chance in added.items():
            if throws is None or matchup.plan.modifier_picks_dice:
                throws = self._throws(matchup.scopes(terms, more)[0])
            found += (Case(*each[:-1], each.chance * chance) for each in self._kept(*throws, more))
        return [each for each in found if each.chance]

    def _throws(self, values: Values) -> tuple[dict[tuple[_Frozen, ...], float], bool]:
        """Return the chance of each way that the dice can be read, and whether one of two such throws is kept."""
        way, notations = self.matchup.ways(self.terms.edge)
        if way == "pair" and dice_terms(notations[0]) > 1:
            return self._pairs(*notations, values=values), False
        notation = self.matchup.ways(0).notations[0] if way == "pair" else notations[0]
        named: dict[_Frozen, float] = {(): 1.0}
        for name, formula in self.matchup.action.dice.items():
            named = self._joined(named, self._facts(parse_formula(formula), values, name.casefold()))
        found: defaultdict[tuple[_Frozen, ...], float] = defaultdict(float)
        deciding, rolls = self.matchup.plan.deciding_facts, dict[_Frozen, Mapping[_Frozen, float]]()
        for facts, chance in named.items():
            if (read := tuple(each for each in facts if each[0] in notation.names)) not in rolls:
                rolls[read] = self._facts(notation, Scope(dict(read), values), "total")
            self._budget.charge(len(rolls[read]), 4)
            kept = {name: value for name, value in facts if name in deciding}
            for own, own_chance in rolls[read].items():
                found[_frozen(together(kept, dict(own))),] += chance * own_chance
        return found, way != "once"

    def _facts(self, notation: dice.Notation, values: Values, name: str) -> Mapping[_Frozen, float]:
        plan = self.matchup.plan
        wanted = plan.deciding_facts | (plan.facts & plan.rolled)
        if not dice_terms(notation):
            self._budget.charge(1, 30)
            return {_frozen(facts_of(dice.roll(notation, values=values, rng=_NEVER_ASKED), name, wanted)): 1.0}
        if not any(fact == NATURAL or fact.startswith(("shows ", f"{name} shows ")) for fact in wanted):
            return {((name, total),): chance for total, chance in self.of_roll(notation, values, counts=False).items()}
        return _summed(
            (_frozen(facts_of(roll, name, wanted)), chance) for roll, chance in every_throw(notation, values)
        )

    def _joined(self, first: Mapping[_Frozen, float], second: Mapping[_Frozen, float]) -> dict[_Frozen, float]:
        self._budget.charge(len(first) * len(second), 4)
        pairs = product(first.items(), second.items())
        return _summed((_frozen(together(dict(a), dict(b))), p * q) for (a, p), (b, q) in pairs)

    def _pairs(self, *notations: dice.Notation, values: Values) -> dict[tuple[_Frozen, ...], float]:
        """Return the joint chances of a roll's two readings, which share any dice thrown beside the doubled one."""

        def readings(faces: Sequence[int]) -> tuple[_Frozen, ...]:
            rolls = (dice.roll(each, values=values, faces=faces, rng=_NEVER_ASKED) for each in notations)
            return tuple(_frozen(facts_of(roll, "total", self.matchup.plan.facts)) for roll in rolls)

        return _summed((readings(roll.faces), chance) for roll, chance in every_throw(notations[0], values))

    def _kept(self, throws: Mapping[tuple[_Frozen, ...], float], is_twice: bool, more: int) -> Iterator[Case]:
        self._budget.charge(len(throws), _JUDGING_PRICE * (1 + len(self.matchup.action.results)))
        pick, judged = max if self.terms.edge > 0 else min, dict[_Frozen, Case]()
        for reading in {reading for readings in throws for reading in readings}:
            judged[reading] = Case(
                *self.matchup.judged(self.terms, dict(reading), more, tests=self._is_judged), more, 0
            )
        cases = [
            Case(*(pick(map(judged.__getitem__, it), key=self._merit) if it[1:] else judged[it[0]])[:-1], chance)
            for it, chance in throws.items()
        ]
        if not is_twice:
            yield from cases
            return
        # A tie keeps the first throw, so each case wins against every worse one, and against half of its equals.
        alike, beaten = _summed((self._merit(each), each.chance) for each in cases), 0.0
        wins = {}
        for merit in sorted(alike, reverse=self.terms.edge < 0):
            wins[merit], beaten = 2 * beaten + alike[merit], beaten + alike[merit]
        yield from (each._replace(chance=each.chance * wins[self._merit(each)]) for each in cases)

    def _merit(self, case: Case) -> tuple[bool, int]:
        return self.matchup.merit(case.result, case.facts)

    def damage(self, case: Case) -> Chances:
        """Return the chances of each amount of damage in one case, including that of its follow-up actions."""
        matchup, result = self.matchup, case.result
        if not self.lands(result):
            return _NOTHING
        tells_apart = (
            case.added if matchup.plan.reads_modifier else 0,
            *map(case.facts.get, self._read_by_damage(result)),
        )
        if (key := (id(result), *tells_apart)) not in self._dealt:
            self._dealt[key] = self._dealt_by(case)
        if not result.then:
            return self._dealt[key]
        sequel = self._sequel(result.then, case)
        if (both := (key, id(sequel))) not in self._dealt:
            self._dealt[both] = self._added(self._dealt[key], sequel)
        return self._dealt[both]

    def _read_by_damage(self, result: Result) -> frozenset[str]:
        facts = self.matchup.plan.damage_facts
        return facts and facts & names_in((*self.matchup.action.damage.values(), *result.damage.values()))

    def _sequel(self, name: str, case: Case) -> Chances:
        attempt = self.matchup.attempt
        total = case.facts["total"] if "previous" in attempt.follow_ups[name][1].names else 0
        if (key := (name, total)) not in self._dealt:
            then = _Working(self.matchup.leading_to(name, total), self._budget)
            self._dealt[key] = _mixed((then.damage(each), each.chance) for each in then.cases())
            self._open_ended += then._open_ended
        return self._dealt[key]

    def _dealt_by(self, case: Case) -> Chances:
        matchup, deals = self.matchup, self.terms.deals.get(case.result.deals, case.result.deals)
        tested, guard = matchup.scopes(self.terms, case.added)[1], matchup.guard()
        own = matchup.damage(tested, case.facts) if deals != "none" else []
        more, total = matchup.damage_of(case.result, tested, case.facts), _NOTHING
        for kind in dict.fromkeys(part.kind.lower() for part in (*own, *more)):
            if not guard.felt(kind, 10**9):
                continue
            thrown = _NOTHING
            for part in (part for part in own if part.kind.lower() == kind):
                thrown = self._added(thrown, self._part(part, deals))
            thrown = _summed((scaled(amount, deals), chance) for amount, chance in thrown.items())
            for part in (part for part in more if part.kind.lower() == kind):
                thrown = self._added(thrown, self._part(part, "full"))
            total = self._added(total, _summed((guard.felt(kind, amount), chance) for amount, chance in thrown.items()))
        return total

    def _part(self, part: Addend, deals: str) -> Chances:
        thrown = self.of_roll(part.notation, part.values)
        if deals == "most" and (most := highest(part)) is not None:
            return {most: 1.0}
        return (
            self._added(thrown, self.of_roll(part.again, part.values)) if deals == "double" and part.again else thrown
        )

    def _added(self, first: Chances, second: Chances) -> Chances:
        if first is _NOTHING:
            return second
        self._budget.charge(len(first) * (len(second) + 10), 0.4)
        return _summed((a + b, p * q) for a, p in first.items() for b, q in second.items())


def _frozen(facts: Facts) -> _Frozen:
    return tuple(sorted(facts.items()))


def _summed(chances: Iterable[tuple[K, float]]) -> dict[K, float]:
    summed: defaultdict[K, float] = defaultdict(float)
    for key, chance in chances:
        summed[key] += chance
    return summed


def _mixed(cases: Iterable[tuple[Chances, float]]) -> Chances:
    weights: dict[int, tuple[Chances, float]] = {}
    for chances, weight in cases:
        weights[id(chances)] = chances, weights.get(id(chances), (chances, 0.0))[1] + weight
    return _summed(
        (amount, chance * weight) for chances, weight in weights.values() for amount, chance in chances.items()
    )
