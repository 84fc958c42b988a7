from msgspec import Struct


class StoredAudio(Struct):
    id: str
    media_type: str
    size: int
