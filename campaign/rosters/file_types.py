"""Distinguishing one character's file from a spreadsheet, by its first bytes."""

import re

_START = 4096
_JSON = re.compile(rb'\s*(?:(?:#|//|```)[^\r\n]*[\r\n]\s*)*+(?:\[\s*)?\{\s*"[^"\r\n]*"\s*:')


def is_pdf(content: bytes) -> bool:
    return content[:_START].lstrip().startswith(b"%PDF-")


def is_a_character(content: bytes) -> bool:
    """Whether a file is a PDF or JSON. Without its byte order mark and NULs, JSON starts alike in every encoding."""
    start = content[:_START].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    return is_pdf(content) or bool(_JSON.match(start))
