"""Where the actions of a game, or of a sheet, lead by their `then`."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from campaign import limits
from campaign.problems import Invalid
from campaign.rulesets.games import walking
from campaign.rulesets.games.plans import in_full, led_to
from campaign.wire.validation import plain
from events.games.game import Action, Effect, Game
from projections.games.effects import once_for_each


class Chains:
    """A sheet's `own` actions hide the game's. An action that neither has leads nowhere, since a sheet may bring it."""

    def __init__(self, game: Game, own: Mapping[str, Action] | None = None) -> None:
        self._game, self._actions = game, {**game.actions, **(own or {})}
        self._names = {plain(name): name for name in (*reversed(game.actions), *reversed(list(own or ())))}
        self._own, self._whole, self._ends_within = own or {}, dict[str, Action](), dict[str, int]()

    def find(self, typed: str) -> str | None:
        return typed if typed in self._own else self._names.get(plain(typed))

    def whole(self, name: str) -> Action:
        if name not in self._whole:
            try:
                self._whole[name] = in_full(self._actions[name], self._game)
            except Invalid:
                # It is like one that the game no longer has.
                self._whole[name] = self._actions[name]
        return self._whole[name]

    def following(self, name: str) -> list[str]:
        return list(filter(None, map(self.find, led_to([self.whole(name)]))))

    def reached_from(self, typed: Iterable[str]) -> list[str]:
        """These actions, and all that they can lead to."""
        found = dict.fromkeys(filter(None, map(self.find, typed)))
        for name in (pending := list(found)):
            pending += (new := [each for each in dict.fromkeys(self.following(name)) if each not in found])
            found |= dict.fromkeys(new)
        return pending

    def endless(self, name: str) -> list[str] | None:
        """A chain from this action that comes back to one of its own, or is too long, as far as the step that does."""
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
        """Those that something in the game sets off or grants, and that so are given more than a sheet's values."""
        effects = (level for _, effect in effects_in(self._game) for _, level in walking.levels_of(effect))
        named = [name for each in effects for name in (*each.on.values(), *each.grants)]
        return frozenset(self.reached_from([*named, *led_to(self._actions.values())]))


chains_in = once_for_each(Chains)


def effects_in(game: Game) -> Iterator[tuple[str, Effect]]:
    """Its conditions and features, with their places."""
    for table, effects in (("conditions", game.conditions), ("features", game.features)):
        yield from ((f"game.{table}.{name}.", each) for name, each in effects.items() if isinstance(each, Effect))
