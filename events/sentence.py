"""An entry's sentence: the markup that it holds while it is put together, and the form in which it is stored.

The marks set off mentions of names, and workings: the passages that explain how the dice led to a result. A mark stands
between two NULs, which no user's text holds. So splitting on them leaves the marks at the odd indexes, whatever was
typed.
"""

from collections.abc import Callable, Sequence

from msgspec import Struct

Sentence = list[str | int]
"""A stored sentence: pieces of text, and between them indexes into the entry's `names`."""

_LABEL, _START, _STOP = "[", "|", "]"
_CLOSED = f"\0{_STOP}\0"


class Name(Struct, frozen=True, array_like=True, omit_defaults=True):
    """Someone or something in a sentence, and what it was called when the entry was appended."""

    collection: str
    id: str
    text: str
    former: bool = False
    """Whether it is the name from before the entry."""
    stand_in: str = ""
    """What the sentence says instead if an undo removes the thing. Without a stand-in, the entry rests on the thing."""


class Span(Struct, array_like=True, omit_defaults=True):
    """A working, as a slice of its sentence."""

    start: int
    stop: int
    label: Sentence = []


def mention(collection: str, id: str, name: str, *, former: bool = False, stand_in: str = "") -> str:
    """The markup for a name, in a sentence that is being put together."""
    return f"\0{collection}\1{id}\1{'former' if former else ''}\1{stand_in}\1{name}\0"


def as_working(text: str, label: str) -> str:
    """Mark up `text` as a working with this label."""
    return f"\0{_LABEL}\0{label}\0{_START}\0{text}{_CLOSED}"


def before_working(text: str) -> str | None:
    """The text before the working that `text` ends in, or None if it doesn't end in one."""
    if not text.endswith(_CLOSED):
        return None
    parts, depth = text.split("\0")[:-2], 1
    while depth:
        del parts[-1]
        mark = parts.pop()
        depth += (mark == _STOP) - (mark == _LABEL)
    return "\0".join(parts)


def within_working(text: str, ending: str) -> str:
    """Add to the working that a text ends in."""
    return text.removesuffix(_CLOSED) + ending + _CLOSED


def as_read(text: str) -> str:
    """Text without its marks, and with each mention as its bare name."""
    if "\0" not in text:
        return text
    names: dict[Name, int] = {}
    sentence, _ = sentence_of(text, names)
    return spoken(sentence, [name.text for name in names])


def with_names(text: str, called: Callable[[Name], str]) -> str:
    """Text with something else in place of each mention. Its workings stay marked."""
    parts = text.split("\0")
    parts[1::2] = [f"\0{mark}\0" if len(mark) == 1 else called(_name(mark)) for mark in parts[1::2]]
    return "".join(parts)


def sentence_of(text: str, names: dict[Name, int]) -> tuple[Sentence, list[Span]]:
    """Parse marked-up text into a sentence and its workings, adding new names to `names`. Nested workings merge."""
    sentence: Sentence = []
    spans: list[Span] = []
    into, depth = sentence, 0
    for index, part in enumerate(text.split("\0")):
        if not index % 2:
            if part:
                into.append(part)
        elif len(part) > 1:
            into.append(names.setdefault(_name(part), len(names)))
        elif part == _LABEL:
            into, depth = [], depth + 1
            if depth == 1:
                spans.append(Span(len(sentence), len(sentence), into))
        elif part == _START:
            into = sentence
        else:
            spans[-1].stop, depth = len(sentence), depth - 1
    return sentence, spans


def spoken(sentence: Sentence, names: Sequence[str]) -> str:
    """A sentence as plain text, with the names filled in."""
    return "".join([part if isinstance(part, str) else names[part] for part in sentence])


def _name(mark: str) -> Name:
    collection, id, former, stand_in, text = mark.split("\1", 4)
    return Name(collection, id, text, bool(former), stand_in)
