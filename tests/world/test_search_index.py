"""A search of the pages gives the same from saved gists as from the texts, and parses only what it quotes."""

import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import update

from campaign.wire.world import PagesQuery
from campaign.world import texts
from campaign.world.search import list_pages
from events.store.schema import postings
from tests.history.test_index import run
from tests.support.world import import_notes, reading, zipped

NOTES = {f"Note {number}.md": f"Plain {number}." for number in range(120)} | {
    "Crypt.md": "A dra%%ught of poi%%gon sleeps under [[Tower]]. #undead\n\n> [!secret]\n> The abbot lies.",
    "Tower.md": "Tall.",
}


def found(chair, search):
    return [page.title for page in reading(chair, list_pages, PagesQuery(search)).pages]


def id_of(table, title):
    return reading(table, list_pages, PagesQuery(title)).pages[0].id


def save(reader, database):
    reader.gists()
    reader.page_cache.gists.save(database, reader.log.campaign, reader.pages)


@pytest.fixture
def world(table):
    table.anna = table.invite("Anna")
    import_notes(table, NOTES)
    reading(table, save, table.database)
    table.do("reveal_page", page=id_of(table, "Crypt"))
    return table


def test_each_audience_finds_its_own_words(world):
    for _ in ("saved", "damaged"):
        for search, gm, player in (("abbot", 1, 0), ("ught", 1, 0), ("dragon", 0, 1), ("#undead sleep", 1, 1)):
            assert (len(found(world, search)), len(found(world.anna, search))) == (gm, player), search
        run(world, update(postings).values(places=b"ruin"))


def test_they_follow_a_write_a_rename_and_an_undo(world):
    world.do("write_page", id=id_of(world, "Tower"), title="Spire", text="Crooked.")
    assert [found(world, search) for search in ("spire", "crooked", "tall")] == [["Spire", "Crypt"], ["Spire"], []]
    world.do("undo")
    assert [found(world, search) for search in ("spire", "crooked", "tall")] == [[], [], ["Tower"]]


def test_only_what_is_quoted_is_parsed(world, monkeypatch):
    parsed, split_secrets = [], texts.split_secrets
    monkeypatch.setattr(texts, "split_secrets", lambda text: parsed.append(text) or split_secrets(text))
    assert (found(world, "tall"), parsed) == (["Tower"], ["Tall."])


def test_an_import_saves_them(server, gm, tmp_path):
    (file := tmp_path / "vault.zip").write_bytes(zipped(NOTES))
    gm.import_vault(file)
    with closing(sqlite3.connect(server.data / "campaigns.sqlite")) as database:
        [(facet,)] = database.execute("SELECT facet FROM postings WHERE campaign = ?", [gm.link.campaign])
    assert facet.startswith("gists")
