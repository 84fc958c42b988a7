"""Validation of games, actions and effects. A refusal names the key that is wrong."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from campaign.rulesets.games.actions import traversal
from campaign.rulesets.games.actions.plans import in_full
from campaign.rulesets.games.actions.traversal import Written
from campaign.rulesets.games.formulas import comparison_in, new_roll_in, number_in, parse_formula, reads_the_target
from campaign.rulesets.games.labels import VALUE
from campaign.rulesets.games.validation import errors
from campaign.rulesets.games.validation.chains import Chains, chains_in, effects_in
from campaign.rulesets.games.validation.errors import Flaw
from campaign.rulesets.games.validation.warnings import on_every_sheet, sheet_names
from campaign.rulesets.games.values import HIT_POINTS, require_no_circle
from campaign.rulesets.kit import Invalid, about_field, as_known, one_of, suggestion
from events.games.game import Action, BaseEffect, Game, Kinds


def check_actions(actions: Mapping[str, Action], game: Game, others: Mapping[str, Action], place: str = "") -> None:
    """Validate actions that go on a sheet beside its `others`. Without a `place`, a refusal's key has no prefix."""
    chains = Chains(game, {**others, **actions})
    for name, action in actions.items():
        at = place and f"{place}{name}."
        _read(traversal.in_action(action, at))
        _check_whole(action, game, chains, at, is_complete=True)
        _refuse(errors.in_chain(name, chains, at))


def check_effect(effect: BaseEffect, game: Game, place: str, actions: Mapping[str, Action] | None = None) -> None:
    """Validate an effect. `place` prefixes each key, and ends in a dot. `actions` are its bearer's own."""
    _check_effect(effect, game, Chains(game, actions) if actions else chains_in(game), place)


def check_game(game: Game) -> None:
    _require_distinct("game.derived", (*game.values, *game.derived))
    _require_distinct("game.tracks", (*game.resources, *game.tracks))
    _require_distinct("game.actions", game.actions)
    _require_distinct("game.conditions", game.conditions)
    _check_sheets(game)
    for name, action in game.actions.items():
        key = f"game.actions.{name}.like"
        if action.like and game.actions[one_of(action.like, game.actions, key)].like:
            raise _fault(key, "names an action that is itself like another. Name that other one.")
    # Parse every action's formulas first, since `in_full` reads the tests of the action that `like` names.
    for name, action in game.actions.items():
        _read(traversal.in_action(action, f"game.actions.{name}."))
    chains = chains_in(game)
    taken = chains.set_off.union(*(chains.reached_from(rest.then) for rest in game.rests.values() if rest.then))
    for name, action in game.actions.items():
        place = f"game.actions.{name}."
        _check_whole(action, game, chains, place, is_complete=not action.template or name in taken)
        _refuse(errors.in_chain(name, chains, place))
    for place, effect in effects_in(game):
        _check_effect(effect, game, chains, place)
    _check_references(game, [*game.resources, *game.tracks])


def _read(formulas: Iterable[Written]) -> None:
    """Refuse any formula that can't be parsed or that always fails, as by dividing by 0."""
    for each in formulas:
        with about_field(each.key):
            formula = comparison_in(str(each.text)).formula if each.sort == "test" else each.text
            (new_roll_in if each.sort == "roll" else number_in)(formula)
            errors.constant(formula)


def _check_whole(action: Action, game: Game, chains: Chains, place: str, *, is_complete: bool) -> None:
    whole = in_full(action, game, f"{place}like")
    shared = (Written(f"{place}damage.{kind}", formula, "roll") for kind, formula in whole.damage.items())
    for each in (*traversal.settings_of(action, place), *(() if whole.for_each_target else shared)):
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
    if action.effect:
        _check_effect(action.effect, game, chains, f"{place}effect.")
    for index, result in enumerate(action.results):
        if result.effect:
            _check_effect(result.effect, game, chains, f"{place}results[{index}].effect.")
    _refuse(errors.in_action(action, whole, game, place))
    if is_complete:
        _refuse(errors.lacking_in(action, whole, game, place))


def _check_effect(effect: BaseEffect, game: Game, chains: Chains, place: str) -> None:
    _read(traversal.in_effect(effect, place))
    _refuse(errors.in_effect(effect, game, chains, place))


def _check_sheets(game: Game) -> None:
    """Validate the values, resources and tracks that the game puts on every sheet."""
    known = sheet_names(game)
    for key, formula in _numbers_of(game):
        with about_field(key):
            if unknown := sorted(number_in(formula).names.difference(known)):
                raise Invalid(f"@{unknown[0]} is not among `values`. {suggestion(unknown[0], known)}")
        _refuse(errors.reading_shared(key, parse_formula(formula).names, game))
    require_no_circle(game)
    _read(on_every_sheet(game))
    for name, supply in game.resources.items():
        if supply.max is not None and (supply.shared or supply.start is not None):
            _read([Written(f"game.resources.{name}.max", supply.max, "number")])
    _refuse(errors.in_counters(game))
    others = (*HIT_POINTS, *game.values, *game.derived, *game.resources, *game.tracks)
    if game.wounds and game.wounds.name.casefold() in map(str.casefold, others):
        raise _fault("game.wounds.name", f"is {game.wounds.name}, which formulas read as something else. Rename one.")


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
        for partner in (group.beside.replace(VALUE, each) for each in group.values) if group.beside else ():
            _require_spelled(as_known(partner, values), values, f"game.groups.{name}.beside")
    kinds = game.kinds or Kinds()
    shown: dict[str, Iterable[str]] = {"card": game.card, "kinds.bonus": kinds.bonus, "kinds.hidden": kinds.hidden}
    shown |= {f"kinds.ticks[{at}].values": each.values for at, each in enumerate(kinds.ticks)}
    for key, names in shown.items():
        for value in names:
            _require_spelled(value, values, f"game.{key}")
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


def _refuse(found: Iterator[Flaw]) -> None:
    if flaw := next(found, None):
        raise _fault(*flaw)


def _fault(key: str, detail: str) -> Invalid:
    return Invalid(f"`{key}` {detail}", field=key)
