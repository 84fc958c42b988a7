from campaign.history.pages import read_page
from campaign.history.replay import Replay
from campaign.history.sessions import game_session, game_sessions
from campaign.history.workers import Workers
from campaign.problems import Invalid
from campaign.runtime.book import Book
from campaign.runtime.playback import plan
from campaign.server.endpoint import C, Call, endpoint
from campaign.wire.history import GameSessions, LogPage, LogQuery, NewPlayback, StateAt, StateQuery
from events.store import campaigns
from events.store.hold import Hold
from events.store.log import Log
from projections.views.sight import Sight
from projections.views.state import show


@endpoint("GET", C + "/state", "seat")
async def read_state(call: Call, query: StateQuery) -> StateAt:
    """The state as this seat sees it: now, or `at` a position of the story as it now stands."""
    is_gm, storage = call.seat.is_gm, call.host.storage
    if query.at is None:
        return await call.campaign.read(lambda book: StateAt(book.position, show(Sight(book.state, is_gm=is_gm))))
    return await storage.read_log(call.seat.campaign, _past_state, storage.workers, query.at, is_gm)


def _past_state(log: Log, workers: Workers, at: int, is_gm: bool) -> StateAt:
    if at > (head := log.head()):
        raise Invalid(f"`at` is past the end of the log. Use a position from 1 to {head}.", field="at")
    replay = Replay.nearest(log, at)
    state = workers.over(at - replay.position, log, replay.advance, at).state
    return StateAt(at, show(Sight(state, is_gm=is_gm)))


@endpoint("GET", C + "/log", "seat")
async def read_log(call: Call, query: LogQuery) -> LogPage:
    """A page of the log, oldest first: the one that starts `after` a position, or ends `before` one."""
    return LogPage(await call.host.storage.read_log(call.seat.campaign, read_page, call.seat, query))


@endpoint("GET", C + "/sessions", "seat")
async def list_sessions(call: Call) -> GameSessions:
    """The game sessions, with their dates, titles and bounds."""
    return GameSessions(
        await call.host.storage.read_log(call.seat.campaign, lambda log: game_sessions(log, log.head()))
    )


@endpoint("POST", C + "/playback", "gm", status=204)
async def start_playback(call: Call, body: NewPlayback) -> None:
    """Play a game session back to every table, in `playback` frames. The log is not touched."""

    def planned(log: Log) -> bytes:
        return plan(log, game_session(log, log.head(), body.session), body.seconds_per_entry)

    await _set_playback(call, await call.host.storage.read_log(call.seat.campaign, planned))


@endpoint("DELETE", C + "/playback", "gm", status=204)
async def stop_playback(call: Call) -> None:
    """End a playback early."""
    await _set_playback(call, None)


async def _set_playback(call: Call, playback: bytes | None) -> None:
    def save(book: Book, hold: Hold) -> None:
        hold.also(lambda connection: campaigns.change(connection, book.id, playback=playback))

    await call.campaign.change(save)
