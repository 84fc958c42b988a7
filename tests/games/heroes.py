"""Small made-up characters, in the shapes that other tools write."""

from io import BytesIO

from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, FloatObject, NameObject, TextStringObject


def fifth_edition(server):
    return server.client(server.request("POST", "/api/campaigns", json={"name": "Salt", "game": "d20"}).json()["link"])


def modifier(type, subtype, value=None, **more):
    return {"type": type, "subType": subtype, "value": value, **more}


def thing(name, quantity=1, *, equipped=False, attuned=False, **definition):
    return {"quantity": quantity, "equipped": equipped, "isAttuned": attuned, "definition": {"name": name} | definition}


def beyond(level=3, potions=2, gold=40, spells=("Salt Lash",)):
    """A dwarf in chain mail with a shield and a ring: AC 16+2+1. Strength is 15, and Constitution 13+2."""
    sword = {"type": "Longsword", "damage": {"diceCount": 1, "diceValue": 8}, "damageType": "Slashing"}
    sword |= {"categoryId": 2, "attackType": 1, "magic": True, "grantedModifiers": [modifier("bonus", "magic", 1)]}
    ring = {"canAttune": True, "grantedModifiers": [modifier("bonus", "armor-class", 1)]}
    higher = {"higherLevelDefinitions": [{"level": 1, "dice": {"diceCount": 1, "diceValue": 6}}]}
    sting = modifier("damage", "acid", die={"diceCount": 2, "diceValue": 6}, atHigherLevels=higher)
    lash = {"level": 1, "requiresSavingThrow": True, "saveDcAbilityId": 2, "scaleType": "spellscale"}
    cleric = {"name": "Cleric", "hitDice": 8, "spellCastingAbilityId": 5}
    trained = ("martial-weapons", "wisdom-saving-throws", "charisma-saving-throws", "insight")
    data = {
        "id": 77,
        "name": "Hedda",
        "baseHitPoints": 3 + 5 * level,
        "removedHitPoints": 2,
        "stats": [{"id": id, "value": score} for id, score in enumerate((15, 10, 13, 8, 16, 12), 1)],
        "race": {"fullName": "Mountain Dwarf", "weightSpeeds": {"normal": {"walk": 25}}},
        "classes": [{"id": 5, "level": level, "definition": cleric, "subclassDefinition": {"name": "Salt Domain"}}],
        "modifiers": {
            "race": [modifier("bonus", "constitution-score", 2)],
            "class": [modifier("proficiency", each) for each in trained],
            "feat": [modifier("bonus", "initiative", 5)],
        },
        "actions": {"class": [{"name": "Brine Ward", "limitedUse": {"maxUses": 2, "numberUsed": 1, "resetType": 1}}]},
        "currencies": {"gp": gold},
        "inventory": [
            thing("Chain Mail", equipped=True, armorClass=16, armorTypeId=3),
            thing("Shield", equipped=True, armorClass=2, armorTypeId=4),
            thing("Tide Ring", equipped=True, attuned=True, **ring),
            thing("Ebb Ring", equipped=True, **ring),
            thing("Gull's Edge", equipped=True, **sword),
            thing("Potion of Healing", potions),
        ],
        "classSpells": [
            {
                "characterClassId": 5,
                "spells": [{"definition": lash | {"name": it, "modifiers": [sting]}} for it in spells],
            }
        ],
    }
    return {"success": True, "data": data}


def foundry(*, is_old):
    """A level 2 tinker with DEX 16 and CON 14: 8+5+2*2 hit points, and AC 12+3 and 1 for a knack."""
    key = "data" if is_old else "system"
    scores = dict(zip(("str", "dex", "con", "int", "wis", "cha"), (8, 16, 14, 15, 10, 10), strict=True))
    bow = {"equipped": True, "proficient": True}
    if is_old:
        tinker, coat = {"hitDice": "d8"}, {"armor": {"value": 12, "type": "light"}}
        bow |= {"actionType": "rwak", "attackBonus": 1, "damage": {"parts": [["1d10 + @mod + 1", "piercing"]]}}
    else:
        tinker = {"hd": {"denomination": "d8"}, "advancement": [{"type": "HitPoints", "value": {"1": "max", "2": 5}}]}
        coat = {"armor": {"value": 12}, "type": {"value": "light"}}
        bow |= {"type": {"value": "martialR"}, "magicalBonus": 1, "activities": {"a": {"type": "attack"}}}
        bow |= {"damage": {"base": {"number": 1, "denomination": 10, "types": ["piercing"]}}}
    knack = {"transfer": True, "changes": [{"key": f"{key}.attributes.ac.bonus", "mode": 2, "value": "+1"}]}
    return {
        "name": "Pim",
        "type": "character",
        key: {
            "abilities": {name: {"value": score, "proficient": int(name == "int")} for name, score in scores.items()},
            "attributes": {"ac": {"calc": "default"}, "hp": {"value": 11, "max": 17 if is_old else None}},
            "skills": {"slt": {"value": 2}},
            "currency": {"sp": 9},
        },
        "items": [
            {"_id": "t", "name": "Tinker", "type": "class", key: tinker | {"levels": 2}},
            {"_id": "c", "name": "Oiled Coat", "type": "equipment", key: coat | {"equipped": True}},
            {"_id": "b", "name": "Spring Bow", "type": "weapon", key: bow},
            {"_id": "k", "name": "Knack", "type": "feat", key: {}, "effects": [knack, knack | {"disabled": True}]},
        ],
    }


def pdf(fields):
    """Each value is a text, or a text with its place on the page."""
    writer = PdfWriter()
    writer.add_blank_page(612, 792)
    for name, given in fields.items():
        value, x, y = given if isinstance(given, tuple) else (given, 0, 0)
        widget = {
            "/Subtype": NameObject("/Widget"),
            "/T": TextStringObject(name),
            "/V": TextStringObject(value),
            "/Rect": ArrayObject(map(FloatObject, (x, y, x + 9, y + 9))),
        }
        writer.add_annotation(0, DictionaryObject({NameObject(key): each for key, each in widget.items()}))
    writer.write(content := BytesIO())
    return content.getvalue()
