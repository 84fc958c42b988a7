"""Server processes on loopback, and the games that they host."""

import asyncio
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile

import msgspec
import psutil
from attrs import frozen

from benchmarks.figures import Stopwatch
from benchmarks.sockets import Crowd, Socket
from benchmarks.workload import Command, Standing, Workload, require
from tests.support.server import clean_environment, end_backups, free_port

OWNER_TOKEN = "the-owner-of-a-benchmark"
_NODE_FOLDER = Path(__file__).parent / "node"
_JOINING_AT_ONCE = 50


@frozen
class Server:
    port: int
    process: psutil.Process

    @property
    def kibibytes(self) -> float:
        """Its resident memory."""
        return self.process.memory_info().rss / 1024

    @property
    def cpu_seconds(self) -> float:
        """Its own, and those of the processes that it has started."""
        family = [self.process, *self.process.children()]
        return sum(sum(process.cpu_times()[:4]) for process in family)


@contextmanager
def _serving(command: Sequence[str | Path], port: int, environment: Mapping[str, str]) -> Iterator[Server]:
    with TemporaryFile() as output:
        process = psutil.Popen(command, env=clean_environment(**environment), stdout=output, stderr=output)
        try:
            while process.poll() is None and not _listening_on(process):
                time.sleep(0.02)
            output.seek(0)
            require(process.poll() is None, f"The server did not start: {output.read().decode()}")
            require(_listening_on(process) == {("127.0.0.1", port)}, f"{command[1]} listens beyond loopback.")
            yield Server(port, process)
        finally:
            process.kill()
            process.wait()


def _listening_on(process: psutil.Process) -> set[tuple[object, ...]]:
    return {tuple(each.laddr) for each in process.net_connections() if each.status == psutil.CONN_LISTEN}


@contextmanager
def our_server(data: Path, database_url: str = "") -> Iterator[Server]:
    """`campaign serve` with its default settings, but for the rate limit."""
    port = free_port()
    settings = {"CAMPAIGN_DATA": str(data), "CAMPAIGN_OWNER_TOKEN": OWNER_TOKEN, "CAMPAIGN_RATE_LIMIT": "0"}
    if database_url:
        settings["CAMPAIGN_DATABASE_URL"] = database_url
    with _serving([sys.executable, "-m", "campaign", "serve", "--port", str(port)], port, settings) as server:
        yield server
    end_backups(data)


@contextmanager
def node_server(script: str, *arguments: str | Path) -> Iterator[Server]:
    port, opening = free_port(), msgspec.json.encode(Workload().standing).decode()
    command = [_install_node(), _NODE_FOLDER / script, str(port), opening, *arguments]
    with _serving(command, port, {"NODE_ENV": "production"}) as server:
        yield server


@cache
def _install_node() -> Path:
    """The peers, and the release of Node that they need."""
    node = _NODE_FOLDER / "node_modules/node/bin/node"
    if not node.exists():
        subprocess.run(["npm", "install", "--no-package-lock", "--no-audit", "--no-fund"], cwd=_NODE_FOLDER, check=True)
    return node


class Meter(Stopwatch):
    """Also finds how much of one core this process used, and how much the servers did."""

    def __init__(self, servers: Sequence[Server]) -> None:
        self._servers = servers

    def __enter__(self) -> "Meter":
        self._servers_before = sum(server.cpu_seconds for server in self._servers)
        self._client_before = time.process_time()
        super().__enter__()
        return self

    def __exit__(self, *exception: object) -> None:
        super().__exit__()
        client = time.process_time() - self._client_before
        self.server_seconds = sum(server.cpu_seconds for server in self._servers) - self._servers_before
        self.cpu = client / self.seconds, self.server_seconds / self.seconds


class Game(ABC):
    """One new campaign, match or room, at the workload's first standing."""

    crowd: Crowd

    def __init__(self, servers: Sequence[Server], workload: Workload) -> None:
        self.servers, self.workload = servers, workload

    @abstractmethod
    async def join(self, number: int) -> Socket:
        """A table that has its state. The first may send commands."""

    @abstractmethod
    def frame(self, command: Command) -> bytes: ...

    @abstractmethod
    def deliveries_in(self, socket: Socket, message: bytes) -> int:
        """How many commands a message brings news of."""

    @abstractmethod
    async def standing(self) -> Standing:
        """The state, as the first table has it."""

    def frames(self, count: int) -> list[bytes]:
        return [self.frame(command) for command in self.workload.deal(count)]

    @asynccontextmanager
    async def seated(self, tables: int) -> AsyncIterator[Crowd]:
        """Seat the tables, and afterwards check that the game ended in the right state."""
        sockets = [await self.join(0)]
        for start in range(1, tables, _JOINING_AT_ONCE):
            sockets += await asyncio.gather(*map(self.join, range(start, min(start + _JOINING_AT_ONCE, tables))))
        self.crowd = Crowd(sockets, self.deliveries_in)
        try:
            yield self.crowd
            self.workload.check(type(self).__name__, await self.standing())
        finally:
            for socket in sockets:
                socket.transport.abort()
