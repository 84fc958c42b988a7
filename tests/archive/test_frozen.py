"""What earlier releases wrote must give the same campaign for ever. CONTRIBUTING.md says what to do when these fail."""

import shutil

import pytest

from campaign.archive.jobs import unwatched
from campaign.archive.restore.backup_file import check_database
from campaign.archive.transfer.exports import write_export
from campaign.files import make_private_folder
from events.catalog import Event, catalog, event
from events.health import Healed
from events.store import campaigns
from projections.evolve import VERSION
from tests.archive import freeze
from tests.archive.home import unzipped
from tests.support.sound import noise
from tests.support.table import Table

pytestmark = pytest.mark.core

PIN = "Run `python -m tests.archive.freeze`."
each_folder = pytest.mark.parametrize("folder", freeze.folders(), ids=lambda folder: folder.name)


def cut_to(frozen, today):
    """A view may gain fields, and never lose or change one."""
    if isinstance(frozen, dict) and isinstance(today, dict):
        return {name: cut_to(frozen[name], today[name]) for name in frozen.keys() & today.keys()}
    return today


def check(home, folder):
    [listing] = home.read(campaigns.every)
    table, frozen = Table(home.database, campaign=listing.id), freeze.read(folder / "state.json")
    today = {"gm": table.state(), "table": table.display.state()}
    assert cut_to(frozen, today) == frozen
    for view, state in today.items():
        assert all(state[part].keys() == frozen[view][part].keys() for part in ("characters", "items"))
    assert noise() in home.contents()[listing.name]["audio"]
    assert [verdict.faults for verdict in check_database(home.settings, None, unwatched)] == [[]]
    table.do("undo", after=1, cascade=True)
    table.do("redo")
    assert table.state() == today["gm"]


@each_folder
def test_a_frozen_database_opens(laptop, folder):
    make_private_folder(laptop.settings.data)
    shutil.copy(folder / "campaigns.sqlite", laptop.settings.location)
    check(laptop, folder)


@each_folder
def test_a_frozen_export_imports(home, folder):
    home.bring_in(folder / "export.zip")
    check(home, folder)


@each_folder
def test_a_frozen_backup_restores(home, folder):
    home.restore(folder / "backup.zip")
    check(home, folder)


def test_every_event_is_in_a_frozen_log():
    assert not freeze.unfrozen_events(), f"Add a command that records it to frozen/story.jsonl. {PIN}"


def test_no_stored_event_changes_shape_or_goes():
    pinned = freeze.read(freeze.SHAPES)
    today = {name: freeze.shape_of(kind) for name, kind in catalog().items()}
    assert {name: today.get(name) for name in pinned} == pinned, "Leave it as it was. Add a version, and an `upcast`."
    assert today.keys() == pinned.keys(), PIN


@each_folder
def test_no_fold_changes_without_a_new_version(folder):
    pinned = freeze.read(folder / "folds.json")
    assert str(VERSION) in pinned, PIN
    assert freeze.digest_of_folds(folder) == pinned[str(VERSION)], f"Raise VERSION in projections/evolve.py. {PIN}"


@pytest.fixture
def two_older_versions():
    @event("mended", 2)
    class MendedInHalves(Event):
        who: str
        halves: int

        def upcast(self):
            return Healed(character=self.who, amount=self.halves // 2)

    @event("mended", 1)
    class MendedInQuarters(Event):
        who: str
        quarters: int

        def upcast(self):
            return MendedInHalves(who=self.who, halves=self.quarters // 2)

    yield
    del catalog()["mended.1"], catalog()["mended.2"]


def test_an_old_event_is_upcast_on_reading_and_stays_as_it_was_stored(laptop, tmp_path, two_older_versions):
    table = laptop.table()
    table.do("wound", character="mira", amount=9)
    table.do("heal", character="mira", amount=1)
    old = b'[{"who":"mira","quarters":20}]'
    laptop.rewrite_latest(table, types="mended.1", payloads=old)
    table.read(write_export, tmp_path / "old.zip")
    assert old in unzipped((tmp_path / "old.zip").read_bytes())["log.jsonl"]
    laptop.bring_in(tmp_path / "old.zip")
    copies = [Table(laptop.database, campaign=listing.id) for listing in laptop.read(campaigns.every)]
    assert [copy.character("mira")["hp"]["current"] for copy in copies] == [8, 8]
