"""Reading the fields of a PDF form. A subprocess does it, since a small PDF can cost any time and memory."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from io import BytesIO
from typing import NamedTuple

from campaign import limits
from campaign.problems import Invalid, TooLarge

_MOST_PAGES, _MOST_FIELDS = 100, 10_000


class Field(NamedTuple):
    """A form field. `x` and `y` are its lower left corner, in points from that of its page."""

    name: str
    value: str
    page: int
    x: float
    y: float


def fields_of(content: bytes) -> list[Field]:
    # With -P and this path, the subprocess loads the code that is running here, and none from the working directory.
    command, path = [sys.executable, "-P", "-m", __name__], {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    try:
        done = subprocess.run(
            command, input=content, capture_output=True, timeout=limits.PDF_SECONDS, env=os.environ | path
        )
    except subprocess.TimeoutExpired:
        raise TooLarge(f"A PDF may take {limits.PDF_SECONDS} seconds to read at most. Save the sheet alone.") from None
    if done.returncode:
        raise Invalid("This PDF is damaged, locked or too large to read. Save the sheet again, without a password.")
    return [Field(*each) for each in json.loads(done.stdout)]


def _read(content: bytes) -> list[Field]:
    """Collect the fields from each page, since some programs leave out the form's own list of them.

    The pages' text is never drawn or parsed.
    """
    from pypdf import PdfReader

    fields, room = list[Field](), limits.CHARACTER_FILE_BYTES // 10
    for number, page in zip(range(_MOST_PAGES), PdfReader(BytesIO(content)).pages, strict=False):
        for reference in page.annotations or ():
            widget = reference.get_object()
            if not isinstance(widget, dict) or widget.get("/Subtype") != "/Widget":
                continue
            parent = widget.get("/Parent", widget).get_object()
            name, value = (widget.get(key) or parent.get(key) for key in ("/T", "/V"))
            value = value.get_object() if value else ""
            text = (value if isinstance(value, str) else "")[: limits.TEXT_CHARACTERS]
            x, y, right, top = map(float, widget["/Rect"])
            fields.append(Field(str(name)[: limits.NAME_CHARACTERS], text, number, min(x, right), min(y, top)))
            if (room := room - len(text)) < 0 or len(fields) > _MOST_FIELDS:
                raise MemoryError
    return fields


def _confine() -> None:
    """Limit this process's memory and processor time, on Linux, which alone enforces a limit on memory.

    The limit on time holds even if the server is killed.
    """
    import logging

    logging.disable()
    if sys.platform == "linux":
        import resource

        for kind, most in (
            (resource.RLIMIT_DATA, limits.PDF_MEMORY_BYTES),
            (resource.RLIMIT_CPU, limits.PDF_SECONDS + 1),
        ):
            # The process may have inherited a lower limit, which it can't raise.
            with suppress(ValueError):
                resource.setrlimit(kind, (most, most))


if __name__ == "__main__":
    _confine()
    json.dump(_read(sys.stdin.buffer.read()), sys.stdout)
