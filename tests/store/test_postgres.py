"""What only a shared database has to do."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from events.seat import Seat
from events.store import campaigns, heads, migrate, presence, seats
from events.store.backends import open_database
from events.store.campaigns import Listing
from tests.server.watching import eventually
from tests.store.test_contract import NOW, append, entry, row


@pytest.fixture
def pair(postgres):
    with closing(open_database(postgres)) as near, closing(open_database(postgres)) as far:
        migrate.upgrade(near)
        with near.writing() as connection:
            for id in ("road", "sea"):
                campaigns.add(connection, Listing(id, id, "era", "epoch", NOW))
        yield near, far


def test_a_lock_keeps_other_nodes_out_of_that_campaign_alone(pair, postgres_cluster):
    near, far = pair

    def head_once_held():
        with far.locking(["road"]) as writes:
            return writes.log("road").head()

    with ThreadPoolExecutor() as threads:
        with near.locking(["road"]) as writes:
            writes.append(row(entry(1), "road"))
            append(far, entry(1), to="sea")
            waiting = threads.submit(head_once_held)
            eventually(lambda: postgres_cluster.run("SELECT 1 FROM pg_locks WHERE NOT granted"))
        assert waiting.result() == 1


def test_a_shared_transaction_locks_the_free_campaigns_and_names_the_held(pair):
    near, far = pair
    with near.locking(["road"]), far.try_locking(["road", "sea", "deleted"]) as (_, held):
        assert set(held) == {"road"}
        with near.try_locking(["sea"]) as (_, held):
            assert set(held) == {"sea"}


def test_a_head_changes_with_the_log_the_listing_and_the_seats(pair):
    def read():
        with pair[0].reading() as connection:
            return heads.read(connection, ["road", "sea", "deleted"])

    seen = [read()]
    for change in (
        lambda connection: append(pair[1], entry(1)),
        lambda connection: campaigns.change(connection, "road", archived=True),
        lambda connection: seats.save(connection, Seat("anna", "road", "Anna", "player")),
        lambda connection: seats.save(connection, Seat("anna", "road", "Anna", "gm")),
    ):
        with pair[1].writing() as connection:
            change(connection)
        seen.append(read())
    assert [len({each[id] for each in seen}) for id in sorted(seen[0])] == [5, 1]


def test_a_node_is_woken_by_the_writes_of_others_to_what_it_watches(pair, postgres_cluster, postgres):
    near, far = pair
    listening = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND query ^@ 'LISTEN' AND state = %s"
    woken = []
    with near.listen(woken.extend):
        eventually(lambda: postgres_cluster.run(listening, ["idle"], url=postgres))
        append(far, entry(1))
        with near.writing() as connection:
            presence.report(connection, near.node, {"road": ["anna"], "sea": ["ben"]})
            presence.report(connection, far.node, {"road": ["cleo"]})
        append(near, entry(2))
        append(far)
        append(far, entry(1), to="sea")
        assert eventually(lambda: woken) == ["sea"]


def test_commits_are_synced_even_where_the_database_is_set_not_to(postgres_cluster, postgres):
    postgres_cluster.run(f"ALTER DATABASE {postgres.rpartition('/')[2]} SET synchronous_commit = off")
    with closing(open_database(postgres)) as database, database.writing() as connection:
        assert connection.exec_driver_sql("SHOW synchronous_commit").scalar() == "on"


def test_the_seats_of_a_node_that_stopped_reporting_are_forgotten(pair):
    with pair[0].writing() as connection:
        presence.report(connection, "dead", {"road": ["anna"]})
        presence.report(connection, "here", {"road": ["ben"], "deleted": ["ben"]})
        assert presence.elsewhere(connection, "here", ["road", "sea"]) == {"road": {"anna"}, "sea": set()}
        connection.exec_driver_sql(f"UPDATE presence SET seen_at = seen_at - {presence.LIFETIME + 1}")
        assert presence.elsewhere(connection, "here", ["road"]) == {"road": set()}
