"""What a seat is told when something goes wrong underneath."""

import logging

from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as NoFreeConnection

from campaign.problems import Problem, Unavailable
from events.codec import DamagedLog

logger = logging.getLogger("campaign.runtime")


def as_problem(error: Exception, campaign: str | None = None) -> Problem:
    """Log a fault, and put it in words that repeat nothing from the log or the command."""
    if isinstance(error, Problem):
        return error
    where = {"campaign": campaign} if campaign else {}
    if isinstance(error, DamagedLog):
        logger.error("An entry can't be read.", extra={"position": error.position, **where})
        return Unavailable(
            f"This campaign can't be opened: its entry at position {error.position} is damaged, or was written by a "
            "newer release. Restore the campaign from a backup, or upgrade.",
            position=error.position,
        )
    if isinstance(error, DBAPIError | NoFreeConnection | OSError):
        logger.error("The store failed.", extra={"cause": _name_of(error), **where})
        return Unavailable(
            "The store failed, so this may not be saved. Its disk may be full, or its database out of reach. "
            "Try again with the same key, which never acts twice."
        )
    logger.error("A request failed.", exc_info=error, extra=where)
    return Unavailable("The server could not carry this out. Its log says why.")


def _name_of(error: Exception) -> str:
    """Such as SQLITE_FULL or DiskFull. A database's own message may quote what it was asked to store."""
    cause = error.orig if isinstance(error, DBAPIError) else error
    return getattr(cause, "sqlite_errorname", None) or getattr(cause, "strerror", None) or type(cause).__name__
