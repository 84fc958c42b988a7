"""Reading a long log, against `eventsourcing`. Each side has its database open, and nothing of the campaign cached."""

from collections.abc import AsyncIterator, Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.figures import US, Comparison, Sample, Stopwatch, Target, in_turns
from benchmarks.in_process import shown, standing_of
from benchmarks.logs import PEER_CAMPAIGN, Folders, after
from benchmarks.peers.event_sourcing import NAME as PEER
from benchmarks.peers.event_sourcing import Campaigns
from benchmarks.workload import Workload, require
from campaign.history.past import Past
from campaign.history.replay import Replay
from campaign.runtime.loaded import LoadedCampaign
from campaign.settings import Settings
from campaign.worker_pool import Workers
from events.store import campaigns
from events.store.backends import open_database
from events.store.log import Log
from projections.state import State

# Both sides take a snapshot every 100 entries, so an average campaign ends 50 past one.
_ENTRIES = 100_050
_OPENING = len(Workload().opening())
_ROUNDS = 9
_CALLS = 200


class Ours:
    def __init__(self, folder: Path) -> None:
        location = Settings(data=folder).location
        self.database, self._workers = open_database(location), Workers(location)
        with self.database.reading() as connection:
            self._id = campaigns.every(connection)[0].id

    def replay(self) -> State:
        with self.database.reading() as connection:
            return Replay().advance(Log(connection, self._id), _ENTRIES).state

    def open(self) -> State:
        with self.database.reading() as connection:
            return LoadedCampaign(connection, self._id, self._workers).state

    def past_state(self, position: int) -> State:
        with self.database.reading() as connection:
            log = Log(connection, self._id)
            return Past(log, log.head(), self._workers).state_at(position)


async def reading(folders: Folders) -> AsyncIterator[Comparison]:
    # The peer's first event holds what takes us an entry for each character and item.
    our_folder = await folders.our_workload(_ENTRIES - 1 - _OPENING)
    peer_file = await folders.peer_workload(_ENTRIES - 1)
    our_end, peer_end = after(_ENTRIES - 1 - _OPENING), after(_ENTRIES - 1)
    ours = Ours(our_folder)
    peer, bare_peer = Campaigns(peer_file, cached=False), Campaigns(peer_file, cached=False, snapshots=False)
    with closing(ours.database), peer, bare_peer:
        require(peer.snapshots and not bare_peer.snapshots, "The peer's snapshots are not as they should be.")
        our_end.check(US, standing_of(ours.replay()))
        our_end.check(US, standing_of(ours.open()))
        peer_end.check(PEER, bare_peer.get(PEER_CAMPAIGN).standing)
        peer_end.check(PEER, peer.get(PEER_CAMPAIGN).standing)
        midway = after(54_300)
        midway.check(US, standing_of(ours.past_state(54_301 + _OPENING)))
        midway.check(PEER, peer.get(PEER_CAMPAIGN, 54_301).standing)

        replays = {US: partial(_rate, ours.replay), PEER: partial(_rate, lambda: bare_peer.get(PEER_CAMPAIGN))}
        samples = await in_turns(replays, _ROUNDS)
        floor, goal = Target.floor(PEER, rate=3.10), Target(PEER, at_least=3)
        yield Comparison("Full replay of 100,000 entries", "entries a second", samples, floor, goal)

        openings = {
            US: partial(_time, lambda _: ours.open()),
            PEER: partial(_time, lambda _: peer.get(PEER_CAMPAIGN)),
        }
        samples = await in_turns(openings, _ROUNDS)
        yield Comparison("Opening a campaign of 100,000 entries", "ms", samples, Target(PEER, at_most=1))

        pasts = {
            US: partial(_time, lambda position: shown(ours.past_state(position))),
            PEER: partial(_time, partial(peer.get, PEER_CAMPAIGN)),
            f"{US}, before filtering": partial(_time, ours.past_state),
        }
        samples = await in_turns(pasts, _ROUNDS)
        target, goal = Target(PEER, at_most=1.3), Target(PEER, at_most=1)
        yield Comparison("Its state at a random position", "ms", samples, target, goal)

    sizes = {US: [_bytes_each(our_folder)], PEER: [_bytes_each(peer_file.parent)], "The goal": [Sample(350)]}
    floor, goal = Target.floor("The goal", cost=346 / 350), Target("The goal", at_most=1)
    yield Comparison("On disk, with indexes and snapshots", "bytes an entry", sizes, floor, goal)


async def _rate(replay: Callable[[], object]) -> Sample:
    with Stopwatch() as watch:
        replay()
    return Sample(_ENTRIES / watch.seconds)


async def _time(call: Callable[[int], object]) -> Sample:
    times = []
    for position in Random(1).sample(range(1, _ENTRIES), _CALLS):
        with Stopwatch() as watch:
            call(position)
        times.append(watch.milliseconds)
    return Sample(median(times))


def _bytes_each(folder: Path) -> Sample:
    return Sample(sum(file.stat().st_size for file in folder.glob("*.sqlite*")) / _ENTRIES)
