"""The parsed meaning of a monster's action: its attacks, its save and what they inflict."""

from typing import Literal

from attrs import Factory, define

from projections.views.state import Json

Damage = list[tuple[str, str]]
"""The damage type and the formula of each part."""


class Unparsed(Exception):
    """Raised for words that can't be parsed for certain. Its argument, if it has one, says why."""


@define
class Affliction:
    """Conditions that begin and end together. With no `names`, it is called after its action."""

    names: list[str] = Factory(list)
    duration: Json = Factory(dict)
    changes: Json = Factory(dict)
    """What it changes for its bearer, as keys of an effect."""
    escape: tuple[int, str] | None = None
    """The DC of a check to escape, and what is added to that roll."""
    repeats: bool = False
    repeats_when: set[Literal["damaged", "asked"]] = Factory(set)
    """When else the save is repeated, besides each turn's end.

    "asked" gives the bearer an action, for moments that only the table can judge.
    """
    release_dc: int | None = None
    """The DC of the monster's save against bringing up what it swallowed."""
    worsens: "Outcome | None" = None
    """What a failure of the repeated save brings."""
    saps: str | None = None
    """The damage type whose amount also comes off the hit point maximum."""
    ends_on_damage: bool = False
    hit_again: Json = Factory(dict)
    """What changes for the same attack, when it is made on the affliction's bearer again."""
    ongoing: tuple[str, Damage] | None = None
    """Damage that is dealt each turn: the moment, such as "turn_start", and the damage."""


@define
class Outcome:
    damage: Damage = Factory(list)
    afflictions: list[Affliction] = Factory(list)
    cures: list[str] = Factory(list)


@define
class Save:
    ability: str
    dc: int
    or_ability: str | None = None
    """A second ability that the target may save with, if it is the better."""
    most_hp: int | None = None
    """If set, the save is asked only of a target that is left with at most this many hit points."""
    failure: Outcome = Factory(Outcome)
    is_halved: bool = False
    worse: tuple[int, Outcome] | None = None
    """A total, and the outcome that replaces `failure` at that total or less."""
    always: Outcome = Factory(Outcome)
    """What follows from the save's damage, whether or not that is halved."""
    immune_hours: int | None = None


@define
class Attack:
    """One way to make an attack. Any but the usual way has a `label`, such as "two handed"."""

    bonus: int
    reach: Literal["melee", "ranged"]
    is_spell: bool
    damage: Damage
    label: str = ""
    critical: Damage = Factory(list)
    """Extra damage on a critical hit, besides the dice that any critical hit doubles."""


@define
class Move:
    """A parsed action: attacks, with what a `hit` brings and a `save` that follows it, or else a save alone."""

    attacks: list[Attack] = Factory(list)
    hit: Outcome = Factory(Outcome)
    save: Save | None = None
    is_magical: bool = False
    drains: bool = False
    when_down: Outcome | None = None
    """What follows if the move's last damage leaves the target with no hit points."""
    by_hand: list[str] = Factory(list)
    """Words that change none of the above, and are left for the game master to play."""
