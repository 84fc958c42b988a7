"""The columns of a roster that every game has, in the order of an export."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from operator import itemgetter, methodcaller
from typing import Literal, get_args

from attrs import frozen

from campaign.engine.columns import Column, Family, edits, sets
from campaign.engine.rulesets import kept_in
from campaign.rosters import cells
from campaign.rosters.cells import optional
from campaign.wire.fields import Amount, ByName, Distinct, Name, Number, Positive, Text
from campaign.wire.names import as_known
from projections.views.state import Json

NAME = Column(
    field="name",
    kind=Name,
    title="Name",
    headings="name, names, character, characters, character name, char, char name, pc name, hero, full name",
    guesses="monster name, creature name, npc name, enemy name, hero name, player character, monster, monsters, "
    "creature, creatures, npc, npcs, pc, pcs, enemy, enemies, foe, adversary, combatant, adventurer, investigator, "
    "beast, unit, nom, nombre, nome, naam, namn, navn, imię, postać, имя, персонаж, 名前, 名字, 姓名, 이름, "
    "player name, player",
    read=cells.name,
    held=itemgetter("name"),
    is_needed=True,
)


def _is_misread(id: str) -> bool:
    """Whether an id needs an apostrophe: `na` would be read as none, and a spreadsheet rewrites 012 or 12e34."""
    return cells.is_blank(bare := id.lstrip("'")) or bool(re.fullmatch(r"0\d+|\d{12,}|\d+[eE]\d+", bare))


def _id(text: str) -> str | None:
    id = cells.name(text)
    return (id.removeprefix("'") or None) if _is_misread(id) else id


ID = Column(
    field="id",
    kind=Name,
    title="Roster id",
    headings="roster id",
    read=optional(_id),
    held=itemgetter("id"),
    write=lambda id, state: f"'{id}" if _is_misread(id) else id,
)


def _cross(party: bool, sheet: Json, row: Json) -> Iterator[Json]:
    if party and sheet["hidden"] and not row.get("hidden"):
        yield {"type": "reveal", "character": sheet["id"]}
    yield from edits("party")(party, sheet, row)


PARTY = Column(
    field="party",
    kind=bool,
    title="Party",
    headings="party, in party, in the party, party member",
    guesses="member",
    read=cells.truth,
    held=itemgetter("party"),
    change=_cross,
)


def _left(meter: str, title: str) -> Column:
    return Column(
        field=f"current_{meter}",
        kind=Amount,
        title=title,
        read=optional(cells.amount),
        held=lambda sheet: sheet[meter]["current"],
    )


_HP = Column(
    field="hp",
    kind=Positive,
    title="Max HP",
    headings="hp, hps, hit points, hit point, hit pts, health, health points, life points",
    guesses="average hp, avg hp, hp average, hp avg, average hit points, hits, life, hit protection, "
    "pv, pg, tp, lp, lep, pw, pż, хп, хиты, здоровье, 体力, 生命值, 체력",
    read=lambda text: cells.meter(text, least=1),
    held=lambda sheet: sheet["hp"]["max"],
    change=edits("hp"),
    left=_left("hp", "Current HP"),
    is_needed=True,
)

_STAMINA = Column(
    field="stamina",
    kind=Amount,
    title="Max stamina",
    headings="stamina, stam, sta, stamina points",
    read=optional(cells.meter),
    held=lambda sheet: sheet["stamina"]["max"],
    change=edits("stamina"),
    left=_left("stamina", "Current stamina"),
)

_HIDDEN = Column(
    field="hidden",
    kind=bool,
    title="Hidden",
    headings="hidden",
    read=optional(cells.truth),
    held=methodcaller("get", "hidden"),
)


_Status = Literal["alive", "down", "dead", "at_rest"]
_STATUSES = get_args(_Status)


def _status(text: str) -> str:
    if (status := as_known(unicodedata.normalize("NFKC", text).rstrip("."), _STATUSES)) not in _STATUSES:
        raise ValueError("alive, down, dead or at rest")
    return status


def _meet_fate(status: str, sheet: Json, row: Json) -> Iterator[Json]:
    if status == "down":
        yield {"type": "overrule", "character": sheet["id"], "hp": 0}
    if status in ("dead", "at_rest"):
        yield {"type": "declare_death", "character": sheet["id"]}
    if status == "at_rest":
        yield {"type": "hold_funeral", "characters": [sheet["id"]], "rites": "rites held earlier"}


_STATUS = Column(
    field="status",
    kind=_Status,
    title="Status",
    guesses="status",
    read=optional(_status),
    held=itemgetter("status"),
    write=lambda status, state: status.replace("_", " "),
    start=_meet_fate,
)

_CONDITIONS = Column(
    field="conditions",
    kind=Distinct[Name],
    title="Conditions",
    guesses="conditions",
    read=optional(cells.names),
    held=lambda sheet: [name for name, each in sheet["conditions"].items() if "secret" not in each] or None,
    write=lambda conditions, state: ", ".join(conditions),
)

_NOTES = Column(
    field="gm_notes",
    kind=Text,
    title="Notes",
    headings="notes, note",
    guesses="gm notes, dm notes, gm's notes, dm's notes, comments, comment, remarks",
    read=cells.prose,
    held=lambda sheet: sheet.get("gm_notes", "").strip() or None,
    change=edits("gm_notes"),
    keeps_lines=True,
)

_ATTRIBUTES = Column(
    field="attributes",
    kind=ByName[Number],
    headings="attributes, ability scores",
    guesses="stats, abilities",
    read=optional(cells.score),
    held=itemgetter("attributes"),
    change=sets("attributes"),
    family=Family(
        marks=("Attribute", "attr"),
        members={
            "STR": "strength",
            "DEX": "dexterity",
            "CON": "constitution",
            "INT": "intelligence",
            "WIS": "wisdom",
            "CHA": "charisma",
            "AGI": "agility",
            "WIL": "willpower",
            "SIZ": "size score",
            "AC": "armor class, armour class",
            "PER": "perception",
            "POW": "power",
            "EDU": "education",
            "level": "lvl",
            "speed": "movement",
        },
        guesses={
            "PER": "perception",
            "POW": "power",
            "EDU": "education",
            "level": "level, lvl, lv, character level",
            "speed": "speed, movement, move, spd",
        },
        readers=dict.fromkeys(("AC", "speed"), optional(cells.first_number)),
    ),
)


def _bonuses(text: str) -> dict[str, int]:
    """Parse skills with their bonuses. The sign is required, since it tells "Stealth +2" from a level of 2."""
    written = cells.pairs(text)
    if not all(bonus[0] in "+-−" for bonus in written.values()):
        raise ValueError("skills with their bonuses, such as Stealth +6")
    return {skill: cells.number(bonus) for skill, bonus in written.items()}


_BONUSES = Column(field="attributes", kind=_ATTRIBUTES.kind, guesses="skills, skill bonuses", read=optional(_bonuses))


@frozen(kw_only=True)
class RosterResource:
    current: Amount
    max: Amount | None = None


def _resource(text: str) -> Json:
    left, most = cells.meter(text)
    return {"current": most} if left is None else {"current": left, "max": most}


def _count(resources: Json, sheet: Json, row: Json) -> Iterator[Json]:
    """Yield the commands that set a row's resources. One that the sheet already has keeps its current amount."""
    for name, resource in resources.items():
        command = {"type": "set_resource", "character": sheet["id"], "resource": name}
        if (counted := sheet["resources"].get(as_known(name, sheet["resources"]))) is None:
            yield command | resource
        elif resource.get("max") not in (None, counted.get("max")):
            yield command | {"max": resource["max"]}


_RESOURCES = Column(
    field="resources",
    kind=ByName[RosterResource],
    read=optional(_resource),
    held=itemgetter("resources"),
    write=lambda has, state: has["current"] if has.get("max") is None else f"{has['current']} of {has['max']}",
    change=_count,
    start=lambda resources, sheet, row: _count(resources, sheet | {"resources": {}}, row),
    family=Family(marks=("Resource",)),
)


def columns(rules: str | None) -> tuple[Column, ...]:
    """Return the columns of a campaign with these rules, or with None, those of every rule set."""
    theirs = (column for each in kept_in(rules) for column in each.columns)
    lists = _ATTRIBUTES, _BONUSES, _RESOURCES, _CONDITIONS
    return NAME, _HP, _STAMINA, PARTY, _HIDDEN, *theirs, *lists, _STATUS, _NOTES, ID


@cache
def fields(rules: str | None) -> dict[str, Column]:
    """Each field of a row, with the first column that fills it."""
    found: dict[str, Column] = {}
    for column in columns(rules):
        for each in filter(None, (column, column.left)):
            found.setdefault(each.field, each)
    return found
