"""The state as JSON, for the game master or for the table. What isn't listed here reaches nobody."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from projections.state import Character, Qort, State
from projections.views.sight import Sight

Json = dict[str, Any]


def character(sight: Sight, id: str) -> Json | None:
    record = sight.state.characters.get(id)
    if record is None or not sight.sees(id):
        return None
    shown = {
        "name": record.name,
        "party": record.party,
        "status": record.status,
        "health": _health(record),
        "conditions": {},
    }
    if sight.sees_sheet(id):
        shown |= _sheet(sight, record)
    if sight.is_gm:
        shown |= _given(hidden=record.hidden, gm_notes=record.gm_notes)
    return shown


def _health(record: Character) -> str:
    if record.status != "alive":
        return "dead" if record.fate else "down"
    if record.hp == record.max_hp:
        return "unhurt"
    return "hurt" if record.hp * 2 > record.max_hp else "bloodied"


def _sheet(sight: Sight, record: Character) -> Json:
    qort = sight.state.qort[record.id]
    bound_in = {item: points for item, points in qort.bound_in.items() if sight.sees_item(item)}
    return _given(
        hp={"current": record.hp, "max": record.max_hp},
        stamina={"current": record.stamina, "max": record.max_stamina},
        fatigue=record.fatigue,
        qort=_qort([qort]) | {"bound_in": bound_in},
        qort_recovery=qort.recovery,
        qort_progression=qort.progression,
        pain_threshold=record.pain_threshold,
        magic_user=record.magic_user,
        armor=record.armor,
        attributes=dict(record.attributes),
        levels=dict(record.levels),
    )


def _qort(records: Iterable[Qort]) -> Json:
    total = bound = spent = available = 0
    for qort in records:
        total += qort.total
        bound += qort.bound
        spent += qort.spent
        available += qort.available
    return {"total": total, "bound": bound, "spent": spent, "available": available}


def item(sight: Sight, id: str) -> Json | None:
    record = sight.state.items.get(id)
    if record is None or not sight.sees_item(id):
        return None
    shown = {"name": record.name, "kind": record.kind, "owner": record.owner, "place": record.place, **record.traits}
    if enchantment := sight.state.enchantments.get(id):
        shown["enchantment"] = _given(
            spell=enchantment.spell,
            source=enchantment.source if sight.sees(enchantment.source) else None,
            points=enchantment.points,
            phrase=enchantment.phrase,
        )
    if sight.is_gm:
        shown |= _given(gm_notes=record.gm_notes)
    return shown


def party(sight: Sight) -> Json:
    members = [id for id in sight.state.party.members if sight.sees(id)]
    fallen = [id for id in sight.state.party.fallen if sight.sees(id)]
    return {"members": members, "fallen": fallen, "qort": _qort(sight.state.qort[id] for id in members)}


def session(sight: Sight) -> Json | None:
    record = sight.state.session
    return None if record is None else _given(number=record.number, open=record.open, title=record.title)


def _given(**fields: Any) -> Json:
    """A merge patch can't carry a null, so the state holds none."""
    return {name: value for name, value in fields.items() if value is not None}


class Collection(NamedTuple):
    ids: Callable[[State], Iterable[str]]
    show: Callable[[Sight, str], Json | None]


SECTIONS: dict[str, Callable[[Sight], Any]] = {
    "name": lambda sight: sight.state.campaign.name,
    "rules": lambda sight: sight.state.campaign.rules,
    "session": session,
    "party": party,
}
COLLECTIONS = {
    "characters": Collection(lambda state: state.characters, character),
    "items": Collection(lambda state: state.items, item),
}

Part = tuple[str, str]
"""A section's name and "", or a collection's name and an id."""


def show_part(sight: Sight, part: Part) -> Any:
    name, id = part
    return COLLECTIONS[name].show(sight, id) if id else SECTIONS[name](sight)


def show(sight: Sight) -> Json:
    whole = _given(**{name: section(sight) for name, section in SECTIONS.items()})
    for name, collection in COLLECTIONS.items():
        members = ((id, collection.show(sight, id)) for id in collection.ids(sight.state))
        whole[name] = {id: shown for id, shown in members if shown is not None}
    return whole
