"""Reading an export to its end, and refusing one that is not sound, with the cause."""

from codecs import BOM_UTF8
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from io import BytesIO
from itertools import filterfalse
from pathlib import Path
from typing import IO, Annotated

import msgspec
from msgspec import Meta, Raw, Struct

from campaign import limits
from campaign.archive.backups import retention
from campaign.archive.full_replay import take_in, timeline_of
from campaign.archive.jobs import Progress, unwatched
from campaign.archive.media import file_name, is_intact, parts_of
from campaign.archive.transfer.exports import FORMAT, LOG, MANIFEST, Line, Manifest
from campaign.engine.rulesets import rule_set_named
from campaign.history.replay import Replay
from campaign.history.throwers import former_seat
from campaign.problems import Invalid, TooLarge
from campaign.wire.campaigns import NewCampaign
from campaign.wire.validation import validate
from campaign.zips import Unpacking, unpacking
from events import codec
from events.catalog import Event
from events.codec import DamagedLog
from events.entry import Entry, id_lines, landmark_of
from events.store import format_1
from events.store.log import MISSING, Fact
from events.store.media import StoredFile
from events.store.rows import CHANGED
from events.store.snapshots import Snapshot
from events.story import CampaignCreated
from events.timeline import Redone, Undone
from projections.state import Campaign
from projections.timeline import Struck

_LONGEST_LINE = 64 * 1024**2
_PAGE_BYTES = 512 * 1024
_GLANCE_BYTES = 16 * 1024
"""The block size when scanning for undos. Most such blocks hold none, and need not be cut into lines."""
_GARBLED = (ValueError, LookupError, RecursionError, OverflowError)
_UNDONE, _REDONE = f'"{Undone.type}.'.encode(), f'"{Redone.type}.'.encode()
_Word = Annotated[str, Meta(pattern=r"^[^\x00-\x1f]+\Z")]


class _Words(Struct):
    """The fields of a line that a row stores between separators, and that must hold no control characters."""

    kind: _Word
    about: list[_Word]
    shown: list[_Word] | None = None


_lines, _words = msgspec.json.Decoder(Line), msgspec.json.Decoder(_Words)


class ValidExport(Struct):
    """What a replay of a sound export gives."""

    campaign: Campaign
    entries: int
    struck: Struck
    renamed: dict[int, bytes]
    taken: list[Snapshot]
    audio: list[StoredFile]


def validate_export(export: Path, progress: Progress = unwatched) -> ValidExport:
    """Validate an export by running `read` and `replay` in one process. An import gives each its own."""
    pages = read(export)
    try:
        return replay(export, pages, progress)
    except Invalid:
        # A later undo that is damaged or missing would explain it, and is then the one to name.
        deque(pages, maxlen=0)
        raise


def read(export: Path) -> Iterator[list[Entry]]:
    """Yield an export's entries a page at a time, with all the checks that need no state."""
    with _opened(export) as (files, manifest), files.open(LOG) as content:
        yield from _pages(content, manifest)
        for each in manifest.audio:
            _check_audio(files, each)


def replay(export: Path, pages: Iterable[list[Entry]], progress: Progress) -> ValidExport:
    """Replay the pages from `read`: scan the export for what is undone, and then check that each entry fits."""
    with _opened(export) as (files, manifest), files.open(LOG) as content:
        played, struck = Replay(), timeline_of(_revisions(content))
        for page in pages:
            progress("Reading the log", min(played.position, manifest.entries), manifest.entries)
            for entry in page:
                take_in(entry, played, in_force=entry.position not in struck, must_fit=True)
                played.snapshot_if_due(entry.position)
        if not played.position:
            raise DamagedLog(1, MISSING)
    validate({"name": played.state.campaign.name}, NewCampaign)
    return ValidExport(played.state.campaign, played.position, struck, played.renamed, played.taken, manifest.audio)


@contextmanager
def _opened(export: Path) -> Iterator[tuple[Unpacking, Manifest]]:
    with unpacking(export, "export") as files:
        if files.size > limits.IMPORT_BYTES:
            raise TooLarge(f"An export may be {limits.IMPORT_BYTES / 1024**3:g} GiB at most, unpacked. Use a backup.")
        try:
            yield files, _read_manifest(files)
        except DamagedLog as error:
            raise Invalid(
                f"This export is damaged, or from a newer release. {error} Use another copy, or upgrade."
            ) from None


def _read_manifest(files: Unpacking) -> Manifest:
    if retention.MANIFEST in files:
        raise Invalid("This is a backup, and not an export. Use `campaign restore` for it.")
    if MANIFEST not in files and LOG not in files:
        raise Invalid(f"This zip is not an export of a campaign: it has no {LOG}. Choose one that Export saved.")
    return files.manifest(MANIFEST, Manifest, "export_format", FORMAT)


def _revisions(content: IO[bytes]) -> Iterator[Fact]:
    """Yield an export's undos and redos. An unreadable line ends the scan, and `read` reports it later."""
    for block in filter(_may_revise, _blocks(content, _GLANCE_BYTES)):
        for text in filter(_may_revise, _lines_in(block)):
            try:
                entry, events = _entry(_line(text))
            except (DamagedLog, *_GARBLED):
                return
            yield entry.position, events


def _may_revise(text: bytes) -> bool:
    return _UNDONE in text or _REDONE in text


def _pages(content: IO[bytes], manifest: Manifest) -> Iterator[list[Entry]]:
    position, previous, count = 0, "", manifest.entries
    for block in _blocks(content, _PAGE_BYTES):
        page = []
        for text in _lines_in(block):
            position += 1
            try:
                line = _line(text)
                if line.position != position:
                    raise DamagedLog(position, f"it is missing, and {LOG} has entry {line.position} in its place")
                if manifest.export_format > 1 or line.checksum:
                    previous = _check(line, previous)
                entry, _ = _entry(line)
            except _GARBLED as error:
                raise DamagedLog(position, f"its line in {LOG} is cut short or garbled ({error})") from None
            if not line.checksum:
                entry.renditions = format_1.convert_renditions(entry)
            page.append(entry)
        if page:
            yield page
    if position != count:
        how = "cut short" if position < count else "added to"
        raise Invalid(f"This export was {how}: its log has {position:,} entries, and not {count:,}. Use another copy.")


def _line(text: bytes) -> Line:
    line = _lines.decode(text)
    words = [line.kind, *line.about, *(line.shown or ())]
    if line.thrower and "\0" in line.thrower:
        raise ValueError("its `thrower` is no name")
    # To match each word would double the time that a line takes, so only a doubtful line is held to the pattern.
    if not (all(words) and "".join(words).isprintable()):
        _words.decode(text)
    return line


def _check(line: Line, previous: str) -> str:
    """Verify and return a line's checksum. Another program may have spaced or escaped the same JSON in its own way."""
    if line.checksum != line.checksum_after(previous):
        line.payloads, line.renditions = _compact(line.payloads), _compact(line.renditions)
        if line.checksum != line.checksum_after(previous):
            raise DamagedLog(line.position, CHANGED)
    return line.checksum


def _compact(json: Raw) -> Raw:
    return Raw(msgspec.json.encode(msgspec.json.decode(json)))


def _blocks(content: IO[bytes], size: int) -> Iterator[bytes]:
    """Yield blocks of whole lines, of about `size` bytes, with line feeds for line ends and no byte order mark."""
    begun = content.read(len(BOM_UTF8)).removeprefix(BOM_UTF8)
    while more := content.read(min(max(size, len(begun)), _LONGEST_LINE - len(begun))):
        block, _, begun = (begun + more).replace(b"\r", b"\n").rpartition(b"\n")
        if len(begun) == _LONGEST_LINE:
            raise TooLarge(f"A line of {LOG} may be {_LONGEST_LINE // 1024**2} MiB at most. Use another copy.")
        yield block
    yield begun


def _lines_in(block: bytes) -> Iterator[bytes]:
    try:
        block.decode()
    except UnicodeError:
        raise Invalid(f"The {LOG} in this export is not UTF-8. Save it as UTF-8, or use another copy.") from None
    return filterfalse(bytes.isspace, BytesIO(block))


def _entry(line: Line) -> tuple[Entry, Sequence[Event]]:
    if (moment := datetime.fromisoformat(line.at)).tzinfo is None:
        raise ValueError("its time has no zone")
    moment.astimezone(UTC)  # It raises for a time that can be stored and not read back.
    position, types, payloads = line.position, " ".join(line.types), bytes(line.payloads)
    events = codec.decode(position, types, payloads)
    if position == 1 and events and isinstance(events[0], CampaignCreated):
        rule_set_named(events[0].rules)
    about, shown = id_lines(line.about), None if line.shown is None else id_lines(line.shown)
    renditions, landmark = bytes(line.renditions), landmark_of(events)
    seat = former_seat(line.thrower) if line.thrower else ""
    return Entry(position, line.at, seat, line.kind, types, payloads, renditions, about, shown, landmark), events


def _check_audio(files: Unpacking, listed: StoredFile) -> None:
    name = file_name(listed)
    with files.open(name) as content:
        if listed.size > limits.AUDIO_BYTES or not is_intact(listed, parts_of(content)):
            raise Invalid(f"The file {name} in this export is damaged. Use another copy.")
