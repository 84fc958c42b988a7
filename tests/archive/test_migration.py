"""Format 1 opens whole, however it arrives: each seat has the states, the log and the retry keys that it had."""

import json
from contextlib import closing

import pytest
from alembic import command

from campaign.archive.backups import retention
from campaign.archive.jobs import unwatched
from campaign.archive.opening import connect
from campaign.archive.restore.backup_file import check_database
from campaign.archive.transfer.validation import validate_export
from campaign.files import make_private_folder
from campaign.problems import Invalid
from campaign.runtime.commits import Batch, commit
from campaign.runtime.queued_commands import queued_command
from events.codec import DamagedLog
from events.seat import Seat
from events.store import campaigns, migrate, seats, webhooks
from events.store.log import Log
from events.store.webhooks import Chat, Checkpoint, Webhook
from tests.archive import format_1
from tests.archive.home import unzipped, zipped
from tests.archive.test_frozen import cut_to
from tests.support.table import Chair, Table, as_json

_FIRST_WOUND = "SELECT min(position) FROM entries WHERE types = 'wounded.1'"


def old_database(home, copies=0):
    make_private_folder(home.settings.data)
    database = connect(home.settings)
    format_1.install(database, copies)
    return closing(database)


def check_what_is_seen(chair, then):
    assert as_json(chair.log()) == then["log"]
    assert {at: cut_to(state, chair.state(int(at))) for at, state in then["states"].items()} == then["states"]


def check_every_seat(home):
    [listing] = home.read(campaigns.every)
    table, sitting = Table(home.database, campaign=listing.id), home.read(seats.of_campaign, listing.id)
    for then in format_1.seats_then():
        chair = Chair(table, sitting[then["id"]])
        check_what_is_seen(chair, then)
        assert [[query, [entry.position for entry in chair.log(**query)]] for query, _ in then["found"]] == then[
            "found"
        ]
        if retries := [queued_command(chair.seat, sent["command"], sent["key"], print) for sent in then["sent"]]:
            [answers] = commit(home.database, [Batch(table.loaded, retries)])
            assert [answer.position for answer in answers] == [sent["position"] for sent in then["sent"]]
    assert table.position == listing.head
    assert table.do("note", text="And on it goes.").position == listing.head + 1
    assert [verdict.faults for verdict in check_database(home.settings, None, unwatched)] == [[]]


def test_a_database_is_upgraded_after_a_backup_that_the_old_release_can_read(home):
    with old_database(home):
        pass
    check_every_seat(home)
    home.back_up()
    made = retention.backups_in(home.backup_folder)
    assert {each.manifest.reason: each.manifest.backup_format for each in made} == {"migration": 1, "manual": 3}


def test_a_backup_restores(home):
    home.restore(format_1.FOLDER / "backup.zip")
    check_every_seat(home)


def test_an_export_imports(home):
    gm = home.bring_in(format_1.FOLDER / "export.zip")
    table = Table(home.database, campaign=gm.campaign)
    then = {seat["name"]: seat for seat in format_1.seats_then()}
    check_what_is_seen(table, then["Game master"])
    check_what_is_seen(Chair(table, Seat(then["Ana"]["id"], gm.campaign, "Ana", "player")), then["Ana"])


def test_an_export_whose_copies_of_an_event_disagree_is_refused(tmp_path):
    files = unzipped((format_1.FOLDER / "export.zip").read_bytes())
    lines = [json.loads(line) for line in files["log.jsonl"].splitlines()]
    wound = next(line for line in lines if line["types"] == ["wounded.1"])
    wound["payloads"][0]["amount"] += 20
    (tmp_path / "old.zip").write_bytes(zipped(files | {"log.jsonl": "\n".join(map(json.dumps, lines))}))
    with pytest.raises(Invalid, match=f"position {wound['position']} can't be read: its two copies"):
        validate_export(tmp_path / "old.zip")


def test_an_entry_that_was_already_damaged_stays_so_and_holds_up_no_other_campaign(home):
    with old_database(home, copies=1) as database, database.writing() as connection:
        position = connection.exec_driver_sql(_FIRST_WOUND).scalar()
        connection.exec_driver_sql(
            f"UPDATE entries SET forms = payloads WHERE campaign = 'copy0' AND position = {position}"
        )
    with pytest.raises(DamagedLog, match=f"position {position} "):
        home.read(lambda connection: list(Log(connection, "copy0").entries()))
    verdicts = check_database(home.settings, None, unwatched)
    assert {verdict.name for verdict in verdicts if verdict.faults} == {"Copy 0"}


def test_it_reports_its_progress(laptop):
    reports = []
    with old_database(laptop, copies=2) as database:
        migrate.upgrade(database, progress=lambda doing, done, total: reports.append(done / total))
    assert reports == pytest.approx([1 / 3, 2 / 3, 1])


def test_a_chat_of_format_2_becomes_the_first_partys(home):
    with old_database(home) as database, database.writing() as connection:
        command.upgrade(migrate.alembic_config(connection), "0002")
        connection.exec_driver_sql(
            "INSERT INTO webhooks SELECT id, 'http://127.0.0.1/a', true, "
            """'{"since": 3, "rolls_until": 4, "recaps": [9]}', 2, 'Gone', NULL, NULL FROM campaigns"""
        )
    [listing] = home.read(campaigns.every)
    kept = Webhook("http://127.0.0.1/a", True, Checkpoint(3, 4, [9]), 2, "Gone", None, None)
    assert home.read(webhooks.every) == {Chat(listing.id, "main"): kept}
