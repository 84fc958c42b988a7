"""Replaying a range of one party's log for a recap, to get what no entry holds: who went down, and today's names."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec import Struct, json, structs

from campaign.wire.history import GameSession
from events.catalog import Event, catalog
from events.entry import Entry
from events.health import CharacterDied, CharacterResurrected, Healed, Wounded
from events.parties import Entered
from events.roll import DiceRolled
from events.seat import Seat
from events.sheet import ValuesOverruled
from events.store.log import Log
from events.turns import holder_of
from projections.encounter import Encounter
from projections.evolve import by_party, may_change_state, party_of
from projections.fold import FOLDS
from projections.state import Character, State
from projections.views.entry import SeenEntry, as_told, is_of, names_of, rendition_for, renditions_of

_OF_HEALTH: set[type[Event]] = {Wounded, Healed, CharacterDied, CharacterResurrected, ValuesOverruled}


class Shift(NamedTuple):
    """What one event did to a character's hit points. The dead count as having none."""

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
    """One replayed entry, with what it did to hit points and to the encounter."""

    position: int
    events: Sequence[Event]
    shifts: list[Shift]
    round: int | None
    """The round of the encounter that was under way as the entry began, or that the entry began."""
    newcomers: list[Fighter]
    """The fighters whom the entry adds to the turn order, or reveals there."""
    ends_an_encounter: bool
    is_in_mid_fight: bool
    """Whether the encounter was already under way before the entry."""
    may_have_a_heading: bool

    def holds(self, kind: type[Event]) -> bool:
        return kind in map(type, self.events)


class Evening:
    """A replayed range of the log, as the `moments` that the `table` was there for.

    Most moments are never told, so their entries are read only on demand.
    """

    def __init__(
        self, log: Log, table: Seat, part: GameSession, today: State, world: State, *, with_numbers: bool
    ) -> None:
        """`world` is the state before `part`. It is folded in place, and ends as the state after it."""
        self.table, self._log, self._party, self._today = table, log, part.party, today
        self._world, self._state = world, world.of(part.party)
        self._cast: dict[str, Character] = {}
        self._last_seen_as: dict[str, str] = {}
        self._fighting: dict[str, Fighter] = {}
        self._order: list[str] = []
        self._entries: dict[int, Entry] = {}
        self._was_away = False
        self._note_names(self._state.characters)
        facts = log.facts(part.first - 1, part.last, bool if with_numbers else _may_be_told)
        self.moments = [moment for fact in facts if (moment := self._play(*fact))]
        wanted = [it.position for it in self.moments if it.may_have_a_heading or (with_numbers and has_numbers(it))]
        self._entries |= {entry.position: entry for entry in log.entries_at(wanted)}

    def entry(self, position: int) -> Entry:
        if position not in self._entries:
            [self._entries[position]] = self._log.entries_at([position])
        return self._entries[position]

    def _play(self, position: int, events: Sequence[Event]) -> Moment | None:
        before, shifts = self._state.find(Encounter), list[Shift]()
        round, parties, about, has_heading = before.round if before else None, set[str](), [], False
        for party, event in by_party(events):
            parties.add(party)
            has_heading = has_heading or event.recap is not None
            if type(event) in _OF_HEALTH and party == self._party:
                shifts.append(self._shift(event))
            else:
                for fold in FOLDS[type(event)]:
                    fold(self._world.of(party), event)
            if character := getattr(event, "character", None):
                about.append(character)
        if self._party not in parties or (
            party_of(events) != self._party and not is_of(self._party, self.entry(position))
        ):
            return None
        if not self.table.standpoint.was_at(self._party, position):
            self._was_away = True
            return None
        has_new_company, self._was_away = self._was_away or len(parties) > 1, False
        self._note_names(self._state.characters if has_new_company else about)
        was_on = before is not None
        if (after := self._state.find(Encounter)) is None:
            # A part may begin with the very end of a fight.
            newcomers = list(self._newcomers(before)) if before and not (self._fighting or has_new_company) else []
            self._fighting, self._order = {}, []
            return Moment(position, events, shifts, round, newcomers, was_on, was_on, has_heading)
        order = [*after.order, *after.awaited]
        newcomers = list(self._newcomers(after)) if has_heading or has_new_company or order != self._order else []
        self._order = order
        return Moment(position, events, shifts, round or after.round, newcomers, False, was_on, has_heading)

    def _shift(self, event: Any) -> Shift:
        """Fold an event that changes a character's health, and return the change."""
        character = self._state.characters[event.character]
        before = _hit_points(character)
        for fold in FOLDS[type(event)]:
            fold(self._state, event)
        return Shift(character.id, event.type, before, _hit_points(character), character.party)

    def _note_names(self, ids: Iterable[str]) -> None:
        for character in filter(None, map(self._state.characters.get, ids)):
            self._cast[character.id] = character
            if not character.hidden:
                self._last_seen_as[character.id] = character.name

    def _newcomers(self, encounter: Encounter) -> Iterator[Fighter]:
        for id in (*map(holder_of, encounter.order), *encounter.awaited):
            character, known = self._state.characters.get(id) or self._cast[id], self._fighting.get(id)
            if known is None or (known.is_hidden and not character.hidden):
                self._note_names([id])
                self._fighting[id] = Fighter(id, character.party, character.hidden)
                yield self._fighting[id]

    def name(self, id: str, reader: Seat) -> str:
        """Return a character's name today, or else the last one that the reader knows."""
        last = self._cast[id].name if reader.is_gm and id in self._cast else self._last_seen_as.get(id, "Someone")
        return self._name_today(id, reader) or last

    def _name_today(self, id: str, reader: Seat) -> str | None:
        """Return a character's name today. None if the reader can't see them, or their id is now someone else's."""
        if id not in self._cast or (state := self._today.holding(Character, id)) is None:
            return None
        now = state.characters[id]
        is_in_sight = reader.is_gm or (state.party in reader.standpoint.present and not now.hidden)
        return now.name if is_in_sight and now.order == self._cast[id].order else None

    def seen_by(self, moment: Moment, reader: Seat) -> SeenEntry | None:
        """Return a moment's entry as the reader sees it, with today's names unless it tells of a change of name."""
        renditions = renditions_of(entry := self.entry(moment.position))
        told = names_of(entry, renditions)
        today = [
            (name.collection == Character.collection and self._name_today(name.id, reader)) or text
            for name, text in zip(renditions.names, told, strict=True)
        ]
        if today != told and not any(name.former for name in renditions.names):
            entry = structs.replace(entry, renamed=json.encode(today))
        return (
            as_told(entry, renditions, *rendition) if (rendition := rendition_for(entry, renditions, reader)) else None
        )


def has_numbers(moment: Moment) -> bool:
    """Whether a moment has dice or a change of hit points."""
    return bool(moment.shifts) or moment.holds(DiceRolled)


@lru_cache(maxsize=1024)
def _may_be_told(types: bytes) -> bool:
    """Whether an entry may matter to a recap, judged from its line of event names alone."""
    return may_change_state(types) or any(catalog()[name].recap for name in types.decode().split())


def trimmed(log: Log, part: GameSession) -> GameSession | None:
    """Narrow a range to its party's first and last entries. None if it did nothing, as while the others play."""
    facts = log.facts(part.first - 1, part.last, _may_be_told)
    theirs = [position for position, events in facts if part.party in _parties_in(events)]
    return structs.replace(part, first=theirs[0], last=theirs[-1]) if theirs else None


def _parties_in(events: Sequence[Event]) -> set[str]:
    return {party_of(events), *(event.party for event in events if type(event) is Entered)}


def shifts_shown(moment: Moment, seen: SeenEntry) -> Iterator[tuple[Shift, dict[str, Any]]]:
    """Yield each change of hit points whose event the reader was shown, with that event."""
    events = list(seen.events)
    for shift in moment.shifts:
        its = (each for each in events if each["type"] == shift.type and each.get("character") == shift.character)
        if event := next(its, None):
            events.remove(event)
            yield shift, event


def _hit_points(character: Character) -> int:
    return 0 if character.fate else character.hp
