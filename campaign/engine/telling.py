"""Building the stored entry from a decided scene, with the rendition that each audience is told for good."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import msgspec
from msgspec import Struct, structs

from campaign.engine.command import Telling, Told
from campaign.engine.scene import Meeting, Scene
from campaign.history.reach import parties_reached, seen_elsewhere
from events import codec
from events.entry import Entry, Rendition, Renditions, id_lines, landmark_of
from events.parties import Entered
from events.sentence import Name, sentence_of, spoken
from events.timeline import Undone
from projections.evolve import by_party
from projections.state import Character
from projections.timeline import NOT_ACTIONS
from projections.views.audience import NOWHERE, UNSEEN, Audience, Side
from projections.views.entry import FreshEntry, SeenEntry, taken_apart
from projections.views.marked import Json, has_secrets, show_events


class _Heard(Struct):
    audience: Audience
    told: Rendition
    events: list[Json]


def build_entry(scene: Scene, telling: Telling, kind: str, position: int) -> Entry:
    """Build the entry from a scene's events and telling. Call this while the state's journal still holds the entry."""
    scene.record_party(is_an_action=kind not in NOT_ACTIONS)
    teller = _Teller(scene, telling, kind)
    renditions, gm, table = teller.renditions(), teller.gm, teller.table
    shown = _named_to_players(renditions)
    about = gm.audience.cleared["character"] | dict.fromkeys(shown or ())
    for journal in scene.state.journals.values():
        for record, id in journal:
            if record is Character or record.of is Character:
                about[id] = None
    types, payloads = codec.join(scene.events, scene.payloads)
    stored = (
        position,
        scene.now,
        scene.actor.id,
        kind,
        types,
        payloads,
        msgspec.json.encode(renditions),
        id_lines(about),
    )
    labels = None if shown is None else id_lines(shown), landmark_of(scene.events)
    if renditions.table is None or renditions.whispers or renditions.others or renditions.world:
        return Entry(*stored, *labels)
    names = [name.text for name in renditions.names]

    def seen(heard: _Heard) -> SeenEntry:
        told = heard.told
        text = spoken(told.text or [], names)
        entry = SeenEntry(position, scene.now, renditions.by, kind, text, heard.events, told.outcome, False)
        entry.party = scene.party
        if told.working:
            entry.lead, entry.working = taken_apart(told, names)
        return entry

    for_table = seen(table)
    return FreshEntry(*stored, *labels, for_gm=for_table if gm is table else seen(gm), for_table=for_table)


def _named_to_players(renditions: Renditions) -> Any:
    """Return the ids of the characters that the entry names to players, or None if they are told nothing."""
    if not (told := renditions.for_players):
        return None
    if renditions.others:
        return dict.fromkeys(id for rendition in told for id in rendition.knows.get("character", ()))
    return told[0].knows.get("character", ())


class _Teller:
    def __init__(self, scene: Scene, telling: Telling, kind: str) -> None:
        self._scene, self._telling, self._kind = scene, telling, kind
        self._names: dict[Name, int] = {}
        self.table = self._tell_players(scene.party)
        self.gm = self._tell_the_gm()

    def renditions(self) -> Renditions:
        scene = self._scene
        renditions = Renditions(
            by=scene.actor.name, gm=self.gm.told, by_player=not scene.actor.is_gm, party=scene.party
        )
        listeners: list[str] = []
        if self.table.events and scene.listeners is None:
            renditions.table = self._rendition(self.table)
        else:
            # A player is always answered, even if the table is shown nothing.
            author: list[str] = [] if scene.actor.is_gm else [scene.actor.id]
            listeners = (scene.listeners or []) if self.table.events else author
        if listeners or scene.revision:
            renditions.whispers = self._whispers(listeners)
        if scene.state.is_split and scene.listeners is None:
            self._tell_the_other_parties(renditions)
        if scene.meeting:
            self._tell_the_arrivals(renditions, scene.meeting.party)
        renditions.names = list(self._names)
        return renditions

    def _tell_the_other_parties(self, renditions: Renditions) -> None:
        scene = self._scene
        others = [event.party for event in scene.events if type(event) is Entered]
        others += [party for party in scene.revision.told if party in scene.state.parties] if scene.revision else ()
        for party in dict.fromkeys(each for each in others if each != scene.party):
            renditions.others[party] = self._rendition(heard) if (heard := self._tell_players(party)).events else None
        if any(event.worldwide for event in scene.events) and (heard := self._tell_players(NOWHERE)).events:
            renditions.world = self._rendition(heard)
        for party in parties_reached(scene.revision, scene.state) if scene.revision else ():
            if party != scene.party:
                # None lists the entry in that party for the game master. Its table is told only what it saw.
                renditions.others.setdefault(party, None)

    def _tell_the_arrivals(self, renditions: Renditions, party: str) -> None:
        hosts = renditions.table if party == renditions.party else renditions.others.get(party)
        if not hosts:
            return
        if (arrivals := self._rendition(self._tell_players(party, side="arrivals"))) != hosts:
            renditions.arrivals[party] = arrivals
        if (both := self._rendition(self._tell_players(party, side="both"))) != arrivals:
            renditions.both_sides[party] = both

    def _whispers(self, listeners: list[str]) -> list[Rendition]:
        scene, revision, revised = self._scene, self._scene.revision, self._whispers_revised()
        others = [seat for seat in listeners if not any(seat in seats for seats in revised.values())]
        whispers = [self._rendition(self.table, others)] if others else []
        for positions, seats in revised.items():
            # Whatever replaces a secret is for those who heard it, and not for those whose entries rested on it.
            is_theirs = revision and (scene.listeners is None or not set(positions).isdisjoint(revision.chosen))
            heard = self._tell_players(scene.party, positions, () if is_theirs else range(1, len(scene.events)))
            whispers.append(structs.replace(self._rendition(heard, seats), is_local=scene.state.is_split))
        for positions, seats in revised.items() if scene.state.is_split else ():
            whispers.append(self._rendition(self._tell_players(NOWHERE, positions), seats))
        return whispers

    def _whispers_revised(self) -> dict[tuple[int, ...], list[str]]:
        """Group seats by the revised entries that they heard whispered or saw at another table.

        They must learn that those entries are gone or back.
        """
        scene, heard = self._scene, defaultdict[str, set[int]](set)
        if revision := scene.revision:
            for position, seats in revision.whispered.items():
                for seat in seats:
                    heard[seat].add(position)
            for seat, positions in seen_elsewhere(revision, scene.state, scene.seats.values()):
                heard[seat] |= positions
        alike: defaultdict[tuple[int, ...], list[str]] = defaultdict(list)
        for seat, positions in sorted(heard.items()):
            alike[tuple(sorted(positions))].append(seat)
        return alike

    def _tell_players(
        self,
        party: str,
        whispered: Iterable[int] = (),
        also_withheld: Iterable[int] = (),
        *,
        side: Side = "hosts",
    ) -> _Heard:
        scene, state = self._scene, self._scene.state
        entries = scene.revision.seen_in(party, state).union(whispered) if scene.revision else ()
        withheld = chain(scene.concealed, also_withheld, self._elsewhere_than(party) if state.is_split else ())
        audience = Audience(
            state.of(party),
            is_gm=False,
            listeners=scene.listeners,
            entries=entries,
            withheld=withheld,
            side=side,
        )
        if scene.meeting:
            audience.withheld.update(self._set_off_apart(scene.meeting, audience))
        events = audience.shown(scene.events)
        if (
            party != scene.party
            and self._kind not in NOT_ACTIONS
            and {each["type"] for each in events} == {Undone.type}
        ):
            return _Heard(
                audience,
                Rendition([f"{scene.actor.name} takes that back."], {"undone": events[0]["positions"]}),
                events,
            )
        is_told = events or (party == scene.party and not scene.actor.is_gm)
        return _Heard(audience, self._told(audience) if is_told else Rendition(), events)

    def _elsewhere_than(self, party: str) -> Iterator[int]:
        """The indexes of the events that happen in other parties, not counting parts."""
        wholes = ((where, event) for where, event in by_party(self._scene.events) if not event.part_of)
        return (index for index, (where, event) in enumerate(wholes) if where != party and not event.worldwide)

    def _set_off_apart(self, meeting: Meeting, audience: Audience) -> Iterator[int]:
        """The indexes of the events that catching up set off for the other side, not counting parts."""
        kept = meeting.kept_from(audience)
        wholes = ((at, event) for at, event in enumerate(self._scene.events) if not event.part_of)
        for index, (at, event) in enumerate(wholes):
            if at >= meeting.aftermath and getattr(event, "character", None) in kept:
                yield index

    def _tell_the_gm(self) -> _Heard:
        """Tell the game master.

        The table's sentence is reused if nothing in it depends on the audience, as is usual.
        """
        table, events = self.table, self._scene.events
        if table.audience.was_told_apart or table.audience.withheld or not table.events:
            audience = Audience(self._scene.state, is_gm=True)
            shown = audience.shown(events)
            return _Heard(audience, self._told(audience), shown)
        if any(map(has_secrets, map(type, events))):
            return _Heard(table.audience, table.told, show_events(events, lambda clearance, id: True, is_gm=True))
        return table

    def _rendition(self, heard: _Heard, to: list[str] | None = None) -> Rendition:
        audience, told = heard.audience, heard.told
        knows = {clearance: list(ids) for clearance, ids in audience.cleared.items() if ids}
        if told is self.gm.told or told == self.gm.told:
            return Rendition(None, {}, knows, sorted(audience.withheld), to or [])
        return Rendition(told.text, told.outcome, knows, sorted(audience.withheld), to or [], working=told.working)

    def _told(self, audience: Audience) -> Rendition:
        text, outcome = Told.of(self._telling(audience))
        if text.startswith(UNSEEN):
            text = text.replace(UNSEEN, UNSEEN.capitalize(), 1)
        sentence, working = sentence_of(text, self._names)
        return Rendition(sentence, outcome, working=working)
