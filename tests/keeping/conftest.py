import pytest

from tests.support.server import Server


@pytest.fixture(scope="package", params=["sqlite", "postgresql"])
def server(request, tmp_path_factory):
    """A shared server on each kind of database."""
    settings = {}
    if request.param == "postgresql":
        settings["CAMPAIGN_DATABASE_URL"] = request.getfixturevalue("postgres_cluster").new_database()
    with Server(tmp_path_factory.mktemp("server"), **settings) as server:
        yield server
