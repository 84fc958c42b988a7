"""Finding a text's footnotes. Like `secrets`, this uses no Markdown parser, and in doubt counts more as secret."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import count
from typing import NamedTuple

MARK = re.compile(r"\[\^(?P<label>[^ \n\[\]]++)\]")
"""A reference, or the start of a definition."""

MASK = "\0"
"""The character that replaces each character of a secret passage in a masked text."""

_OPENING = rf"(?:[ \t>{MASK}]|[-+*](?=\s)|\d{{1,9}}[.)](?=\s))*+\[\^[^ \n\[\]]++\]:"
_DEFINITION = re.compile(
    # A definition runs to a blank line or the next definition, and then for as long as paragraphs are indented.
    rf"^{_OPENING}(?P<words>.*+(?:\n(?!{_OPENING})(?:[ \t]*+\S|(?:[ \t]*+\n)++(?=  |\t)(?!{_OPENING})).*+)*+)",
    re.MULTILINE,
)
_UNMASKED = re.compile(rf"[^\s{MASK}](?:[^{MASK}]*[^\s{MASK}])?")


class Mention(NamedTuple):
    """A range of the text that belongs to a secret footnote."""

    start: int
    end: int
    within: int
    """Where the secret passage begins that makes it secret."""


def labels_in(text: str) -> set[str]:
    return {found["label"].casefold() for found in MARK.finditer(text)}


def defined_in(text: str) -> set[str]:
    return {found["label"].casefold() for found in MARK.finditer(text) if text.startswith(":", found.end())}


def definitions_for(part: str, text: str) -> list[str]:
    """List the footnote definitions in a text that a part of it refers to and lacks."""
    wanted = labels_in(part) - {_label(found) for found in _DEFINITION.finditer(part)} if "[^" in part else ()
    return [found[0] for found in _DEFINITION.finditer(text) if _label(found) in wanted] if wanted else []


def secret_mentions(text: str, masked: str, secrets: Iterable[tuple[int, int]]) -> Iterator[Mention]:
    """Yield the ranges of the secret footnotes: those referred to or defined in a secret, and those that they cite."""
    places: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
    queue = [(label, start) for start, end in secrets for label in labels_in(text[start:end])]
    for found in MARK.finditer(masked):
        places[found["label"].casefold()].append(found.span())
    for found in _DEFINITION.finditer(masked):
        places[_label(found)].append(found.span())
        if MASK in found["words"] and not found["words"].strip(f" \t\n>{MASK}"):
            queue.append((_label(found), masked.index(MASK, found.start("words"))))
    defined = defined_in(text)
    while queue:
        label, within = queue.pop()
        for start, end in places.pop(label, ()) if label in defined else ():
            queue += [(other, within) for other in labels_in(masked[start:end]) if other in places]
            yield from (Mention(*found.span(), within) for found in _UNMASKED.finditer(masked, start, end))


def relabeled(pieces: Iterable[str], avoided: Collection[str], taken: Collection[str]) -> Iterator[str]:
    """Yield each piece of text with fresh footnote labels in place of the `avoided` ones."""
    fresh = (label for number in count(1) if (label := f"secret-{number}") not in taken and label not in avoided)
    new: defaultdict[str, str] = defaultdict(lambda: f"[^{next(fresh)}]")
    for piece in pieces:
        yield MARK.sub(lambda found: new[old] if (old := found["label"].casefold()) in avoided else found[0], piece)


def _label(definition: re.Match[str]) -> str:
    return definition[0].partition("[^")[2].partition("]")[0].casefold()
