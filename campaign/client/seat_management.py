"""Seats and their links."""

from collections.abc import Iterable
from types import NoneType
from urllib.parse import quote

from campaign.client.blocking import AsyncTopic, Topic, blocking
from campaign.wire.campaigns import Invitation, NewSeat, SeatChange, SeatInfo, Seats
from events.seat import Role


class AsyncSeating(AsyncTopic):
    async def seats(self) -> Seats:
        return await self._http.call("GET", f"{self._base}/seats", Seats)

    async def invite(
        self,
        name: str,
        role: Role = "player",
        characters: Iterable[str] = (),
        *,
        real_dice: bool = True,
        in_party: str | None = None,
    ) -> Invitation:
        """Add a seat, and return its link. One without characters sits `in_party`, or else with the first party."""
        body = NewSeat(name, role, tuple(characters), real_dice, in_party)
        return await self._http.call("POST", f"{self._base}/seats", Invitation, body=body)

    async def change_seat(
        self,
        seat: str,
        *,
        name: str | None = None,
        characters: Iterable[str] | None = None,
        real_dice: bool | None = None,
        in_party: str | None = None,
    ) -> SeatInfo:
        body = SeatChange(name, None if characters is None else tuple(characters), real_dice, in_party)
        return await self._http.call("PATCH", self._seat(seat), SeatInfo, body=body)

    async def reissue(self, seat: str) -> Invitation:
        """Give a seat a new link. The old one stops working."""
        return await self._http.call("POST", f"{self._seat(seat)}/link", Invitation)

    async def revoke(self, seat: str) -> None:
        await self._http.call("DELETE", self._seat(seat), NoneType)

    def _seat(self, seat: str) -> str:
        return f"{self._base}/seats/{quote(seat, safe='')}"


class Seating(Topic):
    seats = blocking(AsyncSeating.seats)
    invite = blocking(AsyncSeating.invite)
    change_seat = blocking(AsyncSeating.change_seat)
    reissue = blocking(AsyncSeating.reissue)
    revoke = blocking(AsyncSeating.revoke)
