"""Opening a backup, and verifying one, or a whole database."""

import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from attrs import frozen
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from campaign.archive.backups import retention
from campaign.archive.jobs import Progress
from campaign.archive.media import file_name, is_intact, parts_of, stored_parts
from campaign.archive.opening import existing
from campaign.archive.scratch_space import scratch_folder
from campaign.archive.transfer import exports
from campaign.archive.verification import Verdict, damage_to_file, verify
from campaign.files import as_disk_full
from campaign.problems import Invalid, Refused, Unavailable
from campaign.runtime.damage_reports import DamageReports
from campaign.settings import Settings
from campaign.zips import Unpacking, unpacking
from events.store import campaigns, migrate
from events.store.backends import open_database
from events.store.campaigns import Listing
from events.store.database import Database
from events.store.media import StoredFile

Choose = Callable[[list[Listing]], Listing]
"""A function that picks one campaign from a list."""


@frozen
class Unpacked:
    """A backup's database, brought up to this release, and its audio wherever that is."""

    file: Path
    manifest: retention.Manifest
    connection: Connection
    _files: Unpacking
    _folders: tuple[Path, ...]

    def has_audio(self, campaign: str, file: StoredFile) -> bool:
        return self.sound_audio(campaign, file) is not None

    def sound_audio(self, campaign: str, file: StoredFile) -> Iterator[bytes] | None:
        """Return the parts of a file's first intact copy: in the database, in the zip, or in a folder beside it."""
        places = (partial(stored_parts, self.connection, campaign, file), partial(self._inside, file_name(file)))
        beside = (partial(_parts_at, folder / file_name(file)) for folder in self._folders)
        return next((read() for read in (*places, *beside) if is_intact(file, read())), None)

    def _inside(self, name: str) -> Iterator[bytes]:
        if name in self._files:
            with self._files.open(name) as content:
                yield from parts_of(content)


def _parts_at(path: Path) -> Iterator[bytes]:
    if path.exists():
        with path.open("rb") as content:
            yield from parts_of(content)


@contextmanager
def unpacked(file: Path, settings: Settings, progress: Progress) -> Iterator[Unpacked]:
    """Unpack a backup into a scratch folder, migrate its database, and yield it."""
    with unpacking(file, "backup") as files, scratch_folder(settings) as scratch:
        if exports.MANIFEST in files:
            raise Invalid("This is an export, and not a backup. Use `campaign import` for it.")
        if retention.MANIFEST not in files:
            raise Invalid("This zip is not a backup of campaigns. `campaign backups` lists those that there are.")
        manifest = retention.read_manifest(files)
        progress("Unpacking", 0, 0)
        with files.open(retention.DATABASE) as packed, (scratch / retention.DATABASE).open("wb") as copy:
            shutil.copyfileobj(packed, copy)
        with closing(open_database(scratch / retention.DATABASE)) as database:
            try:
                migrate.upgrade(database, progress=progress)
            except migrate.NewerDatabase:
                raise Invalid(
                    "This backup was written by a newer release. Upgrade campaign-server to read it."
                ) from None
            except DBAPIError as error:
                if as_disk_full(error):
                    raise
                raise Invalid(f"The database in this backup can't be opened ({error.orig}). Use another one.") from None
            with database.reading() as connection:
                yield Unpacked(file, manifest, connection, files, (file.parent, settings.backup_folder))


def chosen(connection: Connection, choose: Choose | None) -> list[Listing]:
    listings = campaigns.every(connection)
    return [choose(listings)] if choose else listings


def check_database(settings: Settings, choose: Choose | None, progress: Progress) -> list[Verdict]:
    """Verify the database's campaigns in one read transaction, so that play goes on."""
    with existing(settings) as database, database.reading() as connection, ThreadPoolExecutor(1) as thread:
        require_current(connection)
        # SQLite checks its file without the GIL. What it finds comes first, as that would explain any other failure.
        checking = thread.submit(_require_a_sound_file, database)
        try:
            verdicts = [verify(connection, listing, progress) for listing in chosen(connection, choose)]
        finally:
            checking.result()
    for verdict in verdicts:
        DamageReports(settings).record(verdict.id, verdict.damage)
    return verdicts


def _require_a_sound_file(database: Database) -> None:
    with database.reading() as connection:
        if damage := damage_to_file(connection):
            raise Unavailable(
                f"The database is damaged ({damage}). Run `campaign repair`, and if that fails, `campaign restore`."
            )


def require_current(connection: Connection) -> None:
    if not migrate.is_current(migrate.revision_of(connection)):
        raise Refused("This database is empty, or from an older release. `campaign list` brings it up to date.")


def check_backup(settings: Settings, file: Path, choose: Choose | None, progress: Progress) -> list[Verdict]:
    with unpacked(file, settings, progress) as backup:
        listings = chosen(backup.connection, choose)
        return [verify(backup.connection, listing, progress, backup.has_audio) for listing in listings]
