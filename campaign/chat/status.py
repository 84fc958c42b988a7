"""What the owner is told of how posting goes."""

import math

from sqlalchemy import Connection

from campaign.prose import counted
from campaign.wire.chat import ChatStatus
from events.store import webhooks
from events.store.webhooks import Webhook

_NOTICEABLE_SECONDS = 10


def statuses(connection: Connection) -> dict[str, ChatStatus]:
    """For each campaign that has a chat."""
    now = webhooks.now(connection)
    return {id: _status(webhook, now) for id, webhook in webhooks.every(connection).items()}


def _status(webhook: Webhook, now: float) -> ChatStatus:
    problem = webhook.problem
    if problem is None and webhook.until and (pause := webhook.until - now) > _NOTICEABLE_SECONDS:
        problem = f"The chat has asked for a pause. Posting goes on within {counted(math.ceil(pause / 60), 'minute')}."
    return ChatStatus(True, webhook.rolls, problem, stopped=webhook.until is None)
