"""Reading wiki pages, and importing and exporting vaults. Pages are written with commands, such as `write_page`."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from campaign.client.http import File, fetch_file, send_file
from campaign.client.methods import Methods, asks, async_or_blocking
from campaign.wire import world as wire
from projections.views.entry import SeenEntry

T = TypeVar("T")


class WorldMethods(Methods):
    page = asks(wire.PageQuery)
    page_history = asks(wire.VersionsQuery)
    appearances = asks(wire.AppearancesQuery)
    search_notes = asks(wire.NotesQuery, lambda answer: answer.notes)

    @async_or_blocking
    async def pages(
        self, search: str | None = None, *, kind: str | None = None, tag: str | None = None, folder: str | None = None
    ) -> list[wire.PageTitle]:
        """List the pages that this seat may read, narrowed by any search, kind, tag or folder."""
        found: list[wire.PageTitle] = []
        while True:
            some = await self._http.ask(wire.PagesQuery(search, kind, tag, folder, offset=len(found)))
            found += some.pages
            if not some.pages or len(found) >= some.total:
                return found

    @async_or_blocking
    async def import_vault(self, source: File) -> SeenEntry:
        """Import a folder of Markdown, a zip of one, or one note. The outcome has a `report`."""
        return await self._send_vault(Path(source), SeenEntry, preview=False)

    @async_or_blocking
    async def preview_vault(self, source: File) -> wire.VaultReport:
        """What `import_vault` would do. It changes nothing."""
        return await self._send_vault(Path(source), wire.VaultReport, preview=True)

    @async_or_blocking
    async def export_vault(self, file: File) -> None:
        """Save the pages that this seat may read, as a zip of Markdown."""
        await fetch_file(self._http, wire.VaultExportQuery(), file)

    async def _send_vault(self, source: Path, answer: type[T], *, preview: bool) -> T:
        with TemporaryDirectory() as scratch:
            file = await self._http.transport.run(lambda: _as_one_file(source, Path(scratch)))
            return await send_file(
                self._http, f"{self._base}/vault", file, answer, query=wire.VaultQuery(preview, file.name)
            )


def _as_one_file(source: Path, scratch: Path) -> Path:
    from zipfile import ZipFile

    if not source.is_dir():
        return source
    with ZipFile(scratch / "vault.zip", "w", strict_timestamps=False) as archive:
        for file in _files_in(source):
            name = file.relative_to(source).as_posix()
            if file.name.startswith("."):
                # Only its name goes, for the report: `.git` may be larger than all the notes.
                archive.writestr(f"{name}/-" if file.is_dir() else name, b"")
            else:
                archive.write(file, name)
    return scratch / "vault.zip"


def _files_in(folder: Path) -> Iterator[Path]:
    for each in sorted(folder.iterdir()):
        if each.is_file() or each.name.startswith("."):
            yield each
        elif each.is_dir() and not folder.resolve().is_relative_to(each.resolve()):
            yield from _files_in(each)
