"""How one installation is set up."""

from pathlib import Path

from attrs import Factory, field, frozen
from platformdirs import user_data_path

from campaign import limits

DEFAULT_PORT = 8417


def default_data_folder() -> Path:
    return user_data_path("campaign-server", appauthor=False)


@frozen(kw_only=True)
class Settings:
    data: Path = Factory(default_data_folder)
    database_url: str | None = field(default=None, repr=False)
    owner_token: str | None = field(default=None, repr=False)
    rate_limit: float = limits.COMMANDS_PER_SECOND
    backups: Path | None = None

    @property
    def location(self) -> Path | str:
        """Where the database is."""
        return self.database_url or self.data / "campaigns.sqlite"

    @property
    def backup_folder(self) -> Path:
        return self.backups or self.data / "backups"
