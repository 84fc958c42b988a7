"""An entry as one seat sees it. Every way out of the log passes through `seen_by`."""

from typing import Any, Protocol

import msgspec
from msgspec import Struct

from events.codec import DamagedLog
from events.entry import Entry, Form, Forms
from events.timeline import Redone, Undone

_forms = msgspec.json.Decoder(Forms)
_DICE_FIELDS = ("type", "expression", "label", "faces", "total", "by_hand")


class Onlooker(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def is_gm(self) -> bool: ...


class SeenEntry(Struct, omit_defaults=True):
    """All that one command did. `secret` marks what the table at large doesn't see, and `to` who else does."""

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


def forms_of(entry: Entry) -> Forms:
    try:
        return _forms.decode(entry.forms)
    except (ValueError, TypeError) as error:
        raise DamagedLog(entry.position, str(error)) from error


def seen_by(entry: Entry, seat: Onlooker) -> SeenEntry | None:
    forms, undone = forms_of(entry), entry.undone_by is not None
    form = forms.gm if seat.is_gm else _table_form(forms, seat.id, undone)
    if form is None:
        return None
    seen = SeenEntry(entry.position, entry.at, forms.by, entry.kind, form.text, form.events, form.outcome, undone)
    if not forms.public:
        # An undo goes to the listeners of every whisper that it strikes out, and they don't know of each other.
        is_shared = seat.is_gm or not any(event["type"] in (Undone.type, Redone.type) for event in form.events)
        seen.secret, seen.to = True, forms.to if is_shared else []
    return seen


def answer_for(entry: Entry, seat: Onlooker) -> SeenEntry:
    """Its author is owed an answer even if an undo has since taken the entry out of their log."""
    return seen_by(entry, seat) or SeenEntry(
        entry.position, entry.at, forms_of(entry).by, entry.kind, "This action was undone.", [], {}, undone=True
    )


def _table_form(forms: Forms, seat: str, undone: bool) -> Form | None:
    public = (forms.table or forms.gm) if forms.public else None
    if undone:
        return public and _struck_through(public)
    return forms.whisper if seat in forms.to else public


def _struck_through(form: Form) -> Form | None:
    """Only the dice and their label stay in view, so that nobody rerolls quietly."""
    rolls = [{name: event[name] for name in _DICE_FIELDS} for event in form.events if event["type"] == "dice_rolled"]
    if not rolls:
        return None
    throws = (
        f"{roll['expression']} {roll['label']}".strip() + f": {roll['faces']} = {roll['total']}" for roll in rolls
    )
    return Form(f"{'; '.join(throws)}.", rolls, {})
