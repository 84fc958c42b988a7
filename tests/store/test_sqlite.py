"""Whatever may commit or checkpoint holds the writer's turn, against other threads and other processes."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import Pool, event
from sqlalchemy.exc import OperationalError

from campaign.archive.jobs import erase
from events.store import migrate, settings
from events.store.backends import open_database
from events.store.write_lock import WriteLock
from tests.support.cast import hero
from tests.support.table import Table

_HOLDING = """
import pathlib, sys
from events.store.backends import open_database
with open_database(pathlib.Path(sys.argv[1])).writing():
    print(flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def file(tmp_path):
    return tmp_path / "campaigns.sqlite"


def is_free(turn):
    if taken := turn.acquire(0):
        turn.release()
    return taken


def test_no_statement_writes_or_checkpoints_outside_the_turn(file):
    in_the_turn, outside = set(), set()

    def trace(connection, _record):
        connection.set_trace_callback(lambda sql: (outside if is_free(rival.write_lock) else in_the_turn).add(sql))

    with closing(open_database(file)) as database, closing(open_database(file)) as rival:
        event.listen(Pool, "connect", trace)
        try:
            migrate.upgrade(database)
            table = Table(database)
            table.send(hero())
            table.do("undo")
            erase(database, table.campaign)
        finally:
            event.remove(Pool, "connect", trace)
    assert {"VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)", "PRAGMA wal_checkpoint(PASSIVE)"} <= in_the_turn
    assert [sql for sql in outside if "checkpoint" in sql] == []
    assert {sql.split()[0] for sql in outside} == {"BEGIN", "SELECT", "PRAGMA", "COMMIT"}


def test_a_readers_connection_cannot_write(file):
    with closing(open_database(file)) as database:
        migrate.upgrade(database)
        with pytest.raises(OperationalError, match="readonly"), database.reading() as connection:
            settings.write(connection, "address", "here")


def test_another_process_has_the_turn_until_it_is_killed(file):
    holding = [sys.executable, "-c", _HOLDING, file]
    with (
        closing(open_database(file)) as database,
        subprocess.Popen(holding, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other,
    ):
        other.stdout.readline()
        assert not is_free(database.write_lock)
        other.kill()
        other.wait()
        assert is_free(database.write_lock)


def test_a_thread_keeps_the_turn_until_it_has_let_go_as_often_as_it_took_it(file):
    turn, rival = WriteLock(file), WriteLock(file)
    with ThreadPoolExecutor(1) as thread:
        assert turn.acquire(0) and turn.acquire(0)
        for is_over in (False, True):
            turn.release()
            assert (thread.submit(is_free, turn).result(), is_free(rival)) == (is_over, is_over)
