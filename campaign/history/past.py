"""The queries that commands and readers make of a campaign's log: old entries, old states, and revisions."""

from collections.abc import Container, Iterable, Iterator
from itertools import takewhile

from attrs import evolve, frozen

from campaign.history import revision, sessions
from campaign.history.replay import Replay
from campaign.history.revision import Revision
from campaign.history.tries import later_tries, next_try, replaced_tries, resettles
from campaign.problems import Invalid, NotFound, Refused
from campaign.wire.history import GameSession
from campaign.worker_pool import Workers
from events.catalog import Event
from events.entry import Entry
from events.seat import MAIN, Seat, owner_seat
from events.store import queries
from events.store.log import EntryFilter, Log
from events.timeline import Redone, Undone
from events.world import PageRevealed, PageWritten
from projections.state import Parties, State
from projections.timeline import is_action
from projections.views.entry import is_of, renditions_of


@frozen
class Past:
    """One campaign's log up to `head`, seen from one party."""

    log: Log
    head: int
    workers: Workers
    party: str = MAIN
    """The current party. Only its entries count as the latest."""

    def is_here(self, entry: Entry) -> bool:
        return is_of(self.party, entry)

    def latest_first(self, *, in_force: bool = False) -> Iterator[Entry]:
        entry_filter = EntryFilter(in_force=in_force)
        return filter(
            self.is_here, self.log.entries(0, self.head, newest_first=True, entry_filter=entry_filter, page=4)
        )

    def since(self, position: int) -> Iterator[Entry]:
        """Yield this party's entries in force after a position, oldest first."""
        return filter(self.is_here, self.log.entries(position, self.head, entry_filter=EntryFilter(in_force=True)))

    def has_gone_on_from(self, seen: int) -> bool:
        """Whether this party has any entry after the position `seen`."""
        return any(map(self.is_here, self.log.entries(seen, self.head, page=8)))

    def entry(self, position: int) -> Entry:
        if position > self.head or (entry := self.log.entry(position)) is None:
            raise NotFound(f"There is no entry {position}. The log ends at {self.head}.")
        return entry

    def require_reached(self, at: int) -> None:
        if at > self.head:
            raise Invalid(f"`at` is past the end of the log. Use a position from 1 to {self.head}.", field="at")

    def state_for(self, seat: Seat, at: int) -> State:
        """Return the state at a position of the party that the seat was with then.

        If it was with none, return the first party's, as late as the seat may read that.
        """
        if party := seat.standpoint.party_at(at):
            return self.state_at(at).of(party)
        readable = (stay.until for stay in seat.standpoint.stays if stay.party == MAIN and stay.until < at)
        return self.state_at(at if seat.is_gm else max(readable)).of(MAIN)

    def state_at(self, position: int) -> State:
        replay = Replay.nearest(self.log, position)
        return self.workers.over(position - replay.position, self.log, replay.advance, position).state.of(self.party)

    def state_before(self, entry: Entry) -> State:
        """Return the state just before an entry, of the party where it took place."""
        return self.state_at(entry.position - 1).of(renditions_of(entry).party)

    def action(self, position: int | None) -> Entry:
        """Return the entry at a position, or else the latest action. Refuse one that can't be undone."""
        if position is None:
            if latest := next(filter(is_action, self.latest_first(in_force=True)), None):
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
        while position is not None and not ((entry := self.entry(position)).kind == "undo" and self.is_here(entry)):
            position = self.log.latest_undo(before=position)
        if position is None:
            raise Refused("There is nothing to redo.")
        return position

    def game_session(self, number: int) -> GameSession:
        if sessions.was_undone(self.log, number):
            raise Refused(f"Game session {number} is already undone. Use `redo` to bring it back.")
        return sessions.game_session(self.log, self.head, owner_seat(self.log.campaign), number)

    def without(self, first: int, last: int, carried: Iterable[int] = ()) -> Revision:
        """Work out the history without the actions from one position to another, for a correction.

        `carried` are the later entries that the correction carries over.
        """
        return self.workers.over(self.head - first, self.log, revision.strike, first, last, self.head, tuple(carried))

    def undoing(self, first: int, last: int, party: str | None, dependents: Iterable[int] = ()) -> Revision:
        """Work out the undo of a range of actions, or of one party's. Tries that its reactions replaced come back."""
        arguments = first, last, self.head, party, tuple(dependents)
        return self.workers.over(self.head - first, self.log, revision.undo, *arguments)

    def undoing_one(self, position: int | None) -> Revision:
        """Work out the undo of one action. It may be a try that reactions have replaced, which then depend on it."""
        entry = self.action(None) if position is None else self.entry(position)
        tries = [entry, *takewhile(resettles, later_tries(self.log, entry))]
        if len(tries) > 1 and tries[-1].undone_by is None:
            undone = self.undoing(entry.position, entry.position, None, [tries[-1].position])
            return evolve(undone, answered=[entry.position])
        return self.undoing(self.action(entry.position).position, entry.position, None)

    def before_undo(self, undo: int) -> Revision:
        """Work out a redo: the history with all that one undo struck out back in its old place."""
        positions, swapped = self.redoable(undo)
        first, last = positions[0], positions[-1]
        return self.workers.over(self.head - first, self.log, revision.restore, undo, first, last, self.head, swapped)

    def told_to_one_world(self, redo: Revision) -> list[int]:
        """For a redo of the first split, list the changes to the world made meanwhile and told to one table alone."""
        if (parties := redo.replay.state.find(Parties)) is None or parties.first_split not in redo.chosen:
            return []
        until = today.first_split if (today := self.state_at(self.head).find(Parties)) else self.head
        entry_filter = EntryFilter(in_force=True, shown_to_table=True)
        later = filter(is_action, self.log.entries(parties.first_split, until, entry_filter=entry_filter))
        return [
            entry.position
            for entry in later
            if (renditions := renditions_of(entry)).table and not renditions.world and renditions.party == MAIN
            if any(map(_is_the_worlds, entry.events()))
        ]

    def redoable(self, undo: int) -> tuple[list[int], list[int]]:
        """Return the positions that a redo would bring back, and the tries that it would strike out.

        Refuse a redo that isn't possible, as when it would leave two tries of one action in force.
        """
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
        replacing = {*queries.positions_holding(log, [Undone], positions[0] - 1, positions[-1])} & {*positions}
        for each in log.entries_at(sorted(replacing)):
            if not self._still_replaces(each, swapped):
                raise Refused(
                    f"Entry {each.position} corrected a try that has since been brought back. Correct it anew."
                )
        return positions, swapped

    def _still_replaces(self, entry: Entry, swapped: Container[int]) -> bool:
        """Whether each try before an entry is still replaced by the next, back to one that is about to be `swapped`."""
        for former in takewhile(lambda each: each.position not in swapped, replaced_tries(self.log, entry)):
            if (later := next_try(self.log, former)) is None or later.position != entry.position:
                return False
            entry = former
        return True


def _is_the_worlds(event: Event) -> bool:
    told = (
        event.writing.told if isinstance(event, PageWritten) else event.to if isinstance(event, PageRevealed) else None
    )
    return event.worldwide and told is None and not isinstance(event, Undone | Redone)
