"""Endpoints that list, add, change and revoke a campaign's seats."""

from collections.abc import Iterable

from msgspec import structs

from campaign import limits
from campaign.problems import NotFound, Refused
from campaign.runtime.founding import new_seat
from campaign.runtime.loaded import LoadedCampaign
from campaign.server.endpoint import Call, answers, endpoint
from campaign.wire.campaigns import Invitation, NewSeat, SeatChange, SeatInfo, Seats, SeatsQuery
from campaign.wire.query import C
from campaign.wire.tokens import hash_token, new_token
from events.seat import Seat
from events.store import seats
from events.store.database import PendingWrites
from projections.parties import name_of
from projections.standpoints import with_standpoint
from projections.state import Character
from projections.views.sight import Sight


@answers(SeatsQuery)
async def list_seats(call: Call) -> Seats:
    connected = await call.host.connected_seats(call.campaign) if call.seat.is_gm else None

    def look(loaded: LoadedCampaign) -> Seats:
        everyone = [_info(loaded, call.seat, seat, connected) for seat in loaded.seats.values()]
        return Seats(_info(loaded, call.seat, call.seat, connected), everyone)

    return await call.campaign.read(look)


@endpoint("POST", C + "/seats", "gm", status=201)
async def invite(call: Call, body: NewSeat) -> Invitation:
    """Add a seat. Its link opens straight onto the table."""
    seat, token = new_seat(call.seat.campaign, body)

    def add(loaded: LoadedCampaign, writes: PendingWrites) -> None:
        if len(loaded.seats) >= limits.SEATS:
            raise Refused(f"A campaign has {limits.SEATS} seats at most. Revoke one first.")
        _require_characters(loaded, seat.characters)
        _require_party(loaded, body.in_party)
        _save(writes, seat)

    await call.campaign.change(add)
    return Invitation(seat.id, token, call.link(seat.campaign, token))


@endpoint("PATCH", C + "/seats/{seat}", "gm")
async def change_seat(call: Call, seat: str, body: SeatChange) -> SeatInfo:
    """Rename a seat, give it other characters, or turn its real dice off or on.

    Those of its characters who are retired or undone aren't listed, so they stay the seat's for when they come back.
    """

    def change(loaded: LoadedCampaign, writes: PendingWrites) -> SeatInfo:
        old = _find(loaded, seat)
        _require_characters(loaded, set(body.characters or ()) - set(old.characters))
        _require_party(loaded, body.in_party)
        new = structs.replace(old, **{name: to for name, to in structs.asdict(body).items() if to is not None})
        away = (id for id in old.characters if not loaded.state.holding(Character, id) and id not in new.characters)
        new = structs.replace(new, characters=(*new.characters, *away))
        _save(writes, new)
        return _info(loaded, call.seat, new, None)

    return await call.campaign.change(change)


@endpoint("POST", C + "/seats/{seat}/link", "gm")
async def reissue_link(call: Call, seat: str) -> Invitation:
    """Give a seat a new link. The old one stops working, and its sockets close."""
    token = new_token()

    def reissue(loaded: LoadedCampaign, writes: PendingWrites) -> None:
        _save(writes, structs.replace(_find(loaded, seat), token_hash=hash_token(token)))

    await call.campaign.change(reissue)
    return Invitation(seat, token, call.link(call.seat.campaign, token))


@endpoint("DELETE", C + "/seats/{seat}", "gm", status=204)
async def revoke_seat(call: Call, seat: str) -> None:
    """Remove a seat. Its link stops working, and its sockets close."""

    def revoke(loaded: LoadedCampaign, writes: PendingWrites) -> None:
        id = _find(loaded, seat).id
        writes.also(lambda connection: seats.remove(connection, id))

    await call.campaign.change(revoke)


def _save(writes: PendingWrites, seat: Seat) -> None:
    writes.also(lambda connection: seats.save(connection, seat))


def _find(loaded: LoadedCampaign, id: str) -> Seat:
    if id not in loaded.seats:
        raise NotFound("There is no such seat in this campaign. Choose one from its list of seats.")
    return loaded.seats[id]


def _require_characters(loaded: LoadedCampaign, ids: Iterable[str]) -> None:
    for id in ids:
        if not loaded.state.holding(Character, id):
            raise NotFound(f"`characters`: there is no character {id!r}. Create it first.", field="characters")


def _require_party(loaded: LoadedCampaign, id: str | None) -> None:
    if id is not None and id not in loaded.state.parties:
        raise NotFound("`in_party`: there is no such party. Choose one that the campaign has now.", field="in_party")


def _info(loaded: LoadedCampaign, asker: Seat, seat: Seat, connected: set[str] | None) -> SeatInfo:
    """Describe a seat to `asker`. A player learns nothing of where other seats are, beyond the characters in sight."""
    state, asker = loaded.state, with_standpoint(loaded.state, asker)
    in_sight = state.parties if asker.is_gm else [id for id in state.parties if id in asker.standpoint.present]
    holders = ((id, state.holding(Character, id)) for id in seat.characters)
    characters = [id for id, at in holders if at and at.party in in_sight and Sight(at, is_gm=asker.is_gm).sees(id)]
    info = SeatInfo(seat.id, seat.name, seat.role, characters, seat.real_dice)
    info.connected = None if connected is None else seat.id in connected
    if state.is_split and seat.id == asker.id:
        info.party, info.parties = asker.party, {id: name_of(state, id) for id in in_sight}
    elif state.is_split and asker.is_gm:
        info.party = with_standpoint(state, seat).party
    return info
