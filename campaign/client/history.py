"""Reading the state and the past: the log, game sessions, undo previews, recaps, the book and playback."""

from types import NoneType

from campaign.client.http import File, fetch_file
from campaign.client.methods import Methods, asks, async_or_blocking
from campaign.wire import history as wire


def _own_zone() -> str | None:
    """The name of this machine's time zone, or None if it has none, as when `TZ` holds a bare offset."""
    from tzlocal import get_localzone_name

    try:
        return get_localzone_name()
    except (LookupError, ValueError):
        return None


class HistoryMethods(Methods):
    state = asks(wire.StateQuery)
    log = asks(wire.LogQuery, lambda page: page.entries)
    sessions = asks(wire.SessionsQuery, lambda answer: answer.sessions)
    dates = asks(wire.DatesQuery, lambda answer: answer.days)
    parties = asks(wire.OverviewQuery)
    why = asks(wire.WhyQuery)
    memorial = asks(wire.MemorialQuery, lambda answer: answer.fallen)
    luck = asks(wire.LuckQuery)

    @async_or_blocking
    async def preview_undo(
        self, *, position: int | None = None, session: int | None = None, after: int | None = None
    ) -> wire.UndoPreview:
        """What an undo would do. It changes nothing."""
        body = {"position": position, "session": session, "after": after}
        return await self._http.call("POST", f"{self._base}/undo-preview", wire.UndoPreview, body=body)

    @async_or_blocking
    async def preview_redo(self, *, position: int | None = None) -> wire.UndoPreview:
        """What a redo would bring back. It changes nothing."""
        return await self._http.call(
            "POST", f"{self._base}/redo-preview", wire.UndoPreview, body={"position": position}
        )

    @async_or_blocking
    async def recap(
        self, session: int | None = None, *, secrets: bool = False, format: wire.RecapFormat = "markdown"
    ) -> str:
        """A game session's recap, dated in this machine's time zone. A game master gets `secrets` only by asking."""
        query = wire.RecapQuery(session, secrets, format, _own_zone())
        return (await self._http.ask(query)).decode()

    @async_or_blocking
    async def export_book(self, file: File, *, world: bool = False) -> None:
        """Save the whole campaign, as the table knows it, as one HTML file. A game master may ask for every party's."""
        await fetch_file(self._http, wire.BookQuery(_own_zone(), world), file)

    @async_or_blocking
    async def play_back(self, session: int | None = None, *, seconds_per_entry: float = 3.0) -> None:
        """Show a game session to the party at hand, without touching the log."""
        await self._http.call(
            "POST", f"{self._base}/playback", NoneType, body=wire.NewPlayback(session, seconds_per_entry)
        )

    @async_or_blocking
    async def stop_playback(self) -> None:
        await self._http.call("DELETE", f"{self._base}/playback", NoneType)
