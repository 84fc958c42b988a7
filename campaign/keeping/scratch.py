"""Room for work in progress. The system's temporary folder may be in memory, and too small."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from campaign.folder import make_private_folder
from campaign.settings import Settings


@contextmanager
def scratch_folder(settings: Settings) -> Iterator[Path]:
    make_private_folder(settings.data)
    with TemporaryDirectory(prefix="scratch-", dir=settings.data, ignore_cleanup_errors=True) as folder:
        yield Path(folder)
