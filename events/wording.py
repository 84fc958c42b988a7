"""Labels for fields and their values, declared where the field is. JSON Schemas carry them to the web pages."""

from functools import cache
from typing import Any, get_args, get_type_hints

from msgspec import Meta


def called(label: str | None = None, /, **phrases: str) -> Meta:
    """Annotate a field whose name won't do as its label, or whose choices won't do as they are spelled."""
    given = {"x-label": label, "x-phrases": phrases}
    return Meta(extra_json_schema={key: value for key, value in given.items() if value})


def notation(about: str | None = None, *, like: str = "2d10+3") -> Meta:
    """Annotate a field that takes dice."""
    return Meta(
        min_length=1,
        max_length=1000,
        extra={"text": "line"},
        examples=[like],
        extra_json_schema={"x-notation": "dice"},
        description=about,
    )


def in_words(name: str) -> str:
    """The default label for a field's name: `pain_threshold` is "Pain threshold"."""
    return name[:1].upper() + name[1:].replace("_", " ")


def mid_sentence(label: str) -> str:
    """A label for use within a sentence: without its unit, and uncapitalized unless it starts with a name like STR."""
    label, first = label.partition(" (")[0], label.partition(" ")[0]
    return label[0].lower() + label[1:] if first.isalpha() and not first[1:].isupper() else label


@cache
def labels_of(kind: type) -> dict[str, str]:
    hints = get_type_hints(kind, include_extras=True)
    return {name: _declared_label(hint) or in_words(name) for name, hint in hints.items()}


def _declared_label(hint: Any) -> str | None:
    if isinstance(hint, Meta):
        return (hint.extra_json_schema or {}).get("x-label")
    return next(filter(None, map(_declared_label, reversed(get_args(hint)))), None)
