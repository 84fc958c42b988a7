"""Small pieces of English for the log and for refusals."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from events.sentence import as_read, as_working, before_working, within_working

_SINGULARS = {"dice": "die", "sses": "ss", "xes": "x", "ies": "y", "ss": "ss", "us": "us", "os": "os", "s": ""}


def listed(parts: Iterable[object], word: str = "and") -> str:
    """Join parts as an English list: "Mira", "Mira and Bran", "Mira, Bran and Pip"."""
    *first, last = [str(part) for part in parts] or ["nobody"]
    return f"{', '.join(first)} {word} {last}" if first else last


def tallies(names: Iterable[str]) -> list[str]:
    """List each name once, with its count if it is repeated: "Torch ×3", "Rope"."""
    alike: defaultdict[str, list[str]] = defaultdict(list)
    for name in names:
        alike[as_read(name)].append(name)
    return [same[0] if len(same) == 1 else f"{same[0]} ×{len(same)}" for same in alike.values()]


def tallied(names: Iterable[str]) -> str:
    """Join names as an English list, counting repeats: "Torch ×3 and Rope"."""
    return listed(tallies(names) or ["nothing"])


def counted(count: int, one: str, many: str | None = None) -> str:
    """Put a count before its noun, in the singular or the plural: "1 round", "3 rounds"."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def amount_of(count: int, name: str) -> str:
    """Put a count before a game's plural or mass noun, made singular for one: "1 hit die", "1 wound", "1 stress"."""
    ending = next((each for each in _SINGULARS if count == 1 and name.endswith(each)), "")
    return f"{count} {name.removesuffix(ending)}{_SINGULARS.get(ending, '')}"


def agreeing(subjects: Sequence[object], one: str, many: str) -> str:
    """Join subjects with the verb that agrees with them: "Mira rests", "Mira and Bran rest"."""
    return f"{listed(subjects)} {many if len(subjects) > 1 else one}"


def sentence(text: str) -> str:
    """End a text with a full stop, unless it already ends as a sentence does."""
    if (before := before_working(text)) is None:
        return text if _has_ended(text) else f"{text}."
    if _has_ended(as_read(text)):
        return text
    # A working that is a sentence of its own takes its full stop with it when it is folded away.
    rest = as_read(before).rstrip()
    return f"{text}." if rest and not _has_ended(rest) else within_working(text, ".")


def _has_ended(text: str) -> bool:
    return text.rstrip("\"'”’)\0").endswith((".", "!", "?", "…"))


def sentences(*parts: object) -> str:
    """Join parts as sentences, skipping any that is empty or not text, so a caller can write `condition and text`."""
    return " ".join(sentence(part) for part in parts if isinstance(part, str) and part)


def working(text: str, *, label: str = "") -> str:
    """Mark a sentence or a clause as how the dice got there, which the log folds away. No text gives no working.

    A clause includes the space, comma or brackets that join it on. The `label` says whose it is once it stands apart.
    """
    return text and as_working(text, label)


def labelled(what: str, label: str | None) -> str:
    return f"{what} ({label})" if label else what


def byte_size(count: int) -> str:
    power = min(3, (count.bit_length() - 1) // 10)
    return f"{count / 1024**power:g} {('bytes', 'KiB', 'MiB', 'GiB')[power]}"
