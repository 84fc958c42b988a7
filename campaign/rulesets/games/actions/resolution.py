"""Settling an action: its dice, its results and their amounts. Nothing here changes the campaign.

All that could be refused is worked out before any result is known. Otherwise a refusal, which leaves no trace, would
tell a hit from a miss, and so a foe's numbers.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from msgspec import Struct, structs

from campaign.rulesets.games.actions import traversal
from campaign.rulesets.games.actions.attempt import Attempt, Participant, discreetly
from campaign.rulesets.games.actions.dice import Cup
from campaign.rulesets.games.actions.matchup import Addend, Matchup, Terms
from campaign.rulesets.games.actions.plans import COVERED, led_to
from campaign.rulesets.games.actions.results import NO_RESULT, Facts, facts_of, scaled, together
from campaign.rulesets.games.formulas import Scope, Values, parse_formula, reads_the_target
from campaign.rulesets.kit import Invalid, limits
from campaign.rulesets.kit.dice import Rolled
from campaign.rulesets.kit.odds import of_roll
from events.games.game import Action, Deals, Result
from projections.games.effects import immunities


class Throw(NamedTuple):
    """A roll, and the named dice that it reads."""

    named: dict[str, Rolled]
    roll: Rolled
    facts: Facts


class Check(Struct):
    """The judged roll against one target: its terms, its dice and the result that they give."""

    terms: Terms
    result: Result
    facts: Facts
    rolled_with: Values
    tested: Values
    throw: Throw | None = None
    dropped: Throw | None = None
    added: list[tuple[Addend, Rolled]] = []


class Blow(Struct):
    """One part of an action's damage, with its throw and any second throw for a critical."""

    part: Addend
    first: Rolled
    again: Rolled | None = None
    most: int | None = None
    is_the_results: bool = False


class Outcome(Struct):
    """How an action went for one target, or for the actor if there is no target."""

    matchup: Matchup
    check: Check
    apparent: Check
    """The check without the effects that the table can't see. This is the one that the table is shown."""
    result: Result
    amounts: dict[str | int, Rolled]
    """The rolled amounts that the results give and take, by formula."""
    blows: list[Blow] = []
    damage: int = 0
    by_the_dice: int = 0
    """The damage, had none been forced."""
    by_type: dict[str, int] = {}
    sequel: "Settlement | None" = None

    @property
    def deals(self) -> Deals:
        """The share of the damage that the result deals, after effects have changed it."""
        return self.check.terms.deals.get(self.result.deals, self.result.deals)

    @property
    def landed(self) -> list[Blow]:
        """The blows that count: all of them, or only the result's own if it deals none of the action's damage."""
        return [blow for blow in self.blows if blow.is_the_results] if self.deals == "none" else self.blows


class Settlement(Struct):
    """A calculated action, with an outcome for each target. It is not yet recorded."""

    attempt: Attempt
    outcomes: list[Outcome]
    healing: Rolled | None
    forced_damage: int | None = None
    pool: Rolled | None = None
    path: str = ""
    """The chain of actions that led to this one, as it appears in the keys of its dice."""

    def steps(self) -> Iterator["Settlement"]:
        """Yield this settlement, and then those of all its follow-up actions."""
        yield self
        for outcome in self.outcomes:
            yield from outcome.sequel.steps() if outcome.sequel else ()

    @property
    def is_negated(self) -> bool:
        return all(each.result is NO_RESULT and each.matchup.negations for each in self.outcomes)


class Reading(NamedTuple):
    """One way to assign real faces to an action's dice. Readings are tried in turn until the faces fit."""

    covers_unseen: bool = False
    skips_misses: bool = False
    is_lenient: bool = False


class Calculation:
    """Throws an action's dice and judges them.

    `sees_sheet` says which sheets the sender sees. `ruled` returns the result that stands, given the rolled check.
    """

    def __init__(
        self,
        cup: Cup,
        sees_sheet: Callable[[str], bool],
        reading: Reading,
        *,
        is_gm: bool,
        ruled: Callable[[Check], Result] | None = None,
        forced_damage: int | None = None,
        path: str = "",
    ) -> None:
        self._cup, self._sees_sheet, self._reading, self._is_gm = cup, sees_sheet, reading, is_gm
        self._ruled, self._forced_damage, self._path = ruled, forced_damage, path
        self._is_a_sequel = path.endswith(">")
        """Whether this is a follow-up action, which the sender may not foresee when they give their dice."""

    def settle(self, attempt: Attempt, targets: Sequence[Participant]) -> Settlement:
        actor, action = attempt.actor.character, attempt.plan.action
        with discreetly(attempt.name, actor, is_in_view=self._sees_sheet(actor.id)):
            attempt.require_readable()
            pool = self._pool(attempt)
        covered = _covered_by(pool.total, action, targets) if pool else ()
        as_covered = structs.replace(attempt, given={**attempt.given, COVERED: 1}) if covered else attempt
        matchups = [
            Matchup(as_covered if target and target.character.id in covered else attempt, target)
            for target in targets or (None,)
        ]
        # An effect that negates an action does so for all its targets.
        if negations := next(filter(None, (each.negations for each in matchups)), None):
            for matchup in (each for each in matchups if not each.negations):
                matchup.on_roll += negations
        outcomes = [self._outcome(matchup, index) for index, matchup in enumerate(matchups)]
        is_in_view = self._sees_sheet(actor.id) and not reads_the_target(attempt.plan.names - attempt.plan.tested)
        with discreetly(attempt.name, actor, is_in_view=is_in_view or self._is_gm):
            if attempt.plan.has_damage:
                self._throw_damage(outcomes)
            healing = None
            if action.heals is not None:
                place, real = (self._path, "heals", 0, ""), self._real("heals", actor.id)
                values, is_lenient = outcomes[0].check.tested, self._is_a_sequel
                healing = self._cup.roll(place, parse_formula(action.heals), values, real, is_lenient=is_lenient)
        for index, outcome in enumerate(outcomes):
            self._add_up(outcome)
            if outcome.result.then:
                total = outcome.check.facts["total"]
                following = outcome.matchup.leading_to(outcome.result.then, total, outcome.damage).attempt
                path = f"{self._path}{index}{_first_alike(attempt, following)}>"
                then = Calculation(self._cup, self._sees_sheet, self._reading, is_gm=self._is_gm, path=path)
                outcome.sequel = then.settle(following, targets[index : index + 1])
        # Real faces may be for a follow-up that didn't happen. Only a game master is told of any left over.
        may_be_spare = attempt.follow_ups and not (self._is_gm and all(each.sequel for each in outcomes))
        for name in ("roll", "damage", "heals") if may_be_spare and not self._path else ():
            self._cup.leave_the_rest(name)
        return Settlement(attempt, outcomes, healing, self._forced_damage, pool, self._path)

    def _pool(self, attempt: Attempt) -> Rolled | None:
        if not (pool := attempt.plan.action.pool):
            return None
        real = self._real("roll", attempt.actor.character.id)
        place = (self._path, "pool", 0, "")
        return self._cup.roll(place, parse_formula(pool), attempt.values(), real, is_lenient=self._is_a_sequel)

    def _real(self, name: str, thrower: str, part: Addend | None = None) -> str | None:
        """Return the name of the real faces that these dice may use, or None.

        They may if the sender controls the dice, unless an unseen effect adds them.
        """
        counted = part and part.counted
        if counted and not (counted.is_seen or self._reading.covers_unseen):
            return None
        return name if self._cup.controls(thrower) or (counted and self._cup.controls(counted.bearer.id)) else None

    def _outcome(self, matchup: Matchup, index: int) -> Outcome:
        attempt, target = matchup.attempt, matchup.target
        actor, subject = attempt.actor.character, (target or attempt.actor).character
        is_in_view = self._sees_sheet(subject.id) and self._sees_sheet(actor.id)
        with discreetly(attempt.name, actor, subject if target else None, is_in_view=is_in_view):
            if not self._is_a_sequel:
                matchup.require_readable()
            if not matchup.has_unseen:
                check = apparent = self._check(matchup, matchup.terms(), index, by_hand=True)
            elif self._reading.covers_unseen:
                check = self._check(matchup, matchup.terms(), index, by_hand=True)
                apparent = self._check(matchup, matchup.terms(only_seen=True), index, by_hand=False)
            else:
                apparent = self._check(matchup, matchup.terms(only_seen=True), index, by_hand=True)
                check = self._check(matchup, matchup.terms(), index, by_hand=False)
            values, path = Scope(check.facts, check.rolled_with), self._path
            amounts = {
                each: self._cup.roll((path, "effect", index, str(each)), parse_formula(each), values)
                for each in attempt.plan.amounts
            }
        return Outcome(matchup, check, apparent, self._ruled(check) if self._ruled else check.result, amounts)

    def _check(self, matchup: Matchup, terms: Terms, index: int, *, by_hand: bool) -> Check:
        if terms.settled or not matchup.action.roll:
            return Check(terms, *matchup.judged(terms, {}, 0), *matchup.scopes(terms, 0))
        roller, is_added_first = matchup.roller.character.id, matchup.plan.modifier_picks_dice
        added = self._added(terms, index, roller, by_hand) if is_added_first else []
        rolled_with = matchup.scopes(terms, sum(rolled.total for _, rolled in added))[0]
        real = self._real(self._handful_for(matchup), roller) if by_hand else None
        throws = self._throws(matchup, terms, index, rolled_with, real)
        added = added if is_added_first else self._added(terms, index, roller, by_hand)
        more = sum(rolled.total for _, rolled in added)
        judged = [(each, *matchup.judged(terms, each.facts, more)) for each in throws]
        judged.sort(key=lambda each: matchup.merit(*each[1:]), reverse=terms.edge > 0)
        (throw, result, facts), (other, *_) = judged[0], judged[-1]
        dropped = other if matchup.ways(terms.edge).thrown == "twice" else None
        return Check(terms, result, facts, *matchup.scopes(terms, more), throw, dropped, added)

    def _handful_for(self, matchup: Matchup) -> str:
        """Name the real faces for a roll. People give a follow-up roll that decides a hit's damage as `damage`."""
        plan = matchup.plan
        is_the_damage = self._is_a_sequel and plan.has_damage and not (plan.action.damage or plan.is_rolled_by_target)
        return "damage" if is_the_damage and not self._cup.has_more("roll") else "roll"

    def _added(self, terms: Terms, index: int, roller: str, by_hand: bool) -> list[tuple[Addend, Rolled]]:
        def thrown(part: Addend) -> Rolled:
            place, real = (self._path, "added", index, part.key), self._real("roll", roller, part) if by_hand else None
            return self._cup.roll(place, part.notation, part.values, real, is_lenient=self._is_a_sequel)

        return [(part, thrown(part)) for part in terms.dice]

    def _throws(self, matchup: Matchup, terms: Terms, index: int, values: Values, real: str | None) -> list[Throw]:
        cup, path, wanted, lenient = self._cup, self._path, matchup.plan.facts, self._is_a_sequel
        way, notations = matchup.ways(terms.edge)
        throws = []
        for what in ("roll", "second roll") if way == "twice" else ("roll",):
            named = {
                name: cup.roll(
                    (path, what, index, name.casefold()),
                    parse_formula(it),
                    values,
                    real,
                    label=name,
                    is_lenient=lenient,
                )
                for name, it in matchup.action.dice.items()
            }
            facts = reduce(
                together, (facts_of(it.roll, name.casefold(), wanted) for name, it in named.items()), Facts()
            )
            for notation in notations if terms.edge >= 0 else notations[::-1]:
                with_dice = Scope(facts, values) if named else values
                rolled = cup.roll((path, what, index, ""), notation, with_dice, real, label="roll", is_lenient=lenient)
                throws.append(Throw(named, rolled, together(facts, facts_of(rolled.roll, "total", wanted))))
        return throws

    def _throw_damage(self, outcomes: list[Outcome]) -> None:
        if not outcomes[0].matchup.plan.is_for_each_target:
            self._throw_for(outcomes, 0, is_lenient=self._is_a_sequel, is_last=True)
            return
        for index, outcome in enumerate(outcomes):
            is_lenient = self._is_a_sequel or (self._reading.is_lenient and index > 0)
            is_skipped = self._reading.skips_misses and outcome.deals == "none" and not outcome.result.damage
            if not is_skipped:
                self._throw_for([outcome], index, is_lenient=is_lenient, is_last=len(outcomes) == 1)
        if self._reading.is_lenient:
            self._cup.leave_the_rest("damage")

    def _throw_for(self, outcomes: list[Outcome], index: int, *, is_lenient: bool, is_last: bool) -> None:
        """Throw the damage: every part once, a critical's dice again, and then what a result adds."""
        cup, matchup, used = self._cup, outcomes[0].matchup, self._cup.used["damage"]
        actor = matchup.attempt.actor.character.id

        def thrown(part: Addend, what: str, is_lenient: bool, *, by_hand: bool = True) -> Rolled:
            notation = part.again if what == "damage dice again" and part.again else part.notation
            real = self._real("damage", actor, part) if by_hand else None
            return cup.roll((self._path, what, index, part.key), notation, part.values, real, is_lenient=is_lenient)

        for outcome in outcomes:
            parts = outcome.matchup.damage(outcome.check.tested, outcome.check.facts)
            outcome.blows = [Blow(part, thrown(part, "damage", is_lenient)) for part in parts]
        has_more, may_add = cup.has_more("damage"), any(result.damage for result in matchup.action.results)
        may_add |= bool(matchup.on_results)
        is_doubled = any(each.deals == "double" for each in outcomes)
        is_alone = is_last and not (may_add or is_lenient or matchup.attempt.follow_ups)
        if is_alone and cup.used["damage"] > used and _may_double(outcomes):
            self._require_suitable(outcomes, has_more)
        # Further faces are read as a second throw whatever the result, so that an error in them doesn't reveal it.
        if is_doubled or (is_alone and has_more and _may_double(outcomes)):
            is_lenient = is_lenient or not (is_alone or self._is_gm)
            for blow in (blow for each in outcomes for blow in each.blows if blow.part.again):
                blow.again = thrown(blow.part, "damage dice again", is_lenient, by_hand=has_more)
        for outcome in outcomes:
            for part in outcome.matchup.damage_of(outcome.result, outcome.check.tested, outcome.check.facts):
                rolled = thrown(part, "damage", not self._is_gm, by_hand=cup.has_more("damage"))
                outcome.blows.append(Blow(part, rolled, is_the_results=True))
        if is_last and not (is_alone or self._is_gm or self._is_a_sequel or matchup.attempt.follow_ups):
            cup.leave_the_rest("damage")

    def _require_suitable(self, outcomes: list[Outcome], has_second_throw: bool) -> None:
        """Refuse real damage dice that don't suit the result, if the sender can tell what the result is.

        Otherwise the server throws any that are missing.
        """
        if self._is_gm:
            is_doubled = any(each.deals == "double" for each in outcomes)
        elif _doubles_in_plain_sight(outcomes[0]):
            is_doubled = any(each.apparent.result.deals == "double" for each in outcomes)
        else:
            return
        if is_doubled != has_second_throw:
            fix = "twice. Add a second throw's faces" if is_doubled else "once. Give fewer faces"
            raise Invalid(f"`dice.damage`: for this result the damage dice are thrown {fix}.", field="dice.damage")

    def _add_up(self, outcome: Outcome) -> None:
        if not (blows := outcome.landed) and outcome.deals == "none":
            return
        own, more = Counter[str](), Counter[str]()
        for blow in blows:
            amount = blow.first.total + (blow.again.total if blow.again and outcome.deals == "double" else 0)
            if outcome.deals == "most" and not blow.is_the_results and (most := highest(blow.part)) is not None:
                amount = blow.most = most
            (more if blow.is_the_results else own)[blow.part.kind.lower()] += amount
        guard = outcome.matchup.guard()
        kinds = own.keys() | more.keys()
        outcome.by_type = {kind: guard.felt(kind, scaled(own[kind], outcome.deals) + more[kind]) for kind in kinds}
        outcome.by_the_dice = min(sum(outcome.by_type.values()), limits.NUMBER)
        outcome.damage = outcome.by_the_dice if self._forced_damage is None else self._forced_damage


def _first_alike(attempt: Attempt, following: Attempt) -> str:
    """Return the name of the first follow-up action that throws the same dice as `following`.

    Follow-ups that differ only in their values share their dice, so that a changed result keeps the dice that it can.
    """

    def thrown(action: Action) -> tuple[object, ...]:
        return action.rolled_by, action.roll, action.dice, action.damage, action.heals

    sequels = (attempt.follow_ups[name] for name in led_to([attempt.plan.action]))
    return next((name for name, it in sequels if thrown(it.action) == thrown(following.plan.action)), following.name)


def _covered_by(pool: int, action: Action, targets: Sequence[Participant]) -> set[str]:
    """Return the ids of the targets that a pool of hit points covers, from the fewest hit points up.

    None is spent on a target who is down, has the action's condition already or is immune to it.
    """
    given = next((each for each in action.results if each.condition), NO_RESULT)
    names = {it.lower() for it in (given.condition, *(given.effect.includes if given.effect else ())) if it}
    covered = set()
    for target in sorted(targets, key=lambda each: each.character.hp):
        spared = {*immunities(target.effects), *(each.name for each in target.effects)}
        if names.isdisjoint(spared) and 0 < target.character.hp <= pool:
            pool -= target.character.hp
            covered.add(target.character.id)
    return covered


def highest(part: Addend) -> int | None:
    """Return the most that a part can roll, or None for exploding dice, which then stay as they were thrown."""
    odds = of_roll(part.notation, part.values)
    return None if odds.open_above else odds.max


def _may_double(outcomes: Sequence[Outcome]) -> bool:
    results = outcomes[0].matchup.action.results
    has_dice = any(blow.part.again for each in outcomes for blow in each.blows if _is_seen(blow.part))
    return has_dice and any(
        "double" in (*(it.deals for it in results), *each.apparent.terms.deals.values()) for each in outcomes
    )


def _is_seen(part: Addend) -> bool:
    return part.counted is None or part.counted.is_seen


def _doubles_in_plain_sight(outcome: Outcome) -> bool:
    plan, terms = outcome.matchup.plan, outcome.apparent.terms
    if plan.is_rolled_by_target or terms.turns or terms.deals or outcome.matchup.attempt.reads_a_foe:
        return False
    last = max(index for index, result in enumerate(plan.action.results) if result.deals == "double")
    tests = (test for result in plan.action.results[: last + 1] for test in traversal.tests_of(result))
    return not reads_the_target(traversal.names_of(tests) | plan.rolled)
