"""A command on its way to the log."""

from collections.abc import Callable
from hashlib import blake2b

import msgspec
from msgspec import Struct

from campaign.engine.command import Command, parse_command
from campaign.problems import Forbidden, Problem
from campaign.runtime.quotas import Shares
from events.entry import DIGEST_BYTES, KEY_BYTES, Entry
from events.seat import Seat

Answer = Callable[[Entry | Problem], None]
"""Called once, on the event loop. It must not raise, or the campaign's queue would stop."""

_canonical = msgspec.json.Encoder(order="sorted")


class Order(Struct):
    seat: Seat
    command: Command
    answer: Answer
    key: bytes | None = None
    """The idempotency key, hashed with its campaign and seat so that one short index holds them all."""
    digest: bytes | None = None
    """A hash of the command, which tells a retry from another command under the same key."""
    shares: Shares | None = None
    """What its bytes are charged to, once they are known."""
    insists_on_its_party: bool = False
    """A request names its party each time. A socket's follows the merges and moves since its hello."""
    is_pinned: bool = False
    """It may have waited for a long while, and must not follow its seat or its characters out of the chosen party."""
    ran_long: bool = False
    """Whether it was taken back out of a shared commit."""

    @property
    def runs_alone(self) -> bool:
        return self.ran_long or self.command.reads_the_past


def order_for(seat: Seat, raw: object, key: str | None, answer: Answer) -> Order:
    if seat.role == "viewer":
        raise Forbidden("A viewer only watches. Ask the game master for a player's link.")
    command = raw if isinstance(raw, Command) else parse_command(raw)
    if command.sent_by == "gm" and not seat.is_gm:
        raise Forbidden(f"Only the game master may send `{command.type}`. Ask them.")
    if key is None:
        return Order(seat, command, answer)
    scoped_key = f"{seat.campaign}\n{seat.id}\n{key}".encode()
    return Order(seat, command, answer, _hash(scoped_key)[:KEY_BYTES], _hash(_canonical.encode(raw))[:DIGEST_BYTES])


def _hash(content: bytes) -> bytes:
    return blake2b(content, digest_size=16).digest()
