"""A new campaign whose state is another's at one position, with the history up to there."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from random import SystemRandom

from sqlalchemy import Connection

from campaign import clock
from campaign.archive.full_replay import timeline_of
from campaign.archive.jobs import Progress, add_campaign, counting, unwatched
from campaign.archive.media import in_use
from campaign.engine.scene import Scene
from campaign.engine.telling import build_entry
from campaign.history.past import Past
from campaign.history.replay import check_struck, state_at
from campaign.problems import Refused
from campaign.prose import sentence
from campaign.runtime.loaded import no_such_campaign
from campaign.wire.campaigns import NewFork
from campaign.wire.tokens import new_id
from campaign.worker_pool import Workers
from events.entry import Entry
from events.seat import Seat
from events.store import bulk, campaigns, queries
from events.store.bulk import Step
from events.store.campaigns import Listing
from events.store.database import Database
from events.store.log import Log, append
from events.store.media import StoredFile
from events.store.rows import Row
from events.story import CampaignRenamed
from events.timeline import Redone, Undone
from projections.state import State
from projections.timeline import Struck, revise
from projections.views.audience import Audience


def fork(
    database: Database, workers: Workers, by: Seat, new: NewFork, progress: Progress = unwatched
) -> tuple[Seat, str]:
    """Fork a campaign, and return the new game master's seat and token. Play goes on in the original meanwhile."""
    with database.reading() as connection:
        if (original := campaigns.find(connection, by.campaign)) is None:
            raise no_such_campaign()
        log = Log(connection, original.id)
        at = Past(log, original.head, workers).entry(new.at or original.head).position
        struck = timeline_of(fact for fact in check_struck(log, 0) if fact[0] <= at)
        # Not in a worker, whose transaction would see a later log. The snapshots keep this replay short.
        state = state_at(log, at)
        parting = _parting(by, new.name, at, state, then=struck, now=queries.struck_out(log, until=at))
        revise(struck, parting.position, parting.events())
        id = new_id()
        # An undo can change these, so they are read now. The entries and the audio never change.
        settled = [*bulk.copy_derived(connection, original.id, id, at), *bulk.add_struck(id, struck)]
        settled.append(partial(append, rows=[Row.of(id, parting, log.checksum_at(at))]))
        files = in_use(log, at)
    copying = chain(_copying(database, original, id, at, files), settled)
    steps = counting(copying, progress, "Writing the campaign", at // bulk.SHARED_A_STEP + 1)
    try:
        return add_campaign(database, id, state.campaign, steps)
    except bulk.Incomplete:
        with _reading_again(database, original):
            raise Refused("This campaign's log lacks entries, so no fork was made. Run `campaign verify`.") from None


def _parting(by: Seat, name: str, at: int, state: State, *, then: Struck, now: Struck) -> Entry:
    """Return the fork's own first entry, which stands in for the later undos and redos that reached back past it."""
    scene = Scene(state, by, {}, SystemRandom(), clock.now())
    original = state.campaign.name

    def tell(to: Audience) -> str:
        return sentence(f"The story parts from {original}{f' after entry {at}' * to.is_gm}, and goes on as {name}")

    with state.journaling():
        if restored := then.keys() - now.keys():
            scene.record(Redone(positions=tuple(sorted(restored))))
        if undone := [position for position, undo in now.items() if undo > at]:
            scene.record(Undone(positions=tuple(sorted(undone))))
        scene.record(CampaignRenamed(name=name))
        return build_entry(scene, tell, "fork", at + 1)


def _copying(database: Database, original: Listing, id: str, at: int, files: list[StoredFile]) -> Iterator[Step]:
    """Yield the steps that give a fork its entries and files.

    No long read stays open meanwhile: SQLite can't empty its journal during one, and catching up stalls play.
    """
    yield from bulk.share_entries(original.id, id, at)
    for file in files:
        with _reading_again(database, original) as connection:
            yield from bulk.copy_audio(connection, original.id, id, file.id)


@contextmanager
def _reading_again(database: Database, original: Listing) -> Iterator[Connection]:
    with database.reading() as connection:
        if campaigns.find(connection, original.id) is None:
            raise no_such_campaign()
        yield connection
