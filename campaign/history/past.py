"""One campaign's log up to a head, as commands and readers that look back ask about it."""

from collections.abc import Iterable
from itertools import takewhile

from attrs import evolve, frozen

from campaign.history import revision, sessions
from campaign.history.replay import Replay
from campaign.history.revision import Revision
from campaign.history.tries import later_tries, next_try, replaces, resettles
from campaign.history.workers import Workers
from campaign.problems import NotFound, Refused
from events.entry import Entry
from events.store import search
from events.store.log import Log, Narrowing
from events.timeline import Redone, Undone
from projections.state import State
from projections.timeline import is_action


@frozen
class Past:
    log: Log
    head: int
    workers: Workers

    def entry(self, position: int) -> Entry:
        if position > self.head or (entry := self.log.entry(position)) is None:
            raise NotFound(f"There is no entry {position}. The log ends at {self.head}.")
        return entry

    def state_at(self, position: int) -> State:
        replay = Replay.nearest(self.log, position)
        return self.workers.over(position - replay.position, self.log, replay.advance, position).state

    def action(self, position: int | None) -> Entry:
        """An entry that can be undone: the one at a position, or the latest."""
        if position is None:
            in_force = self.log.entries(0, self.head, newest_first=True, narrowing=Narrowing(in_force=True), page=4)
            if latest := next(filter(is_action, in_force), None):
                return latest
            raise Refused("There is nothing left to undo.")
        entry = self.entry(position)
        if entry.undone_by is not None:
            raise Refused(f"Entry {position} is already undone. To bring it back, redo {entry.undone_by}.")
        if entry.kind == "undo":
            raise Refused(f"Entry {position} is an undo. Use `redo` to take it back.")
        if not is_action(entry):
            raise Refused(f"Entry {position} is not an action, so it can't be undone. Undo the actions themselves.")
        return entry

    def latest_undo(self) -> int:
        position = self.log.latest_undo()
        while position is not None and self.entry(position).kind != "undo":
            position = self.log.latest_undo(before=position)
        if position is None:
            raise Refused("There is nothing to redo.")
        return position

    def session_bounds(self, number: int) -> tuple[int, int]:
        if sessions.was_undone(self.log, number):
            raise Refused(f"Game session {number} is already undone. Use `redo` to bring it back.")
        session = sessions.game_session(self.log, self.head, number)
        return session.first, session.last

    def without(self, first: int, last: int) -> Revision:
        """The history without the actions from one position to another."""
        return self.workers.over(self.head - first, self.log, revision.strike, first, last, self.head)

    def undoing(self, first: int, last: int, dependents: Iterable[int] = ()) -> Revision:
        """The same, with the tries that its reactions had replaced back in force."""
        return self.workers.over(self.head - first, self.log, revision.undo, first, last, self.head, tuple(dependents))

    def undoing_one(self, position: int | None) -> Revision:
        """A try that reactions have replaced can be undone too. They depend on it."""
        entry = self.action(None) if position is None else self.entry(position)
        tries = [entry, *takewhile(resettles, later_tries(self.log, entry))]
        if len(tries) > 1 and tries[-1].undone_by is None:
            return evolve(self.undoing(entry.position, entry.position, [tries[-1].position]), answered=[entry.position])
        return self.undoing(self.action(entry.position).position, entry.position)

    def before_undo(self, undo: int) -> Revision:
        """The history with all that one undo struck out back in its old place."""
        positions, swapped = self.redoable(undo)
        first, last = positions[0], positions[-1]
        return self.workers.over(self.head - first, self.log, revision.restore, undo, first, last, self.head, swapped)

    def redoable(self, undo: int) -> tuple[list[int], list[int]]:
        """What a redo would bring back, and the tries that it would strike out. No try may stand beside another."""
        entry, log = self.entry(undo), self.log
        if entry.kind == "redo" or not (positions := log.struck_by(undo)):
            why = "has already been redone" if entry.kind == "undo" else "is not an undo"
            raise Refused(f"Entry {undo} {why}. Name an undo that is in force, or leave the position out.")
        if is_action(entry) and (latest := [entry, *later_tries(log, entry)][-1]).undone_by is None:
            raise Refused(f"Entry {latest.position} replaced what it struck out. Undo it first.")
        events = entry.events() if entry.kind == "undo" else ()
        swapped = [position for event in events if isinstance(event, Redone) for position in event.positions]
        if moved_on := [each.position for each in log.entries_at(swapped) if each.undone_by is not None]:
            raise Refused(f"Entry {moved_on[0]} has since been undone or settled again. React to it anew.")
        replacing = {*search.positions_holding(log, [Undone], positions[0] - 1, positions[-1])} & {*positions}
        for each in log.entries_at(sorted(replacing)):
            if (former := replaces(each)) and former not in swapped and not self._has_replaced(each, former):
                raise Refused(
                    f"Entry {each.position} corrected a try that has since been brought back. Correct it anew."
                )
        return positions, swapped

    def _has_replaced(self, entry: Entry, former: int) -> bool:
        later = next_try(self.log, self.entry(former))
        return later is not None and later.position == entry.position
