"""Names that a table makes up, such as an armor's or a resource's, as people type them the second time."""

import re
from collections.abc import Collection

from campaign.problems import Invalid
from campaign.validation import suggestion


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", name.casefold()).strip()


def as_known(typed: str, known: Collection[str]) -> str:
    """The known name that was meant, so "Full plate" gives `full_plate`, or else the name as it was typed."""
    if typed in known:
        return typed
    wanted = _plain(typed)
    return next((name for name in known if _plain(name) == wanted), typed.strip())


def one_of(typed: str, known: Collection[str], field: str) -> str:
    if (name := as_known(typed, known)) not in known:
        raise Invalid(f"`{field}`: there is none called {typed!r}. {suggestion(typed, known)}", field=field)
    return name
