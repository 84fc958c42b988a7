""" "Previously on...": one game session shown to one party's table, step by step, with the log untouched.

Only the plans are stored. Each node works out the current step from the clock, so all nodes keep time together.
"""

import asyncio
import time
from collections.abc import Callable
from functools import cache, partial

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from campaign.history.replay import state_at
from campaign.runtime.broadcasts import encode
from campaign.runtime.storage import Storage, as_problem
from campaign.wire.frames import PlaybackFrame
from campaign.wire.history import GameSession
from events.seat import Seat, table_of
from events.store.log import EntryFilter, Log
from projections.timeline import is_action
from projections.views.entry import is_of, seen_by
from projections.views.sight import Sight
from projections.views.state import show


class Plan(Struct):
    """A stored playback: the entries of a game session to show, when it began, and at what pace."""

    session: int
    party: str
    """The party that played the game session."""
    positions: list[int]
    started_at: float
    seconds_per_entry: float

    def steps_for(self, seat: Seat) -> tuple[int, ...]:
        """Return the steps that a seat is shown: for a player, only those that they were there for."""
        steps = enumerate(self.positions)
        return tuple(step for step, position in steps if seat.is_gm or seat.standpoint.was_at(self.party, position))


def plans_in(stored: bytes | None) -> dict[str, Plan]:
    """Decode a campaign's stored plans, keyed by the party that watches."""
    return msgspec.json.decode(stored, type=dict[str, Plan]) if stored else {}


def with_plan(stored: bytes | None, party: str, plan: Plan | None) -> bytes | None:
    """Return the stored plans with one party's replaced, or removed if `plan` is None."""
    plans = {id: each for id, each in (plans_in(stored) | {party: plan}).items() if each}
    return msgspec.json.encode(plans) if plans else None


def plan(log: Log, session: GameSession, seconds_per_entry: float) -> Plan:
    """Plan a game session's playback. Game masters get the table's version too, as their screen may be on the wall."""
    entries = log.entries(session.first - 1, session.last, entry_filter=EntryFilter(in_force=True, shown_to_table=True))
    table, own = table_of(session.party), filter(partial(is_of, session.party), entries)
    positions = [entry.position for entry in own if is_action(entry) and seen_by(entry, table)]
    return Plan(session.number, session.party, positions, time.time(), seconds_per_entry)


def _step_now(plan: Plan) -> int:
    """Return the step that is due. The first lasts at least a second, as the plan takes a moment to reach a node."""
    elapsed = time.time() - plan.started_at
    return 0 if elapsed < 1 else int(elapsed / plan.seconds_per_entry)


async def current_frame(storage: Storage, seat: Seat, plan: Plan | None) -> str | None:
    """Return the current step's frame, so that a connection that joins midway doesn't show the present meanwhile."""
    if plan is None or (step := _step_now(plan)) not in (theirs := plan.steps_for(seat)):
        return None
    return numbered(await storage.read_log(seat.campaign, frame_of, plan, step), step, theirs)


async def play_back(
    storage: Storage, campaign: str, plan: Plan, send: Callable[[Callable[[Seat], str | None]], None]
) -> None:
    """Send a plan's steps on time, and then its end. For each, `send` gets a function from a seat to its frame."""
    first, steps_for = _step_now(plan), cache(plan.steps_for)
    if first >= len(plan.positions):
        return

    def for_each_seat(frame: PlaybackFrame | None, step: int) -> Callable[[Seat], str | None]:
        encoded = cache(partial(numbered, frame, step))
        return lambda seat: encoded(steps_for(seat))

    try:
        for step in range(first, len(plan.positions)):
            send(for_each_seat(await storage.read_log(campaign, frame_of, plan, step), step))
            await asyncio.sleep(max(0, plan.started_at + (step + 1) * plan.seconds_per_entry - time.time()))
    except Exception as error:
        as_problem(error)
    finally:
        end = encode(PlaybackFrame(plan.session))
        send(lambda seat: end if steps_for(seat) else None)


def frame_of(log: Log, plan: Plan, step: int) -> PlaybackFrame | None:
    """Return a step's entry and state as the table saw them, or None if the entry has been undone."""
    entry = log.entry(plan.positions[step])
    if entry is None or entry.undone_by is not None:
        return None
    state, seen = state_at(log, entry.position).of(plan.party), seen_by(entry, table_of(plan.party))
    return PlaybackFrame(plan.session, step + 1, len(plan.positions), seen, show(Sight(state, is_gm=False)))


def numbered(frame: PlaybackFrame | None, step: int, theirs: tuple[int, ...]) -> str | None:
    """Encode a step, numbered among a seat's own steps so that the seat can't count those that it missed."""
    if frame is None or step not in theirs:
        return None
    return encode(replace(frame, step=theirs.index(step) + 1, steps=len(theirs)))
