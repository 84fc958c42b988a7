"""Gzip for large answers and frames. A state or a page of the log repeats itself, and shrinks to about an eighth."""

import gzip
import re
from functools import partial

from starlette.requests import Request

WORTH_COMPRESSING = 4096
"""The size in bytes from which to compress. Anything smaller takes only a few packets as it is."""

gzipped = partial(gzip.compress, compresslevel=4, mtime=0)

_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(?![.\d]*[1-9]))", re.IGNORECASE)


def accepts_gzip(request: Request) -> bool:
    return bool(_GZIP.search(request.headers.get("accept-encoding", "")))
