"""Tags in a page's text, such as `#undead` or `#quest/open`."""

import re
from collections.abc import Iterator

from campaign import limits
from campaign.world.links import candidates_in, replaced
from campaign.world.secrets import code_spans

_LETTER = r"[\w/\u0300-\u036f\u0900-\u0963\u0e31-\u0e4e-]"
TAG = re.compile(rf"#(?<!\S#)(?=[\d/_-]*+[^\W\d])({_LETTER}{{1,{limits.NAME_CHARACTERS}}}+)(?!{_LETTER})")
"""A tag follows a space, and is more than a number. `_LETTER` adds the vowels and accents that `re` doesn't count."""


def tags_in(text: str) -> Iterator[str]:
    """Yield the tags that are not in code or in a link. It uses no parser, since listing tags reads every page."""
    if not TAG.search(text):
        return
    text = replaced(text, ((link, "[]") for link in candidates_in(text)))
    spans, start, end = code_spans(text), -1, -1
    for found in TAG.finditer(text):
        while end <= found.start():
            start, end = next(spans, (len(text), len(text)))
        if found.start() < start:
            yield found[1]
