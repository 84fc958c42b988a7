"""Reading the past: game sessions, undo previews, a value's history, recaps, the book and playback."""

from types import NoneType

from campaign.client.blocking import AsyncTopic, Topic, blocking
from campaign.client.http import File, fetch_file
from campaign.wire.history import (
    BookQuery,
    Fallen,
    GameSession,
    GameSessions,
    Luck,
    LuckQuery,
    Memorial,
    MemorialQuery,
    NewPlayback,
    RecapFormat,
    RecapQuery,
    UndoPreview,
    ValueHistory,
    WhyQuery,
    WorldDay,
    WorldDays,
    WorldOverview,
)


def _own_zone() -> str | None:
    """The name of this machine's time zone, or None if it has none, as when `TZ` holds a bare offset."""
    from tzlocal import get_localzone_name

    try:
        return get_localzone_name()
    except (LookupError, ValueError):
        return None


class AsyncHistory(AsyncTopic):
    async def sessions(self) -> list[GameSession]:
        return (await self._http.call("GET", f"{self._base}/sessions", GameSessions)).sessions

    async def dates(self) -> list[WorldDay]:
        """Where in the log each day in the world begins."""
        return (await self._http.call("GET", f"{self._base}/dates", WorldDays)).days

    async def parties(self) -> WorldOverview:
        """The world at a glance, for a game master: each party, and a timeline of all their game sessions."""
        return await self._http.call("GET", f"{self._base}/parties", WorldOverview)

    async def preview_undo(
        self, *, position: int | None = None, session: int | None = None, after: int | None = None
    ) -> UndoPreview:
        """What an undo would do. It changes nothing."""
        body = {"position": position, "session": session, "after": after}
        return await self._http.call("POST", f"{self._base}/undo-preview", UndoPreview, body=body)

    async def preview_redo(self, *, position: int | None = None) -> UndoPreview:
        """What a redo would bring back. It changes nothing."""
        return await self._http.call("POST", f"{self._base}/redo-preview", UndoPreview, body={"position": position})

    async def why(self, path: str, *, after: int = 0, before: int | None = None, limit: int = 50) -> ValueHistory:
        """The entries that changed a value, such as `characters.mira.hp.current`."""
        return await self._http.call(
            "GET", f"{self._base}/why", ValueHistory, query=WhyQuery(path, before, limit, after)
        )

    async def memorial(self, *, everyone: bool = False, before: int | None = None) -> list[Fallen]:
        query = MemorialQuery(everyone, before)
        return (await self._http.call("GET", f"{self._base}/memorial", Memorial, query=query)).fallen

    async def luck(self, session: int | None = None) -> Luck:
        """How each player's dice have fallen, in one game session or in all."""
        return await self._http.call("GET", f"{self._base}/luck", Luck, query=LuckQuery(session))

    async def recap(
        self, session: int | None = None, *, secrets: bool = False, format: RecapFormat = "markdown"
    ) -> str:
        """A game session's recap, dated in this machine's time zone. A game master gets `secrets` only by asking."""
        query = RecapQuery(session, secrets, format, _own_zone())
        return (await self._http.read(f"{self._base}/recap", query=query)).decode()

    async def export_book(self, file: File, *, world: bool = False) -> None:
        """Save the whole campaign, as the table knows it, as one HTML file. A game master may ask for every party's."""
        await fetch_file(self._http, f"{self._base}/book", file, query=BookQuery(_own_zone(), world))

    async def play_back(self, session: int | None = None, *, seconds_per_entry: float = 3.0) -> None:
        """Show a game session to the party at hand, without touching the log."""
        await self._http.call("POST", f"{self._base}/playback", NoneType, body=NewPlayback(session, seconds_per_entry))

    async def stop_playback(self) -> None:
        await self._http.call("DELETE", f"{self._base}/playback", NoneType)


class History(Topic):
    sessions = blocking(AsyncHistory.sessions)
    dates = blocking(AsyncHistory.dates)
    parties = blocking(AsyncHistory.parties)
    preview_undo = blocking(AsyncHistory.preview_undo)
    preview_redo = blocking(AsyncHistory.preview_redo)
    why = blocking(AsyncHistory.why)
    memorial = blocking(AsyncHistory.memorial)
    luck = blocking(AsyncHistory.luck)
    recap = blocking(AsyncHistory.recap)
    export_book = blocking(AsyncHistory.export_book)
    play_back = blocking(AsyncHistory.play_back)
    stop_playback = blocking(AsyncHistory.stop_playback)
