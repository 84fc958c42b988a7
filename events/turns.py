"""Events for the order of turns, and for the conditions whose durations count by it."""

from typing import Literal

from events.calendar import TimePassed
from events.catalog import STORY, Event, event
from events.health import Rested
from events.ids import borne_by, id_for
from events.marks import Internal, Named, OfCondition, OnSheet, Public, Subject

Until = Literal["turn_start", "turn_end"]
UntilWhose = Literal["turn_start", "turn_end", "source_turn_start", "source_turn_end"]
"""When a condition ends: at a turn of its bearer's, or of its source's, who gave it."""


def slot_of(character: str, nth: int) -> str:
    """The id of a character's `nth` slot in the turn order. The first is their own id, which has no line break."""
    return character if nth == 1 else f"{character}\n{nth}"


def holder_of(slot: str) -> str:
    """The id of the character who holds a slot."""
    return slot.partition("\n")[0]


@event("encounter_started", 2, recap=STORY)
class EncounterStarted(Event):
    """Further turns of one character are events of their own."""

    order: Named[tuple[str, ...]]
    initiative: dict[str, int]
    purpose: Public[str | None]
    tiebreaks: Internal[dict[str, float] | None] = None
    ties: Internal[str | None] = None
    """The value on a sheet that breaks a latecomer's tie."""
    bands: Internal[dict[str, str] | None] = None
    """For each character who shared an initiative roll, the first of their group."""
    awaited: Named[dict[str, str] | None] = None
    """The characters whose players have yet to roll, each with the roll. No turn begins until one is passed."""
    listed: Internal[tuple[str, ...]] = ()
    """If any rolls are awaited, everyone in the order that they were listed, which settles ties."""


@event("turn_passed", 2, recap=None, public=True)
class TurnPassed(Event):
    """A turn that was played stays played, whatever is undone around it. Each id here is a slot's."""

    ending: Internal[str | None]
    to: Internal[str | None]
    round: Internal[int | None]
    """The round that was under way. Format 1 didn't say, and gave the turn to the next place in the order."""
    ends_round: Internal[bool]
    passed_over: Internal[tuple[str, ...]]
    """The slots of the dead that were skipped before `to`, in `to`'s round."""


@event("turn_delayed", recap=None)
class TurnDelayed(Event):
    """The slot whose turn it is moves to just `behind` another, or else to the end. The turn passes on after this."""

    character: Subject[str]
    slot: Internal[str]
    behind: Internal[str | None]
    round: Internal[int]


@event("encounter_joined", 2, recap=None)
class EncounterJoined(Event):
    character: Subject[str]
    initiative: OnSheet[int]
    tiebreak: Internal[float] = 0
    nth: Internal[int] = 1
    """Which of their turns in a round this is."""
    alongside: Internal[str | None] = None
    """The character whose initiative roll they share."""


@event("encounter_left", recap=None)
class EncounterLeft(Event):
    character: Subject[str]


@event("moved_in_order", 2, recap=None)
class MovedInOrder(Event):
    """To just `before` another, or else to the end."""

    character: Subject[str]
    before: Named[str | None]
    slots: Internal[tuple[str, str | None]]
    """`character` and `before`, as slots in the order."""


@event("encounter_ended", 2, recap=STORY)
class EncounterEnded(Event):
    """The conditions that count its rounds or turns end with it."""

    led_to: Public[str | None]
    spares_bystanders: Internal[bool] = False
    """Whether the conditions of anyone outside the order are left to events of their own, as in format 2."""


@event("condition_began", 3, recap=None)
class ConditionBegan(Event):
    character: Subject[str]
    condition: Public[str]
    rounds: Public[int | None] = None
    until: Public[UntilWhose | None] = None
    minutes: Public[int | None] = None
    """A duration that outlasts encounters."""
    level: Public[int | None] = None
    source: Named[str | None] = None
    sustained_by: Internal[str | None] = None
    """The id of the source's condition that sustains this one. When that ends, so does this."""
    secret: Internal[bool] = False
    continues: Internal[Literal["secret", "revealed"] | None] = None
    """The condition of the same name that this rests on: a secret one that it reveals, or one revealed before."""
    is_alone: Internal[bool] = False
    """Whether an open condition replaces a secret one of the same name, as it did in format 2."""
    shortens: Internal[bool] = False
    """Whether this duration replaces a longer one, as it did in format 1."""

    @property
    def id(self) -> str:
        return id_for(self.condition, secret=self.secret)

    @property
    def borne(self) -> OfCondition[str]:
        return borne_by(self.character, self.id)


@event("conditions_ended", 2, recap=None)
class ConditionsEnded(Event):
    """Whichever of these the character has."""

    character: Subject[str]
    conditions: Public[tuple[str, ...]]
    secret: Internal[bool | None] = False
    """Whether the secret conditions of those names are meant. None is from format 2, which had only one of a name."""

    @property
    def ids(self) -> list[str]:
        sorts = (False, True) if self.secret is None else (self.secret,)
        return [id_for(name, secret=secret) for name in self.conditions for secret in sorts]

    @property
    def borne(self) -> OfCondition[list[str]]:
        return [borne_by(self.character, id) for id in self.ids]


class DurationsRanDown(Event):
    """Time passes for the conditions of these `characters`, or with None for everyone's."""

    hours: Internal[int]
    characters: Internal[tuple[str, ...] | None] = None
    minutes: Internal[int] = 0


@event("rest_ran_durations_down", part_of=Rested)
class RestRanDurationsDown(DurationsRanDown):
    pass


@event("time_ran_durations_down", part_of=TimePassed)
class TimeRanDurationsDown(DurationsRanDown):
    pass
