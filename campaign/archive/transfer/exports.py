"""One campaign as a zip file that any release from now on can read. It holds no token, seat or key."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import msgspec
from msgspec import UNSET, Raw, Struct, UnsetType, structs
from xxhash import xxh3_64_hexdigest

from campaign import clock, zips
from campaign.archive.jobs import Progress, counting, unwatched
from campaign.archive.media import file_name, in_use, is_intact, stored_parts
from campaign.engine.rulesets import installed
from campaign.files import replacing
from campaign.history.throwers import Throwers
from campaign.runtime.loaded import no_such_campaign
from events.entry import split_ids
from events.store import campaigns
from events.store.campaigns import Listing
from events.store.log import Log
from events.store.media import StoredFile

FORMAT = 3
MANIFEST = "campaign.json"
LOG = "log.jsonl"


class Manifest(Struct):
    """An export's table of contents. Its counts are how an import knows that nothing is missing."""

    export_format: int
    name: str
    exported_at: str
    entries: int
    audio: list[StoredFile]
    damaged_audio: list[str] = []
    """The ids of damaged files, which are left out since an import would refuse the whole history over them."""


class Line(Struct):
    """An entry, without what can be worked out again: whether it is undone, and its names after an undo."""

    position: int
    at: str
    kind: str
    types: list[str]
    payloads: Raw
    renditions: Raw = msgspec.field(name="forms")
    about: list[str]
    shown: list[str] | None = None
    checksum: str = ""
    """The line's chained checksum. Format 1 has none."""
    thrower: str | UnsetType = UNSET
    """Whose dice these are, if the sender's name doesn't tell: their seat was renamed, or has a namesake."""

    def checksum_after(self, previous: str) -> str:
        """Return the hash of the line as compact JSON, with the previous line's checksum in the place of its own."""
        return xxh3_64_hexdigest(msgspec.json.encode(structs.replace(self, checksum=previous)))


def write_export(log: Log, file: Path, progress: Progress = unwatched, listing: Listing | None = None) -> Manifest:
    """Write a campaign's export to a file. Give the `listing` for a campaign that is hidden, and can't be looked up."""
    if (listing := listing or campaigns.find(log.connection, log.campaign)) is None:
        raise no_such_campaign()
    manifest = Manifest(FORMAT, listing.name, clock.now(), listing.head, [])
    for each in in_use(log, listing.head):
        if is_intact(each, stored_parts(log.connection, log.campaign, each)):
            manifest.audio.append(each)
        else:
            manifest.damaged_audio.append(each.id)
    with replacing(file) as draft, zips.new_zip(draft) as archive:
        zips.add_json(archive, MANIFEST, manifest)
        lines, encoder = (
            counting(_lines(log, listing.rules), progress, "Writing the log", listing.head),
            msgspec.json.Encoder(),
        )
        zips.add_packed(archive, LOG, iter(lambda: encoder.encode_lines(islice(lines, 250)), b""))
        for each in counting(manifest.audio, progress, "Copying audio and pictures", len(manifest.audio)):
            zips.add_audio(archive, file_name(each), stored_parts(log.connection, log.campaign, each))
    return manifest


def _lines(log: Log, rules: str) -> Iterator[Line]:
    checksum, position, can_decode = "", 0, rules in installed()
    throwers = Throwers()
    for entry in log.entries():
        if can_decode:
            entry.events()  # An export that looks whole and can't be imported is worse than none.
        line = Line(
            position := entry.position,
            entry.at,
            entry.kind,
            entry.types.split(),
            Raw(entry.payloads),
            Raw(entry.renditions),
            split_ids(entry.about),
            None if entry.shown is None else split_ids(entry.shown),
            thrower=throwers.of(entry) or UNSET,
        )
        line.checksum = checksum = line.checksum_after(checksum)
        yield line
    log.check_end(position)
