import resource

import pytest
from anyio.from_thread import start_blocking_portal

from campaign.server.address import listen
from campaign.server.node import running
from campaign.settings import Settings
from tests.server.watching import megabytes, metric
from tests.support.server import OWNER_TOKEN, Server

_MAPPED_BYTES = 1024**3
_RESIDENT_MEGABYTES = 400
_PROCESSOR_SECONDS = 30


@pytest.fixture(scope="module")
def limited_server(tmp_path_factory):
    if not hasattr(resource, "prlimit"):
        pytest.skip("Only Linux can limit a running process.")
    with Server(tmp_path_factory.mktemp("capped")) as server:
        resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (_MAPPED_BYTES, _MAPPED_BYTES))
        yield server


@pytest.fixture
def capped(limited_server):
    """A server that the kernel stops if a test costs it too much. Processor time doesn't grow on a busy machine."""
    server = limited_server
    allowed = int(metric(server, "process_cpu_seconds_total")) + _PROCESSOR_SECONDS
    resource.prlimit(server.process.pid, resource.RLIMIT_CPU, (allowed, resource.RLIM_INFINITY))
    yield server
    assert megabytes(server, "VmHWM") < _RESIDENT_MEGABYTES


class InProcess(Server):
    """With the default settings, and in this process, so that a test can shorten a deadline or stop a clock."""

    def start(self):
        listener = self.resources.enter_context(listen("127.0.0.1", self.port))
        portal = self.resources.enter_context(start_blocking_portal())
        self.data.mkdir()
        serving = running(Settings(data=self.data, owner_token=OWNER_TOKEN), listener, self.url)
        self.resources.enter_context(portal.wrap_async_context_manager(serving))

    def kill(self):
        """It stops with the rest of the resources."""
