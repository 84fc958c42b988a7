"""One action, from its dice to its effects, and how much of that each audience is told.

All that could be refused is worked out before any result is known. Otherwise a refusal, which leaves no trace, would
tell a hit from a miss, and so a foe's numbers.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct

from campaign import limits
from campaign.commands.conditions import afflict
from campaign.commands.resources import filled, room_in
from campaign.commands.roll import values_on
from campaign.commands.wounds import inflict
from campaign.engine.command import Told
from campaign.engine.scene import Scene, require_room
from campaign.engine.throws import Rolled, Throws
from campaign.problems import Invalid, Refused
from campaign.prose import counted, labelled, listed, working
from campaign.rulesets.games.attempt import Attempt, amounts_of, discreetly, names_tested
from campaign.rulesets.games.formulas import ACTOR, TARGET, roll_in
from campaign.rulesets.games.judging import Bar, bars_of, dealt, judge, multiplier, succeeds
from campaign.rulesets.games.odds import NO_ROLL
from campaign.rulesets.games.values import provided, when_full
from campaign.wire.validation import as_known
from events.games.game import Result
from events.games.play import Acted
from events.health import Healed
from events.sheet import ResourceChanged, ResourceMarked, ResourceSet
from projections.games.sheet import sheet_of
from projections.resources import Provision, resources_of
from projections.state import Character
from projections.views.audience import Audience
from projections.views.sight import is_seen, is_sheet_seen

_NO_DICE = re.compile(r"^\[\] \+ | \+ \[\](?= [+=b-]|$)")
"""A roll that picks between handfuls leaves the others empty."""


class _Outcome(Struct):
    """How it went for one target, or for the actor if there is none."""

    subject: Character
    roller: Character
    roll: Rolled | None
    bars: list[Bar]
    amounts: dict[str | int, Rolled]
    """What the results gain, spend and heal, by formula."""
    result: Result
    damage: int = 0
    healed: int = 0
    condition: str | None = None
    changes: list[str] = []


class Resolution:
    def __init__(
        self,
        scene: Scene,
        throws: Throws,
        attempt: Attempt,
        targets: list[Character],
        ruled: Callable[[Result], Result],
        forced_damage: int | None,
        *,
        is_open: bool,
    ) -> None:
        self._scene, self._throws, self._attempt, self._targets = scene, throws, attempt, targets
        self._actor, self._action = attempt.actor, attempt.action
        self._forced_damage, self._is_open = forced_damage, is_open
        self._cost = self._affordable_cost()
        self._is_shown: dict[Rolled, bool] = {}
        with discreetly(attempt.name, self._actor):
            self._throw_effects()
        self._outcomes = [self._roll(target) for target in targets or (None,)]
        throws.finish("roll")
        self._against_the_dice = set()
        for outcome in self._outcomes:
            if (result := ruled(outcome.result)) is not outcome.result:
                if self._could_tell(outcome, result):
                    self._against_the_dice.add(outcome.subject.id)
                outcome.result = result
        self._require_damage_dice()

    @property
    def succeeded(self) -> bool:
        seen = [outcome for outcome in self._outcomes if is_seen(outcome.subject)]
        return any(succeeds(self._action, outcome.result) for outcome in seen or self._outcomes)

    def _could_tell(self, outcome: _Outcome, ruled: Result) -> bool:
        """Whether the table could tell that its dice don't give a ruling. If not, to hide them would give it away."""
        rests_on_a_foe = any(name.startswith(TARGET) for name in self._attempt.plan.tested)
        is_on_the_dice = any(each.natural or each.shows for each in (outcome.result, ruled))
        return is_on_the_dice or not rests_on_a_foe or is_sheet_seen(outcome.subject)

    def _affordable_cost(self) -> dict[str, int]:
        held, cost = resources_of(self._scene.state, self._actor), {}
        for typed, amount in self._action.cost.items():
            name = as_known(typed, held)
            cost[name] = amount
            if (left := held[name].current if name in held else 0) < amount:
                raise Refused(f"{self._actor.name} has {left} {name} left, and {self._attempt.name} takes {amount}.")
        if gains := {name for result in self._action.results for name in result.gain}:
            require_room(len(gains | held.keys()), "resources in one place")
        return cost

    def _throw_effects(self) -> None:
        action, plan, throws, values = self._action, self._attempt.plan, self._throws, self._attempt.values
        self._damage = {kind: throws.roll("damage", notation, values) for kind, notation in plan.damage.items()}
        self._has_second_handful = throws.has_more("damage")
        source = "damage" if self._has_second_handful else None
        self._again = {
            kind: throws.roll("damage dice again", each, values, source) for kind, each in plan.damage_again.items()
        }
        self._healing = None if action.heals is None else throws.roll("heals", roll_in(action.heals), values)
        throws.finish("damage", "heals")

    def _roll(self, target: Character | None) -> _Outcome:
        attempt, subject = self._attempt, target or self._actor
        roller = subject if attempt.is_rolled_by_target else self._actor
        with discreetly(attempt.name, self._actor, target, is_in_view=self._scene.sight.sees_sheet(subject.id)):
            rolled_with, tested = attempt.against(values_on(self._scene, target) if target else None)
            bars = bars_of(self._action, tested)
            rolled = self._throws.roll("roll", attempt.notation, rolled_with) if attempt.notation else None
            roll = rolled.roll if rolled else NO_ROLL
            rolled_with["total"] = roll.total
            amounts = {each: self._throws.roll("effect", roll_in(each), rolled_with) for each in attempt.plan.amounts}
        return _Outcome(subject, roller, rolled, bars, amounts, judge(bars, roll))

    def _require_damage_dice(self) -> None:
        """Real dice must suit the result, if the sender can tell what it is. Otherwise the server makes up the rest."""
        if "damage" not in self._throws.real or not self._again:
            return
        is_doubled = any(outcome.result.deals == "double" for outcome in self._outcomes)
        if is_doubled != self._has_second_handful and (self._scene.actor.is_gm or self._doubles_in_plain_sight()):
            fix = "twice. Add a second throw's faces" if is_doubled else "once. Give fewer faces"
            raise Invalid(f"`dice.damage`: for this result the damage dice are thrown {fix}.", field="dice.damage")

    def _doubles_in_plain_sight(self) -> bool:
        results, notation = self._action.results, self._attempt.notation
        last = max(index for index, result in enumerate(results) if result.deals == "double")
        read = names_tested(results[: last + 1]) | (notation.names if notation else frozenset())
        return not (self._attempt.is_rolled_by_target or any(name.startswith(TARGET) for name in read))

    def apply(self) -> None:
        scene, actor, outcomes = self._scene, self._actor, self._outcomes
        results = {each.subject.id: each.result.name if self._action.results else None for each in outcomes}
        scene.record(Acted(character=actor.id, action=self._attempt.name, results=results))
        for name, amount in self._cost.items():
            scene.record(ResourceChanged(character=actor.id, resource=name, by=-amount))
        for outcome in outcomes:
            if outcome.roll:
                is_shown = is_seen(outcome.subject) and outcome.subject.id not in self._against_the_dice
                self._record(outcome.roll, outcome.roller, outcome, is_shown=is_shown)
        for rolls, dealing in ((self._damage, ("half", "full", "double")), (self._again, ("double",))):
            if hit := [each for each in outcomes if each.result.deals in dealing]:
                is_shown = any(is_seen(each.subject) for each in hit) and all(map(self._could_deal_the_ruling, hit))
                for rolled in rolls.values():
                    self._record(rolled, actor, None, is_shown=is_shown)
        if self._healing and (healed := [each for each in outcomes if succeeds(self._action, each.result)]):
            self._record(self._healing, actor, None, is_shown=any(is_seen(each.subject) for each in healed))
            for outcome in healed:
                outcome.healed = max(0, self._healing.total)
        for outcome in outcomes:
            self._affect(outcome)

    def _record(self, rolled: Rolled, roller: Character, outcome: _Outcome | None, *, is_shown: bool) -> None:
        """Dice are seen if every sheet that they read is."""
        names, sheets = rolled.notation.names, [roller]
        if outcome and any(name.startswith(TARGET) for name in names):
            sheets.append(outcome.subject)
        if roller is not self._actor and any(name.startswith(ACTOR) or name in self._attempt.given for name in names):
            sheets.append(self._actor)
        self._is_shown[rolled] = is_shown and (self._is_open or all(map(is_sheet_seen, sheets)))
        self._throws.record(rolled, roller, is_shown=self._is_shown[rolled])

    def _affect(self, outcome: _Outcome) -> None:
        scene, result, subject = self._scene, outcome.result, outcome.subject
        outcome.damage = self._damage_to(outcome)
        if outcome.damage and self._targets:
            inflict(scene, subject, outcome.damage)
        for formula in dict.fromkeys(amounts_of(result)):
            self._record(outcome.amounts[formula], outcome.roller, outcome, is_shown=is_seen(subject))
        if result.heals is not None:
            outcome.healed += max(0, outcome.amounts[result.heals].total)
        if outcome.healed:
            outcome.healed = min(outcome.healed, limits.NUMBER)
            scene.record(Healed(character=subject.id, amount=outcome.healed))
        if result.condition:
            outcome.condition = afflict(scene, subject, result.condition, result.rounds).condition
        for sign, amounts in ((1, result.gain), (-1, result.spend)):
            for name, formula in amounts.items():
                outcome.changes += self._change(outcome.roller, name, sign * max(0, outcome.amounts[formula].total))

    def _damage_to(self, outcome: _Outcome) -> int:
        if outcome.result.deals == "none":
            return 0
        return self._by_the_dice(outcome) if self._forced_damage is None else self._forced_damage

    def _could_deal_the_ruling(self, outcome: _Outcome) -> bool:
        """For all that the table knows, a foe resists. What it really does must make no difference here."""
        if self._forced_damage is None:
            return True
        if is_sheet_seen(outcome.subject):
            return self._forced_damage == self._by_the_dice(outcome)
        return self._forced_damage <= sum(rolled.total for rolled in self._damage.values())

    def _by_the_dice(self, outcome: _Outcome) -> int:
        deals = outcome.result.deals
        taken = sheet_of(self._scene.state, outcome.subject.id).damage_taken if self._targets else {}
        again = {kind: rolled.total for kind, rolled in self._again.items()} if deals == "double" else {}
        thrown = {kind: rolled.total + again.get(kind, 0) for kind, rolled in self._damage.items()}
        return min(sum(dealt(amount, deals, multiplier(taken, kind)) for kind, amount in thrown.items()), limits.NUMBER)

    def _change(self, character: Character, typed: str, by: int) -> list[str]:
        """As much as there is, or is room for."""
        scene, held = self._scene, resources_of(self._scene.state, character)
        if (name := as_known(typed, held)) not in held:
            if by <= 0:
                return []
            name = self._begin(character, typed)
        had = resources_of(scene.state, character)[name]
        if not (by := max(-had.current, room_in(had, min(by, limits.NUMBER - had.current)))):
            return []
        scene.record(ResourceChanged(character=character.id, resource=name, by=by))
        change = f"{'gains' if by > 0 else 'loses'} {abs(by)} {name}"
        return [f"{change}. {full}" if (full := filled(name, had, by, when_full(scene, name))) else change]

    def _begin(self, character: Character, typed: str) -> str:
        """A foe has none of the game's resources until an action gives them some."""
        usual = provided(self._scene.state, character)
        like = usual.get(name := as_known(typed, usual), Provision(None))
        start = like.untouched.current
        self._scene.record(
            ResourceSet(character=character.id, resource=name, current=start, max=like.max, basis="kept", begins=True)
        )
        if like.track:
            self._scene.record(ResourceMarked(character=character.id, resource=name, track=True))
        return name

    def told(self, to: Audience, value: str | None, as_text: Callable[..., str]) -> Told:
        actor = self._actor
        outcomes = [each for each in self._outcomes if to.sees(each.subject.id)]
        uses = f"uses {labelled(self._attempt.name, value)}" if to.sees(actor.id) else "acts"
        on = f" on {listed(to.who(each.subject) for each in outcomes)}" if self._targets and outcomes else ""
        head, told = f"{to.who(actor)} {uses}{on}", dict[str, Any]()
        parts: list[str | None] = []
        if len(outcomes) == 1:
            [only] = outcomes
            parts += [f"{head}: {effects}" if (effects := self._effects(only)) else head]
            parts += [(dice := self._working(to, only, value)) and working(f"Rolled {dice}")]
            told |= {"total": only.roll.total} if only.roll and self._sees(to, only.roll) else {}
            told |= {"result": only.result.name} if self._action.results else {}
        else:
            parts.append(head)
            for each in outcomes:
                who, dice = to.who(each.subject), self._working(to, each, value)
                aside = working(f" ({dice})", label=who) if dice else ""
                parts.append(f"{who}: {self._effects(each) or 'done'}{aside}")
        parts += map(working, self._effect_workings(to))
        for each in outcomes:
            if each.changes and to.sees_sheet(each.roller.id):
                parts += [f"{to.who(each.roller)} {change}" for change in each.changes]
        if self._cost and to.sees_sheet(actor.id):
            parts.append(f"Spent: {listed(f'{name} ×{amount}' for name, amount in self._cost.items())}")
        if self._targets:
            told["results"] = {each.subject.id: self._summary(to, each) for each in outcomes}
        return Told(as_text(*parts), told)

    def _sees(self, to: Audience, rolled: Rolled) -> bool:
        return rolled in self._is_shown and (to.is_gm or self._is_shown[rolled])

    def _effects(self, outcome: _Outcome) -> str:
        result = outcome.result
        lasting = f" for {counted(result.rounds, 'round')}" if result.rounds else ""
        parts = [
            self._action.results and result.name,
            result.deals != "none" and (self._damage or outcome.damage) and f"{outcome.damage} damage",
            (outcome.healed or (self._healing and succeeds(self._action, result))) and f"{outcome.healed} healed",
            outcome.condition and f"now {outcome.condition}{lasting}",
        ]
        return ", ".join(part for part in parts if isinstance(part, str))

    def _working(self, to: Audience, outcome: _Outcome, value: str | None) -> str | None:
        if not (outcome.roll and self._sees(to, outcome.roll)):
            return None
        bars = [bar.total.number for bar in outcome.bars if bar.total]
        is_known = len(bars) == 1 and to.sees_sheet(outcome.subject.id) and to.sees_sheet(self._actor.id)
        working = _NO_DICE.sub("", outcome.roll.working)
        if value and to.sees(self._actor.id):
            working = working.replace(" (value)", f" ({value})")
        return working + (f" against {bars[0]}" if is_known else "")

    def _effect_workings(self, to: Audience) -> Iterator[str]:
        for kind, rolled in self._damage.items():
            if rolled.roll.faces and self._sees(to, rolled):
                again = self._again.get(kind)
                more = f", and again {again.working}" if again and self._sees(to, again) else ""
                yield f"Damage ({kind}) {rolled.working}{more}"
        if self._healing and self._healing.roll.faces and self._sees(to, self._healing):
            yield f"Healing {self._healing.working}"

    def _summary(self, to: Audience, outcome: _Outcome) -> dict[str, Any]:
        summary: dict[str, Any] = {"result": outcome.result.name} if self._action.results else {}
        summary |= {"total": outcome.roll.total} if outcome.roll and self._sees(to, outcome.roll) else {}
        return summary | {"damage": outcome.damage} | ({"healed": outcome.healed} if outcome.healed else {})
