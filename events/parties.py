"""Events for the parties of one world: how they form and merge, and who goes from one to another."""

from events.catalog import STORY, Event, event
from events.marks import Gear, Internal, Public, Subject

PARTIES = "parties"
"""The landmark of each entry that forms a party or moves anyone. It may also move a clock or open a game session."""


@event("entered", part_of=Event)
class Entered(Event):
    """The events after it happen in this party. As an entry's last event, it says where the entry took place.

    An entry without one took place in the first party.
    """

    party: Internal[str]
    rests_on_it: Internal[bool] = False


@event("party_formed", recap=None, landmark=PARTIES)
class PartyFormed(Event):
    """Out of the party at hand."""

    party: str
    name: str
    position: Internal[int]


@event("party_renamed", recap=None)
class PartyRenamed(Event):
    name: Public[str]


@event("characters_left", recap=STORY, landmark=PARTIES)
class CharactersLeft(Event):
    """With their gear. Those who stay are not told where `to`."""

    characters: Subject[tuple[str, ...]]
    to: str
    position: Internal[int]


@event("characters_arrived", recap=STORY)
class CharactersArrived(Event):
    """It changes nothing, and is what those whom they join are shown."""

    characters: Subject[tuple[str, ...]]


@event("party_merged", recap=None, landmark=PARTIES)
class PartyMerged(Event):
    """The party at hand goes `into` another with all that it has, whatever an undo has since made of that."""

    into: str
    position: Internal[int]


@event("stash_taken_along", recap=None)
class StashTakenAlong(Event):
    items: Gear[tuple[str, ...]]
    to: str


@event("stay_ended", recap=None)
class StayEnded(Event):
    """Someone who may have a player retires, and so sees no more of the party."""

    character: str
    position: Internal[int]


@event("stay_began", recap=None)
class StayBegan(Event):
    """Someone who had retired is back, and saw nothing of the party until now."""

    character: str
    position: Internal[int]
