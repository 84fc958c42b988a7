"""Public ids, secret tokens (of which only a hash is stored), and the links that carry tokens."""

import hashlib
import re
import secrets
import threading
from typing import NamedTuple

from campaign.problems import Invalid

_ID_LENGTH = 12
_IDS_AT_ONCE = 500
_this_thread = threading.local()


def new_id() -> str:
    """A new random id. The random bytes are drawn in bulk, for the sake of other threads.

    Each draw releases the GIL for an instant. That is too brief for a waiting thread to take it, yet starts its wait
    anew, so a draw for each row of an import would keep every other campaign out.
    """
    unused: str = getattr(_this_thread, "unused", "") or secrets.token_hex(_IDS_AT_ONCE * _ID_LENGTH // 2)
    _this_thread.unused = unused[_ID_LENGTH:]
    return unused[:_ID_LENGTH]


def new_token() -> str:
    return secrets.token_hex(24)


def hash_token(token: str) -> str:
    """The hash under which a token is stored. A fast one is enough, as a token is random and in no dictionary."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


_LINK = re.compile(r"(?P<address>https?://[^#?\s]+?)(?:/c/(?P<campaign>\w+))?/?#(?P<token>\S+)")


class Link(NamedTuple):
    """A seat's link names a campaign. The owner's doesn't.

    The token is in the fragment, which a browser never sends and no log records.
    """

    address: str
    campaign: str | None
    token: str

    def __str__(self) -> str:
        return f"{self.address}/{f'c/{self.campaign}' if self.campaign else ''}#{self.token}"

    def __repr__(self) -> str:
        return f"Link({self.address!r}, {self.campaign!r}, ...)"

    @classmethod
    def parse(cls, text: str) -> "Link":
        if not (match := _LINK.fullmatch(text.strip())):
            raise Invalid("That is not a link to a seat. Paste all of it, with the part after `#`, in quotes.")
        return cls(**match.groupdict())
