"""How much of an action each audience is told, and in what words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from campaign.rulesets.games.actions.consequences import Applied, Report, counted_in, is_known
from campaign.rulesets.games.actions.effects import Counted
from campaign.rulesets.games.actions.matchup import Matchup
from campaign.rulesets.games.actions.resolution import Blow, Check, Outcome, Throw
from campaign.rulesets.games.actions.results import succeeds
from campaign.rulesets.games.formulas import SOURCE, comparison_in, names_in
from campaign.rulesets.games.labels import TARGETS, VALUE, label_of, with_labels
from campaign.rulesets.games.values import sources_under
from campaign.rulesets.kit import Audience, Character, Healing, Item, amount_of, labelled, listed, working
from campaign.rulesets.kit.dice import Rolled
from campaign.rulesets.kit.effects import no_longer
from events.games.game import Game, Wounds
from projections.games.effects import Borne
from projections.games.sheet import game_in


def effect_named(to: Audience, bearer: Character, borne: Borne) -> str:
    """Return an effect's name for an audience, as a reference that follows an undo of a condition or an item's name."""
    if borne.kind == "gear" and (item := to.find(Item, borne.id)) and to.knows("magic", item.id):
        return to.what(item)
    return to.condition(bearer, borne.id) if borne.kind == "condition" else borne.root


def is_told_of(to: Audience, bearer: Character, borne: Borne) -> bool:
    """Whether an audience may know of a character's effect."""
    return (borne.is_seen or to.is_gm) and to.sees(bearer.id)


def changing_values(game: Game, matchup: Matchup) -> Iterator[tuple[Character, Borne]]:
    """Yield the effects that change a value which the action reads, each with its bearer."""
    attempt = matchup.attempt
    for bearer, is_target in ((attempt.actor, False), (matchup.target, True)):
        changing = [each for each in bearer.effects if each.changes.changed_values] if bearer else ()
        if bearer and changing:
            chosen = {attempt.value.casefold()} if attempt.value and not is_target else set()
            read = sources_under(game)(attempt.plan.read_from(target=is_target) | chosen)
            for each in changing:
                if not read.isdisjoint(map(str.casefold, each.changes.changed_values)):
                    yield bearer.character, each


class Teller:
    """Puts a recorded action in words for one audience.

    An action that `is_unseen` was triggered by an effect that the table can't see, so the table is told only what it
    did.
    """

    def __init__(self, report: Report, to: Audience, *, is_unseen: bool = False, is_set_off: bool = False) -> None:
        self._report, self._to, self._attempt = report, to, report.settlement.attempt
        self._actor, self._action = self._attempt.actor.character, self._attempt.plan.action
        self._game, self._is_unseen = game_in(to), is_unseen and not to.is_gm
        # A triggered action with no roll and no choice of results is told only by what it did.
        self._is_quiet = self._is_unseen or (is_set_off and not self._action.roll and len(self._action.results) < 2)
        self._applied = [each for each in report.applied if to.sees(_subject(each).id)]

    def usual_head(self, verb: str = "uses") -> str:
        """Return the opening words, such as "Mira uses Fireball on Orc"."""
        to, actor = self._to, self._actor
        if self._is_unseen:
            return to.who(actor)
        others = {each.id: each for each in map(_subject, self._applied) if self._has_targets}
        is_on_self = others.keys() == {actor.id} and (verb != "uses" or self._action.only_self)
        whom = listed(map(to.who, others.values())) if others and not is_on_self else None
        if not to.sees(actor.id):
            return f"{to.who(actor).capitalize()} acts{f' on {whom}' if whom else ''}"
        value = self._attempt.value and label_of(self._game, self._attempt.value)
        told = self._action.told or ""
        if not told or (VALUE in told) != bool(value) or (TARGETS in told and not whom):
            return f"{to.who(actor)} {verb} {labelled(self._attempt.name, value)}{f' on {whom}' if whom else ''}"
        told += f" on {TARGETS}" if whom and TARGETS not in told else ""
        return f"{to.who(actor)} {told.replace(VALUE, value or '').replace(TARGETS, whom or '')}"

    @property
    def _has_targets(self) -> bool:
        return self._report.applied[0].outcome.matchup.target is not None

    def parts(self, head: str) -> list[str]:
        """Return the sentences that tell the action, beginning with `head`."""
        to, applied, parts = self._to, self._applied, list[str]()
        if len(applied) == 1:
            effects, dice = self._effects(applied[0]), self._check(applied[0].outcome)
            parts += [f"{head}: {effects}" if effects else "" if self._is_quiet else head]
            parts += [working(f"Rolled {dice}") if dice else ""]
        else:
            parts.append(head)
            for each in applied:
                who, dice = to.who(_subject(each)), self._check(each.outcome)
                parts.append(
                    f"{who}: {self._effects(each) or 'done'}{working(f' ({dice})' if dice else '', label=who)}"
                )
        if not self._is_unseen:
            parts += map(working, self._workings())
        for each in self._report.applied:
            parts += self._consequences(each)
        for is_marked, word in ((False, "Spent"), (True, "Marked")):
            prices = [f"{it.name} ×{it.amount}" for it in self._report.prices if it.is_marked == is_marked]
            parts += [f"{word}: {listed(prices)}"] if prices and to.sees_sheet(self._actor.id) else []
        if (item := self._report.used_up) and to.sees_sheet(self._actor.id):
            parts.append(f"Used up: {to.what(item)}")
        return parts

    def _consequences(self, applied: Applied) -> Iterator[str]:
        to = self._to
        yield no_longer(applied.ended, to)
        for holder, change in applied.changes:
            if not isinstance(holder, Character):
                yield f"The party {change}"
            elif to.sees_sheet(holder.id):
                yield f"{to.who(holder)} {change}"
        if applied.sequel and to.sees(_subject(applied).id):
            then = Teller(applied.sequel, to, is_unseen=self._is_unseen)
            name = f"Then {applied.sequel.settlement.attempt.name}" if to.sees(self._actor.id) else "Then"
            on = f" on {to.who(_subject(applied))}" if len(self._applied) > 1 else ""
            yield from then.parts(to.who(self._actor) if self._is_unseen else name + on)

    def _sees(self, rolled: Rolled) -> bool:
        return rolled in self._report.is_shown and (self._report.is_shown[rolled] or self._to.is_gm)

    def _effects(self, applied: Applied) -> str:
        outcome, healing = applied.outcome, self._report.settlement.healing
        is_said_below = applied.condition and outcome.result.name == outcome.result.condition
        parts = [
            not is_said_below and self._result(outcome),
            (outcome.landed or outcome.damage) and _harm(outcome.damage, self._game.wounds),
            (applied.healed or (healing and succeeds(self._action, outcome.result)))
            and Healing(applied.healed, applied.gained).told(self._to, _subject(applied), "{} healed"),
            applied.temp_hp and self._to.sees_sheet(_subject(applied).id) and f"{applied.temp_hp} temporary hit points",
            applied.condition and f"now {applied.condition}",
        ]
        return ", ".join(part for part in parts if isinstance(part, str))

    def _result(self, outcome: Outcome) -> str | None:
        has_one = self._action.results or outcome.check.terms.settled
        return outcome.result.name if has_one and not self._is_quiet else None

    def _in_view(self, outcome: Outcome) -> Check | None:
        check = outcome.apparent if outcome.apparent is outcome.check or not self._to.is_gm else outcome.check
        return check if check.throw and self._sees(check.throw.roll) else None

    def _check(self, outcome: Outcome) -> str | None:
        if not ((check := self._in_view(outcome)) and check.throw):
            return None
        throw, terms = check.throw, check.terms
        more: list[tuple[int, str, Counted | None]] = [
            (amount, str(abs(amount)), each) for amount, each in terms.numbers
        ]
        more += [
            (-it.roll.working.startswith("-"), it.roll.working.lstrip("-"), part.counted) for part, it in check.added
        ]
        added = "".join(f" {'-' if sign < 0 else '+'} {self._credited(text, each)}" for sign, text, each in more)
        if outcome.matchup.plan.reads_modifier:
            shown = self._throw(throw, throw.roll.total) + (f", modified by{added}" if added else "")
        else:
            total = (
                throw.roll.total + sum(amount for amount, _ in terms.numbers) + sum(it.total for _, it in check.added)
            )
            shown = self._throw(throw, total, added)
        if check.dropped:
            shown += f", and dropped {self._throw(check.dropped, check.dropped.roll.total)}"
        if terms.total:
            shown += f", counted as {self._credited(str(terms.total[0]), terms.total[1])}"
        if (value := self._attempt.value) and self._to.sees(self._actor.id):
            shown = shown.replace(" (value)", f" ({label_of(self._game, value)})")
        return shown + self._against(outcome, check)

    def _throw(self, throw: Throw, total: int, added: str = "") -> str:
        steps = with_labels(self._game, steps_of(throw)) + added
        by_hand = " by hand" if any(each.by_hand for each in (throw.roll, *throw.named.values())) else ""
        return steps if steps.rpartition(", ")[2] == str(total) else f"{steps}{by_hand} = {total}"

    def _against(self, outcome: Outcome, check: Check) -> str:
        tests, to = [each.total for each in self._action.results if each.total], self._to
        if len(tests) != 1 or not (
            to.sees_sheet(outcome.matchup.subject.character.id) and to.sees_sheet(self._actor.id)
        ):
            return ""
        plan, test = self._attempt.plan, comparison_in(tests[0])
        is_a_foes = self._attempt.reads_a_foe and any(
            name.startswith(SOURCE) or name == "previous" for name in plan.names
        )
        if names_in([test.formula]) & plan.facts or (is_a_foes and not to.is_gm):
            return ""
        return f" against {test.given(check.tested).number}"

    def _credited(self, text: str, counted: Counted | None) -> str:
        return labelled(text, effect_named(self._to, counted.bearer, counted.borne) if counted else None)

    def _workings(self) -> Iterator[str]:
        if (pool := self._report.settlement.pool) and self._sees(pool):
            yield f"Pool {with_labels(self._game, pool.working)}"
        told: set[Rolled] = set()
        for applied in self._applied:
            for blow in applied.outcome.landed:
                if blow.first not in told and (shown := self._blow(blow)):
                    told.add(blow.first)
                    yield f"Damage ({blow.part.kind}) {shown}"
        yield from self._healing()
        if names := self._names(each for applied in self._applied for each in self._counted(applied.outcome)):
            yield f"Counting {listed(names)}"

    def _healing(self) -> Iterator[str]:
        """Yield the healing's dice and what effects made of them, naming the targets where they differ."""
        healing, to = self._report.settlement.healing, self._to
        healed, changes = [each for each in self._applied if each.healed], defaultdict[str, list[str]](list)
        is_in_view = healing is not None and self._sees(healing)
        for applied in healed:
            for change in self._changes_to_healing(applied, has_dice=is_in_view):
                changes[change].append(to.who(_subject(applied)))
        more = [text if len(whom) == len(healed) else f"{text} for {listed(whom)}" for text, whom in changes.items()]
        if healing and is_in_view and (healing.roll.faces or more):
            yield ", ".join([f"Healing {with_labels(self._game, healing.working)}", *more])
        elif more:
            yield f"Healing {', '.join(more)}"

    def _changes_to_healing(self, applied: Applied, *, has_dice: bool) -> Iterator[str]:
        def is_shown(counted: Counted) -> bool:
            return (counted.is_seen or self._to.is_gm) and self._to.sees_sheet(counted.bearer.id)

        raisers = (each for change, each in applied.outcome.matchup.on_healing if change.heals_most and is_shown(each))
        if has_dice and applied.highest_healing and (raiser := next(raisers, None)):
            yield f"counted as {self._credited(str(applied.highest_healing), raiser)}"
        for amount, each in applied.more_healing:
            if is_shown(each):
                yield f"{'plus' if amount > 0 else 'less'} {self._credited(str(abs(amount)), each)}"

    def _blow(self, blow: Blow) -> str | None:
        counted = blow.part.counted
        if blow.most is not None:
            is_in_view = self._to.is_gm or (
                is_known(counted) and not blow.part.notation.names and self._to.sees_sheet(self._actor.id)
            )
            return (
                self._credited(f"{blow.most}, the most of {blow.part.notation.expression}", counted)
                if is_in_view
                else None
            )
        if not (self._sees(blow.first) and (blow.first.roll.faces or counted)):
            return None
        again = f", and again {pared(blow.again.working)}" if blow.again and self._sees(blow.again) else ""
        return self._credited(with_labels(self._game, pared(blow.first.working) + again), counted)

    def _counted(self, outcome: Outcome) -> Iterator[tuple[Character, Borne]]:
        """Yield the effects to name as counting. Features and gear that only change values are shown on the sheet."""
        for each in counted_in(outcome):
            if (each.is_seen or self._to.is_gm) and not _guards_in_vain(each, outcome):
                yield each.bearer, each.borne
        for bearer, borne in changing_values(self._game, outcome.matchup):
            if borne.kind in ("condition", "reaction"):
                yield bearer, borne

    def _names(self, effects: Iterable[tuple[Character, Borne]]) -> list[str]:
        return names_of_effects(self._to, effects)

    def outcome(self) -> dict[str, Any]:
        """Return the action's totals, results and amounts as data, as far as this audience may know them."""
        told = self._verdict(self._applied[0].outcome) if len(self._applied) == 1 else {}
        if self._has_targets:
            results = told["results"] = {}
            for each in self._applied:
                before = results.get(id := _subject(each).id, {})
                amounts = {name: before.get(name, 0) + amount for name, amount in _amounts(each).items()}
                results[id] = self._verdict(each.outcome) | {
                    name: it for name, it in amounts.items() if it or name == "damage"
                }
        return told

    def _verdict(self, outcome: Outcome) -> dict[str, Any]:
        check, result = self._in_view(outcome), self._result(outcome)
        verdict: dict[str, Any] = {"total": check.facts["total"]} if check else {}
        if check and check.throw and check.throw.named:
            verdict["dice"] = {name: rolled.total for name, rolled in check.throw.named.items()}
        return verdict | ({"result": result} if result else {})


def names_of_effects(to: Audience, effects: Iterable[tuple[Character, Borne]]) -> list[str]:
    """Return the names of the effects that this audience may know of, each once."""
    known = {borne.root: (bearer, borne) for bearer, borne in effects if is_told_of(to, bearer, borne)}
    return [effect_named(to, *each) for each in known.values()]


def _guards_in_vain(counted: Counted, outcome: Outcome) -> bool:
    """Whether an effect guards only against types of damage that didn't land."""
    if not any(counted is each for each in outcome.matchup.guards):
        return False
    change, landed = counted.change, {"all", *(blow.part.kind.lower() for blow in outcome.landed)}
    return landed.isdisjoint(map(str.lower, (*change.damage_taken, *change.weakness, *change.resistance)))


def _subject(applied: Applied) -> Character:
    return applied.outcome.matchup.subject.character


def _amounts(applied: Applied) -> dict[str, int]:
    """Return an outcome's damage and healing, including those of its follow-up actions."""
    amounts = {"damage": applied.outcome.damage, "healed": applied.healed}
    for later in applied.sequel.applied if applied.sequel else ():
        amounts = {name: amount + _amounts(later)[name] for name, amount in amounts.items()}
    return amounts


def _harm(amount: int, wounds: Wounds | None) -> str:
    return amount_of(amount, wounds.name if wounds else "damage")


_NO_DICE = re.compile(r"^\[\] \+ | \+ \[\](?= [+=b-]|$)|, \[\](?: \w+)? dropped(?=[,}])")
"""Matches empty handfuls, which a roll leaves when it picks between several."""
_NOTHING_ADDED = re.compile(r" [+-] 0 \((?!value\))[^()]+\)(?= [+-] | by hand| = |[,)}]|$)")
"""Matches a named term of 0, except the value that was chosen for the roll, which is always named."""
_LIMIT_UNREACHED = re.compile(r"(?<=\{)-?\d+ dropped, ")
_NOTHING_OF_A_BONUS = re.compile(r" \+ \{0, \d+ \([^()]+\) dropped\}")
"""Matches a modifier that counts only when it is negative, and wasn't."""
_GROUP_OF_ONE = re.compile(r"^\{((?:\[[^][]*\]|[^][{},])*)\}(?= [+-] |$)")


def pared(working: str) -> str:
    """Return a roll's working without the terms that made no difference."""
    for idle in (_NO_DICE, _NOTHING_ADDED, _NOTHING_OF_A_BONUS, _LIMIT_UNREACHED):
        working = idle.sub("", working)
    return _GROUP_OF_ONE.sub(r"\1", working)


def steps_of(throw: Throw) -> str:
    """Write out a throw: its named dice, and then what the roll makes of them, unless it only adds them up."""
    named = {name: pared(each.roll.working) for name, each in throw.named.items()}
    handfuls = [f"{name} {shown}" for name, shown in named.items() if shown != "[]"]
    is_their_sum = throw.roll.roll.working == " + ".join(f"{it.total} ({name})" for name, it in throw.named.items())
    if handfuls and is_their_sum:
        return " + ".join(handfuls)
    return ", ".join([*handfuls, pared(throw.roll.roll.working)])
