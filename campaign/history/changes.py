"""The differences between two views of the state, as people would name them."""

from collections.abc import Iterable, Iterator
from typing import Any

from campaign.wire.history import Change
from events.catalog import import_features
from events.house import SETTINGS
from events.rulesets import load_rule_sets
from events.wording import in_words, labels_of, mid_sentence
from projections.house import House
from projections.records import PHRASES, RECORDS, WORDS

Json = dict[str, Any]
Path = tuple[str, ...]


def changes_between(before: Json, after: Json, elsewhere: Iterable[Json] = ()) -> list[Change]:
    """List the changes from one view to another. Other parties' views, `elsewhere`, name those who have moved."""
    # The command line compares states that it has only been sent, so their words may not be loaded yet.
    import_features("projections")
    load_rule_sets()
    return list(_Comparison(after, before, *elsewhere).changes((), before, after))


class _Comparison:
    def __init__(self, *states: Json) -> None:
        self._states = states

    def changes(self, path: Path, old: Any, new: Any) -> Iterator[Change]:
        words = self._words(path) if path else ""
        if words is None:
            return
        if isinstance(old, dict) and isinstance(new, dict):
            for name in old | new:
                if old.get(name) != new.get(name):
                    yield from self.changes((*path, name), old.get(name), new.get(name))
            return
        subject = self._name(*path[:2]) if _in_collection(path) else self._subject(path[0])
        label = ", ".join(filter(None, (subject, words)))
        was, now = self._value(path, old), self._value(path, new)
        if was is None or now is None or was == now:
            change = "added" if old is None else "removed" if new is None else "changed"
        else:
            change = f"{was} → {now}"
        yield Change(".".join(path), label, f"{label}: {change}", old, new)

    def _subject(self, part: str) -> str:
        return WORDS.get(part, {}).get("") or in_words(part)

    def _name(self, collection: str, id: str) -> str:
        record: Json = next((state[collection][id] for state in self._states if id in state.get(collection, ())), {})
        return str(record.get("name") or record.get("title") or self._subject(collection))

    def _words(self, path: Path) -> str | None:
        """What a value is called within its record, or None if it isn't to be listed."""
        if not (inside := _inside(path)):
            return None if WORDS.get(path[0], {}).get("", "") is None else ""
        for pattern, words in (
            _setting_words() | WORDS[path[0]] if path[0] == House.collection else WORDS[path[0]]
        ).items():
            steps = pattern.split(".")
            if len(steps) == len(inside) and all(step in ("*", name) for step, name in zip(steps, inside, strict=True)):
                name = inside[steps.index("*")] if "*" in steps else ""
                return words and words.format(name, who=self._name("characters", name))
        return " ".join(inside).replace("_", " ")

    def _value(self, path: Path, value: Any) -> str | None:
        """Put a value in words, or return None if it has too many parts to say."""
        if value is None:
            return "none"
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, dict):
            first = next(iter(value.values()), None)
            return first if isinstance(first, str) and len(_inside(path)) == 1 else None
        if isinstance(value, list | tuple):
            parts = [self._value(path, part) for part in value]
            return None if None in parts else ", ".join(map(str, parts)) or "none"
        inside = _inside(path)
        known = PHRASES[path[0]]
        phrases = known.get(".".join(inside)) or known.get(".".join((*inside[:1], "*", *inside[2:])), {})
        return self._name(phrases, value) if isinstance(phrases, str) else phrases.get(value, str(value))


def _setting_words() -> dict[str, str | None]:
    return {name: mid_sentence(label) for kind in SETTINGS for name, label in labels_of(kind).items()}


def _in_collection(path: Path) -> bool:
    return len(path) > 1 and path[0] in RECORDS and not RECORDS[path[0]].single


def _inside(path: Path) -> Path:
    return path[1 + _in_collection(path) :]
