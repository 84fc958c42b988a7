"""One entry as it may be told to the game master or to the table."""

from collections.abc import Callable, Container, Iterable
from functools import cache
from typing import Any, NamedTuple, get_type_hints

import attrs

from events.catalog import Event
from events.marks import Mark
from projections.state import Character, Item, State
from projections.views.sight import Sight, is_item_seen, is_seen, is_sheet_seen
from projections.views.state import Json

UNSEEN = "someone unseen"


class Audience(Sight):
    """Sight of a state whose journal holds one entry. It also sees what that entry has just taken away.

    It remembers the characters that it was told of, because the entry rests on their being visible.
    """

    def __init__(self, state: State, *, is_gm: bool, entries: Container[int] = ()) -> None:
        super().__init__(state, is_gm=is_gm)
        self.entries = entries
        self.named: dict[str, None] = {}

    def sees(self, character: str) -> bool:
        seen = self.is_gm or is_seen(self._character(character))
        if seen:
            self.named[character] = None
        return seen

    def sees_sheet(self, character: str) -> bool:
        return (self.is_gm or is_sheet_seen(self._character(character))) and self.sees(character)

    def sees_item(self, item: str) -> bool:
        """An item that leaves the party is seen going, and one that joins it is seen coming."""
        record = self.state.items.get(item)
        if record is None or not (self.is_gm or is_item_seen(record, self._character)):
            record = self.state.before(Item, item)
        return record is not None and (self.is_gm or is_item_seen(record, self._character)) and self.sees(record.owner)

    def sees_entry(self, position: int) -> bool:
        return self.is_gm or position in self.entries

    def _character(self, id: str) -> Character | None:
        return self.state.characters.get(id) or self.state.before(Character, id)

    def who(self, character: Character) -> str:
        """A name for a sentence. Names reach sentences only through here and the three methods below."""
        return character.name if self.sees(character.id) else UNSEEN

    def who_all(self, characters: Iterable[Character]) -> list[str]:
        """The hidden are left out, since even their number is a secret."""
        return [character.name for character in characters if self.sees(character.id)]

    def what(self, item: Item) -> str:
        return item.name if self.sees_item(item.id) else "something"

    def what_all(self, items: Iterable[Item]) -> list[str]:
        return [item.name for item in items if self.sees_item(item.id)]

    def show(self, event: Event) -> Json | None:
        """Keep the fields whose marks allow it, or nothing if the event is about something unseen."""
        shown: Json = {"type": event.type}
        subject = None
        kind: type = type(event)
        fields = _marked_fields(kind, self.is_gm)
        for name, test, is_subject, has_sheet, is_on_sheet in fields:
            value = getattr(event, name)
            if value is None or (is_on_sheet and not (subject and self.sees_sheet(subject))):
                continue
            if test:
                value = self._seen_of(value, test)
                if is_subject and not value:
                    return None
                if has_sheet:
                    subject = value
            if value is not None:
                shown[name] = value
        return shown if self.is_gm or fields or event.public else None

    def _seen_of(self, value: Any, sees: Callable[["Audience", Any], bool]) -> Any:
        if isinstance(value, dict):
            return {id: part for id, part in value.items() if sees(self, id)}
        if isinstance(value, tuple):
            return [id for id in value if sees(self, id)]
        return value if sees(self, value) else None


_SUBJECTS = (Mark.SUBJECT, Mark.SHEET_OF, Mark.GEAR, Mark.ENTRIES)
_TESTS: dict[Mark, Callable[[Audience, Any], bool]] = {
    Mark.SUBJECT: Audience.sees,
    Mark.NAMED: Audience.sees,
    Mark.SHEET_OF: Audience.sees_sheet,
    Mark.GEAR: Audience.sees_item,
    Mark.NAMED_ITEM: Audience.sees_item,
    Mark.ENTRIES: Audience.sees_entry,
}


class _Field(NamedTuple):
    """What a field's mark means, worked out once, since every event is shown twice."""

    name: str
    test: Callable[[Audience, Any], bool] | None
    is_subject: bool
    has_sheet: bool
    is_on_sheet: bool


@cache
def _marked_fields(kind: type[Any], is_gm: bool) -> list[_Field]:
    """The fields that this audience could ever see, with the subject first."""
    hints = get_type_hints(kind, include_extras=True)
    unmarked = Mark.PUBLIC if is_gm else None
    marks = ((field.name, getattr(hints[field.name], "__metadata__", [unmarked])[0]) for field in attrs.fields(kind))
    fields = (
        _Field(name, _TESTS.get(mark), mark in _SUBJECTS, mark in (Mark.SUBJECT, Mark.SHEET_OF), mark is Mark.ON_SHEET)
        for name, mark in marks
        if mark
    )
    return sorted(fields, key=lambda field: not field.is_subject)
