"""A sheet's values under a game: its own, the game's, and what follows from them, its resources' maximums too."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache, partial
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple, TypeVar

from campaign import limits
from campaign.clock import check_deadline
from campaign.commands.roll import by_lower_case
from campaign.engine.scene import Scene
from campaign.problems import Invalid
from campaign.rulesets.games.formulas import Values, number_in, once_for_each, worked_out
from campaign.wire.validation import as_known
from events.games.game import Game
from events.marks import OnSheet
from projections.games.sheet import NO_GAME, game_in
from projections.records import shown
from projections.resources import PROVIDERS, Provision, counted, provisions
from projections.state import Character, Resource, State
from projections.views.marked import Json
from projections.views.sight import Sight

T = TypeVar("T")
Pairs = tuple[tuple[str, T], ...]
HIT_POINTS = ("hp", "max_hp")


def require_no_circle(game: Game) -> None:
    spelled = {name.casefold(): name for name in game.derived}
    reads = {name.casefold(): sorted(number_in(formula).names) for name, formula in game.derived.items()}
    try:
        TopologicalSorter(reads).prepare()
    except CycleError as error:
        circle = [spelled[name] for name in reversed(error.args[1])]
        field = f"game.derived.{circle[0]}"
        raise Invalid(f"`{field}` goes in a circle: {' reads '.join(circle)}. Break it.", field=field) from None


class _Sheet(NamedTuple):
    attributes: dict[str, int]
    """The game's values with the sheet's own, in the game's spelling."""
    derived: dict[str, int]
    values: dict[str, int]
    """Both in lower case, for formulas to read."""
    provisions: dict[str, Provision]
    """By the names that the sheet has for them."""


class _Step(NamedTuple):
    """A derived value, or the maximum of a resource."""

    name: str
    formula: str | int | None
    is_resource: bool = False
    is_track: bool = False


class _Workings:
    """Some of a game's formulas with all that they read, and the sheets that they have lately given."""

    def __init__(self, game: Game, *, only_maximums: bool) -> None:
        resources = [_Step(name, each.max, is_resource=True) for name, each in game.resources.items()]
        resources += [_Step(name, each.boxes, is_resource=True, is_track=True) for name, each in game.tracks.items()]
        derived = [_Step(*each) for each in game.derived.items()]
        self._game, self._resources = game, [each.name for each in resources]
        self._steps = _after_what_they_read(resources if only_maximums else derived + resources, resources + derived)
        self._read = frozenset().union(*map(_names_read, self._steps))
        self._reads_hit_points = not self._read.isdisjoint(HIT_POINTS)
        self._worked_out = lru_cache(maxsize=2 * limits.AT_ONCE)(self._work_out)

    def sheet(self, character: Character) -> _Sheet:
        """It is worked out again only if something that it reads has changed, which a wound seldom is."""
        read, written = self._read, character.resources
        hit_points = tuple(_hit_points(character).items()) if self._reads_hit_points else ()
        resources = tuple([(id, written[id] if id.casefold() in read else None) for id in written]) if written else ()
        return self._worked_out(tuple(character.attributes.items()), hit_points, resources, character.party)

    def _work_out(
        self, given: Pairs[int], hit_points: Pairs[int], resources: Pairs[Resource | None], is_provided_for: bool
    ) -> _Sheet:
        """`resources` are all that the sheet has written, with None for one that no formula reads.

        A sheet's own value wins over a formula. One that can't be worked out, as by dividing by 0, is left out.
        """
        spelled = {name.casefold(): name for name in self._game.values}
        attributes = self._game.values | {spelled.get(name.casefold(), name): value for name, value in given}
        own, written = by_lower_case(attributes), dict(resources)
        hidden_by = {name.casefold() for name in (*attributes, *self._game.derived, *HIT_POINTS)}
        values = dict.fromkeys(map(str.casefold, self._resources), 0)
        values |= {id.casefold(): each.current for id, each in written.items() if counted(each, None) and each}
        values |= dict(hit_points) | dict(own)
        derived, found = {}, {}
        for name, formula, is_resource, is_track in self._steps:
            key = name.casefold()
            check_deadline()
            with suppress(Invalid):
                if not is_resource:
                    derived[name] = values[key] = own[key] if key in own else worked_out(formula or 0, values)
                    continue
                most = None if formula is None else min(max(0, worked_out(formula, values)), limits.NUMBER)
                id, provision = as_known(name, written), Provision(most, is_track)
                found[name] = id, provision
                if is_provided_for and key not in hidden_by:
                    values[key] = now.current if (now := counted(written.get(id), provision)) else 0
        in_order = dict(found[name] for name in self._resources if name in found)
        return _Sheet(attributes, derived, {**own, **by_lower_case(derived)}, in_order)


def _names_read(step: _Step) -> frozenset[str]:
    return frozenset() if step.formula is None else number_in(step.formula).names


def _after_what_they_read(wanted: list[_Step], every: list[_Step]) -> list[_Step]:
    """With the steps that they read, first. A maximum in a circle reads the resource as it was last written."""
    by_name = {step.name.casefold(): step for step in every}
    ordered: list[_Step] = []
    begun: set[_Step] = set()
    stack = [(step, False) for step in reversed(wanted)]
    while stack:
        step, is_ready = stack.pop()
        if is_ready:
            ordered.append(step)
        elif step not in begun:
            begun.add(step)
            stack += [(step, True), *((by_name[name], False) for name in sorted(_names_read(step)) if name in by_name)]
    return ordered


def _hit_points(character: Character) -> dict[str, int]:
    return dict(zip(HIT_POINTS, (character.hp, character.max_hp), strict=True))


_all_of = once_for_each(partial(_Workings, only_maximums=False))
_maximums_of = once_for_each(partial(_Workings, only_maximums=True))


def provided(source: State | Sight, character: Character) -> Mapping[str, Provision]:
    """What the game gives such a sheet. Folds ask, so it works out no more than the maximums need."""
    game = game_in(source)
    return _maximums_of(game).sheet(character).provisions if game.resources or game.tracks else {}


PROVIDERS.append(provided)


def values_under(game: Game, character: Character) -> Values:
    sheet = _all_of(game).sheet(character)
    given, written = sheet.provisions if character.party else {}, character.resources
    counts = dict.fromkeys(map(str.casefold, sheet.provisions), 0)
    for id in {**given, **written}:
        counts[id.casefold()] = now.current if (now := counted(written.get(id), given.get(id))) else 0
    return counts | _hit_points(character) | sheet.values


def named_values(scene: Scene, character: Character) -> Values:
    return {} if (game := game_in(scene.state)) is NO_GAME else values_under(game, character)


def prepare_sheet(scene: Scene, character: Character) -> None:
    if (game := game_in(scene.state)) is not NO_GAME:
        _all_of(game).sheet(character)
        provisions(scene.state, character)


def can_advance(game: Game, character: Character) -> bool:
    if not (rule := game.advancement) or not (earned := character.resources.get(rule.resource)) or not earned.current:
        return False
    values, held = values_under(game, character), earned.current
    if isinstance(rule.needs, tuple):
        level = values.get((rule.level or "").casefold(), 0)
        return level <= len(rule.needs) and held >= rule.needs[max(level, 1) - 1]
    with suppress(Invalid):
        return held >= worked_out(rule.needs, values)
    return False


def when_full(scene: Scene, name: str) -> str | None:
    tracks = game_in(scene.state).tracks
    return track.full if (track := tracks.get(as_known(name, tracks))) else None


@shown(Character, spread=True, words={"derived": None, "can_advance": None})
def under_the_game(sight: Sight, character: Character) -> OnSheet[Json]:
    if (game := game_in(sight)) is NO_GAME:
        return {}
    attributes, derived, *_ = _all_of(game).sheet(character)
    sheet: Json = {"attributes": dict(attributes), "derived": dict(derived)}
    return sheet | {"can_advance": True} if can_advance(game, character) else sheet
