"""Events for a character that a player proposes, and that the game master accepts or declines."""

from msgspec import Struct

from events.catalog import Event, event
from events.marks import Public


class Draft(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The fields of `create_character` that a player may fill in."""

    name: str
    ancestry: str | None = None
    classes: dict[str, int] = {}
    attributes: dict[str, int] = {}
    choices: dict[str, tuple[str, ...]] = {}
    spells: tuple[str, ...] = ()
    equipment: tuple[str, ...] = ()
    text: dict[str, str] = {}


@event("character_proposed", recap=None)
class CharacterProposed(Event):
    """The table may read it, as it may any sheet of the party's."""

    proposal: Public[str]
    seat: Public[str]
    draft: Public[Draft]


@event("proposal_closed", recap=None)
class ProposalClosed(Event):
    """The character of one that was `accepted` is made by events of its own."""

    proposal: Public[str]
    accepted: Public[bool]
