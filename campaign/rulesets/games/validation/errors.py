"""Finding the flaws of an action or an effect: keys that parse, but can never work in play."""

from collections.abc import Collection, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from campaign.rulesets.games.actions import traversal
from campaign.rulesets.games.actions.costs import LEVEL
from campaign.rulesets.games.actions.effects import guards
from campaign.rulesets.games.actions.participants import shared_in
from campaign.rulesets.games.actions.plans import COVERED, is_a_fact
from campaign.rulesets.games.actions.traversal import Written
from campaign.rulesets.games.formulas import ACTOR, SOURCE, TARGET, dice_in, evaluate, names_in, parse_formula
from campaign.rulesets.games.validation.chains import Chains
from campaign.rulesets.games.validation.warnings import GIVEN, sheet_names
from campaign.rulesets.games.values import MAX_HP, hit_point_names
from campaign.rulesets.kit import limits
from events.games.game import Action, BaseEffect, Effect, Game, Result
from projections.games.effects import conditions_of


class Flaw(NamedTuple):
    key: str
    detail: str
    """The rest of a sentence that begins with the key."""


def constant(formula: str | int | None) -> int | None:
    """Return a formula's value, or None if it reads a name or rolls dice."""
    return None if formula is None or parse_formula(formula).names or dice_in(formula) else evaluate(formula, {})


def in_action(own: Action, whole: Action, game: Game, place: str) -> Iterator[Flaw]:
    """Yield the flaws that an action has however it is used. Only its `own` keys are blamed, not inherited ones."""
    yield from _in_named_dice(own, whole, place)
    yield from _read_too_soon(own, whole, game, place)
    for index, result in enumerate(own.results):
        yield from _in_result(result, game, f"{place}results[{index}].")
    if own.rerolls and (most := constant(own.rerolls.most)) is not None and most < 1:
        yield Flaw(f"{place}rerolls.most", "lets no die be thrown again. Make it 1 or more, or leave it out.")
    if own.pool and not any(COVERED in names_in([result.when]) for result in whole.results):
        yield Flaw(f"{place}pool", f'decides nothing. Give a result when = "@{COVERED}".')
    fewest = int(whole.only_self or whole.rolled_by == "target")
    if (most := constant(whole.most_targets)) is not None and most < fewest:
        yield Flaw(f"{place}most_targets", f"is too few for it ever to be taken. Make it {fewest} or more.")
    for key in ("on", "grants", "ends") if own.effect and not whole.sustained_by else ():
        if getattr(own.effect, key):
            yield Flaw(f"{place}effect.{key}", "does nothing in an effect that lasts one action. Give a `condition`.")


def lacking_in(own: Action, whole: Action, game: Game, place: str) -> Iterator[Flaw]:
    """Yield a flaw for each key that needs another beside it. A template may leave that to actions `like` it."""
    if own.damage and whole.results and all(result.deals == "none" for result in whole.results):
        yield Flaw(f"{place}damage", 'is never dealt, since no result deals it. Give one deals = "full".')
    for key in () if whole.reaction else ("effect", "rerolls", "answers", "after"):
        if getattr(whole, key) and not {"effect": whole.sustained_by, "answers": own.template}.get(key):
            yield Flaw(place + key, 'is only for a reaction. Add reaction = "targeted" or "acting".')
    for table in () if whole.level else ("cost", "marks"):
        for name in (name for name in getattr(whole, table) if LEVEL in name):
            yield Flaw(f"{place}{table}.{name}", "is by level, and the action takes none. Add its lowest `level`.")
    if whole.roll:
        return
    if whole.dice:
        yield Flaw(f"{place}dice", "are thrown only for a roll. Add a `roll` that reads them.")
    formulas = chain(
        traversal.in_action(own, place), traversal.in_effect(own.effect or BaseEffect(), f"{place}effect.")
    )
    for key, name in _facts_in(formulas, whole, game):
        yield Flaw(key, f"reads @{name} from the dice, and the action has no `roll`. Add one.")


def _in_named_dice(own: Action, whole: Action, place: str) -> Iterator[Flaw]:
    taken = {*GIVEN, "total", "roll", *map(str.casefold, (*whole.values, *whole.assumes))}
    for name in whole.dice if own.dice or own.values or own.assumes else ():
        key = name.casefold()
        if key in taken or key.startswith((ACTOR, TARGET, SOURCE)) or "shows " in key:
            yield Flaw(f"{place}dice.{name}", "has a name that already means something else here. Rename it.")
        taken.add(key)


def _facts_in(formulas: Iterator[Written], whole: Action, game: Game) -> Iterator[tuple[str, str]]:
    """Yield the key and name of each read of a fact about the dice, unless the sheet or the action has such a value."""
    values = {name.casefold() for name in whole.values}
    for each in formulas:
        names = sorted(each.names.difference(sheet_names(game), values))
        yield from ((each.key, name) for name in names if is_a_fact(name, whole))


def _read_too_soon(own: Action, whole: Action, game: Game, place: str) -> Iterator[Flaw]:
    fix = "Read it in a result, or in `damage`."
    for key, name in _facts_in(traversal.settings_of(own, place), whole, game):
        yield Flaw(key, f"is worked out apart from the dice, so it can't read @{name}. {fix}")
    for key, name in _facts_in(traversal.rolls_of(own, place), whole, game):
        if name == "total" or not whole.dice or key.startswith(f"{place}dice."):
            yield Flaw(key, f"reads @{name} before those dice have fallen. {fix}")


def _in_result(result: Result, game: Game, place: str) -> Iterator[Flaw]:
    keys = ("rounds", "until", "minutes", "hours", "level", "raises", "saps")
    given = [key for key in keys if getattr(result, key) is not None]
    if result.effect and not result.condition:
        yield Flaw(f"{place}effect", "is what its condition does, and this result gives none. Add its `condition`.")
    if given and not result.condition:
        yield Flaw(place + given[0], "is about a condition, and this result gives none. Add its `condition`.")
    spans = [key for key in given if key in keys[:4]]
    if len(spans) > 1 and spans != ["minutes", "hours"]:
        yield Flaw(place + spans[1], f"is a second duration beside `{spans[0]}`. Keep one.")
    condition = conditions_of(game).get((result.condition or "").lower())
    if condition and not condition.highest_level and (levels := given[len(spans) :]):
        yield Flaw(place + levels[0], f"does nothing, since {result.condition} has no levels. Give it a `max_level`.")
    for table in ("gain", "spend"):
        for name in (name for name in getattr(result, table) if LEVEL in name):
            yield Flaw(f"{place}{table}.{name}", "can't go by level, as only `cost` and `marks` do. Name one resource.")


def in_chain(name: str, chains: Chains, place: str) -> Iterator[Flaw]:
    """Yield a flaw if the action's follow-ups loop or go too deep."""
    if not (found := chains.endless(name)):
        return
    index = next(at for at, it in enumerate(chains.whole(name).results) if it.then and chains.find(it.then) == found[1])
    key, path = f"{place}results[{index}].then", " leads to ".join(found)
    if found[-1] in found[:-1]:
        yield Flaw(key, f"goes in a circle: {path}. Break it.")
    else:
        yield Flaw(key, f"goes more than {limits.CHAIN} deep: {path}. Shorten it.")


def in_effect(effect: BaseEffect, game: Game, chains: Chains, place: str) -> Iterator[Flaw]:
    if isinstance(effect, Effect) and effect.max_level and effect.max_level < len(effect.levels):
        yield Flaw(f"{place}max_level", "is below the last of its `levels`, which is never reached. Leave it out.")
    for at, level in traversal.levels_of(effect, place):
        for table in ("set", "add", "at_least"):
            yield from _in_values(getattr(level, table), game, f"{at}{table}.")
        yield from _in_changes(level, at)
        reached = chains.reached_from(level.on["damaged"]) if "damaged" in level.on else ()
        if harmful := next((name for name in reached if name in chains.harmful), None):
            detail = f"sets off {harmful}, which would damage its bearer again. Use another moment, or `weakness`."
            yield Flaw(f"{at}on.damaged", detail)


def _in_values(formulas: Mapping[str, str | int], game: Game, place: str) -> Iterator[Flaw]:
    for name, formula in formulas.items():
        if name.casefold() in set(hit_point_names(game)) - {MAX_HP}:
            yield Flaw(
                place + name,
                "is of hit points, and an effect can change only `max_hp`. Use a result's `heals` or `temp_hp`.",
            )
        if others := sorted(each for each in parse_formula(formula).names if each.startswith((ACTOR, TARGET))):
            yield Flaw(place + name, f"is worked out with no action at hand, so it can't read @{others[0]}.")
        yield from reading_shared(place + name, parse_formula(formula).names, game)


def reading_shared(key: str, names: Collection[str], game: Game) -> Iterator[Flaw]:
    """Yield a flaw for each shared resource among `names`, since a sheet is worked out from itself alone."""
    for name in shared_in(game):
        if name.casefold() in names and name.casefold() not in map(str.casefold, (*game.values, *game.derived)):
            yield Flaw(key, f"can't read @{name}, which is the party's and on no sheet. Read it in an action.")


def _in_changes(effect: BaseEffect, place: str) -> Iterator[Flaw]:
    for side in ("rolls", "against"):
        for index, change in enumerate(getattr(effect, side)):
            at = f"{place}{side}[{index}]."
            if side == "rolls" and guards(change):
                key = next(key for key in ("damage_taken", "weakness", "resistance") if getattr(change, key))
                yield Flaw(at + key, "is about what is done to its bearer. Move it to `against`.")
            if side == "against" and (change.imposed or change.times is not None):
                key = "imposed" if change.imposed else "times"
                yield Flaw(at + key, "is about its bearer's own actions. Move it to `rolls`.")
            if change.after and not change.damage:
                yield Flaw(f"{at}after", "says which results its `damage` is for, and it has none. Add some.")
            if change.tags and set(map(str.lower, change.tags)) <= set(map(str.lower, change.unless)):
                yield Flaw(f"{at}unless", "rules out every one of its `tags`, so it never counts. Take one out.")


def in_counters(game: Game) -> Iterator[Flaw]:
    for table, counters in (("resources", game.resources), ("tracks", game.tracks)):
        for name, counter in counters.items():
            if counter.refill_roll and not counter.refills:
                yield Flaw(f"game.{table}.{name}.refill_roll", 'is never rolled. Add refills = "turn" or "round".')
    for name, supply in game.resources.items():
        place = f"game.resources.{name}."
        if supply.refills and supply.max is None:
            yield Flaw(f"{place}refills", "has nothing to fill it up to. Add a `max`.")
        for key in ("max", "start") if supply.shared else ():
            if names := sorted(parse_formula(getattr(supply, key) or 0).names):
                yield Flaw(place + key, f"reads @{names[0]}, but a `shared` resource is on no sheet. Give a number.")
        for key in ("refills", "foes_too") if supply.shared else ():
            if getattr(supply, key):
                yield Flaw(place + key, "is for a resource on a sheet, and this one is `shared`. Leave one out.")
        if (start := constant(supply.start)) is not None:
            if start < supply.min:
                yield Flaw(f"{place}start", f"is below its `min` of {supply.min}. Change one of them.")
            if (most := constant(supply.max)) is not None and start > most:
                yield Flaw(f"{place}start", f"is above its `max` of {most}. Change one of them.")
