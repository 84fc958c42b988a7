"""An entry as one seat sees it. Every way out of the log passes through `seen_by`."""

from typing import Any, Protocol

import msgspec
from msgspec import Struct

from events.codec import DamagedLog
from events.entry import Entry, Form, Forms
from events.sentence import spoken
from events.timeline import Redone, Undone
from projections.views.marked import Json, show_events

_forms = msgspec.json.Decoder(Forms)
_names = msgspec.json.Decoder(list[str])
_DICE_FIELDS = ("type", "expression", "label", "faces", "total", "by_hand")


class Onlooker(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def is_gm(self) -> bool: ...


class Working(Struct, omit_defaults=True):
    """How the dice got there. The `label` says whose they were, if the text doesn't."""

    text: str
    label: str = ""


class SeenEntry(Struct, omit_defaults=True):
    """All that one command did. `secret` marks what the table at large doesn't see, and `to` who else does.

    If its `text` has a `working`, `lead` is the text without that.
    """

    position: int
    at: str
    by: str
    kind: str
    text: str
    events: list[dict[str, Any]]
    outcome: dict[str, Any]
    undone: bool
    secret: bool = False
    to: list[str] = []
    lead: str | None = None
    working: list[Working] = []


class FreshEntry(Entry, kw_only=True):
    """A public entry that has just been settled, with what that showed, so that sending it needs no decoding."""

    for_gm: SeenEntry
    for_table: SeenEntry


def forms_of(entry: Entry) -> Forms:
    try:
        return _forms.decode(entry.forms)
    except ValueError as error:
        raise DamagedLog(entry.position, str(error)) from error


def names_of(entry: Entry, forms: Forms) -> list[str]:
    """As they stand after any undos."""
    return _names.decode(entry.renamed) if entry.renamed else [name.text for name in forms.names]


def seen_by(entry: Entry, seat: Onlooker) -> SeenEntry | None:
    if isinstance(entry, FreshEntry):
        return entry.for_gm if seat.is_gm else entry.for_table
    forms, undone = forms_of(entry), entry.undone_by is not None
    form = forms.gm if seat.is_gm else _form_for(forms, seat.id, undone)
    if form is None:
        return None
    names = names_of(entry, forms)
    events = _events(entry, forms, form, names)
    told = forms.gm if form.text is None else form
    if undone and not seat.is_gm:
        # Only the dice and their label stay in view, so that nobody rerolls quietly.
        events = [{name: event[name] for name in _DICE_FIELDS} for event in events if event["type"] == "dice_rolled"]
        if not events:
            return None
        told = Form([_struck_through(events)])
    text = spoken(told.text or [], names)
    seen = SeenEntry(entry.position, entry.at, forms.by, entry.kind, text, events, told.outcome, undone)
    if told.working:
        seen.lead, seen.working = taken_apart(told, names)
    if forms.table is None:
        seen.secret = True
        # An undo goes to the listeners of every whisper that it strikes out, and they don't know of each other.
        if seat.is_gm or not any(event["type"] in (Undone.type, Redone.type) for event in events):
            seen.to = [listener for whisper in forms.whispers for listener in whisper.to]
    return seen


def taken_apart(told: Form, names: list[str]) -> tuple[str, list[Working]]:
    """A sentence without its workings, and those without the punctuation that joined them on."""
    sentence, lead, workings, at = told.text or [], "", [], 0
    for span in told.working:
        lead += spoken(sentence[at : span.start], names).removesuffix(" ")
        text = spoken(sentence[span.start : span.stop], names).lstrip(" ,;:")
        if text.startswith("(") and text.endswith(")"):
            text = text[1:-1]
        workings.append(Working(text, spoken(span.label, names)))
        at = span.stop
    return (lead + spoken(sentence[at:], names)).strip(), workings


def answer_for(entry: Entry, seat: Onlooker) -> SeenEntry:
    """Its author is owed an answer even if an undo has since taken the entry out of their log."""
    return seen_by(entry, seat) or SeenEntry(
        entry.position, entry.at, forms_of(entry).by, entry.kind, "This action was undone.", [], {}, undone=True
    )


def _form_for(forms: Forms, seat: str, undone: bool) -> Form | None:
    heard = (whisper for whisper in forms.whispers if seat in whisper.to and not undone)
    return next(heard, forms.table)


def _events(entry: Entry, forms: Forms, form: Form, names: list[str]) -> list[Json]:
    is_gm, cleared = form is forms.gm, {clearance: set(ids) for clearance, ids in form.knows.items()}
    today = zip(forms.names, names, strict=True) if entry.renamed else ()
    return show_events(
        entry.events(),
        lambda clearance, id: is_gm or id in cleared.get(clearance, ()),
        is_gm=is_gm,
        withheld=set(form.withheld),
        names={name.id: text for name, text in today if name.shelf == "characters" and not name.former},
    )


def _struck_through(rolls: list[Json]) -> str:
    throws = (
        f"{roll['expression']} {roll['label']}".strip() + f": {list(roll['faces'])} = {roll['total']}" for roll in rolls
    )
    return f"{'; '.join(throws)}."
