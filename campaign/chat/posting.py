"""Posting what each chat is owed. It follows the stored log, so no command waits and a restart loses nothing."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sqlalchemy import Connection

from campaign.chat import discord
from campaign.chat.discord import Answer
from campaign.chat.owed import Message, next_message
from campaign.runtime.storage import Storage, as_problem
from events.store import webhooks
from events.store.log import Log
from events.store.webhooks import Webhook

logger = logging.getLogger("campaign.chat")

_POLL_SECONDS = 0.5
_TURN_SECONDS = 8.0
"""How long the other nodes wait for one that has fallen silent in the middle of a message."""
_FAREWELL_SECONDS = 3.0
_LONGEST_WAIT_SECONDS = 60.0
_TRIES_OF_A_REJECTED_MESSAGE = 5

_Head = tuple[str, int]


@asynccontextmanager
async def posting(storage: Storage) -> AsyncIterator[None]:
    poster = _Poster(storage)
    polling = asyncio.create_task(poster.keep_polling())
    try:
        yield
    finally:
        polling.cancel()
        await poster.stop()


class _Poster:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._working: dict[str, asyncio.Task[None]] = {}
        self._settled: dict[str, _Head] = {}
        """For each campaign, the latest head at which it was owed nothing."""
        self._is_stopping = False

    async def keep_polling(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            try:
                heads = await self._storage.read(webhooks.heads)
            except Exception as error:
                as_problem(error)
                await asyncio.sleep(_TURN_SECONDS)
                continue
            for id, head in heads.items():
                if id not in self._working and self._settled.get(id) != head:
                    self._working[id] = asyncio.create_task(self._catch_up(id, head))

    async def stop(self) -> None:
        """A message that is on its way gets a moment to be answered, or it would be sent again."""
        self._is_stopping = True
        if self._working:
            for late in (await asyncio.wait(self._working.values(), timeout=_FAREWELL_SECONDS))[1]:
                late.cancel()

    async def _catch_up(self, id: str, head: _Head) -> None:
        storage = self._storage
        epoch, settled = self._settled.get(id, ("", 0))
        try:
            while not self._is_stopping and (webhook := await storage.read(self._if_free, id)):
                message = await storage.read_log(id, self._next_message, webhook, settled if epoch == head[0] else 0)
                if message is None:
                    self._settled[id] = head
                    return
                if await storage.write(self._take_turn, id, webhook):
                    answer = await self._send(id, webhook, message)
                    await self._keep_trying_to_end_turn(id, webhook, message, answer)
        except Exception as error:
            as_problem(error, id)
            await asyncio.sleep(0 if self._is_stopping else _TURN_SECONDS)
        finally:
            del self._working[id]

    def _next_message(self, log: Log, webhook: Webhook, settled: int) -> Message | None:
        return next_message(log, self._storage.workers, webhook, settled)

    def _if_free(self, connection: Connection, id: str, *, to_change: bool = False) -> Webhook | None:
        webhook = webhooks.find(connection, id, to_change=to_change)
        if webhook is None or webhook.until is None:
            return None
        # Where there is only one node, any other name is its own from before a restart.
        is_abandoned = webhook.node is not None and not self._storage.database.is_shared
        return webhook if is_abandoned or webhook.until <= webhooks.now(connection) else None

    def _take_turn(self, connection: Connection, id: str, as_read: Webhook) -> bool:
        """Unless another node has posted, or the owner has changed it, since the message was put together."""
        if (webhook := self._if_free(connection, id, to_change=True)) is None or webhook != as_read:
            return False
        webhook.node, webhook.until = self._storage.node, webhooks.now(connection) + _TURN_SECONDS
        webhooks.save(connection, id, webhook)
        return True

    async def _send(self, id: str, webhook: Webhook, message: Message) -> Answer:
        if not message.content:
            # A recap has nothing to tell, or an undo took all that was left of it.
            return Answer("taken")
        sending = asyncio.create_task(discord.send(webhook.url, message.content))
        try:
            while not (await asyncio.wait([sending], timeout=_TURN_SECONDS / 4))[0]:
                await self._storage.write(self._keep_turn, id)
            return sending.result()
        finally:
            sending.cancel()

    def _in_turn(self, connection: Connection, id: str) -> Webhook | None:
        webhook = webhooks.find(connection, id, to_change=True)
        return webhook if webhook and webhook.node == self._storage.node else None

    def _keep_turn(self, connection: Connection, id: str) -> None:
        if webhook := self._in_turn(connection, id):
            webhook.until = webhooks.now(connection) + _TURN_SECONDS
            webhooks.save(connection, id, webhook)

    async def _keep_trying_to_end_turn(self, id: str, used: Webhook, message: Message, answer: Answer) -> None:
        """On a full disk, going on without a note of it would post the same message for ever."""
        while True:
            try:
                return await self._storage.write(self._end_turn, id, used, message, answer)
            except Exception as error:
                as_problem(error, id)
                await asyncio.sleep(_TURN_SECONDS / 4)

    def _end_turn(self, connection: Connection, id: str, used: Webhook, message: Message, answer: Answer) -> None:
        if (webhook := self._in_turn(connection, id)) is None:
            return
        webhook.node, webhook.until = None, webhooks.now(connection)
        if webhook.url == used.url:
            if answer.problem and answer.problem != webhook.problem:
                logger.warning(answer.problem, extra={"campaign": id})
            _heed(webhook, webhook.until, message, answer)
        webhooks.save(connection, id, webhook)


def _heed(webhook: Webhook, now: float, message: Message, answer: Answer) -> None:
    is_same_trouble = answer.problem == webhook.problem
    webhook.failures, webhook.problem = webhook.failures + 1 if is_same_trouble else 1, answer.problem
    backoff = min(_LONGEST_WAIT_SECONDS, 0.25 * 2 ** min(webhook.failures, 10))
    # One message that the chat will never take must not hold back all that follow it.
    is_given_up = answer.result == "rejected" and webhook.failures >= _TRIES_OF_A_REJECTED_MESSAGE
    if answer.result == "taken" or is_given_up:
        message.note_in(webhook.posted)
        webhook.failures, webhook.until = 0, now + answer.pause
    elif answer.result in ("gone", "unrouted"):
        webhook.until = None
    else:
        webhook.until = now + (answer.pause or backoff)
