"""Warnings about names that a game uses and doesn't declare. Each may be a typo, or something that a sheet brings."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from difflib import get_close_matches
from itertools import chain
from typing import NamedTuple

from msgspec import structs, to_builtins

from campaign.rulesets.games.actions import traversal
from campaign.rulesets.games.actions.consequences import THIS_CONDITION
from campaign.rulesets.games.actions.costs import LEVEL
from campaign.rulesets.games.actions.participants import IN_ENCOUNTER, REACTION
from campaign.rulesets.games.actions.plans import COVERED, against, is_a_fact, led_to, threats_of
from campaign.rulesets.games.actions.results import NO_RESULT
from campaign.rulesets.games.actions.traversal import Written
from campaign.rulesets.games.files import Lines
from campaign.rulesets.games.formulas import ACTOR, SOURCE, TARGET
from campaign.rulesets.games.validation.chains import chains_in, effects_in
from campaign.rulesets.games.values import MAX_HP, hit_point_names
from campaign.rulesets.kit import Json, listed, plain
from campaign.rulesets.kit.files import GameWarning, NameKind
from events.games.game import Action, BaseEffect, Game, Results, Tagging
from projections.games.effects import ACTION_DIE, ACTION_LEVEL, AT_LEVEL, cache_by_identity

_GIVEN_TO_ALL = ("value", "modifier")
GIVEN = (*_GIVEN_TO_ALL, AT_LEVEL, "damage", "excess", "doubled", "previous", "hp_lost")
"""What an action may be given to read, beside the sheets and the dice."""
_MOST_WARNINGS = 50
_MOST_COMPARED = 40
"""How many letters of a name are compared. Finding the closest match takes time by the square of the length."""
_BARE_RESULTS = ("fail", "miss", "succe", "pass", "hit")


class Findings(NamedTuple):
    """The undeclared names that were found in a game."""

    undefined: list[str]
    """The undeclared values that the game's formulas read."""
    warnings: list[GameWarning]

    def in_words(self) -> Iterator[str]:
        if self.undefined:
            read = listed(f"@{name}" for name in self.undefined)
            yield f"Its actions read {read}, which sheets must bring themselves"
        others = (each for each in self.warnings if each.name.casefold() not in self.undefined or each.kind != "value")
        if names := dict.fromkeys(f"the {each.kind} {each.name}" for each in others):
            yield f"It doesn't declare {listed(names, 'or')}"

    def as_an_outcome(self) -> Json:
        return {name: to_builtins(found) for name, found in self._asdict().items() if found}


class _Use(NamedTuple):
    key: str
    kind: NameKind
    name: str
    choices: tuple[Iterable[str], ...]
    formula: str | None = None


def undeclared_in(game: Game, source: str | None = None) -> Findings:
    """Find the undeclared names of a validated game. Only the first few get warnings, in the order of their lines."""
    uses = list(_Search(game).everywhere())
    lines = Lines(source) if source and uses else None
    at = {key: lines.of(key.removeprefix("game.")) if lines else None for key in {use.key for use in uses}}
    first = sorted(uses, key=lambda use: at[use.key] or 0)[:_MOST_WARNINGS]
    return Findings(
        sorted({use.name for use in uses if use.formula}),
        [_warning(use, use.key.removeprefix("game.") if source else use.key, at[use.key]) for use in first],
    )


def _warning(use: _Use, key: str, line: int | None) -> GameWarning:
    spelled = re.search(rf"(?i)(?<=[@{{.]){re.escape(use.name)}(?!\w)", use.formula or "")
    name = spelled[0] if spelled else use.name
    known = {plain(each)[:_MOST_COMPARED]: each for each in chain(*use.choices)}
    close = get_close_matches(plain(name)[:_MOST_COMPARED], known, n=1)
    # Two letters that are swapped leave too little of a short name in order.
    alike = close or [each for each in known if sorted(each) == sorted(plain(name))]
    likely = known[alike[0]] if alike else None
    fix = f"Did you mean “{likely}”?" if likely else "Add it, unless sheets bring their own."
    text = f"{f'Line {line}: ' if line else ''}This game has no {use.kind} called “{name}”. {fix}"
    return GameWarning(key, line, use.kind, name, likely, text)


@cache_by_identity
def sheet_names(game: Game) -> dict[str, str]:
    """Return every name that a formula can read on any sheet, from its lower case to its own spelling."""
    names = (*hit_point_names(game), IN_ENCOUNTER, *game.resources, *game.tracks, *game.derived, *game.values)
    return {name.casefold(): name for name in names}


def on_every_sheet(game: Game) -> Iterator[Written]:
    """Yield the formulas outside a game's actions and effects that may read a value of a sheet's own."""
    if game.initiative:
        yield Written("game.initiative", game.initiative, "roll")
    for table, counters in (("resources", game.resources), ("tracks", game.tracks)):
        for name, counter in counters.items():
            if counter.refill_roll:
                yield Written(f"game.{table}.{name}.refill_roll", counter.refill_roll, "roll")
    for name, supply in game.resources.items():
        if supply.start is not None:
            yield Written(f"game.resources.{name}.start", supply.start, "number")


def _folded(names: Iterable[str]) -> dict[str, str]:
    return {name.casefold(): name for name in names}


class _Search:
    """Finds the undeclared names in a game. It matches each as play does, so it flags any spelling that would miss."""

    def __init__(self, game: Game) -> None:
        self._game, self._chains, self._sheet = game, chains_in(game), sheet_names(game)
        actions = game.actions.values()
        self._values = _folded((*game.values, *game.derived))
        self._of_actions = _folded(name for each in actions for name in (*each.values, *each.assumes))
        self._resources = {plain(name): name for name in (*game.resources, *game.tracks)}
        self._by_level = {re.sub(r"\d+", LEVEL, key): re.sub(r"\d+", LEVEL, it) for key, it in self._resources.items()}
        self._conditions = {name.lower(): name for name in game.conditions}
        self._results = _folded((NO_RESULT.name, *(it.name for each in actions for it in each.results)))
        self._dice = _folded(("roll", "damage", *(name for each in actions for name in each.dice), *led_to(actions)))
        read = (f"@{name}" for name in (*self._sheet.values(), *self._of_actions.values(), *self._dice, *GIVEN))
        tagged: tuple[Action | Tagging, ...] = (*actions, *game.untagged)
        implied = (*game.initiative_tags, *against(chain(game.conditions, *map(threats_of, actions))))
        self._tags = {
            tag.lower(): tag for tag in (REACTION, *read, *implied, *(tag for each in tagged for tag in each.tags))
        }
        wholes = {name: self._chains.whole(name) for name in game.actions}
        self._has_a_bare_roll = any(it.roll and not (it.results or it.damage or it.heals) for it in wholes.values())
        self._handed_down: dict[str, dict[str, str]] = {name: {} for name in game.actions}
        for name, whole in wholes.items():
            values = _folded(whole.values)
            for later in self._chains.reached_from(name)[1:] if values else ():
                self._handed_down[later] |= values

    def everywhere(self) -> Iterator[_Use]:
        game = self._game
        yield from self._read(on_every_sheet(game), {})
        for name in game.foe_values:
            if name.casefold() not in self._values:
                yield _Use(f"game.foe_values.{name}", "value", name, (self._values.values(),))
        for place, effect in effects_in(game):
            is_given = place.startswith("game.conditions.")
            yield from self._in_effect(effect, place, _folded([AT_LEVEL] * is_given), has_a_source=is_given)
        for name, rest in game.rests.items():
            for index, resource in enumerate(rest.resources):
                yield from self._resource(f"game.rests.{name}.resources[{index}]", resource)
            yield from self._named("action", rest, f"game.rests.{name}.", "then")
        for index, tagging in enumerate(game.untagged):
            for at, read in enumerate(tagging.reads):
                name = _without(read.removeprefix("@"), ACTOR, TARGET)
                if not any(name.casefold() in each for each in (self._sheet, self._of_actions, GIVEN)):
                    yield _Use(f"game.untagged[{index}].reads[{at}]", "value", name, (self._sheet.values(),))
        for name, action in game.actions.items():
            yield from self._in_action(name, action, f"game.actions.{name}.")

    def _in_action(self, name: str, own: Action, place: str) -> Iterator[_Use]:
        whole = self._chains.whole(name)
        # A sheet's own effect or action may set off any template.
        is_set_off = own.template or name in self._chains.set_off
        given = _folded(GIVEN if is_set_off else (*_GIVEN_TO_ALL, *[AT_LEVEL] * bool(whole.level)))
        given |= self._handed_down[name]
        for value, formula in whole.values.items():
            # Each value reads only those before it.
            if value in own.values:
                written = Written(f"{place}values.{value}", formula, "number")
                yield from self._read([written], given, has_a_source=is_set_off)
            given = given | _folded([value])
        given |= _folded((*whole.assumes, *whole.dice, "total", *[COVERED] * bool(whole.pool)))
        rest = (each for each in traversal.in_action(own, place) if not each.key.startswith(f"{place}values."))
        yield from self._read(rest, given, whole, has_a_source=is_set_off)
        if own.like and (own.dice or own.assumes):
            # Its `dice` and `assumes` replace the base action's, which inherited formulas may still read.
            base = self._chains.whole(self._chains.find(own.like) or name)
            if lost := _folded((*base.dice, *base.assumes)).keys() - given.keys() - self._sheet.keys():
                for value in sorted(lost & _inherited(own, whole)):
                    yield _Use(f"{place}like", "value", value, (given.values(),), f"@{value}")
        for table in ("cost", "marks"):
            for resource in getattr(own, table):
                yield from self._resource(f"{place}{table}.{resource}", resource)
        for index, result in enumerate(own.results):
            at = f"{place}results[{index}]."
            yield from self._named("condition", result, at, "condition", "ends", "cures")
            yield from self._named("action", result, at, "then")
            for table in ("gain", "spend"):
                for resource in getattr(result, table):
                    yield from self._resource(f"{at}{table}.{resource}", _without(resource, ACTOR, TARGET))
        yield from self._named("condition", own, place, "sustained_by")
        if whole.reaction:
            yield from self._named("tag", own, place, "answers")
        yield from self._named("result", own, place, "after")
        if own.rerolls:
            yield from self._named("die", own.rerolls, f"{place}rerolls.", "dice")
        if own.effect:
            yield from self._in_effect(own.effect, f"{place}effect.", given, has_a_source=is_set_off)

    def _in_effect(
        self, effect: BaseEffect, place: str, given: Mapping[str, str], *, has_a_source: bool
    ) -> Iterator[_Use]:
        given = {**given, ACTION_LEVEL: ACTION_LEVEL, ACTION_DIE: ACTION_DIE}
        yield from self._read(traversal.in_effect(effect, place), given, has_a_source=has_a_source)
        for at, level in traversal.levels_of(effect, place):
            for table in ("set", "add", "at_least"):
                for name in getattr(level, table):
                    if name.casefold() not in (*self._values, MAX_HP):
                        yield _Use(f"{at}{table}.{name}", "value", name, (self._values.values(), [MAX_HP]))
            yield from self._named("condition", level, at, "includes", "immune", "ends")
            yield from self._named("tag", level, at, "forbids")
            yield from self._named("action", level, at, "grants", "on")
            for side in ("rolls", "against"):
                for index, change in enumerate(getattr(level, side)):
                    where = f"{at}{side}[{index}]."
                    yield from self._named("tag", change, where, "tags", "unless")
                    # A bare roll has no results of its own, and takes any.
                    if not (self._has_a_bare_roll and (change.result or "").lower().startswith(_BARE_RESULTS)):
                        yield from self._named("result", change, where, "result")
                    yield from self._named("result", change, where, "turns", "after")
                    for name in change.turns:
                        yield from self._name(f"{where}turns.{name}", "result", name)

    def _read(
        self,
        formulas: Iterable[Written],
        given: Mapping[str, str],
        action: Action | None = None,
        *,
        has_a_source: bool = False,
    ) -> Iterator[_Use]:
        for each in formulas:
            for name in sorted(each.names):
                scopes: tuple[Mapping[str, str], ...] = (self._sheet, given)
                bare = _without(name, ACTOR, TARGET)
                if name.startswith(TARGET):
                    scopes = (self._sheet,)
                elif name.startswith(SOURCE) and has_a_source:
                    bare, scopes = _without(name, SOURCE), (self._sheet, self._of_actions, _folded(GIVEN))
                if not (any(bare in scope for scope in scopes) or (action and is_a_fact(name, action))):
                    yield _Use(each.key, "value", bare, tuple(scope.values() for scope in scopes), str(each.text))

    def _resource(self, key: str, name: str) -> Iterator[_Use]:
        known = self._by_level if LEVEL in name else self._resources
        if (re.sub(r"\d+", LEVEL, plain(name)) if LEVEL in name else plain(name)) not in known:
            yield _Use(key, "resource", name, (known.values(),))

    def _named(self, kind: NameKind, holder: object, place: str, *fields: str) -> Iterator[_Use]:
        for field in fields:
            match getattr(holder, field):
                case str(name):
                    yield from self._name(place + field, kind, name)
                case tuple(names):
                    for index, name in enumerate(names):
                        yield from self._name(f"{place}{field}[{index}]", kind, name)
                case dict(table):
                    for key, name in table.items():
                        yield from self._name(f"{place}{field}.{key}", kind, name)

    def _name(self, key: str, kind: NameKind, name: str) -> Iterator[_Use]:
        choices: Collection[str]
        if kind == "action":
            is_known, choices = self._chains.find(name) is not None, self._game.actions
        else:
            known = {"condition": self._conditions, "tag": self._tags, "result": self._results, "die": self._dice}[kind]
            is_known, choices = name.lower() in known or name.casefold() in known, known.values()
        if not (is_known or (kind, name) == ("condition", THIS_CONDITION)):
            yield _Use(key, kind, name, (choices,))


def _inherited(own: Action, whole: Action) -> frozenset[str]:
    """Return the names that an action reads in the formulas that it inherits through `like`."""
    written = set(traversal.in_action(own))
    names = traversal.names_of(
        it for it in traversal.in_action(structs.replace(whole, results=())) if it not in written
    )
    return names if own.results else names | _read_by(whole.results)


@cache_by_identity
def _read_by(results: Results) -> frozenset[str]:
    return traversal.names_of(traversal.in_action(Action(results=results)))


def _without(name: str, *prefixes: str) -> str:
    return name.partition(".")[2] if name.lower().startswith(prefixes) else name
