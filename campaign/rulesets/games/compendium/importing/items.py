"""Converting a database's equipment or magic item to a compendium entry."""

import re
from fractions import Fraction

import msgspec

from campaign.rulesets.games.compendium.importing.records import Json, given, named, paragraphs, texts
from campaign.rulesets.games.compendium.importing.weapons_and_armor import armor_from, weapon_from
from campaign.rulesets.games.compendium.library import shipped_entry
from campaign.rulesets.games.compendium.variants import made_from

MAGIC_ITEM = "Magic Item"

_GOLD = {"cp": 0.01, "sp": 0.1, "ep": 0.5, "gp": 1, "pp": 10}
_MARKS = {"equipment_category", "equipment_categories", "rarity", "cost", "damage_dice", "base_ac", "ac_base"}
_KIND = re.compile(r"(?:weapon|armor) \(([^()]+)\)", re.IGNORECASE)
_BONUS = re.compile(
    r"(?:^|(?<=\. ))(?:while (?:wearing|holding|wielding) this (?:armor|shield), )?"
    r"you (?:gain|have) a \+([1-3]) bonus to "
    r"(?:attack (?:rolls )?and damage rolls made with (?:this|the) (?:magic(?:al)? )?\w+"
    r"|(?:ac|armor class)(?: while (?:you wear|wearing|holding) this (?:armor|shield))?)\."
)
_NOT_AS_ITS_BASE = re.compile(r"bonus to (?:your |its )?(?:attack|damage|ac\b|armor)|instead|propert|stealth|strength")


def is_an_item(record: Json) -> bool:
    return not _MARKS.isdisjoint(record)


def is_no_gear(record: Json) -> bool:
    """Whether a record is one of the spells and features that Open5e lists among its armor."""
    return "base_ac" in record and named(record.get("category")).lower() in ("spell", "class feature", "no armor")


def item_from(record: Json, name: str) -> Json:
    wording = paragraphs(record.get("desc") or record.get("description"), record.get("special"))
    body = {"value": _gold(record.get("cost")), "weight": _number(record.get("weight"))}
    if "rarity" not in record:
        playing = weapon_from(record, name) or armor_from(record)
        return {"kind": "gear"} | given(body | texts(wording) | playing)
    # 5e-database opens with a line such as "Weapon (longsword), rare".
    heading = wording.partition("\n")[0] if "equipment_category" in record and "\n" in wording else ""
    attunement = bool(record.get("requires_attunement") or record.get("attunement") or "attunement" in heading)
    facts = given({"rarity": named(record["rarity"]).lower().replace("-", " "), "attunement": attunement})
    body = given(body | texts(wording, len(heading)) | {"lists": [MAGIC_ITEM], "facts": facts})
    kind = _KIND.match(heading or named(record.get("type")))
    base = named(record.get("weapon") or record.get("armor")).rpartition("_")[2] or (kind[1] if kind else "")
    return _enchanted(base, wording[len(heading) :], body | {"kind": "gear", "name": name})


def _enchanted(base_name: str, wording: str, body: Json) -> Json:
    """Base a magic item on its plain weapon or armor, with any bonus, unless its wording may change that otherwise."""
    base = shipped_entry("d20", "gear", base_name) or shipped_entry("d20", "gear", f"{base_name} armor")
    words = " ".join(wording.lower().split())
    found = _BONUS.search(words)
    if not (base and words and {"Weapon", "Armor", "Shield"} & {*base.lists}):
        return body
    if _NOT_AS_ITS_BASE.search(_BONUS.sub("", words, 1)) or (found and ("attack" in found[0]) != bool(base.action)):
        return body
    bonus, plain = int(found[1]) if found else 0, msgspec.json.decode(msgspec.json.encode(base))
    if base.action:
        body = body | {"each_action": {"tags": ["magical"], "values": {"bonus": bonus}}}
    elif bonus:
        body = body | {"effect": {"add": {"AC": plain["effect"].get("add", {}).get("AC", 0) + bonus}}}
    return made_from(base.name, plain, body)


def _number(value: object) -> float | None:
    """Parse the number in a value such as 2, "2.000", "1,500 gp" or "1/4 lb."."""
    found = re.match(r"\d{1,9}(?:\.\d{1,9}|/[1-9]\d?)?", str(value).replace(",", ""))
    return float(Fraction(found[0])) if found else None


def _gold(cost: object) -> float | None:
    text = f"{cost['quantity']} {cost['unit']}" if isinstance(cost, dict) else str(cost)
    amount = _number(text)
    return amount and round(amount * _GOLD.get(text[-2:].lower(), 1), 4)
