"""A full data disk, and what a kill leaves on one."""

import errno
import os
import shutil
import subprocess
import sys
from contextlib import closing, suppress

import pytest

from campaign import files
from campaign.archive import scratch_space
from campaign.archive.cleanup import sweep
from campaign.archive.opening import connect
from campaign.archive.transfer.exports import write_export
from campaign.worker_pool import Workers
from tests.archive import format_1
from tests.archive.home import Home
from tests.server.watching import eventually
from tests.support.cast import hero, note
from tests.support.server import Server
from tests.support.sound import noise

_DISK_BYTES = 40 * 1024**2


class SmallDisk:
    """A tmpfs. Where none can be mounted it is a plain folder that never fills, and the same steps must still work."""

    def __init__(self, folder):
        self.folder = folder
        mount = ["mount", "-t", "tmpfs", "-o", f"size={_DISK_BYTES}", "tmpfs", folder]
        self.is_real = bool(shutil.which("mount")) and subprocess.run(mount, capture_output=True).returncode == 0

    def fill(self, but=0):
        if self.is_real:
            with suppress(OSError), (self.folder / "filler").open("ab", buffering=0) as filler:
                while True:
                    filler.write(bytes(4096))
            assert scratch_space.free_bytes(self.folder) == 0
            os.truncate(self.folder / "filler", (self.folder / "filler").stat().st_size - but)

    def refuses(self, home, *words, where=None):
        said = home.campaign(*words, fails=self.is_real)
        assert not self.is_real or f"The disk that holds {where or self.folder} is full." in said, said
        return said


@pytest.fixture
def disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    yield (disk := SmallDisk(folder))
    if disk.is_real:
        subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture
def stick(tmp_path):
    (tmp_path / "stick").mkdir()
    return tmp_path / "stick"


def test_commands_back_up_export_and_delete_on_a_full_disk(disk, stick, laptop):
    with Home(disk.folder / "data") as home:
        home.table()
        home.campaign("list")
        expected = home.contents()
        for words in (
            ["backup", stick / "backup.zip"],
            ["export", stick / "export.zip"],
            ["delete", "The Orc Road", "--yes", "--backups", stick],
        ):
            home.close()
            disk.fill()
            home.campaign(*words)
        assert home.contents() == {}
    laptop.restore(stick / "backup.zip")
    assert laptop.contents() == expected
    for export in (stick / "export.zip", *stick.glob("deleted/*")):
        laptop.campaign("import", export)
    assert laptop.campaign("verify").count("3 entries, all sound") == 3


def test_a_server_whose_disk_has_filled_exports_and_deletes_and_then_plays_on(disk, stick, tmp_path):
    with Server(tmp_path, CAMPAIGN_DATA=str(disk.folder / "data"), CAMPAIGN_BACKUPS=str(stick)) as server:
        large, other = server.new_campaign("Large"), server.new_campaign("Other")

        def is_saved():
            return server.ask(large, "POST", "/commands", json=note(os.urandom(4000).hex())).is_success

        assert all(is_saved() for _ in range(600))
        disk.fill()
        while disk.is_real and is_saved():
            pass
        head = large.info().position
        server.run("backup", str(stick / "backup.zip"))
        large.export(stick / "export.zip")
        left = server.owner().delete(large.link.campaign)
        assert server.owner().jobs() == []
        assert other.send(hero()).position == 2
    with Server(tmp_path / "another") as another:
        for export in (stick / "export.zip", left.export):
            assert another.client(another.owner().import_campaign(export).link).info().position == head


def test_whatever_is_written_to_a_full_disk_names_it_and_leaves_nothing_there(disk, laptop):
    laptop.table()
    disk.fill()
    for verb in ("backup", "export", "book"):
        disk.refuses(laptop, verb, disk.folder / verb)
    assert not disk.is_real or [path.name for path in disk.folder.iterdir()] == ["filler"]


@pytest.mark.parametrize("full", ["backups", ""], ids=["in the backup", "in the rewriting"])
def test_an_upgrade_without_room_says_so_and_goes_through_once_there_is_some(disk, stick, full):
    with Home(disk.folder / "data") as home:
        files.make_private_folder(home.settings.data)
        with closing(connect(home.settings)) as database:
            format_1.install(database)
        disk.fill(but=64 * 1024)
        said = disk.refuses(home, "list", *([] if full else ["--backups", stick]), where=home.settings.data / full)
        assert ("a second copy of the log" in said) == disk.is_real
        (disk.folder / "filler").unlink(missing_ok=True)
        home.campaign("list")
        assert "all sound" in home.campaign("verify")


def test_a_restore_or_an_import_without_room_says_so(disk, laptop, tmp_path):
    table = laptop.table()
    table.do("add_track", name="Rain", seconds=100, audio=laptop.upload(table, noise(seconds=100)).id)
    laptop.campaign("export", tmp_path / "export.zip")
    with Home(disk.folder / "data") as home:
        home.campaign("list")
        disk.fill(but=256 * 1024)
        disk.refuses(home, "restore", laptop.back_up(), where=home.settings.data)
        assert ("disk is full" in home.campaign("import", tmp_path / "export.zip", fails=disk.is_real)) == disk.is_real


@pytest.mark.parametrize(("code", "is_full"), [(errno.ENOSPC, True), (errno.EDQUOT, True), (errno.EACCES, False)])
def test_a_folder_with_room_is_not_blamed(tmp_path, code, is_full):
    with pytest.raises(OSError) as raised, files.naming_a_full_disk(tmp_path):
        raise OSError(code, os.strerror(code))
    assert str(raised.value).startswith("The disk is full.") == is_full


def test_with_no_room_the_reserve_is_drawn_on_and_scratch_goes_elsewhere(laptop, stick, monkeypatch):
    laptop.table()
    scratch_space.keep_reserve(laptop.settings)
    reserve = laptop.settings.data / "reserve"
    with monkeypatch.context() as patch:
        patch.setattr(scratch_space, "free_bytes", lambda folder: 10**12 if folder == stick else 0)
        with scratch_space.scratch_folder(laptop.settings, stick) as scratch:
            assert scratch.parent == stick
        scratch_space.draw_on_reserve(laptop.settings, 1024)
        scratch_space.keep_reserve(laptop.settings)
        assert reserve.stat().st_size == scratch_space.RESERVE_BYTES - 1024
    scratch_space.keep_reserve(laptop.settings)
    assert reserve.stat().st_size == scratch_space.RESERVE_BYTES


def test_scratch_that_a_kill_left_is_cleared_and_what_is_in_use_or_anothers_is_not(laptop):
    laptop.table()
    laptop.back_up()
    killed = (
        "import os, sys; from campaign.archive.scratch_space import *\nwith scratch_in(Path(sys.argv[1])): os._exit(0)"
    )
    with scratch_space.scratch_folder(laptop.settings) as in_use:
        for place in (laptop.settings.data, laptop.backup_folder):
            subprocess.run([sys.executable, "-c", killed, place], check=True)
        for name in ("scratch-of-the-last-release", "backups/scratch-notes"):
            (laptop.settings.data / name).mkdir()
        (draft := laptop.backup_folder / "campaigns-2030-01-01-000000-stop.zip.part").touch()
        assert len(list(laptop.settings.data.rglob("scratch-*.campaign"))) == 3
        sweep(laptop.database, laptop.settings, before="2000")
        left = {path.name for path in laptop.settings.data.rglob("scratch-*")}
        assert (left, draft.exists()) == ({in_use.name, f"{in_use.name}.lock", "scratch-notes"}, False)


def test_on_macos_a_file_and_its_name_are_flushed_from_the_drives_cache(tmp_path, monkeypatch):
    fcntl, flushed = pytest.importorskip("fcntl"), []
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda descriptor, what: flushed.append((os.fstat(descriptor).st_ino, what)))
    with files.replacing(tmp_path / "backup.zip") as draft:
        draft.write_text("Ten years")
    assert flushed == [((tmp_path / "backup.zip").stat().st_ino, 51), (tmp_path.stat().st_ino, 51)]


def test_a_job_in_a_worker_reports_its_progress(laptop, tmp_path):
    table, workers, reports = laptop.table(), Workers(laptop.database.location), []
    with closing(workers), workers.relaying(lambda *report: reports.append(report)) as relay:
        table.read(lambda log: workers.over(10**6, log, write_export, tmp_path / "road.zip", relay))
        eventually(lambda: len(reports) == 3)
    assert reports == [("Writing the log", done, 3) for done in range(3)]
