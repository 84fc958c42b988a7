"""The state, which is what is true now. It holds no history, so its size doesn't grow with the log.

The records here are those that every feature refers to. The rest are declared beside their folds.
"""

from typing import Any, Literal

from msgspec import Struct

from events.gear import Place
from events.marks import Internal, Named, OnSheet, Public, Secret
from events.seat import END, MAIN
from events.turns import UntilWhose
from projections.journal import Journaled
from projections.records import Record, record


@record("campaign", single=True, always=True, worldwide=True)
class Campaign(Record, kw_only=True):
    name: Internal[str] = ""
    rules: Internal[str] = ""


class Formed(Struct, frozen=True, omit_defaults=True):
    """A party's name, and when it was formed and merged."""

    name: str
    since: int = 0
    """The position of the entry that formed the party. `until` is that of the entry that merged it."""
    until: int = END
    out_of: str | None = None
    into: str | None = None


@record("parties", single=True, worldwide=True, words={"": None, "*.name": "name of a party"})
class Parties(Record, kw_only=True):
    """Every party that there has been. The record exists only once a campaign has split."""

    ever: Internal[dict[str, Formed]]
    open: Internal[list[str]]
    """The parties that have not been merged into another."""
    first_split: Internal[int]
    """The position of the first split. Every party shares the history before it."""


class Condition(Struct, omit_defaults=True):
    rounds: int | None = None
    place: str | None = None
    """The slot at which the condition loses a round: the one now where it began, or None for the round's end."""
    counted: int = 0
    """The latest round in which the condition began, or lost a round."""
    since: str | None = None
    """The slot in whose turn the condition began, which is what format 1's turns count by."""
    until: UntilWhose | None = None
    """The start or end of a turn at which the condition ends. With `rounds` too, it lasts until both have run out."""
    turns_off: int = 0
    """How many of its bearer's turns have yet to start, up to the one that `until` means."""
    was_secret: bool = False
    outlasts: bool = False
    """Whether its rounds are minutes on the clock, which go on after an encounter."""
    level: int = 0
    source: str | None = None
    sustainers: tuple[str, ...] = ()
    """The conditions that sustain this one, which ends with the last. These and `sustains` are `borne_by` ids."""
    sustains: tuple[str, ...] = ()

    @property
    def is_timed(self) -> bool:
        return bool(self.rounds or self.until)


class Resource(Struct, frozen=True, omit_defaults=True):
    """A resource as it was last stored. Read it through `projections.resources`, which applies the game's maximum."""

    current: int
    max: int | None = None
    cut_off: int = 0
    """The amount that a lowered maximum has no room for."""
    track: bool | None = None
    """Whether the resource is a track, which fills where others are used up. None leaves that to the game."""
    basis: Literal["own", "kept", "game", "lent", "removed"] = "kept"
    """Where the maximum comes from. The sheet's `own` wins. Otherwise the game's formula does, less what was spent.

    When the game no longer gives a resource, a `kept` one stays and a `game` one goes. A `game` one is `lent`, as it
    stood, to whoever has left the party. A `removed` one is off the sheet, whatever the game gives.
    """
    was_secret: bool = False
    is_a_players_track: bool = False
    min: int = 0


@record(
    "characters",
    clearance="character",
    words={
        "": "Someone",
        "party": "in the party",
        "temp_hp": "temporary hit points",
        "gm_notes": "game master's notes",
        "attributes.*": "{}",
    },
)
class Character(Record, kw_only=True):
    name: Public[str]
    order: Internal[int]
    true_name: Secret[str | None] = None
    """The real name of a character who goes by another, or else None."""
    party: Public[bool] = False
    hidden: Secret[bool] = False
    fate: Internal[Literal["dead", "at_rest"] | None] = None
    hp: Internal[int]
    max_hp: Internal[int]
    max_hp_from_effects: Internal[int] = 0
    max_hp_sapped: Internal[int] = 0
    """How much conditions take off the maximum. `max_hp_from_effects` counts that too."""
    temp_hp: OnSheet[int] = 0
    stamina: Internal[int] = 0
    max_stamina: Internal[int] = 0
    unshown_wounds: Internal[int] = 0
    """The wounds that a lowered maximum has no room to show. `unshown_strain` is the same for stamina."""
    unshown_strain: Internal[int] = 0
    pain_threshold: OnSheet[int | None] = None
    attributes: OnSheet[dict[str, int]] = {}
    conditions: Internal[dict[str, Condition]] = {}
    """Keyed by the ids of `events.ids`, as resources are, so a rule that looks one up by name reads no secret."""
    resources: Internal[dict[str, Resource]] = {}
    gm_notes: Secret[str | None] = None

    @property
    def status(self) -> str:
        return self.fate or ("alive" if self.hp else "down")


@record("items", clearance="item", words={"gm_notes": "game master's notes"}, phrases={"owner": "characters"})
class Item(Record, kw_only=True):
    name: Public[str]
    kind: Public[str]
    owner: Named[str | None]
    """The character who has the item, or None if it is in the party's stash."""
    place: Public[Place] = "carried"
    worn: Public[bool | None] = None
    traits: Internal[dict[str, Any]] = {}
    hidden: Secret[bool] = False
    true_name: Secret[str | None] = None
    """The real name of an unidentified item, or else None."""
    secret_traits: Internal[dict[str, Any]] = {}
    gm_notes: Secret[str | None] = None

    @property
    def true_traits(self) -> dict[str, Any]:
        return self.traits | self.secret_traits


class State(Journaled):
    """One party's records, such as its characters, gear and game session, with the worldwide ones that all share."""

    def __init__(self, party: str = MAIN, beside: "State | None" = None) -> None:
        super().__init__(party, beside)
        self.characters, self.items = self[Character], self[Item]
        self._parties_collection = self[Parties]

    @property
    def is_split(self) -> bool:
        """Whether there has been a second party, even if it has been merged since."""
        return bool(self._parties_collection)

    @property
    def parties(self) -> list[str]:
        return self._parties_collection[""].open if self._parties_collection else [MAIN]

    def everywhere(self) -> "list[State]":
        """The state of each open party."""
        return list(map(self.of, self.parties))

    def everyone(self) -> dict[str, Character]:
        """The characters of all open parties, by id."""
        return {id: character for state in self.everywhere() for id, character in state.characters.items()}

    def holding(self, kind: type[Record], id: str) -> "State | None":
        """The state of the party that has a record, if any does. Ids are unique in the world, so records can move."""
        if id in self[kind]:
            return self
        others = self._parties.items() if self._parties_collection else ()
        return next((self.of(party) for party, state in others if id in state[kind]), None)

    @property
    def campaign(self) -> Campaign:
        return self._collections[Campaign].get("") or Campaign(id="")

    def is_living(self, character: str) -> bool:
        return character in self.characters and self.characters[character].fate is None
