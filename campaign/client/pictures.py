"""Pictures. They are used with commands, such as `set_portrait` and `show`."""

from urllib.parse import quote

from campaign.client.blocking import AsyncTopic, Topic, blocking
from campaign.client.http import File, send_file
from campaign.wire.campaigns import PictureQuery, PictureSize, StoredPicture


class AsyncPictures(AsyncTopic):
    async def upload_picture(self, file: File) -> StoredPicture:
        """Store a PNG, JPEG, WebP, GIF, AVIF or HEIC, without its metadata."""
        return await send_file(self._http, f"{self._base}/pictures", file, StoredPicture)

    async def picture(self, id: str, *, size: PictureSize = "full") -> bytes:
        return await self._http.read(f"{self._base}/pictures/{quote(id, safe='')}", query=PictureQuery(size))


class Pictures(Topic):
    upload_picture = blocking(AsyncPictures.upload_picture)
    picture = blocking(AsyncPictures.picture)
