"""Kinds of field that commands and requests share. Each carries its limits, for validation and for the schema."""

from collections.abc import Collection
from typing import Annotated, Literal, TypeVar

from msgspec import Meta

from campaign import limits
from events.wording import notation

T = TypeVar("T")

_LINE = {"text": "line"}


def _reference(to: str) -> Meta:
    """Mark a field as an id. Its `x-ref` lets the command line take a name, and the pages offer a picker."""
    return Meta(min_length=1, max_length=limits.NAME_CHARACTERS, extra=_LINE, extra_json_schema={"x-ref": to})


Trait = Literal[
    "living", "standing", "dead", "raisable", "own", "ally", "sheet", "gear", "other", "any", "hidden", "seen"
]


def among(*traits: Trait) -> Meta:
    """Declare which characters a command accepts for a field, so that a form offers nobody else.

    In a rule set's command a player may name only their own characters, unless the field says `ally`, `other` or `any`.
    The other traits are for `decide` to refuse.
    """
    return Meta(extra={"among": list(traits)}, extra_json_schema={"x-among": list(traits)})


def implies_own(traits: Collection[str]) -> bool:
    """Return whether a field of a rule set's command takes only a player's own characters."""
    return "own" in traits or {"ally", "other", "any"}.isdisjoint(traits)


def gm_only(to_do: str) -> Meta:
    """Declare that only a game master may give a field. Players' forms leave it out.

    A player who gives it is told "Only the game master may", followed by `to_do`.
    """
    return Meta(extra={"gm_only": to_do}, extra_json_schema={"x-sent-by": "gm"})


Name = Annotated[str, Meta(min_length=1, max_length=limits.NAME_CHARACTERS, extra=_LINE)]
Text = Annotated[str, Meta(min_length=1, max_length=limits.TEXT_CHARACTERS, extra={"text": "prose"})]
PageText = Annotated[
    str, Meta(max_length=limits.PAGE_CHARACTERS, extra={"text": "prose", "may_be_blank": True}, description="Markdown.")
]
NewId = Annotated[Name, Meta(description="Generated if it is left out.")]
Dialect = Literal["roll20", "foundry", "avrae"]
Expression = Annotated[str, notation()]

CharacterId = Annotated[str, _reference("character")]
ItemId = Annotated[str, _reference("item")]
SeatId = Annotated[str, _reference("seat")]
GoalId = Annotated[str, _reference("goal")]
ComplicationId = Annotated[str, _reference("complication")]
PageId = Annotated[str, _reference("page")]
ComingEventId = Annotated[str, _reference("coming_event")]
CreatureId = Annotated[str, _reference("creature")]
EncounterId = Annotated[str, _reference("encounter")]
PartyId = Annotated[str, _reference("party")]
InParty = Annotated[
    PartyId, Meta(description="The party to look at: any for a game master, and for a player one of their characters'.")
]
ProposalId = Annotated[str, _reference("proposal")]
TrackId = Annotated[str, _reference("track")]
PlaylistId = Annotated[str, _reference("playlist")]

Living = Annotated[CharacterId, among("any", "living")]
Opponent = Annotated[CharacterId, among("living", "other")]
OwnLiving = Annotated[CharacterId, among("own", "living")]
OwnStanding = Annotated[CharacterId, among("own", "standing")]
OwnSheet = Annotated[CharacterId, among("own", "sheet")]
LivingAlly = Annotated[CharacterId, among("ally", "living")]

Number = Annotated[int, Meta(ge=-limits.NUMBER, le=limits.NUMBER)]
Amount = Annotated[int, Meta(ge=0, le=limits.NUMBER)]
Positive = Annotated[int, Meta(ge=1, le=limits.NUMBER)]
Position = Annotated[int, Meta(ge=1, le=2**31 - 1, extra_json_schema={"x-ref": "position"})]
Count = Annotated[int, Meta(ge=1, le=limits.AT_ONCE)]
Reach = Annotated[float, Meta(ge=0, le=limits.NUMBER)]
Share = Annotated[float, Meta(ge=0, le=1)]
Faces = Annotated[tuple[Number, ...], Meta(max_length=1000, description="Real dice, as they fell.")]

Distinct = Annotated[tuple[T, ...], Meta(max_length=limits.CHARACTERS, extra_json_schema={"uniqueItems": True})]
Several = Annotated[
    tuple[T, ...], Meta(min_length=1, max_length=limits.CHARACTERS, extra_json_schema={"uniqueItems": True})
]
ByName = Annotated[dict[Name, T], Meta(max_length=limits.NAMED_VALUES)]
