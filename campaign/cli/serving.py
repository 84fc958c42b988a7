"""A server in the foreground: it starts, prints the links to open, and stops on a signal."""

import asyncio
import gc
import logging
import os
import signal
import socket
import sys
import threading
from contextlib import suppress
from importlib import import_module

import segno
from attrs import frozen

from campaign import dice
from campaign.cli.output import say
from campaign.demo import find_demo, stage_demo
from campaign.engine.command import commands
from campaign.folder import RunningServer, announce
from campaign.runtime.host import Host
from campaign.server.logs import log_to_standard_error
from campaign.server.loop import new_event_loop
from campaign.server.node import running
from campaign.settings import Settings
from campaign.wire.tokens import Link

logger = logging.getLogger("campaign.server")

_IMPORTED_ON_USE = ("campaign.world.book", "yaml")
_SECONDS_TO_LEAVE = 1.0


def allow_many_sockets() -> None:
    """Raise this process's limit on open files. The usual one, 256 or 1,024, would turn connections away."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        # macOS reports no ceiling, and refuses more than this.
        wanted = 10_240 if most == resource.RLIM_INFINITY else most
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, wanted), most))


def _tune_for_latency() -> None:
    """Warm up imports, and tune the garbage collector and thread switching. Only for a dedicated server process."""
    # Otherwise the first command imports them all, and the first roll builds the parser, while every connection waits.
    commands()
    for name in _IMPORTED_ON_USE:
        import_module(name)
    dice.parse("1d6")
    # The modules are here for good, so the collector need never pause over them.
    gc.collect()
    gc.freeze()
    # Writing to all connections makes many objects and little garbage. By default the collector runs every 700.
    gc.set_threshold(10_000, 2, 2)
    # A commit needs the GIL a dozen times, and would wait 5 ms for each behind a thread that is busy.
    sys.setswitchinterval(0.0001)


@frozen
class Serving:
    """One run of `campaign serve`, on a socket that is already listening."""

    settings: Settings
    listener: socket.socket
    address: str
    local_address: str
    demo: bool
    lan: bool

    def run(self) -> None:
        log_to_standard_error()
        allow_many_sockets()
        _tune_for_latency()
        with asyncio.Runner(loop_factory=new_event_loop) as runner:
            runner.run(self._serve())
        # All is saved and closed, but Python would still wait for long reads, whose answers nobody will get.
        leaving = threading.Timer(_SECONDS_TO_LEAVE, os._exit, [0])
        leaving.daemon = True
        leaving.start()

    async def _serve(self) -> None:
        stop, loop = asyncio.Event(), asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        async with running(self.settings, self.listener, self.address) as host:
            if not self.settings.database_url:
                announce(self.settings.data, RunningServer(self.local_address, host.local_token))
            await self._greet(host)
            logger.info("Serving.", extra={"address": self.address, "node": host.storage.node})
            await stop.wait()
            logger.info("Stopping.")
        logger.info("Stopped.")

    async def _greet(self, host: Host) -> None:
        where = "PostgreSQL" if self.settings.database_url else self.settings.data
        lines = [f"Serving at {self.address}, from {where}. Ctrl+C stops.", "", *await self._owner_lines(host)]
        if self.demo:
            lines += ["", *await self._demo_lines(host)]
        say("\n".join(lines))
        if self.lan:
            say(f"\nPhones on this network open {self.address}, or scan this. Each needs a seat's link to sit down.")
            segno.make(self.address, micro=False).terminal(compact=True)
        sys.stdout.flush()

    async def _owner_lines(self, host: Host) -> list[str]:
        if token := await host.owner.issue_first():
            link = Link(self.address, None, token)
            return ["The owner's link creates campaigns. Keep it: only its hash is stored.", f"  {link}"]
        if sys.stdout.isatty():
            return ["An owner's link, good until this server stops:", f"  {Link(self.address, None, host.local_token)}"]
        if self.settings.owner_token:
            return [f"The owner opens {self.address}/# followed by their token."]
        return ["If the owner's link is lost, `campaign owner` makes a new one."]

    async def _demo_lines(self, host: Host) -> list[str]:
        if campaign := await find_demo(host):
            link = Link(self.address, campaign, host.local_token)
            return ["The demo is as you left it, and its links still work. To open it and make more:", f"  {link}"]
        lines = []
        for name, seats in (await stage_demo(host)).items():
            lines.append(f"The demo campaign {name}. Open these side by side:")
            lines += (f"  {seat.name:<16}{Link(self.address, seat.campaign, token)}" for seat, token in seats)
        return lines
