"""The graph of follow-up actions, as the `then` of each result links those of a game or a sheet."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from campaign.rulesets.games.actions import traversal
from campaign.rulesets.games.actions.plans import in_full, led_to
from campaign.rulesets.kit import Invalid, limits, plain
from events.games.game import Action, Effect, Game
from projections.games.effects import cache_by_identity


class Chains:
    """The follow-up graph of a game's actions and a sheet's `own`, which shadow the game's.

    A `then` that names neither leads nowhere, and is no error, since a sheet may bring that action.
    """

    def __init__(self, game: Game, own: Mapping[str, Action] | None = None) -> None:
        self._game, self._actions = game, {**game.actions, **(own or {})}
        self._names = {plain(name): name for name in (*reversed(game.actions), *reversed(list(own or ())))}
        self._own, self._whole, self._ends_within = own or {}, dict[str, Action](), dict[str, int]()
        self._following, self._reached = dict[str, list[str]](), dict[str, list[str]]()

    def find(self, typed: str) -> str | None:
        return typed if typed in self._own else self._names.get(plain(typed))

    def whole(self, name: str) -> Action:
        """Return the action with all that it inherits through `like`."""
        if name not in self._whole:
            try:
                self._whole[name] = in_full(self._actions[name], self._game)
            except Invalid:
                # Its `like` names an action that the game no longer has.
                self._whole[name] = self._actions[name]
        return self._whole[name]

    def following(self, name: str) -> list[str]:
        """Return the names of the action's direct follow-ups."""
        if name not in self._following:
            self._following[name] = list(dict.fromkeys(filter(None, map(self.find, led_to([self.whole(name)])))))
        return self._following[name]

    def reached_from(self, typed: str) -> list[str]:
        """Return the name of the action, and those of all the actions that it can lead to."""
        if (first := self.find(typed)) and first not in self._reached:
            reached, met = [first], {first}
            for name in reached:
                reached += [each for each in self.following(name) if each not in met]
                met.update(self.following(name))
            self._reached[first] = reached
        return self._reached[first] if first else []

    def endless(self, name: str) -> list[str] | None:
        """Find a chain from this action that loops or is too long, and return it up to the offending step."""
        return self._endless([name])

    def _endless(self, chain: list[str]) -> list[str] | None:
        *earlier, name = chain
        if name in earlier or len(earlier) > limits.CHAIN:
            return chain
        if self._ends_within.get(name, -1) >= len(earlier):
            return None
        for each in self.following(name):
            if found := self._endless([*chain, each]):
                return found
        self._ends_within[name] = len(earlier)
        return None

    @cached_property
    def set_off(self) -> frozenset[str]:
        """The actions that the game triggers, grants or leads to, and so gives more to read than a sheet's values."""
        effects = (level for _, effect in effects_in(self._game) for _, level in traversal.levels_of(effect))
        named = [name for each in effects for name in (*each.on.values(), *each.grants)]
        return frozenset().union(*map(self.reached_from, {*named, *led_to(self._actions.values())}))

    @cached_property
    def harmful(self) -> frozenset[str]:
        """The names of the actions that can deal damage."""
        return frozenset(name for name in self._actions if _deals_damage(self.whole(name)))


chains_in = cache_by_identity(Chains)


def _deals_damage(action: Action) -> bool:
    is_dealt = not action.results or any(result.deals != "none" for result in action.results)
    return bool(action.damage and is_dealt) or any(result.damage for result in action.results)


def effects_in(game: Game) -> Iterator[tuple[str, Effect]]:
    """Yield a game's conditions and features, each with its key prefix in the file."""
    for table, effects in (("conditions", game.conditions), ("features", game.features)):
        yield from ((f"game.{table}.{name}.", each) for name, each in effects.items() if isinstance(each, Effect))
