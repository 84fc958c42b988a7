"""Events for the campaign, its game sessions, its notes, and the party's goals."""

from typing import Literal

from msgspec import Struct

from events.catalog import GOALS, STORY, Event, event
from events.marks import Internal, NamedPage, OfReward, Public


@event("campaign_created", 2, recap=None)
class CampaignCreated(Event):
    name: Public[str]
    rules: Public[str]


@event("campaign_renamed", recap=None, worldwide=True)
class CampaignRenamed(Event):
    name: Public[str]


@event("session_started", recap=None, landmark="session")
class SessionStarted(Event):
    number: Public[int]
    title: Public[str | None] = None


@event("session_dated", part_of=SessionStarted)
class SessionDated(Event):
    """The day on which it was played, before the campaign moved here."""

    date: Public[str]


@event("session_branched", part_of=SessionStarted)
class SessionBranched(Event):
    """It began as a party split or merged, and is another part of the evening `of` that number."""

    of: int


@event("session_ended", recap=None, landmark="session")
class SessionEnded(Event):
    number: Public[int]


@event("noted", recap=STORY)
class Noted(Event):
    text: Public[str]


@event("note_linked", part_of=Noted)
class NoteLinked(Event):
    """The pages that a note links to and its readers may read, each with the title that it gives."""

    pages: NamedPage[dict[str, str]]


GoalStatus = Literal["open", "won", "lost"]


@event("goal_added", recap=GOALS)
class GoalAdded(Event):
    goal: Public[str]
    title: Public[str]


class Payment(Struct, frozen=True, omit_defaults=True):
    resource: str
    amount: int
    split: bool = False


class Prize(Struct, frozen=True, omit_defaults=True):
    name: str
    count: int = 1
    description: str | None = None
    value: float | None = None
    weight: float | None = None


class Reward(Struct, frozen=True, omit_defaults=True):
    text: str | None = None
    awards: tuple[Payment, ...] = ()
    items: tuple[Prize, ...] = ()
    secret: bool = False


@event("goal_renamed", recap=None)
class GoalRenamed(Event):
    goal: Public[str]
    title: Public[str]


@event("reward_set", 2, recap=GOALS)
class RewardSet(Event):
    goal: OfReward[str]
    reward: Internal[Reward | None]
    is_owed_afresh: Internal[bool] = False
    """Whether a goal that has paid is to pay again when it is next won."""


@event("reward_paid", recap=None)
class RewardPaid(Event):
    """What it hands out are events of their own."""

    goal: Public[str]
    reward: Internal[Reward]


@event("goal_settled", recap=GOALS)
class GoalSettled(Event):
    goal: Public[str]
    status: Public[GoalStatus]


@event("reward_paid_before", part_of=GoalSettled)
class RewardPaidBefore(Event):
    """A goal that is won again hands out nothing, because it has."""

    goal: Internal[str]


@event("goal_removed", recap=None)
class GoalRemoved(Event):
    goal: Public[str]


@event("complication_planned", recap=GOALS)
class ComplicationPlanned(Event):
    complication: str
    text: str
    goal: str | None


@event("complication_edited", recap=None)
class ComplicationEdited(Event):
    complication: str
    changes: dict[str, str | None]


@event("complication_sprung", recap=GOALS)
class ComplicationSprung(Event):
    complication: str
    text: Public[str]
    goal: Public[str | None]


@event("complication_dropped", recap=None)
class ComplicationDropped(Event):
    complication: str
