from msgspec import Struct

from campaign.wire.history import Change


class RosterQuery(Struct):
    preview: bool = False


class RosterPreview(Struct):
    """What an import would do. `changes` are those to characters who are already there."""

    added: list[str]
    updated: list[str]
    unchanged: list[str]
    unused_columns: list[str]
    skipped_rows: list[int]
    changes: list[Change]
