from sqlalchemy import Connection

from campaign.chat.status import statuses
from campaign.problems import Refused
from campaign.server.endpoint import C, Call, endpoint
from campaign.wire.chat import ChatStatus, NewWebhook, WebhookChange
from events.store import webhooks
from events.store.log import Log
from events.store.webhooks import Webhook


@endpoint("PUT", C + "/webhook", "owner", status=204)
async def set_webhook(call: Call, body: NewWebhook) -> None:
    """Post the table's recaps to a webhook in Discord's format, from now on. Those still owed go there too."""
    from campaign.chat.discord import checked_address

    id, url = call.seat.campaign, checked_address(body.url)

    def save(connection: Connection) -> None:
        log = Log(connection, id)
        if (webhook := webhooks.find(connection, id, to_change=True)) is None:
            webhooks.start(connection, id, url, body.rolls, log.head())
            return
        if webhook.url != url or webhook.until is None:
            # Rolls that piled up behind a dead address are no news now, and a new channel gets a recap from its start.
            webhook.url, webhook.rolls, webhook.posted.lines = url, False, []
            webhook.failures, webhook.problem = 0, None
            webhook.until = webhook.until if webhook.node else 0.0
        _save(log, webhook, body.rolls)

    await call.host.storage.write(save)


@endpoint("PATCH", C + "/webhook", "owner", status=204)
async def change_webhook(call: Call, body: WebhookChange) -> None:
    """Start or stop posting rolls."""

    def save(connection: Connection) -> None:
        if (webhook := webhooks.find(connection, call.seat.campaign, to_change=True)) is None:
            raise Refused("This campaign posts to no chat. Give it a webhook's address first.")
        _save(Log(connection, call.seat.campaign), webhook, body.rolls)

    await call.host.storage.write(save)


@endpoint("GET", C + "/webhook", "owner")
async def describe_webhook(call: Call) -> ChatStatus:
    """Whether the campaign posts to a chat, and how that is going."""
    return (await call.host.storage.read(statuses)).get(call.seat.campaign, ChatStatus(False))


@endpoint("DELETE", C + "/webhook", "owner", status=204)
async def remove_webhook(call: Call) -> None:
    """Stop posting, and forget the address and all that was still owed."""
    await call.host.storage.write(webhooks.remove, call.seat.campaign)


def _save(log: Log, webhook: Webhook, rolls: bool) -> None:
    if not webhook.rolls:
        webhook.posted.rolls_until = log.head()
    webhook.rolls = rolls
    webhooks.save(log.connection, log.campaign, webhook)
