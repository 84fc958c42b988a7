"""The sockets that one campaign has on this node, and what they are told."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from campaign.problems import Problem
from campaign.runtime.broadcasts import Broadcast, Watcher, audience_of, encode, missed_frames, watcher_of
from campaign.runtime.delivery import Bookmark, ClientConnection, Group
from campaign.runtime.loaded import LoadedCampaign, require_its_party, revoked
from campaign.runtime.playback import Plan, current_frame, plans_in, play_back
from campaign.runtime.storage import Storage
from campaign.wire.frames import NoticeFrame
from events.seat import Seat
from events.store.campaigns import Listing

_FLUSHED_AT_ONCE = 64


class Connections:
    def __init__(self, campaign: str, storage: Storage) -> None:
        self._campaign, self._storage = campaign, storage
        self._connections: dict[ClientConnection, None] = {}
        self._groups: dict[Group, None] = {}
        self._round: dict[Group, None] = {}
        """The groups that have yet to be flushed for what was published, in their order."""
        self._end = Bookmark()
        self.seats_here = Counter[str]()
        self._seats_elsewhere = frozenset[str]()
        self._known_seats: dict[str, Seat] | None = None
        self._known_listing: Listing | None = None
        self._watchers: Mapping[Watcher, Seat] = {}
        self._has_lost_a_group = False
        self._playing: dict[str, tuple[Plan, asyncio.Task[None]]] = {}
        """The plan and the task of each party's playback."""

    def __len__(self) -> int:
        return len(self._connections)

    def __iter__(self) -> Iterator[ClientConnection]:
        return iter(self._connections)

    async def join(self, connection: ClientConnection, loaded: LoadedCampaign, since: int | None) -> None:
        """Send a connection what it missed and then the state, and subscribe it.

        The caller holds the campaign's lock, so no entry can slip between the missed ones and the state.
        """
        seat = loaded.current(connection.seat)
        if seat is None:
            raise revoked()
        require_its_party(seat)
        missed = []
        if since is not None and since < loaded.position:
            missed = await self._storage.read(missed_frames, seat, since, loaded.position)
        if (views := loaded.views) is None or (watcher_of(seat) not in views.watchers):
            views = await self._storage.in_thread(loaded.watched_by, seat)
        self._watchers = views.watchers
        step = await current_frame(self._storage, seat, plans_in(loaded.listing.playback).get(seat.party))
        if connection.closed_by:
            return
        # The playback task may have sent its last frame meanwhile, and nothing would then end it for this connection.
        is_over = seat.party in self._playing and self._playing[seat.party][1].done()
        connection.start(
            [*missed, views.state_frame(loaded.position, watcher_of(seat)), *([step] if step and not is_over else [])]
        )
        connection.seat = seat
        self._group_for(watcher_of(seat)).add(connection)
        self._connections[connection] = None
        self.seats_here[seat.id] += 1
        if self.seats_here[seat.id] == 1:
            self._notify(NoticeFrame("presence"), only_gm=True)
        if len(self) == 1:
            self._follow_playback(loaded.listing.playback)

    def _group_for(self, watcher: Watcher) -> Group:
        has_room = (each for each in self._groups if each.watcher == watcher and len(each.lines) < _FLUSHED_AT_ONCE)
        self._groups[group := next(has_room, None) or Group(watcher, self._end)] = None
        return group

    def leave(self, connection: ClientConnection) -> None:
        if group := connection.group:
            del self._connections[connection]
            group.remove(connection)
            if not group.lines:
                del self._groups[group]
                self._has_lost_a_group = True
            self.seats_here[connection.seat.id] -= 1
            if not self.seats_here[connection.seat.id]:
                del self.seats_here[connection.seat.id]
                self._notify(NoticeFrame("presence"), only_gm=True)
            if not self._connections:
                self._follow_playback(None)
            self._storage.counters.sockets_dropped += connection.fell_behind

    def publish(self, loaded: LoadedCampaign) -> None:
        """Send what the campaign has committed or caught up with. Revoked seats go first, and hear none of it."""
        if loaded.seats is not self._known_seats:
            self._known_seats = loaded.seats
            self._check_seats(loaded)
        if loaded.listing is not self._known_listing:
            self._check_listing(loaded.listing)
        if broadcasts := loaded.take_broadcasts():
            self._deliver(broadcasts)
        if not self._connections:
            loaded.views = None
        elif loaded.views:
            if self._has_lost_a_group:
                loaded.views.keep_only({group.watcher for group in self._groups})
            self._watchers, self._has_lost_a_group = loaded.views.watchers, False

    def _deliver(self, broadcasts: list[Broadcast]) -> None:
        start, self._end = self._end, self._end.follow_with(broadcasts)
        if not self._round:
            # Not at once, so that a sender's answer shares a frame with its entry.
            asyncio.get_running_loop().call_soon(self._go_round)
        if (audience := audience_of(broadcasts)) is None:
            self._round |= self._groups
        else:
            self._round |= {
                each: None for each in self._groups if each.watcher in audience or not each.pass_over(start)
            }

    def _go_round(self) -> None:
        """Flush a few groups a turn, so that a crowd holds up no other campaign, and new entries join those waiting."""
        room = _FLUSHED_AT_ONCE
        while self._round and room > 0:
            del self._round[group := next(iter(self._round))]
            group.flush()
            room -= len(group.lines)
        if self._round:
            asyncio.get_running_loop().call_soon(self._go_round)

    def _check_seats(self, loaded: LoadedCampaign) -> None:
        for group in self._groups:
            for connection in group.lines:
                if seat := loaded.current(connection.seat):
                    connection.seat = seat
                else:
                    connection.close(revoked())
        self._notify(NoticeFrame("seats"))

    def _check_listing(self, listing: Listing) -> None:
        known, self._known_listing = self._known_listing or listing, listing
        if listing.archived != known.archived:
            self._notify(NoticeFrame("campaign"))
        if listing.playback != known.playback:
            self._follow_playback(listing.playback)

    def _follow_playback(self, playback: bytes | None) -> None:
        """Start and cancel playback tasks to match the stored plans. Each party's is independent of the others."""
        plans = plans_in(playback) if self._connections else {}
        for party in [party for party, (plan, _) in self._playing.items() if plan != plans.get(party)]:
            self._playing.pop(party)[1].cancel()
        for party in plans.keys() - self._playing.keys():
            playing = play_back(self._storage, self._campaign, plans[party], partial(self._show, party))
            self._playing[party] = plans[party], asyncio.create_task(playing)

    def note_seats_elsewhere(self, seats: frozenset[str]) -> None:
        if seats != self._seats_elsewhere:
            self._seats_elsewhere = seats
            self._notify(NoticeFrame("presence"), only_gm=True)

    def _show(self, party: str, frame_for: Callable[[Seat], str | None]) -> None:
        for group in self._groups:
            if (seat := self._watchers.get(group.watcher)) and seat.party == party and (frame := frame_for(seat)):
                for connection in group.lines:
                    connection.send(frame)

    def _notify(self, notice: NoticeFrame, *, only_gm: bool = False) -> None:
        frame = encode(notice)
        for connection in self._connections:
            if connection.wants_notices and (connection.seat.is_gm or not only_gm):
                connection.send(frame)

    def close(self, problem: Problem) -> None:
        self._follow_playback(None)
        for connection in self._connections:
            connection.close(problem)
