"""Every campaign of one node. They load on demand, and idle ones leave memory."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from sqlalchemy import Connection

from campaign.problems import Problem, Unauthorized
from campaign.runtime.book import no_such_campaign
from campaign.runtime.faults import as_problem
from campaign.runtime.live import LiveCampaign, Observer
from campaign.runtime.opening import connect, prepare
from campaign.runtime.pace import Pace
from campaign.runtime.presence import SharedPresence
from campaign.runtime.storage import Storage
from campaign.settings import Settings
from campaign.tokens import hash_token, new_token
from events.seat import Seat, owner_seat
from events.store import campaigns, presence, seats, settings
from events.store.database import Database

IDLE_SECONDS = 600.0
POLL_SECONDS = 1.0


class Host:
    def __init__(self, config: Settings, database: Database) -> None:
        self.settings = config
        self.storage = Storage(database)
        self.pace = Pace(config.rate_limit)
        self.observers: list[Observer] = []
        """Each is called with the results of every batch, on the event loop."""
        self.campaigns: dict[str, LiveCampaign] = {}
        self.local_token = new_token()
        """An owner's token that lasts until this process ends, for the command line on this machine."""
        self._owner_hashes = {hash_token(token) for token in (self.local_token, config.owner_token) if token}
        self._refreshing: dict[str, asyncio.Task[None]] = {}
        self._woken: set[str] = set()

    def campaign(self, id: str) -> LiveCampaign:
        if id not in self.campaigns:
            self.campaigns[id] = LiveCampaign(id, self.storage, self.observers)
        return self.campaigns[id]

    async def authenticate(self, token: str, campaign: str | None = None) -> Seat:
        """The seat that a token opens. If a campaign is named, it must be a seat there."""
        token_hash = hash_token(token)
        live = self.campaigns.get(campaign or "")
        if live and live.book and not live.book.is_stale and not self.storage.database.is_shared:
            if token_hash in self._owner_hashes:
                return owner_seat(live.id)
            for seat in live.book.seats.values():
                if seat.token_hash == token_hash:
                    return seat
        return await self.storage.read(self._look_up, token_hash, campaign)

    def _look_up(self, connection: Connection, token_hash: str, campaign: str | None) -> Seat:
        seat = seats.find(connection, token_hash)
        if seat is None and not self._is_owner(connection, token_hash):
            raise Unauthorized("This token opens nothing here. Ask the game master for a new link.")
        if campaign is None:
            return seat or owner_seat("")
        if seat is None and campaign.isalnum() and campaigns.find(connection, campaign):
            return owner_seat(campaign)
        if seat is None or seat.campaign != campaign:
            raise no_such_campaign()
        return seat

    def _is_owner(self, connection: Connection, token_hash: str) -> bool:
        if token_hash in self._owner_hashes:
            return True
        return not self.settings.owner_token and token_hash == settings.read(connection, "owner_token_hash")

    async def has_owner(self) -> bool:
        return bool(self.settings.owner_token or await self.storage.read(settings.read, "owner_token_hash"))

    async def reissue_owner_token(self) -> str:
        token = new_token()
        await self.storage.write(settings.write, "owner_token_hash", hash_token(token))
        return token

    def wake(self, id: str) -> None:
        """Another node may have written. However many wake-ups come, one refresh runs and one more may wait."""
        if id in self.campaigns and self.campaigns[id].tables:
            self._woken.add(id)
            if id not in self._refreshing:
                self._refreshing[id] = asyncio.create_task(self._refresh_while_woken(id))

    async def _refresh_while_woken(self, id: str) -> None:
        while id in self._woken:
            self._woken.remove(id)
            with suppress(Problem):
                await self.campaigns[id].refresh()
        del self._refreshing[id]

    async def connected_seats(self, live: LiveCampaign) -> set[str]:
        seats = set(live.tables.seats_here)
        if self.storage.database.is_shared:
            seats |= await self.storage.read(presence.elsewhere, live.id, self.storage.node)
        return seats

    async def keep_house(self) -> None:
        sharing = SharedPresence(self.storage)
        while True:
            await asyncio.sleep(POLL_SECONDS)
            self.pace.forget_rested()
            loaded = [live for live in self.campaigns.values() if live.book]
            for live in loaded:
                if self.storage.database.is_shared or (live.book and live.book.is_stale):
                    self.wake(live.id)
                live.release_if_idle(IDLE_SECONDS)
            if self.storage.database.is_shared:
                try:
                    await sharing.exchange(loaded)
                except Exception as error:
                    as_problem(error)


@asynccontextmanager
async def hosting(config: Settings) -> AsyncIterator[Host]:
    """Open the database, migrated, and run its campaigns. On SQLite the caller holds the data folder's lock."""
    database = connect(config)
    host = Host(config, database)
    loop = asyncio.get_running_loop()

    def wake(id: str) -> None:
        loop.call_soon_threadsafe(host.wake, id)

    try:
        await host.storage.at_length(prepare, database, config)
        with database.listen(wake):
            housekeeping = asyncio.create_task(host.keep_house())
            try:
                yield host
            finally:
                housekeeping.cancel()
                for live in list(host.campaigns.values()):
                    await live.close()
    finally:
        host.storage.close()
