"""Users' text inside Markdown, where it must stay text."""

import re

_INLINE = re.compile(r"[\\`*_\[\]<>#|~&$]")
_LIST_MARKER = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)])")


def escape(text: str) -> str:
    """One line, with no markup, and with no mention that a chat would ring anyone for."""
    line = _INLINE.sub(r"\\\g<0>", " ".join(text.split()))
    return _LIST_MARKER.sub(r"\1\\\2", line).replace("@", "@\N{ZERO WIDTH SPACE}")
