"""What the connections are sent for each entry: filtered first, then compared, and encoded once for each view."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec
from msgspec import Struct
from sqlalchemy import Connection

from campaign.wire.frames import EntryFrame, Frame, StateFrame
from events.entry import Entry
from events.seat import Seat
from events.store.log import Log
from events.world import Readers
from projections.journal import Journal
from projections.state import State
from projections.views.entry import FreshEntry, forms_of, seen_by
from projections.views.state import Json
from projections.views.view import View
from projections.world import Page

GAME_MASTER = Seat("", "", "", "gm")
ANYONE = Seat("", "", "", "viewer")


def encode(frame: Frame) -> str:
    return msgspec.json.encode(frame).decode()


class Broadcast(Struct):
    """A frame for game masters, one for each seat that hears a whisper, and one for everyone else."""

    gm: str | None
    table: str | None
    whispers: dict[str, str | None] = {}

    def frame_for(self, seat: Seat) -> str | None:
        if seat.is_gm:
            return self.gm
        return self.whispers.get(seat.id) or self.table


class Patches(NamedTuple):
    gm: Json
    table: Json
    readers: Readers = ()
    """The seats that have gained or lost a page, which no view holds."""


NO_CHANGE = Patches({}, {})


class Views:
    """Both views of a campaign that has connections. One without any keeps none, and pays for no patches."""

    def __init__(self, state: State, epoch: str) -> None:
        self.epoch = epoch
        self.gm, self.table = View(state, is_gm=True), View(state, is_gm=False)
        self._pages = dict(state[Page])
        self._state = state
        self._state_frames: dict[bool, tuple[int, str]] = {}

    def update(self, touched: Journal) -> Patches:
        pages = [id for kind, id in touched if kind is Page]
        return Patches(self.gm.update(touched), self.table.update(touched), self._follow_pages(pages) if pages else ())

    def replace(self, state: State) -> Patches:
        self._state = state
        return Patches(
            self.gm.replace(state), self.table.replace(state), self._follow_pages({*self._pages, *state[Page]})
        )

    def _follow_pages(self, ids: Iterable[str]) -> Readers:
        """Take note of these pages as they now are, and say who has gained or lost any."""
        seats, is_everyone = set[str](), False
        for id in ids:
            old, new = self._pages.pop(id, None), self._state.find(Page, id)
            if new:
                self._pages[id] = new
            before, after = (page.readers if page else () for page in (old, new))
            if before is not None and after is not None:
                seats |= {*before} ^ {*after}
            else:
                is_everyone |= before != after
        return None if is_everyone else tuple(seats)

    def state_frame(self, position: int, *, is_gm: bool) -> str:
        """Kept until the next entry, so a thousand connections that join at once cost one encoding."""
        if self._state_frames.get(is_gm, (0, ""))[0] != position:
            shown = (self.gm if is_gm else self.table).shown
            self._state_frames[is_gm] = position, encode(StateFrame(position, self.epoch, shown))
        return self._state_frames[is_gm][1]

    def fresh_start(self, position: int) -> Broadcast:
        return Broadcast(self.state_frame(position, is_gm=True), self.state_frame(position, is_gm=False))

    def broadcast(self, entry: Entry, patches: Patches) -> Broadcast:
        if isinstance(entry, FreshEntry):
            frame: str | None = encode(EntryFrame(entry.for_table, patches.table))
            is_alike = entry.for_gm is entry.for_table and patches.gm == patches.table
            return Broadcast(frame if is_alike else encode(EntryFrame(entry.for_gm, patches.gm)), frame)
        broadcast = Broadcast(_entry_frame(entry, GAME_MASTER, patches.gm), _entry_frame(entry, ANYONE, patches.table))
        # Something done behind the screen shows at the table, such as a foe or a page that is hidden again.
        if broadcast.table is None and (patches.table or patches.readers is None):
            broadcast.table = self.state_frame(entry.position, is_gm=False)
        elif broadcast.table is None and patches.readers:
            broadcast.whispers = dict.fromkeys(patches.readers, self.state_frame(entry.position, is_gm=False))
        for whisper in forms_of(entry).whispers:
            frame = _entry_frame(entry, Seat(whisper.to[0], "", "", "player"), patches.table)
            broadcast.whispers |= dict.fromkeys(whisper.to, frame)
        return broadcast


def _entry_frame(entry: Entry, seat: Seat, patch: Json) -> str | None:
    seen = seen_by(entry, seat)
    return None if seen is None else encode(EntryFrame(seen, patch))


def missed_frames(connection: Connection, seat: Seat, after: int, until: int) -> list[str]:
    seen = (seen_by(entry, seat) for entry in Log(connection, seat.campaign).entries(after, until))
    return [encode(EntryFrame(entry)) for entry in seen if entry]
