"""A seat's client is put together from topics, each with an async class and its blocking twin."""

from typing import Any

from campaign.client.blocking import Blocking
from campaign.client.http import Http


class AsyncTopic:
    _http: Http
    _base: str
    """The path of the seat's campaign."""

    async def close(self) -> None:
        await self._http.close()


Topic = Blocking[Any]
