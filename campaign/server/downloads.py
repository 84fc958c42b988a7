"""Sending a file from a scratch folder: once it is whole, or while it is being written."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack, nullcontext
from pathlib import Path

import anyio
from starlette.responses import FileResponse, Response
from starlette.types import Receive, Scope, Send

from campaign.archive.scratch_space import scratch_folder
from campaign.server.endpoint import Call
from campaign.worker_pool import NEAR
from events.store.log import Log

ZIP = "application/zip"

_CHUNK_BYTES = 256 * 1024
_PAUSE_SECONDS = 0.02


class Download(FileResponse):
    """A response whose file is removed once it has been sent, or its reader has left."""

    def __init__(self, file: Path, name: str, scratch: ExitStack, media_type: str = ZIP) -> None:
        super().__init__(file, media_type=media_type, filename=name)
        self._scratch = scratch

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._scratch:
            await self._send(scope, receive, send)

    async def _send(self, scope: Scope, receive: Receive, send: Send) -> None:
        await super().__call__(scope, receive, send)


class _Growing(Download):
    """A download that is still being written. If that fails, the connection is cut, so no part passes for the whole."""

    def __init__(self, file: Path, name: str, scratch: ExitStack, media_type: str, writing: asyncio.Task[None]) -> None:
        super().__init__(file, name, scratch, media_type)
        self._writing = writing

    async def _send(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await send({"type": "http.response.start", "status": self.status_code, "headers": self.raw_headers})
            async with await anyio.open_file(self.path, "rb") as file:
                while True:
                    is_written = self._writing.done()
                    if chunk := await file.read(_CHUNK_BYTES):
                        await send({"type": "http.response.body", "body": chunk, "more_body": True})
                    elif is_written:
                        break
                    else:
                        await asyncio.wait([self._writing], timeout=_PAUSE_SECONDS)
        finally:
            # The scratch folder must outlast the task that writes into it.
            await asyncio.wait([self._writing])
        if not self._writing.exception():
            await send({"type": "http.response.body"})


async def download_from_the_log(
    call: Call, name: str, media_type: str, write: Callable[[Log, Path], None], *, is_a_copy: bool = False
) -> Response:
    """Answer with the file that `write` makes from the log. This takes the seat's turn, so the endpoint must not.

    For a long log, the file is sent as it is written, and a slow reader doesn't hold up the writing. For a log known to
    be damaged it is written first, since only an answer that hasn't begun can say what went wrong.
    """
    storage, campaign = call.host.storage, call.seat.campaign
    has_begun = asyncio.get_running_loop().create_future()

    def is_long_and_sound(log: Log) -> bool:
        return log.head() > NEAR and not storage.findings.of(campaign)

    async def work() -> None:
        async with call.host.pace.copying(call.sender) if is_a_copy else nullcontext(), call.turn():
            if await storage.read_log(campaign, is_long_and_sound):
                has_begun.set_result(None)
            await storage.read_log(campaign, write, file)

    def log_a_failure(writing: asyncio.Task[None]) -> None:
        if not writing.cancelled() and isinstance(error := writing.exception(), Exception):
            storage.problem_of(error, campaign)

    with ExitStack() as scratch:
        (file := scratch.enter_context(scratch_folder(call.host.settings)) / "download").touch()
        writing = asyncio.create_task(work())
        await asyncio.wait([writing, has_begun], return_when=asyncio.FIRST_COMPLETED)
        if not writing.done():
            writing.add_done_callback(log_a_failure)
            return _Growing(file, name, scratch.pop_all(), media_type, writing)
        writing.result()
        return Download(file, name, scratch.pop_all(), media_type)
