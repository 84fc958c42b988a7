"""The damage that has been found, by a server, a backup or a check, until it is mended."""

from contextlib import suppress

from campaign.files import make_private_folder
from campaign.settings import Settings


class Findings:
    """A file for each campaign, among the backups: every process finds those, and the database may be what is hurt."""

    def __init__(self, settings: Settings) -> None:
        self._backups = settings.backup_folder
        self._folder = self._backups / "damage-found"

    def record(self, campaign: str, damage: str | None) -> None:
        """None says that all of its log is sound. A note that can't be written must not fail whatever found it."""
        with suppress(OSError):
            if damage is None:
                (self._folder / campaign).unlink(missing_ok=True)
            elif self.of(campaign) != damage:
                make_private_folder(self._backups)
                make_private_folder(self._folder)
                (self._folder / campaign).touch(mode=0o600)
                (self._folder / campaign).write_text(damage, "utf-8")

    def of(self, campaign: str) -> str | None:
        with suppress(OSError):
            # On a full disk it may have been left empty.
            return (self._folder / campaign).read_text("utf-8") or "An entry can't be read."
        return None
