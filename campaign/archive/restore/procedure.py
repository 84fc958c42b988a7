"""Restoring a backup's campaigns over the current ones, which are backed up first. Other campaigns stay as they are."""

import shutil
from contextlib import closing, suppress
from pathlib import Path

from attrs import Factory, define
from msgspec import structs
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from campaign.archive.backups import retention
from campaign.archive.backups.writing import back_up
from campaign.archive.jobs import Progress, unwatched
from campaign.archive.media import storing
from campaign.archive.opening import connect, damage_behind, exclusive_access, plain_refusals, prepare
from campaign.archive.restore.backup_file import Choose, Unpacked, chosen, unpacked
from campaign.archive.restore.seat_tokens import Seating
from campaign.archive.scratch_space import scratch_in
from campaign.archive.transfer.between_databases import copy_campaign, copy_settings
from campaign.archive.verification import damage_to, damage_to_file
from campaign.files import as_disk_full, sync_folder
from campaign.problems import Invalid, Refused
from campaign.prose import counted
from campaign.runtime.damage_reports import DamageReports
from campaign.settings import Settings
from campaign.wire.tokens import new_id
from events.store import bulk, campaigns, deletions, media, migrate, seats, webhooks
from events.store.backends import open_database
from events.store.campaigns import Listing
from events.store.database import Database


@define
class Restored:
    campaigns: list[str] = Factory(list)
    kept: str | None = None
    """The path of the copy of all that was replaced."""
    warnings: list[str] = Factory(list)


def restore(
    settings: Settings,
    file: Path,
    choose: Choose | None = None,
    progress: Progress = unwatched,
    *,
    even_damaged: bool = False,
) -> Restored:
    """Restore a backup's campaigns, or the one that `choose` picks, all or nothing."""
    # The backup folder's lock first, so that an automatic backup under way is waited for and not taken for a server.
    with (
        retention.lock(settings.backup_folder),
        exclusive_access(settings),
        unpacked(file, settings, progress) as backup,
        plain_refusals(settings),
    ):
        job = _Restoring(settings, backup, progress, is_whole=choose is None)
        job.take(chosen(backup.connection, choose), even_damaged)
        if not job.write_unless_damaged():
            job.replace_the_file()
    for listing in job.chosen:
        DamageReports(settings).record(listing.id, job.damage[listing.id])
    return job.done


@define
class _Restoring:
    settings: Settings
    backup: Unpacked
    progress: Progress
    is_whole: bool
    chosen: list[Listing] = Factory(list)
    damage: dict[str, str | None] = Factory(dict)
    done: Restored = Factory(Restored)

    def take(self, listings: list[Listing], even_damaged: bool) -> None:
        for listing in listings:
            self.damage[listing.id] = damage = damage_to(self.backup.connection, listing, self.progress)
            if damage:
                advice = "Run" if even_damaged else "Use an older one for it, or add --even-damaged and then run"
                self.done.warnings.append(
                    f"{listing.name} is damaged in this backup. {damage} {advice} `campaign repair`."
                )
            if even_damaged or not damage:
                self.chosen.append(listing)
        if not self.chosen:
            raise Refused(
                " ".join(["Nothing was restored.", *(self.done.warnings or ["This backup has no campaign."])])
            )

    def write_unless_damaged(self) -> bool:
        """Restore into the current database, or return False if it is damaged.

        Some damage shows only when that database is read in full, to be backed up.
        """
        try:
            with closing(connect(self.settings)) as today:
                with today.reading() as connection:
                    migrate.is_current(migrate.revision_of(connection))
                    if damage_to_file(connection):
                        return False
                self._write_into(today)
        except DBAPIError as error:
            if damage_behind(error):
                return False
            raise
        return True

    def _write_into(self, today: Database) -> None:
        prepare(today, self.settings)
        with today.reading() as connection:
            here = {*(listing.id for listing in campaigns.every(connection)), *deletions.uncopied(connection)}
        seating = self._seating(today)
        if any(listing.id in here for listing in self.chosen):
            self.done.kept = str(back_up(today, self.settings, "restore", progress=self.progress).file)
        with today.writing() as connection:
            self._write(connection, seating)

    def replace_the_file(self) -> None:
        """Build a new database beside the damaged one, and swap it in only when it is whole."""
        file = Path(self.settings.location)
        with scratch_in(file.parent) as scratch:
            with closing(open_database(file)) as damaged, closing(open_database(scratch / file.name)) as fresh:
                migrate.upgrade(fresh)
                with fresh.writing() as connection:
                    self._salvage(damaged, connection)
                    self._write(connection, self._seating(damaged))
            kept = retention.new_file(self.settings.backup_folder, "restore", ".damaged")
            kept.mkdir(mode=0o700)
            for part in file.parent.glob(f"{file.name}*"):
                shutil.move(part, kept)
            sync_folder(kept)
            (scratch / file.name).replace(file)
            sync_folder(file.parent)
        self.done.kept = str(kept)

    def _salvage(self, damaged: Database, target: Connection) -> None:
        """Carry over the owner's token, and the campaigns that are not being restored, as far as they can be read."""
        listings = []
        with suppress(DBAPIError), damaged.reading() as source:
            copy_settings(source, target)
        try:
            with damaged.reading() as source:
                listings = campaigns.every(source)
        except DBAPIError:
            self.done.warnings.append("The database could not be read, so only what was restored is there now.")
        for listing in listings:
            if all(listing.id != each.id for each in self.chosen):
                try:
                    with damaged.reading() as source, target.begin_nested():
                        copy_campaign(
                            source, target, listing, seats.of_campaign(source, listing.id).values(), self.progress
                        )
                except DBAPIError as error:
                    if as_disk_full(error):
                        raise
                    self.done.warnings.append(
                        f"{listing.name} could not be read. Restore it from a backup that has it."
                    )

    def _write(self, target: Connection, seating: Seating) -> None:
        source = self.backup.connection
        self._consult_later_backups(target, seating)
        heard = [listing.id for listing in self.chosen if seating.knows(listing.id) or self._trusts_seats_of(listing)]
        seating.hear(self.backup, heard)
        if self.is_whole:
            copy_settings(source, target)
        seating.save_tokens(target)
        for listing in self.chosen:
            seats.forget_set_aside(target, listing.id)
            deletions.forget(target, listing.id)
            chats = webhooks.every(target, listing.id)
            for step in bulk.erase(target, listing.id):
                step(target)
            restored = structs.replace(listing, epoch=new_id(), playback=None)
            copy_campaign(source, target, restored, seating.of(listing.id), self.progress)
            for chat, webhook in chats.items():
                if (formed := webhook.posted.formed) <= listing.head:
                    webhooks.start(target, chat, webhook.url, webhook.rolls, listing.head, formed)
            self._write_audio(target, listing)
            self.done.campaigns.append(listing.name)

    def _seating(self, today: Database) -> Seating:
        seating = Seating([listing.id for listing in self.chosen])
        with suppress(DBAPIError), today.reading() as connection:
            seating.hear_today(connection)
        return seating

    def _consult_later_backups(self, target: Connection, seating: Seating) -> None:
        """Read seats from newer backups of other histories, which may know of revoked links that no other copy does."""
        found = [
            each
            for folder in {self.settings.backup_folder, self.backup.file.parent}
            for each in retention.backups_in(folder)
            if each.manifest.made_at > self.backup.manifest.made_at
        ]
        heard = set(seating.epochs)
        for later in sorted(found, key=lambda each: each.made_at, reverse=True):
            epochs = {held.epoch for held in later.manifest.campaigns if held.id in seating.ids}
            if epochs - heard or not all(map(seating.knows, seating.ids)):
                with suppress(Invalid, DBAPIError), unpacked(later.file, self.settings, self.progress) as backup:
                    if seating.hear(backup, seating.ids) and self.is_whole:
                        copy_settings(backup.connection, target)
                    heard |= epochs

    def _trusts_seats_of(self, listing: Listing) -> bool:
        """Return whether to restore a campaign's seats when only this backup knows them, with a warning either way."""
        if listing.id in retention.deleted_ids(self.settings.backup_folder):
            self.done.warnings.append(f"{listing.name} was deleted with its seats. `campaign invite` makes new ones.")
            return False
        self.done.warnings.append(f"{listing.name} has the backup's seats. Revoke again any revoked since.")
        return True

    def _write_audio(self, target: Connection, listing: Listing) -> None:
        files, missing = media.every(target, listing.id), 0
        for done, file in enumerate(files):
            self.progress(f"Writing the audio of {listing.name}", done, len(files))
            parts = self.backup.sound_audio(listing.id, file)
            missing += parts is None
            for step in storing(listing.id, file, parts) if parts else bulk.erase_audio(target, listing.id, file.id):
                step(target)
        if missing:
            self.done.warnings.append(
                f"{listing.name} lacks {counted(missing, 'audio file')}. Put the folder `audio` that was beside the "
                "backup there again and restore once more, or upload the same files."
            )
