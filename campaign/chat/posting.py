"""Posting what each chat is owed. It follows the stored log, so no command waits and a restart loses nothing."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sqlalchemy import Connection

from campaign.chat import discord
from campaign.chat.discord import Answer
from campaign.chat.mentions import Summons, next_summons
from campaign.chat.outbox import Message, next_message
from campaign.runtime.storage import Storage, as_problem
from events.store import webhooks
from events.store.log import Log
from events.store.webhooks import Chat, Webhook

logger = logging.getLogger("campaign.chat")

_POLL_SECONDS = 0.5
_TURN_SECONDS = 8.0
"""The length of a node's lease on a chat: how long the others wait if it falls silent in mid-message."""
_FAREWELL_SECONDS = 3.0
_LONGEST_WAIT_SECONDS = 60.0
_TRIES_OF_A_REJECTED_MESSAGE = 5

_Head = tuple[str, int]
_Owed = Message | Summons


@asynccontextmanager
async def posting(storage: Storage) -> AsyncIterator[None]:
    """Post to every chat in the background, for as long as the block runs."""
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
        self._working: dict[Chat, asyncio.Task[None]] = {}
        self._settled: dict[Chat, _Head] = {}
        """For each chat, the latest head at which it was owed nothing."""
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
            for chat, head in heads.items():
                if chat not in self._working and self._settled.get(chat) != head:
                    self._working[chat] = asyncio.create_task(self._catch_up(chat, head))

    async def stop(self) -> None:
        """Stop posting. A message that is on its way gets a moment to be answered, or it would be sent again."""
        self._is_stopping = True
        if self._working:
            for late in (await asyncio.wait(self._working.values(), timeout=_FAREWELL_SECONDS))[1]:
                late.cancel()

    async def _catch_up(self, chat: Chat, head: _Head) -> None:
        storage = self._storage
        epoch, settled = self._settled.get(chat, ("", 0))
        known = settled if epoch == head[0] else 0
        try:
            while not self._is_stopping and (webhook := await storage.read(self._if_free, chat)):
                message = await storage.read_log(chat.campaign, self._next_message, chat.party, webhook, known)
                if message is None:
                    self._settled[chat] = head
                    return
                if await storage.write(self._take_turn, chat, webhook):
                    answer = await self._send(chat, webhook, message)
                    await self._keep_trying_to_end_turn(chat, webhook, message, answer)
        except Exception as error:
            as_problem(error, chat.campaign)
            await asyncio.sleep(0 if self._is_stopping else _TURN_SECONDS)
        finally:
            del self._working[chat]

    def _next_message(self, log: Log, party: str, webhook: Webhook, settled: int) -> _Owed | None:
        message = next_message(log, self._storage.workers, party, webhook, settled)
        return message or next_summons(log, party, webhook, settled)

    def _if_free(self, connection: Connection, chat: Chat, *, to_change: bool = False) -> Webhook | None:
        webhook = webhooks.find(connection, chat, to_change=to_change)
        if webhook is None or webhook.until is None:
            return None
        # With only one node, any lease is this node's own from before a restart.
        is_abandoned = webhook.node is not None and not self._storage.database.is_shared
        return webhook if is_abandoned or webhook.until <= webhooks.now(connection) else None

    def _take_turn(self, connection: Connection, chat: Chat, as_read: Webhook) -> bool:
        """Lease the chat, unless a node has posted or the owner has changed the webhook since it was read."""
        if (webhook := self._if_free(connection, chat, to_change=True)) is None or webhook != as_read:
            return False
        webhook.node, webhook.until = self._storage.node, webhooks.now(connection) + _TURN_SECONDS
        webhooks.save(connection, chat, webhook)
        return True

    async def _send(self, chat: Chat, webhook: Webhook, message: _Owed) -> Answer:
        if not message.content:
            # A recap has nothing to tell, an undo took all that was left of it, or nobody is to be mentioned.
            return Answer("taken")
        sending = asyncio.create_task(discord.send(webhook.url, message.content, message.users))
        try:
            while not (await asyncio.wait([sending], timeout=_TURN_SECONDS / 4))[0]:
                await self._storage.write(self._keep_turn, chat)
            return sending.result()
        finally:
            sending.cancel()

    def _in_turn(self, connection: Connection, chat: Chat) -> Webhook | None:
        webhook = webhooks.find(connection, chat, to_change=True)
        return webhook if webhook and webhook.node == self._storage.node else None

    def _keep_turn(self, connection: Connection, chat: Chat) -> None:
        if webhook := self._in_turn(connection, chat):
            webhook.until = webhooks.now(connection) + _TURN_SECONDS
            webhooks.save(connection, chat, webhook)

    async def _keep_trying_to_end_turn(self, chat: Chat, used: Webhook, message: _Owed, answer: Answer) -> None:
        """Save a post's result, retrying until that works. Otherwise a full disk would repeat the message for ever."""
        while True:
            try:
                return await self._storage.write(self._end_turn, chat, used, message, answer)
            except Exception as error:
                as_problem(error, chat.campaign)
                await asyncio.sleep(_TURN_SECONDS / 4)

    def _end_turn(self, connection: Connection, chat: Chat, used: Webhook, message: _Owed, answer: Answer) -> None:
        if (webhook := self._in_turn(connection, chat)) is None:
            return
        webhook.node, webhook.until = None, webhooks.now(connection)
        if webhook.url == used.url:
            if answer.problem and answer.problem != webhook.problem:
                logger.warning(answer.problem, extra={"campaign": chat.campaign})
            _heed(webhook, webhook.until, message, answer)
        webhooks.save(connection, chat, webhook)


def _heed(webhook: Webhook, now: float, message: _Owed, answer: Answer) -> None:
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
