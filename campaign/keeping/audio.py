"""Taking in an audio file. Its content says what it is, whatever its name or its sender claims."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO

from campaign import clock
from campaign.problems import Invalid
from events.store import audio
from events.store.audio import PART_BYTES, Audio
from events.store.database import Database

# All that is ever served. A browser runs none of these as a page.
_BEGINNINGS = {
    "audio/ogg": rb"OggS",
    "audio/flac": rb"fLaC",
    "audio/wav": rb"RIFF.{4}WAVE",
    "audio/webm": rb"\x1a\x45\xdf\xa3",
    "audio/mp4": rb".{4}ftyp(?:M4[AB] |mp4[12]|iso[m2-9]|dash|3gp)",
    "audio/aac": rb"\xff[\xf0\xf1\xf8\xf9]",
    "audio/mpeg": rb"ID3[\x02-\x04]|\0*\xff[\xe2\xe3\xf2-\xf5\xfa-\xfd]",
}


def parts_of(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    return iter(partial(file.read, PART_BYTES), b"")


def identify(parts: Iterable[bytes]) -> Audio:
    digest, size, media_type = hashlib.sha256(), 0, None
    for part in parts:
        media_type = media_type or _media_type(part)
        digest.update(part)
        size += len(part)
    if media_type is None:
        raise Invalid("This file is empty. Send the audio file itself as the body.")
    return Audio(digest.hexdigest()[:32], media_type, size)


def _media_type(beginning: bytes) -> str:
    for media_type, pattern in _BEGINNINGS.items():
        if re.match(pattern, beginning, re.DOTALL):
            return media_type
    raise Invalid("This is not audio that browsers play. Save it as MP3, M4A, AAC, Ogg, Opus, FLAC, WAV or WebM.")


def store(database: Database, campaign: str, file: Audio, parts: Iterable[bytes]) -> None:
    """A transaction for each part, so that commands get their turns in between."""
    with database.writing() as connection:
        audio.begin(connection, campaign, file, clock.now())
    for number, part in enumerate(parts):
        with database.writing() as connection:
            audio.add_part(connection, campaign, file.id, number, part)
    with database.writing() as connection:
        audio.finish(connection, campaign, file.id)
