"""Stored audio, pictures and bundles of pages. They are in parts, so that no write or read makes a long transaction."""

from itertools import starmap

from msgspec import Struct, structs
from sqlalchemy import Connection, func, select, update

from events.store.schema import audio, audio_parts, upsert

PART_BYTES = 512 * 1024
"""The size of each part but the last. The stored format depends on it."""


class StoredFile(Struct, frozen=True):
    """A stored file of any kind: audio, a picture or a bundle of pages."""

    id: str
    """A digest of the content, so that a file is stored once, and damage to it shows."""
    media_type: str
    size: int

    @property
    def is_picture(self) -> bool:
        return self.media_type.startswith("image/")

    @property
    def noun(self) -> str:
        return "picture" if self.is_picture else "audio file" if self.media_type.startswith("audio/") else "file"

    @property
    def parts(self) -> range:
        return range(-(-self.size // PART_BYTES))


_READY = select(audio.c.id, audio.c.media_type, audio.c.size).where(audio.c.ready)


def find(connection: Connection, campaign: str, id: str) -> StoredFile | None:
    row = connection.execute(_READY.where(audio.c.campaign == campaign, audio.c.id == id)).first()
    return None if row is None else StoredFile(*row)


def every(connection: Connection, campaign: str) -> list[StoredFile]:
    return list(
        starmap(StoredFile, connection.execute(_READY.where(audio.c.campaign == campaign).order_by(audio.c.id)))
    )


def total_size(connection: Connection) -> int:
    return connection.scalar(select(func.sum(audio.c.size))) or 0


def read_part(connection: Connection, campaign: str, id: str, number: int) -> bytes | None:
    columns = audio_parts.c
    query = select(columns.content).where(columns.campaign == campaign, columns.audio == id, columns.number == number)
    content: bytes | None = connection.scalar(query)
    return content


def picture(connection: Connection, campaign: str, id: str) -> bytes | None:
    if (file := find(connection, campaign, id)) is None or not file.is_picture:
        return None
    return b"".join(read_part(connection, campaign, id, number) or b"" for number in file.parts)


def begin(connection: Connection, campaign: str, file: StoredFile, now: str) -> None:
    """Start storing a file, which counts as absent until `finish`. Two uploads may overlap: they write the same."""
    row = upsert(connection, audio).values(campaign=campaign, created_at=now, ready=False, **structs.asdict(file))
    connection.execute(row.on_conflict_do_update(index_elements=audio.primary_key, set_={"created_at": now}))


def add_part(connection: Connection, campaign: str, id: str, number: int, content: bytes) -> None:
    row = upsert(connection, audio_parts).values(campaign=campaign, audio=id, number=number, content=content)
    replacement = {"content": row.excluded.content}
    connection.execute(row.on_conflict_do_update(index_elements=audio_parts.primary_key, set_=replacement))


def finish(connection: Connection, campaign: str, id: str) -> None:
    connection.execute(update(audio).where(audio.c.campaign == campaign, audio.c.id == id).values(ready=True))


def unfinished(connection: Connection, before: str) -> list[tuple[str, str]]:
    """The campaign and id of each file whose upload began before a time, and never ended."""
    query = select(audio.c.campaign, audio.c.id).where(~audio.c.ready, audio.c.created_at < before)
    return [(campaign, id) for campaign, id in connection.execute(query)]
