"""An entry as one seat sees it. Every way out of the log passes through `seen_by`."""

from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from events.codec import DamagedLog
from events.entry import Entry, Rendition, Renditions
from events.seat import MAIN, Seat, Standpoint, Stay, seats_among, witnesses_among
from events.sentence import spoken
from events.timeline import Redone, Undone
from projections.timeline import is_action
from projections.views.marked import Json, show_events

_renditions = msgspec.json.Decoder(Renditions)
_names = msgspec.json.Decoder(list[str])
_DICE_FIELDS = ("type", "expression", "label", "faces", "total", "by_hand")


class Working(Struct, omit_defaults=True):
    """How the dice got there. The `label` says whose they were, if the text doesn't."""

    text: str
    label: str = ""


class SeenEntry(Struct, omit_defaults=True):
    """All that one command did. `secret` marks what the table at large doesn't see, and `to` who else does.

    If its `text` has a `working`, `lead` is the text without that. It names its `party`, unless that is `main` or it
    was told to `everyone`. A game master also learns of the `other_parties` that it concerns.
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
    party: str = MAIN
    other_parties: list[str] = []
    everyone: bool = False


class FreshEntry(Entry, kw_only=True):
    """A new entry for one party's table, with what each audience sees of it, so that sending it needs no decoding."""

    for_gm: SeenEntry
    for_table: SeenEntry


def renditions_of(entry: Entry) -> Renditions:
    try:
        return _renditions.decode(entry.renditions)
    except ValueError as error:
        raise DamagedLog(entry.position, str(error)) from error


def names_of(entry: Entry, renditions: Renditions) -> list[str]:
    """The names in an entry's sentences, as they stand after any undos."""
    return _names.decode(entry.renamed) if entry.renamed else [name.text for name in renditions.names]


def parties_of(entry: Entry, renditions: Renditions) -> list[str]:
    """The parties that an entry belongs to, and whose latest it can be: one party, or each side of a move."""
    is_shared = renditions.others and not renditions.world and is_action(entry) and Undone.type not in entry.types
    return [renditions.party, *renditions.others] if is_shared else [renditions.party]


def is_of(party: str, entry: Entry) -> bool:
    return party in parties_of(entry, renditions_of(entry))


def seen_by(entry: Entry, seat: Seat) -> SeenEntry | None:
    """An entry as a seat sees it, or None if the seat may see nothing of it."""
    if isinstance(entry, FreshEntry):
        if seat.is_gm:
            return entry.for_gm
        return entry.for_table if _was_there(entry, entry.for_table.party, seat) else None
    renditions = renditions_of(entry)
    return as_told(entry, renditions, *told) if (told := rendition_for(entry, renditions, seat)) else None


def rendition_for(entry: Entry, renditions: Renditions, seat: Seat) -> tuple[Rendition, str] | None:
    """The rendition that a seat is told, and the party in which it is told. None if the seat is told nothing."""
    if seat.is_gm:
        return renditions.gm, renditions.party
    for whisper in renditions.whispers if entry.undone_by is None else ():
        if seat.is_among(whisper.to) and (
            (is_here := _was_there(entry, renditions.party, seat)) or not whisper.is_local
        ):
            return whisper, renditions.party if is_here else MAIN
    if not (renditions.others or renditions.world):
        return (
            (renditions.table, renditions.party)
            if renditions.table and _was_there(entry, renditions.party, seat)
            else None
        )
    tables = {renditions.party: renditions.table} | renditions.others
    heard = [(rendition, party) for party, rendition in tables.items() if rendition and _was_there(entry, party, seat)]
    # Whoever moves hears it with their new companions.
    for rendition, party in heard:
        if seat.standpoint.arrived(party, entry.position):
            is_a_host_too = seat.standpoint.was_at(party, entry.position - 1)
            return (is_a_host_too and renditions.both_sides.get(party)) or renditions.arrivals.get(
                party, rendition
            ), party
    return next(iter(heard), (renditions.world, MAIN) if renditions.world else None)


def _was_there(entry: Entry, party: str, seat: Seat) -> bool:
    return seat.standpoint.was_at(party, entry.position)


def as_told(entry: Entry, renditions: Renditions, rendition: Rendition, party: str) -> SeenEntry | None:
    """Build the `SeenEntry` for a rendition. Of an undone entry players see only the dice, or None if it had none."""
    undone, is_gm = entry.undone_by is not None, rendition is renditions.gm
    names = names_of(entry, renditions)
    events = _events(entry, renditions, rendition, names)
    told = renditions.gm if rendition.text is None else rendition
    if undone and not is_gm:
        # Only the dice and their label stay in view, so that nobody rerolls quietly. A plain number threw none.
        throws = (event for event in events if event["type"] == "dice_rolled" and event["faces"])
        events = [{name: event[name] for name in _DICE_FIELDS} for event in throws]
        if not events:
            return None
        told = Rendition([_struck_through(events, were_typed=entry.kind == "roll")])
    text = spoken(told.text or [], names)
    seen = SeenEntry(entry.position, entry.at, renditions.by, entry.kind, text, events, told.outcome, undone)
    if told.working:
        seen.lead, seen.working = taken_apart(told, names)
    seen.party, seen.everyone = party, renditions.world is not None
    if is_gm and renditions.others:
        seen.other_parties = list(renditions.others)
    if not renditions.is_public:
        listeners = [listener for whisper in renditions.whispers for listener in whisper.to]
        seen.secret = not witnesses_among(listeners)
        # An undo goes to the listeners of every whisper that it strikes out, and they don't know of each other.
        if is_gm or (seen.secret and not any(event["type"] in (Undone.type, Redone.type) for event in events)):
            seen.to = list(seats_among(listeners))
    return seen


def taken_apart(told: Rendition, names: list[str]) -> tuple[str, list[Working]]:
    """Split a sentence into its lead and its workings, without the punctuation that joined them."""
    sentence, lead, workings, at = told.text or [], "", [], 0
    for span in told.working:
        lead += spoken(sentence[at : span.start], names).removesuffix(" ")
        text = spoken(sentence[span.start : span.stop], names).lstrip(" ,;:")
        if text.startswith("(") and text.endswith(")"):
            text = text[1:-1]
        workings.append(Working(text, spoken(span.label, names)))
        at = span.stop
    return (lead + spoken(sentence[at:], names)).strip(), workings


def answer_for(entry: Entry, seat: Seat) -> SeenEntry:
    """An entry as its sender sees it. They get an answer even if an undo has since taken it out of their log."""
    if isinstance(entry, FreshEntry):
        return entry.for_gm if seat.is_gm else entry.for_table
    renditions = renditions_of(entry)
    heard = (each for rendition in renditions.whispers for each in witnesses_among(rendition.to))
    stays = (Stay(renditions.party), *(Stay(each.party) for each in heard))
    return seen_by(entry, replace(seat, standpoint=Standpoint(renditions.party, stays))) or SeenEntry(
        entry.position, entry.at, renditions.by, entry.kind, "This action was undone.", [], {}, undone=True
    )


def _events(entry: Entry, renditions: Renditions, rendition: Rendition, names: list[str]) -> list[Json]:
    is_gm, cleared = rendition is renditions.gm, {clearance: set(ids) for clearance, ids in rendition.knows.items()}
    today = zip(renditions.names, names, strict=True) if entry.renamed else ()
    return show_events(
        entry.events(),
        lambda clearance, id: is_gm or id in cleared.get(clearance, ()),
        is_gm=is_gm,
        withheld=set(rendition.withheld),
        names={name.id: text for name, text in today if name.collection == "characters" and not name.former},
    )


def _struck_through(rolls: list[Json], *, were_typed: bool) -> str:
    def thrown(roll: Json) -> str:
        # A game's formula, such as 1d20+@to_hit, is not for players to read.
        expression = roll["expression"] if were_typed or "@" not in roll["expression"] else ""
        name = f"{expression} {roll['label']}".strip() or "Roll"
        return f"{name}: {list(roll['faces'])} = {roll['total']}"

    return f"{'; '.join(map(thrown, rolls))}."
