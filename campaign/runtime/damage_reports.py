"""Notes of the damage that a server, a backup or a check has found in a log, kept until it is repaired."""

from contextlib import suppress

from campaign.files import make_private_folder
from campaign.settings import Settings


class DamageReports:
    """A file for each damaged campaign, in the backup folder: any process finds it, even if the database is hurt."""

    def __init__(self, settings: Settings) -> None:
        self._backups = settings.backup_folder
        self._folder = self._backups / "damage-found"

    def record(self, campaign: str, damage: str | None) -> None:
        """Note a campaign's damage, or clear the note with None. A failure to write it must not fail the caller."""
        with suppress(OSError):
            if damage is None:
                (self._folder / campaign).unlink(missing_ok=True)
            elif self.of(campaign) != damage:
                make_private_folder(self._backups)
                make_private_folder(self._folder)
                (self._folder / campaign).touch(mode=0o600)
                (self._folder / campaign).write_text(damage, "utf-8")

    def of(self, campaign: str) -> str | None:
        """Return the damage that is noted for a campaign, if any."""
        with suppress(OSError):
            # On a full disk it may have been left empty.
            return (self._folder / campaign).read_text("utf-8") or "An entry can't be read."
        return None
