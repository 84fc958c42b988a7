"""Nodes behind a real PgBouncer, and URLs that name several hosts."""

import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import pytest
from sqlalchemy import make_url

from events.store.backends import open_database
from tests.server.watching import eventually, logged
from tests.support.cast import note
from tests.support.postgres import Cluster, unprivileged
from tests.support.programs import program
from tests.support.server import Server, free_port, reserved_port

psycopg = pytest.importorskip("psycopg", reason="The `postgres` extra is not installed.")


@contextmanager
def pgbouncer(url, **settings):
    """The same database's URL, by way of a PgBouncer that is set as it comes but for `settings`."""
    direct, port = make_url(url), free_port()
    pooled = direct.set(port=port).render_as_string(False)
    settings |= {"listen_addr": "127.0.0.1", "listen_port": port, "unix_socket_dir": "", "auth_file": "users.txt"}

    def is_up():
        assert process.poll() is None
        with suppress(psycopg.OperationalError), psycopg.connect(pooled):
            return True

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        (folder / "users.txt").write_text(f'"{direct.username}" "{direct.password}"\n')
        lines = ["[databases]", f"* = host=127.0.0.1 port={direct.port}", "[pgbouncer]"]
        (folder / "pgbouncer.ini").write_text("\n".join([*lines, *map("{0[0]} = {0[1]}".format, settings.items()), ""]))
        command = [program("pgbouncer", "pgbouncer"), "--quiet", "pgbouncer.ini"]
        with subprocess.Popen(command, cwd=folder, **unprivileged()) as process:
            try:
                eventually(is_up)
                yield pooled
            finally:
                process.kill()


def play_and_read_in_a_crowd(nodes):
    gms = [nodes[number % len(nodes)].new_campaign() for number in range(32)]

    def play(gm):
        tables = [node.sit(gm) for node in nodes]
        for turn in range(8):
            assert tables[turn % len(tables)].command(str(turn), note())["type"] == "done"
            assert len(gm.log()) == turn + 2
        last = gm.do("undo").position
        for table in tables:
            table.reach(last)
        return [table.positions() for table in tables]

    with ThreadPoolExecutor(len(gms)) as threads:
        assert list(threads.map(play, gms)) == [[list(range(2, 11))] * len(nodes)] * len(gms)
    assert {line["level"] for node in nodes for line in logged(node)} == {"info"}


def test_a_busy_node_fits_the_default_pool_of_sessions(postgres, tmp_path):
    with pgbouncer(postgres) as url, Server(tmp_path, CAMPAIGN_DATABASE_URL=url) as node:
        play_and_read_in_a_crowd([node])


def test_two_nodes_share_a_small_pool_of_transactions(postgres, tmp_path):
    with pgbouncer(postgres, pool_mode="transaction", default_pool_size=5) as url, ExitStack() as running:
        settings = {"CAMPAIGN_DATABASE_URL": f"{url}?pool_mode=transaction"}
        play_and_read_in_a_crowd([running.enter_context(Server(tmp_path / name, **settings)) for name in "ab"])


def test_each_pooled_transaction_is_synced_and_leaves_no_setting_behind(postgres_cluster, postgres):
    postgres_cluster.run(f"ALTER DATABASE {make_url(postgres).database} SET synchronous_commit = off")
    with pgbouncer(postgres, pool_mode="transaction", default_pool_size=1) as url:
        with closing(open_database(f"{url}?pool_mode=transaction")) as database, database.writing() as connection:
            assert connection.exec_driver_sql("SHOW synchronous_commit").scalar() == "on"
        assert postgres_cluster.run("SHOW synchronous_commit", url=url) == [("off",)]


def test_a_pool_that_others_have_filled_gets_a_refusal_and_not_a_hang(postgres, tmp_path):
    with (
        pgbouncer(postgres, default_pool_size=20) as url,
        Server(tmp_path, CAMPAIGN_DATABASE_URL=f"{url}?connect_timeout=2") as node,
    ):
        table = node.sit(node.new_campaign())
        with ExitStack() as others:
            for _ in range(20):
                other = others.enter_context(closing(psycopg.connect(url)))
                other.pgconn.send_query(b"SELECT 1")
            # The first command opens the connection on which commits are shared.
            assert table.command("once", note())["problem"]["code"] == "unavailable"
        eventually(lambda: table.command("once", note())["type"] == "done", pause=0.2)
        assert table.positions() == [2]


def test_a_database_that_hangs_behind_a_pooler_gets_a_refusal(tmp_path):
    with (
        Cluster() as cluster,
        pgbouncer(cluster.new_database()) as url,
        Server(tmp_path, CAMPAIGN_DATABASE_URL=f"{url}?connect_timeout=2") as node,
    ):
        table = node.sit(node.new_campaign())
        assert table.command("1", note())["type"] == "done"
        with cluster.hung_for_good():
            assert table.command("2", note())["problem"]["code"] == "unavailable"


def test_a_connection_that_was_closed_while_idle_costs_no_command(postgres_cluster, postgres, tmp_path):
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    with Server(tmp_path, CAMPAIGN_DATABASE_URL=postgres) as node:
        gm = node.new_campaign()
        gm.send(note())
        postgres_cluster.run(f"SELECT pg_terminate_backend(pid, 30000) {others}", url=postgres)
        assert node.ask(gm, "POST", "/commands", json=note()).json()["position"] == 3


@pytest.fixture
def dead():
    with reserved_port() as port:
        yield port


@pytest.mark.parametrize(
    "form",
    [
        "postgresql://{who}@127.0.0.1:{dead},127.0.0.1:{live}/{name}",
        "postgres://{who}@127.0.0.1:{live},127.0.0.1:{dead}/{name}?sslmode=prefer",
        "postgresql://{who}@/{name}?host=127.0.0.1:{dead}&host=127.0.0.1:{live}",
        "postgresql://{who}@/{name}?host=127.0.0.1,127.0.0.1&port={dead},{live}",
    ],
)
def test_a_url_may_name_several_hosts(postgres, form, dead):
    direct = make_url(postgres)
    url = form.format(who=f"{direct.username}:{direct.password}", dead=dead, live=direct.port, name=direct.database)
    with closing(open_database(url)) as database, database.reading() as connection:
        assert connection.exec_driver_sql("SELECT current_database()").scalar() == direct.database


@pytest.mark.parametrize(
    ("url", "password", "hosts", "ports"),
    [
        ("postgresql://anna:a,b@one,two:6432/db", "a,b", "one,two", "5432,6432"),
        ("postgresql://[::1]:1,[::2]:2/db", None, "::1,::2", "1,2"),
        ("postgresql://anna:1,b/c@one/db", "1,b/c", None, None),
        ("postgresql://anna:1,b?c@one/db", "1,b?c", None, None),
    ],
)
def test_a_comma_parts_hosts_but_not_a_password(url, password, hosts, ports):
    from events.store.postgres_connections import read_url

    read = read_url(url)
    assert (read.password, read.query.get("host"), read.query.get("port")) == (password, hosts, ports)
    assert read.query.get("target_session_attrs") == ("read-write" if hosts else None)
