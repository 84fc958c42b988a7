"""A part of one party's log, played through again for what no entry holds: who went down, and today's names."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from msgspec import Struct, json, structs

from campaign.history.replay import state_at
from events.catalog import Event
from events.entry import Entry, split_ids
from events.health import CharacterDied, CharacterResurrected, Healed, Wounded
from events.seat import Seat
from events.sheet import ValuesOverruled
from events.store.log import Log, Narrowing
from events.turns import holder_of
from projections.encounter import Encounter
from projections.evolve import by_party, party_of
from projections.fold import FOLDS
from projections.state import Character, State
from projections.views.entry import SeenEntry, forms_of, is_of, names_of, seen_by

_OF_HEALTH = Wounded, Healed, CharacterDied, CharacterResurrected, ValuesOverruled


class Shift(NamedTuple):
    """What one event did to someone's hit points. The dead have none."""

    character: str
    type: str
    before: int
    after: int
    is_a_heros: bool


class Fighter(NamedTuple):
    id: str
    is_a_hero: bool
    is_hidden: bool


class Moment(Struct):
    entry: Entry
    shifts: list[Shift]
    round: int | None
    """Of the encounter that was under way as it began, or that it began."""
    newcomers: list[Fighter]
    """Those whom it adds to the order, or reveals there."""
    ends_an_encounter: bool
    is_in_mid_fight: bool
    """Whether that encounter was under way already."""


class Evening:
    """Only the moments that the `table` was there for are kept."""

    def __init__(self, log: Log, table: Seat, party: str, first: int, last: int, today: State) -> None:
        self.table, self._party, self._today = table, party, today
        self._world = state_at(log, first - 1)
        self._state = self._world.of(party)
        self._cast: dict[str, Character] = {}
        self._last_seen_as: dict[str, str] = {}
        self._fighting: dict[str, Fighter] = {}
        self._note_names(self._state.characters)
        entries = log.entries(first - 1, last, narrowing=Narrowing(in_force=True))
        self.moments = [moment for entry in entries if (moment := self._play(entry))]

    def _play(self, entry: Entry) -> Moment | None:
        events, before = entry.events(), self._state.find(Encounter)
        round, was_on = before.round if before else None, before is not None
        shifts = [shift for party, event in by_party(events) for shift in self._fold(self._world.of(party), event)]
        is_ours = party_of(events) == self._party or is_of(self._party, entry)
        if not (is_ours and self.table.standpoint.was_at(self._party, entry.position)):
            return None
        self._note_names(split_ids(entry.about))
        if (after := self._state.find(Encounter)) is None:
            self._fighting = {}
            return Moment(entry, shifts, round, [], ends_an_encounter=was_on, is_in_mid_fight=was_on)
        return Moment(
            entry,
            shifts,
            round or after.round,
            list(self._newcomers(after)),
            ends_an_encounter=False,
            is_in_mid_fight=was_on,
        )

    def _fold(self, state: State, event: Event) -> list[Shift]:
        character = (
            state.characters[event.character] if isinstance(event, _OF_HEALTH) and state is self._state else None
        )
        before = _standing_on(character) if character else 0
        for fold in FOLDS[type(event)]:
            fold(state, event)
        return [Shift(character.id, event.type, before, _standing_on(character), character.party)] if character else []

    def _note_names(self, ids: Iterable[str]) -> None:
        for character in filter(None, map(self._state.characters.get, ids)):
            self._cast[character.id] = character
            if not character.hidden:
                self._last_seen_as[character.id] = character.name

    def _newcomers(self, encounter: Encounter) -> Iterator[Fighter]:
        for id in (*map(holder_of, encounter.order), *encounter.awaited):
            character, known = self._state.characters[id], self._fighting.get(id)
            if known is None or (known.is_hidden and not character.hidden):
                self._note_names([id])
                self._fighting[id] = Fighter(id, character.party, character.hidden)
                yield self._fighting[id]

    def name(self, id: str, reader: Seat) -> str:
        """Today's, or the last that the reader knows."""
        last = self._cast[id].name if reader.is_gm and id in self._cast else self._last_seen_as.get(id, "Someone")
        return self._name_today(id, reader) or last

    def _name_today(self, id: str, reader: Seat) -> str | None:
        """None if the reader doesn't see them today, or if their id has gone to someone else."""
        if id not in self._cast or (state := self._today.holding(Character, id)) is None:
            return None
        now = state.characters[id]
        is_in_sight = reader.is_gm or (state.party in reader.standpoint.present and not now.hidden)
        return now.name if is_in_sight and now.order == self._cast[id].order else None

    def seen_by(self, moment: Moment, reader: Seat) -> SeenEntry | None:
        """With today's names, unless it tells of a change of name."""
        entry, forms = moment.entry, forms_of(moment.entry)
        told = names_of(entry, forms)
        today = [
            (name.shelf == Character.shelf and self._name_today(name.id, reader)) or text
            for name, text in zip(forms.names, told, strict=True)
        ]
        if today != told and not any(name.former for name in forms.names):
            entry = structs.replace(entry, renamed=json.encode(today))
        return seen_by(entry, reader)


def shifts_shown(moment: Moment, seen: SeenEntry) -> Iterator[tuple[Shift, dict[str, Any]]]:
    """Each with its event, if the reader was shown that."""
    events = list(seen.events)
    for shift in moment.shifts:
        its = (each for each in events if each["type"] == shift.type and each.get("character") == shift.character)
        if event := next(its, None):
            events.remove(event)
            yield shift, event


def _standing_on(character: Character) -> int:
    return 0 if character.fate else character.hp
