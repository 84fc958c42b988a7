"""Endpoints that read the state and the log, preview undos and moves, and play back a game session."""

from collections.abc import Callable
from itertools import islice
from typing import TypeVar

from campaign.commands.parties import MergeParty, Move
from campaign.commands.timeline import Redo, Undo
from campaign.engine.command import parse_command
from campaign.history.dates import world_days
from campaign.history.luck import luck
from campaign.history.memorial import memorial
from campaign.history.overview import last_doings, summary, timeline
from campaign.history.paging import read_page
from campaign.history.past import Past
from campaign.history.preview import preview
from campaign.history.redoable import redoable
from campaign.history.retired import retired
from campaign.history.sessions import game_session, game_sessions, stays_during
from campaign.history.showings import showings
from campaign.history.why import value_history
from campaign.problems import Invalid
from campaign.runtime.loaded import LoadedCampaign
from campaign.runtime.moves import preview_move
from campaign.runtime.playback import Plan, plan, with_plan
from campaign.server.endpoint import C, Call, endpoint
from campaign.wire.history import (
    GameSessions,
    LogPage,
    LogQuery,
    Luck,
    LuckQuery,
    Memorial,
    MemorialQuery,
    MovePreview,
    NewPlayback,
    OverviewQuery,
    PartySummary,
    PastStateQuery,
    Redoable,
    RedoableQuery,
    RetiredCharacters,
    SessionsQuery,
    Showings,
    StateAt,
    StateQuery,
    UndoPreview,
    ValueHistory,
    WhyQuery,
    WorldDays,
    WorldOverview,
)
from events.seat import MAIN, at_the_table
from events.store import campaigns
from events.store.database import PendingWrites
from projections.parties import name_of
from projections.state import Parties
from projections.views.sight import Sight
from projections.views.state import show

T = TypeVar("T")


@endpoint("GET", C + "/state", "seat")
async def read_state(call: Call, query: PastStateQuery) -> StateAt:
    """The state as this seat sees it: now, or `at` a position of the story as it now stands."""
    if (at := query.at) is None:
        return await call.campaign.read(lambda loaded: StateAt(loaded.position, show(loaded.sight_of(call.seat))))

    def past_state(past: Past) -> StateAt:
        past.require_reached(at)
        state = past.state_for(call.seat, at)
        if call.seat.is_gm and query.of_party and query.of_party in state.parties:
            state = state.of(query.of_party)
        return StateAt(at, show(Sight(state, is_gm=call.seat.is_gm)))

    return await _look_back(call, past_state)


@endpoint("GET", C + "/log", "seat")
async def read_log(call: Call, query: LogQuery) -> LogPage:
    """A page of the log, oldest first: the one that starts `after` a position, or ends `before` one."""
    return await call.host.storage.read_log(call.seat.campaign, read_page, call.seat, query)


@endpoint("GET", C + "/sessions", "seat")
async def list_sessions(call: Call, query: SessionsQuery) -> GameSessions:
    """The game sessions, with their dates, titles and bounds."""
    sessions = await _look_back(call, lambda past: game_sessions(past.log, past.head, call.seat))
    return GameSessions([each for each in sessions if not query.here or stays_during(each, call.seat)])


@endpoint("GET", C + "/dates", "seat")
async def list_dates(call: Call) -> WorldDays:
    """Where in the log each day in the world begins, as the story now stands."""
    return WorldDays(await call.host.storage.read_log(call.seat.campaign, world_days, call.seat))


@endpoint("GET", C + "/parties", "gm")
async def survey_world(call: Call, query: OverviewQuery) -> WorldOverview:
    """Each party with its members, date, open game session and last doings, and a timeline of all game sessions."""

    def look(loaded: LoadedCampaign) -> tuple[list[PartySummary], dict[str, str]]:
        ever = known.ever if (known := loaded.state.find(Parties)) else (MAIN,)
        return list(map(summary, loaded.state.everywhere())), {id: name_of(loaded.state, id) for id in ever}

    def survey(past: Past) -> WorldOverview:
        for party in parties:
            party.last = last_doings(past.log, call.seat, party.id)
        return WorldOverview(parties, timeline(past.log, call.seat, names) if query.timeline else [], names)

    parties, names = await call.campaign.read(look)
    return await _look_back(call, survey)


@endpoint("POST", C + "/move-preview", "gm", accepts="application/json", takes_turn=True)
async def preview_a_move(call: Call) -> MovePreview:
    """The conditions that `form_party`, `join_party` or `merge_party` would end, and the dates that it would move."""
    if not isinstance(move := parse_command(await call.json()), Move | MergeParty):
        raise Invalid("Only `form_party`, `join_party` and `merge_party` have this preview.", field="type")
    return await call.host.storage.read_log(call.seat.campaign, preview_move, call.seat, move)


@endpoint("POST", C + "/undo-preview", "gm", takes_turn=True)
async def preview_undo(call: Call, body: Undo) -> UndoPreview:
    """What an undo with these fields would do. It changes nothing."""
    return await _look_back(call, lambda past: preview(past, body.plan(past), call.seat))


@endpoint("POST", C + "/redo-preview", "gm", takes_turn=True)
async def preview_redo(call: Call, body: Redo) -> UndoPreview:
    """What a redo with these fields would bring back. It changes nothing."""
    return await _look_back(call, lambda past: preview(past, body.plan(past), call.seat))


@endpoint("GET", C + "/redoable", "gm")
async def list_redoable(call: Call, query: RedoableQuery) -> Redoable:
    """Which of the entry at `position` and the undo that struck it out can be redone. By default, the latest undo."""
    return Redoable(await _look_back(call, lambda past: redoable(past, query.position)))


@endpoint("GET", C + "/showings", "seat")
async def list_showings(call: Call, query: StateQuery) -> Showings:
    """The `show` entry that is up on this seat's screen, now or `at` a position. A game master gets every seat's."""
    screens = await call.campaign.read(lambda loaded: {id for id, seat in loaded.seats.items() if not seat.is_gm})
    return Showings(
        await _look_back(call, lambda past: list(showings(past.log, call.seat, screens, query.at or past.head)))
    )


@endpoint("GET", C + "/why", "seat")
async def explain_value(call: Call, query: WhyQuery) -> ValueHistory:
    """The entries that changed the value at a dotted `path` of the state, with what it was before and after each."""
    return await _look_back(call, lambda past: value_history(past, call.seat, query))


@endpoint("GET", C + "/memorial", "seat")
async def read_memorial(call: Call, query: MemorialQuery) -> Memorial:
    """The fallen, in the order of their deaths, with each one's cause, game session, rites and eulogy."""
    return Memorial(await call.host.storage.read_log(call.seat.campaign, memorial, call.seat, query))


@endpoint("GET", C + "/luck", "seat")
async def read_luck(call: Call, query: LuckQuery) -> Luck:
    """For each player and die, the faces that the table saw fall, against what fair dice would give."""

    def count(past: Past) -> Luck:
        session = game_session(past.log, past.head, call.seat, query.session) if query.session else None
        after, until = (session.first - 1, session.last) if session else (0, past.head)
        return luck(past.log, at_the_table(call.seat, session.party if session else None), after, until, past.workers)

    return await _look_back(call, count)


@endpoint("GET", C + "/retired", "seat")
async def list_retired(call: Call) -> RetiredCharacters:
    """The latest 1,000 characters whom this seat saw retire, for `bring_back` and for filtering the log."""

    def in_sight(loaded: LoadedCampaign) -> set[str]:
        if call.seat.is_gm:
            return set(loaded.state.everyone())
        return set(filter(loaded.sight_of(call.seat).sees, loaded.state_for(call.seat).characters))

    present = await call.campaign.read(in_sight)
    return RetiredCharacters(
        await _look_back(call, lambda past: list(islice(retired(past.log, present, call.seat), 1000)))
    )


@endpoint("POST", C + "/playback", "gm", status=204, takes_turn=True)
async def start_playback(call: Call, body: NewPlayback) -> None:
    """Play a game session back to the party at hand, in `playback` frames. The log is not touched."""

    def planned(past: Past) -> Plan:
        return plan(past.log, game_session(past.log, past.head, call.seat, body.session), body.seconds_per_entry)

    await _set_playback(call, await _look_back(call, planned))


@endpoint("DELETE", C + "/playback", "gm", status=204)
async def stop_playback(call: Call) -> None:
    """End a playback early."""
    await _set_playback(call, None)


async def _set_playback(call: Call, plan: Plan | None) -> None:
    def save(loaded: LoadedCampaign, writes: PendingWrites) -> None:
        playback = with_plan(loaded.listing.playback, call.seat.party, plan)
        writes.also(lambda connection: campaigns.change(connection, loaded.id, playback=playback))

    await call.campaign.change(save)


async def _look_back(call: Call, look: Callable[[Past], T]) -> T:
    storage = call.host.storage
    return await storage.read_log(
        call.seat.campaign, lambda log: look(Past(log, log.head(), storage.workers, call.seat.party))
    )
