"""Settling an entry: what each audience will be told of it, for good."""

from collections import defaultdict
from collections.abc import Collection, Container
from typing import Any

import msgspec
from msgspec import Struct

from campaign.engine.command import Telling, Told
from campaign.engine.scene import Scene
from events import codec
from events.entry import Entry, Form, Forms, id_lines, landmark_of
from events.sentence import Name, sentence_of, spoken
from projections.state import Character
from projections.views.audience import UNSEEN, Audience
from projections.views.entry import FreshEntry, SeenEntry, taken_apart
from projections.views.marked import Json, has_secrets, show_events


class _Heard(Struct):
    audience: Audience
    told: Form
    events: list[Json]


def settle(scene: Scene, telling: Telling, kind: str, position: int) -> Entry:
    """Call this while the state's journal still holds the entry."""
    teller = _Teller(scene, telling)
    forms, gm, table = teller.forms(), teller.gm, teller.table
    shown: Any = forms.for_players[0].knows.get("character", ()) if forms.table or forms.whispers else None
    about = gm.audience.cleared["character"] | dict.fromkeys(shown or ())
    for record, id in scene.state.journal or ():
        if record is Character or record.of is Character:
            about[id] = None
    types, payloads = codec.join(scene.events, scene.payloads)
    stored = position, scene.now, scene.actor.id, kind, types, payloads, msgspec.json.encode(forms), id_lines(about)
    labels = None if shown is None else id_lines(shown), landmark_of(scene.events)
    if forms.table is None or forms.whispers:
        return Entry(*stored, *labels)
    names = [name.text for name in forms.names]

    def seen(heard: _Heard) -> SeenEntry:
        told = heard.told
        text = spoken(told.text or [], names)
        entry = SeenEntry(position, scene.now, forms.by, kind, text, heard.events, told.outcome, False)
        if told.working:
            entry.lead, entry.working = taken_apart(told, names)
        return entry

    for_table = seen(table)
    return FreshEntry(*stored, *labels, for_gm=for_table if gm is table else seen(gm), for_table=for_table)


class _Teller:
    def __init__(self, scene: Scene, telling: Telling) -> None:
        self._scene, self._telling = scene, telling
        self._names: dict[Name, int] = {}
        self._public = scene.revision.public if scene.revision else set()
        self.table = self._tell_players(self._public, scene.concealed)
        self.gm = self._tell_the_gm()

    def forms(self) -> Forms:
        scene = self._scene
        forms = Forms(by=scene.actor.name, gm=self.gm.told, by_player=not scene.actor.is_gm)
        if self.table.events and scene.listeners is None:
            forms.table, listeners = self._form(self.table), []
        else:
            # A player is always answered, even if the table is shown nothing.
            author = [] if scene.actor.is_gm else [scene.actor.id]
            listeners = (scene.listeners or []) if self.table.events else author
        if listeners or scene.revision:
            forms.whispers = self._whispers(listeners)
        forms.names = list(self._names)
        return forms

    def _whispers(self, listeners: list[str]) -> list[Form]:
        scene, revision, revised = self._scene, self._scene.revision, self._whispers_revised()
        others = [seat for seat in listeners if not any(seat in seats for seats in revised.values())]
        whispers = [self._form(self.table, others)] if others else []
        for positions, seats in revised.items():
            # Whatever replaces a secret is for those who heard it, and not for those whose entries rested on it.
            is_theirs = revision and (scene.listeners is None or not set(positions).isdisjoint(revision.chosen))
            withheld = scene.concealed if is_theirs else range(1, len(scene.events))
            whispers.append(self._form(self._tell_players(self._public.union(positions), withheld), seats))
        return whispers

    def _whispers_revised(self) -> dict[tuple[int, ...], list[str]]:
        """Those who heard a whisper must learn that it has left their log, or come back, and of no other."""
        heard: defaultdict[str, list[int]] = defaultdict(list)
        for position, seats in self._scene.revision.whispered.items() if self._scene.revision else ():
            for seat in seats:
                heard[seat].append(position)
        alike: defaultdict[tuple[int, ...], list[str]] = defaultdict(list)
        for seat, positions in sorted(heard.items()):
            alike[tuple(positions)].append(seat)
        return alike

    def _tell_players(self, entries: Container[int], withheld: Collection[int]) -> _Heard:
        scene = self._scene
        audience = Audience(scene.state, is_gm=False, listeners=scene.listeners, entries=entries, withheld=withheld)
        events = audience.shown(self._scene.events)
        return _Heard(audience, self._told(audience) if events or not self._scene.actor.is_gm else Form(), events)

    def _tell_the_gm(self) -> _Heard:
        """Most entries are told only once, since nothing in them depends on who is listening."""
        table, events = self.table, self._scene.events
        if table.audience.was_told_apart or table.audience.withheld or not table.events:
            audience = Audience(self._scene.state, is_gm=True)
            shown = audience.shown(events)
            return _Heard(audience, self._told(audience), shown)
        if any(map(has_secrets, map(type, events))):
            return _Heard(table.audience, table.told, show_events(events, lambda clearance, id: True, is_gm=True))
        return table

    def _form(self, heard: _Heard, to: list[str] | None = None) -> Form:
        audience, told = heard.audience, heard.told
        knows = {clearance: list(ids) for clearance, ids in audience.cleared.items() if ids}
        if told is self.gm.told or told == self.gm.told:
            return Form(None, {}, knows, sorted(audience.withheld), to or [])
        return Form(told.text, told.outcome, knows, sorted(audience.withheld), to or [], told.working)

    def _told(self, audience: Audience) -> Form:
        text, outcome = Told.of(self._telling(audience))
        if text.startswith(UNSEEN):
            text = text.replace(UNSEEN, UNSEEN.capitalize(), 1)
        sentence, working = sentence_of(text, self._names)
        return Form(sentence, outcome, working=working)
