"""Verifying and rebuilding a campaign, by replaying its log from the first entry and trusting no derived data."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from msgspec import Struct
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from campaign.archive.jobs import Progress
from campaign.archive.media import BUNDLE, is_intact, stored_parts
from campaign.engine.rulesets import installed
from campaign.history.indexing import segments_read
from campaign.history.replay import Replay, state_at, unpack
from campaign.problems import Refused
from campaign.prose import counted
from campaign.wire.campaigns import Rebuilt
from campaign.wire.tokens import new_id
from campaign.worker_pool import Workers
from events import codec
from events.codec import DamagedLog
from events.entry import Entry
from events.store import bulk, campaigns, media, postings, queries, snapshots
from events.store.bulk import Step
from events.store.campaigns import Listing
from events.store.database import Database, in_turns, make_way
from events.store.log import MISSING, Fact, Log
from events.store.media import StoredFile
from events.store.postings import SEGMENT
from events.store.snapshots import Snapshot
from events.story import CampaignCreated, CampaignRenamed
from events.timeline import Redone, Undone
from events.world import VaultImported
from projections.evolve import VERSION, evolve, evolve_all, evolve_while_fitting, may_change_state
from projections.timeline import Struck, revise, revises
from projections.views.entry import renditions_of

FOLD_ERRORS = (LookupError, ValueError, TypeError, AttributeError, AssertionError, ArithmeticError)
"""What a fold raises when its event and the state have nothing to do with each other."""

_SNAPSHOTS_A_STEP = 200
_REBUILD = "Every entry is intact, and only what is derived from them is at fault. Run `campaign rebuild`."
_REPAIR = "The facts themselves are damaged, which no rebuild mends. Run `campaign repair`."


def timeline_at(log: Log, until: int) -> Struck:
    """Return the entries that were undone when the log ended at a position."""
    return timeline_of(queries.revisions(log, 0, until))


def timeline_of(facts: Iterable[Fact]) -> Struck:
    """Fold undos and redos into a map from each undone entry to the undo that struck it out."""
    struck: Struck = {}
    for position, events in facts:
        named = (each for event in events if isinstance(event, Undone | Redone) for each in event.positions)
        if not all(1 < each < position for each in named):
            raise DamagedLog(position, "it undoes or redoes an entry that it can't have")
        revise(struck, position, events)
    return struck


def _told_in_another_history(log: Log, head: int) -> bytearray:
    """Flag, by position, each entry before which something has since been undone or redone, and stays so.

    Only those entries' sentences can need new names.
    """
    turned_at, struck = defaultdict[int, list[int]](list), Struck()
    for position, events in queries.revisions(log, 0, head):
        named = {each for event in events if isinstance(event, Undone | Redone) for each in event.positions}
        was_struck = named & struck.keys()
        revise(struck, position, events)
        for each in was_struck ^ (named & struck.keys()):
            turned_at[each].append(position)
    starts, flags = dict[int, int](), bytearray(head + 1)
    for position, times in turned_at.items():
        bounds = [position, *times] if position in struck else times
        for first, last in zip(bounds[::2], bounds[1::2], strict=True):
            starts[last] = min(first, starts.get(last, first))
    # An earlier release's folds may have given other names than today's.
    for last, first in (*starts.items(), *((each, each) for each in log.renamed(1, head))):
        flags[first : last + 1] = b"\1" * (last + 1 - first)
    return flags


def walk(log: Log, head: int, struck: Struck, replay: Replay) -> Iterator[int]:
    """Check the log and fold it into a new replay, and yield each position.

    Every entry must make sense, undone ones too, since a redo needs them. The entries of an indexed segment were read
    in full when it was indexed, so their checksums are enough to show that they still do.
    """
    if not head:
        raise DamagedLog(1, MISSING)
    may_be_renamed, indexed = _told_in_another_history(log, head), segments_read(log)
    for after in range(0, head, SEGMENT):
        is_unread = after == 0 or after // SEGMENT not in indexed
        for row in log.checked_rows(after, min(after + SEGMENT, head)):
            position = row.position
            if is_unread or may_be_renamed[position]:
                in_force, follows_names = position not in struck, bool(may_be_renamed[position])
                take_in(row.unpacked(), replay, in_force=in_force, follows_names=follows_names)
            elif may_change_state(row.types) and position not in struck:
                try:
                    evolve_all(replay.state, [codec.decode(position, row.types, row.payloads)])
                except FOLD_ERRORS as error:
                    raise _senseless(position, error) from error
            yield position
    log.check_end(head)


def take_in(
    entry: Entry, replay: Replay, *, in_force: bool, must_fit: bool = False, follows_names: bool = True
) -> None:
    """Check an entry, and fold it into a replay if it is `in_force`. Raise `DamagedLog` if it makes no sense."""
    events, fits = entry.events(), True
    if (entry.position == 1) != (CampaignCreated in map(type, events)):
        raise DamagedLog(entry.position, "a campaign's creation is its first entry, and no other")
    try:
        renditions = renditions_of(entry)
        for rendition in (renditions.gm, *renditions.for_players):
            for index in rendition.names_spoken():
                renditions.names[index]  # Raises if the sentence refers to a name that isn't there.
        if in_force and not follows_names:
            evolve(replay.state, events)
        elif in_force:
            with replay.state.journaling():
                if must_fit:
                    fits = evolve_while_fitting(replay.state, events)
                else:
                    evolve(replay.state, events)
                replay.follow_names(entry.position, renditions)
    except FOLD_ERRORS as error:
        raise _senseless(entry.position, error) from error
    if not fits:
        raise DamagedLog(entry.position, "it doesn't fit the entries before it")


def _senseless(position: int, error: Exception) -> DamagedLog:
    return DamagedLog(position, f"it makes no sense after the entries before it ({error!r:.100})")


def replay_afresh(log: Log, head: int, struck: Struck) -> Replay:
    replay = Replay()
    for position in walk(log, head, struck, replay):
        replay.reach(position)
    return replay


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
            for _ in _walk(log, listing, timeline_at(log, listing.head), Replay(), progress):
                pass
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


def _walk(log: Log, listing: Listing, struck: Struck, replay: Replay, progress: Progress) -> Iterator[int]:
    for position in walk(log, listing.head, struck, replay):
        if position % 1000 == 0:
            progress(f"Replaying {listing.name}", position, listing.head)
        yield position


def _stale_results(log: Log, listing: Listing, progress: Progress) -> Iterator[str]:
    replay, struck = Replay(), timeline_at(log, listing.head)
    state = replay.state
    saved, wrong = set(queries.snapshot_positions(log, VERSION)), []
    for position in _walk(log, listing, struck, replay, progress):
        if position in saved and (snapshot := snapshots.latest(log, VERSION, position)) and unpack(snapshot) != state:
            wrong.append(position)
    if wrong := wrong + sorted(position for position in saved if position > listing.head):
        yield f"The log disagrees with {counted(len(wrong), 'snapshot')}, first at position {wrong[0]}. {_REBUILD}"
    if struck != queries.struck_out(log) or replay.renamed != log.renamed():
        yield f"The log disagrees with the list of what is undone. {_REBUILD}"
    if not postings.is_sound(log):
        yield f"The search index is damaged. {_REBUILD}"
    if state.campaign.name != listing.name:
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


class _Fresh(Struct):
    head: int
    name: str
    taken: list[Snapshot]
    struck: Struck
    misstruck: bool
    renamed: dict[int, bytes]
    changed: bool


def rebuild(database: Database, workers: Workers, id: str) -> Rebuilt:
    """Replay a campaign's log to replace its snapshots and other derived data, and drop its index. Play goes on."""
    with database.reading() as connection:
        log = Log(connection, id)
        fresh = workers.over(log.head(), log, _work_out)
    for step in _saving(id, fresh):
        with database.locking([id]) as writes:
            writes.also(partial(_require_same_history, id=id, head=fresh.head))
            writes.also(step)
        make_way()
    with database.reading() as connection:
        forgetting = bulk.erase_postings(connection, id)
    in_turns(database, forgetting)
    return Rebuilt(fresh.head, len(fresh.taken), fresh.changed)


def rebuild_within(log: Log) -> None:
    """Rebuild a campaign inside a transaction that has it to itself."""
    for step in _saving(log.campaign, _work_out(log)):
        step(log.connection)
    postings.forget(log)


def _work_out(log: Log) -> _Fresh:
    head = log.head()
    struck = timeline_at(log, head)
    replay = replay_afresh(log, head, struck)
    misstruck = struck != queries.struck_out(log)
    try:
        changed = misstruck or state_at(log, head) != replay.state
    except FOLD_ERRORS:
        changed = True
    return _Fresh(head, replay.state.campaign.name, replay.taken, struck, misstruck, replay.renamed, changed)


def _require_same_history(connection: Connection, id: str, head: int) -> None:
    for entry in Log(connection, id).entries(head):
        if revises(events := entry.events()) or any(isinstance(event, CampaignRenamed) for event in events):
            raise Refused("Someone changed this campaign's history meanwhile, which stopped this. Rebuild it again.")


def _saving(id: str, fresh: _Fresh) -> Iterator[Step]:
    """Yield the steps that save a rebuild, a few snapshots each, so that other campaigns' commits come between.

    The latest are saved with the new epoch, so a rebuild that follows a stopped one still finds the state wrong.
    """

    def replace(connection: Connection, start: int, taken: list[Snapshot]) -> None:
        snapshots.replace_from(Log(connection, id), start, taken, until=taken[-1].position)

    start, left = 0, fresh.taken
    while len(left) > 2 * _SNAPSHOTS_A_STEP:
        taken, left = left[:_SNAPSHOTS_A_STEP], left[_SNAPSHOTS_A_STEP:]
        yield partial(replace, start=start, taken=taken)
        start = taken[-1].position + 1
    yield partial(_save_the_rest, id=id, fresh=fresh, start=start, taken=left)


def _save_the_rest(connection: Connection, id: str, fresh: _Fresh, start: int, taken: list[Snapshot]) -> None:
    log = Log(connection, id)
    snapshots.replace_from(log, start, taken)
    log.rename_from(0, fresh.renamed)
    campaigns.change(connection, id, name=fresh.name)
    if fresh.misstruck:
        bulk.erase_struck(connection, id)
        log.strike(fresh.struck)
    if fresh.changed:
        # Every node then reads the campaign again, and every connection drops the wrong state that it holds.
        campaigns.change(connection, id, epoch=new_id())
