"""Working out a seat's standpoint: the party that it looks at, and what it may read, which is what it was there for."""

from collections.abc import Iterator

from msgspec.structs import replace

from events.seat import END, MAIN, Seat, Standpoint, Stay, viewer
from projections.character import Party
from projections.parties import Itinerary, merged_into
from projections.state import Character, Formed, Parties, State
from projections.views.sight import Sight

_Ever = dict[str, Formed]


def with_standpoint(state: State, seat: Seat, head: int = END) -> Seat:
    """The seat with its standpoint in this world. Its choice of a party that it may not look at is ignored."""
    chosen = seat.standpoint.chosen
    if (parties := state.find(Parties)) is None:
        standpoint = Standpoint(chosen=chosen, head=head)
    else:
        own = _of_a_player(state, parties.ever, seat.characters) if seat.role == "player" else None
        party, stays = own or _of_an_onlooker(state, parties.ever, chosen if seat.is_gm and chosen else seat.in_party)
        if own and chosen and any(stay.party == chosen and stay.until == END for stay in stays):
            party = chosen
            stays.sort(key=lambda stay: (stay.party, stay.until) != (chosen, END))
        stays += _leading_up_to(parties.ever, party) if seat.is_gm else ()
        standpoint = Standpoint(party, (*stays, Stay(MAIN, 0, parties.first_split - 1)), chosen, head)
    return seat if standpoint == seat.standpoint else replace(seat, standpoint=standpoint)


def _of_a_player(state: State, ever: _Ever, characters: tuple[str, ...]) -> tuple[str, list[Stay]] | None:
    """A player's party and stays, from their characters' itineraries. None if they have never had a character."""
    stays, present = list[Stay](), list[str]()
    for id in characters:
        itinerary = state.get(Itinerary, id)
        if holder := state.holding(Character, id):
            present.append(holder.party)
            stays.append(Stay(holder.party, itinerary.since))
        stays += itinerary.ended
    if stays and not present:
        # They stay at the table of their first character, who has retired.
        last = next(each.ended[-1] for id in characters if (each := state.get(Itinerary, id)).ended)
        line, since = merged_into(state, last.party or MAIN), last.since
        for party in line:
            stays.insert(0, Stay(party, since, ever[party].until))
            since = ever[party].until
        present.append(line[-1])
    from_their_start = [
        stay if stay.since or stay.party not in ever else replace(stay, since=ever[stay.party].since) for stay in stays
    ]
    return (present[0], from_their_start) if present else None


def _of_an_onlooker(state: State, ever: _Ever, party: str) -> tuple[str, list[Stay]]:
    line = merged_into(state, party)
    return line[-1], [Stay(each, ever[each].since, ever[each].until) for each in line]


def _leading_up_to(ever: _Ever, party: str) -> Iterator[Stay]:
    """Yield stays with the parties that `party` split from, up to the split, and with those merged into it."""
    formed = ever[party]
    while formed.out_of:
        yield Stay(formed.out_of, ever[formed.out_of].since, formed.since)
        formed = ever[formed.out_of]
    yield from _taken_into(ever, party)


def _taken_into(ever: _Ever, party: str) -> Iterator[Stay]:
    taken_in = {party}
    for id, each in sorted(ever.items(), key=lambda item: -item[1].until):
        if each.into in taken_in:
            taken_in.add(id)
            yield Stay(id, each.since, each.until)


def chronicler(state: State, seat: Seat, *, of_the_world: bool = False) -> Seat:
    """A viewer of a seat's party who also knows the past of those merged into it, or with `of_the_world`, of all."""
    if (parties := state.find(Parties)) is None:
        return viewer(seat.standpoint)
    party, own = _of_an_onlooker(state, parties.ever, seat.party)
    everywhere = (Stay(id, each.since, each.until) for id, each in parties.ever.items() if id != party)
    others = everywhere if of_the_world else _taken_into(parties.ever, party)
    stays = *own, *others, Stay(MAIN, 0, parties.first_split - 1)
    return viewer(Standpoint(party, stays, head=seat.standpoint.head))


def newest_at_the_table(state: State | Sight) -> Seat:
    """A viewer who came with the party's latest arrival, and so knows only what all of its members do."""
    if (parties := state.find(Parties)) is None:
        return viewer(Standpoint())
    stays = Stay(state.party, state.get(Party).last_arrival), Stay(MAIN, 0, parties.first_split - 1)
    return viewer(Standpoint(state.party, stays))
