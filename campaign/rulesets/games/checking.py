"""Refusing a game or an action that can't be played, by the key that is wrong."""

from collections.abc import Collection, Iterable, Iterator

from msgspec import structs

from campaign import dice
from campaign.problems import Forbidden, Invalid
from campaign.rulesets.games.formulas import (
    ACTOR,
    TARGET,
    comparison_in,
    new_roll_in,
    number_in,
    reads_the_target,
    roll_in,
)
from campaign.rulesets.games.values import HIT_POINTS, require_no_circle
from campaign.wire.validation import about_field, as_known, one_of, suggestion
from events.games.game import Action, Game, Result

_GIVEN_BY_ACT = ("value", "modifier", "total")
_MOST_TESTS_OF_A_TARGET = 2


def in_full(action: Action, game: Game, field: str = "like") -> Action:
    """An action with all that it takes from the game's."""
    if action.like is None:
        return action
    base = in_full(game.actions[one_of(action.like, game.actions, field)], game)
    own = {name: value for name, value in structs.asdict(action).items() if value}
    whole = own | {"like": None, "values": base.values | action.values, "template": action.template}
    return structs.replace(base, **whole)


def check_action(action: Action, game: Game, place: str = "") -> set[str]:
    """Return the names that it reads. `place` goes before each key, and ends in a dot."""
    whole, read = in_full(action, game, f"{place}like"), set[str]()
    for key, notation, may_read_target in _formulas_of(whole, place):
        if reads_the_target(notation) and not may_read_target:
            raise _fault(key, "is the same for every target, so it can't read one. Use `damage_taken`, or a test.")
        read |= notation.names
    _require_distinct(f"{place}damage", whole.damage)
    for index, result in enumerate(whole.results):
        if result.has_tests and not whole.roll and (result.total or result.natural or result.shows):
            raise _fault(f"{place}roll", f"is missing, and the result {result.name} tests it. Add it.")
        if not result.has_tests and index + 1 < len(whole.results):
            raise _fault(f"{place}results[{index}]", "has no test, so none after it can come up. Put it last.")
    return read - {name.casefold() for name in (*whole.values, *whole.assumes)}


def _formulas_of(action: Action, place: str) -> Iterator[tuple[str, dice.Notation, bool]]:
    """Each with its key, and whether it may read a target."""
    rolls = {name: getattr(action, name) for name in ("roll", "with_advantage", "with_disadvantage")}
    yield from _parsed(place, rolls, may_read_target=True)
    yield from _parsed(place, {"heals": action.heals})
    yield from _parsed(f"{place}damage.", action.damage)
    for table in ("values", "assumes"):
        for name, formula in getattr(action, table).items():
            with about_field(key := f"{place}{table}.{name}"):
                notation = number_in(formula)
            yield key, notation, False
    for index, result in enumerate(action.results):
        at = f"{place}results[{index}]."
        yield from ((key, notation, True) for key, notation in _tests_of(result, at))
        yield from _parsed(at, {"heals": result.heals})
        yield from _parsed(f"{at}gain.", result.gain)
        yield from _parsed(f"{at}spend.", result.spend)


def _parsed(
    place: str, formulas: "dict[str, str | int | None] | dict[str, str | int]", *, may_read_target: bool = False
) -> Iterator[tuple[str, dice.Notation, bool]]:
    for name, formula in formulas.items():
        if formula is not None:
            with about_field(place + name):
                notation = new_roll_in(formula)
            yield place + name, notation, may_read_target


def _tests_of(result: Result, place: str) -> list[tuple[str, dice.Notation]]:
    tests, parsed = {"total": result.total, "natural": result.natural}, []
    for face, test in result.shows.items():
        if not (face.isascii() and face.removeprefix("-").isdigit()):
            raise _fault(f"{place}shows.{face}", 'is no face of a die. Write shows = { 6 = ">=2" }.')
        tests[f"shows.{face}"] = test
    for name, text in (tests | {"when": result.when}).items():
        if text:
            with about_field(place + name):
                parsed.append((place + name, number_in(text if name == "when" else comparison_in(text).formula)))
    return parsed


def require_no_prying(action: Action, game: Game) -> None:
    """A player's own formulas could spell out a foe's numbers, so they may do no more than test a roll against one."""
    rolls = [roll_in(each) for each in (action.roll, action.with_advantage, action.with_disadvantage) if each]
    tests = [test for result in action.results for _, test in _tests_of(result, "") if reads_the_target(test)]
    whole = in_full(action, game)
    is_the_targets = whole.rolled_by == "target" or (whole.roll and reads_the_target(roll_in(whole.roll)))
    if (
        any(map(reads_the_target, rolls))
        or (is_the_targets and (rolls or action.results or action.rolled_by))
        or len(tests) > _MOST_TESTS_OF_A_TARGET
        or not all(isinstance(test.tree, dice.tree.Name) for test in tests)
    ):
        raise Forbidden(
            "Only the game master may write an action that reads so much of a target's sheet. Ask them, or make it "
            "`like` one of the game's, or test it as in >=@target.AC."
        )


def check_game(game: Game) -> list[str]:
    """Return the names that its actions read but it doesn't define, which a sheet may still have."""
    _require_distinct("game.derived", (*game.values, *game.derived))
    _require_distinct("game.tracks", (*game.resources, *game.tracks))
    _require_distinct("game.actions", game.actions)
    held = [*game.resources, *game.tracks]
    known = {name.casefold() for name in (*game.values, *game.derived, *held, *HIT_POINTS)}
    for key, formula in _numbers_of(game):
        with about_field(key):
            if unknown := sorted(number_in(formula).names - known):
                raise Invalid(f"@{unknown[0]} is not among `values`. {suggestion(unknown[0], known)}")
    require_no_circle(game)
    with about_field("game.initiative"):
        read = set(new_roll_in(game.initiative).names if game.initiative else ())
    for name, action in game.actions.items():
        key = f"game.actions.{name}.like"
        if action.like and game.actions[one_of(action.like, game.actions, key)].like:
            raise _fault(key, "names an action that is itself like another. Name that other one.")
    for name, action in game.actions.items():
        read |= check_action(action, game, f"game.actions.{name}.")
    _check_references(game, held)
    return sorted({name.removeprefix(TARGET).removeprefix(ACTOR) for name in read} - known - set(_GIVEN_BY_ACT))


def _numbers_of(game: Game) -> Iterator[tuple[str, str | int]]:
    yield from ((f"game.derived.{name}", formula) for name, formula in game.derived.items())
    yield from ((f"game.resources.{name}.max", each.max) for name, each in game.resources.items() if each.max)
    yield from ((f"game.tracks.{name}.boxes", each.boxes) for name, each in game.tracks.items())
    if game.advancement and not isinstance(game.advancement.needs, tuple):
        yield "game.advancement.needs", game.advancement.needs


def _check_references(game: Game, held: Collection[str]) -> None:
    values = [*game.values, *game.derived]
    for name, group in game.groups.items():
        for value in group.values:
            _require_spelled(value, values, f"game.groups.{name}.values")
        if group.action:
            _require_spelled(group.action, game.actions, f"game.groups.{name}.action")
    if rule := game.advancement:
        _require_spelled(rule.resource, held, "game.advancement.resource")
        if rule.level or isinstance(rule.needs, tuple):
            _require_spelled(rule.level or "", values, "game.advancement.level")


def _require_spelled(name: str, known: Collection[str], key: str) -> None:
    if name not in known:
        fix = suggestion(as_known(name, known), known) if known else "Define it first."
        raise _fault(key, f"names {name or 'nothing'}, which this game doesn't define. {fix}")


def _require_distinct(key: str, names: Iterable[str]) -> None:
    seen: set[str] = set()
    for name in names:
        if name.casefold() in seen:
            raise _fault(f"{key}.{name}", "is defined twice, and letter case doesn't tell names apart. Rename one.")
        seen.add(name.casefold())


def _fault(key: str, detail: str) -> Invalid:
    return Invalid(f"`{key}` {detail}", field=key)
