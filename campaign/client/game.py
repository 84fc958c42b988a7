"""A campaign's game file."""

import secrets

from campaign.client.blocking import AsyncTopic, Topic, blocking
from campaign.wire.games import GameUpdate
from projections.views.entry import SeenEntry


class AsyncGameFile(AsyncTopic):
    async def set_game(self, content: bytes) -> SeenEntry:
        """Set the campaign's game from the bytes of a TOML game file."""
        return await self._http.call("POST", f"{self._base}/game", SeenEntry, body=content, key=secrets.token_hex(16))

    async def game_file(self) -> bytes:
        return await self._http.read(f"{self._base}/game")

    async def game_update(self) -> GameUpdate:
        """What the command `update_game` would change."""
        return await self._http.call("GET", f"{self._base}/game/update", GameUpdate)


class GameFile(Topic):
    set_game = blocking(AsyncGameFile.set_game)
    game_file = blocking(AsyncGameFile.game_file)
    game_update = blocking(AsyncGameFile.game_update)
