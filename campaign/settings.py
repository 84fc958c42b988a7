"""How one installation is set up."""

from dataclasses import dataclass, field
from pathlib import Path

from campaign import limits

DEFAULT_PORT = 8417


def default_data_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("campaign-server", appauthor=False)


@dataclass(frozen=True, kw_only=True)
class Settings:
    data: Path = field(default_factory=default_data_folder)
    database_url: str | None = field(default=None, repr=False)
    owner_token: str | None = field(default=None, repr=False)
    rate_limit: float = limits.COMMANDS_PER_SECOND
    backups: Path | None = None

    @property
    def location(self) -> Path | str:
        """The database's URL, or else the path of the SQLite file."""
        return self.database_url or self.data / "campaigns.sqlite"

    @property
    def backup_folder(self) -> Path:
        return self.backups or self.data / "backups"
