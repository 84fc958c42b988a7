"""A network between a node and its database, on loopback, that can be made to fail."""

import asyncio
from contextlib import ExitStack, suppress

from anyio.from_thread import start_blocking_portal
from sqlalchemy import make_url


class Relay:
    def __init__(self, url):
        self._database = make_url(url)
        self._resources = ExitStack()
        self._flowing = asyncio.Event()
        self._flowing.set()
        self._tasks = set()
        self.commits_to_orphan = 0
        """So many of the next appends are committed, and their connections cut before the node hears of it."""

    def __enter__(self):
        self._portal = self._resources.enter_context(start_blocking_portal())
        self._server = self._portal.call(asyncio.start_server, self._connect, "127.0.0.1", 0)
        self.url = self._database.set(port=self._server.sockets[0].getsockname()[1]).render_as_string(False)
        return self

    def __exit__(self, *exception):
        self._portal.call(self._close)
        self._resources.close()

    def freeze(self):
        """Connections are still accepted, and nothing passes: the database looks hung."""
        self._portal.call(self._flowing.clear)

    def thaw(self):
        self._portal.call(self._flowing.set)

    async def _close(self):
        self._server.close()
        for task in self._tasks:
            task.cancel()

    async def _connect(self, from_node, to_node):
        self._tasks.add(asyncio.current_task())
        with suppress(OSError, asyncio.CancelledError), ExitStack() as ends:
            ends.callback(to_node.close)
            from_database, to_database = await asyncio.open_connection(self._database.host, self._database.port)
            ends.callback(to_database.close)
            directions = [self._carry(from_node, to_database), self._carry(from_database, to_node)]
            tasks = [asyncio.create_task(direction) for direction in directions]
            for task in tasks:
                ends.callback(task.cancel)
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)

    async def _carry(self, reader, writer):
        has_inserted = False
        with suppress(OSError):
            while data := await reader.read(65536):
                await self._flowing.wait()
                # These are the tags with which PostgreSQL reports a finished statement.
                has_inserted = has_inserted or b"INSERT 0 " in data
                if b"C\0\0\0\x0bCOMMIT\0" in data:
                    if has_inserted and self.commits_to_orphan:
                        self.commits_to_orphan -= 1
                        return
                    has_inserted = False
                writer.write(data)
                await writer.drain()
