"""The state as JSON, for the game master or for the table. It holds what records' marks allow, and nothing else."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

import msgspec

from events.rulesets import is_kept, load_rule_sets
from projections import evolve  # noqa: F401  (It imports every record.)
from projections.records import ABSENT_IF, ATTACHED, RECORDS, SHOWN, Record, Shown
from projections.state import Campaign
from projections.views.marked import Json, known_of
from projections.views.sight import Sight

__all__ = ["AT_THE_TOP", "Json", "Part", "collections", "layout", "sections", "show", "show_part", "show_record"]

Part = tuple[str, str]
"""The key of one part of a view: a section's name and "", or a collection's name and an id."""

AT_THE_TOP = ("name", "rules")
"""The campaign's own fields, each of which is a section."""

_SCALARS = frozenset((int, str, bool))
_Field = tuple[str | None, str | None, str | None, Callable[..., Any], bool]

ShowRecord = Callable[[Sight, type[Record], str], Json | None]


@cache
def layout(rules: str, is_gm: bool) -> dict[type[Record], list[Shown]]:
    """Each record that a campaign with these rules shows, with the fields that one audience could ever see."""
    load_rule_sets()
    return {
        kind: [each for each in SHOWN[kind] if is_kept(each.declared_by, rules) and (is_gm or not each.mark.is_secret)]
        for kind in RECORDS.values()
        if SHOWN[kind] and is_kept(kind, rules)
    }


@cache
def _unpacked(kind: type[Record], rules: str, is_gm: bool) -> tuple[list[str], list[_Field]]:
    """A record's layout, split for speed: the stored fields that this audience always sees whole, and the others.

    Those are plain tuples, which a loop takes apart several times as fast as named ones.
    """
    plain, others = list[str](), list[_Field]()
    for name, mark, _, read, is_computed in layout(rules, is_gm)[kind]:
        if name and not is_computed and (is_gm or not (mark.about_subject or mark.clearance)):
            plain.append(name)
        else:
            others.append((name, None if is_gm else mark.about_subject, mark.clearance, read, is_computed))
    return plain, others


@cache
def sections(rules: str) -> tuple[str, ...]:
    """The names of a view's top-level fields that aren't collections of records by id."""
    return (*AT_THE_TOP, *(kind.collection for kind in layout(rules, True) if kind.single and not kind.of))


@cache
def collections(rules: str) -> Mapping[str, type[Record]]:
    return {kind.collection: kind for kind in layout(rules, True) if not (kind.single or kind.of)}


def show_record(sight: Sight, kind: type[Record], id: str) -> Json | None:
    """The fields that one record gives its part of a view. Nulls are left out, since a merge patch can't carry one."""
    record = sight.get(kind, id) if kind.always else sight.find(kind, id)
    if record is None or not (sight.is_gm or not kind.clearance or sight.knows(kind.clearance, id)):
        return None
    if kind in ABSENT_IF and ABSENT_IF[kind](sight, record):
        return None
    shown: Json = {}
    plain, others = _unpacked(kind, sight.rules, sight.is_gm)
    for field in plain:
        if (value := getattr(record, field)) is not None:
            # A view is kept, and must not change when the record does.
            shown[field] = value if type(value) in _SCALARS else msgspec.to_builtins(value)
    asked, is_cleared = None, True
    for name, about_subject, clearance, read, is_computed in others:
        if about_subject:
            if about_subject != asked:
                asked, is_cleared = about_subject, sight.knows(about_subject, id)
            if not is_cleared:
                continue
        if (value := read(sight, record) if is_computed else read(record)) is None:
            continue
        if clearance:
            if (value := known_of(value, clearance, sight.knows)) is None:
                continue
        elif not (is_computed or type(value) in _SCALARS):
            value = msgspec.to_builtins(value)
        if name is None:
            shown |= value
        else:
            shown[name] = value
    return {kind.under: shown} if kind.under and shown else shown


def show_part(sight: Sight, part: Part, showing: ShowRecord = show_record) -> Any:
    name, id = part
    if name in AT_THE_TOP:
        return getattr(sight.get(Campaign), name)
    return _show_parts(sight, RECORDS[name], (id,), showing).get(id)


def _show_parts(sight: Sight, kind: type[Record], ids: Iterable[str], showing: ShowRecord) -> dict[str, Json]:
    """Those of these records that are in sight, each with all that are attached to it."""
    parts = {id: own for id in ids if (own := showing(sight, kind, id)) is not None}
    for attached in ATTACHED[kind] if parts else ():
        if attached in layout(sight.rules, sight.is_gm):
            for id in parts if attached.always else parts.keys() & sight.ids(attached):
                if more := showing(sight, attached, id):
                    parts[id] = parts[id] | more
    return parts if all(parts.values()) else {id: shown for id, shown in parts.items() if shown}


def show(sight: Sight, showing: ShowRecord = show_record) -> Json:
    """The whole state as one sight sees it."""
    whole = {name: shown for name in sections(sight.rules) if (shown := show_part(sight, (name, ""), showing))}
    for name, kind in collections(sight.rules).items():
        whole[name] = _show_parts(sight, kind, sight.ids(kind), showing)
    return whole
