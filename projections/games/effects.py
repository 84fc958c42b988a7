"""The effects that someone bears: the game's features and their own, their conditions, and the gear that they wear."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain, count
from typing import Literal, NamedTuple, TypeVar

from msgspec import Struct, msgpack, to_builtins
from msgspec.structs import replace

from events.games.effects import ConditionFixed, ConditionReleased, EffectDefined, EffectRemoved
from events.games.game import Action, BaseEffect, Effect, Game
from events.gear import ItemAdded, ItemEdited, ItemGiven, ItemMoved, ItemWorn
from events.ids import id_for, is_secret, name_in
from events.marks import Internal, OnSheet, Secret
from events.turns import ConditionBegan
from projections.conditions import WHEN_ENDED
from projections.encounter import WAITS_ON_A_TURN
from projections.fold import character_exists, fit, fold
from projections.games.sheet import game_in, sheet_of
from projections.gear import MAGIC
from projections.records import Record, record, shown, without
from projections.state import Character, Item, State
from projections.views.marked import Json
from projections.views.sight import Sight

T = TypeVar("T")
R = TypeVar("R")
Kind = Literal["condition", "feature", "gear", "reaction"]
Key = tuple[Kind, str]

AT_LEVEL, ACTION_LEVEL, ACTION_DIE = "at_level", "action_level", "action_die"
_MOST_CACHED, _MOST_BEARERS = 1024, 64
_REMINDER = Effect()

MAGIC.update(("effect", "actions"))


def cache_by_identity(work_out: Callable[[T], R]) -> Callable[[T], R]:
    """Cache a function of a game, an action or an effect by identity, since those never change and can't be hashed."""
    known: dict[int, tuple[T, R]] = {}

    def cached(thing: T) -> R:
        if (found := known.get(id(thing))) is None:
            if len(known) >= _MOST_CACHED:
                known.clear()
            # Holding the thing keeps its id from passing to another.
            found = known[id(thing)] = thing, work_out(thing)
        return found[1]

    return cached


class Fixed(Struct, frozen=True, omit_defaults=True):
    """What a condition took from its source."""

    numbers: dict[str, int] = {}
    effect: Effect | None = None
    reads_a_foe: bool = False
    more: BaseEffect | None = None
    actions: dict[str, Action] = {}


class OwnCondition(Struct, frozen=True, omit_defaults=True):
    effect: Effect
    by_player: bool = False


@record(
    "effects",
    of=Character,
    words={"features.*": "feature “{}”", "own_conditions.*": "own condition “{}”"},
)
class Effects(Record, frozen=True, kw_only=True):  # type: ignore[misc]
    """A character's own features and conditions, and the order in which they gained their effects."""

    features: Internal[dict[str, Effect]] = {}
    own_conditions: Internal[dict[str, OwnCondition]] = {}
    fixed: Internal[dict[str, Fixed]] = {}
    """What each condition took from its source, by the condition's id."""
    gained: Internal[list[Key]] = []
    """Effects in the order gained, up to the latest feature or gear. Later conditions follow in the sheet's order."""


_NONE = Effects()
_NOTHING_FIXED = Fixed()


def effects_record(source: State | Sight, character: str) -> Effects:
    return source.find(Effects, character) or _NONE


class Borne(Struct, frozen=True):
    """An effect as someone bears it. One with levels is borne once for itself, and once for each level reached."""

    name: str
    changes: BaseEffect
    kind: Kind
    id: str
    """The id of the condition on the sheet, the feature or the item. An included condition has its includer's."""
    root: str
    """The name that goes with `id`."""
    is_seen: bool
    """Whether the table sees the effect."""
    numbers: Mapping[str, int] = {}
    reads_a_foe: bool = False
    source: str | None = None
    is_foreign: bool = False
    """Whether it is from another's sheet, and so names none of the bearer's own actions."""
    level: int = 0
    """Which of the effect's levels this is, or -1 for what `more` adds."""
    more: BaseEffect | None = None


@cache_by_identity
def conditions_of(game: Game) -> dict[str, Effect]:
    """A game's conditions by their names in lower case, which is how sheets hold them."""
    return {
        name.lower(): Effect(text=each) if isinstance(each, str) else each for name, each in game.conditions.items()
    }


def definition_of(source: State | Sight, character: str, condition: str) -> Effect | None:
    """A condition's definition: the game's, or else the sheet's own."""
    return _defined(game_in(source), effects_record(source, character), condition)


def _defined(game: Game, held: Effects, condition: str) -> Effect | None:
    own = held.own_conditions.get(condition)
    return conditions_of(game).get(condition) or (own.effect if own else None)


# An item's traits are plain data. Equal ones are decoded once, so that what is cached about them stays valid.
_as_an_effect = lru_cache(_MOST_CACHED)(msgpack.Decoder(Effect).decode)
_as_actions = lru_cache(_MOST_CACHED)(msgpack.Decoder(dict[str, Action]).decode)


def lent_actions(source: State | Sight, character: Character, *, by_gear: bool = True) -> dict[str, Action]:
    """The actions that come with a character's conditions, and with the gear that they have at hand."""
    held, lent = effects_record(source, character.id), dict[str, Action]()
    for fixed in held.fixed.values():
        lent |= fixed.actions
    if by_gear and held.gained:
        lent |= {name: action for name, (_, action) in gear_actions(source, character).items()}
    return lent


def gear_actions(source: State | Sight, character: Character) -> dict[str, tuple[Item, Action]]:
    """The actions from a character's gear, each with its item. Equal ones count once. A taken name gets a number."""
    found, known = dict[str, tuple[Item, Action]](), None
    for kind, id in effects_record(source, character.id).gained:
        item = source.find(Item, id) if kind == "gear" else None
        if item and item.owner == character.id and _at_hand(item) and (_is_plain(item) or not character.party):
            known = known or {name.casefold(): it for name, it in sheet_of(source, character.id).actions.items()}
            for usual, action in _at_hand(item).items():
                names = chain([usual], (f"{usual} {number}" for number in count(2)))
                name = next(each for each in names if known.get(each.casefold(), action) == action)
                if name.casefold() not in known:
                    known[name.casefold()], found[name] = action, (item, action)
    return found


def _at_hand(item: Item) -> dict[str, Action]:
    """An item's usable actions. It must be worn, except for actions that use it up and templates they may lead to."""
    if item.place != "carried" or not (trait := item.true_traits.get("actions")):
        return {}
    actions = _as_actions(msgpack.encode(trait))
    if item.worn or not any(it.uses_up for it in actions.values()):
        return actions if item.worn else {}
    return {name: it for name, it in actions.items() if it.uses_up or it.template}


def _is_plain(item: Item) -> bool:
    return not item.hidden and item.true_name is None


class _Bearer(NamedTuple):
    """All that someone's effects depend on, besides the game and their `Effects` record."""

    is_member: bool
    is_open: bool
    conditions: tuple[tuple[str, int, str | None, bool], ...]
    """The id, level and source of each condition, and whether the source is someone else."""
    gear: tuple[tuple[str, str, bool, bytes], ...]
    """The id and name of each worn item that has an effect, whether the table knows it, and the effect."""


def _bearer(source: State | Sight, character: Character, held: Effects) -> _Bearer:
    gear, who = [], character.id
    for id in _gear_in(held):
        item = source.find(Item, id)
        if item and item.worn and item.owner == who:
            effect = item.secret_traits.get("effect") or item.traits.get("effect")
            gear += [] if effect is None else [(id, item.name, _is_plain(item), msgpack.encode(effect))]
    conditions = [(id, each.level, each.source, each.source != who) for id, each in character.conditions.items()]
    return _Bearer(character.party, character.party or not character.hidden, tuple(conditions), tuple(gear))


@cache_by_identity
def _gear_in(held: Effects) -> list[str]:
    return [id for kind, id in held.gained if kind == "gear"]


def effects_on(
    source: State | Sight,
    character: Character,
    also: Sequence[Borne] = (),
    ignored: Callable[[Borne], bool] | None = None,
) -> Sequence[Borne]:
    """The effects that work on a character, in the order gained. On the party, only those that the table sees work."""
    held, game = effects_record(source, character.id), game_in(source)
    if not (character.conditions or held.gained or game.features or also):
        return ()
    bearer = _bearer(source, character, held)
    return _working(game, held, bearer, also, ignored) if also or ignored else _cached_under(game)(held)(bearer)


@cache_by_identity
def _cached_under(game: Game) -> Callable[[Effects], Callable[[_Bearer], Sequence[Borne]]]:
    return cache_by_identity(lambda held: lru_cache(_MOST_BEARERS)(partial(_working, game, held)))


def _working(
    game: Game,
    held: Effects,
    bearer: _Bearer,
    also: Sequence[Borne] = (),
    ignored: Callable[[Borne], bool] | None = None,
) -> Sequence[Borne]:
    roots = [each for each in _roots(game, held, bearer) if each.is_seen or not bearer.is_member]
    if not (also or ignored or any(map(_bears_on_others, roots))):
        return roots
    borne = _with_included(game, held, [*roots, *also], ignored, frozenset())
    if immune := immunities(borne):
        return _with_included(game, held, [*roots, *also], ignored, immune)
    return borne


def _bears_on_others(borne: Borne) -> bool:
    """Whether an effect may add or cancel others. A secret condition may have an open namesake, and they count once."""
    effect = borne.changes
    return bool(
        effect.includes
        or effect.immune
        or borne.more
        or is_secret(borne.id)
        or (isinstance(effect, Effect) and effect.levels)
    )


def immunities(effects: Sequence[Borne]) -> frozenset[str]:
    return frozenset(name.lower() for each in effects for name in each.changes.immune)


def _roots(game: Game, held: Effects, bearer: _Bearer) -> Iterator[Borne]:
    """Yield the effects that the sheet itself holds, whether or not they work, without those that they include."""
    conditions, gear = {each[0]: each for each in bearer.conditions}, {each[0]: each for each in bearer.gear}
    for name, effect in game.features.items():
        yield Borne(name, effect, "feature", name, name, bearer.is_open)
    for kind, id in dict.fromkeys((*held.gained, *(("condition", id) for id in conditions))):
        if kind == "feature":
            yield Borne(id, held.features[id], "feature", id, id, bearer.is_member)
        elif kind == "gear" and id in gear:
            _, name, is_plain, magic = gear[id]
            yield Borne(name, _as_an_effect(magic), "gear", id, name, bearer.is_member and is_plain)
        elif kind == "condition" and id in conditions:
            _, level, source, is_anothers = conditions[id]
            name, fixed = name_in(id), held.fixed.get(id, _NOTHING_FIXED)
            own = _defined(game, held, name)
            defined = own if name in conditions_of(game) else fixed.effect or own
            yield Borne(
                name,
                defined or _REMINDER,
                "condition",
                id,
                name,
                bearer.is_open and not is_secret(id),
                {AT_LEVEL: level or 1, **fixed.numbers},
                fixed.reads_a_foe,
                source,
                is_foreign=bool(fixed.effect or fixed.more) and is_anothers,
                more=fixed.more,
            )


def _with_included(
    game: Game,
    held: Effects,
    roots: Sequence[Borne],
    ignored: Callable[[Borne], bool] | None,
    immune: frozenset[str],
) -> list[Borne]:
    """The effects with their levels and included conditions. Each counts once: if both open and secret, as open."""
    counted, found = set(immune), list[tuple[int, Borne]]()
    for place, root in sorted(enumerate(roots), key=lambda each: not each[1].is_seen):
        pending = [(root, root.kind == "condition")]
        while pending:
            borne, is_a_condition = pending.pop()
            if (is_a_condition and borne.name in counted) or (ignored and ignored(borne)):
                continue
            counted.update((borne.name,) if is_a_condition else ())
            for each in _with_levels(borne):
                found.append((place, each))
                for name in map(str.lower, reversed(each.changes.includes)):
                    effect = _defined(game, held, name) or _REMINDER
                    numbers = {**root.numbers, AT_LEVEL: 1}
                    pending.append((replace(root, name=name, changes=effect, numbers=numbers, more=None), True))
    found.sort(key=lambda each: each[0])
    return [each for _, each in found]


def _with_levels(borne: Borne) -> list[Borne]:
    levels = borne.changes.levels[: borne.numbers.get(AT_LEVEL, 1)] if isinstance(borne.changes, Effect) else ()
    further = [*enumerate(levels, 1), *([(-1, borne.more)] if borne.more else ())]
    return [borne, *(replace(borne, changes=each, level=at) for at, each in further)]


def _waits_on_a_turn(source: State | Sight, character: Character) -> bool:
    knows_all = not isinstance(source, Sight) or source.is_gm
    waiting = (each for each in effects_on(source, character) if each.is_seen or knows_all)
    return any("turn_start" in each.changes.on or "turn_end" in each.changes.on for each in waiting)


WAITS_ON_A_TURN.append(_waits_on_a_turn)


@shown(Effects, spread=True)
def whatever_is_defined(sight: Sight, held: Effects) -> OnSheet[Json]:
    own = {name: each.effect for name, each in held.own_conditions.items()}
    return {name: to_builtins(each) for name, each in (("features", held.features), ("own_conditions", own)) if each}


@shown(Character, words={"granted": None})
def granted(sight: Sight, character: Character) -> OnSheet[list[str] | None]:
    """The actions that a character's effects grant."""
    return list(dict.fromkeys(name for each in effects_on(sight, character) for name in each.changes.grants)) or None


@shown(Character, spread=True, words={"lent_actions": None, "condition_effects": None})
def what_is_lent(sight: Sight, character: Character) -> OnSheet[Json]:
    """The actions that gear and conditions bring, and the effect that each condition took from its source or action."""
    held = effects_record(sight, character.id)
    fixed = (
        ((name, held.fixed.get(id)) for name, id in sight.by_name(character.conditions).items()) if held.fixed else ()
    )
    effects = {name: each for name, it in fixed if it and (each := list(filter(None, (it.effect, it.more))))}
    lent = {"lent_actions": lent_actions(sight, character), "condition_effects": effects}
    return {name: to_builtins(each) for name, each in lent.items() if each}


@shown(Character, words={"dormant": None})
def dormant(sight: Sight, character: Character) -> Secret[Json | None]:
    """The conditions and items that would have an effect on a member of the party, if the table could see them."""
    held = effects_record(sight, character.id)
    if not (character.party and (character.conditions or held.gained)):
        return None
    roots = _roots(game_in(sight), held, _bearer(sight, character, held))
    idle = [each for each in roots if not each.is_seen and replace(each.changes, text=None) != _REMINDER]
    named = {id: name for name, id in sight.by_name(character.conditions).items()}
    kinds = {
        "conditions": [named[each.id] for each in idle if each.kind == "condition"],
        "items": [each.id for each in idle if each.kind == "gear"],
    }
    return {kind: ids for kind, ids in kinds.items() if ids} or None


fit(EffectDefined, ConditionReleased)(character_exists)


@fold(EffectDefined)
def define(state: State, event: EffectDefined) -> None:
    held = state.get(Effects, event.character)
    if event.kind == "condition":
        own = held.own_conditions | {event.name: OwnCondition(event.effect, event.by_player)}
        state.put(replace(held, own_conditions=own))
    else:
        gained = held.gained if event.name in held.features else _gaining(state, held, ("feature", event.name))
        state.put(replace(held, features=held.features | {event.name: event.effect}, gained=gained))


@fit(EffectRemoved)
def is_defined(state: State, event: EffectRemoved) -> bool:
    held = effects_record(state, event.character)
    return event.name in (held.features if event.kind == "feature" else held.own_conditions)


@fold(EffectRemoved)
def remove(state: State, event: EffectRemoved) -> None:
    held = state.get(Effects, event.character)
    if event.kind == "feature":
        gained = [each for each in held.gained if each != ("feature", event.name)]
        state.put(replace(held, features=without(held.features, event.name), gained=gained))
    else:
        state.put(replace(held, own_conditions=without(held.own_conditions, event.name)))


@fold(ItemWorn)
def put_on(state: State, event: ItemWorn) -> None:
    if event.worn:
        _take_up(state, event.owner, event.item)


@fold(ItemAdded, ItemGiven, ItemMoved, ItemEdited)
def come_to_hand(state: State, event: ItemAdded | ItemGiven | ItemMoved | ItemEdited) -> None:
    item = state.items[event.item]
    if (item.traits or item.secret_traits) and item.owner and not item.worn and _at_hand(item):
        _take_up(state, item.owner, item.id)


def _take_up(state: State, character: str, item: str) -> None:
    held = state.get(Effects, character)
    state.put(replace(held, gained=_gaining(state, held, ("gear", item))))


def _gaining(state: State, held: Effects, key: Key) -> list[Key]:
    """`held.gained` with `key` added last. Gear that has been taken off, given away or destroyed is dropped here."""
    items = filter(None, map(state.items.get, _gear_in(held)))
    in_use = {item.id for item in items if item.worn or (item.owner == held.id and _at_hand(item))}
    kept = [each for each in held.gained if each != key and (each[0] != "gear" or each[1] in in_use)]
    conditions: list[Key] = [("condition", id) for id in state.characters[held.id].conditions]
    return list(dict.fromkeys((*kept, *conditions, key)))


@fold(ConditionFixed)
def fix(state: State, event: ConditionFixed) -> None:
    held = state.get(Effects, event.character)
    fixed = Fixed(event.numbers, event.effect, event.reads_a_foe, event.more, event.actions)
    state.put(replace(held, fixed=held.fixed | {event.id: fixed}))


@fold(ConditionBegan)
def forget_the_secret(state: State, event: ConditionBegan) -> None:
    if event.continues == "secret":
        _forget(state, event.character, id_for(event.condition, secret=True))


def _forget(state: State, character: str, condition: str) -> None:
    held = effects_record(state, character)
    if condition in held.fixed or ("condition", condition) in held.gained:
        gained = [each for each in held.gained if each != ("condition", condition)]
        state.put(replace(held, fixed=without(held.fixed, condition), gained=gained))


WHEN_ENDED.append(_forget)
