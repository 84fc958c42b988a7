"""One campaign in memory. All of this blocks, so it runs in a thread, and only one thread has a campaign at a time."""

import logging
import time
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from random import Random, SystemRandom

from msgspec import structs
from sqlalchemy import Connection

from campaign import clock
from campaign.engine.deciding import decide, require_no_detour
from campaign.engine.rulesets import rule_set_named
from campaign.engine.scene import Scene
from campaign.history.past import Past
from campaign.history.replay import Replay, check_struck
from campaign.history.revision import Revision
from campaign.problems import Invalid, NotFound, Problem, Refused, Unauthorized, Unavailable
from campaign.runtime.broadcasts import Broadcast, Changes, Views
from campaign.runtime.queued_commands import QueuedCommand
from campaign.worker_pool import NEAR, Workers
from events.catalog import Event
from events.entry import Entry
from events.seat import Seat
from events.store import campaigns, heads, seats, snapshots
from events.store.campaigns import Listing
from events.store.database import PendingWrites
from events.store.heads import Head, News
from events.store.log import Log
from events.store.rows import Row
from events.timeline import Redone, Undone
from projections.evolve import evolve
from projections.standpoints import with_standpoint
from projections.state import State
from projections.timeline import revises
from projections.views.sight import Sight

logger = logging.getLogger("campaign.runtime")

_DICE = SystemRandom()


def no_such_campaign() -> NotFound:
    return NotFound("There is no such campaign. Check the link, or ask the game master for a new one.")


def revoked() -> Unauthorized:
    return Unauthorized("This link has been revoked. Ask the game master for a new one.")


def require_its_party(seat: Seat) -> None:
    """Refuse a seat that chose a party which it can't look at, in the same words whether or not that party exists."""
    if seat.standpoint.chosen not in (None, seat.party):
        raise NotFound("`in_party`: this seat can look at no such party. Leave it out.", field="in_party")


def _revised_by(log: Log, entries: Iterable[Entry]) -> Iterator[Entry]:
    for event in (event for entry in entries for event in entry.events()):
        if isinstance(event, Undone | Redone):
            yield from log.entries_at(event.positions)


class LoadedCampaign:
    """A campaign's folded state, seats and views. It decides commands, and catches up with the log."""

    def __init__(self, connection: Connection, id: str, workers: Workers, rng: Random = _DICE) -> None:
        self.id, self._workers, self._rng = id, workers, rng
        self.views: Views | None = None
        self.broadcasts: list[Broadcast] = []
        """The broadcasts to send to the connections once their entries are committed."""
        self.is_stale = False
        self._deadline: float | None = None
        self._digest = heads.digest_of(connection, id)
        self.listing: Listing = self._read_listing(connection)
        self.seats: dict[str, Seat] = seats.of_campaign(connection, id)
        self._replay = self._load(Log(connection, id), self.listing.head)
        self._checksum = Log(connection, id).checksum_at(self.position)
        self._published = self.position

    @property
    def state(self) -> State:
        return self._replay.state

    @property
    def position(self) -> int:
        return self._replay.position

    def watched_by(self, seat: Seat) -> Views:
        """Add a seat to the campaign's views, creating them if need be, and return them."""
        self.views = self.views or Views(self.state, self.listing.epoch)
        self.views.admit(seat)
        return self.views

    def current(self, seat: Seat) -> Seat | None:
        """The seat as it is now, or None if its link has been revoked or reissued since."""
        now = seat if seat.is_owner else self.seats.get(seat.id)
        if now is None or now.token_hash != seat.token_hash:
            return None
        return with_standpoint(self.state, now.choosing(chosen) if (chosen := seat.standpoint.chosen) else now)

    def sight_of(self, seat: Seat) -> Sight:
        """Return a seat's sight of the party that it looks at now."""
        return Sight(self.state_for(seat), is_gm=seat.is_gm)

    def state_for(self, seat: Seat) -> State:
        return self.state.of(with_standpoint(self.state, seat).party)

    def scene_for(self, seat: Seat, log: Log | None = None, now: str | None = None) -> Scene:
        """Return a scene in which a seat's command can be decided. With the `log`, the scene can read the past."""
        return self._scene_of_placed(with_standpoint(self.state, seat), log, now)

    def _scene_of_placed(self, seat: Seat, log: Log | None, now: str | None) -> Scene:
        replay, party = self._replay, seat.party
        past = Past(log, replay.position, self._workers, party) if log else None
        position, now = replay.position + 1, now or clock.now()
        return Scene(replay.state.of(party), seat, self.seats, self._rng, now, past, position=position)

    def play(
        self,
        writes: PendingWrites,
        commands: Sequence[QueuedCommand],
        now: str,
        entries_by_key: dict[bytes, Entry],
        seconds: float | None = None,
    ) -> list[Entry | Problem]:
        """Decide each command and gather its writes. `entries_by_key` has the idempotency keys already used.

        A command that is still being decided after `seconds` is marked to run alone, and ends the batch.
        """
        name, self._deadline = self.state.campaign.name, seconds and time.perf_counter() + seconds
        results: list[Entry | Problem] = []
        for queued in commands:
            try:
                results.append(self._play(writes, queued, now, entries_by_key))
            except Problem as problem:
                results.append(problem)
            except clock.PastDeadline:
                queued.ran_long = True
                break
        if self._replay.taken:
            self._save_snapshots(writes, self._replay.taken[0].position)
        if (new_name := self.state.campaign.name) != name:
            writes.also(lambda connection: campaigns.change(connection, self.id, name=new_name))
        return results

    def _play(
        self, writes: PendingWrites, queued: QueuedCommand, now: str, entries_by_key: dict[bytes, Entry]
    ) -> Entry:
        seat = self.current(queued.seat)
        if seat is None:
            raise revoked()
        if queued.key in entries_by_key:
            if entries_by_key[queued.key].digest != queued.digest:
                raise Invalid("This idempotency key was used for another command. Give each command its own key.")
            return entries_by_key[queued.key]
        if queued.insists_on_its_party:
            require_its_party(seat)
        if self.listing.archived:
            raise Refused("This campaign is archived. Bring it back from the archive to play on.")
        entry = self._decide(writes, queued, seat, now)
        if queued.key:
            entry.key, entry.digest = queued.key, queued.digest
            entries_by_key[queued.key] = entry
        writes.append(row := Row.of(self.id, entry, self._checksum))
        self._checksum = row.checksum
        return entry

    def _decide(self, writes: PendingWrites, queued: QueuedCommand, seat: Seat, now: str) -> Entry:
        command = queued.command
        scene = self._scene_of_placed(seat, writes.log(self.id) if command.reads_the_past else None, now)
        if queued.is_pinned:
            require_no_detour(command, scene)
        charge = partial(queued.quotas.spend_bytes, seat) if queued.quotas else None
        # Only deciding can be rolled back, so the deadline applies to nothing else.
        clock.deadline.set(self._deadline)
        try:
            decision = decide(command, scene, scene.position, charge)
        except Exception as error:
            if isinstance(error, Problem | clock.PastDeadline) or command.reads_the_past:
                raise
            # A fault in one command must not fail the others that share its commit.
            logger.exception("A command failed.", extra={"campaign": self.id, "command": command.type})
            raise Unavailable("The server could not carry this out, and changed nothing.") from error
        finally:
            clock.deadline.set(None)
        entry, revision = decision.entry, decision.revision
        if revision:
            self._adopt(writes, revision, entry.position)
        for id, character in scene.handed_over:
            self._hand_over(writes, self.seats[id], character)
        if views := self.views:
            if revision:
                changes = views.replace(self.state, self.seats, _revised_by(scene.past.log, [entry]))
            else:
                changes = views.update(decision.touched, self.seats)
            self.broadcasts.append(views.broadcast(entry, changes))
        self._replay.snapshot_if_due(entry.position)
        return entry

    def _hand_over(self, writes: PendingWrites, seat: Seat, character: str) -> None:
        changed = structs.replace(seat, characters=tuple(dict.fromkeys((*seat.characters, character))))
        writes.also(lambda connection: seats.save(connection, changed))
        # A new dict, since the connections compare it by identity to notice a change.
        self.seats = self.seats | {seat.id: changed}

    def _adopt(self, writes: PendingWrites, revision: Revision, position: int) -> None:
        self._replay = replay = revision.replay
        taken, renamed, replay.taken, replay.renamed = replay.taken, replay.renamed, [], {}
        writes.clearing += revision.clearing(self.id, position)
        writes.also(lambda connection: revision.save(Log(connection, self.id), position, taken, renamed))

    def _save_snapshots(self, writes: PendingWrites, start: int) -> None:
        taken, self._replay.taken = self._replay.taken, []
        writes.also(lambda connection: snapshots.replace_from(Log(connection, self.id), start, taken))

    def take_broadcasts(self) -> list[Broadcast]:
        """Return and clear the pending broadcasts. Call this only once all of their entries are committed."""
        broadcasts, self.broadcasts, self._published = self.broadcasts, [], self.position
        return broadcasts

    def discard(self) -> None:
        """Mark the state as stale until it has caught up with the log, after a commit that failed or may have."""
        self.is_stale, self.broadcasts = True, []

    def is_at(self, head: Head) -> bool:
        return not self.is_stale and head == (self.position, self._digest)

    def keep_up(self, news: News) -> bool:
        """Fold in a few plain entries from another node. If they need `catch_up`, change nothing and return False."""
        head, rows = news
        if self.is_stale or head != (self.position + len(rows), self._digest):
            return False
        if rows:
            if [row.previous for row in rows] != [self._checksum, *(row.checksum for row in rows[:-1])]:
                return False
            entries = [row.entry() for row in rows]
            events = [entry.events() for entry in entries]
            if any(map(revises, events)):
                return False
            self._fold(entries, events)
            self._checksum = rows[-1].checksum
        return True

    def catch_up(self, connection: Connection) -> None:
        """Take in what other nodes, or other requests, have written. If this raises, discard the campaign."""
        self._digest = heads.digest_of(connection, self.id)
        epoch, self.listing = self.listing.epoch, self._read_listing(connection)
        if (now := seats.of_campaign(connection, self.id)) != self.seats:
            self.seats = now
            if self.views and not self.is_stale and (moved := self.views.reseat(now)):
                self.broadcasts.append(self.views.fresh_start(self.position, moved))
        head, log = self.listing.head, Log(connection, self.id)
        if self.listing.epoch != epoch or head < self._published:
            # A backup was restored under this node. The clients have missed nothing: they hold another history.
            self.is_stale, self._published = True, head
        if self.is_stale or head - self.position > NEAR:
            self._start_afresh(log, head)
        elif head != self.position:
            self._follow(log, list(log.entries(self.position, head)))
            self._checksum = log.checksum_at(head)

    def _start_afresh(self, log: Log, head: int) -> None:
        self._replay, self._checksum = self._load(log, head), log.checksum_at(head)
        if self.views:
            watchers, self.views = self.views.watchers, Views(self.state, self.listing.epoch)
            self.views.admit(*filter(None, map(self.current, watchers.values())))
            self.broadcasts = [self.views.broadcast(entry, Changes()) for entry in log.entries(self._published, head)]
            self.broadcasts.append(self.views.fresh_start(head, self.views.watchers))
        self.is_stale = False

    def _follow(self, log: Log, entries: list[Entry]) -> None:
        events = [entry.events() for entry in entries]
        if any(map(revises, events)):
            self._replay = self._load(log, entries[-1].position)
            if self.views:
                # Replace the views first, since who may hear each entry depends on the moves now in force.
                changes = self.views.replace(self.state, self.seats, _revised_by(log, entries))
                self.broadcasts += [self.views.broadcast(entry, Changes()) for entry in entries[:-1]]
                self.broadcasts.append(self.views.broadcast(entries[-1], changes))
        else:
            self._fold(entries, events)

    def _fold(self, entries: list[Entry], events: Sequence[Sequence[Event]]) -> None:
        for entry, its_events in zip(entries, events, strict=True):
            with self.state.journaling():
                evolve(self.state, its_events)
                touched = dict(self.state.journals)
            if self.views:
                self.broadcasts.append(self.views.broadcast(entry, self.views.update(touched, self.seats)))
            self._replay.position = entry.position

    def _read_listing(self, connection: Connection) -> Listing:
        if (listing := campaigns.find(connection, self.id)) is None:
            raise no_such_campaign()
        rule_set_named(listing.rules)
        return listing

    def _load(self, log: Log, head: int) -> Replay:
        """Replay from the nearest snapshot. Missing snapshots are made on the way, and saved with the next command."""
        replay = Replay.nearest(log, head)
        check_struck(log, replay.position)
        return self._workers.over(head - replay.position, log, replay.advance_with_snapshots, head)
