"""Tags in a page's text, such as `#undead` or `#quest/open`."""

import re
from collections.abc import Iterator

from campaign import limits
from campaign.world.links import candidates_in, replaced
from campaign.world.secrets import code_spans

_LETTER = r"[\w/\u0300-\u036f\u0900-\u0963\u0e31-\u0e4e-]"
TAG = re.compile(rf"#(?<!\S#)(?=[\d/_-]*+[^\W\d])({_LETTER}{{1,{limits.NAME_CHARACTERS}}}+)(?!{_LETTER})")
"""One follows a space, and is more than a number. Some scripts' vowels and accents are no letters to `re`."""


def tags_in(text: str) -> Iterator[str]:
    """Those that are not in code or in a link. No parser is asked, since a list of tags takes every page's."""
    if not TAG.search(text):
        return
    text = replaced(text, ((link, "[]") for link in candidates_in(text)))
    spans, start, end = code_spans(text), -1, -1
    for found in TAG.finditer(text):
        while end <= found.start():
            start, end = next(spans, (len(text), len(text)))
        if found.start() < start:
            yield found[1]
