"""Reading wiki pages, and importing and exporting vaults. Pages are written with commands, such as `write_page`."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar
from urllib.parse import quote

from campaign.client.blocking import AsyncTopic, Topic, blocking
from campaign.client.http import File, fetch_file, send_file
from campaign.wire.world import (
    Appearances,
    AppearancesQuery,
    HistoryQuery,
    NoteFound,
    NotesFound,
    NotesQuery,
    PageHistory,
    PageQuery,
    PageRead,
    Pages,
    PagesQuery,
    PageTitle,
    VaultQuery,
    VaultReport,
)
from projections.views.entry import SeenEntry

T = TypeVar("T")


class AsyncWorld(AsyncTopic):
    async def pages(
        self, search: str | None = None, *, kind: str | None = None, tag: str | None = None, folder: str | None = None
    ) -> list[PageTitle]:
        """List the pages that this seat may read, narrowed by any search, kind, tag or folder."""
        found: list[PageTitle] = []
        while True:
            query = PagesQuery(search, kind, tag, folder, offset=len(found))
            some = await self._http.call("GET", f"{self._base}/pages", Pages, query=query)
            found += some.pages
            if not some.pages or len(found) >= some.total:
                return found

    async def page(self, id: str, *, at: int | None = None) -> PageRead:
        return await self._http.call("GET", self._about("pages", id), PageRead, query=PageQuery(at))

    async def page_history(self, id: str, *, before: int | None = None, limit: int = 20) -> PageHistory:
        """A page's versions, newest first, each with what it changed."""
        return await self._http.call("GET", self._about("versions", id), PageHistory, query=HistoryQuery(before, limit))

    async def appearances(self, id: str, *, before: int | None = None) -> Appearances:
        """Where a page's subject is in the log, newest first."""
        return await self._http.call("GET", self._about("appearances", id), Appearances, query=AppearancesQuery(before))

    async def search_notes(self, search: str) -> list[NoteFound]:
        """Search the notes in the log, and for a game master, their notes on characters and gear."""
        return (await self._http.call("GET", f"{self._base}/notes", NotesFound, query=NotesQuery(search))).notes

    async def import_vault(self, source: File) -> SeenEntry:
        """Import a folder of Markdown, a zip of one, or one note. The outcome has a `report`."""
        return await self._send_vault(Path(source), SeenEntry, preview=False)

    async def preview_vault(self, source: File) -> VaultReport:
        """What `import_vault` would do. It changes nothing."""
        return await self._send_vault(Path(source), VaultReport, preview=True)

    async def export_vault(self, file: File) -> None:
        """Save the pages that this seat may read, as a zip of Markdown."""
        await fetch_file(self._http, f"{self._base}/vault", file)

    def _about(self, what: str, page: str) -> str:
        # An id such as `..` would otherwise be read as a step up the path.
        return f"{self._base}/{what}/{quote(page, safe='').replace('.', '%2E')}"

    async def _send_vault(self, source: Path, answer: type[T], *, preview: bool) -> T:
        with TemporaryDirectory() as scratch:
            file = await self._http.transport.run(lambda: _as_one_file(source, Path(scratch)))
            return await send_file(
                self._http, f"{self._base}/vault", file, answer, query=VaultQuery(preview, file.name)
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


class World(Topic):
    pages = blocking(AsyncWorld.pages)
    page = blocking(AsyncWorld.page)
    page_history = blocking(AsyncWorld.page_history)
    appearances = blocking(AsyncWorld.appearances)
    search_notes = blocking(AsyncWorld.search_notes)
    import_vault = blocking(AsyncWorld.import_vault)
    preview_vault = blocking(AsyncWorld.preview_vault)
    export_vault = blocking(AsyncWorld.export_vault)
