"""The party's goals, their rewards, and the complications that are planned against them."""

from typing import Annotated, Literal

import msgspec
from attrs import frozen
from msgspec import Meta

from campaign import limits
from campaign.commands.awards import Award
from campaign.commands.gear import NewItem, Particulars
from campaign.engine.command import Command, Telling, Told, command, own_fields_first
from campaign.engine.extensions import composed
from campaign.engine.scene import Scene, find, require_room
from campaign.problems import Invalid, Refused
from campaign.prose import sentence, sentences, tallied
from campaign.wire.fields import ComplicationId, Count, Distinct, GoalId, Name, NewId, Positive, Text
from events.story import (
    ComplicationDropped,
    ComplicationEdited,
    ComplicationPlanned,
    ComplicationSprung,
    GoalAdded,
    GoalRemoved,
    GoalRenamed,
    GoalSettled,
    GoalStatus,
    Reward,
    RewardPaid,
    RewardPaidBefore,
    RewardSet,
)
from events.wording import called
from projections.story import Complication, Goal, in_words
from projections.views.audience import Audience

_SETTLED = {"open": "A goal is open again", "won": "A goal is won", "lost": "A goal is lost"}


@frozen(kw_only=True)
class NewPayment:
    resource: Name
    amount: Positive
    split: bool = False


@frozen(kw_only=True, field_transformer=own_fields_first)
class NewPrize(Particulars):
    name: Name
    count: Annotated[Count, called("How many")] = 1


@frozen(kw_only=True)
class NewReward:
    """`awards` go to the party's members, `items` go in the stash, and `text` is for anything else."""

    awards: Annotated[tuple[NewPayment, ...], Meta(max_length=20)] = ()
    items: Annotated[tuple[NewPrize, ...], Meta(max_length=20)] = ()
    text: Text | None = None
    secret: Annotated[bool, Meta(description="The table learns of it only by winning.")] = False

    def as_recorded(self) -> Reward | None:
        holds_anything = self.awards or self.items or self.text
        return msgspec.convert(self, Reward, from_attributes=True) if holds_anything else None


def _set_reward(scene: Scene, goal: Goal, reward: Reward | None) -> Telling:
    """Record a goal's reward, and return the telling. To the table, a reward that turns secret is withdrawn."""
    was_known = goal.is_promised
    scene.record(RewardSet(goal=goal.id, reward=reward, is_owed_afresh=goal.status != "won"))
    is_told = was_known or goal.is_promised

    def tell(to: Audience) -> str:
        if goal.paid and not to.is_gm:
            return f"“{to.title(goal)}” has handed out its reward already, and promises no more" if is_told else ""
        if reward and (goal.is_promised or to.is_gm):
            return f"The {'' if goal.is_promised else 'secret '}reward for “{to.title(goal)}”: {in_words(reward)}"
        return f"“{to.title(goal)}” no longer promises a reward" if was_known or to.is_gm else ""

    return tell


def _pay(scene: Scene, goal: Goal, reward: Reward) -> Telling:
    scene.record(RewardPaid(goal=goal.id, reward=reward))
    return hand_out(scene, reward)


def hand_out(scene: Scene, reward: Reward) -> Telling:
    """Give a reward's resources to the party's members, and put its items in the stash."""
    awards = [Award(**msgspec.structs.asdict(each)).decide(scene) for each in reward.awards]
    prizes = (composed(NewItem)(kind="gear", **msgspec.structs.asdict(each)) for each in reward.items)
    items = [item for prize in prizes for item in prize.give(scene, None)]
    return lambda to: sentences(
        *(tell(to) for tell in awards),
        items and f"The stash gains {tallied(map(to.what, items))}",
        reward.text and f"The reward: {reward.text}",
    )


@command("add_goal")
class AddGoal(Command):
    """Give the party a long-term goal. The table sees it, and winning it hands out its `reward`."""

    id: NewId | None = None
    title: Name
    reward: NewReward | None = None

    def decide(self, scene: Scene) -> Telling:
        id = scene.fresh_id(self.id, Goal)
        scene.record(GoalAdded(goal=id, title=self.title))
        require_room(len(scene.state[Goal]), "goals", limits.RECORDS_OF_A_KIND)
        reward = self.reward and self.reward.as_recorded()
        promise = reward and _set_reward(scene, scene.state[Goal][id], reward)
        news = f"The party has a new goal: {self.title}"
        return lambda to: Told(sentences(news, promise and promise(to)), {"id": id})


@command("edit_goal")
class EditGoal(Command):
    """Change a goal's `title` or its `reward`, or `clear` the reward."""

    goal: GoalId
    title: Name | None = None
    reward: NewReward | None = None
    clear: Annotated[Distinct[Literal["reward"]], called("Leave empty")] = ()

    def decide(self, scene: Scene) -> Telling:
        goal = find(scene.state[Goal], self.goal, "goal")
        reward = self.reward.as_recorded() if self.reward else None if self.clear else goal.reward
        if is_renamed := self.title not in (None, goal.title):
            scene.record(GoalRenamed(goal=goal.id, title=self.title or goal.title))
        promise = reward != goal.reward and _set_reward(scene, goal, reward)
        if not scene.events:
            raise Invalid("This changes nothing. Give a new `title` or `reward`.")
        return lambda to: sentences(
            is_renamed and f"The goal “{to.formerly(goal)}” is now: {to.title(goal)}", promise and promise(to)
        )


@command("settle_goal")
class SettleGoal(Command):
    """Mark a goal as won or lost, or open it again. Its reward is handed out the first time that it is won."""

    goal: GoalId
    status: GoalStatus

    def decide(self, scene: Scene) -> Telling:
        goal = find(scene.state[Goal], self.goal, "goal")
        if goal.status == self.status:
            raise Refused(f"That goal is already {goal.status}.")
        scene.record(GoalSettled(goal=goal.id, status=self.status))
        if self.status == "won" and goal.paid:
            scene.record(RewardPaidBefore(goal=goal.id))
        payout = self.status == "won" and not goal.paid and goal.reward and _pay(scene, goal, goal.reward)
        return lambda to: sentences(f"{_SETTLED[self.status]}: {to.title(goal)}", payout and payout(to))


@command("remove_goal")
class RemoveGoal(Command):
    """Take a goal off the list. The complications that were planned against it stay."""

    goal: GoalId

    def decide(self, scene: Scene) -> Telling:
        goal = find(scene.state[Goal], self.goal, "goal")
        scene.record(GoalRemoved(goal=goal.id))
        return lambda to: sentence(f"A goal is set aside: {to.title(goal)}")


@command("plan_complication")
class PlanComplication(Command):
    """Plan trouble in secret, against a `goal` or none."""

    id: NewId | None = None
    text: Text
    goal: GoalId | None = None

    def decide(self, scene: Scene) -> Telling:
        if self.goal:
            find(scene.state[Goal], self.goal, "goal")
        id = scene.fresh_id(self.id, Complication)
        scene.record(ComplicationPlanned(complication=id, text=self.text, goal=self.goal))
        require_room(len(scene.state[Complication]), "complications", limits.RECORDS_OF_A_KIND)
        return lambda to: Told(sentence(f"A complication is planned: {self.text}"), {"id": id})


@command("edit_complication")
class EditComplication(Command):
    """Change a planned complication's `text` or its `goal`, or `clear` the goal."""

    complication: ComplicationId
    text: Text | None = None
    goal: GoalId | None = None
    clear: Annotated[Distinct[Literal["goal"]], called("Leave empty")] = ()

    def decide(self, scene: Scene) -> Telling:
        planned = find(scene.state[Complication], self.complication, "complication")
        if self.goal:
            find(scene.state[Goal], self.goal, "goal")
        given = {"text": self.text, "goal": self.goal}
        if not (changes := {name: value for name, value in given.items() if value or name in self.clear}):
            raise Invalid("Say what changes: `text` or `goal`.")
        scene.record(ComplicationEdited(complication=planned.id, changes=changes))
        return lambda to: sentence(f"A complication is changed: {self.text or planned.text}")


@command("spring_complication")
class SpringComplication(Command):
    """Let a planned complication happen. The table reads the plan, or the `text` given here in its place."""

    complication: ComplicationId
    text: Text | None = None

    def decide(self, scene: Scene) -> Telling:
        planned = find(scene.state[Complication], self.complication, "complication")
        text, goal = self.text or planned.text, scene.state[Goal].get(planned.goal or "")
        scene.record(ComplicationSprung(complication=planned.id, text=text, goal=planned.goal))
        return lambda to: sentence(f"A complication{f' for “{to.title(goal)}”' if goal else ''}: {text}")


@command("drop_complication")
class DropComplication(Command):
    """Discard a planned complication, unseen."""

    complication: ComplicationId

    def decide(self, scene: Scene) -> Telling:
        planned = find(scene.state[Complication], self.complication, "complication")
        scene.record(ComplicationDropped(complication=planned.id))
        return lambda to: sentence(f"A complication is dropped: {planned.text}")
