"""Every campaign of one node. They load on demand, and idle ones leave memory."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from msgspec import structs
from sqlalchemy import Connection

from campaign.engine.rulesets import installed
from campaign.problems import Problem, Unauthorized
from campaign.runtime.access import OwnerTokens
from campaign.runtime.damage_reports import DamageReports
from campaign.runtime.jobs import Jobs
from campaign.runtime.live import LiveCampaign, Observer
from campaign.runtime.loaded import no_such_campaign
from campaign.runtime.peers import Peers
from campaign.runtime.quotas import Quotas
from campaign.runtime.storage import Storage, as_problem
from campaign.settings import Settings
from campaign.wire.tokens import hash_token
from events.seat import Seat, owner_seat
from events.store import campaigns, presence, seats
from events.store.database import Database

IDLE_SECONDS = 600.0
POLL_SECONDS = 1.0
_REST_SECONDS = 0.1
_OWNER = owner_seat("").id


class Host:
    """A node's running campaigns and what they share: storage, quotas, jobs, authentication and polling."""

    def __init__(self, config: Settings, database: Database) -> None:
        self.settings = config
        self.storage = Storage(database, DamageReports(config))
        self.pace = Quotas(config.rate_limit)
        self.jobs = Jobs()
        self.observers: list[Observer] = []
        """Callbacks that get the results of every batch, on the event loop."""
        self.unindexed: set[str] = set()
        """The campaigns whose index may have gaps."""
        self.campaigns: dict[str, LiveCampaign] = {}
        self.owner = OwnerTokens(self.storage, config.owner_token)
        self.local_token = self.owner.local
        self.backup_failure: str | None = None
        """Why the automatic backup that is due could not be made."""
        self.is_stopping = False
        self._peers = Peers(self.storage, self.wake)
        self._refreshing: dict[str, asyncio.Task[None]] = {}
        self._woken: set[str] = set()
        self._must_poll = asyncio.Event()
        self._warmed: set[object] = set()

    def campaign(self, id: str) -> LiveCampaign:
        if id not in self.campaigns:
            self.campaigns[id] = LiveCampaign(id, self.storage, self.pace, self.observers, is_closed=self.is_stopping)
        return self.campaigns[id]

    async def authenticate(self, token: str, campaign: str | None = None) -> Seat:
        """Return the seat that a token opens. If a campaign is named, it must be a seat there."""
        token_hash = hash_token(token)
        live = self.campaigns.get(campaign or "")
        loaded = live.loaded if live and not self.storage.database.is_shared else None
        if loaded and loaded.is_stale:
            loaded = None
        if token_hash in self.owner.fixed_hashes and (loaded or campaign is None):
            return _seat_of_owner(campaign, token_hash)
        for seat in loaded.seats.values() if loaded else ():
            if seat.token_hash == token_hash:
                return seat
        return await self.storage.read(self._look_up, token_hash, campaign)

    def _look_up(self, connection: Connection, token_hash: str, campaign: str | None) -> Seat:
        if seat := seats.find(connection, token_hash):
            if campaign in (None, seat.campaign):
                return seat
        elif token_hash not in self.owner.hashes(connection):
            raise Unauthorized("This token opens nothing here. Ask the game master for a new link.")
        elif campaign is None or (campaign.isalnum() and campaigns.find(connection, campaign)):
            return _seat_of_owner(campaign, token_hash)
        raise no_such_campaign()

    async def reissue_owner_token(self) -> str:
        token = await self.owner.reissue()
        await self._dismiss_former_owners()
        return token

    async def _dismiss_former_owners(self) -> None:
        seated = [live.connections for live in self.campaigns.values() if _OWNER in live.connections.seats_here]
        # List the connections before reading the tokens, or one that joined meanwhile could have a newer token.
        if owners := [connection for connections in seated for connection in connections if connection.seat.is_owner]:
            hashes = await self.storage.read(self.owner.hashes)
            for connection in owners:
                if connection.seat.token_hash not in hashes:
                    connection.close(Unauthorized("The owner has a new link, and this one no longer works."))

    def wake(self, *ids: str) -> None:
        """Refresh campaigns that another node may have written to. For each, one refresh runs and one more may wait."""
        for id in ids:
            if id in self.campaigns and self.campaigns[id].connections and not self.is_stopping:
                self._woken.add(id)
                if id not in self._refreshing:
                    self._refreshing[id] = asyncio.create_task(self._refresh_while_woken(self.campaigns[id]))

    async def _refresh_while_woken(self, live: LiveCampaign) -> None:
        try:
            while live.id in self._woken:
                self._woken.remove(live.id)
                with suppress(Problem):
                    await live.refresh()
        finally:
            del self._refreshing[live.id]

    async def connected_seats(self, live: LiveCampaign) -> set[str]:
        seats = set(live.connections.seats_here)
        if self.storage.database.is_shared:
            seats |= (await self.storage.read(presence.elsewhere, self.storage.node, [live.id]))[live.id]
        return seats

    def announce(self, live: LiveCampaign) -> None:
        """Poll now if the other nodes don't know that a campaign has connections here: until then they wake nobody."""
        if self.storage.database.is_shared and not self._peers.knows_of(live.id):
            self._must_poll.set()

    async def keep_polling(self) -> None:
        while True:
            # However many campaigns are joined at once, they share a few polls.
            await asyncio.sleep(_REST_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL_SECONDS - _REST_SECONDS):
                    await self._must_poll.wait()
            self._must_poll.clear()
            try:
                await self._poll()
            except Exception as error:
                as_problem(error)

    async def _poll(self) -> None:
        self.pace.forget_rested()
        for live in self.campaigns.values():
            if live.loaded and live.loaded.is_stale:
                self.wake(live.id)
            live.release_if_idle(IDLE_SECONDS)
        if self.storage.database.is_shared and not self.is_stopping:
            await self._peers.exchange([live for live in self.campaigns.values() if live.connections])
            await self._dismiss_former_owners()
        await self._warm_up()

    async def _warm_up(self) -> None:
        """Load what the rule sets will need for the loaded campaigns. In a poll, it delays neither start nor join."""
        hooks = [each.warm_up for each in installed().values() if each.warm_up]
        wanted = {hook(live.loaded.state) for live in self.campaigns.values() if live.loaded for hook in hooks}
        for load in filter(None, wanted - self._warmed):
            self._warmed.add(load)
            await self.storage.in_job_thread(load)

    async def wind_down(self) -> None:
        """Take no more commands, answer those already taken, and tell the connections to come back later."""
        if self.is_stopping:
            return
        self.is_stopping = True
        await asyncio.gather(*(live.close() for live in self.campaigns.values()), *self._refreshing.values())
        try:
            await self._peers.exchange([])
        except Exception as error:
            as_problem(error)


def _seat_of_owner(campaign: str | None, token_hash: str) -> Seat:
    return structs.replace(owner_seat(campaign or ""), token_hash=token_hash)


@asynccontextmanager
async def hosting(config: Settings, database: Database) -> AsyncIterator[Host]:
    """Run a migrated database's campaigns, and then close it. On SQLite the caller holds the data folder's lock."""
    host = Host(config, database)
    loop = asyncio.get_running_loop()

    def wake(ids: Sequence[str]) -> None:
        loop.call_soon_threadsafe(host.wake, *ids)

    try:
        with database.listen(wake):
            polling = asyncio.create_task(host.keep_polling())
            try:
                yield host
            finally:
                polling.cancel()
                await host.wind_down()
    finally:
        host.jobs.close()
        host.storage.close()
