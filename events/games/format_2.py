"""A game and an action as format 2 stored them, before effects, with upcasts. Today's have the same keys and more."""

from typing import Annotated, Any, Literal, TypedDict

import msgspec
from msgspec import Meta, Struct

from events.catalog import Event, carried_over, catalog, event
from events.games import game as today
from events.games import play
from events.games.game import Count, Few, Formula, Prose, Roll, Table, Test, Whole, Word, Words
from events.marks import Internal, Public, SheetOf
from events.roll import Contested


class Result(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: Word
    total: Test | None = None
    natural: Test | None = None
    shows: Few[Test] = {}
    when: Roll | None = None
    deals: Literal["none", "half", "full", "double"] = "none"
    condition: Word | None = None
    rounds: Count | None = None
    gain: Few[Formula] = {}
    spend: Few[Formula] = {}
    heals: Formula | None = None
    success: bool | None = None


Results = Annotated[tuple[Result, ...], Meta(max_length=20)]


class Action(Struct, frozen=True, kw_only=True, omit_defaults=True):
    like: Word | None = None
    values: Few[Formula] = {}
    assumes: Few[Formula] = {}
    roll: Roll | None = None
    with_advantage: Roll | None = None
    with_disadvantage: Roll | None = None
    rolled_by: Literal["actor", "target"] | None = None
    cost: Few[Count] = {}
    damage: Few[Formula] = {}
    heals: Formula | None = None
    results: Results = ()
    text: Prose | None = None
    while_down: bool = False
    only_while_down: bool = False
    template: bool = False


class Group(Struct, frozen=True, kw_only=True, omit_defaults=True):
    values: Words
    action: Word | None = None
    folded: bool = False


class Supply(Struct, frozen=True, kw_only=True, omit_defaults=True):
    max: Formula | None = None


class Track(Struct, frozen=True, kw_only=True, omit_defaults=True):
    boxes: Formula
    full: Word | None = None
    cleared_by_healing: bool = False


class Rest(Struct, frozen=True, kw_only=True, omit_defaults=True):
    hours: Count
    heals: bool = False
    resources: Words = ()


class Advancement(Struct, frozen=True, kw_only=True, omit_defaults=True):
    resource: Word
    needs: Formula | Annotated[tuple[Whole, ...], Meta(min_length=1, max_length=200)]
    level: Word | None = None


class Game(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: Word
    about: Prose | None = None
    initiative: Roll | None = None
    text: Words = ()
    values: Table[Whole] = {}
    derived: Table[Formula] = {}
    groups: Table[Group] = {}
    resources: Table[Supply] = {}
    tracks: Table[Track] = {}
    conditions: Table[Prose] = {}
    rests: Table[Rest] = {}
    advancement: Advancement | None = None
    actions: Table[Action] = {}


def _as_today(old: object, kind: Any) -> Any:
    return msgspec.convert(msgspec.to_builtins(old), kind)


@event("game_set")
class GameSet(Event):
    name: Public[str]
    game: Internal[Game]
    source: Internal[str | None]

    def upcast(self) -> Event:
        return carried_over(play.GameSet, self, game=_as_today(self.game, today.Game))


@event("actions_defined")
class ActionsDefined(Event):
    character: SheetOf[str]
    actions: Public[dict[str, Action]]

    def upcast(self) -> Event:
        return carried_over(play.ActionsDefined, self, actions=_as_today(self.actions, dict[str, today.Action]))


class _ActRequest(TypedDict, total=False):
    character: str
    action: str
    targets: tuple[str, ...]
    value: str | None
    advantage: bool
    disadvantage: bool
    modifiers: tuple[int | str, ...]
    secret: bool
    open: bool
    force_result: str | None


@event("act_requested", part_of=Contested)
class ActRequested(Event):
    request: _ActRequest

    def upcast(self) -> Event:
        return carried_over(catalog()["act_requested.2"], self)
