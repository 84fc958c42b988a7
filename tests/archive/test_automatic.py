import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest
from alembic import command
from filelock import FileLock, Timeout

from campaign import clock
from campaign.archive.backups import retention, schedule
from campaign.archive.backups.schedule import back_up_if_due, start_due_backup
from campaign.archive.cleanup import sweep
from campaign.archive.jobs import add_campaign, erase
from campaign.archive.opening import prepare
from campaign.problems import Unavailable
from events.store import bulk, campaigns, media, migrate
from events.store.schema import metadata
from tests.server.watching import eventually
from tests.support.server import Server
from tests.support.sound import noise


def reasons(folder):
    return [backup.manifest.reason for backup in retention.backups_in(folder)]


def made_now(home):
    backup = back_up_if_due(home.database, home.settings)
    return backup and backup.manifest.reason


@pytest.fixture
def back_up_on(monkeypatch):
    def back_up_on(home, days_ago, reason="daily"):
        with monkeypatch.context() as patch:
            patch.setattr(clock, "now", lambda: clock.stamp(datetime.now(UTC) - timedelta(days=days_ago)))
            return home.back_up(reason)

    return back_up_on


def test_one_is_due_when_a_game_session_has_ended(home):
    table = home.table()
    table.do("start_session")
    assert made_now(home) is None
    table.do("end_session")
    assert [made_now(home), made_now(home)] == ["session", None]
    table.do("start_session")
    assert made_now(home) is None


def test_one_is_due_after_a_game_session_that_a_merge_ends(home):
    table = home.table()
    table.do("start_session")
    table.do("form_party", id="n", name="North", characters=["mira"], with_session=True)
    assert made_now(home) is None
    table.do("merge_party", party="n", into="main", wrap_up=True)
    assert made_now(home) == "session"


def test_one_is_due_each_day_if_anything_changed(home, back_up_on):
    table = home.table()
    back_up_on(home, 2)
    assert made_now(home) is None
    table.invite("Ana")
    assert made_now(home) == "daily"
    table.do("note", text="The same day")
    assert made_now(home) is None


def test_a_server_backs_up_into_the_chosen_folder_as_a_game_session_ends(home, tmp_path):
    places = {"CAMPAIGN_DATABASE_URL": home.settings.database_url or "", "CAMPAIGN_BACKUPS": str(tmp_path / "stick")}
    with Server(tmp_path, **places) as server:
        gm = server.new_campaign()
        gm.do("start_session")
        gm.do("end_session")
        while not reasons(tmp_path / "stick"):
            time.sleep(0.05)
        gm.do("start_session")
        gm.do("end_session")
        server.stop()
    assert [backup.manifest.campaigns[0].position for backup in retention.backups_in(tmp_path / "stick")] == [5, 3]


def test_so_does_the_command_line(home):
    home.table().do("start_session")
    home.campaign("do", "end_session")
    assert reasons(home.backup_folder) == ["session"]


def test_a_clean_stop_backs_up_an_evening_that_nobody_ended(home, laptop, tmp_path):
    with Server(tmp_path, CAMPAIGN_DATABASE_URL=home.settings.database_url or "") as server:
        gm = server.new_campaign()
        gm.do("start_session")
        gm.do("note", text="We forgot to end it")
        server.stop()
        server.start()
        server.stop()
    [backup] = retention.backups_in(home.backup_folder)
    laptop.restore(backup.file)
    assert (backup.manifest.reason, laptop.contents()) == ("stop", home.contents())


def test_so_does_play_with_no_server(home, laptop):
    home.table()
    for words in (["do", "wound", "Mira", 2], ["state"], ["do", "wound", "Mira", 1]):
        home.campaign(*words)
    assert reasons(home.backup_folder) == ["stop", "stop"]
    laptop.restore(retention.backups_in(home.backup_folder)[0].file)
    assert laptop.contents() == home.contents()


def is_held(lock):
    with suppress(Timeout), FileLock(lock, timeout=0):
        return False
    return True


def test_a_large_one_follows_every_server_and_one_serves_a_run_of_commands(laptop, monkeypatch, back_up_on):
    monkeypatch.setattr(schedule, "NEAR", 0)
    table = laptop.table()
    back_up_on(laptop, 0.1)
    table.do("note", text="Hours later")
    assert start_due_backup(laptop.database, laptop.settings, "command_ends").wait() == 0
    table.do("note", text="A moment later")
    waiting = start_due_backup(laptop.database, laptop.settings, "command_ends")
    eventually(lambda: is_held(laptop.settings.data / "backup-wanted.lock"))
    assert start_due_backup(laptop.database, laptop.settings, "command_ends") is None
    table.do("note", text="The last of the evening")
    assert reasons(laptop.backup_folder) == ["stop", "daily"]
    os.utime(laptop.settings.data / "backup-wanted", (0, 0))
    assert waiting.wait() == 0
    assert retention.backups_in(laptop.backup_folder)[0].manifest.campaigns[0].position == table.position
    table.do("note", text="With a server")
    with retention.lock(laptop.backup_folder), ThreadPoolExecutor() as another:
        waiting = another.submit(start_due_backup, laptop.database, laptop.settings, "server_stops").result()
    assert waiting.wait() == 0
    assert reasons(laptop.backup_folder) == ["stop", "stop", "stop", "daily"]


def test_stops_push_out_no_game_session(laptop):
    laptop.table()
    for reason in ["session"] * 2 + ["stop"] * 12:
        laptop.back_up(reason)
    assert reasons(laptop.backup_folder) == ["stop"] * 3 + ["session"] * 2


def test_backups_that_would_crowd_the_disk_are_thinned_evenly(laptop, monkeypatch, back_up_on):
    laptop.upload(laptop.table(), noise(seconds=10))
    files = [back_up_on(laptop, days) for days in (90, 89, 60, 30, 2, 1)]
    usage = shutil.disk_usage(laptop.backup_folder)._replace(total=4 * 4.5 * files[0].stat().st_size)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: usage)
    files.append(laptop.back_up("session"))
    assert [file.exists() for file in files] == [True, False, True, True, False, False, True]


def test_a_large_one_is_left_to_a_process_of_its_own(home, monkeypatch):
    monkeypatch.setattr(schedule, "NEAR", 0)
    home.table().given({"type": "start_session"}, {"type": "end_session"})
    assert start_due_backup(home.database, home.settings).wait() == 0
    assert reasons(home.backup_folder) == ["session"]


def test_the_command_line_says_when_none_can_be_made(laptop):
    laptop.table().do("start_session")
    laptop.backup_folder.write_text("A file in the way")
    assert "No automatic backup could be made" in laptop.campaign(
        "do", "end_session", "--backups", laptop.backup_folder / "x"
    )


@pytest.mark.parametrize("seconds", [1, 300], ids=["small", "in a process"])
def test_the_owner_is_told_for_as_long_as_they_fail(laptop, tmp_path, seconds):
    laptop.upload(laptop.table(), noise(seconds=seconds))
    (in_the_way := laptop.backup_folder / "audio" / f"{'0' * 32}.mp3").mkdir(parents=True)
    with Server(tmp_path, CAMPAIGN_DATA=str(laptop.settings.data)) as server:
        gm = server.new_campaign()

        def failure():
            gm.do("start_session")
            gm.do("end_session")
            return server.request("GET", "/api/campaigns").json().get("backup_failure")

        assert "directory" in eventually(failure, pause=0.5)
        in_the_way.rmdir()
        eventually(lambda: not failure(), pause=0.5)


def test_none_takes_the_last_of_a_disk(laptop, monkeypatch):
    laptop.table()
    usage = shutil.disk_usage(laptop.settings.data)._replace(free=1024**2)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: usage)
    with pytest.raises(Unavailable, match="nearly full"):
        laptop.back_up("daily")
    assert [file.name for file in laptop.backup_folder.glob("campaigns-*")] == []


def test_one_is_made_before_a_migration_and_restores_after_it(home, laptop, monkeypatch):
    home.table()
    home.upload(home.table("The Salt Mine"), noise())
    expected, seen = home.contents(), []
    with monkeypatch.context() as patch:
        patch.setattr(migrate, "REVISION", "9999")
        upgrade = command.upgrade
        patch.setattr(
            command, "upgrade", lambda config, to: (seen.append((to, reasons(home.backup_folder))), upgrade(config, to))
        )
        prepare(home.database, home.settings)
    assert seen[-1] == ("head", ["migration"])
    laptop.restore(retention.backups_in(home.backup_folder)[0].file)
    assert laptop.contents() == expected


def test_rotation_thins_out_the_old_and_touches_nothing_else(laptop, back_up_on):
    laptop.table()
    kept = [back_up_on(laptop, 800, reason) for reason in ("manual", "migration", "restore")]
    kept.append(back_up_on(laptop, 799).rename(laptop.backup_folder / "before the dragon.zip"))
    (laptop.backup_folder / "audio").mkdir()
    for other in ("taxes.zip", "audio/song.mp3"):
        kept.append(laptop.backup_folder / other)
        kept[-1].write_text("Not ours")
    kept += [back_up_on(laptop, days) for days in (750, 370, 40)]
    for _ in range(14):
        back_up_on(laptop, 0, "session")
    assert all(file.exists() for file in kept)
    assert reasons(laptop.backup_folder).count("session") == 10


@pytest.mark.parametrize("mishap", ["damaged", "vanished"])
def test_rotation_keeps_the_last_good_copy_of_each_campaign_with_its_audio(laptop, monkeypatch, mishap):
    monkeypatch.setattr(retention, "_LATEST", 1)
    laptop.table("The Salt Mine")
    road = laptop.table()
    laptop.upload(road, noise())
    good, expected = laptop.back_up("session"), laptop.contents()
    laptop.damage(road) if mishap == "damaged" else erase(laptop.database, road.campaign)
    for _ in range(3):
        laptop.back_up("session")
    assert len(reasons(laptop.backup_folder)) < 4
    laptop.restore(good, "The Orc Road")
    assert laptop.contents() == expected


def test_audio_that_no_backup_needs_is_removed(laptop):
    table = laptop.table()
    laptop.upload(table, noise())
    old = laptop.back_up_with_audio_beside("session")
    laptop.run("DELETE FROM audio")
    laptop.back_up("session")
    assert len(list(laptop.backup_folder.glob("audio/*"))) == 1
    old.unlink()
    laptop.back_up("session")
    assert list(laptop.backup_folder.glob("audio/*")) == []


def rows(home):
    return {
        table.name: len(home.read(lambda c, t=table: c.execute(t.select()).all())) for table in metadata.sorted_tables
    }


def test_what_a_crash_left_half_written_is_unseen_and_then_swept_away(home):
    table = home.table()
    clean, began = rows(home), "2000"

    def crash(connection):
        raise KeyboardInterrupt

    with home.database.reading() as source, pytest.raises(KeyboardInterrupt):
        steps = [*bulk.copy_log(source, table.campaign, "half"), crash]
        add_campaign(home.database, "half", table.loaded.state.campaign, steps)
    sound = home.upload(table, noise())
    home.run("UPDATE audio SET ready = false")
    assert len(home.read(campaigns.every)) == 1
    assert not home.read(media.find, table.campaign, sound.id)

    half_written = rows(home)
    sweep(home.database, home.settings, before=began)
    assert rows(home) == half_written != clean
    sweep(home.database, home.settings, before="3000")
    assert rows(home) == clean
