import json
import sqlite3
import sys
from contextlib import closing
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace

import pytest

from campaign.archive.backups import retention
from campaign.archive.backups.writing import back_up
from campaign.problems import Invalid, Refused
from events.store import campaigns, seats, settings
from tests.archive.home import Home, unzipped, zipped
from tests.support.server import Server
from tests.support.sound import noise

WOUND = {"type": "wound", "character": "mira", "amount": 1}


def revoke(home, chair):
    with home.database.writing() as connection:
        seats.remove(connection, chair.id)


def test_a_backup_brings_everything_to_a_new_laptop(home, laptop):
    road, _ = home.table(), home.table("The Salt Mine")
    road.invite("Ana", characters=["mira"])
    road.send(WOUND, key="once")
    road.do("undo")
    home.upload(road, noise(seconds=70))
    with home.database.writing() as connection:
        settings.write(connection, "owner_token_hash", "the owner's")
    done = laptop.restore(home.back_up())
    assert laptop.contents() == home.contents()
    assert laptop.read(settings.read, "owner_token_hash") == "the owner's"
    assert (sorted(done.campaigns), done.kept) == (["The Orc Road", "The Salt Mine"], None)


def test_a_backup_is_of_one_moment_while_people_play(home, laptop):
    table = home.table()
    before = home.contents()
    made = back_up(home.database, home.settings, "manual", progress=lambda *_: table.do("note", text="Meanwhile"))
    laptop.restore(made.file)
    assert laptop.contents() == before != home.contents()


def test_restoring_keeps_what_it_replaces_and_todays_seats_under_a_new_epoch(home):
    table = home.table()
    ana = table.invite("Ana")
    file, then = home.back_up(), home.contents()["The Orc Road"]
    table.send(WOUND)
    table.invite("Bo")
    revoke(home, ana)
    home.table("Started since")
    today, epoch = home.contents(), home.read(campaigns.find, table.campaign).epoch

    done = home.restore(file)
    assert home.contents() == today | {"The Orc Road": then | {"seats": today["The Orc Road"]["seats"]}}
    assert home.read(campaigns.find, table.campaign).epoch != epoch
    assert done.warnings == []
    home.restore(Path(done.kept))
    assert home.contents() == today


def test_a_single_campaign_is_restored_even_if_its_log_is_damaged_today(home):
    road, mine = home.table(), home.table("The Salt Mine")
    file = home.back_up()
    mine.send(WOUND)
    expected = home.contents()
    home.damage(road)
    assert home.restore(file, "The Orc Road").campaigns == ["The Orc Road"]
    assert home.contents() == expected


def test_a_campaign_that_is_damaged_in_the_backup_replaces_nothing(home, laptop):
    road, _ = home.table(), home.table("The Salt Mine")
    home.damage(road)
    file = home.back_up()
    with pytest.raises(Refused, match="position 3"):
        laptop.restore(file, "The Orc Road")
    assert "The Orc Road is damaged" in laptop.restore(file).warnings[0]
    assert list(laptop.contents()) == ["The Salt Mine"]


def test_a_file_that_is_no_database_any_more_is_set_aside(laptop):
    laptop.table()
    file, expected = laptop.back_up(), laptop.contents()
    laptop.close()
    laptop.settings.location.write_bytes(b"ruin" * 2000)
    assert "campaign restore" in laptop.campaign("list", fails=True)
    done = laptop.restore(file)
    assert laptop.contents() == expected
    assert (Path(done.kept) / "campaigns.sqlite").read_bytes() == b"ruin" * 2000
    assert "has the backup's seats" in done.warnings[-1]


def test_what_can_be_read_of_a_damaged_file_is_carried_over(laptop):
    road = laptop.table()
    ana = road.invite("Ana")
    file = laptop.back_up()
    revoke(laptop, ana)
    laptop.table("Started since")
    expected = laptop.contents()
    laptop.close()
    with closing(sqlite3.connect(laptop.settings.location)) as raw:
        [(page,)] = raw.execute("SELECT rootpage FROM sqlite_master WHERE name = 'presence'")
        [(size,)] = raw.execute("PRAGMA page_size")
    with laptop.settings.location.open("r+b") as content:
        content.seek((page - 1) * size)
        content.write(b"ruin" * 100)
    assert "The database is damaged" in laptop.campaign("verify", fails=True)
    assert laptop.restore(file).kept.endswith(".damaged")
    assert laptop.contents() == expected


def test_so_is_it_when_only_some_text_is_garbled(laptop):
    road = laptop.table()
    file = laptop.back_up()
    laptop.table("Started since")
    expected = laptop.contents()
    laptop.run("UPDATE seats SET name = CAST(x'ff' AS TEXT) WHERE campaign = :id", id=road.campaign)
    assert laptop.restore(file).kept.endswith(".damaged")
    assert laptop.contents() == expected


@pytest.mark.parametrize("reason", ["session", "stop", "restore"])
def test_a_backup_carried_away_alone_has_all_its_audio(laptop, tmp_path, reason):
    laptop.upload(laptop.table(), noise() + bytes(33 * 1024**2))
    (stick := tmp_path / "stick").mkdir()
    with Home(tmp_path / "elsewhere") as elsewhere:
        elsewhere.restore(laptop.back_up(reason).rename(stick / "carried.zip"))
        assert elsewhere.contents() == laptop.contents()


def test_audio_that_the_first_release_left_beside_a_backup_is_found(home, laptop, tmp_path):
    home.upload(home.table(), noise())
    first, second = home.back_up_with_audio_beside("daily"), home.back_up_with_audio_beside("session")
    assert "lacks 1 audio file" in laptop.restore(first.rename(tmp_path / "carried.zip")).warnings[-1]
    assert laptop.contents()["The Orc Road"]["audio"] == []
    laptop.restore(second)
    assert laptop.contents() == home.contents()


def forget_stops(home):
    for automatic in home.backup_folder.glob("*-stop*.zip"):
        automatic.unlink()


def test_deleting_and_restoring_revives_no_link_that_was_revoked_or_reissued(home):
    table = home.table()
    for name in ("Ana", "Bo", "Cy"):
        table.invite(name)
    file = home.back_up()
    home.campaign("revoke", "Ana")
    home.campaign("reissue", "Bo")
    expected = home.contents()
    home.campaign("delete", "The Orc Road", "--yes")
    forget_stops(home)
    assert home.restore(file).warnings == []
    assert home.contents() == expected


@pytest.mark.parametrize("is_deleted", [False, True])
def test_nor_does_an_older_backup_on_a_new_laptop_with_a_later_one_beside_it(home, laptop, is_deleted):
    def reissue_owner(token_hash):
        with home.database.writing() as connection:
            settings.write(connection, "owner_token_hash", token_hash)

    ana = home.table().invite("Ana")
    reissue_owner("leaked")
    older = home.back_up()
    revoke(home, ana)
    reissue_owner("new")
    expected = home.contents()
    if is_deleted:
        home.campaign("delete", "The Orc Road", "--yes")
    home.back_up()
    laptop.restore(older)
    assert (laptop.contents(), laptop.read(settings.read, "owner_token_hash")) == (expected, "new")


@pytest.mark.parametrize("is_newer_first", [False, True])
def test_backups_restored_one_after_another_revive_no_link_in_either_order(home, laptop, tmp_path, is_newer_first):
    def back_up_to(stick):
        (tmp_path / stick).mkdir()
        return home.back_up().rename(tmp_path / stick / "campaigns.zip")

    table = home.table()
    for name in ("Ana", "Bo", "Cy"):
        table.invite(name)
    home.campaign("owner")
    older = back_up_to("older")
    for words in (["revoke", "Ana"], ["reissue", "Bo"], ["invite", "Di"], ["owner"]):
        home.campaign(*words)
    newer = back_up_to("newer")
    first, second = (newer, older) if is_newer_first else (older, newer)
    laptop.restore(first)
    laptop.campaign("revoke", "Cy")
    laptop.restore(second)
    expected = {id: seat for id, seat in home.contents()["The Orc Road"]["seats"].items() if seat.name != "Cy"}
    assert laptop.contents()["The Orc Road"]["seats"] == expected
    assert laptop.read(settings.read, "owner_token_hash") == home.read(settings.read, "owner_token_hash")


def test_two_restores_of_a_damaged_file_in_one_second_keep_both(laptop, monkeypatch):
    laptop.table()
    file, now = laptop.back_up(), datetime.now()
    monkeypatch.setattr(retention, "datetime", SimpleNamespace(now=lambda: now))
    kept = set()
    for ruin in (b"ruin", b"rust"):
        laptop.close()
        laptop.settings.location.write_bytes(ruin * 2000)
        kept.add((Path(laptop.restore(file).kept) / "campaigns.sqlite").read_bytes()[:4])
    assert kept == {b"ruin", b"rust"}


def test_a_campaign_whose_seats_were_not_noted_as_it_was_deleted_comes_back_without_any(laptop):
    laptop.table().invite("Ana")
    file = laptop.back_up()
    laptop.campaign("delete", "The Orc Road", "--yes")
    laptop.run("DELETE FROM settings")
    forget_stops(laptop)
    assert "campaign invite" in laptop.restore(file).warnings[0]
    assert laptop.contents()["The Orc Road"]["seats"] == {}


def newer(files):
    return zipped(files | {"backup.json": json.dumps({"backup_format": 4})})


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda files: zipped(files)[:-100], "cut short"),
        (lambda files: zipped(files).replace(b"Mira", b"Myra"), "damaged"),
        (lambda files: zipped(files | {"campaigns.sqlite": b"ruin" * 2000}), "can't be opened"),
        (lambda files: zipped({"campaign.json": b"{}"}), "campaign import"),
        (lambda files: zipped({"letter.txt": b""}), "not a backup"),
        (newer, "newer release"),
    ],
)
def test_a_spoiled_backup_is_refused_and_changes_nothing(laptop, spoil, cause):
    table = laptop.table()
    file = laptop.back_up()
    file.write_bytes(spoil(unzipped(file.read_bytes())))
    table.send(WOUND)
    before = laptop.contents()
    with pytest.raises(Invalid, match=cause):
        laptop.restore(file)
    assert laptop.contents() == before


def test_a_database_from_a_newer_release_is_refused_untouched(laptop):
    laptop.table()
    file = laptop.back_up()
    laptop.run("UPDATE alembic_version SET version_num = '9999'")
    laptop.close()
    before = laptop.settings.location.read_bytes()
    for words in (["list"], ["backup"], ["verify"], ["restore", file]):
        assert "newer release" in laptop.campaign(*words, fails=True)
    assert laptop.settings.location.read_bytes() == before


def test_a_running_server_allows_a_backup_and_no_restore(home, tmp_path):
    with Server(tmp_path, CAMPAIGN_DATABASE_URL=home.settings.database_url or "") as server:
        gm = server.new_campaign()
        home.campaign("backup", tmp_path / "all.zip")
        gm.do("note", text="After the backup")
        assert "Stop" in home.campaign("restore", tmp_path / "all.zip", fails=True)
        server.stop()
        assert "Restored The Orc Road." in home.campaign("restore", tmp_path / "all.zip", "-c", "the orc road")
        server.start()
        assert gm.state().position == 1


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes.")
def test_files_are_private(laptop):
    laptop.upload(laptop.table(), noise())
    laptop.restore(laptop.back_up("daily"))
    assert [path for path in laptop.settings.data.rglob("*") if path.stat().st_mode & 0o077] == []


def test_moving_to_postgresql_takes_everything_along(laptop, postgres):
    table = laptop.table()
    table.invite("Ana")
    table.send(WOUND, key="once")
    table.do("undo")
    laptop.upload(table, noise(seconds=70))
    with laptop.database.writing() as connection:
        settings.write(connection, "owner_token_hash", "the owner's")
    laptop.close()
    with Home(laptop.settings.data, postgres) as hosted:
        assert "Moved 1 campaign." in hosted.campaign("move-to-postgres")
        assert "already holds The Orc Road" in hosted.campaign("move-to-postgres", fails=True)
        assert hosted.contents() == laptop.contents()
        assert hosted.read(campaigns.every) == laptop.read(campaigns.every)
        assert hosted.read(settings.read, "owner_token_hash") == "the owner's"
