"""Campaigns that have been deleted, and whose rows are still there. Each is hidden, then copied, then erased."""

from msgspec import Struct, json
from sqlalchemy import Connection

from events.store import campaigns, seats, settings

_NOTE = "deleting:"


class Note(Struct):
    """How far a campaign's deletion has come. It is stored in the settings table."""

    export: str | None
    """Where the campaign's export is, or will be. None if it turned out that no export can be made."""
    backup: str | None = None
    is_copied: bool = False


def begin(connection: Connection, campaign: str, export: str) -> None:
    """Start a deletion: hide the campaign, set its seats aside, and note where its export goes."""
    campaigns.change(connection, campaign, ready=False)
    seats.set_aside(connection, campaign)
    save(connection, campaign, Note(export))


def save(connection: Connection, campaign: str, note: Note) -> None:
    settings.write(connection, _NOTE + campaign, json.encode(note).decode())


def forget(connection: Connection, campaign: str) -> None:
    settings.remove(connection, _NOTE + campaign)


def pending(connection: Connection) -> dict[str, Note]:
    """The note of each unfinished deletion. A note with no hidden campaign, which a restore can bring, is ignored."""
    notes = {listing.id: settings.read(connection, _NOTE + listing.id) for listing in campaigns.hidden(connection)}
    return {id: json.decode(note, type=Note) for id, note in notes.items() if note}


def uncopied(connection: Connection) -> list[str]:
    """The deleted campaigns whose rows are still their only copy. Nothing of them has been erased."""
    return [id for id, note in pending(connection).items() if not note.is_copied]


def take_back(connection: Connection, campaign: str) -> None:
    """Cancel a campaign's deletion and restore its seats, unless another node has copied it meanwhile."""
    if campaign not in uncopied(connection):
        return
    for seat in (seats.last_known(connection, campaign) or {}).values():
        seats.save(connection, seat)
    seats.forget_set_aside(connection, campaign)
    campaigns.change(connection, campaign, ready=True)
    forget(connection, campaign)
