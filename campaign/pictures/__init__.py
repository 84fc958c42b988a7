"""Pictures as they are kept and sent: the right way up, with nothing in the file but the picture itself.

A few bytes can ask a decoder for any amount of memory or time, or crash it. So the work is done in a process that has
limits on both and no other job, and these functions wait for it. Call them from a thread.
"""

import atexit
import pickle
import subprocess
import sys
from collections import deque
from contextlib import suppress
from typing import Any, cast

from campaign import limits
from campaign.problems import Invalid, Problem, TooLarge, Unavailable

FORMATS = "PNG, JPEG, WebP, GIF, AVIF or HEIC"
OUT_OF_TIME = 75
"""The exit status of a process that has spent too long on a picture."""

_idle = deque[subprocess.Popen[bytes]]()


def check(content: bytes) -> str:
    """Refuse a picture that fails the checks that need no decoding, and return the media type it would be kept as."""
    return cast(str, _ask("check", content))


def cleaned(content: bytes) -> bytes:
    """Return a picture's pixels written upright to a new file, so that no metadata can come along."""
    return cast(bytes, _ask("cleaned", content))


def reduced(content: bytes, side: int) -> tuple[bytes, str]:
    """Return a stored picture fitted to a square of this side, and its media type."""
    return cast(tuple[bytes, str], _ask("reduced", content, side))


def damaged() -> Invalid:
    return Invalid("This picture is damaged or cut short. Open it, and save it again.")


def _ask(job: str, *arguments: object) -> Any:
    process = _ready_process()
    assert process.stdin and process.stdout
    try:
        pickle.dump((job, arguments), process.stdin)
        process.stdin.flush()
        answer = pickle.load(process.stdout)
    except (EOFError, OSError, pickle.UnpicklingError):
        if _end(process) == OUT_OF_TIME:
            raise TooLarge(
                f"A picture may take {limits.PICTURE_SECONDS} seconds to read at most. Save a smaller one."
            ) from None
        raise damaged() from None
    if _idle:
        _end(process)
    else:
        _idle.append(process)
    if isinstance(answer, Problem):
        raise answer
    return answer


def _ready_process() -> subprocess.Popen[bytes]:
    """Return the idle decoder process, or start one. One is kept, as starting takes longer than most pictures do."""
    with suppress(IndexError):
        while (process := _idle.pop()).poll() is not None:
            _end(process)
        return process
    # -P keeps a folder called `campaign`, where the user happens to be, from being imported.
    command = [sys.executable, "-P", "-m", "campaign.pictures"]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    if not (process.stdout and process.stdout.read(1)):
        _end(process)
        raise Unavailable("The server could not start the process that reads pictures. Its log says why.")
    return process


def _end(process: subprocess.Popen[bytes]) -> int:
    """End a decoder process by closing its input, and return its exit status."""
    with suppress(OSError), process:
        pass
    return process.wait()


@atexit.register
def _end_the_idle() -> None:
    while _idle:
        _end(_idle.pop())
