"""Ids, which anyone may know, and tokens, of which only a hash is kept."""

import hashlib
import secrets


def new_id() -> str:
    return secrets.token_hex(6)


def new_token() -> str:
    return secrets.token_hex(24)


def hash_token(token: str) -> str:
    """A fast hash is enough, because a token is random and no dictionary holds it."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
