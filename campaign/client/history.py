"""Looking back."""

from types import NoneType

from campaign.client.blocking import blocking
from campaign.client.topic import AsyncTopic, Topic
from campaign.wire.history import GameSession, GameSessions, NewPlayback


class AsyncHistory(AsyncTopic):
    async def sessions(self) -> list[GameSession]:
        return (await self._http.call("GET", f"{self._base}/sessions", GameSessions)).sessions

    async def play_back(self, session: int | None = None, *, seconds_per_entry: float = 3.0) -> None:
        """Show a game session to every table, without touching the log."""
        await self._http.call("POST", f"{self._base}/playback", NoneType, body=NewPlayback(session, seconds_per_entry))

    async def stop_playback(self) -> None:
        await self._http.call("DELETE", f"{self._base}/playback", NoneType)


class History(Topic):
    sessions = blocking(AsyncHistory.sessions)
    play_back = blocking(AsyncHistory.play_back)
    stop_playback = blocking(AsyncHistory.stop_playback)
