"""Endpoints that read the state and the log, preview undos and moves, and play back a game session."""

from collections.abc import Callable
from itertools import islice
from typing import TypeVar

from campaign.commands.parties import MergeParty, Move
from campaign.commands.undo import Redo, Undo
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
from campaign.server.endpoint import Call, answers, endpoint
from campaign.wire import history as wire
from campaign.wire.query import C
from events.seat import MAIN, at_the_table
from events.store import campaigns
from events.store.database import PendingWrites
from projections.parties import name_of
from projections.state import Parties
from projections.views.sight import Sight
from projections.views.state import show

T = TypeVar("T")


@answers(wire.StateQuery)
async def read_state(call: Call, query: wire.StateQuery) -> wire.StateAt:
    if (at := query.at) is None:
        return await call.campaign.read(lambda loaded: wire.StateAt(loaded.position, show(loaded.sight_of(call.seat))))

    def past_state(past: Past) -> wire.StateAt:
        past.require_reached(at)
        state = past.state_for(call.seat, at)
        if call.seat.is_gm and query.of_party and query.of_party in state.parties:
            state = state.of(query.of_party)
        return wire.StateAt(at, show(Sight(state, is_gm=call.seat.is_gm)))

    return await _look_back(call, past_state)


@answers(wire.LogQuery)
async def read_log(call: Call, query: wire.LogQuery) -> wire.LogPage:
    return await call.host.storage.read_log(call.seat.campaign, read_page, call.seat, query)


@answers(wire.SessionsQuery)
async def list_sessions(call: Call, query: wire.SessionsQuery) -> wire.GameSessions:
    sessions = await _look_back(call, lambda past: game_sessions(past.log, past.head, call.seat))
    return wire.GameSessions([each for each in sessions if not query.here or stays_during(each, call.seat)])


@answers(wire.DatesQuery)
async def list_dates(call: Call, query: wire.DatesQuery) -> wire.WorldDays:
    return await call.host.storage.read_log(call.seat.campaign, world_days, call.seat, query.after)


@answers(wire.OverviewQuery)
async def survey_world(call: Call, query: wire.OverviewQuery) -> wire.WorldOverview:

    def look(loaded: LoadedCampaign) -> tuple[list[wire.PartySummary], dict[str, str]]:
        ever = known.ever if (known := loaded.state.find(Parties)) else (MAIN,)
        return list(map(summary, loaded.state.everywhere())), {id: name_of(loaded.state, id) for id in ever}

    def survey(past: Past) -> wire.WorldOverview:
        for party in parties:
            party.last = last_doings(past.log, call.seat, party.id)
        return wire.WorldOverview(parties, timeline(past.log, call.seat, names) if query.timeline else [], names)

    parties, names = await call.campaign.read(look)
    return await _look_back(call, survey)


@endpoint("POST", C + "/move-preview", "gm", accepts="application/json", takes_turn=True)
async def preview_a_move(call: Call) -> wire.MovePreview:
    """The conditions that `form_party`, `join_party` or `merge_party` would end, and the dates that it would move."""
    if not isinstance(move := parse_command(await call.json()), Move | MergeParty):
        raise Invalid("Only `form_party`, `join_party` and `merge_party` have this preview.", field="type")
    return await call.host.storage.read_log(call.seat.campaign, preview_move, call.seat, move)


@endpoint("POST", C + "/undo-preview", "gm", takes_turn=True)
async def preview_undo(call: Call, body: Undo) -> wire.UndoPreview:
    """What an undo with these fields would do. It changes nothing."""
    return await _look_back(call, lambda past: preview(past, body.plan(past), call.seat))


@endpoint("POST", C + "/redo-preview", "gm", takes_turn=True)
async def preview_redo(call: Call, body: Redo) -> wire.UndoPreview:
    """What a redo with these fields would bring back. It changes nothing."""
    return await _look_back(call, lambda past: preview(past, body.plan(past), call.seat))


@answers(wire.RedoableQuery)
async def list_redoable(call: Call, query: wire.RedoableQuery) -> wire.Redoable:
    return wire.Redoable(await _look_back(call, lambda past: redoable(past, query.position)))


@answers(wire.ShowingsQuery)
async def list_showings(call: Call, query: wire.ShowingsQuery) -> wire.Showings:
    screens = await call.campaign.read(lambda loaded: {id for id, seat in loaded.seats.items() if not seat.is_gm})
    return wire.Showings(
        await _look_back(call, lambda past: list(showings(past.log, call.seat, screens, query.at or past.head)))
    )


@answers(wire.WhyQuery)
async def explain_value(call: Call, query: wire.WhyQuery) -> wire.ValueHistory:
    return await _look_back(call, lambda past: value_history(past, call.seat, query))


@answers(wire.MemorialQuery)
async def read_memorial(call: Call, query: wire.MemorialQuery) -> wire.Memorial:
    return wire.Memorial(await call.host.storage.read_log(call.seat.campaign, memorial, call.seat, query))


@answers(wire.LuckQuery)
async def read_luck(call: Call, query: wire.LuckQuery) -> wire.Luck:

    def count(past: Past) -> wire.Luck:
        session = game_session(past.log, past.head, call.seat, query.session) if query.session else None
        after, until = (session.first - 1, session.last) if session else (0, past.head)
        return luck(past.log, at_the_table(call.seat, session.party if session else None), after, until, past.workers)

    return await _look_back(call, count)


@answers(wire.RetiredQuery)
async def list_retired(call: Call) -> wire.RetiredCharacters:

    def in_sight(loaded: LoadedCampaign) -> set[str]:
        if call.seat.is_gm:
            return set(loaded.state.everyone())
        return set(filter(loaded.sight_of(call.seat).sees, loaded.state_for(call.seat).characters))

    present = await call.campaign.read(in_sight)
    return wire.RetiredCharacters(
        await _look_back(call, lambda past: list(islice(retired(past.log, present, call.seat), 1000)))
    )


@endpoint("POST", C + "/playback", "gm", status=204, takes_turn=True)
async def start_playback(call: Call, body: wire.NewPlayback) -> None:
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
