"""Asking the server for the exact odds of a command."""

from typing import Any

from campaign.client.blocking import AsyncTopic, Topic, blocking
from campaign.rulesets.era import wire as era
from campaign.wire import odds as wire


class AsyncOdds(AsyncTopic):
    async def odds(self, type: str, /, **fields: Any) -> wire.Odds:
        """The odds of a roll, a check or an attack, given as you would give it to `do`. Nothing is rolled."""
        return await self._http.call("POST", f"{self._base}/odds", wire.Odds, body={"type": type, **fields})

    async def best_arrow(
        self,
        character: str,
        yards: float,
        *,
        bow: str | None = None,
        target: str | None = None,
        armor: str | None = None,
    ) -> era.BestArrows:
        """Each sort of arrow that a character carries, the best first."""
        query = era.BestArrowQuery(character, yards, bow, target, armor)
        return await self._http.call("GET", f"{self._base}/best-arrow", era.BestArrows, query=query)


class Odds(Topic):
    odds = blocking(AsyncOdds.odds)
    best_arrow = blocking(AsyncOdds.best_arrow)
