"""Matching a name as someone typed it to a known one, and suggesting the closest when none matches."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from campaign.problems import Invalid
from campaign.prose import listed


def plain(name: str) -> str:
    """Normalise a name for comparison, ignoring case and treating spaces, hyphens and underscores alike."""
    return re.sub(r"[\s_-]+", " ", name.casefold()).strip()


def as_known(typed: str, known: Collection[str]) -> str:
    """The known name that was meant, so "Full plate" gives `full_plate`, or else the name as it was typed."""
    if typed in known:
        return typed
    wanted = plain(typed)
    return next((name for name in known if plain(name) == wanted), typed.strip())


def one_of(typed: str, known: Collection[str], field: str) -> str:
    """The known name that was meant, as `as_known` finds it, or else raise `Invalid` about `field`."""
    if (name := as_known(typed, known)) not in known:
        raise Invalid(f"`{field}`: there is none called {typed!r}. {suggestion(typed, known)}", field=field)
    return name


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence for a refusal that offers the choice closest to `word`, or else lists them all."""
    choices = sorted(choices)
    if close := get_close_matches(word[:100].lower(), choices, n=1):
        return f"Did you mean `{close[0]}`?"
    return f"Use {listed((f'`{choice}`' for choice in choices), 'or')}." if choices else "Leave it out."
