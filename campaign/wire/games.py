"""The preview of a game's newer edition."""

from msgspec import Struct


class SheetChanges(Struct):
    character: str
    name: str
    changes: list[str]


class GameUpdate(Struct):
    """What `update_game` would do, in sentences: the `news`, the `details` by name, and the `sheets` that change."""

    name: str
    news: list[str]
    details: list[str]
    sheets: list[SheetChanges]
