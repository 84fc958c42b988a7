"""`Client` and `AsyncClient`: all that one seat can do in its campaign."""

import secrets
from collections.abc import AsyncGenerator, Mapping
from typing import Any

from campaign.client.archive import Archive, AsyncArchive
from campaign.client.bestiary import AsyncBestiary, Bestiary
from campaign.client.blocking import blocking, blocking_iterator
from campaign.client.calendar import AsyncCalendars, Calendars
from campaign.client.compendium import AsyncCompendium, Compendium
from campaign.client.following import Follower, Update
from campaign.client.game import AsyncGameFile, GameFile
from campaign.client.history import AsyncHistory, History
from campaign.client.http import PATIENCE_SECONDS
from campaign.client.odds import AsyncOdds, Odds
from campaign.client.pictures import AsyncPictures, Pictures
from campaign.client.rosters import AsyncRosters, Rosters
from campaign.client.seat_management import AsyncSeating, Seating
from campaign.client.world import AsyncWorld, World
from campaign.problems import Invalid
from campaign.wire.campaigns import CampaignChange, CampaignInfo
from campaign.wire.history import LogPage, LogQuery, StateAt
from projections.views.entry import SeenEntry


class AsyncClient(
    AsyncBestiary,
    AsyncCalendars,
    AsyncCompendium,
    AsyncGameFile,
    AsyncHistory,
    AsyncArchive,
    AsyncOdds,
    AsyncPictures,
    AsyncRosters,
    AsyncSeating,
    AsyncWorld,
):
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

    async def do(self, type: str, /, **fields: Any) -> SeenEntry:
        """Carry out a command, such as `do("wound", character="mira", amount=3)`."""
        return await self.send({"type": type, **fields})

    async def send(self, command: Mapping[str, Any], *, key: str | None = None) -> SeenEntry:
        """Carry out a command given as JSON. Give your own idempotency `key` to repeat it safely after a crash."""
        path = f"{self._base}/commands"
        return await self._http.call("POST", path, SeenEntry, body=dict(command), key=key or secrets.token_hex(16))

    async def commands(self, type: str | None = None) -> dict[str, dict[str, Any]]:
        """The JSON Schema of each command that the server knows, or of one `type`."""
        return await self._http.call("GET", "/api/commands", dict[str, dict[str, Any]], query={"type": type})

    async def info(self) -> CampaignInfo:
        return await self._http.call("GET", self._base, CampaignInfo)

    async def state(self, at: int | None = None, *, in_party: str | None = None) -> StateAt:
        """The state as this seat sees it, now or `at` a position."""
        return await self._http.call("GET", f"{self._base}/state", StateAt, query={"at": at, "in_party": in_party})

    async def log(
        self,
        *,
        after: int | None = None,
        before: int | None = None,
        limit: int = 100,
        character: str | None = None,
        kind: str | None = None,
        session: int | None = None,
        search: str | None = None,
        here: bool = False,
    ) -> list[SeenEntry]:
        """One page of log entries, oldest first, that starts `after` a position or ends `before` one.

        With `here`, a game master's page leaves out what other parties did meanwhile.
        """
        query = LogQuery(after, before, limit, character, kind, session, search, here=here)
        return (await self._http.call("GET", f"{self._base}/log", LogPage, query=query)).entries

    def follow(
        self, *, since: int | None = None, epoch: str | None = None, reconnect: bool = True
    ) -> AsyncGenerator[Update, None]:
        """Yield the state, and then each entry once and in order. To resume, give an update's position and epoch."""
        return Follower(self.link, since, epoch, self.in_party).updates(self._http.patience, reconnect=reconnect)

    async def archive(self, archived: bool = True) -> CampaignInfo:
        """Make the campaign read-only, or with False, bring it back into play."""
        return await self._http.call("PATCH", self._base, CampaignInfo, body=CampaignChange(archived))


class Client(Bestiary, Calendars, Compendium, GameFile, History, Archive, Odds, Pictures, Rosters, Seating, World):
    """The blocking wrapper of `AsyncClient`, with the same methods."""

    def __init__(self, link: str, *, patience: float = PATIENCE_SECONDS, in_party: str | None = None) -> None:
        super().__init__(AsyncClient(link, patience=patience, in_party=in_party))
        self.in_party = in_party

    do = blocking(AsyncClient.do)
    send = blocking(AsyncClient.send)
    commands = blocking(AsyncClient.commands)
    info = blocking(AsyncClient.info)
    state = blocking(AsyncClient.state)
    log = blocking(AsyncClient.log)
    follow = blocking_iterator(AsyncClient.follow)
    archive = blocking(AsyncClient.archive)
