"""Settling an entry: what each audience will be told of it, for good."""

from collections.abc import Container

import msgspec

from campaign.play.command import Telling, Told
from campaign.play.scene import Scene
from events import codec
from events.entry import Entry, Form, Forms, id_lines, landmark_of, words_of
from projections.state import Character, Qort
from projections.views.audience import UNSEEN, Audience


def settle(scene: Scene, telling: Telling, kind: str, position: int) -> Entry:
    """Call this while the state's journal still holds the entry."""
    gm = Audience(scene.state, is_gm=True)
    forms = Forms(by=scene.actor.name, gm=_form(scene, telling, gm))
    table = _tell_the_table(scene, telling, forms)
    touched = [id for record, id in scene.state.journal or () if record is Character or record is Qort]
    types, payloads = codec.encode(scene.events)
    return Entry(
        position=position,
        at=scene.now,
        seat=scene.actor.id,
        kind=kind,
        types=types,
        payloads=payloads,
        forms=msgspec.json.encode(forms),
        about=id_lines(gm.named | table.named | dict.fromkeys(touched)),
        shown=id_lines(table.named) if forms.public or forms.to else None,
        words=words_of(forms),
        landmark=landmark_of(scene.events),
    )


def _tell_the_table(scene: Scene, telling: Telling, forms: Forms) -> Audience:
    revision = scene.revision
    table = _table(scene, revision.public if revision else ())
    form = _form(scene, telling, table)
    if form.events and scene.secret_to is None:
        forms.public, forms.table = True, None if form == forms.gm else form
    elif form.events and scene.secret_to:
        forms.whisper, forms.to = form, scene.secret_to
    elif not scene.actor.is_gm:
        forms.whisper, forms.to = form, [scene.actor.id]
    if revision and revision.whispered:
        # Those who heard a whisper must learn that it has left their log, or come back to it.
        forms.whisper = _form(scene, telling, _table(scene, revision.public | revision.whispered.keys()))
        forms.to = sorted({*forms.to, *(seat for seats in revision.whispered.values() for seat in seats)})
    return table


def _table(scene: Scene, entries: Container[int]) -> Audience:
    return Audience(scene.state, is_gm=False, entries=entries)


def _form(scene: Scene, telling: Telling, audience: Audience) -> Form:
    events = scene.shown_to(audience)
    text, outcome = Told.of(telling(audience))
    return Form(text.replace(UNSEEN, UNSEEN.capitalize(), 1) if text.startswith(UNSEEN) else text, events, outcome)
