"""The status of each chat's webhook, as the owner is shown it."""

import math

from sqlalchemy import Connection

from campaign.history.replay import state_at
from campaign.prose import counted
from campaign.wire.chat import ChatStatus
from events.codec import DamagedLog
from events.seat import MAIN
from events.store import webhooks
from events.store.log import Log
from events.store.webhooks import Chat, Webhook
from projections.parties import name_of

_NOTICEABLE_SECONDS = 10


def statuses(connection: Connection, campaign: str | None = None) -> dict[Chat, ChatStatus]:
    """Return the status of each party's chat, in one campaign or in all."""
    now, chats = webhooks.now(connection), webhooks.every(connection, campaign).items()
    return {chat: _status(each, now) for chat, each in chats if not webhooks.is_of_undone_party(connection, chat, each)}


def problems(connection: Connection) -> dict[str, str]:
    """Return each campaign's chat problems as one text, for the owner's list."""
    found: dict[str, list[str]] = {}
    for chat, status in statuses(connection).items():
        if status.problem and (whose := _whose(connection, chat)) is not None:
            found.setdefault(chat.campaign, []).append(whose + status.problem)
    return {id: " ".join(each) for id, each in found.items()}


def _whose(connection: Connection, chat: Chat) -> str | None:
    """Return the party's name as a prefix for its problem. None if it has merged, so that no list offers to mend it."""
    if chat.party == MAIN:
        return ""
    log = Log(connection, chat.campaign)
    try:
        state = state_at(log, log.head())
    except DamagedLog:
        return None
    return f"{name_of(state, chat.party)}: " if chat.party in state.parties else None


def _status(webhook: Webhook, now: float) -> ChatStatus:
    problem = webhook.problem
    if problem is None and webhook.until and (pause := webhook.until - now) > _NOTICEABLE_SECONDS:
        problem = f"The chat has asked for a pause. Posting goes on within {counted(math.ceil(pause / 60), 'minute')}."
    return ChatStatus(True, webhook.rolls, problem, stopped=webhook.until is None)
