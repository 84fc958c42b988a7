"""Seats, which say who acts or looks, and their standpoints. No event or undo changes a seat: it isn't history."""

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from itertools import starmap
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

Role = Literal["gm", "player", "viewer"]

MAIN = "main"
"""The party that a campaign begins with."""

END = 2**31 - 1
"""A position past that of any entry."""


class Stay(Struct, frozen=True, array_like=True):
    """A span of log positions spent with one party, from the entry of the arrival to that of the departure."""

    party: str | None
    """The party's id, or None for every party."""
    since: int = 0
    until: int = END


class Witnesses(NamedTuple):
    """A group of readers: whoever may read what one party was told at one position.

    Its `id` is listed beside seats' ids, as a listener of a whisper or a reader of a page. No seat's id holds an `@`.
    """

    party: str
    position: int

    @property
    def id(self) -> str:
        return f"{self.party}@{self.position}"


def witnesses_among(listeners: Iterable[str] | None) -> list[Witnesses]:
    return [_witnesses(each) for each in listeners or () if "@" in each]


def seats_among(listeners: Iterable[str] | None) -> tuple[str, ...]:
    return tuple(each for each in listeners or () if "@" not in each)


@lru_cache(maxsize=16_384)
def _witnesses(id: str) -> Witnesses:
    party, _, position = id.rpartition("@")
    return Witnesses(party, int(position))


class Standpoint(Struct, frozen=True):
    """The party that a seat looks at, and the spans of the log that it may read. See `projections.standpoints`."""

    party: str = MAIN
    stays: tuple[Stay, ...] = (Stay(MAIN),)
    """What the seat was there for. A game master's stays lead up to their party.

    Where two overlap, a past state shows the party of the one that is listed first.
    """
    chosen: str | None = None
    """The party that the request asked for."""
    head: int = END
    """The log's last position when this was worked out. A move may follow, so nothing later is known to be readable."""

    def was_at(self, party: str, position: int) -> bool:
        for stay in self.stays:
            if stay.since <= position <= stay.until and stay.party in (party, None):
                return position <= self.head
        return False

    def arrived(self, party: str, position: int) -> bool:
        return any(stay.since == position and stay.party == party for stay in self.stays)

    @property
    def present(self) -> set[str]:
        """The parties that the seat is with now."""
        return {stay.party for stay in self.stays if stay.party and stay.until == END}

    def party_at(self, position: int) -> str | None:
        """The party that the seat was with just after the entry at `position`."""
        stays = [stay for stay in self.stays if stay.since <= position <= stay.until]
        return min(stays, key=lambda stay: stay.until == position).party if stays else None

    def path(self, after: int, until: int) -> Iterator[Stay]:
        """Yield the seat's stays from one position to another, oldest first, leaving out any time with no party."""
        turns = {end for stay in self.stays for end in (stay.since, stay.until, stay.until + 1) if after < end <= until}
        party, since = self.party_at(after), after
        for position in sorted(turns):
            if (following := self.party_at(position)) != party:
                if party:
                    yield Stay(party, since, position)
                party, since = following, position
        if party:
            yield Stay(party, since, until + 1)


class Seat(Struct, frozen=True):
    """One person's access to a campaign: their role, their characters and the hash of their token."""

    id: str
    campaign: str
    name: str
    role: Role
    characters: tuple[str, ...] = ()
    real_dice: bool = True
    token_hash: str = ""
    created_at: str = ""
    in_party: str = MAIN
    """The party that the seat is with. A player who has had a character follows their characters instead."""
    standpoint: Standpoint = Standpoint()
    """The only field that is not stored."""

    @property
    def is_gm(self) -> bool:
        return self.role == "gm"

    @property
    def is_owner(self) -> bool:
        return self.id == _OWNER

    @property
    def party(self) -> str:
        return self.standpoint.party

    def is_among(self, listeners: Collection[str]) -> bool:
        return self.id in listeners or any(starmap(self.standpoint.was_at, witnesses_among(listeners)))

    def choosing(self, party: str | None) -> "Seat":
        """A copy of the seat that asks to look at `party`. Its standpoint must then be worked out again."""
        return replace(self, standpoint=Standpoint(chosen=party))


_OWNER = "owner"


def owner_seat(campaign: str) -> Seat:
    """The owner's seat. The owner can read every file anyway, and so sits as a game master in each campaign."""
    return Seat(_OWNER, campaign, "Owner", "gm")


def viewer(standpoint: Standpoint) -> Seat:
    """An anonymous viewer's seat, to which nothing was ever whispered. It is for output that will be shared."""
    return Seat("", "", "", "viewer", standpoint=standpoint)


def table_of(party: str | None) -> Seat:
    """An anonymous viewer who has been with `party` all along, or with every party if that is None."""
    return viewer(Standpoint(party or MAIN, (Stay(party),)))


def at_the_table(seat: Seat, party: str | None) -> Seat:
    """An anonymous viewer who was there for as much as `seat` was, with `party`, or with any if that is None."""
    if seat.is_gm:
        return table_of(party)
    stays = tuple(stay for stay in seat.standpoint.stays if party in (None, stay.party))
    return viewer(replace(seat.standpoint, stays=stays))
