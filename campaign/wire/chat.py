"""Requests and answers about a campaign's Discord webhook and its mentions."""

from typing import Annotated

from msgspec import Meta, Struct

from campaign.wire.query import C, Query

_Rolls = Annotated[bool, Meta(description="Post the table's rolls too, and not only recaps.")]


class NewWebhook(Struct):
    url: Annotated[str, Meta(max_length=2000, description="It is a secret, and no answer repeats it.")]
    rolls: _Rolls = False


class WebhookChange(Struct):
    rolls: _Rolls


class NewMention(Struct):
    user: Annotated[str, Meta(max_length=100, description="The id of a Discord user.")]
    whispers: Annotated[bool, Meta(description="For a whisper too, and not only for a turn or a roll.")] = False


class MentionStatus(Struct):
    """Whom the chat mentions for this seat, and whether its party `has_chat`."""

    has_chat: bool
    user: str | None = None
    whispers: bool = False


class MentionQuery(Query[MentionStatus]):
    """Whom the chat mentions for this seat."""

    url = C + "/mention"


class ChatStatus(Struct):
    """`problem` says why messages aren't arriving. A chat that has `stopped` gets no more until it has an address."""

    connected: bool
    rolls: bool = False
    problem: str | None = None
    stopped: bool = False


class WebhookQuery(Query[ChatStatus]):
    """Whether a party posts to a chat, and how that is going."""

    url = C + "/webhook"
    who = "owner"
    campaign: str
    in_party: str | None = None
