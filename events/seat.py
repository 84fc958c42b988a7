"""Who is acting or looking. Seats are not game history, so no event changes them and no undo does."""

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
    """A time with one party, from the entry of an arrival to that of a leaving."""

    party: str | None
    """None stands for them all."""
    since: int = 0
    until: int = END


class Witnesses(NamedTuple):
    """Whoever may read what one party was told at one position.

    As listeners of a whisper or readers of a page, they stand among seats' ids, none of which holds an `@`.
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
    """The party that a seat looks at, and what it was there for. `projections.standpoints` works it out."""

    party: str = MAIN
    stays: tuple[Stay, ...] = (Stay(MAIN),)
    """Of two at one time, a past state shows the earlier in this list. A game master's lead up to their party."""
    chosen: str | None = None
    """The party that the request asked for."""
    head: int = END
    """How far the log had come. A move may follow, so nothing later is known to be readable."""

    def was_at(self, party: str, position: int) -> bool:
        return position <= self.head and any(
            stay.since <= position <= stay.until and stay.party in (party, None) for stay in self.stays
        )

    def arrived(self, party: str, position: int) -> bool:
        return any(stay.since == position and stay.party == party for stay in self.stays)

    @property
    def present(self) -> set[str]:
        """The parties that it is with now."""
        return {stay.party for stay in self.stays if stay.party and stay.until == END}

    def party_at(self, position: int) -> str | None:
        """Once the entry there had happened."""
        stays = [stay for stay in self.stays if stay.since <= position <= stay.until]
        return min(stays, key=lambda stay: stay.until == position).party if stays else None

    def path(self, after: int, until: int) -> Iterator[Stay]:
        """Which party it was with from one position to another, oldest first. It leaves out any time with none."""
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
    id: str
    campaign: str
    name: str
    role: Role
    characters: tuple[str, ...] = ()
    real_dice: bool = True
    token_hash: str = ""
    created_at: str = ""
    in_party: str = MAIN
    """Where it sits, unless it is a player's and has had a character."""
    standpoint: Standpoint = Standpoint()
    """This alone is not stored."""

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
        return replace(self, standpoint=Standpoint(chosen=party))


_OWNER = "owner"


def owner_seat(campaign: str) -> Seat:
    """The owner can read every file anyway, and so sits as a game master in each campaign."""
    return Seat(_OWNER, campaign, "Owner", "gm")


def viewer(standpoint: Standpoint) -> Seat:
    """Someone to whom nothing was ever whispered, for what is to be passed around."""
    return Seat("", "", "", "viewer", standpoint=standpoint)


def table_of(party: str | None) -> Seat:
    """Such a viewer who has been with one party all along, or with None at every table."""
    return viewer(Standpoint(party or MAIN, (Stay(party),)))


def at_the_table(seat: Seat, party: str | None) -> Seat:
    """Such a viewer who was there for as much as a seat was, with one party or with None with any."""
    if seat.is_gm:
        return table_of(party)
    stays = tuple(stay for stay in seat.standpoint.stays if party in (None, stay.party))
    return viewer(replace(seat.standpoint, stays=stays))
