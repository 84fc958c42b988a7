"""Letting go of connections that make no progress."""

import asyncio

_PATIENCE = 6
"""How many sweeps in a row a connection may make no progress before it is aborted."""


class Watched(asyncio.Protocol):
    """A protocol that aborts its connection when the client stops reading, or never finishes a request.

    Closing a transport waits for its buffer to drain, so such a client would keep its connection and buffers for ever.
    """

    transport: asyncio.Transport
    _unsent = _stalled_for = 0

    def resume_writing(self) -> None:
        self._stalled_for = 0
        super().resume_writing()

    def is_owed_a_request(self) -> bool:
        return False

    def sweep(self) -> None:
        """Abort the connection if it has stalled too long.

        Called every few seconds, so it needs no timer of its own.
        """
        before, self._unsent = self._unsent, self.transport.get_write_buffer_size()
        is_stalled = self._unsent >= before if self._unsent else self.is_owed_a_request()
        self._stalled_for = self._stalled_for + 1 if is_stalled else 0
        if self._stalled_for > _PATIENCE:
            self.transport.abort()
