"""Stored files, which are audio or pictures. The content says what each is, whatever its name or its sender claims."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO

from sqlalchemy import Connection

from campaign import clock
from campaign.problems import Invalid
from events.catalog import catalog
from events.store import media, queries
from events.store.bulk import Step
from events.store.log import Log
from events.store.media import PART_BYTES, StoredFile

# The first bytes of every type that is ever served. A browser runs none of these as a page.
_BEGINNINGS = {
    "image/png": rb"\x89PNG",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8",
    "image/webp": rb"RIFF.{4}WEBP",
    "audio/ogg": rb"OggS",
    "audio/flac": rb"fLaC",
    "audio/wav": rb"RIFF.{4}WAVE",
    "audio/webm": rb"\x1a\x45\xdf\xa3",
    "audio/mp4": rb".{4}ftyp(?:M4[AB] |mp4[12]|iso[m2-9]|dash|3gp)",
    "audio/aac": rb"\xff[\xf0\xf1\xf8\xf9]",
    "audio/mpeg": rb"ID3[\x02-\x04]|\0*\xff[\xe2\xe3\xf2-\xf5\xfa-\xfd]",
}
BUNDLE = "application/json"
"""The media type of a bundle of a vault's texts, which shares the store. Only an import makes one."""
_ENDINGS = {"mpeg": "mp3", "mp4": "m4a", "jpeg": "jpg"}


def parts_of(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    return iter(partial(file.read, PART_BYTES), b"")


def identify(parts: Iterable[bytes], media_type: str | None = None) -> StoredFile:
    """Return a file's id, which is its content's hash, with its size and media type."""
    digest, size = hashlib.sha256(), 0
    for part in parts:
        media_type = media_type or _media_type(part)
        digest.update(part)
        size += len(part)
    if media_type is None:
        raise Invalid("This file is empty. Send the audio file itself as the body.")
    return StoredFile(digest.hexdigest()[:32], media_type, size)


def _media_type(beginning: bytes) -> str:
    for media_type, pattern in _BEGINNINGS.items():
        if re.match(pattern, beginning, re.DOTALL):
            return media_type
    raise not_audio()


def not_audio() -> Invalid:
    return Invalid("This is not audio that browsers play. Save it as MP3, M4A, AAC, Ogg, Opus, FLAC, WAV or WebM.")


def storing(campaign: str, file: StoredFile, parts: Iterable[bytes]) -> Iterator[Step]:
    """Yield the steps that write a file to the store, part by part."""
    yield partial(media.begin, campaign=campaign, file=file, now=clock.now())
    for number, part in enumerate(parts):
        yield partial(media.add_part, campaign=campaign, id=file.id, number=number, content=part)
    yield partial(media.finish, campaign=campaign, id=file.id)


def stored_parts(connection: Connection, campaign: str, file: StoredFile) -> Iterator[bytes]:
    return (media.read_part(connection, campaign, file.id, number) or b"" for number in file.parts)


def is_intact(file: StoredFile, parts: Iterable[bytes]) -> bool:
    try:
        return identify(parts, BUNDLE if file.media_type == BUNDLE else None) == file
    except Invalid:
        return False


def own_name(file: StoredFile) -> str:
    """Return a file's id with an extension, which lets a person open it."""
    subtype = file.media_type.partition("/")[2]
    return f"{file.id}.{_ENDINGS.get(subtype, subtype)}"


def file_name(file: StoredFile) -> str:
    """Return a file's path inside an export or a backup."""
    return f"{'pictures' if file.is_picture else 'audio'}/{own_name(file)}"


def in_use(log: Log, until: int) -> list[StoredFile]:
    """The files that an event names in its field `audio` or its `files`, even an event that is undone."""
    if not (stored := media.every(log.connection, log.campaign)):
        return []
    kinds = [kind for kind in catalog().values() if hasattr(kind, "audio") or hasattr(kind, "files")]
    events = (event for _, events in queries.holding(log, kinds, until) for event in events)
    named = {id for event in events for id in getattr(event, "files", (getattr(event, "audio", None),))}
    return [file for file in stored if file.id in named]
