"""The exact odds of an action against one target."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from campaign import dice
from campaign.dice.odds import of_roll
from campaign.dice.odds.plan import Plan
from campaign.dice.odds.throws import every_throw
from campaign.rulesets.games.formulas import Values, dice_in, roll_in
from campaign.rulesets.games.judging import Bar, dealt, judge, multiplier, succeeds
from campaign.wire.odds import Distribution, Odds
from events.games.game import Action, Result

Chances = Mapping[int, float]
NO_ROLL = dice.Roll(0, (), "", ())


def odds_of(
    action: Action,
    notation: dice.Notation | None,
    rolled_with: Values,
    bars: Sequence[Bar],
    own: Values,
    damage_taken: Mapping[str, float],
    drops: int | None,
    assumes: str | None,
) -> Odds:
    """`drops` is the least damage that drops the target."""
    results = _results(notation, rolled_with, bars)
    by_name: defaultdict[str, float] = defaultdict(float)
    for result, chance in results:
        by_name[result.name] += chance
    success = min(1.0, sum(chance for result, chance in results if succeeds(action, result)))
    odds = Odds(success, results=dict(by_name), assumes=assumes) if action.results else Odds(assumes=assumes)
    if action.damage:
        plan = Plan()
        rolled = {kind: of_roll(roll_in(formula), own) for kind, formula in action.damage.items()}
        ways = {result.deals for result, _ in results}
        each = {deals: _damage(plan, action, rolled, own, deals, damage_taken) for deals in ways}
        felt = [roll for kind, roll in rolled.items() if multiplier(damage_taken, kind)]
        odds.distribution = _from(felt, _mixed((each[result.deals], chance) for result, chance in results))
        if hits := [(each[result.deals], chance) for result, chance in results if result.deals != "none"]:
            odds.on_hit = _from(felt, _mixed(hits))
        odds.drop = None if drops is None else odds.distribution.at_least(drops)
    elif notation:
        odds.distribution = of_roll(notation, rolled_with)
    elif action.heals is not None:
        healed = of_roll(roll_in(action.heals), own)
        odds.distribution = _from([healed], _mixed(({max(0, n): 1}, p) for n, p in healed.distribution.items()))
    return odds


def _from(rolls: Sequence[Distribution], amounts: Chances) -> Distribution:
    """An amount that is never below 0, and has no highest if one of the rolls that make it up has none."""
    odds = Distribution.of(amounts)
    if odds.max:
        # A critical hit throws each twice.
        odds.left_out = 2 * sum(roll.left_out for roll in rolls)
        odds.open_above = any(roll.open_above for roll in rolls)
    return odds


def _results(notation: dice.Notation | None, values: Values, bars: Sequence[Bar]) -> list[tuple[Result, float]]:
    rolls: Iterable[tuple[dice.Roll, float]]
    if notation is None:
        rolls = [(NO_ROLL, 1.0)]
    elif any(bar.natural or bar.shows for bar in bars):
        rolls = every_throw(notation, values)
    else:
        totals = of_roll(notation, values).distribution
        Plan().charge(len(totals), 2 + len(bars))
        rolls = ((dice.Roll(total, (), "", ()), chance) for total, chance in totals.items())
    results, chances = {id(bar.result): bar.result for bar in bars}, defaultdict[int, float](float)
    for roll, chance in rolls:
        result = judge(bars, roll)
        results[id(result)] = result
        chances[id(result)] += chance
    return [(result, chances[key]) for key, result in results.items() if chances[key]]


def _damage(
    plan: Plan,
    action: Action,
    rolled: Mapping[str, Distribution],
    values: Values,
    deals: str,
    damage_taken: Mapping[str, float],
) -> Chances:
    total: Chances = {0: 1.0}
    for kind, formula in action.damage.items() if deals != "none" else ():
        thrown: Chances = rolled[kind].distribution
        if deals == "double" and (again := dice_in(formula)):
            thrown = _added(plan, thrown, of_roll(again, values).distribution)
        by = multiplier(damage_taken, kind)
        total = _added(plan, total, _mixed(({dealt(amount, deals, by): 1}, p) for amount, p in thrown.items()))
    return total


def _added(plan: Plan, first: Chances, second: Chances) -> Chances:
    plan.charge(len(first) * (len(second) + 10), 0.4)
    return _mixed(({a + b: chance for b, chance in second.items()}, weight) for a, weight in first.items())


def _mixed(cases: Iterable[tuple[Chances, float]]) -> Chances:
    mixed: defaultdict[int, float] = defaultdict(float)
    for chances, weight in cases:
        for amount, chance in chances.items():
            mixed[amount] += chance * weight
    return mixed
