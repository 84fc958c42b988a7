"""The `undo` and `redo` commands."""

from collections.abc import Sequence
from typing import Annotated

from campaign.engine.command import Command, Telling, Told, command
from campaign.engine.scene import Scene
from campaign.history.past import Past
from campaign.history.revision import Revision
from campaign.history.tries import resettles
from campaign.problems import Forbidden, HasDependents, Invalid, Refused
from campaign.prose import counted, listed
from campaign.wire.fields import Amount, Position, Positive
from events.roll import DiceRolled
from events.wording import called
from projections.parties import merged_into
from projections.timeline import is_action
from projections.views.audience import Audience

TOPIC = "timeline"

_NAMED_AT_MOST = 8


@command("undo", sent_by="player", runs_alone=True)
class Undo(Command):
    """Strike out the latest action, the one at a `position`, a game `session`, or everything `after` a position.

    With `cascade`, later entries that rest on it go too. With `seen`, the last position that you saw, it is
    refused if it would touch anything newer. A player may undo only their own latest action, if it rolled no dice
    and was no reaction.
    """

    position: Annotated[Position | None, called("Entry")] = None
    session: Annotated[Positive | None, called("Game session")] = None
    after: Annotated[Amount | None, called("Everything after entry")] = None
    cascade: Annotated[bool, called("Undo what rests on it too")] = False
    seen: Annotated[Position | None, called("Last entry seen")] = None

    def party_for(self, scene: Scene) -> str:
        if self.session is not None:
            return merged_into(scene.state, scene.past.game_session(self.session).party)[-1]
        return scene.party_of_entry(self.position)

    def revise(self, scene: Scene) -> Revision:
        if not scene.actor.is_gm:
            self._require_own_latest(scene)
        revision = self.plan(scene.past)
        if revision.dependents and not scene.actor.is_gm and scene.state.is_split:
            raise Forbidden("Someone has since built on that. Ask the game master.")
        self._require_seen(revision, scene.past)
        if not self.cascade:
            refuse_dependents(revision)
        return revision

    def decide(self, scene: Scene) -> Telling:
        return _telling(scene, "undoes", "undone")

    def plan(self, past: Past) -> Revision:
        """Work out the undo's revision without changing anything. A preview uses this too."""
        if [self.position, self.session, self.after].count(None) < 2:
            raise Invalid("Give only one of `position`, `session` and `after`.")
        if self.session is not None:
            session = past.game_session(self.session)
            return past.undoing(session.first, session.last, session.party)
        if self.after is None:
            return past.undoing_one(self.position)
        revision = past.undoing(max(self.after, 1) + 1, past.head, past.party) if self.after < past.head else None
        if revision is None or not revision.chosen:
            raise Refused(f"No action after entry {self.after} is in force, so there is nothing to undo.")
        return revision

    def _require_seen(self, revision: Revision, past: Past) -> None:
        means_latest = self.position is None and self.session is None and self.after is None
        if self.seen and (revision.positions[-1] > self.seen or (means_latest and past.has_gone_on_from(self.seen))):
            raise Refused("More has happened meanwhile. Read it, and then undo again.")

    def _require_own_latest(self, scene: Scene) -> None:
        if self.session is None and self.after is None:
            for entry in scene.past.latest_first():
                if entry.seat != scene.actor.id:
                    break
                if entry.undone_by is None and is_action(entry):
                    if resettles(entry):
                        raise Forbidden("A player can't take back a reaction. Ask the game master.")
                    if any(isinstance(event, DiceRolled) for event in entry.events()):
                        raise Forbidden("A player can't take back dice. Ask the game master.")
                    if self.position in (None, entry.position):
                        return
                    break
        raise Forbidden("A player may undo only their own latest action, before anyone else acts. Ask the game master.")


@command("redo", runs_alone=True)
class Redo(Command):
    """Bring back what one undo struck out: the undo at `position`, or the latest one in force."""

    position: Annotated[Position | None, called("Entry")] = None

    def party_for(self, scene: Scene) -> str:
        return scene.party_of_entry(self.position)

    def revise(self, scene: Scene) -> Revision:
        return self.plan(scene.past)

    def plan(self, past: Past) -> Revision:
        revision = past.before_undo(self.position or past.latest_undo())
        if conflicts := revision.dependents or past.told_to_one_world(revision):
            raise Refused(
                f"That can't come back: {entries(conflicts)} would not fit. Undo what has taken its place.",
                conflicts=conflicts,
            )
        return revision

    def decide(self, scene: Scene) -> Telling:
        return _telling(scene, "redoes", "redone")


def refuse_dependents(revision: Revision) -> None:
    """Raise `HasDependents` if later entries would no longer fit after the revision."""
    if revision.dependents:
        raise HasDependents(
            f"That can't be undone alone: {entries(revision.dependents)} would no longer fit. "
            "Choose `cascade`, or leave it.",
            dependents=revision.dependents,
        )


def entries(positions: Sequence[int]) -> str:
    """Positions in words, such as "entries 3 and 5". A long list becomes a count and a range."""
    if len(positions) > _NAMED_AT_MOST:
        return f"{counted(len(positions), 'entry', 'entries')} from {positions[0]} to {positions[-1]}"
    return f"{'entry' if len(positions) == 1 else 'entries'} {listed(positions)}"


def _telling(scene: Scene, verb: str, outcome: str) -> Telling:
    revision = scene.revision
    assert revision

    def tell(to: Audience) -> Told:
        positions = [position for position in revision.positions if to.sees_entry(position)]
        # The gaps between positions would count what was done behind the screen.
        what = entries(positions) if to.is_gm else "an action" if len(positions) == 1 else f"{len(positions):,} actions"
        if revision.answered and to.is_gm:
            what = entries([*revision.answered, *positions])
        is_back = revision.reversed_undo is None and any(map(to.sees_entry, revision.swapped))
        back = " The action stands as it did before the reaction." if is_back else ""
        return Told(f"{scene.actor.name} {verb} {what}.{back}", {outcome: positions})

    return tell
