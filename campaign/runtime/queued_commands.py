"""A command on its way to the log."""

from collections.abc import Callable
from hashlib import blake2b

import msgspec
from msgspec import Struct

from campaign.engine.command import Command, parse_command
from campaign.problems import Forbidden, Problem
from campaign.runtime.quotas import Quotas
from events.entry import DIGEST_BYTES, KEY_BYTES, Entry
from events.seat import Seat

Answer = Callable[[Entry | Problem], None]
"""The callback that gets a command's result, once, on the event loop. If it raised, the queue would stop."""

_canonical = msgspec.json.Encoder(order="sorted")


class QueuedCommand(Struct):
    """A queued command, with its sender's seat, its idempotency key and the callback for its answer."""

    seat: Seat
    command: Command
    answer: Answer
    key: bytes | None = None
    """The idempotency key, hashed with its campaign and seat so that one short index holds them all."""
    digest: bytes | None = None
    """A hash of the command, which tells a retry from another command under the same key."""
    quotas: Quotas | None = None
    """The quotas that its events' bytes are charged to, once they are known."""
    insists_on_its_party: bool = False
    """Whether to refuse it if its seat can't look at the chosen party.

    A request names its party each time, but a socket's follows the merges and moves since its hello.
    """
    is_pinned: bool = False
    """Whether it must not follow its seat or characters out of the chosen party, as it may have waited long."""
    ran_long: bool = False
    """Whether it took too long to decide in a shared commit, and was rolled back."""

    @property
    def runs_alone(self) -> bool:
        return self.ran_long or self.command.reads_the_past


def queued_command(seat: Seat, raw: object, key: str | None, answer: Answer) -> QueuedCommand:
    """Parse a command, check that the seat's role may send it, and wrap it for the queue."""
    if seat.role == "viewer":
        raise Forbidden("A viewer only watches. Ask the game master for a player's link.")
    command = raw if isinstance(raw, Command) else parse_command(raw)
    if command.sent_by == "gm" and not seat.is_gm:
        raise Forbidden(f"Only the game master may send `{command.type}`. Ask them.")
    if key is None:
        return QueuedCommand(seat, command, answer)
    scoped_key = f"{seat.campaign}\n{seat.id}\n{key}".encode()
    return QueuedCommand(
        seat, command, answer, _hash(scoped_key)[:KEY_BYTES], _hash(_canonical.encode(raw))[:DIGEST_BYTES]
    )


def _hash(content: bytes) -> bytes:
    return blake2b(content, digest_size=16).digest()
