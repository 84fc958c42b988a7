"""A game, as its file has it. docs/games.md is the manual for these fields."""

from typing import Annotated, Literal, TypeVar

from msgspec import Meta, Struct

from events.wording import called, notation

T = TypeVar("T")

Word = Annotated[str, Meta(min_length=1, max_length=200, extra={"text": "line"})]
Prose = Annotated[str, Meta(min_length=1, max_length=20_000, extra={"text": "prose"})]
Whole = Annotated[int, Meta(ge=-(10**9), le=10**9)]
Count = Annotated[int, Meta(ge=1, le=10**9)]
Roll = Annotated[str, notation(like="1d20+@DEX")]
Test = Annotated[str, Meta(min_length=1, max_length=1000, extra={"text": "line"}, examples=[">=@target.AC"])]
Formula = Roll | Whole
Table = Annotated[dict[Word, T], Meta(max_length=200)]
Few = Annotated[dict[Word, T], Meta(max_length=20)]
Words = Annotated[tuple[Word, ...], Meta(max_length=200)]
Multiplier = Annotated[float, Meta(ge=0, le=1000)]


class Result(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One way for an action to turn out. It is the first whose tests all hold."""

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

    @property
    def has_tests(self) -> bool:
        return bool(self.total or self.natural or self.shows or self.when)


Results = Annotated[tuple[Result, ...], Meta(max_length=20)]


class Action(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What it leaves out comes from the game's action that it is `like`."""

    like: Word | None = None
    values: Few[Formula] = {}
    assumes: Few[Formula] = {}
    roll: Roll | None = None
    with_advantage: Roll | None = None
    with_disadvantage: Roll | None = None
    rolled_by: Annotated[Literal["actor", "target"] | None, called(actor="Whoever acts", target="The target")] = None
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
    max: Annotated[Formula | None, called("Maximum")] = None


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
