"""Files as the bodies of requests."""

from collections.abc import AsyncIterator
from os import PathLike
from pathlib import Path
from typing import TypeVar

import anyio
import msgspec

from campaign.client.http import Http
from campaign.folder import replacing

T = TypeVar("T")
File = str | PathLike[str]

_CHUNK_BYTES = 1024**2


async def send_file(http: Http, path: str, file: File, answer: type[T]) -> T:
    """Its size goes first, so that one which is too large is refused before it is sent."""
    headers = {"Content-Length": b"%d" % (await anyio.Path(file).stat()).st_size}
    async with await anyio.open_file(file, "rb") as source:

        async def chunks() -> AsyncIterator[bytes]:
            while chunk := await source.read(_CHUNK_BYTES):
                yield chunk

        async with http.open("POST", path, content=chunks(), headers=headers) as response:
            return msgspec.json.decode(await response.aread(), type=answer)


async def fetch_file(http: Http, path: str, file: File) -> None:
    with replacing(Path(file)) as draft:
        async with http.open("GET", path) as response, await anyio.open_file(draft, "wb") as target:
            async for chunk in response.aiter_bytes(_CHUNK_BYTES):
                await target.write(chunk)
