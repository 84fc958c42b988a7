"""Events as an audience is shown them, going by the marks on their fields."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from functools import cache
from inspect import getmembers
from typing import Any, NamedTuple, get_type_hints

from events.catalog import Event
from events.marks import Mark, mark_of

Json = dict[str, Any]
Knows = Callable[[str, Any], bool]


def show_events(
    events: Sequence[Event],
    knows: Knows,
    *,
    is_gm: bool,
    withheld: Container[int] = (),
    names: Mapping[str, str] | None = None,
) -> list[Json]:
    """An entry's events as JSON for one audience, each joined with its parts.

    `withheld` holds the indexes of the events to leave out, not counting parts. `names` are current names by id.
    """
    shown: list[Json] = []
    index, whole = -1, None
    for event in events:
        if not event.part_of:
            index += 1
            if whole := None if index in withheld else _show(event, knows, is_gm, names or {}):
                shown.append(whole)
        elif whole and (part := _show(event, knows, is_gm, {})):
            whole |= {name: _joined(whole.get(name), value) for name, value in part.items() if name != "type"}
    return shown


def _joined(first: Any, second: Any) -> Any:
    return first | second if isinstance(first, dict) else second


def _show(event: Event, knows: Knows, is_gm: bool, names: Mapping[str, str]) -> Json | None:
    """Keep the fields whose marks allow it, or nothing if the event is about something unseen."""
    shown: Json = {"type": event.type}
    subject: Any = None
    kind: type = type(event)
    fields = marked_fields(kind, is_gm)
    for name, mark in fields:
        value = getattr(event, name)
        if value is None or (mark.about_subject and not (subject and knows(mark.about_subject, subject))):
            continue
        if mark.clearance and not mark.is_gate:
            value = known_of(value, mark.clearance, knows)
            if mark.is_subject and not (subject := value):
                return None
        elif mark.is_name:
            value = names.get(subject, value)
        if value is not None:
            shown[name] = value
    return shown if is_gm or fields or event.public else None


def known_of(value: Any, clearance: str, knows: Knows) -> Any:
    """An id, or a list or dict of ids, without those that the audience lacks the clearance for."""
    if isinstance(value, dict):
        return {id: part for id, part in value.items() if knows(clearance, id)}
    if isinstance(value, (tuple, list)):
        return [id for id in value if knows(clearance, id)]
    return value if knows(clearance, value) else None


class Gate(NamedTuple):
    """A test that hides an event from an audience that knows of none of these ids. A part's gate hides its whole."""

    event: int
    """The event's index in the entry, not counting parts."""
    clearance: str
    ids: Sequence[str]


def gates(events: Sequence[Event]) -> Iterator[Gate]:
    index = -1
    for event in events:
        index += not event.part_of
        kind: type = type(event)
        for name, clearance in _gates_of(kind):
            if (ids := getattr(event, name)) is not None:
                yield Gate(index, clearance, (ids,) if isinstance(ids, str) else ids)


@cache
def _gates_of(kind: type[Any]) -> list[tuple[str, str]]:
    hints = get_type_hints(kind, include_extras=True)
    for name, member in getmembers(kind, lambda member: isinstance(member, property)):
        hints[name] = get_type_hints(member.fget, include_extras=True).get("return")
    marks = ((name, mark_of(hint)) for name, hint in hints.items())
    return [(name, mark.clearance) for name, mark in marks if mark and mark.is_gate and mark.clearance]


@cache
def marked_fields(kind: type[Any], is_gm: bool) -> list[tuple[str, Mark]]:
    """The fields that this audience could ever see, with the subject first."""
    hints = get_type_hints(kind, include_extras=True)
    marks = ((name, mark_of(hints[name]) or Mark(is_secret=True)) for name in kind.__struct_fields__)
    fields = ((name, mark) for name, mark in marks if not mark.is_internal and (is_gm or not mark.is_secret))
    return sorted(fields, key=lambda field: not field[1].is_subject)


@cache
def has_secrets(kind: Any) -> bool:
    """Whether a game master is shown more of such an event than a table that is cleared to know everything."""
    return not (kind.public or marked_fields(kind, False)) or marked_fields(kind, True) != marked_fields(kind, False)
