import pytest


@pytest.fixture(params=["sqlite", "postgres"])
def server(request, server):
    """The protocol is the same on both databases."""
    return server if request.param == "sqlite" else request.getfixturevalue("nodes")[0]
