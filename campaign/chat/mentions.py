"""Calling players to the table: for their turn, a roll that they owe, or a whisper.

The words are the same for all three and name nothing of the game, so the chat learns only who is called.
"""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from campaign.history.replay import state_at
from campaign.history.whispers import whispers_to
from events.seat import Seat
from events.store import mentions, seats
from events.store.log import Log
from events.store.webhooks import Chat, Checkpoint, Webhook, is_of_undone_party
from events.turns import holder_of
from projections.encounter import Encounter
from projections.games.asks import asks_of
from projections.standpoints import with_standpoint
from projections.state import State
from projections.views.sight import Sight

_WORDS = "Something is waiting for you at the table."
_USERS_AT_ONCE = 50


class Summons(NamedTuple):
    """A message that mentions the players who are awaited.

    With no `users` it is not sent, and only updates `Checkpoint`.
    """

    users: tuple[str, ...]
    awaited: dict[str, list[str]]
    whispered: dict[str, int]

    @property
    def content(self) -> str:
        return " ".join([*(f"<@{user}>" for user in self.users), _WORDS]) if self.users else ""

    def note_in(self, posted: Checkpoint) -> None:
        """Record this summons as posted."""
        posted.awaited = {seat: keys for seat, keys in (posted.awaited | self.awaited).items() if keys}
        posted.whispered |= self.whispered


def next_summons(log: Log, party: str, webhook: Webhook, settled: int = 0) -> Summons | None:
    """Return the summons that is due, if any. It goes by the present state, so a past or undone turn calls nobody."""
    wanted, posted = mentions.of_campaign(log.connection, log.campaign), webhook.posted
    if not wanted or is_of_undone_party(log.connection, Chat(log.campaign, party), webhook):
        return None
    head, sitting = log.head(), seats.of_campaign(log.connection, log.campaign)
    world = state_at(log, head)
    users, awaited, whispered = list[str](), dict[str, list[str]](), dict[str, int]()
    for id in filter(sitting.__contains__, wanted):
        seat, mention, before = with_standpoint(world, sitting[id], head), wanted[id], posted.awaited.get(id, [])
        if (now := sorted(_awaited(world.of(party), seat)) if party in world.parties else []) != before:
            awaited[id] = now
        after = max(posted.since, posted.whispered.get(id, 0), settled)
        if mention.whispers_since and (latest := _latest_whisper(log, seat, party, after, mention.whispers_since)):
            whispered[id] = latest
        if mention.user and (id in whispered or not {*now} <= {*before}):
            users.append(mention.user)
        if len(users) == _USERS_AT_ONCE:
            break
    return Summons(tuple(dict.fromkeys(users)), awaited, whispered) if awaited or whispered else None


def _awaited(state: State, seat: Seat) -> Iterator[str]:
    """Yield a key for each turn or roll that a party awaits from this seat, as far as the seat can see."""
    encounter, sight = state.find(Encounter), Sight(state, is_gm=False)
    for id in filter(sight.sees, seat.characters):
        if encounter and encounter.turn and holder_of(encounter.turn) == id:
            yield f"turn {encounter.round} {encounter.turn}"
        if sight.sees_sheet(id) and sight.is_living(id):
            yield from [f"initiative {id}"] if encounter and id in encounter.awaited else ()
            yield from (f"ask {id} {ask.id}" for ask in asks_of(state, id) if not ask.is_unseen)


def _latest_whisper(log: Log, seat: Seat, party: str, after: int, since: str) -> int | None:
    """Return the position of the latest whisper that a seat got while with this party, wherever it came from."""
    whispers = takewhile(lambda each: each.at >= since, whispers_to(log, seat, after))
    return next((each.position for each in whispers if seat.standpoint.party_at(each.position) == party), None)
