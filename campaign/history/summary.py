"""Which named things differ between two states: pages and creatures, which no view shows, as well as characters."""

from collections import defaultdict
from collections.abc import Iterator

from campaign.prose import counted, listed
from campaign.wire.history import RecordsAffected
from events.wording import in_words
from projections.pictures import Attachment
from projections.records import RECORDS, SHOWN, Record
from projections.state import State
from projections.world import Page

_NAMED_AT_MOST = 10


def records_affected(today: State, then: State) -> list[RecordsAffected]:
    """One line for each kind of record and what becomes of it. A new kind with a name or a title needs nothing here."""
    lines = []
    for kind in sorted(RECORDS.values(), key=lambda kind: kind.collection):
        if kind.single or kind.of:
            continue
        old, new = ({id: it for at in state.everywhere() for id, it in at[kind].items()} for state in (today, then))
        names = defaultdict[str, list[str]](list)
        for id, record in {**new, **old}.items():
            for fate in _fates(old.get(id), new.get(id)):
                if name := _name(record):
                    names[fate].append(name)
        lines += [
            RecordsAffected(kind.collection, fate, all, _sentence(kind, fate, all)) for fate, all in names.items()
        ]
    return lines


def _fates(old: Record | None, new: Record | None) -> Iterator[str]:
    if old is None or new is None:
        yield "added" if old is None else "removed"
    elif isinstance(old, Page) and isinstance(new, Page):
        yield from _page_fates(old, new)
    elif old != new and not SHOWN[type(old)]:
        # The changes of what a view shows are listed value by value.
        yield "changed"


def _page_fates(old: Page, new: Page) -> Iterator[str]:
    if old.revision != new.revision:
        yield "rewritten"
    if _has_readers_beyond(new, old):
        yield "revealed"
    if _has_readers_beyond(old, new):
        yield "hidden"
    if old.open != new.open:
        yield "opened to players' writing" if new.open else "closed to players' writing"


def _has_readers_beyond(page: Page, other: Page) -> bool:
    return other.readers is not None and (page.readers is None or bool({*page.readers} - {*other.readers}))


def _name(record: Record) -> str | None:
    """Return a record's name, or None for a record that is only bookkeeping."""
    if isinstance(record, Attachment):
        return record.id
    return next(filter(None, (getattr(record, field, None) for field in ("name", "title", "text"))), None)


def _sentence(kind: type[Record], fate: str, names: list[str]) -> str:
    many = "pictures" if kind is Attachment else in_words(kind.collection).lower()
    rest = len(names) - _NAMED_AT_MOST
    some = listed([*names[:_NAMED_AT_MOST], f"{rest:,} more"] if rest > 0 else names)
    return f"{counted(len(names), many.removesuffix('s'), many)} would be {fate}: {some}"
