""" "Previously on...": one game session shown to everyone connected, step by step, with the log untouched.

Only the plan is stored. Each node works out the current step from the clock, so all nodes keep time together.
"""

import asyncio
import time
from collections.abc import Callable

import msgspec
from msgspec import Struct

from campaign.history.replay import state_at
from campaign.runtime.broadcasts import ANYONE, encode
from campaign.runtime.storage import Storage, as_problem
from campaign.wire.frames import PlaybackFrame
from campaign.wire.history import GameSession
from events.store.log import Log, Narrowing
from projections.timeline import is_action
from projections.views.entry import seen_by
from projections.views.sight import Sight
from projections.views.state import show


class Plan(Struct):
    session: int
    positions: list[int]
    started_at: float
    seconds_per_entry: float


def plan(log: Log, session: GameSession, seconds_per_entry: float) -> bytes:
    """Everyone gets the table's version, game masters too, whose screen may be the one on the wall."""
    entries = log.entries(session.first - 1, session.last, narrowing=Narrowing(in_force=True, shown_to_table=True))
    positions = [entry.position for entry in entries if is_action(entry) and seen_by(entry, ANYONE)]
    return msgspec.json.encode(Plan(session.number, positions, time.time(), seconds_per_entry))


def _step_now(plan: Plan) -> int:
    """The first second is the first step's, however quick the pace, since the plan takes a moment to reach a node."""
    elapsed = time.time() - plan.started_at
    return 0 if elapsed < 1 else int(elapsed / plan.seconds_per_entry)


async def current_frame(storage: Storage, campaign: str, stored: bytes | None) -> str | None:
    """For a connection that joins in the middle, and must not show the present until the next step."""
    plan = msgspec.json.decode(stored, type=Plan) if stored else None
    if plan is None or (step := _step_now(plan)) >= len(plan.positions):
        return None
    return await storage.read_log(campaign, _frame, plan, step)


async def play_back(storage: Storage, campaign: str, stored: bytes, broadcast: Callable[[str], None]) -> None:
    plan = msgspec.json.decode(stored, type=Plan)
    first = _step_now(plan)
    if first >= len(plan.positions):
        return
    try:
        for step in range(first, len(plan.positions)):
            if frame := await storage.read_log(campaign, _frame, plan, step):
                broadcast(frame)
            await asyncio.sleep(max(0, plan.started_at + (step + 1) * plan.seconds_per_entry - time.time()))
    except Exception as error:
        as_problem(error)
    finally:
        broadcast(encode(PlaybackFrame(plan.session)))


def _frame(log: Log, plan: Plan, step: int) -> str | None:
    entry = log.entry(plan.positions[step])
    if entry is None or entry.undone_by is not None:
        return None
    state = show(Sight(state_at(log, entry.position), is_gm=False))
    return encode(PlaybackFrame(plan.session, step + 1, len(plan.positions), seen_by(entry, ANYONE), state))
