"""SQLite's WAL-reset bug, with its timing forced: a commit comes just as a checkpoint has read the journal's header."""

import _sqlite3
import ctypes
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager

import pytest
from sqlalchemy import Pool, event

from events.store import migrate
from events.store.backends import open_database
from events.store.log import Log
from tests.faults.trial import fault
from tests.support.cast import note
from tests.support.table import Table

_Unmap = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_size_t)
_PAUSE_SECONDS = 0.5


class _Vfs(ctypes.Structure):
    """sqlite3_vfs, as far as it is needed."""

    _fields_ = (
        ("numbers", ctypes.c_int * 3),
        ("pointers", ctypes.c_void_p * 16),
        ("set_system_call", ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_char_p, _Unmap)),
    )


@contextmanager
def _interrupting_checkpoints():
    """Yield a list, whose functions are called and removed when SQLite next unmaps a file.

    A checkpoint whose connection has missed a commit unmaps the database just after it reads the header, which is the
    moment that the bug needs.
    """
    if not (find := getattr(ctypes.CDLL(getattr(_sqlite3, "__file__", None)), "sqlite3_vfs_find", None)):
        pytest.skip("This Python hides SQLite's functions.")
    find.restype, interruptions = ctypes.POINTER(_Vfs), []
    vfs, unmap = find(None), _Unmap(("munmap", ctypes.CDLL(None)))

    @_Unmap
    def interrupt(address, size):
        while interruptions:
            interruptions.pop()()
        return unmap(address, size)

    def map_the_file(connection, _record):
        connection.execute("PRAGMA mmap_size = 100000000")

    event.listen(Pool, "connect", map_the_file)
    assert vfs.contents.set_system_call(vfs, b"munmap", interrupt) == 0
    try:
        yield interruptions
    finally:
        vfs.contents.set_system_call(vfs, b"munmap", _Unmap())
        event.remove(Pool, "connect", map_the_file)


@fault("sqlite")
def a_checkpoint_meets_a_commit(trial):
    """The file is open twice, as by a server and a repair. The commit comes from each of them in turn."""
    file, times, answered, racing = trial.folder / "campaigns.sqlite", trial.size(2, 20), [], []

    def play(table, commands):
        answered.extend((table.campaign, table.send(note(f"Note {n}")).position) for n in range(commands))

    with (
        _interrupting_checkpoints() as interruptions,
        closing(open_database(file)) as server,
        closing(open_database(file)) as other,
        ThreadPoolExecutor(1) as thread,
    ):
        migrate.upgrade(server)
        here, there = Table(server), Table(other)
        for turn in range(times):

            def commit_meanwhile(table=(here, there)[turn % 2]):
                racing.append(thread.submit(play, table, 1))
                wait(racing, _PAUSE_SECONDS)

            play(there, 1)
            other.checkpoint()
            # A connection maps the file when it reads what is in neither the journal nor its cache.
            for transaction in (server.reading, server.writing):
                with transaction() as connection:
                    Log(connection, there.campaign).head()
            play(there, trial.rng.randint(30, 60))
            other.checkpoint()
            interruptions.append(commit_meanwhile)
            server.checkpoint()
            assert len(racing) == turn + 1, "The checkpoint was not interrupted."
            racing[-1].result()
            play(there, 80)
            server.checkpoint()
    with closing(open_database(file)) as database, database.reading() as connection:
        logs = (Log(connection, table.campaign) for table in (here, there))
        saved = {(log.campaign, entry.position) for log in logs for entry in log.entries()}
    assert saved >= set(answered), "lost"
    return {"times": times, "commands answered": len(answered)}
