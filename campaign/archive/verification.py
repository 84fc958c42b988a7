"""Verifying a campaign: its log, all that is derived from that, and its files."""

from collections.abc import Callable, Iterable, Iterator

from msgspec import Struct
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from campaign.archive.full_replay import FullReplay, check_log
from campaign.archive.jobs import Progress
from campaign.archive.media import BUNDLE, is_intact, stored_parts
from campaign.engine.rulesets import installed
from campaign.history.replay import is_snapshot_of
from campaign.prose import counted
from events.codec import DamagedLog
from events.store import media, postings, queries, snapshots
from events.store.campaigns import Listing
from events.store.log import Log
from events.store.media import StoredFile
from events.world import VaultImported
from projections.evolve import VERSION

_REBUILD = "Every entry is intact, and only what is derived from them is at fault. Run `campaign rebuild`."
_REPAIR = "The facts themselves are damaged, which no rebuild mends. Run `campaign repair`."


class Verdict(Struct, omit_defaults=True):
    """The result of verifying one campaign."""

    id: str
    name: str
    entries: int
    faults: list[str]
    damage: str | None = None
    """What is wrong with the log itself."""


def verify(
    connection: Connection,
    listing: Listing,
    progress: Progress,
    is_whole: Callable[[str, StoredFile], bool] | None = None,
) -> Verdict:
    """Check a campaign's log, derived data and files. `is_whole` checks a file that is kept outside this database."""

    def is_stored_whole(campaign: str, file: StoredFile) -> bool:
        return is_intact(file, stored_parts(connection, campaign, file))

    log = Log(connection, listing.id)
    try:
        faults = [
            *(_stale_results(log, listing, progress) if listing.rules in installed() else _read_through(log, listing)),
            *_damaged_audio(log, listing, progress, is_whole or is_stored_whole),
            *_missing_bundles(log, listing),
        ]
    except DamagedLog as error:
        return Verdict(listing.id, listing.name, listing.head, [f"{error} {_REPAIR}"], str(error))
    return Verdict(listing.id, listing.name, listing.head, faults)


def damage_to(connection: Connection, listing: Listing, progress: Progress) -> str | None:
    """Return what is wrong with a campaign's log itself, which no rebuild can mend, or None."""
    log = Log(connection, listing.id)
    try:
        if listing.rules in installed():
            _replay(log, listing, progress, ())
        else:
            _read_through(log, listing)
    except DamagedLog as error:
        return str(error)
    return None


def _read_through(log: Log, listing: Listing) -> tuple[()]:
    """Check only a log's checksums, since it can't be replayed without its rule set."""
    for _ in log.entries(0, listing.head):
        pass
    log.check_end(listing.head)
    return ()


def damage_to_file(connection: Connection) -> str | None:
    """Return what SQLite's integrity check finds wrong, or None. PostgreSQL looks after its own files."""
    if connection.dialect.name != "sqlite":
        return None
    try:
        finding = str(connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar())
    except DBAPIError as error:
        finding = str(error.orig)
    return None if finding == "ok" else finding.splitlines()[-1]


def _replay(log: Log, listing: Listing, progress: Progress, saved: Iterable[int]) -> tuple[FullReplay, list[int]]:
    """Check and fold a whole log. Return the replay, and the positions of the `saved` snapshots that are wrong."""
    full, unchecked, wrong = FullReplay(log, listing.head), sorted(saved, reverse=True), list[int]()

    def fold_until(until: int) -> None:
        while unchecked and unchecked[-1] <= until:
            full.advance(position := unchecked.pop())
            snapshot = snapshots.latest(log, VERSION, position)
            if snapshot and not is_snapshot_of(full.replay.state, snapshot):
                wrong.append(position)
        full.advance(until)
        progress(f"Replaying {listing.name}", until, listing.head)

    check_log(log, listing.head, fold_until)
    return full, wrong + unchecked[::-1]


def _stale_results(log: Log, listing: Listing, progress: Progress) -> Iterator[str]:
    full, wrong = _replay(log, listing, progress, queries.snapshot_positions(log, VERSION))
    if wrong:
        yield f"The log disagrees with {counted(len(wrong), 'snapshot')}, first at position {wrong[0]}. {_REBUILD}"
    if full.struck != queries.struck_out(log) or full.replay.renamed != log.renamed():
        yield f"The log disagrees with the list of what is undone. {_REBUILD}"
    if not postings.is_sound(log):
        yield f"The search index is damaged. {_REBUILD}"
    if full.replay.state.campaign.name != listing.name:
        yield f"The log disagrees with the name in the list of campaigns. {_REBUILD}"


def _damaged_audio(
    log: Log, listing: Listing, progress: Progress, is_whole: Callable[[str, StoredFile], bool]
) -> Iterator[str]:
    files = media.every(log.connection, listing.id)
    for done, file in enumerate(files):
        progress(f"Reading the audio of {listing.name}", done, len(files))
        if not is_whole(listing.id, file):
            mended = f"The {file.noun} {file.id} is missing or damaged. Upload it again, which mends it."
            yield _lost_pages(file.id) if file.media_type == BUNDLE else mended


def _missing_bundles(log: Log, listing: Listing) -> Iterator[str]:
    events = (event for _, events in queries.holding(log, [VaultImported], listing.head) for event in events)
    named = {id for event in events if isinstance(event, VaultImported) for id in event.files}
    return (_lost_pages(id) for id in sorted(named) if media.find(log.connection, listing.id, id) is None)


def _lost_pages(bundle: str) -> str:
    return f"The file {bundle}, which holds imported pages, is missing or damaged. Import that vault again to mend it."
