"""Rebuilding the state at any position, from the nearest snapshot and the entries after it."""

from operator import itemgetter

from attrs import Factory, define, field
from zlib_ng import zlib_ng

from campaign.problems import Unavailable
from events.entry import Renditions
from events.store import queries, snapshots
from events.store.log import END, Fact, Log
from events.store.snapshots import Snapshot
from projections.bestiary import Creature
from projections.evolve import VERSION, evolve_all, may_change_state
from projections.state import State
from projections.timeline import Struck, revise
from projections.views.hindsight import new_names
from projections.world import Page

_SNAPSHOT_EVERY, _BYTES_AN_ENTRY = 100, 128
_WORTH_A_SNAPSHOT = 100
_events_of = itemgetter(1)


def pack(state: State, position: int) -> bytes:
    """Compress a state for a snapshot.

    zlib's checksum detects damage. The position is zlib's dictionary, whose checksum detects a misplaced snapshot.
    """
    packer = zlib_ng.compressobj(2, zdict=_place(position))
    return packer.compress(state.to_bytes()) + packer.flush()


def _place(position: int) -> bytes:
    return b"%a" % position


def unpack(snapshot: Snapshot) -> State | None:
    """Return a snapshot's state, or None if it is damaged or misplaced."""
    try:
        return State.from_bytes(_content(snapshot))
    except (ValueError, TypeError):
        return None


def is_snapshot_of(state: State, snapshot: Snapshot) -> bool:
    """Whether a snapshot holds a state. The same bytes show that soonest, but equal states can be encoded apart."""
    return _content(snapshot) == state.to_bytes() or unpack(snapshot) == state


def _content(snapshot: Snapshot) -> bytes:
    """Return a snapshot's encoded state, or no bytes if its checksums fail."""
    unpacker = zlib_ng.decompressobj(zdict=_place(snapshot.position))
    try:
        content = unpacker.decompress(snapshot.state)
    except (zlib_ng.error, TypeError):  # type: ignore[misc]  # Its stub calls the class an instance.
        return b""
    return content if unpacker.eof else b""


@define
class Replay:
    """A state that is being folded along the log, and the snapshots taken on the way that are not yet saved."""

    state: State = Factory(State)
    position: int = 0
    last_snapshot: int = 0
    taken: list[Snapshot] = Factory(list)
    renamed: dict[int, bytes] = Factory(dict)
    """The new names in each entry on the way whose sentence no longer reads as it was first told."""
    last_size: int = 0
    """The size of the last snapshot, in bytes."""
    _last_spacing: int = field(default=0, init=False, eq=False)

    @classmethod
    def nearest(cls, log: Log, until: int) -> "Replay":
        """Start at the latest sound snapshot that is not past a position, or else at the very beginning."""
        while snapshot := snapshots.latest(log, VERSION, until):
            if (state := unpack(snapshot)) is not None:
                return cls(state, snapshot.position, snapshot.position, last_size=len(snapshot.state))
            until = snapshot.position - 1
        return cls()

    def advance(self, log: Log, until: int) -> "Replay":
        facts = log.facts(self.position, until, may_change_state)
        evolve_all(self.state, map(_events_of, facts))
        self.position = until
        return self

    def moved_to(self, log: Log, position: int) -> "Replay":
        """Return a replay at a position: this one advanced, or a new one from a snapshot, whichever is sooner."""
        saved = snapshots.latest(log, VERSION, position) if position - self.position > _WORTH_A_SNAPSHOT else None
        is_nearer = position < self.position or (saved and saved.position > self.position)
        return (Replay.nearest(log, position) if is_nearer else self).advance(log, position)

    def advance_with_snapshots(self, log: Log, until: int) -> "Replay":
        while self.position < until:
            self.advance(log, min(self.next_snapshot(), until)).snapshot_if_due(self.position)
        return self

    def next_snapshot(self) -> int:
        """Return the position at which the next snapshot will be due, if the state stays as large as it is."""
        return max(self.position + 1, self.last_snapshot + self._spacing())

    def follow_names(self, position: int, renditions: Renditions) -> None:
        """Note an entry's new names in `renamed`, if it has any.

        Call this while the state's journal holds the entry.
        """
        if names := new_names(self.state, renditions):
            self.renamed[position] = names

    def snapshot_if_due(self, position: int) -> None:
        """Note that the entry at a position has been folded, and take a snapshot if one is due."""
        self.position = position
        if (since := position - self.last_snapshot) >= self._last_spacing and since >= self._spacing():
            self.take_snapshot()

    def take_snapshot(self) -> None:
        packed = pack(self.state, self.position)
        self.taken.append(Snapshot(VERSION, self.position, packed))
        self.last_snapshot, self.last_size = self.position, len(packed)

    def _spacing(self) -> int:
        """Return the entries between snapshots. A large state is saved less often, so the cost per entry stays flat."""
        own = sum(len(party.characters) + len(party.items) for party in self.state.everywhere())
        records = own + len(self.state[Page]) + len(self.state[Creature])
        self._last_spacing = max(_SNAPSHOT_EVERY, records, self.last_size // _BYTES_AN_ENTRY)
        return self._last_spacing


def state_at(log: Log, position: int) -> State:
    return Replay.nearest(log, position).advance(log, position).state


def check_struck(log: Log, after: int) -> list[Fact]:
    """Check the stored list of undone entries after a position against the log, and return the undos and redos read.

    Call this before building on a replay from there. Only later entries undo an entry, so no earlier one is read.
    """
    revisions, struck = list(queries.revisions(log, after, END)), Struck()
    for position, events in revisions:
        revise(struck, position, events)
    listed = queries.struck_out(log, after)
    if wrong := [at for at in {*struck, *listed} if at > after and struck.get(at) != listed.get(at)]:
        raise Unavailable(
            "This campaign's list of what is undone disagrees with its log. Nothing is lost: "
            "the server's owner can run `campaign rebuild`.",
            position=min(wrong),
        )
    return revisions
