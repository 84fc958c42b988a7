"""Users' text inside Markdown. A recap is often read unrendered, so only what would be taken for markup is escaped."""

import re

_MARKUP = re.compile(
    r"""`
    | \\(?![\w ]) | \\(?=_)
    | (?<![ ])\* | \*(?![ ])
    | (?<![^\W_])_ | _(?![^\W_])
    | <(?![ =]) | &(?=\#?\w+;)
    | ^\[ | \[(?=[\[^]) | \](?=\(|\Z)
    | (?<==)= | (?<![^ ])\^(?=\w) | \^(?=\[)
    | \|(?=\|) | (?<=[ ])\#(?=\#*\Z)
    """,
    re.VERBOSE,
)
_IN_PAIRS = "~$"
_BLOCK_MARKER = re.compile(r"^(\d*)((?<!\d)[-+=#>]|(?<=\d)[.)](?= |\Z))")
# In a URL, brackets count only in pairs, and punctuation at the end belongs to the sentence.
LINK = re.compile(r"(https?://(?:[^\s<>()\[\]`\\\"]|\([^\s<>()`\\]*\))+(?<![.,;:!?'*”’]))")
MENTION = re.compile("@(?=everyone|here)")
UNRINGING = "@\N{ZERO WIDTH SPACE}"


def escape(text: str) -> str:
    """Escape text as one line of Markdown, with its links whole, no other markup, and no mention that pings a chat."""
    parts = LINK.split(" ".join(text.split()))
    paired = [sign for sign in _IN_PAIRS if text.count(sign) > 1]
    line = "".join(_link(part) if index % 2 else _plain(part, paired) for index, part in enumerate(parts))
    return _BLOCK_MARKER.sub(r"\1\\\2", line)


def _plain(text: str, paired: list[str]) -> str:
    text = _MARKUP.sub(r"\\\g<0>", text)
    for sign in paired:
        text = text.replace(sign, f"\\{sign}")
    return text.replace("@", UNRINGING)


def _link(address: str) -> str:
    """Put an address in angle brackets, where nothing is markup. A backslash would become part of the address."""
    return f"<{MENTION.sub('%40', address)}>"
