"""What actions and turns do to resources and tracks: prices, gains and refills."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from campaign.rulesets.games.actions.attempt import Attempt, Participant
from campaign.rulesets.games.actions.participants import shared_in
from campaign.rulesets.games.formulas import evaluate
from campaign.rulesets.games.labels import to_take
from campaign.rulesets.games.values import as_it_begins, provided, supplies_by, when_full
from campaign.rulesets.kit import Character, Invalid, Refused, Scene, State, amount_of, as_known, limits, require_room
from campaign.rulesets.kit.common import (
    Encounter,
    Holder,
    Party,
    Provision,
    Resource,
    ResourceChanged,
    ResourceMarked,
    ResourceSet,
    ResourcesRefilled,
    filled,
    resources_of,
    room_in,
)
from events.games.game import Action, Counter, Game, Refills, Supply
from projections.games.effects import AT_LEVEL, cache_by_identity, effects_on
from projections.games.sheet import game_in

LEVEL = "{level}"


class Price(NamedTuple):
    """An amount of one resource that an action spends, or of a track that it marks."""

    holder: Holder
    name: str
    amount: int
    is_marked: bool


class Unmet(Refused):
    """The refusal when an action's `requires` doesn't hold."""


@cache_by_identity
def _with_rules_in(game: Game) -> dict[str, Counter]:
    counters = (*game.resources.items(), *game.tracks.items())
    return {name: each for name, each in counters if each.refills or each.rests or getattr(each, "pays_for", None)}


def counters_of(state: State, character: Character) -> Mapping[str, Counter]:
    """Return the resources and tracks that refill or pay for another, from the game and the character's effects."""
    games, own = _with_rules_in(game_in(state)), supplies_by(effects_on(state, character))
    return games | dict(own) if own else games


def _counts_now(scene: Scene, character: Character, name: str) -> bool:
    """Whether a resource is counted now. Outside an encounter, one that turns would refill without a roll is not."""
    if scene.state.find(Encounter):
        return True
    counters = counters_of(scene.state, character)
    counter = counters.get(as_known(name, counters))
    return counter is None or not counter.refills or counter.refill_roll is not None


def _stand_ins(state: State, payer: Participant, cost: str) -> Iterator[tuple[str, int]]:
    """Yield each resource that can pay this cost, such as a pact's slot, with the level at which it pays."""
    for name, each in counters_of(state, payer.character).items():
        if isinstance(each, Supply) and each.pays_for == cost and each.level is not None:
            with suppress(Invalid):
                yield name, evaluate(each.level, payer.values)


def _has(state: State, character: Character, name: str) -> bool:
    held = resources_of(state, state.characters[character.id])
    return (name := as_known(name, held)) in held and held[name].current > 0


def usual_level(state: State, payer: Participant, action: Action) -> int | None:
    """Return the level of a resource that can pay when the action's own level can't, or None to use its own."""
    for cost in (name for name in action.cost if LEVEL in name) if action.level else ():
        if not _has(state, payer.character, cost.replace(LEVEL, str(action.level))):
            levels = (level for name, level in _stand_ins(state, payer, cost) if _has(state, payer.character, name))
            return min((level for level in levels if level >= (action.level or 0)), default=None)
    return None


def _paid_with(state: State, attempt: Attempt, cost: str) -> str:
    if LEVEL not in cost:
        return cost
    level, payer = attempt.given.get(AT_LEVEL), attempt.actor.character
    stand_ins = (
        name for name, at in _stand_ins(state, attempt.actor, cost) if at == level and _has(state, payer, name)
    )
    return next(stand_ins, cost.replace(LEVEL, str(level or "")))


def _holder_of(scene: Scene, character: Character, name: str) -> tuple[Holder, str]:
    shared = shared_in(game_in(scene.state))
    return (
        (scene.state.get(Party), known) if shared and (known := as_known(name, shared)) in shared else (character, name)
    )


def require_met(attempt: Attempt) -> None:
    """Refuse an action whose `requires` doesn't hold."""
    for need, test in attempt.plan.action.requires.items():
        if not evaluate(test, attempt.values()):
            deed = to_take(attempt.name, attempt.plan.action)
            raise Unmet(f"{attempt.actor.character.name} can't {deed}, which requires {need}.")


def costs_of(state: State, attempt: Attempt) -> list[tuple[str, int]]:
    """Return the resources and amounts that an action would cost, whether or not the actor can pay now."""
    action, values = attempt.plan.action, attempt.values()
    costs = (
        (_paid_with(state, attempt, name), evaluate(it, values)) for name, it in (action.cost | action.marks).items()
    )
    return [(name, amount) for name, amount in costs if amount > 0]


def prices_of(scene: Scene, attempt: Attempt) -> Iterator[Price]:
    """Yield what an action costs now, and who pays. Refuse it if its `requires` isn't met."""
    action, payer = attempt.plan.action, scene.state.characters[attempt.actor.character.id]
    values = attempt.values() if action.cost or action.marks else {}
    require_met(attempt)
    for is_marked, table in ((False, action.cost), (True, action.marks)):
        for typed, formula in table.items():
            holder, name = _holder_of(scene, payer, _paid_with(scene.state, attempt, typed))
            if (amount := evaluate(formula, values)) > 0 and _counts_now(scene, payer, name):
                yield Price(holder, as_known(name, resources_of(scene.state, holder)), amount, is_marked)


def shortfall(scene: Scene, price: Price) -> str | None:
    """Say in words what the payer lacks for this price, or return None if they can pay."""
    held = resources_of(scene.state, price.holder).get(price.name) or _as_it_would_begin(scene, price)
    who = price.holder.name if isinstance(price.holder, Character) else "The party"
    if price.is_marked:
        room = room_in(held, price.amount)
        return f"{who} has room for {room} more {price.name}" if room < price.amount else None
    return f"{who} has {left} {price.name} left" if (left := held.current - held.min) < price.amount else None


def _as_it_would_begin(scene: Scene, price: Price) -> Resource:
    is_begun = price.is_marked or isinstance(price.holder, Party)
    return _usual(scene, price.holder, price.name)[1].untouched if is_begun else Resource(0)


def require_affordable(scene: Scene, attempt: Attempt) -> list[Price]:
    prices = list(prices_of(scene, attempt))
    for price in prices:
        if lack := shortfall(scene, price):
            raise Refused(f"{lack}, and {attempt.name} takes {price.amount}.")
    return prices


def pay(scene: Scene, attempt: Attempt) -> list[Price]:
    prices = require_affordable(scene, attempt)
    for price in prices:
        _change(scene, price.holder, price.name, price.amount if price.is_marked else -price.amount)
    if gains := {name for result in attempt.plan.action.results for name in result.gain}:
        held = resources_of(scene.state, scene.state.characters[attempt.actor.character.id])
        require_room(len(gains | held.keys()), "resources in one place")
    return prices


def change(scene: Scene, character: Character, typed: str, by: int) -> tuple[Holder, str] | None:
    """Change a resource as far as its bounds allow. If it moved, return its holder and the change in words."""
    holder, name = _holder_of(scene, character, typed)
    told = _change(scene, holder, name, by) if _counts_now(scene, character, name) else None
    return (holder, told) if told else None


def _change(scene: Scene, holder: Holder, typed: str, by: int) -> str | None:
    whose, held = holder.id or None, resources_of(scene.state, holder)
    if (name := as_known(typed, held)) not in held:
        if by == 0 or (by < 0 and whose):
            return None
        name = _begin(scene, holder, typed)
    had = resources_of(scene.state, holder if whose else scene.state.get(Party))[name]
    if not (by := max(had.min - had.current, room_in(had, min(by, limits.NUMBER - had.current)))):
        return None
    scene.record(ResourceChanged(character=whose, resource=name, by=by))
    told = f"{'gains' if by > 0 else 'loses'} {amount_of(abs(by), name)}"
    return f"{told}. {full}" if (full := filled(name, had, by, when_full(scene, name))) else told


def _usual(scene: Scene, holder: Holder, typed: str) -> tuple[str, Provision]:
    if isinstance(holder, Party):
        return typed, as_it_begins(game_in(scene.state).resources[typed])
    usual = provided(scene.state, holder, True)
    return (name := as_known(typed, usual)), usual.get(name, Provision(None))


def _begin(scene: Scene, holder: Holder, typed: str) -> str:
    """Create a resource, and return its name. Foes and the party have none of the game's until an action gives some."""
    name, like = _usual(scene, holder, typed)
    whose, start = holder.id or None, like.untouched.current
    scene.record(ResourceSet(character=whose, resource=name, current=start, max=like.max, basis="kept", begins=True))
    if like.track:
        scene.record(ResourceMarked(character=whose, resource=name, track=True))
    return name


def _spent(scene: Scene, character: Character) -> Iterator[tuple[str, Counter]]:
    """Yield the character's resources and tracks that have refill rules and something to refill."""
    counters = counters_of(scene.state, character) if character.resources else {}
    for name, now in resources_of(scene.state, character).items() if counters else ():
        is_spent = now.max is not None and now.current != (0 if now.track else now.max)
        if is_spent and (counter := counters.get(as_known(name, counters))):
            yield name, counter


def used_up(scene: Scene, character: Character, moment: Refills | None) -> dict[str, Counter]:
    """Return the spent resources that refill at this moment of an encounter, or at any if `moment` is None."""
    return {name: each for name, each in _spent(scene, character) if each.refills and moment in (None, each.refills)}


def restored_by(scene: Scene, character: Character, rest: str) -> list[str]:
    """Return the names of the character's spent resources that this kind of rest refills."""
    return [name for name, each in _spent(scene, character) if as_known(rest, each.rests) in each.rests]


def refill(scene: Scene, character: Character, names: Collection[str]) -> None:
    if names:
        scene.record(ResourcesRefilled(character=character.id, resources=tuple(names)))
