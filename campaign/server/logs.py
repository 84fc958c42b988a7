"""The server's log: one JSON object a line, with nothing in it that a user sent."""

import logging
import re
import traceback
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import msgspec

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime"}
_PLAIN_WORDS = re.compile(r"[\w ,.%-]*")


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
        }
        if record.name.startswith("campaign."):
            line["message"] = record.getMessage()
            line |= {name: value for name, value in vars(record).items() if name not in _STANDARD}
        else:
            # A library's arguments, and the values that it quotes, may be a request's.
            line["message"] = _PLAIN_WORDS.findall(str(record.msg))[0].strip()
        if record.exc_info and record.exc_info[1]:
            line["errors"] = [_outline(error) for error in _chain(record.exc_info[1])]
        return msgspec.json.encode(line, enc_hook=str).decode()


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__


def _outline(error: BaseException) -> dict[str, Any]:
    """Return an error's type and traceback. Its message is left out, since it may quote a secret note."""
    frames = traceback.walk_tb(error.__traceback__)
    places = [f"{frame.f_globals.get('__name__')}:{line} in {frame.f_code.co_name}" for frame, line in frames]
    return {"type": type(error).__name__, "trace": places}


def log_to_standard_error() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("campaign").setLevel(logging.INFO)
    # When a line can't be written, as on a full disk, logging would print its raw text instead.
    logging.raiseExceptions = False
