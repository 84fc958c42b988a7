"""Refusing a game or an action that can't be played, by the key that is wrong."""

from collections.abc import Collection, Iterable, Iterator

from campaign.problems import Invalid
from campaign.rulesets.games import walking
from campaign.rulesets.games.formulas import (
    ACTOR,
    SOURCE,
    TARGET,
    comparison_in,
    new_roll_in,
    number_in,
    reads_the_target,
)
from campaign.rulesets.games.plans import in_full, is_a_fact
from campaign.rulesets.games.values import hit_point_names, require_no_circle
from campaign.rulesets.games.walking import Written
from campaign.wire.validation import about_field, as_known, one_of, suggestion
from events.games.game import Action, BaseEffect, Game
from projections.games.effects import AT_LEVEL

_GIVEN_BY_ACT = ("value", "modifier", "total", "damage", "previous", AT_LEVEL)


def _read(formulas: Iterable[Written]) -> set[str]:
    """Refuse any that can't be read, and return the names in them all."""
    names: set[str] = set()
    for each in formulas:
        with about_field(each.key):
            if each.sort == "roll":
                new_roll_in(each.text)
            else:
                number_in(comparison_in(str(each.text)).formula if each.sort == "test" else each.text)
        names |= each.names
    return names


def check_action(action: Action, game: Game, place: str = "") -> set[str]:
    """Return the names that it reads. `place` goes before each key, and ends in a dot."""
    _read(walking.in_action(action, place))
    whole = in_full(action, game, f"{place}like")
    read = _read(walking.in_action(whole, place))
    shared = (
        ()
        if whole.for_each_target
        else (it for it in walking.damage_of(whole, place) if it.key.startswith(f"{place}damage."))
    )
    for each in (*walking.settings_of(whole, place), *shared):
        if reads_the_target(each.names):
            raise _fault(
                each.key, "is the same for every target, so it can't read one. Use a test, or a result's `damage`."
            )
    _require_distinct(f"{place}damage", whole.damage)
    for index, result in enumerate(whole.results):
        for face in result.shows:
            if not (face.isascii() and face.removeprefix("-").isdigit()):
                raise _fault(
                    f"{place}results[{index}].shows.{face}", 'is no face of a die. Write shows = { 6 = ">=2" }.'
                )
        if result.has_tests and not whole.roll and (result.total or result.natural or result.shows):
            raise _fault(f"{place}roll", f"is missing, and the result {result.name} tests it. Add it.")
        if not result.has_tests and index + 1 < len(whole.results):
            raise _fault(f"{place}results[{index}]", "has no test, so none after it can come up. Put it last.")
    if whole.effect:
        read |= check_effect(whole.effect, game, f"{place}effect.")
    own = {name.casefold() for name in (*whole.values, *whole.assumes)}
    return {name for name in read - own if not is_a_fact(name, whole)}


def check_effect(effect: BaseEffect, game: Game, place: str) -> set[str]:
    """Return the names that it reads."""
    return _read(walking.in_effect(effect, place))


def check_game(game: Game) -> list[str]:
    """Return the names that its actions read but it doesn't define, which a sheet may still have."""
    _require_distinct("game.derived", (*game.values, *game.derived))
    _require_distinct("game.tracks", (*game.resources, *game.tracks))
    _require_distinct("game.actions", game.actions)
    held = [*game.resources, *game.tracks]
    known = {name.casefold() for name in (*game.values, *game.derived, *held, *hit_point_names(game))}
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
    for table in ("conditions", "features"):
        for name, effect in getattr(game, table).items():
            read |= set() if isinstance(effect, str) else check_effect(effect, game, f"game.{table}.{name}.")
    _check_references(game, held)
    return sorted(
        {name.removeprefix(TARGET).removeprefix(ACTOR).removeprefix(SOURCE) for name in read}
        - known
        - set(_GIVEN_BY_ACT)
    )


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
