"""Taking in what other nodes have written, for many campaigns at a time."""

from collections.abc import Sequence
from enum import Enum, auto

from sqlalchemy import Connection

from campaign.runtime.loaded import LoadedCampaign, no_such_campaign
from events.store import heads
from events.store.database import Database


class LeftOut(Enum):
    """Why a campaign was left out of a shared commit or read, where it would have kept the others waiting."""

    HELD = auto()
    MUST_CATCH_UP = auto()


def keep_up(connection: Connection, campaigns: Sequence[LoadedCampaign]) -> dict[str, LeftOut | Exception]:
    """Fold in these campaigns' new entries, read in one statement. Return those still behind, with the reason.

    A campaign whose reason is an exception must be discarded.
    """
    news = heads.news_since(connection, {loaded.id: loaded.position for loaded in campaigns})
    behind: dict[str, LeftOut | Exception] = {}
    for loaded in campaigns:
        try:
            if loaded.id not in news:
                raise no_such_campaign()
            if not loaded.keep_up(news[loaded.id]):
                behind[loaded.id] = LeftOut.MUST_CATCH_UP
        except Exception as error:
            behind[loaded.id] = error
    return behind


def follow(database: Database, campaigns: Sequence[LoadedCampaign]) -> list[LeftOut | Exception | None]:
    """Run `keep_up` on a connection of its own, and return each campaign's outcome: None if it is up to date."""
    with database.quick_read() as connection:
        behind = keep_up(connection, campaigns)
    return [behind.get(loaded.id) for loaded in campaigns]
