import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from events.store import migrate
from events.store.backends import open_database

pytest.register_assert_rewrite("tests.support")

from tests.support.postgres import Cluster  # noqa: E402
from tests.support.server import Server  # noqa: E402
from tests.support.table import Table  # noqa: E402

pytest_plugins = ["pytester", "tests.support.selection"]


def pytest_addoption(parser):
    parser.addoption("--fail-on-skip", action="store_true", help="For machines that should have all that tests need.")
    parser.addoption("--every-control", action="store_true", help="Try all in Firefox and WebKit, as in Chromium.")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--fail-on-skip") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def migrated_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("migrated") / "campaigns.sqlite"
    database = open_database(file)
    migrate.upgrade(database)
    database.close()
    return file


@pytest.fixture
def database(migrated_file, tmp_path):
    database = open_database(shutil.copy(migrated_file, tmp_path / "table.sqlite"))
    yield database
    database.close()


@pytest.fixture
def table(database):
    """A new Era campaign. Whatever a test does to it, the log alone must give the same state."""
    table = Table(database)
    yield table
    assert table.replayed() == table.loaded.state
    table.workers.close()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server for all the tests that need nothing but a campaign of their own."""
    with Server(tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture
def own_server(tmp_path):
    """A server that a test may kill, or fill."""
    with Server(tmp_path) as server:
        yield server


@pytest.fixture
def gm(server):
    """The game master's client, in a new campaign on the shared server."""
    return server.new_campaign()


@pytest.fixture(scope="session")
def with_stress(tmp_path_factory):
    """The environment of a process for which the rule set in examples/ is installed."""
    folder, example = tmp_path_factory.mktemp("installed"), Path(__file__).parents[1] / "examples/stress"
    install = ["pip", "install", "--quiet", "--no-index", "--no-build-isolation", "--target", folder, example]
    subprocess.run([sys.executable, "-m", *install], check=True)
    return {"PYTHONPATH": os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))}


@pytest.fixture(scope="session")
def postgres_cluster():
    with Cluster() as cluster:
        yield cluster


@pytest.fixture
def postgres(postgres_cluster):
    """The URL of a new, empty database."""
    return postgres_cluster.new_database()


@pytest.fixture(scope="session")
def nodes(postgres_cluster, tmp_path_factory):
    """Two servers on one PostgreSQL database, for tests that need nothing but a campaign of their own."""
    url = postgres_cluster.new_database()
    with (
        Server(tmp_path_factory.mktemp("near"), CAMPAIGN_DATABASE_URL=url) as near,
        Server(tmp_path_factory.mktemp("far"), CAMPAIGN_DATABASE_URL=url) as far,
    ):
        yield near, far
