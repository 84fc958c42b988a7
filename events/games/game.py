"""A game, as its file has it. docs/games.md is the manual for these fields."""

from typing import Annotated, Literal, TypeVar

from msgspec import Meta, Struct

from events.turns import UntilWhose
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


Deals = Literal["none", "half", "full", "double", "twice", "most"]
Refills = Literal["turn", "any_turn", "round"]
Moment = Literal[
    "turn_start",
    "turn_end",
    "damaged",
    "down",
    "damaged_while_down",
    "healed",
    "source_turn_start",
    "source_turn_end",
    "ended",
]


class RollChange(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What an effect does to actions with any of the `tags`, or with none given, to all."""

    tags: Words = ()
    unless: Words = ()
    when: Roll | None = None
    from_source: bool = False
    imposed: bool = False
    add: Formula | None = None
    advantage: bool = False
    disadvantage: bool = False
    no_advantage: bool = False
    negates: bool = False
    times: Formula | None = None
    total: Formula | None = None
    result: Word | None = None
    turns: Few[Word] = {}
    deals: Annotated[dict[Deals, Deals], Meta(max_length=6)] = {}
    damage: Few[Formula] = {}
    after: Words = ()
    heals: Formula | None = None
    heals_most: bool = False
    damage_taken: Few[Multiplier] = {}
    weakness: Few[Formula] = {}
    resistance: Few[Formula] = {}
    once: bool = False


RollChanges = Annotated[tuple[RollChange, ...], Meta(max_length=20)]


class Counter(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What resources and tracks have in common."""

    refills: Refills | None = None
    refill_roll: Roll | None = None
    rests: Words = ()
    foes_too: bool = False


class Supply(Counter, frozen=True, kw_only=True, omit_defaults=True):
    max: Annotated[Formula | None, called("Maximum")] = None
    min: Annotated[int, Meta(ge=-(10**9), le=0), called("Minimum")] = 0
    start: Formula | None = None
    shared: bool = False
    pays_for: Word | None = None
    level: Formula | None = None


class BaseEffect(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What an effect does, or one level of it."""

    text: Prose | None = None
    set: Few[Formula] = {}
    add: Few[Formula] = {}
    at_least: Few[Formula] = {}
    damage_taken: Few[Multiplier] = {}
    weakness: Few[Formula] = {}
    resistance: Few[Formula] = {}
    rolls: RollChanges = ()
    against: RollChanges = ()
    wounds_source: bool = False
    includes: Words = ()
    immune: Words = ()
    ends: Words = ()
    forbids: Words = ()
    grants: Words = ()
    resources: Few[Supply] = {}
    on: Annotated[dict[Moment, Word], Meta(max_length=9)] = {}

    @property
    def changed_values(self) -> tuple[str, ...]:
        return (*self.set, *self.add, *self.at_least)


class Effect(BaseEffect, frozen=True, kw_only=True, omit_defaults=True):
    """A condition, a feature, or what gear does while it is worn. Each of its `levels` counts with those before it."""

    levels: Annotated[tuple[BaseEffect, ...], Meta(max_length=20)] = ()
    max_level: Annotated[int, Meta(ge=1, le=1000)] | None = None

    @property
    def highest_level(self) -> int:
        """0 for one that doesn't come in levels."""
        return self.max_level or len(self.levels)


class Result(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One way for an action to turn out. It is the first whose tests all hold."""

    name: Word
    total: Test | None = None
    natural: Test | None = None
    shows: Few[Test] = {}
    when: Roll | None = None
    deals: Deals = "none"
    damage: Few[Formula] = {}
    condition: Word | None = None
    effect: BaseEffect | None = None
    rounds: Count | None = None
    minutes: Count | None = None
    hours: Count | None = None
    until: Annotated[
        UntilWhose | None, called(source_turn_start="Its giver's turn starts", source_turn_end="Its giver's turn ends")
    ] = None
    unsustained: Annotated[bool, called("Outlasts what sustains the action")] = False
    level: Formula | None = None
    raises: Formula | None = None
    saps: Word | None = None
    ends: Words = ()
    cures: Words = ()
    cures_one: Annotated[bool, called("Cures only the first that they have")] = False
    gain: Few[Formula] = {}
    spend: Few[Formula] = {}
    heals: Formula | None = None
    temp_hp: Annotated[Formula | None, called("Temporary hit points")] = None
    then: Word | None = None
    success: bool | None = None

    @property
    def has_tests(self) -> bool:
        return bool(self.total or self.natural or self.shows or self.when)


Results = Annotated[tuple[Result, ...], Meta(max_length=20)]


class Reroll(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Which dice a reaction throws again: of the named `dice`, the `roll`, the `damage` or an action that follows."""

    dice: Words = ()
    showing: Test | None = None
    keeps: Annotated[tuple[Whole, ...], Meta(max_length=20), called("Faces that stay")] = ()
    most: Formula | None = None
    keep_better: bool = False


class Action(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What it leaves out comes from the game's action that it is `like`."""

    like: Word | None = None
    tags: Words = ()
    values: Few[Formula] = {}
    assumes: Few[Formula] = {}
    dice: Few[Roll] = {}
    roll: Roll | None = None
    pool: Annotated[Roll | None, called("Pool of hit points")] = None
    with_advantage: Roll | None = None
    with_disadvantage: Roll | None = None
    rolled_by: Annotated[Literal["actor", "target"] | None, called(actor="Whoever acts", target="The target")] = None
    level: Count | None = None
    requires: Few[Roll] = {}
    cost: Few[Count | Roll] = {}
    marks: Few[Count | Roll] = {}
    damage: Few[Formula] = {}
    heals: Formula | None = None
    drains: Literal["half", "full"] | None = None
    results: Results = ()
    most_targets: Formula | None = None
    for_each_target: bool = False
    only_self: bool = False
    sustained_by: Word | None = None
    minutes: Count | Roll | None = None
    takes: Few[Formula] = {}
    reaction: Literal["targeted", "acting", "rolling"] | None = None
    answers: Words = ()
    after: Words = ()
    effect: BaseEffect | None = None
    rerolls: Reroll | None = None
    text: Prose | None = None
    told: Annotated[Word | None, called("In the log, in place of “uses …”")] = None
    while_down: bool = False
    only_while_down: bool = False
    foes_only: Annotated[bool, called("Only for those outside the party")] = False
    uses_up: Annotated[bool, called("Uses up the gear")] = False
    template: bool = False


class Tagging(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The `tags` of an action that has none, if it `reads` one of these values and its text `says` this."""

    tags: Words
    reads: Words = ()
    says: Word | None = None
    rolled_by: Literal["target"] | None = None


class Group(Struct, frozen=True, kw_only=True, omit_defaults=True):
    values: Words
    action: Word | None = None
    folded: bool = False
    beside: Word | None = None
    array: Annotated[tuple[Whole, ...], Meta(max_length=200)] = ()


class Ticks(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Values that count ticks. Each of the `steps` names one more."""

    values: Words
    steps: Annotated[tuple[Word, ...], Meta(min_length=1, max_length=10)] = ("yes",)


class Kinds(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """How values are shown, if not as plain numbers."""

    bonus: Words = ()
    ticks: Annotated[tuple[Ticks, ...], Meta(max_length=20)] = ()
    hidden: Words = ()


class Track(Counter, frozen=True, kw_only=True, omit_defaults=True):
    boxes: Formula
    full: Word | None = None
    cleared_by_healing: bool = False
    fatal: bool = False


class Wounds(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Boxes in place of hit points. Each point of damage marks one, and whoever has marked them all is down."""

    boxes: Count
    name: Word = "wounds"


class Rest(Struct, frozen=True, kw_only=True, omit_defaults=True):
    hours: Count
    heals: bool = False
    resources: Words = ()
    then: Word | None = None


class Advancement(Struct, frozen=True, kw_only=True, omit_defaults=True):
    resource: Word
    needs: Formula | Annotated[tuple[Whole, ...], Meta(min_length=1, max_length=200)]
    level: Word | None = None


class Spellcasting(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What every spell of a compendium is given as it goes on a sheet."""

    cost: Few[Count | Roll] = {}
    tags: Words = ()
    sustained_by: Word | None = None
    most_prepared: Word | None = None


class Coinage(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A coin's `worth` is in the unit of an item's `value`. Any is taken, but only some are given as `change`."""

    worth: Annotated[float, Meta(ge=1e-6, le=10**6)]
    change: bool = True


class Game(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: Word
    about: Prose | None = None
    initiative: Roll | None = None
    initiative_tags: Words = ()
    text: Words = ()
    values: Table[Whole] = {}
    foe_values: Table[Whole] = {}
    derived: Table[Formula] = {}
    groups: Table[Group] = {}
    labels: Table[Word] = {}
    kinds: Kinds | None = None
    card: Annotated[dict[Word, Word], Meta(max_length=4)] = {}
    resources: Table[Supply] = {}
    coins: Table[Coinage] = {}
    tracks: Table[Track] = {}
    wounds: Wounds | None = None
    conditions: Table[Prose | Effect] = {}
    features: Table[Effect] = {}
    rests: Table[Rest] = {}
    advancement: Advancement | None = None
    compendium: Word | None = None
    spells: Spellcasting | None = None
    actions: Table[Action] = {}
    untagged: Annotated[tuple[Tagging, ...], Meta(max_length=20)] = ()
