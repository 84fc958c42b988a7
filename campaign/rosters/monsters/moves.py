"""What the words of an action were read to mean."""

from typing import Literal

from attrs import Factory, define

from projections.views.state import Json

Damage = list[tuple[str, str]]
"""Each part's type and formula."""


class Unread(Exception):
    """Words that can't be read for certain. Its argument, if it has one, says why."""


@define
class Affliction:
    """Conditions that begin and end together. With no `names`, it is called after its action."""

    names: list[str] = Factory(list)
    duration: Json = Factory(dict)
    changes: Json = Factory(dict)
    """Keys of an effect."""
    escape: tuple[int, str] | None = None
    """The difficulty, and what is added to the roll."""
    repeats: bool = False
    repeats_when: set[Literal["damaged", "asked"]] = Factory(set)
    """Beside the end of each turn. What only the table can judge, the bearer is given an action for."""
    release_dc: int | None = None
    """Of the monster's save against bringing up what it swallowed."""
    worsens: "Outcome | None" = None
    """What a failure of the repeated save brings."""
    saps: str | None = None
    """The type of the damage by which it lowers the maximum of hit points."""
    ends_on_damage: bool = False
    hit_again: Json = Factory(dict)
    """What changes for the same attack, when it is made on its bearer again."""
    ongoing: tuple[str, Damage] | None = None
    """The moment of its bearer's turns, and the damage."""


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
    """The target takes the better."""
    most_hp: int | None = None
    """It is asked only of a target that is left with no more."""
    failure: Outcome = Factory(Outcome)
    is_halved: bool = False
    worse: tuple[int, Outcome] | None = None
    """What a total of this or less brings in place of `failure`."""
    always: Outcome = Factory(Outcome)
    """What follows from its damage, whether or not that is halved."""
    immune_hours: int | None = None


@define
class Attack:
    """One way to make it. Any but the usual has a `label`, such as "two handed"."""

    bonus: int
    reach: Literal["melee", "ranged"]
    is_spell: bool
    damage: Damage
    label: str = ""
    critical: Damage = Factory(list)
    """More, beside the dice that any critical hit doubles."""


@define
class Move:
    """Attacks, with what a `hit` brings and a `save` that follows it; or else a save alone."""

    attacks: list[Attack] = Factory(list)
    hit: Outcome = Factory(Outcome)
    save: Save | None = None
    is_magical: bool = False
    drains: bool = False
    when_down: Outcome | None = None
    """What follows if its last damage leaves no hit points."""
    by_hand: list[str] = Factory(list)
    """Words that change none of the above, and are left for the game master to play."""
