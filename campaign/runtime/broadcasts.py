"""What the connections are sent for each entry: filtered first, then compared, and encoded once for each view."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from typing import NamedTuple

import msgspec
from msgspec import Struct
from sqlalchemy import Connection

from campaign.wire.frames import EntryFrame, Frame, StateFrame
from events.entry import Entry
from events.seat import Seat
from events.store.log import Log
from projections.journal import Journal, of_the_world
from projections.parties import Itinerary
from projections.standpoints import with_standpoint
from projections.state import Character, Parties, State
from projections.views.entry import FreshEntry, SeenEntry, as_told, rendition_for, renditions_of, seen_by
from projections.views.state import Json
from projections.views.view import View
from projections.world import Page

Watcher = tuple[str, str | None]
"""A seat's id, and the party that its socket chose."""

_ViewOf = tuple[str, bool]
"""A party, and whether it is the game master's view of it."""


class _FrameKey(NamedTuple):
    """A key shared by the watchers who get the same frame for an ordinary entry."""

    view: _ViewOf
    present: frozenset[str]


class _Table(NamedTuple):
    """The frame keys and watchers who hear what one party does in the open. `watchers` is None if everyone does."""

    frame_keys: set[_FrameKey]
    watchers: frozenset[Watcher] | None


def watcher_of(seat: Seat) -> Watcher:
    return seat.id, seat.standpoint.chosen


def encode(frame: Frame) -> str:
    return msgspec.json.encode(frame).decode()


class Broadcast(Struct):
    """The encoded frames of one publication, by watcher, or by frame key if `frame_keys` is given."""

    frames: Mapping[Hashable, tuple[str, ...]]
    frame_keys: Mapping[Watcher, _FrameKey] | None = None
    audience: frozenset[Watcher] | None = None
    """The only watchers who have a frame, if that is known. Those at other tables then cost next to nothing."""

    def frames_for(self, watcher: Watcher) -> tuple[str, ...]:
        return self.frames.get(self.frame_keys.get(watcher) if self.frame_keys else watcher, ())


def audience_of(broadcasts: Iterable[Broadcast]) -> frozenset[Watcher] | None:
    """Return the watchers who get any of these broadcasts, or None if that is not known."""
    everyone = frozenset[Watcher]()
    for each in broadcasts:
        if each.audience is None:
            return None
        everyone = everyone | each.audience if everyone else each.audience
    return everyone


class Changes(NamedTuple):
    """What an entry changed for the watchers: a patch for each view, and who needs a whole new state."""

    patches: Mapping[_ViewOf, Json] = {}
    moved: Collection[Watcher] = ()
    """The watchers who now look at another party, or may read other entries. They start from a new state."""
    readers: Collection[Watcher] = ()
    """The watchers who have gained or lost a page. No view holds pages, so no patch shows this."""


class Views:
    """The views of the state that a campaign's connections look at, and the patches and frames made from them.

    A campaign without connections keeps no views, and pays for no patches.
    """

    def __init__(self, state: State, epoch: str) -> None:
        self.epoch, self._state = epoch, state
        self.watchers: Mapping[Watcher, Seat] = {}
        """Each watcher's seat, with its standpoint. It is replaced and never changed, so the event loop may keep it."""
        self._views: dict[_ViewOf, View] = {}
        self._frame_keys: dict[Watcher, _FrameKey] = {}
        self._tables: dict[str, _Table] = {}
        self._pages = dict(state[Page])
        self._state_frames: dict[_ViewOf, tuple[int, str]] = {}

    def admit(self, *seats: Seat) -> None:
        self._seat({**self.watchers, **{watcher_of(seat): with_standpoint(self._state, seat) for seat in seats}})

    def keep_only(self, watchers: Collection[Watcher]) -> None:
        self._seat({watcher: seat for watcher, seat in self.watchers.items() if watcher in watchers})

    def _seat(self, watchers: Mapping[Watcher, Seat]) -> None:
        self.watchers = watchers
        self._frame_keys = {
            watcher: _FrameKey(_view_of(seat), frozenset(() if seat.is_gm else seat.standpoint.present))
            for watcher, seat in watchers.items()
        }
        self._tables = {}
        self._views = {
            (party, is_gm): self._views.get((party, is_gm)) or View(self._state.of(party), is_gm=is_gm)
            for party, is_gm in {key.view for key in self._frame_keys.values()}
        }

    def reseat(self, seats: Mapping[str, Seat]) -> list[Watcher]:
        """Work out each watcher's standpoint again, and return those who have moved.

        A revoked seat is kept, as it is about to be disconnected.
        """
        before = self.watchers
        now = {(id, chosen): seats.get(id, seat).choosing(chosen) for (id, chosen), seat in before.items()}
        if (after := {watcher: with_standpoint(self._state, seat) for watcher, seat in now.items()}) != before:
            self._seat(after)
        return [watcher for watcher, seat in after.items() if _has_moved(before[watcher], seat)]

    def update(self, touched: Mapping[str, Journal], seats: Mapping[str, Seat]) -> Changes:
        """Bring the views up to date with an entry. `touched` holds its journal for each party."""
        if not (state := self._state).is_split:
            [journal] = touched.values()
            patches = {of: view.update(journal) for of, view in self._views.items()}
            pages = [id for kind, id in journal if kind is Page]
            return Changes(patches, (), self._follow_pages(pages) if pages else ())
        worldwide = of_the_world(next(iter(touched.values())))
        patches = {
            (party, is_gm): view.update(touched.get(party, worldwide))
            for (party, is_gm), view in self._views.items()
            if (worldwide or party in touched) and party in state.parties
        }
        moved = self.reseat(seats) if worldwide and _may_move_anyone(touched, seats) else ()
        return Changes(patches, moved, self._follow_pages([id for kind, id in worldwide if kind is Page]))

    def replace(self, state: State, seats: Mapping[str, Seat], revised: Iterable[Entry]) -> Changes:
        """Switch the views to the state after an undo or redo. `revised` are the entries that it undid or redid."""
        self._state = state
        patches = {(party, is_gm): view.replace(state.of(party)) for (party, is_gm), view in self._views.items()}
        moved = {*self.reseat(seats), *(self._saw_elsewhere(revised) if state.is_split else ())}
        return Changes(patches, moved, self._follow_pages({*self._pages, *state[Page]}))

    def _saw_elsewhere(self, revised: Iterable[Entry]) -> Iterator[Watcher]:
        """Yield the watchers who saw a revised entry in a party that they have left, and so won't hear of its undo."""
        first_split = self._state[Parties][""].first_split
        told = [
            (party, entry.position)
            for entry in revised
            for party, rendition in (renditions_of(entry).by_party() if entry.position >= first_split else ())
            if party and not rendition.to
        ]
        for watcher, seat in self.watchers.items():
            if not seat.is_gm and any(party != seat.party and seat.standpoint.was_at(party, at) for party, at in told):
                yield watcher

    def _follow_pages(self, ids: Iterable[str]) -> Collection[Watcher]:
        """Remember these pages as they now are, and return the watchers who have gained or lost any."""
        readers = set[Watcher]()
        for id in ids:
            old, new = self._pages.pop(id, None), self._state.find(Page, id)
            if new:
                self._pages[id] = new
            if not (old and new and old.readers == new.readers):
                readers.update(each for each, seat in self.watchers.items() if _reads(seat, old) != _reads(seat, new))
        return readers

    def state_frame(self, position: int, watcher: Watcher) -> str:
        """Return a watcher's encoded state. It is cached until the next entry, so a crowd that joins shares it."""
        of = self._frame_keys[watcher].view
        if self._state_frames.get(of, (0, ""))[0] != position:
            self._state_frames[of] = position, encode(StateFrame(position, self.epoch, self._views[of].shown))
        return self._state_frames[of][1]

    def fresh_start(self, position: int, watchers: Iterable[Watcher]) -> Broadcast:
        """Return a broadcast that sends each of these watchers their whole state."""
        return Broadcast({watcher: (self.state_frame(position, watcher),) for watcher in watchers})

    def broadcast(self, entry: Entry, changes: Changes) -> Broadcast:
        if isinstance(entry, FreshEntry) and not changes.moved:
            party = entry.for_table.party
            for (of, _), patch in changes.patches.items():
                if patch and of != party:
                    break
            else:
                return self._by_frame_key(entry, self._tables.get(party) or self._table_of(party), changes.patches)
        return self._by_watcher(entry, changes)

    def _table_of(self, party: str) -> _Table:
        there = {each: key for each, key in self._frame_keys.items() if key.view[1] or party in key.present}
        self._tables[party] = _Table(set(there.values()), frozenset(there) if there != self._frame_keys else None)
        return self._tables[party]

    def _by_frame_key(self, entry: FreshEntry, table: _Table, patches: Mapping[_ViewOf, Json]) -> Broadcast:
        frames: dict[Hashable, tuple[str, ...]] = {}
        encoded: list[tuple[SeenEntry, Json, tuple[str]]] = []
        for key in table.frame_keys:
            seen, patch = entry.for_gm if key.view[1] else entry.for_table, patches.get(key.view, {})
            for its, theirs, frame in encoded:
                if its is seen and theirs == patch:
                    frames[key] = frame
                    break
            else:
                frames[key] = frame = (encode(EntryFrame(seen, patch)),)
                encoded.append((seen, patch, frame))
        return Broadcast(frames, self._frame_keys, table.watchers)

    def _by_watcher(self, entry: Entry, changes: Changes) -> Broadcast:
        renditions, frames = renditions_of(entry), dict[Hashable, tuple[str, ...]]()
        encoded: dict[Hashable, tuple[str, ...]] = {}
        for watcher, seat in self.watchers.items():
            view = None if watcher in changes.moved else _view_of(seat)
            patch, heard = changes.patches.get(view, {}) if view else {}, tuple[str, ...]()
            if told := rendition_for(entry, renditions, seat):
                if (alike := (id(told[0]), told[1], view)) not in encoded:
                    seen = as_told(entry, renditions, *told)
                    encoded[alike] = (encode(EntryFrame(seen, patch)),) if seen else ()
                heard = encoded[alike]
            # Something done behind the screen shows at the table, such as a foe or a page that is hidden again.
            is_owed_a_state = view is None or (not heard and (patch or watcher in changes.readers))
            frames[watcher] = (*heard, self.state_frame(entry.position, watcher)) if is_owed_a_state else heard
        return Broadcast(frames, audience=frozenset(filter(frames.get, self.watchers)))


def _view_of(seat: Seat) -> _ViewOf:
    return seat.party, seat.is_gm


def _may_move_anyone(touched: Mapping[str, Journal], seats: Mapping[str, Seat]) -> bool:
    """Whether these changes could alter a seat's standpoint. A new foe or a coming event is worldwide, but can't."""
    owned = {id for seat in seats.values() for id in seat.characters}
    records = (record for journal in touched.values() for record in journal)
    return any(kind in (Parties, Itinerary) or (kind is Character and id in owned) for kind, id in records)


def _has_moved(before: Seat, after: Seat) -> bool:
    return before.party != after.party or (not after.is_gm and before.standpoint.stays != after.standpoint.stays)


def _reads(seat: Seat, page: Page | None) -> bool:
    return page is not None and page.is_read_by(seat)


def missed_frames(connection: Connection, seat: Seat, after: int, until: int) -> list[str]:
    """Return the encoded entries between two positions, as a seat sees them, for a client that resumes."""
    seen = (seen_by(entry, seat) for entry in Log(connection, seat.campaign).entries(after, until))
    return [encode(EntryFrame(entry)) for entry in seen if entry]
