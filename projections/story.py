"""The campaign, its game session, and the party's goals."""

from msgspec import structs, to_builtins

from events.marks import Internal, Public, Secret
from events.story import (
    CampaignCreated,
    CampaignRenamed,
    ComplicationDropped,
    ComplicationEdited,
    ComplicationPlanned,
    ComplicationSprung,
    GoalAdded,
    GoalRemoved,
    GoalRenamed,
    GoalSettled,
    GoalStatus,
    Noted,
    Reward,
    RewardPaid,
    RewardPaidBefore,
    RewardSet,
    SessionEnded,
    SessionStarted,
)
from projections.fold import fit, fold, premise, rests_on_nothing
from projections.records import Record, record, shown
from projections.state import Campaign, State
from projections.views.marked import Json
from projections.views.sight import Sight, clearance


@record("session", single=True, words={"": "Game session", "open": "in play"})
class Session(Record, kw_only=True):
    number: Public[int]
    title: Public[str | None] = None
    open: Public[bool]


@record("session_numbers", single=True, always=True, worldwide=True)
class SessionNumbers(Record, kw_only=True):
    highest: Internal[int] = 0
    gaps: Internal[tuple[tuple[int, int], ...]] = ()
    """The first and last of each run of lower numbers that no game session has."""

    def is_free(self, number: int) -> bool:
        return number > self.highest or any(first <= number <= last for first, last in self.gaps)


@record(
    "goals", words={"reward": None, "reward_in_words": "reward", "rewarded": "reward handed out", "paid_in_words": None}
)
class Goal(Record, kw_only=True):
    title: Public[str]
    status: Public[GoalStatus] = "open"
    reward: Internal[Reward | None] = None
    paid: Internal[Reward | None] = None
    """The reward that has been handed out. A goal that is opened and won again doesn't pay twice."""

    @property
    def name(self) -> str:
        return self.title

    @property
    def is_promised(self) -> bool:
        return self.reward is not None and not self.reward.secret


@clearance("reward", of=Goal)
def _is_promised(sight: Sight, id: str) -> bool:
    return any(goal and goal.is_promised for goal in sight.glimpses(Goal, id))


@shown(Goal, spread=True)
def known_reward(sight: Sight, goal: Goal) -> Public[Json]:
    """A goal's reward, if it is known. One that was handed out is known to all, whatever has replaced it since."""
    reward = (goal.reward if sight.knows("reward", goal.id) else None) or goal.paid
    if reward is None:
        return {}
    shown = {"reward": to_builtins(reward), "reward_in_words": in_words(reward), "rewarded": bool(goal.paid)}
    return shown | ({"paid_in_words": in_words(goal.paid)} if goal.paid and goal.paid != reward else {})


def in_words(reward: Reward) -> str:
    awards = (f"{each.amount} {each.resource} {'to split' if each.split else 'each'}" for each in reward.awards)
    items = (each.name + (f" ×{each.count}" if each.count > 1 else "") for each in reward.items)
    return ", ".join(filter(None, (*awards, *items, reward.text)))


@record("complications", words={"": "A complication"}, phrases={"goal": "goals"})
class Complication(Record, kw_only=True):
    text: Secret[str]
    goal: Secret[str | None] = None


rests_on_nothing(CampaignCreated, CampaignRenamed, Noted)


@fold(CampaignCreated)
def create(state: State, event: CampaignCreated) -> None:
    state.put(Campaign(name=event.name, rules=event.rules))


@fold(CampaignRenamed)
def rename(state: State, event: CampaignRenamed) -> None:
    state.change(Campaign).name = event.name


def open_session(state: State) -> Session | None:
    return session if (session := state.find(Session)) and session.open else None


@fit(SessionStarted)
def can_start(state: State, event: SessionStarted) -> bool:
    return not open_session(state) and state.get(SessionNumbers).is_free(event.number)


@fold(SessionStarted)
def start(state: State, event: SessionStarted) -> None:
    number, used = event.number, state.change(SessionNumbers)
    free = (*used.gaps, (used.highest + 1, number))
    halves = (half for first, last in free for half in ((first, min(last, number - 1)), (max(first, number + 1), last)))
    used.highest, used.gaps = max(number, used.highest), tuple((first, last) for first, last in halves if first <= last)
    state.put(Session(number=number, title=event.title, open=True))


@fit(SessionEnded)
def can_end(state: State, event: SessionEnded) -> bool:
    return (session := open_session(state)) is not None and session.number == event.number


@fold(SessionEnded)
def end(state: State, event: SessionEnded) -> None:
    state.change(Session).open = False


@fit(GoalAdded)
def is_new(state: State, event: GoalAdded) -> bool:
    return not state.holding(Goal, event.goal)


@fold(GoalAdded)
def add(state: State, event: GoalAdded) -> None:
    state.put(Goal(id=event.goal, title=event.title))


@fit(GoalSettled, GoalRemoved, GoalRenamed, RewardSet)
def exists(state: State, event: GoalSettled | GoalRemoved | GoalRenamed | RewardSet) -> bool:
    return event.goal in state[Goal]


@fold(GoalSettled)
def settle(state: State, event: GoalSettled) -> None:
    state.edit(state[Goal][event.goal]).status = event.status


@fold(GoalRenamed)
def rename_goal(state: State, event: GoalRenamed) -> None:
    state.change(Goal, event.goal).title = event.title


@fold(RewardSet)
def set_reward(state: State, event: RewardSet) -> None:
    goal = state.change(Goal, event.goal)
    goal.reward, goal.paid = event.reward, None if event.is_owed_afresh else goal.paid


@fit(RewardPaid)
def is_owed(state: State, event: RewardPaid) -> bool:
    goal = state.find(Goal, event.goal)
    return goal is not None and goal.reward == event.reward and goal.paid is None


@fit(RewardPaidBefore)
def has_paid(state: State, event: RewardPaidBefore) -> bool:
    return state[Goal][event.goal].paid is not None


@fold(RewardPaid)
def pay(state: State, event: RewardPaid) -> None:
    state.change(Goal, event.goal).paid = event.reward


@fold(GoalRemoved)
def remove(state: State, event: GoalRemoved) -> None:
    state.drop(state[Goal][event.goal])
    for complication in state[Complication].values():
        if complication.goal == event.goal:
            state.edit(complication).goal = None


@fit(ComplicationPlanned)
def can_plan(state: State, event: ComplicationPlanned) -> bool:
    return not state.holding(Complication, event.complication) and (event.goal is None or event.goal in state[Goal])


@fold(ComplicationPlanned)
def plan(state: State, event: ComplicationPlanned) -> None:
    state.put(Complication(id=event.complication, text=event.text, goal=event.goal))


@fit(ComplicationEdited)
def can_edit(state: State, event: ComplicationEdited) -> bool:
    goal = event.changes.get("goal")
    return event.complication in state[Complication] and (goal is None or goal in state[Goal])


@fold(ComplicationEdited)
def edit(state: State, event: ComplicationEdited) -> None:
    state.put(structs.replace(state[Complication][event.complication], **event.changes))


@fit(ComplicationSprung, ComplicationDropped)
def is_planned(state: State, event: ComplicationSprung | ComplicationDropped) -> bool:
    return event.complication in state[Complication]


@premise(ComplicationSprung)
def has_its_goal(state: State, event: ComplicationSprung) -> bool:
    return event.goal is None or event.goal in state[Goal]


@fold(ComplicationSprung, ComplicationDropped)
def use_up(state: State, event: ComplicationSprung | ComplicationDropped) -> None:
    state.drop(state[Complication][event.complication])
