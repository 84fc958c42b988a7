"""What a column holds, going by the heading that someone gave it."""

import re
from typing import NamedTuple

from events.entry import searchable


class Meaning(NamedTuple):
    field: str
    name: str = ""
    """For a column of one attribute or one skill, which."""


_FIELDS = {
    "name": "name, names, character, characters, character name, char, char name, pc name, hero, full name",
    "hp": "hp, hps, hit points, hit point, hit pts, hits, health, health points, life, life points",
    "stamina": "stamina, stam, sta, stamina points",
    "qort": "qort, qort points, mana, mana points, qort mana",
    "armor": "armor, armour, armor type, armour type, armor worn, armour worn",
    "party": "party, in party, in the party, party member, member",
    "magic_user": "magic user, mage, caster, spellcaster",
    "attributes": "attributes, stats, abilities, ability scores",
    "levels": "levels, skills, skill levels",
}
_ATTRIBUTES = {
    "STR": "strength",
    "DEX": "dexterity",
    "CON": "constitution",
    "INT": "intelligence",
    "WIS": "wisdom",
    "CHA": "charisma",
    "AGI": "agility",
    "PER": "perception",
    "WIL": "willpower",
    "POW": "power",
    "SIZ": "size score",
    "EDU": "education",
    "AC": "armor class, armour class",
    "level": "lvl",
    "speed": "movement",
}
_METERS = ("hp", "stamina")
_MAXIMUM = re.compile(r"^(?:max|maximum|total)|(?:max|maximum|total)$")
_CURRENT = re.compile(r"^(?:current|cur|curr)|(?:current|now|left)$")
_MARKED = re.compile(r"(attribute|attr|level|skill) ?: ?(.+)|(.+?) \(?(attribute|level|skill)\)?", re.IGNORECASE)
_OTHER_NUMBER = re.compile(r"[(\[].*\b(mod|bonus|sav[ei]|temp|spent|used|bound|avail|recov|regen)", re.IGNORECASE)


def _key(heading: str) -> str:
    return re.sub("[^a-z0-9]", "", searchable(heading))


_KNOWN = {_key(word): Meaning(field) for field, words in _FIELDS.items() for word in words.split(",")} | {
    _key(word): Meaning("attributes", name) for name, words in _ATTRIBUTES.items() for word in (name, *words.split(","))
}


def meaning_of(heading: str) -> Meaning | None:
    """`max_hp` and `current_hp` are told apart from plain `hp` here, and settled once all headings are known."""
    key = _key(heading)
    if key in _KNOWN:
        return _KNOWN[key]
    for pattern, prefix, fields in ((_MAXIMUM, "max", (*_METERS, "qort")), (_CURRENT, "current", _METERS)):
        if (bare := _KNOWN.get(pattern.sub("", key))) and bare.field in fields:
            return Meaning(f"{prefix}_{bare.field}")
    if marked := _MARKED.fullmatch(heading):
        mark, name = (marked[1], marked[2]) if marked[1] else (marked[4], marked[3])
        return Meaning("attributes", name) if mark.lower().startswith("attr") else Meaning("levels", name.lower())
    if key == "dodge":
        return Meaning("levels", key)
    # A remark in brackets, such as "Party (y/n)". But "STR (mod)" is not STR.
    if _OTHER_NUMBER.search(heading[:100]):
        return None
    bare_heading = re.sub(r"\s*[(\[][^()\[\]]*[)\]]$", "", heading)
    return meaning_of(bare_heading) if bare_heading != heading and len(heading) < 100 else None


def attribute_named(name: str) -> str:
    """Strength and str are both STR, which is what the bow tables ask for."""
    known = _KNOWN.get(_key(name))
    return known.name if known and known.name else name
