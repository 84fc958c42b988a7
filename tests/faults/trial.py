"""What a fault is tried on, and the list of faults."""

from contextlib import ExitStack, contextmanager
from functools import cached_property
from random import Random

from sqlalchemy import text

from events.store.backends import open_database
from tests.faults.evening import location_of
from tests.support.postgres import Cluster
from tests.support.server import Server, end_backups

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
        self.callback(end_backups, server.data)
        return self.enter_context(server)


@contextmanager
def tampering(server):
    """Run SQL on the database of a server that is stopped."""
    database = open_database(location_of(server))
    with database.writing() as connection:
        yield lambda statement, **values: connection.execute(text(statement), values)
    database.close()
