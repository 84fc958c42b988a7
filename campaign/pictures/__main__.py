"""The process that decodes pictures. It answers one pickled request after another, until its input is closed."""

import os
import pickle
import signal
import sys
import threading
import warnings
from contextlib import suppress

from campaign import limits
from campaign.pictures import OUT_OF_TIME, damaged, rewriting
from campaign.problems import Problem, TooLarge
from campaign.prose import byte_size

_CODE_BYTES = 64 * 1024**2
"""The memory allowed for Python and the decoders themselves, which the system doesn't count as data."""


def _confine() -> None:
    """Lower this process's priority and limit its memory. Outside Linux, only the limits on pixels bound that."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warnings.simplefilter("ignore")
    if sys.platform != "win32":
        os.nice(5)
    if sys.platform == "linux":
        import resource

        most = limits.PICTURE_MEMORY_BYTES - _CODE_BYTES
        # It may have been given a lower one, which it can't raise.
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (most, most))


def _answer(job: str, arguments: tuple[object, ...]) -> object:
    deadline = threading.Timer(limits.PICTURE_SECONDS, os._exit, [OUT_OF_TIME])
    deadline.start()
    try:
        return getattr(rewriting, job)(*arguments)
    except Problem as problem:
        return problem.with_traceback(None)
    except MemoryError:
        return TooLarge(
            f"A picture may take {byte_size(limits.PICTURE_MEMORY_BYTES)} of memory to read at most. "
            "Save a smaller one."
        )
    except Exception:
        # The decoders raise errors of every type for a bad file.
        return damaged()
    finally:
        deadline.cancel()


if __name__ == "__main__":
    _confine()
    with suppress(EOFError, pickle.UnpicklingError, BrokenPipeError), sys.stdout.buffer as answers:
        answers.write(b"\n")  # It is ready.
        while True:
            answers.flush()
            pickle.dump(_answer(*pickle.load(sys.stdin.buffer)), answers)
