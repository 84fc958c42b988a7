"""Encoding and decoding an entry's events, which are stored as a line of names and a JSON array of payloads."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from operator import call
from types import GenericAlias

import msgspec

from events.catalog import Event, as_latest, catalog, stored_name

Decode = Callable[[bytes], Sequence[Event]]


class DamagedLog(Exception):
    """Raised for an entry that can't be read. Nothing after that entry can be trusted, so it is never skipped."""

    def __init__(self, position: int, cause: str) -> None:
        super().__init__(position, cause)
        self.position, self.cause = position, cause

    def __str__(self) -> str:
        return f"The entry at position {self.position} can't be read: {self.cause}."


def encode(events: Sequence[Event]) -> tuple[str, bytes]:
    return join(events, list(map(payload_of, events)))


def payload_of(event: Event) -> bytes:
    """Encode an event as JSON, with its fields sorted by name. Nested values keep their own order."""
    return msgspec.json.encode(_field_order(type(event)) | event.fields())


def join(events: Sequence[Event], payloads: Sequence[bytes]) -> tuple[str, bytes]:
    """The stored line of names and array of payloads, from events whose payloads are already encoded."""
    return " ".join(map(stored_name, map(type, events))), b"[%b]" % b",".join(payloads)


@cache
def _field_order(kind: type[Event]) -> dict[str, None]:
    return dict.fromkeys(sorted(kind.__struct_fields__))


def decode(position: int, types: str | bytes, payloads: bytes) -> Sequence[Event]:
    """Read an entry's events, each as its latest version."""
    try:
        return _decoder(types)(payloads)
    except (ValueError, TypeError) as error:
        raise DamagedLog(position, str(error)) from error


def decode_many(
    positions: Sequence[int], types: Iterable[bytes], payloads: Iterable[bytes]
) -> Iterator[tuple[int, Sequence[Event]]]:
    """Decode entries for a replay, with no Python call for each, and lazily, to spare the garbage collector."""
    unread = iter(positions)
    try:
        yield from zip(unread, map(call, map(_decoder, types), payloads), strict=True)
    except (ValueError, TypeError) as error:
        raise DamagedLog(positions[-len(list(unread)) - 1], str(error)) from error


@lru_cache(maxsize=1024)
def _decoder(types: str | bytes) -> Decode:
    """A decoder that reads and upcasts a whole entry in one call. It is cached, since few lines of names recur."""
    names = (types if isinstance(types, str) else types.decode()).split()
    if unknown := set(names) - catalog().keys():
        raise ValueError(f"this release knows no event {min(unknown)}")
    kinds = tuple(catalog()[name] for name in names)
    read: Decode = msgspec.json.Decoder(GenericAlias(tuple, kinds)).decode
    if all(kind.upcast is Event.upcast for kind in kinds):
        return read
    return lambda payloads: as_latest(read(payloads))
