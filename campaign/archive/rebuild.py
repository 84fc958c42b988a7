"""Rebuilding a campaign's snapshots and other derived data from its log."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from msgspec import Struct
from sqlalchemy import Connection

from campaign.archive.full_replay import FOLD_ERRORS, FullReplay, check_log
from campaign.history.replay import state_at
from campaign.problems import Refused
from campaign.wire.campaigns import Rebuilt
from campaign.wire.tokens import new_id
from campaign.worker_pool import Workers
from events.store import bulk, campaigns, postings, queries, snapshots
from events.store.bulk import Step
from events.store.database import Database, in_turns, make_way
from events.store.log import Log
from events.store.snapshots import Snapshot
from events.story import CampaignRenamed
from projections.timeline import Struck, revises

T = TypeVar("T")

_SNAPSHOTS_A_STEP = 200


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
        head = Log(connection, id).head()

    def over_the_log(job: Callable[[Log, int], T]) -> T:
        with database.reading() as connection:
            return workers.over(head, Log(connection, id), job, head)

    # Checking needs no state, and so goes on beside the fold. Its finding comes first, as it would explain the fold's.
    with ThreadPoolExecutor(1) as thread:
        folding = thread.submit(over_the_log, _work_out)
        over_the_log(check_log)
        fresh = folding.result()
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
    check_log(log, head := log.head())
    for step in _saving(log.campaign, _work_out(log, head)):
        step(log.connection)
    postings.forget(log)


def _work_out(log: Log, head: int) -> _Fresh:
    full = FullReplay(log, head)
    replay, struck = full.replay, full.struck
    while replay.position < head:
        full.advance(min(replay.next_snapshot(), head))
        replay.snapshot_if_due(replay.position)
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
