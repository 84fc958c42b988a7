"""Whatever changes in a stored entry is noticed and named, and no advice then makes it worse."""

from contextlib import contextmanager

import pytest
from sqlalchemy import delete, update

from campaign.archive.backups.writing import back_up
from campaign.archive.jobs import unwatched
from campaign.archive.rebuild import rebuild
from campaign.archive.restore.backup_file import check_database
from campaign.archive.transfer.exports import write_export
from campaign.history.replay import Replay
from campaign.worker_pool import Workers
from events.codec import DamagedLog
from events.store.log import Log, append
from events.store.rows import ORIGIN, Row
from events.store.schema import entries
from tests.archive.conftest import KINDS


@pytest.fixture
def table(home):
    table = home.table()
    table.send({"type": "start_session"}, key="once")
    table.send({"type": "wound", "character": "mira", "amount": 13}, key="twice")
    return table


def rows_of(table):
    return table.read(Log.rows)


def faults(home):
    [verdict] = check_database(home.settings, None, unwatched)
    return verdict.faults


def flips(value):
    if isinstance(value, int):
        return [value ^ 1 << bit for bit in (0, 7, 20)]
    if value is None:
        return [b"", b"x"]
    return [value[:at] + bytes([value[at] ^ 1 << at % 8]) + value[at + 1 :] for at in range(len(value))]


@contextmanager
def changed(home, row, column, value):
    """A log that shows the change, which is then taken back."""
    with home.database.writing() as connection, connection.begin_nested() as nested:
        connection.execute(update(entries).filter_by(position=row.position).values({column: value}))
        yield Log(connection, row.campaign)
        nested.rollback()


@pytest.mark.parametrize("column", Row._fields[2:])
def test_every_changed_byte_of_a_row_is_named(home, table, column):
    for row in rows_of(table)[-2:]:
        for value in flips(getattr(row, column)):
            with changed(home, row, column, value) as log:
                readers = [log.entries(), log.entries(newest_first=True), log.entries(row.position - 1, row.position)]
                if column in ("types", "payloads", "events_checksum"):
                    readers.append(log.facts(0, table.position))
                for reader in readers:
                    with pytest.raises(DamagedLog) as damage:
                        list(reader)
                    assert damage.value.position == row.position


@pytest.mark.parametrize(
    ("home", "change"),
    [
        *((kind, change) for kind in KINDS for change in ("position = -5", "position = 133")),
        # PostgreSQL refuses these.
        *(("sqlite", change) for change in ("campaign = 'another'", "at = 'text'")),
    ],
    indirect=["home"],
)
def test_a_last_row_that_strays_is_missed(home, table, change):
    with home.database.writing() as connection:
        if not home.database.is_shared:
            connection.connection.executescript("PRAGMA foreign_keys = OFF; BEGIN")
        connection.exec_driver_sql(f"UPDATE entries SET {change} WHERE position = 5")
    assert "position 5 can't be read" in faults(home)[0]


def test_a_sound_row_from_another_history_breaks_the_chain(home, table):
    row = rows_of(table)[3]
    with home.database.writing() as connection:
        connection.execute(delete(entries).filter_by(position=row.position))
        append(connection, [Row.of(row.campaign, row.entry(), ORIGIN)])
    assert "position 4 can't be read: it follows another history" in faults(home)[0]


def test_a_wound_of_13_that_became_33_is_never_believed(home, table, tmp_path):
    payloads = rows_of(table)[-1].payloads.replace(b"13", b"33")
    home.run("UPDATE entries SET payloads = :payloads WHERE position = 5", payloads=payloads)
    [fault] = faults(home)
    assert "position 5" in fault
    assert "The facts themselves are damaged" in fault
    assert "campaign rebuild" not in fault
    for step in (
        lambda: rebuild(home.database, Workers(home.database.location), table.campaign),
        lambda: table.read(write_export, tmp_path / "road.zip"),
        lambda: table.read(Replay().advance, 5),
    ):
        with pytest.raises(DamagedLog, match="position 5"):
            step()
    assert "position 5" in back_up(home.database, home.settings, "manual").manifest.campaigns[0].damage


@pytest.mark.parametrize(
    "fault",
    [
        "DELETE FROM struck",
        "UPDATE struck SET position = position - 1",
        "UPDATE struck SET position = position + 1048576",
        "UPDATE struck SET undone_by = undone_by - 1",
        "INSERT INTO struck SELECT campaign, position - 1, undone_by FROM struck",
    ],
)
def test_nothing_is_built_on_a_wrong_list_of_what_is_undone(home, table, fault):
    table.do("undo")
    expected = home.contents()
    home.run(fault)
    for verb in (["state"], ["do", "wound", "Mira", "1"], ["fork", "What if"]):
        assert "campaign rebuild" in home.campaign(*verb, fails=True)
    home.campaign("rebuild")
    assert (faults(home), home.contents()) == ([], expected)


def test_an_undo_checks_that_list_as_far_back_as_it_reaches(home, table):
    wound = table.loaded.position
    table.given({"type": "undo"}, *[{"type": "note", "text": "And on."}] * 120)
    home.run("DELETE FROM struck")
    home.campaign("do", "heal", "Mira", "1")
    home.campaign("undo")
    assert "campaign rebuild" in home.campaign("undo", str(wound - 1), fails=True)
