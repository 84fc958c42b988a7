"""`Hero`, the common model of a fifth-edition character that every tool's file is read into."""

import re
from typing import Annotated, Literal

from msgspec import Meta, Struct

from campaign.rulesets.games.formulas import evaluate
from campaign.rulesets.kit import Amount, ByName, Name, Number, Positive, Reach, Text, limits

COINS = ("pp", "gp", "ep", "sp", "cp")
DICE = re.compile(r"(?<![\w@)])(\d*|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))d(\d+)")
"""Matches dice. Its groups are the count, which may be a formula in parentheses, and the faces."""

Dice = Annotated[str, Meta(pattern=r"^(\d{1,3}d\d{1,3}(\+\d{1,3}d\d{1,3}){0,9})?$")]
_Most = Meta(max_length=1000)


class Damage(Struct, kw_only=True, omit_defaults=True):
    kind: Name = "untyped"
    dice: Dice = ""
    plus: Number = 0


class Attack(Struct, kw_only=True, omit_defaults=True):
    """An attack. `to_hit` and `damage` are the totals that the tool shows, with the `magic` bonus in them."""

    name: Name
    ability: Name | None = None
    is_ranged: bool = False
    is_trained: bool = True
    magic: Number = 0
    to_hit: Number | None = None
    damage: Annotated[list[Damage], Meta(max_length=20)] = []
    tags: list[Name] = []


class Spell(Struct, kw_only=True, omit_defaults=True):
    """A spell. The `dice` are those at its own level, and `more` of them come with each higher slot."""

    name: Name
    level: Annotated[int, Meta(ge=0, le=9)] = 0
    of_class: Name | None = None
    is_prepared: bool = True
    is_free: bool = False
    """Whether it is ready without counting among those that are prepared."""
    concentration: bool = False
    ritual: bool = False
    text: Text | None = None
    attack: Literal["melee", "ranged"] | None = None
    save: Name | None = None
    is_halved: bool = False
    dice: Damage | None = None
    heals: bool = False
    adds_ability: bool = False
    more: Amount = 0
    is_only_named: bool = False


class Casting(Struct, kw_only=True, omit_defaults=True):
    """A spell that gear casts, for a `cost` in its charges, or so many `uses` a day."""

    spell: Spell
    level: Annotated[int, Meta(ge=0, le=9)] = 0
    cost: Amount = 0
    uses: Amount = 0
    dc: Number | None = None
    to_hit: Number | None = None


class Gear(Struct, kw_only=True, omit_defaults=True):
    """An item. `base` names the plain item that it is a variant of. `worn` is None where the file doesn't say."""

    name: Name
    base: Name | None = None
    count: Positive = 1
    worn: bool | None = None
    text: Text | None = None
    value: Reach | None = None
    weight: Reach | None = None
    armor: Literal["light", "medium", "heavy", "shield"] | None = None
    armor_class: Number = 0
    add: ByName[Number] = {}
    at_least: ByName[Number] = {}
    damage_taken: ByName[float] = {}
    attack: Attack | None = None
    casts: Annotated[list[Casting], Meta(max_length=100)] = []
    charges: Amount = 0
    spent: Amount = 0
    is_refilled: bool = False
    """Whether all of its charges come back each day."""
    is_used_up: bool = False


class Feature(Struct, kw_only=True, omit_defaults=True):
    name: Name
    text: Text | None = None
    uses: Amount = 0
    spent: Amount = 0
    rest: Literal["short", "long"] = "long"


class Class(Struct, kw_only=True, omit_defaults=True):
    name: Name
    level: Annotated[int, Meta(ge=1, le=limits.LEVELS)]
    hit_die: Annotated[int, Meta(ge=1, le=100)] = 8
    subclass: Name | None = None
    is_revised: bool = False
    """Whether it is of the edition of 2024."""


class Hero(Struct, kw_only=True, omit_defaults=True, tag_field="format", tag="hero"):
    """A character as another tool shows them.

    `scores` are without gear. `shown` has the tool's totals, by the names of the game's values.
    """

    name: Name
    id: Name | None = None
    hp: Positive
    is_hp_without_gear: bool = False
    wounds: Amount = 0
    temp_hp: Amount = 0
    ancestry: Name | None = None
    is_ancestry_revised: bool = False
    classes: Annotated[list[Class], Meta(max_length=20)] = []
    scores: ByName[Number] = {}
    training: ByName[Amount] = {}
    shown: ByName[Number] = {}
    spell_ability: Name | None = None
    slots: ByName[Amount] = {}
    spent: ByName[Amount] = {}
    left: ByName[Amount] = {}
    counts: ByName[Amount] = {}
    damage_taken: ByName[float] = {}
    text: ByName[Text] = {}
    features: Annotated[list[Feature], _Most] = []
    spells: Annotated[list[Spell], _Most] = []
    gear: Annotated[list[Gear], _Most] = []
    attacks: Annotated[list[Attack], _Most] = []


def dice_and_rest(formula: str, values: dict[str, int]) -> tuple[str, int]:
    """Split a formula into its dice and the value of the rest, such as ("2d6", 3)."""
    dice = (f"{evaluate(count or 1, values)}d{faces}" for count, faces in DICE.findall(formula))
    return "+".join(dice), evaluate(DICE.sub("0", formula), values)
