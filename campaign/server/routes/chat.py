"""Endpoints for a party's chat webhook and a seat's mentions."""

from sqlalchemy import Connection

from campaign.chat.status import statuses
from campaign.clock import now
from campaign.problems import NotFound, Refused
from campaign.server.endpoint import Call, answers, endpoint
from campaign.wire import chat as wire
from campaign.wire.query import C
from events.seat import END, MAIN
from events.store import mentions, webhooks
from events.store.log import Log
from events.store.mentions import Mention
from events.store.webhooks import Chat, Webhook
from projections.state import Formed, Parties, State


@endpoint("PUT", C + "/webhook", "owner", status=204, is_per_party=True)
async def set_webhook(call: Call, body: wire.NewWebhook) -> None:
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
async def change_webhook(call: Call, body: wire.WebhookChange) -> None:
    """Start or stop posting rolls."""
    chat, formed = await _chat_of(call)

    def save(connection: Connection) -> None:
        if (webhook := _find(connection, chat, formed)) is None:
            raise Refused("This party posts to no chat. Give it a webhook's address first.")
        _save(connection, chat, webhook, body.rolls)

    await call.host.storage.write(save)


@answers(wire.WebhookQuery, is_per_party=True)
async def describe_webhook(call: Call) -> wire.ChatStatus:
    chat, _ = await _chat_of(call)
    return (await call.host.storage.read(statuses, chat.campaign)).get(chat, wire.ChatStatus(False))


@endpoint("DELETE", C + "/webhook", "owner", status=204, is_per_party=True)
async def remove_webhook(call: Call) -> None:
    """Stop posting, and forget the address and all that was still owed."""
    if not await call.host.storage.write(webhooks.remove, _named(call)):
        await _chat_of(call)


@endpoint("PUT", C + "/mention", "seat", status=204, takes_turn=True)
async def set_mention(call: Call, body: wire.NewMention) -> None:
    """Have its party's chat mention a user when this seat's turn comes, it owes a roll, or it is whispered to."""
    from campaign.chat.discord import checked_user

    await _save_mention(call, Mention(checked_user(body.user), now() if body.whispers else None))


@answers(wire.MentionQuery)
async def describe_mention(call: Call) -> wire.MentionStatus:
    storage, seat = call.host.storage, call.seat
    chat = (await storage.read(statuses, seat.campaign)).get(Chat(seat.campaign, seat.party))
    mention = (await storage.read(mentions.of_campaign, seat.campaign)).get(seat.id, Mention())
    return wire.MentionStatus(bool(chat and not chat.stopped), mention.user, mention.whispers_since is not None)


@endpoint("DELETE", C + "/mention", "seat", status=204, takes_turn=True)
async def remove_mention(call: Call) -> None:
    """Stop mentioning anyone for this seat, and forget the user's id."""
    await _save_mention(call, Mention())


async def _save_mention(call: Call, mention: Mention) -> None:
    # A game master's turns would tell the chat of hidden foes.
    if call.seat.role != "player":
        raise Refused("Only a player's seat can be mentioned in the chat. Open that seat's link.")
    await call.host.storage.write(mentions.save, call.seat.id, mention)


def _named(call: Call) -> Chat:
    chosen = call.seat.standpoint.chosen
    return Chat(call.seat.campaign, MAIN if chosen is None else chosen)


async def _chat_of(call: Call) -> tuple[Chat, int]:
    """Return the request's chat, and the position at which its party formed.

    A party that has merged keeps its chat, but gets no new one.
    """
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
