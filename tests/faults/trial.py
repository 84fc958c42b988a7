"""What a fault is tried on, and the list of faults."""

from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from random import Random

import psutil
from sqlalchemy import text

from events.store.backends import open_database
from tests.faults.evening import location_of
from tests.server.watching import eventually
from tests.support.postgres import Cluster
from tests.support.server import Server

FAULTS = []
"""Each fault with each database that it applies to. A fault takes a `Trial`, and returns its figures."""


def fault(*databases):
    def declare(function):
        FAULTS.extend((function, database) for database in databases or ("sqlite", "postgres"))
        return function

    return declare


class Trial(ExitStack):
    def __init__(self, folder, database, seed, *, is_long, kills=200):
        super().__init__()
        self.folder, self.database, self.rng, self._is_long = folder, database, Random(seed), is_long
        self.kills, self._nodes = kills, 0

    def size(self, quick, long):
        return long if self._is_long else quick

    @cached_property
    def cluster(self):
        return self.enter_context(Cluster())

    @cached_property
    def url(self):
        return self.cluster.new_database()

    def node(self, url=None, **settings):
        self._nodes += 1
        settings |= {"CAMPAIGN_DATABASE_URL": url or self.url} if self.database == "postgres" else {}
        server = Server(self.folder / f"node{self._nodes}", **settings)
        self.callback(_end_backups, server)
        return self.enter_context(server)


def _end_backups(server):
    """A large automatic backup outlives the server or command that began it, and would go on writing in the folder."""
    errors = str(server.data.resolve() / "backup-errors.txt")

    def is_its_backup(process):
        with suppress(psutil.Error):
            return "backup" in process.cmdline() and any(file.path == errors for file in process.open_files())

    for process in filter(is_its_backup, psutil.process_iter()):
        with suppress(psutil.NoSuchProcess):
            process.kill()
        eventually(lambda process=process: not is_its_backup(process))


@contextmanager
def tampering(server):
    """Run SQL on the database of a server that is stopped."""
    database = open_database(location_of(server))
    with database.writing() as connection:
        yield lambda statement, **values: connection.execute(text(statement), values)
    database.close()
