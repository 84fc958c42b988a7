"""Forks, exports and audio."""

from urllib.parse import quote

from campaign.client.blocking import AsyncTopic, Topic, blocking
from campaign.client.http import File, fetch_file, send_file
from campaign.wire.campaigns import Invitation, Job, NewFork, RunningJobs, StoredAudio


class AsyncArchive(AsyncTopic):
    async def fork(self, name: str, *, at: int | None = None) -> Invitation:
        """Create a campaign from this one's history up to position `at`. The answer holds its game master's link."""
        return await self._http.call("POST", f"{self._base}/forks", Invitation, body=NewFork(name, at))

    async def export(self, file: File) -> None:
        """Save the whole history and its audio as a zip file."""
        await fetch_file(self._http, f"{self._base}/export", file)

    async def jobs(self) -> list[Job]:
        """How far the server has come with this seat's forks and exports."""
        return (await self._http.call("GET", "/api/jobs", RunningJobs)).jobs

    async def upload_audio(self, file: File) -> StoredAudio:
        """Store an audio file. Its id is what `add_track` takes."""
        return await send_file(self._http, f"{self._base}/audio", file, StoredAudio, is_repeatable=True)

    async def audio(self, id: str) -> bytes:
        return await self._http.read(f"{self._base}/audio/{quote(id, safe='')}")


class Archive(Topic):
    fork = blocking(AsyncArchive.fork)
    export = blocking(AsyncArchive.export)
    jobs = blocking(AsyncArchive.jobs)
    upload_audio = blocking(AsyncArchive.upload_audio)
    audio = blocking(AsyncArchive.audio)
