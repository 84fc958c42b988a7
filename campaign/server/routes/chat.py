from sqlalchemy import Connection

from campaign.chat.status import statuses
from campaign.problems import NotFound, Refused
from campaign.server.endpoint import C, Call, endpoint
from campaign.wire.chat import ChatStatus, NewWebhook, WebhookChange
from events.seat import END, MAIN
from events.store import webhooks
from events.store.log import Log
from events.store.webhooks import Chat, Webhook
from projections.state import Formed, Parties, State


@endpoint("PUT", C + "/webhook", "owner", status=204, is_per_party=True)
async def set_webhook(call: Call, body: NewWebhook) -> None:
    """Post a party's recaps to a webhook in Discord's format, from now on. Those still owed go there too."""
    from campaign.chat.discord import checked_address

    url, (chat, formed) = checked_address(body.url), await _chat_of(call)

    def save(connection: Connection) -> None:
        log = Log(connection, chat.campaign)
        if (webhook := _find(connection, chat, formed)) is None:
            webhooks.start(connection, chat, url, body.rolls, log.head(), formed)
            return
        if webhook.url != url or webhook.until is None:
            # Rolls that piled up behind a dead address are no news now, and a new channel gets a recap from its start.
            webhook.url, webhook.rolls, webhook.posted.lines = url, False, []
            webhook.failures, webhook.problem = 0, None
            webhook.until = webhook.until if webhook.node else 0.0
        _save(connection, chat, webhook, body.rolls)

    await call.host.storage.write(save)


@endpoint("PATCH", C + "/webhook", "owner", status=204, is_per_party=True)
async def change_webhook(call: Call, body: WebhookChange) -> None:
    """Start or stop posting rolls."""
    chat, formed = await _chat_of(call)

    def save(connection: Connection) -> None:
        if (webhook := _find(connection, chat, formed)) is None:
            raise Refused("This party posts to no chat. Give it a webhook's address first.")
        _save(connection, chat, webhook, body.rolls)

    await call.host.storage.write(save)


@endpoint("GET", C + "/webhook", "owner", is_per_party=True)
async def describe_webhook(call: Call) -> ChatStatus:
    """Whether a party posts to a chat, and how that is going."""
    chat, _ = await _chat_of(call)
    return (await call.host.storage.read(statuses, chat.campaign)).get(chat, ChatStatus(False))


@endpoint("DELETE", C + "/webhook", "owner", status=204, is_per_party=True)
async def remove_webhook(call: Call) -> None:
    """Stop posting, and forget the address and all that was still owed."""
    if not await call.host.storage.write(webhooks.remove, _named(call)):
        await _chat_of(call)


def _named(call: Call) -> Chat:
    chosen = call.seat.standpoint.chosen
    return Chat(call.seat.campaign, MAIN if chosen is None else chosen)


async def _chat_of(call: Call) -> tuple[Chat, int]:
    """With the position at which its party formed. One that has merged keeps a chat, but gets no new one."""
    if (chat := _named(call)).party == MAIN:
        return chat, 0
    party = await call.campaign.read(lambda loaded: _formed(loaded.state, chat.party))
    if party and (party.until == END or chat in await call.host.storage.read(statuses, chat.campaign)):
        return chat, party.since
    raise NotFound("`in_party`: there is no such party. Choose one that the campaign has now.", field="in_party")


def _formed(state: State, party: str) -> Formed | None:
    return parties.ever.get(party) if (parties := state.find(Parties)) else None


def _find(connection: Connection, chat: Chat, formed: int) -> Webhook | None:
    webhook = webhooks.find(connection, chat, to_change=True)
    return webhook if webhook and webhook.posted.formed == formed else None


def _save(connection: Connection, chat: Chat, webhook: Webhook, rolls: bool) -> None:
    if not webhook.rolls:
        webhook.posted.rolls_until = Log(connection, chat.campaign).head()
    webhook.rolls = rolls
    webhooks.save(connection, chat, webhook)
