"""`Client` and `AsyncClient`: all that one seat can do in its campaign."""

import secrets
from collections.abc import AsyncGenerator, Iterable, Mapping
from types import NoneType
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from campaign.client.blocking import AsyncBase, Blocking, blocking_iterator
from campaign.client.files import FileMethods
from campaign.client.following import Follower, Update
from campaign.client.history import HistoryMethods
from campaign.client.http import PATIENCE_SECONDS
from campaign.client.methods import asks, async_or_blocking
from campaign.client.world import WorldMethods
from campaign.problems import Invalid
from campaign.wire import campaigns as wire
from campaign.wire.odds import Odds
from events.seat import Role
from projections.views.entry import SeenEntry


class SeatMethods(FileMethods, HistoryMethods, WorldMethods):
    info = asks(wire.CampaignQuery)
    commands = asks(wire.CommandsQuery)
    seats = asks(wire.SeatsQuery)
    jobs = asks(wire.JobsQuery, lambda answer: answer.jobs)

    @async_or_blocking
    async def do(self, type: str, /, **fields: Any) -> SeenEntry:
        """Carry out a command, such as `do("wound", character="mira", amount=3)`."""
        return await self.send({"type": type, **fields})

    @async_or_blocking
    async def send(self, command: Mapping[str, Any], *, key: str | None = None) -> SeenEntry:
        """Carry out a command given as JSON. Give your own idempotency `key` to repeat it safely after a crash."""
        path = f"{self._base}/commands"
        return await self._http.call("POST", path, SeenEntry, body=dict(command), key=key or secrets.token_hex(16))

    @async_or_blocking
    async def odds(self, type: str, /, **fields: Any) -> Odds:
        """The odds of a roll, a check or an attack, given as you would give it to `do`. Nothing is rolled."""
        return await self._http.call("POST", f"{self._base}/odds", Odds, body={"type": type, **fields})

    @async_or_blocking
    async def archive(self, archived: bool = True) -> wire.CampaignInfo:
        """Make the campaign read-only, or with False, bring it back into play."""
        return await self._http.call("PATCH", self._base, wire.CampaignInfo, body=wire.CampaignChange(archived))

    @async_or_blocking
    async def fork(self, name: str, *, at: int | None = None) -> wire.Invitation:
        """Create a campaign from this one's history up to position `at`. The answer holds its game master's link."""
        return await self._http.call("POST", f"{self._base}/forks", wire.Invitation, body=wire.NewFork(name, at))

    @async_or_blocking
    async def invite(
        self,
        name: str,
        role: Role = "player",
        characters: Iterable[str] = (),
        *,
        real_dice: bool = True,
        in_party: str | None = None,
    ) -> wire.Invitation:
        """Add a seat, and return its link. One without characters sits `in_party`, or else with the first party."""
        body = wire.NewSeat(name, role, tuple(characters), real_dice, in_party)
        return await self._http.call("POST", f"{self._base}/seats", wire.Invitation, body=body)

    @async_or_blocking
    async def change_seat(
        self,
        seat: str,
        *,
        name: str | None = None,
        characters: Iterable[str] | None = None,
        real_dice: bool | None = None,
        in_party: str | None = None,
    ) -> wire.SeatInfo:
        body = wire.SeatChange(name, None if characters is None else tuple(characters), real_dice, in_party)
        return await self._http.call("PATCH", self._seat(seat), wire.SeatInfo, body=body)

    @async_or_blocking
    async def reissue(self, seat: str) -> wire.Invitation:
        """Give a seat a new link. The old one stops working."""
        return await self._http.call("POST", f"{self._seat(seat)}/link", wire.Invitation)

    @async_or_blocking
    async def revoke(self, seat: str) -> None:
        await self._http.call("DELETE", self._seat(seat), NoneType)

    def _seat(self, seat: str) -> str:
        return f"{self._base}/seats/{quote(seat, safe='')}"

    # A type checker that saw this would accept any misspelt method. It knows these reads through `ask`.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            """Find an installed rule set's `Query` by the name of the function that answers it."""
            if not name.startswith("_"):
                from campaign.engine.rulesets import installed

                for rule_set in installed().values():
                    for query, answer in rule_set.questions.items():
                        if answer.__name__ == name and not isinstance(query, str):
                            return asks(query).__get__(self, type(self))
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}", name=name, obj=self)


class AsyncClient(AsyncBase, SeatMethods):
    """One seat, opened with its link. A refusal is raised as a `Problem`.

    Reads and commands are tried again for `patience` seconds while the server is away. No retry acts twice.
    With `in_party`, it plays, reads and follows the party of that id in place of the seat's own.
    """

    def __init__(self, link: str, *, patience: float = PATIENCE_SECONDS, in_party: str | None = None) -> None:
        super().__init__(link, patience=patience)
        if self.link.campaign is None:
            raise Invalid("That is the owner's link, which names no campaign. Use a seat's link.")
        self._base = f"/api/campaigns/{self.link.campaign}"
        self.in_party = self._http.in_party = in_party

    def follow(
        self, *, since: int | None = None, epoch: str | None = None, reconnect: bool = True
    ) -> AsyncGenerator[Update, None]:
        """Yield the state, and then each entry once and in order. To resume, give an update's position and epoch."""
        return Follower(self.link, since, epoch, self.in_party).updates(self._http.patience, reconnect=reconnect)


class Client(Blocking[AsyncClient], SeatMethods):
    """The blocking wrapper of `AsyncClient`, with the same methods."""

    def __init__(self, link: str, *, patience: float = PATIENCE_SECONDS, in_party: str | None = None) -> None:
        super().__init__(AsyncClient(link, patience=patience, in_party=in_party))
        self.in_party = in_party

    follow = blocking_iterator(AsyncClient.follow)
