from collections.abc import Iterable

from msgspec import structs

from campaign import limits
from campaign.problems import NotFound, Refused
from campaign.runtime.book import Book
from campaign.runtime.founding import new_seat
from campaign.server.endpoint import C, Call, endpoint
from campaign.tokens import hash_token, new_token
from campaign.wire.campaigns import Invitation, NewSeat, SeatChange, SeatInfo, Seats
from events.seat import Seat
from events.store import seats
from events.store.hold import Hold
from projections.views.sight import Sight


@endpoint("GET", C + "/seats", "seat")
async def list_seats(call: Call) -> Seats:
    """Who sits at this table, and which seat is yours."""
    connected = await call.host.connected_seats(call.campaign) if call.seat.is_gm else None

    def look(book: Book) -> Seats:
        everyone = [_info(book, call.seat, seat, connected) for seat in book.seats.values()]
        return Seats(_info(book, call.seat, call.seat, connected), everyone)

    return await call.campaign.read(look)


@endpoint("POST", C + "/seats", "gm", status=201)
async def invite(call: Call, body: NewSeat) -> Invitation:
    """Add a seat. Its link opens straight onto the table."""
    seat, token = new_seat(call.seat.campaign, body)

    def add(book: Book, hold: Hold) -> None:
        if len(book.seats) >= limits.SEATS:
            raise Refused(f"A campaign has {limits.SEATS} seats at most. Revoke one first.")
        _require_characters(book, seat.characters)
        _save(hold, seat)

    await call.campaign.change(add)
    return Invitation(seat.id, token, call.link(seat.campaign, token))


@endpoint("PATCH", C + "/seats/{seat}", "gm")
async def change_seat(call: Call, seat: str, body: SeatChange) -> SeatInfo:
    """Rename a seat, give it other characters, or turn its real dice off or on."""

    def change(book: Book, hold: Hold) -> SeatInfo:
        old = _find(book, seat)
        _require_characters(book, set(body.characters or ()) - set(old.characters))
        new = structs.replace(old, **{name: to for name, to in structs.asdict(body).items() if to is not None})
        _save(hold, new)
        return _info(book, call.seat, new, None)

    return await call.campaign.change(change)


@endpoint("POST", C + "/seats/{seat}/link", "gm")
async def reissue_link(call: Call, seat: str) -> Invitation:
    """Give a seat a new link. The old one stops working, and its sockets close."""
    token = new_token()

    def reissue(book: Book, hold: Hold) -> None:
        _save(hold, structs.replace(_find(book, seat), token_hash=hash_token(token)))

    await call.campaign.change(reissue)
    return Invitation(seat, token, call.link(call.seat.campaign, token))


@endpoint("DELETE", C + "/seats/{seat}", "gm", status=204)
async def revoke_seat(call: Call, seat: str) -> None:
    """Remove a seat. Its link stops working, and its sockets close."""

    def revoke(book: Book, hold: Hold) -> None:
        id = _find(book, seat).id
        hold.also(lambda connection: seats.remove(connection, id))

    await call.campaign.change(revoke)


def _save(hold: Hold, seat: Seat) -> None:
    hold.also(lambda connection: seats.save(connection, seat))


def _find(book: Book, id: str) -> Seat:
    if id not in book.seats:
        raise NotFound("There is no such seat in this campaign. Use an id from its list of seats.")
    return book.seats[id]


def _require_characters(book: Book, ids: Iterable[str]) -> None:
    for id in ids:
        if id not in book.state.characters:
            raise NotFound(f"`characters`: there is no character {id!r}. Create it first.", field="characters")


def _info(book: Book, asker: Seat, seat: Seat, connected: set[str] | None) -> SeatInfo:
    sight = Sight(book.state, is_gm=asker.is_gm)
    characters = [id for id in seat.characters if id in book.state.characters and sight.sees(id)]
    is_connected = None if connected is None else seat.id in connected
    return SeatInfo(seat.id, seat.name, seat.role, characters, seat.real_dice, is_connected)
