"""Computing a sheet's values and resource maximums from its own numbers, the game's formulas and its effects."""

from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial
from graphlib import CycleError, TopologicalSorter
from operator import itemgetter
from typing import Literal, NamedTuple, TypeVar

from msgspec import msgpack, structs

from campaign.rulesets.games.formulas import Values, evaluate, names_in, number_in
from campaign.rulesets.kit import (
    Character,
    Invalid,
    Json,
    OnSheet,
    Scene,
    Sight,
    State,
    as_known,
    fold,
    limits,
    rests_on_nothing,
    shown,
)
from campaign.rulesets.kit.common import PROVIDERS, Provision, Resource, counted, provisions, set_max_hp
from campaign.rulesets.kit.dice import by_lower_case
from campaign.rulesets.kit.files import check_deadline
from events.games.effects import HitPointsFollowed
from events.games.game import Game, Supply, Track
from projections.games.effects import Borne, cache_by_identity, effects_on
from projections.games.sheet import NO_GAME, game_in

T = TypeVar("T")
Pairs = tuple[tuple[str, T], ...]
MAX_HP, DOWN = "max_hp", "down"
HIT_POINTS = ("hp", MAX_HP, DOWN)


def require_no_circle(game: Game) -> None:
    """Refuse a game whose derived values read each other in a cycle."""
    spelled = {name.casefold(): name for name in game.derived}
    reads = {name.casefold(): sorted(number_in(formula).names) for name, formula in game.derived.items()}
    try:
        TopologicalSorter(reads).prepare()
    except CycleError as error:
        circle = [spelled[name] for name in reversed(error.args[1])]
        field = f"game.derived.{circle[0]}"
        raise Invalid(f"`{field}` goes in a circle: {' reads '.join(circle)}. Break it.", field=field) from None


class Change(NamedTuple):
    """What one effect does to one value."""

    value: str
    how: Literal["set", "add", "at_least"]
    formula: str | int
    numbers: Pairs[int]
    effect: str


class Makeup(NamedTuple):
    """Where a value came from: its `base` without effects, and the amount that each effect gave."""

    base: int | None
    parts: list[tuple[Change, int]]


class WorkedSheet(NamedTuple):
    """A sheet's values and resource maximums, with the game's formulas and the sheet's effects applied."""

    attributes: dict[str, int]
    """The game's values with the sheet's own, in the game's spelling."""
    derived: dict[str, int]
    """The values that are computed, or that an effect has changed."""
    values: dict[str, int]
    """The attributes and the derived values by name in lower case, for formulas to read."""
    provisions: dict[str, Provision]
    """The bounds of each resource and track, by the name that the sheet has for it."""
    makeup: dict[str, Makeup]


class _Step(NamedTuple):
    """One thing to compute: a value that is derived or changed, or a resource."""

    name: str
    formula: str | int | None
    changes: tuple[Change, ...] = ()
    counter: Supply | Track | None = None

    @property
    def reads(self) -> frozenset[str]:
        start = self.counter.start if isinstance(self.counter, Supply) else None
        return names_in((self.formula, start, *(each.formula for each in self.changes)))


class _Workings:
    """A game's formulas in dependency order, for one set of effects, with a cache of the sheets that they gave."""

    def __init__(self, game: Game, changes: tuple[Change, ...], supplies: Pairs[Supply], only_maximums: bool) -> None:
        resources = [_Step(name, each.max, counter=each) for name, each in game.resources.items() if not each.shared]
        resources += [_Step(name, each.boxes, counter=each) for name, each in game.tracks.items()]
        resources += [_Step(name, each.max, counter=each) for name, each in supplies]
        values = {name.casefold(): _Step(name, formula) for name, formula in game.derived.items()}
        self._spelled = {name.casefold(): name for name in (*game.foe_values, *game.values)}
        for change in changes:
            key = change.value.casefold()
            step = values.get(key) or _Step(self._spelled.get(key, change.value), None)
            values[key] = step._replace(changes=(*step.changes, change))
        self._game, self._resources = game, [each.name for each in resources]
        every = [*resources, *values.values()]
        self._steps = _after_what_they_read(resources if only_maximums else [*values.values(), *resources], every)
        self._read = frozenset().union(*(step.reads for step in self._steps))
        self._read |= {MAX_HP} & {step.name.casefold() for step in self._steps}
        self._reads_hit_points = not self._read.isdisjoint(hit_point_names(game))
        self._worked_out = lru_cache(maxsize=2 * limits.AT_ONCE)(self._work_out)

    def sheet(self, character: Character) -> WorkedSheet:
        """Return a character's worked sheet, cached by what the formulas read, which a wound seldom changes."""
        read, written = self._read, character.resources
        hit_points: Pairs[int] = ()
        if self._reads_hit_points:
            unchanged = _hit_points(self._game, character) | {MAX_HP: character.max_hp - character.max_hp_from_effects}
            hit_points = tuple([each for each in unchanged.items() if each[0] in read])
        resources = tuple([(id, written[id] if id.casefold() in read else None) for id in written]) if written else ()
        # Encoded, sixty values are one key to hash and compare, where pairs would be sixty.
        return self._worked_out(msgpack.encode(character.attributes), hit_points, resources, character.party)

    def _work_out(
        self, encoded: bytes, hit_points: Pairs[int], resources: Pairs[Resource | None], is_a_member: bool
    ) -> WorkedSheet:
        """Compute a sheet. `resources` are all that the sheet stores, with None for one that no formula reads.

        A sheet's own value wins over a formula. A formula that fails, as by dividing by 0, is left out.
        """
        given = (*(() if is_a_member else self._game.foe_values.items()), *msgpack.decode(encoded).items())
        attributes = self._game.values | {self._spelled.get(name.casefold(), name): value for name, value in given}
        own, written = by_lower_case(attributes), dict(resources)
        hidden_by = {name.casefold() for name in (*attributes, *self._game.derived, *HIT_POINTS)}
        values = dict.fromkeys(map(str.casefold, self._resources), 0)
        values |= {id.casefold(): each.current for id, each in written.items() if counted(each, None) and each}
        values |= dict(hit_points) | dict(own)
        derived, found, makeup = {}, {}, {}
        for name, formula, changes, counter in self._steps:
            key = name.casefold()
            check_deadline()
            with suppress(Invalid):
                if counter is not None:
                    id, provision = as_known(name, written), _provision(counter, formula, values)
                    found[name] = id, provision
                    if (is_a_member or counter.foes_too) and key not in hidden_by:
                        values[key] = now.current if (now := counted(written.get(id), provision)) else 0
                    continue
                if formula is not None:
                    derived[name] = values[key] = own[key] if key in own else evaluate(formula, values)
                if changes and (made := _changed(key, changes, values)).parts:
                    name = name if formula is not None else as_known(name, attributes)
                    makeup[key] = made
                    derived[name] = values[key] = _total(made)
        derived = {name: value for name, value in derived.items() if name.casefold() not in makeup.keys() & {MAX_HP}}
        in_order = dict(found[name] for name in self._resources if name in found)
        return WorkedSheet(attributes, derived, {**own, **by_lower_case(derived)}, in_order, makeup)


def _provision(counter: Supply | Track, formula: str | int | None, values: Values) -> Provision:
    most = None if formula is None else min(max(0, evaluate(formula, values)), limits.NUMBER)
    if isinstance(counter, Track):
        return Provision(most, track=True, foes_too=counter.foes_too)
    start = None if counter.start is None else max(counter.min, evaluate(counter.start, values))
    start = start if start is None or most is None else min(start, most)
    return Provision(most, min=counter.min, start=start, foes_too=counter.foes_too)


def as_it_begins(shared: Supply) -> Provision:
    """Return the bounds and the start of a resource that the party shares. Its formulas read no sheet."""
    return _provision(shared, shared.max, {})


def _changed(key: str, changes: Sequence[Change], values: dict[str, int]) -> Makeup:
    """Change a value: the highest `set` replaces it, every `add` counts, and the highest `at_least` tops it up."""

    def amounts(how: str, so_far: dict[str, int]) -> Iterator[tuple[Change, int]]:
        for change in (each for each in changes if each.how == how):
            with suppress(Invalid):
                yield change, evaluate(change.formula, ChainMap(dict(change.numbers), so_far, values))

    highest = max(amounts("set", {}), key=itemgetter(1), default=None)
    made = Makeup(values.get(key), [*filter(None, [highest]), *amounts("add", {})])
    total = _total(made)
    if (least := max(amounts("at_least", {key: total}), key=itemgetter(1), default=None)) and least[1] > total:
        made.parts.append((least[0], least[1] - total))
    return made


def _total(makeup: Makeup) -> int:
    is_set = any(change.how == "set" for change, _ in makeup.parts)
    total = (0 if is_set else makeup.base or 0) + sum(amount for _, amount in makeup.parts)
    return max(-limits.NUMBER, min(total, limits.NUMBER))


def _after_what_they_read(wanted: list[_Step], every: list[_Step]) -> list[_Step]:
    """Sort the wanted steps after the steps that they read. A step in a cycle reads the value as it was stored."""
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
            stack += [(step, True), *((by_name[name], False) for name in sorted(step.reads) if name in by_name)]
    return ordered


def hit_point_names(game: Game) -> tuple[str, ...]:
    return (*HIT_POINTS, game.wounds.name.casefold()) if game.wounds else HIT_POINTS


def _hit_points(game: Game, character: Character) -> dict[str, int]:
    amounts = character.hp, character.max_hp, int(not character.hp), character.max_hp - character.hp
    return dict(zip(hit_point_names(game), amounts, strict=False))


@cache_by_identity
def _workings_of(game: Game) -> Callable[[Sequence[Borne]], Callable[[bool], _Workings]]:
    """Return a cache of workings, by effects and then by `only_maximums`. Effects with the same changes share one."""
    shared = lru_cache(maxsize=256)(partial(_Workings, game))
    return cache_by_identity(lambda effects: cache(partial(shared, changes_by(effects), supplies_by(effects))))


def changes_by(effects: Sequence[Borne]) -> tuple[Change, ...]:
    """Return the changes that effects make to values."""
    return tuple(
        Change(name, how, formula, () if isinstance(formula, int) else tuple(each.numbers.items()), each.root)
        for each in effects
        if each.changes.changed_values
        for how in ("set", "add", "at_least")
        for name, formula in getattr(each.changes, how).items()
    )


def supplies_by(effects: Sequence[Borne]) -> Pairs[Supply]:
    """Return the resources that effects give. Of two with one name, the later counts."""
    given = {
        name: supply for each in effects if each.changes.resources for name, supply in each.changes.resources.items()
    }
    return tuple((name, structs.replace(supply, foes_too=True)) for name, supply in given.items())


def worked_sheet(game: Game, character: Character, effects: Sequence[Borne]) -> WorkedSheet:
    """Return a sheet's values as they count, and where each came from. This is the only way to compute them."""
    return _workings_of(game)(effects)(False).sheet(character)


@cache_by_identity
def _provides_for_foes(game: Game) -> bool:
    return any(each.foes_too for counters in (game.resources, game.tracks) for each in counters.values())


def provided(source: State | Sight, character: Character, as_a_member: bool) -> Mapping[str, Provision]:
    """Return the resources that the game and effects give a sheet. Folds call this, so it computes only maximums."""
    game, effects = game_in(source), effects_on(source, character)
    is_provided_for = (game.resources or game.tracks) and (as_a_member or _provides_for_foes(game))
    if not (is_provided_for or (effects and supplies_by(effects))):
        return {}
    return _of_use_to(_workings_of(game)(effects)(True).sheet(character).provisions, is_a_member=as_a_member)


PROVIDERS.append(provided)


def _of_use_to(given: dict[str, Provision], *, is_a_member: bool) -> dict[str, Provision]:
    return given if is_a_member else {id: each for id, each in given.items() if each.foes_too}


def values_under(game: Game, character: Character, effects: Sequence[Borne] = ()) -> Values:
    """Return all that formulas can read on a sheet under these effects: resources, hit points and values."""
    sheet = worked_sheet(game, character, effects)
    given, written = _of_use_to(sheet.provisions, is_a_member=character.party), character.resources
    counts = dict.fromkeys(map(str.casefold, sheet.provisions), 0)
    for id in {**given, **written}:
        counts[id.casefold()] = now.current if (now := counted(written.get(id), given.get(id))) else 0
    return counts | _hit_points(game, character) | sheet.values


def named_values(scene: Scene, character: Character) -> Values:
    return {} if (game := game_in(scene.state)) is NO_GAME else values_under(game, character)


def changed_values(game: Game, character: Character, effects: Sequence[Borne]) -> Values:
    """Return the values to lay over a sheet's plain ones, or nothing if its effects change none."""
    is_changed = any(each.changes.changed_values or each.changes.resources for each in effects)
    return values_under(game, character, effects) if is_changed else {}


@cache_by_identity
def sources_under(game: Game) -> Callable[[frozenset[str]], frozenset[str]]:
    """Return a function that extends a set of names with all the values that they are derived from."""
    every = [_Step(name, formula) for name, formula in game.derived.items()]

    @lru_cache(maxsize=1024)
    def sources(names: frozenset[str]) -> frozenset[str]:
        steps = _after_what_they_read([step for step in every if step.name.casefold() in names], every)
        return names.union(*(step.reads for step in steps))

    return sources


def prepare_sheet(scene: Scene, character: Character) -> None:
    """Compute a sheet ahead of use, to warm the caches."""
    if (game := game_in(scene.state)) is not NO_GAME:
        worked_sheet(game, character, effects_on(scene.state, character))
        provisions(scene.state, character)


def _hit_points_from(state: State, character: Character) -> tuple[int, int]:
    """Return what effects add to maximum hit points, which stay 1 or more, and how much conditions have taken off."""
    effects = effects_on(state, character)
    if not any(name.casefold() == MAX_HP for each in effects for name in each.changes.changed_values):
        return 0, 0
    if (made := worked_sheet(game_in(state), character, effects).makeup.get(MAX_HP)) is None:
        return 0, 0
    base, conditions = made.base or 0, {each.root for each in effects if each.kind == "condition"}
    others = [
        (change, amount)
        for change, amount in made.parts
        if change.effect not in conditions or amount >= (base if change.how == "set" else 0)
    ]
    most = max(1, _total(made))
    return most - base, max(0, _total(made._replace(parts=others)) - most)


def follow_hit_points(scene: Scene, character: Character, *, is_counted: bool = False) -> None:
    """Record that effects have changed a character's maximum hit points, if they have.

    `is_counted` says that the sheet's numbers include the change already.
    """
    if _hit_points_from(scene.state, character) != (character.max_hp_from_effects, character.max_hp_sapped):
        scene.record(HitPointsFollowed(character=character.id, is_counted=is_counted))


rests_on_nothing(HitPointsFollowed)


@fold(HitPointsFollowed)
def move_the_maximum(state: State, event: HitPointsFollowed) -> None:
    """Apply effects to maximum hit points. Current ones move too, but a condition that lowers it only caps them."""
    if (character := state.characters.get(event.character)) is None:
        return
    added, sapped = _hit_points_from(state, character)
    by, more_sapped = added - character.max_hp_from_effects, sapped - character.max_hp_sapped
    if by or more_sapped:
        state.edit(character).max_hp_from_effects, character.max_hp_sapped = added, sapped
        if not event.is_counted:
            most = max(1, character.max_hp + by)
            set_max_hp(character, max(1, most + more_sapped))
            character.hp, character.max_hp = min(character.hp, most), most


def can_advance(game: Game, character: Character) -> bool:
    if not (rule := game.advancement) or not (earned := character.resources.get(rule.resource)) or not earned.current:
        return False
    values, held = values_under(game, character), earned.current
    if isinstance(rule.needs, tuple):
        level = values.get((rule.level or "").casefold(), 0)
        return level <= len(rule.needs) and held >= rule.needs[max(level, 1) - 1]
    with suppress(Invalid):
        return held >= evaluate(rule.needs, values)
    return False


def when_full(scene: Scene, name: str) -> str | None:
    """Return what the game says happens when this track is full, if anything."""
    tracks = game_in(scene.state).tracks
    return track.full if (track := tracks.get(as_known(name, tracks))) else None


@shown(Character, spread=True, words={"derived": None, "can_advance": None})
def under_the_game(sight: Sight, character: Character) -> OnSheet[Json]:
    """Add the game's attributes, the derived values and `can_advance` to the view of a sheet."""
    game, effects = game_in(sight), effects_on(sight, character)
    if game is NO_GAME and not changes_by(effects):
        return {}
    worked = worked_sheet(game, character, effects)
    sheet: Json = {"attributes": dict(worked.attributes), "derived": dict(worked.derived)}
    return sheet | {"can_advance": True} if can_advance(game, character) else sheet
