"""Writing a backup: a zip that holds the whole installation at one moment, as a SQLite file and its audio."""

import hashlib
import shutil
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import TypeVar
from zipfile import ZipFile

from attrs import frozen
from sqlalchemy import Connection, MetaData, func, select

from campaign import clock, zips
from campaign.archive.backups import retention
from campaign.archive.backups.retention import Backup, Manifest, Reason, SavedCampaign
from campaign.archive.jobs import Progress, scratch_database, unwatched
from campaign.archive.media import file_name, is_intact, parts_of, stored_parts
from campaign.archive.scratch_space import SPARE_BYTES, scratch_folder
from campaign.archive.verification import damage_to
from campaign.files import replacing
from campaign.problems import NotFound, Unavailable
from campaign.runtime.damage_reports import DamageReports
from campaign.settings import Settings
from events.store import bulk, campaigns, deletions, media, migrate
from events.store.backends import open_database
from events.store.campaigns import Listing
from events.store.database import Database
from events.store.media import PART_BYTES, StoredFile
from events.store.prepared import insert_rows
from events.store.schema import audio_parts, presence, webhooks

T = TypeVar("T")


def back_up(
    database: Database, settings: Settings, reason: Reason, file: Path | None = None, progress: Progress = unwatched
) -> Backup:
    """Write a backup to `file`, or else into the backup folder. It only reads the database, so play goes on."""

    def write(file: Path) -> Backup:
        with scratch_folder(settings, file.parent) as scratch:
            return _Writing(reason, file, scratch, DamageReports(settings), progress).write(database)

    if file:
        return write(file)
    with retention.lock(folder := settings.backup_folder):
        backup = write(retention.new_file(folder, reason))
        if backup.is_rotated:
            retention.rotate(folder, backup)
    return backup


def fingerprints(connection: Connection, listings: list[Listing]) -> dict[str, str]:
    """Return a hash for each campaign that changes whenever its log, seats or listing do."""
    markers = campaigns.change_markers(connection, [listing.id for listing in listings])
    return {id: hashlib.sha256(repr(rows).encode()).hexdigest()[:16] for id, rows in markers.items()}


@frozen
class _Writing:
    reason: Reason
    file: Path
    scratch: Path
    findings: DamageReports
    progress: Progress

    def write(self, database: Database) -> Backup:
        manifest = Manifest(retention.FORMAT, clock.now(), self.reason, [], [])
        with replacing(self.file) as draft:
            with zips.new_zip(draft) as archive:
                with database.reading() as source:
                    self._take(source, self.scratch / retention.DATABASE, archive, manifest)
                zips.add_json(archive, retention.MANIFEST, manifest)
            with zips.unpacking(draft, "backup") as files:
                files.test()
        return Backup(self.file, manifest)

    def _take(self, source: Connection, file: Path, archive: ZipFile, manifest: Manifest) -> None:
        if (revision := migrate.revision_of(source)) is None:
            raise NotFound("There is nothing here to back up. Check --data, or --database-url.")
        is_current = migrate.is_current(revision)
        manifest.backup_format = min(manifest.backup_format, int(revision))
        with scratch_database(file, revision) as copy:
            # An older schema is copied as it is, audio and all, so that the older release can restore it too.
            self._copy_tables(source, copy, but={presence.name, audio_parts.name} if is_current else set())
            if is_current and self.reason in ("deletion", "restore"):
                # These backups must lose nothing, so they include deleted campaigns that have no copy yet.
                for id in deletions.uncopied(copy):
                    deletions.take_back(copy, id)
        if not is_current:
            self._pack(file, archive, self.progress)
            return
        with ThreadPoolExecutor(1) as thread:
            packing = thread.submit(self._pack, file, archive, unwatched)
            manifest.campaigns = self._check(source, file)
        packing.result()
        self._add_audio(source, archive, manifest)

    def _check(self, source: Connection, file: Path) -> list[SavedCampaign]:
        with closing(open_database(file)) as database, database.reading() as copy:
            listings = campaigns.every(copy)
            marks = fingerprints(source, listings)
            saved = [
                SavedCampaign(
                    each.id, each.name, each.epoch, each.head, marks[each.id], damage_to(copy, each, self.progress)
                )
                for each in listings
            ]
        for held in saved:
            self.findings.record(held.id, held.damage)
        return saved

    def _copy_tables(self, source: Connection, copy: Connection, but: set[str]) -> None:
        tables = MetaData()
        tables.reflect(copy, only=lambda name, _: name not in {*but, webhooks.name, "alembic_version"})
        for table in tables.sorted_tables:
            total, done = source.scalar(select(func.count()).select_from(table)) or 0, 0
            for rows in self._sparing(bulk.pages(source, select(table), table)):
                insert_rows(copy, table, rows)
                self.progress(f"Copying {table.name}", done := done + len(rows), total)

    def _add_audio(self, source: Connection, archive: ZipFile, manifest: Manifest) -> None:
        files = [(held, file) for held in manifest.campaigns for file in media.every(source, held.id)]
        saved: set[StoredFile] = set()
        for done, (held, file) in enumerate(files):
            self.progress("Copying audio and pictures", done, len(files))
            if file in saved:
                continue
            if is_intact(file, stored_parts(source, held.id, file)):
                zips.add_audio(archive, file_name(file), self._sparing(stored_parts(source, held.id, file)))
                saved.add(file)
            else:
                held.damage = held.damage or f"The {file.noun} {file.id} is damaged."

    def _pack(self, file: Path, archive: ZipFile, progress: Progress) -> None:
        def parts() -> Iterator[bytes]:
            for number, part in enumerate(self._sparing(parts_of(content))):
                progress("Packing", number * PART_BYTES, size)
                yield part

        size = file.stat().st_size
        with file.open("rb") as content:
            zips.add_packed(archive, retention.DATABASE, parts())

    def _sparing(self, pieces: Iterable[T]) -> Iterator[T]:
        """Pass pieces on, but stop an automatic backup when a disk is nearly full."""
        for piece in pieces:
            for folder in (self.scratch, self.file.parent) if self.reason in retention.ROTATED else ():
                disk = shutil.disk_usage(folder)
                if disk.free < min(SPARE_BYTES, disk.total // 10):
                    raise Unavailable(f"The disk that holds {folder} is nearly full. Make room there.")
            yield piece
