"""A sheet's values under a game: its own, the game's, and those that follow from them."""

from contextlib import suppress
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from campaign.commands.roll import by_lower_case
from campaign.engine.scene import Scene
from campaign.problems import Invalid
from campaign.rulesets.games.formulas import Values, number_in, once_for_each, worked_out
from events.games.game import Game
from events.marks import OnSheet
from projections.games.sheet import NO_GAME, game_in
from projections.records import shown
from projections.state import Character
from projections.views.marked import Json
from projections.views.sight import Sight

Formulas = tuple[tuple[str, str | int], ...]
Pairs = tuple[tuple[str, int], ...]
HIT_POINTS = ("hp", "max_hp")


def in_working_order(game: Game) -> Formulas:
    """Each derived value after those that it reads."""
    spelled = {name.casefold(): (name, formula) for name, formula in game.derived.items()}
    reads = {name: sorted(number_in(formula).names) for name, (_, formula) in spelled.items()}
    try:
        order = list(TopologicalSorter(reads).static_order())
    except CycleError as error:
        circle = [spelled[name][0] for name in reversed(error.args[1])]
        field = f"game.derived.{circle[0]}"
        raise Invalid(f"`{field}` goes in a circle: {' reads '.join(circle)}. Break it.", field=field) from None
    return tuple(spelled[name] for name in order if name in spelled)


class _Sheet(NamedTuple):
    attributes: dict[str, int]
    """The game's values with the sheet's own, in the game's spelling."""
    derived: dict[str, int]
    values: dict[str, int]
    """Both, for formulas to read."""


class _Workings:
    """A game's formulas, and the sheets that they have lately given."""

    def __init__(self, game: Game) -> None:
        self._game, self._formulas = game, in_working_order(game)
        read = frozenset().union(*(number_in(formula).names for _, formula in self._formulas))
        self._counts_read = read - {name.casefold() for name in (*game.values, *game.derived)}
        self._none_held = dict.fromkeys(map(str.casefold, (*game.resources, *game.tracks)), 0)
        self._worked_out = lru_cache(maxsize=64)(self._work_out)

    def counts(self, character: Character) -> dict[str, int]:
        counts = self._none_held.copy()
        for name, resource in character.resources.items():
            counts[name.casefold()] = resource.current
        counts["hp"], counts["max_hp"] = character.hp, character.max_hp
        return counts

    def sheet(self, character: Character) -> _Sheet:
        """It is worked out again only if something that it reads has changed, which a wound seldom is."""
        read = self._counts_read
        counts = tuple(each for each in self.counts(character).items() if each[0] in read) if read else ()
        return self._worked_out(tuple(character.attributes.items()), counts)

    def _work_out(self, own: Pairs, counts: Pairs) -> _Sheet:
        """A sheet's own value wins over a formula. One that can't be worked out, as by dividing by 0, is left out."""
        spelled = {name.casefold(): name for name in self._game.values}
        attributes = self._game.values | {spelled.get(name.casefold(), name): value for name, value in own}
        values, derived = {**dict(counts), **by_lower_case(attributes)}, {}
        for name, formula in self._formulas:
            key = name.casefold()
            with suppress(Invalid):
                derived[name] = values[key] = values[key] if key in values else worked_out(formula, values)
        return _Sheet(attributes, derived, values)


_workings_of = once_for_each(_Workings)


def values_under(game: Game, character: Character) -> Values:
    workings = _workings_of(game)
    return workings.counts(character) | workings.sheet(character).values


def named_values(scene: Scene, character: Character) -> Values:
    return {} if (game := game_in(scene.state)) is NO_GAME else values_under(game, character)


def can_advance(game: Game, character: Character) -> bool:
    if not (rule := game.advancement) or not (held := character.resources.get(rule.resource)) or not held.current:
        return False
    values = values_under(game, character)
    if isinstance(rule.needs, tuple):
        level = values.get((rule.level or "").casefold(), 0)
        return level <= len(rule.needs) and held.current >= rule.needs[max(level, 1) - 1]
    with suppress(Invalid):
        return held.current >= worked_out(rule.needs, values)
    return False


@shown(Character, spread=True, words={"derived": None, "can_advance": None})
def under_the_game(sight: Sight, character: Character) -> OnSheet[Json]:
    if (game := game_in(sight)) is NO_GAME:
        return {}
    attributes, derived, _ = _workings_of(game).sheet(character)
    sheet: Json = {"attributes": dict(attributes), "derived": dict(derived)}
    return sheet | {"can_advance": True} if can_advance(game, character) else sheet
