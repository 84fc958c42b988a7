"""Who knows a page, and how they came to."""

from collections.abc import Mapping
from typing import Literal

from campaign.wire.world import Knower
from events.seat import Seat, witnesses_among
from projections.parties import name_of
from projections.standpoints import with_standpoint
from projections.state import State
from projections.world import Page, may_be_told


def untold(state: State, page: str) -> list[Literal["party", "world"]]:
    """List who has yet to be told of a page: `party` if any of the current party, and `world` if the world."""
    if not state.is_split or (held := state.find(Page, page)) is None or held.readers is None:
        return []
    return ["world"] if may_be_told(state, held, None) else ["party", "world"]


def known_by(state: State, page: str, seats: Mapping[str, Seat]) -> list[Knower]:
    """List who knows a page, in the order that they learnt of it.

    Empty if everyone does, or the campaign never split.
    """
    readers = held.readers if (held := state.find(Page, page)) and state.is_split else None
    heroes = [
        (each.name, with_standpoint(state, Seat("", "", "", "player", (id,))))
        for id, each in (state.everyone().items() if readers else ())
        if each.party
    ]
    knowers = []
    for reader in readers or ():
        for party, position in witnesses_among([reader]):
            names = [name for name, player in heroes if player.is_among([reader])]
            knowers.append(Knower(names, name_of(state, party), position))
        if reader in seats:
            knowers.append(Knower([seats[reader].name], seat=reader))
    return knowers
