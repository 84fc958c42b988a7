"""Forks, exports and audio."""

from campaign.client.blocking import blocking
from campaign.client.files import File, send_file
from campaign.client.topic import AsyncTopic, Topic
from campaign.wire.keeping import StoredAudio


class AsyncKeeping(AsyncTopic):
    async def upload_audio(self, file: File) -> StoredAudio:
        """Store an audio file. Its id is what `add_track` takes."""
        return await send_file(self._http, f"{self._base}/audio", file, StoredAudio)

    async def audio(self, id: str) -> bytes:
        async with self._http.open("GET", f"{self._base}/audio/{id}") as response:
            return await response.aread()


class Keeping(Topic):
    upload_audio = blocking(AsyncKeeping.upload_audio)
    audio = blocking(AsyncKeeping.audio)
