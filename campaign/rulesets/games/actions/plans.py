"""Plans, which cache what follows from an action and its game alone, and finding an action by its name."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain

from msgspec import Struct, structs

from campaign.rulesets.games.actions import traversal
from campaign.rulesets.games.actions.results import NATURAL, NO_RESULT, succeeds_for_the_roller
from campaign.rulesets.games.actions.traversal import names_of
from campaign.rulesets.games.formulas import ACTOR, TARGET, comparison_in, names_in, reads_the_target
from campaign.rulesets.kit import Character, Invalid, NotFound, Refused, State, as_known, limits, one_of, suggestion
from events.games.game import Action, Game, Result
from projections.games.asks import DIFFICULTY
from projections.games.effects import AT_LEVEL, cache_by_identity, lent_actions
from projections.games.sheet import game_in, sheet_of

_SHOWS = re.compile(r"(?:(.+) )?shows -?\d+")

COVERED = "covered"
"""Whether an action's `pool` was enough for this target."""
AGAINST_A_DIFFICULTY = (Result(name="success", total=f">=@{DIFFICULTY}"), Result(name="failure"))


class Plan(Struct, frozen=True):
    """What can be worked out about an action from its definition and its game alone."""

    action: Action
    """The action with all that it inherits through `like`."""
    tags: frozenset[str]
    """Its tags in lower case, with `@name` for each value that its roll reads, directly or through its `values`."""
    names: frozenset[str]
    """Every name that its formulas read."""
    rolled: frozenset[str]
    tested: frozenset[str]
    facts: frozenset[str]
    """The facts about the dice that its formulas and tests read."""
    deciding_facts: frozenset[str]
    """The facts on which its result or its damage depends. Odds need tell no others apart."""
    damage_facts: frozenset[str]
    amounts: tuple[str | int, ...]
    reads_modifier: bool
    modifier_picks_dice: bool
    """Whether added dice must be thrown first, as for the size of a pool."""
    direction: int
    """1 if whoever rolls wants a high total, and -1 for a low one."""
    is_for_each_target: bool
    """Whether its damage is thrown anew for each target."""
    needs_target: bool

    @property
    def is_rolled_by_target(self) -> bool:
        return self.action.rolled_by == "target"

    @property
    def has_damage(self) -> bool:
        return bool(self.action.damage) or any(result.damage for result in self.action.results)

    @property
    def harms(self) -> bool:
        return self.needs_target or self.has_damage

    def read_from(self, *, target: bool) -> frozenset[str]:
        """Return the names that the action reads on its target's sheet, or else on its actor's."""
        prefix = TARGET if target else ACTOR
        plain = {name for name in self.names - self.facts if not name.startswith((ACTOR, TARGET))}
        theirs = plain & (self.rolled | names_in(self.action.assumes.values())) if self.is_rolled_by_target else set()
        named = {name.removeprefix(prefix) for name in self.names if name.startswith(prefix)}
        return frozenset(named | (theirs if target else plain - theirs))


Plans = Mapping[str, tuple[str, Plan]]
"""Follow-up actions by the name as a `then` spells it, each with its own name and its plan."""


def in_full(action: Action, game: Game, field: str = "like") -> Action:
    """Return an action with all that it inherits from the game's action that it is `like`."""
    if action.like is None:
        return action
    base = in_full(game.actions[one_of(action.like, game.actions, field)], game)
    own = {name: value for name, value in structs.asdict(action).items() if value}
    never_lent = {"like": None, "template": action.template, "told": action.told}
    whole = structs.replace(base, **own | never_lent | {"values": base.values | action.values})
    # The base's rolls with advantage and disadvantage don't suit other dice, or tests that go another way.
    suits = not (action.roll or action.dice) and (not action.results or _goes_one_way(whole, base))
    better, worse = (base.with_advantage, base.with_disadvantage) if suits else (None, None)
    if direction_of(whole) != direction_of(base):
        better, worse = worse, better
    return structs.replace(
        whole, with_advantage=action.with_advantage or better, with_disadvantage=action.with_disadvantage or worse
    )


def direction_of(action: Action) -> int:
    """Return 1 if a high roll is good and -1 if a low one is, by the first one-sided test of the total or the dice."""
    return next(filter(None, _directions(action, action.results)), 1)


def _directions(action: Action, results: Sequence[Result]) -> Iterator[int]:
    """For each test, 1 if a higher roll does the roller good, -1 if a lower one does, and 0 for an exact number."""
    for name in ("total", "natural"):
        for result in results:
            if test := getattr(result, name):
                sign = {">": 1, "<": -1}.get(comparison_in(test).comparison[0], 0)
                yield sign if succeeds_for_the_roller(action, result) else -sign


def _goes_one_way(action: Action, base: Action) -> bool:
    """Whether a better roll never gives a worse result, as it can when a test wants a range.

    Any other test that the action makes of the dice must be one that `base` makes too.
    """
    ends = () if not action.results[-1].has_tests else (NO_RESULT,)
    verdicts = [succeeds_for_the_roller(action, each) for each in (*action.results, *ends)]
    deciding = [each for at, each in enumerate(action.results) if len(set(verdicts[at:])) > 1]

    def asked_of_the_dice(of: Action, results: Sequence[Result]) -> list[object]:
        asking = (it for it in results if it.shows or any(is_a_fact(name, of) for name in names_in([it.when])))
        return [(each.shows, each.when, succeeds_for_the_roller(of, each)) for each in asking]

    usual = asked_of_the_dice(base, base.results)
    is_as_usual = all(each in usual for each in asked_of_the_dice(action, deciding))
    return is_as_usual and set(_directions(action, deciding)) <= {direction_of(action)}


def is_a_fact(name: str, action: Action) -> bool:
    """Whether a name's value is known only once the dice have fallen."""
    named = {each.casefold() for each in action.dice}
    return name == "total" or name in named or bool((found := _SHOWS.fullmatch(name)) and found[1] in (None, *named))


def _tags_of(action: Action, game: Game, names: frozenset[str], rolled: frozenset[str]) -> frozenset[str]:
    for name, formula in reversed(action.values.items()):
        rolled |= names_in([formula]) if name.casefold() in rolled else set()
    implied = (
        each.tags
        for each in game.untagged
        if not (each.reads and names.isdisjoint(name.casefold().removeprefix("@") for name in each.reads))
        if (each.says or "").casefold() in (action.text or "").casefold() and each.rolled_by in (None, action.rolled_by)
    )
    threats = against(threats_of(action)) if action.rolled_by == "target" else ()
    return frozenset((*map(str.lower, action.tags or next(implied, ())), *(f"@{name}" for name in rolled), *threats))


def threats_of(action: Action) -> Iterator[str]:
    """Yield the types of damage that an action can deal, and the conditions that it can give."""
    yield from action.damage
    for result in action.results:
        yield from filter(None, (*result.damage, result.condition, *(result.effect.includes if result.effect else ())))


def against(threats: Iterable[str]) -> set[str]:
    """Return the tags of a roll to avoid these threats, or to be rid of them."""
    return {f"against {name.lower()}" for name in threats}


def _plan(game: Game, own: Action) -> Plan:
    action = in_full(own, game)
    names, rolled = names_of(traversal.in_action(action)), names_of(traversal.rolls_of(action))
    tested = names_of(chain.from_iterable(map(traversal.tests_of, action.results)))
    damage = names_of(traversal.damage_of(action))
    on_the_dice = {f"shows {int(face)}" for each in action.results for face in each.shows}
    on_the_dice |= {NATURAL for each in action.results if each.natural}
    facts = on_the_dice | {name for name in names if is_a_fact(name, action)}
    amounts = tuple(dict.fromkeys(it.text for result in action.results for it in traversal.amounts_of(result)))
    moved = {"modifier"}
    for name, formula in action.values.items():
        moved |= {name.casefold()} if moved & names_in([formula]) else set()
    return Plan(
        action,
        tags=_tags_of(action, game, names, rolled),
        names=names,
        rolled=rolled,
        tested=tested,
        facts=frozenset(facts),
        deciding_facts=frozenset({"total"} | on_the_dice | (tested | damage) & facts),
        damage_facts=damage & facts,
        amounts=amounts,
        # A value that reads `@modifier` may be inherited and unused, and then nothing would count the modifier.
        reads_modifier=bool(moved & (rolled | tested) or (moved - {"modifier"}) & (damage | names_in(amounts))),
        modifier_picks_dice=bool(moved & rolled),
        direction=direction_of(action),
        is_for_each_target=action.for_each_target or bool(damage & facts) or reads_the_target(damage),
        needs_target=action.rolled_by == "target" or bool(action.pool) or reads_the_target(names),
    )


@cache_by_identity
def planner(game: Game) -> Callable[[Action], Plan]:
    """Return a cached function that makes the plan of an action in this game."""
    return cache_by_identity(partial(_plan, game))


@cache_by_identity
def only_begun(action: Action) -> Action:
    """Reduce a sustained action that has no target yet to its price and its effect on the actor."""
    kept = ("tags", "values", "level", "requires", "cost", "marks", "sustained_by", "minutes", "effect")
    return Action(**{key: getattr(action, key) for key in kept})


@cache_by_identity
def with_a_difficulty(action: Action) -> Action:
    """Give a roll that has no results of its own a success and a failure against `@difficulty`."""
    return action if action.results else structs.replace(action, results=AGAINST_A_DIFFICULTY)


def actions_of(state: State, character: Character) -> Mapping[str, Action]:
    """Return a sheet's own actions and those lent to it, without the game's."""
    own, lent = sheet_of(state, character.id).actions, lent_actions(state, character)
    return lent | own if lent else own


def action_named(state: State, character: Character, typed: str, *, is_foreign: bool = False) -> tuple[str, Plan]:
    """Return the name and plan of the sheet's action of that name, or else the game's.

    With `is_foreign`, another character's condition is asking, and sees lent actions in place of the sheet's own.
    """
    game, own = (
        game_in(state),
        lent_actions(state, character, by_gear=False) if is_foreign else actions_of(state, character),
    )
    for actions in (own, game.actions):
        if (name := as_known(typed, actions)) in actions:
            if (like := actions[name].like) and as_known(like, game.actions) not in game.actions:
                raise Refused(f"{name} is like {like}, which the game no longer has. Define it again.")
            return name, planner(game)(actions[name])
    fix = suggestion(typed, {*own, *game.actions}) if own or game.actions else "Add one with `define_action`."
    raise NotFound(f"{character.name} has no action called {typed}. {fix}", field="action")


def follow_ups(plan: Plan, find: Callable[[str], tuple[str, Plan]]) -> Plans:
    """Return every action that a plan's results can lead to, directly or not."""
    found: dict[str, tuple[str, Plan]] = {}
    latest: Sequence[Plan] = (plan,)
    for _ in range(limits.CHAIN + 1):
        if not (names := led_to(each.action for each in latest)):
            return found
        found |= {name: find(name) for name in names if name not in found}
        latest = [found[name][1] for name in names]
    raise Refused(f"One action may lead to {limits.CHAIN} more at most, and never back to itself. Shorten its `then`.")


def led_to(actions: Iterable[Action]) -> list[str]:
    """Return the names that the actions' results give as `then`, each once."""
    return list(dict.fromkeys(result.then for action in actions for result in action.results if result.then))


def level_of(name: str, action: Action, level: int | None) -> dict[str, int]:
    """Validate the level at which an action is taken, and return it as `@at_level`. The default is its lowest."""
    if action.level is None and level is not None:
        raise Invalid(f"{name} takes no level. Leave `level` out.", field="level")
    if action.level and level is not None and level < action.level:
        raise Invalid(f"{name} is of level {action.level}, so `level` must be that or more.", field="level")
    return {AT_LEVEL: level or action.level} if action.level else {}
