"""The world's pages, read and imported without a server."""

import io
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from campaign.archive.vaults import read_vault
from campaign.commands.vaults import ImportVault
from campaign.runtime.queued_commands import queued_command
from campaign.wire.world import PagesQuery, VersionsQuery
from campaign.world.appearances import appearances
from campaign.world.cache import PageCache
from campaign.world.notes import rendered_notes
from campaign.world.page_index import LinkResolver
from campaign.world.pictures import embedded
from campaign.world.reader import Reader, cast_of, goals_of
from campaign.world.search import list_pages
from campaign.world.vaults import departures
from campaign.world.versions import page_history
from events.store.database import in_turns
from tests.support.table import as_json


def zipped(notes):
    file = io.BytesIO()
    with ZipFile(file, "w") as archive:
        for path, content in notes.items():
            archive.writestr(path, content)
    return file.getvalue()


def import_notes(table, notes):
    with TemporaryDirectory() as scratch:
        (file := Path(scratch) / "vault.zip").write_bytes(zipped(notes))
        vault = read_vault(file, None)
        in_turns(table.database, vault.storing(table.campaign))
    return table.play(
        queued_command(table.seat, ImportVault(tuple(vault.arrivals), tuple(vault.filings)), None, lambda result: None)
    )


def reading(chair, work, *args):
    page_cache, state = PageCache(), chair.table.loaded.state_for(chair.seat)
    guide = LinkResolver(page_cache.page_index(state), chair.seat)
    known = cast_of(state, chair.seat), goals_of(state, chair.seat)
    return chair.table.read(lambda log: work(Reader(log, page_cache, guide, *known), *args))


def page(chair, id):
    return reading(chair, Reader.read, id)


def all_of_the_world(chair, searches=()):
    """Everything about pages that a seat can ask for."""

    def everything(reader):
        ids = sorted(each.id for each in reader.pages)
        return {
            "lists": [list_pages(reader, PagesQuery(search)) for search in (None, *searches)],
            "contents": reader.contents(),
            "pages": [reader.read(id) for id in ids],
            "versions": [page_history(reader, VersionsQuery(id, limit=100)) for id in ids],
            "appearances": [appearances(reader, id, None) for id in ids],
            "notes": rendered_notes(reader, range(1, chair.table.position + 1)),
            "pictures": sorted(embedded(reader)),
            "vault": {path: content.decode() for path, content in departures(reader)},
        }

    return as_json(reading(chair, everything))
