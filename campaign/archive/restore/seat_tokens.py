"""Who sits at a campaign after a restore. A link that any copy knows to be revoked stays revoked."""

from contextlib import suppress

from attrs import Factory, define
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from campaign.archive.restore.backup_file import Unpacked
from events.seat import Seat
from events.store import campaigns, revoked_tokens, seats, settings


@define
class Seating:
    """Merges the seats and revoked tokens of several copies.

    Give it the current database, then backups, newest first.
    """

    ids: list[str]
    epochs: set[str] = Factory(set)
    """The campaigns' current epochs. A backup with the same epoch is of this history, and knows nothing more."""
    _seats: dict[str, dict[str, list[Seat]]] = Factory(dict)
    """For each campaign that is known, each seat as each copy has it."""
    _retired: set[str] = Factory(set)
    _owners: list[str] = Factory(list)

    def knows(self, id: str) -> bool:
        return id in self._seats

    def hear_today(self, connection: Connection) -> None:
        """Take in the current database's seats and tokens, as far as it can be read."""
        with suppress(DBAPIError):
            self._hear_tokens(connection, with_owner=True)
        for id in self.ids:
            with suppress(DBAPIError):
                if (sitting := seats.last_known(connection, id)) is not None:
                    self._seats[id] = {seat.id: [seat] for seat in sitting.values()}
                if listing := campaigns.find(connection, id):
                    self.epochs.add(listing.epoch)

    def hear(self, backup: Unpacked, ids: list[str]) -> bool:
        """Take in a backup's seats and tokens. Return whether it has any of `ids`: if not, it is another server's."""
        found = {id: sitting for id in ids if (sitting := seats.last_known(backup.connection, id)) is not None}
        self._hear_tokens(backup.connection, with_owner=bool(found))
        for id, sitting in found.items():
            # Format 1 noted no revocations, so a seat that only such a backup has may have been revoked since.
            notes_revocations = backup.manifest.backup_format > 1
            takes_new_seats = notes_revocations or not self.knows(id)
            known = self._seats.setdefault(id, {})
            for seat in sitting.values():
                if seat.id in known or takes_new_seats:
                    known.setdefault(seat.id, []).append(seat)
            for gone in () if notes_revocations else known.keys() - sitting.keys():
                self._retired |= {seat.token_hash for seat in known[gone] if seat.created_at < backup.manifest.made_at}
        return bool(found)

    def _hear_tokens(self, connection: Connection, *, with_owner: bool) -> None:
        self._retired |= revoked_tokens.every(connection)
        if with_owner and (owner := settings.read(connection, revoked_tokens.OWNER)):
            self._owners.append(owner)

    def of(self, id: str) -> list[Seat]:
        """Return a campaign's seats, each in its newest copy whose token is not revoked."""
        good = (
            [seat for seat in copies if seat.token_hash not in self._retired]
            for copies in self._seats.get(id, {}).values()
        )
        return [copies[0] for copies in good if copies]

    def save_tokens(self, target: Connection) -> None:
        for token_hash in self._retired - revoked_tokens.every(target):
            revoked_tokens.add(target, token_hash)
        if settings.read(target, revoked_tokens.OWNER) in self._retired:
            settings.remove(target, revoked_tokens.OWNER)
            if owner := next((each for each in self._owners if each not in self._retired), None):
                settings.write(target, revoked_tokens.OWNER, owner)
