"""Which pictures a seat's pages embed, and which a seat may fetch."""

from collections.abc import Iterator

from campaign.history.memorial import memorial
from campaign.wire.history import MemorialQuery
from campaign.world.page_index import Source
from campaign.world.reader import Reader
from events.pictures import PORTRAIT, SHOWING
from events.store.log import END, Log
from projections.views.entry import seen_by


def embedded(reader: Reader, picture: str | None = None) -> Iterator[str]:
    """Yield the file of each picture that this seat sees embedded in its pages, or only those of one `picture`."""
    guide = reader.guide
    for page, reading in reader.readings():
        if reading.files:
            source = Source.of(page.revision, page.writing)
            files = ((link.target, guide.picture(link, source)) for link in reading.files)
            yield from (
                file
                for target, file in files
                if file and picture in (None, file.partition(".")[0])
                if any(link.is_embed for link in reading.live(target, guide.workers))
            )


def is_in_view(reader: Reader, picture: str) -> bool:
    """Whether a picture was shown to this seat, or is in its pages or its memorial."""
    return (
        _was_shown(reader, picture)
        or any(embedded(reader, picture))
        or (_was_a_portrait(reader.log, picture) and _is_in_the_memorial(reader, picture))
    )


def _was_shown(reader: Reader, picture: str) -> bool:
    entries = (entry for entry in reversed(reader.log.landmarks(SHOWING)) if picture.encode() in entry.payloads)
    seen = filter(None, (seen_by(entry, reader.seat) for entry in entries))
    return any(event.get("picture") == picture for entry in seen for event in entry.events)


def _was_a_portrait(log: Log, picture: str) -> bool:
    return any(picture.encode() in entry.payloads for entry in log.landmarks(PORTRAIT))


def _is_in_the_memorial(reader: Reader, picture: str) -> bool:
    everyone = MemorialQuery(everyone=True, limit=END)
    return any(fallen.portrait == picture for fallen in memorial(reader.log, reader.seat, everyone))
