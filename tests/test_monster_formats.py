"""One made-up monster, as each tool would write it, comes out the same."""

import io
import json
import zipfile

import pytest

from campaign.problems import Invalid
from campaign.rosters.monsters.files import in_vault
from tests.games.test_monsters import shipped_d20

CLAW = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 7 (1d8 + 3) slashing damage."
GAS = "Each one near must make a DC 12 Dexterity saving throw, taking 7 (2d6) fire damage on a failed save."
MUNDANE = "cold; slashing from nonmagical attacks"
SCORES = {"strength": 16, "dexterity": 12, "constitution": 14, "intelligence": 6, "wisdom": 10, "charisma": 8}
SHORT = {name[:3]: score for name, score in SCORES.items()}
ACTIONS = [{"name": "Claw", "desc": CLAW}, {"name": "Gas (Recharge 5-6)", "desc": GAS}]
BASE = {"name": "Fen Hulk", "hit_points": 45, "hit_dice": "6d10+12", "armor_class": 15}

OPEN5E_1 = BASE | SCORES | {"slug": "hulk", "armor_desc": "natural armor", "constitution_save": 4}
OPEN5E_1 |= {"damage_resistances": MUNDANE, "actions": ACTIONS, "reactions": ""}
RECHARGE = {"name": "Gas", "desc": GAS, "usage_limits": {"type": "RECHARGE_ON_ROLL", "param": 5}}
OPEN5E_2 = BASE | {"ability_scores": SCORES, "armor_detail": "natural armor", "saving_throws": {"constitution": 4}}
OPEN5E_2 |= {"resistances_and_immunities": {"damage_resistances_display": MUNDANE}, "actions": [ACTIONS[0], RECHARGE]}
FIVE_TOOLS = SHORT | {
    "name": "Fen Hulk",
    "hp": {"average": 45, "formula": "6d10 + 12"},
    "ac": [{"ac": 15, "from": ["natural armor"]}],
    "save": {"con": "+4"},
    "resist": ["cold", {"resist": ["slashing"], "note": "from nonmagical attacks"}],
    "action": [
        {"name": "Claw", "entries": ["{@atk mw} {@hit 5} to hit. {@h}7 ({@damage 1d8 + 3}) slashing damage."]},
        {
            "name": "Gas {@recharge 5}",
            "entries": ["{@actSave dex} {@dc 12}. {@actSaveFail} 7 ({@damage 2d6}) Fire damage."],
        },
    ],
}
IMPROVED = {
    "Name": "Fen Hulk",
    "HP": {"Value": 45, "Notes": "(6d10+12)"},
    "AC": {"Value": 15, "Notes": "(natural armor)"},
    "Abilities": {name.title(): score for name, score in SHORT.items()},
    "Saves": [{"Name": "Con", "Modifier": 4}],
    "DamageResistances": MUNDANE.split("; "),
    "Actions": [{"Name": each["name"], "Content": each["desc"]} for each in ACTIONS],
}


def foundry(key, claw, gas):
    system = {
        "abilities": {name: {"value": score, "proficient": int(name == "con")} for name, score in SHORT.items()},
        "attributes": {"hp": {"max": 45, "formula": "6d10 + 12"}, "ac": {"calc": "natural", "flat": 15}},
        "traits": {"dr": {"value": ["cold", "slashing"], "bypasses": ["mgc"]}},
    }
    items = [{"name": "Claw", "type": "weapon", key: claw}, {"name": "Gas", "type": "feat", key: gas}]
    return {"name": "Fen Hulk", "type": "npc", key: system, "items": items}


OLD_FOUNDRY = foundry(
    "data",
    {"actionType": "mwak", "damage": {"parts": [["1d8 + @mod", "slashing"]]}},
    {"activation": {"type": "action"}, "recharge": {"value": 5}, "description": {"value": f"<p>{GAS}</p>"}},
)
NEW_FOUNDRY = foundry(
    "system",
    {
        "description": {"value": "<p>[[/attack extended]]. [[/damage average extended]].</p>"},
        "damage": {"base": {"number": 1, "denomination": 8, "types": ["slashing"]}},
        "activities": {"a": {"type": "attack", "attack": {}}},
    },
    {
        "description": {
            "value": "Dexterity Saving Throw: DC [[lookup @save.dc.value activity=a]]. Failure: [[/damage]] damage."
        },
        "uses": {"recovery": [{"period": "recharge", "formula": "5"}]},
        "activities": {
            "a": {
                "type": "save",
                "activation": {"type": "action"},
                "save": {"ability": ["dex"], "dc": {"calculation": "con"}},
                "damage": {"parts": [{"number": 2, "denomination": 6, "types": ["fire"]}]},
            }
        },
    },
)
NOTE = f"""# In the fens

```statblock
name: Fen Hulk
ac: 15 (natural armor)
hp: !!int "45"
hit_dice: 6d10 + 12
stats: [16, 12, 14, 6, 10, 8]
saves:
  - constitution: 4
damage_resistances: {MUNDANE}
actions: {json.dumps(ACTIONS)}
```
"""
PASTED = f"""FEN HULK
Large plant, unaligned
Armor Class 15 (natural armor)
Hit Points 45 (6d10 + 12)
STR DEX CON INT WIS CHA
16 (+3) 12 (+1) 14 (+2) 6 (−2) 10 (+0) 8 (−1)
Saving Throws Con +4
Damage Resistances cold; slashing from
nonmagical attacks
ACTIONS
Claw. Melee Weapon Attack: +5 to hit, reach 5 ft., one target.
Hit: 7 (1d8 + 3) slash-
ing damage.
Gas (Recharge 5–6). {GAS}
"""
PASTED_2024 = f"""> ## Fen Hulk
> *Large Plant, Unaligned*
> **AC** 15 (natural armor) **Initiative** +1 (11)
> **HP** 45 (6d10 + 12)
> | Str | 16 | +3 | +3 | Dex | 12 | +1 | +1 | Con | 14 | +2 | +4 |
> | Int | 6 | -2 | -2 | Wis | 10 | +0 | +0 | Cha | 8 | -1 | -1 |
> **Resistances** {MUNDANE}
> ### Actions
> ***Claw.*** *Melee Attack Roll:* +5, reach 5 ft. *Hit:* 7 (1d8 + 3) Slashing damage.
> ***Gas (Recharge 5–6).*** *Dexterity Saving Throw:* DC 12, each one near.
> *Failure:* 7 (2d6) Fire damage.
"""


def vault(**notes):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, text in notes.items():
            archive.writestr(f"Vault/{name}.md", text)
    return file.getvalue()


FILES = {
    "Open5e 1": {"results": [OPEN5E_1]},
    "Open5e 2": {"results": [OPEN5E_2]},
    "5etools": {"_meta": {}, "monster": [FIVE_TOOLS]},
    "Improved Initiative": IMPROVED,
    "Improved Initiative's export": {"ImprovedInitiative.Creatures.x": json.dumps(IMPROVED)},
    "old Foundry": OLD_FOUNDRY,
    "new Foundry": NEW_FOUNDRY,
    "a note": NOTE,
    "a vault": vault(Hulk=NOTE, Lair="```statblock\ncreature: Fen Hulk\n```", Town="Quiet."),
    "text of 2014": PASTED.replace("\n", "\r\n"),
    "text of 2024": PASTED_2024,
}


def test_a_damaged_vault_is_refused():
    with pytest.raises(Invalid, match="This file is damaged"):
        in_vault(vault(Hulk=NOTE).replace(b"statblock", b"statbloch"))


def as_bytes(file):
    return file if isinstance(file, bytes) else (file if isinstance(file, str) else json.dumps(file)).encode()


@pytest.mark.parametrize("format", FILES)
def test_every_format_gives_the_same_creature(server, format):
    gm = server.new_campaign(rules="other")
    gm.do("set_game", game=shipped_d20())
    assert "report" not in gm.import_creatures(as_bytes(FILES[format])).outcome
    [hulk] = gm.export_creatures()
    assert (hulk["name"], hulk["hp"], hulk["hp_roll"]) == ("Fen Hulk", 45, "6d10+12")
    assert [hulk["attributes"][name] for name in ("AC", "STR", "CHA", "con_save")] == [15, 16, 8, 4]
    assert (hulk["text"]["Armor"], hulk["damage_taken"]) == ("natural armor", {"cold": 0.5})
    assert hulk["features"]["Damage resistances"]["against"][0]["damage_taken"] == {"slashing": 0.5}
    assert hulk["features"]["Limited uses"]["resources"]["Gas"]["refill_roll"] == "1d6>=5"
    assert {name: (each["values"], each["damage"]) for name, each in hulk["actions"].items()} == {
        "Claw": ({"to_hit": 5}, {"slashing": "1d8+3"}),
        "Gas": ({"spell_dc": 12}, {"fire": "2d6"}),
    }


def test_one_that_cannot_be_made_is_left_out_and_named(gm):
    entry = gm.import_creatures(as_bytes({"monster": [FIVE_TOOLS, {"name": "Old Hulk", "_copy": {}}]}))
    assert entry.outcome["added"] == 1
    assert [(each["creature"], each["action"]) for each in entry.outcome["report"]] == [("Monster 2, Old Hulk", None)]


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (vault(Town="Quiet."), "No note in this vault"),
        ("```statblock\nname: Imp\nhp: [\n```", "Imp: Its stat block isn't valid YAML"),
        (OLD_FOUNDRY | {"type": "character"}, "into the roster"),
        (IMPROVED | {"Saves": [3]}, "Fen Hulk: `Saves` isn't in the shape"),
    ],
    ids=["vault", "note", "actor", "field"],
)
def test_a_file_with_nothing_to_take_says_why(gm, file, cause):
    with pytest.raises(Invalid, match=cause):
        gm.import_creatures(as_bytes(file))


BITE = {"name": "Bite", "desc": "Melee Weapon Attack: +6 to hit, reach 5 ft., one target. Hit: 5 (2d4) acid damage."}
CHIEF = {"name": "Chief", "hp": {"average": 70}, "str": 20}
CHIEF["_copy"] = {
    "name": "fen hulk",
    "_mod": {
        "*": {"mode": "replaceTxt", "replace": "fire", "with": "cold", "flags": "i"},
        "action": {"mode": "replaceArr", "replace": "Claw", "items": {"name": "Bite", "entries": [BITE["desc"]]}},
    },
}
CHIEFS_NOTE = f"""```statblock
name: Chief
extends: Fen Hulk
hp: 70
stats: [20, 12, 14, 6, 10, 8]
actions: [{json.dumps({"name": "Gas (Recharge 5-6)", "desc": GAS.replace("fire", "cold")})}]
actions+: [{json.dumps(BITE)}]
actions-: [{{name: Claw}}]
```
"""


@pytest.fixture
def d20(server):
    gm = server.new_campaign(rules="other")
    gm.do("set_game", game=shipped_d20())
    return gm


@pytest.mark.parametrize(
    "files",
    [
        [{"monster": [CHIEF, FIVE_TOOLS]}],
        [vault(Chief=CHIEFS_NOTE, Hulk=NOTE)],
        [PASTED, {"monster": [CHIEF]}],
        [[OPEN5E_1], CHIEFS_NOTE],
    ],
    ids=["5etools", "vault", "5etools on the bestiary", "note on the bestiary"],
)
def test_a_copy_is_its_base_with_its_changes(d20, files):
    for file in files:
        assert "report" not in d20.import_creatures(as_bytes(file)).outcome
    chief, hulk = d20.export_creatures()
    assert (hulk["hp"], sorted(hulk["actions"])) == (45, ["Claw", "Gas"])
    assert [chief["hp"], *(chief["attributes"][name] for name in ("AC", "STR", "con_save"))] == [70, 15, 20, 4]
    assert {name: (each["values"], each["damage"]) for name, each in chief["actions"].items()} == {
        "Bite": ({"to_hit": 6}, {"acid": "2d4"}),
        "Gas": ({"spell_dc": 12}, {"cold": "2d6"}),
    }
    assert (chief["features"], chief["damage_taken"]) == (hulk["features"], {"cold": 0.5})


def test_a_copy_that_would_be_a_guess_is_left_out(d20):
    with pytest.raises(Invalid, match="changes to fen hulk"):
        d20.import_creatures(as_bytes([CHIEF]))
    with pytest.raises(Invalid, match="no end"):
        d20.import_creatures(as_bytes([CHIEF, {"name": "Fen Hulk", "_copy": {"name": "Chief"}}]))
    d20.import_creatures(as_bytes(NOTE))
    with pytest.raises(Invalid, match="by `scalarAddHit`"):
        d20.import_creatures(as_bytes([CHIEF | {"_copy": {"name": "Fen Hulk", "_mod": {"action": "scalarAddHit"}}}]))
    [hulk] = d20.export_creatures()
    hulk["actions"]["Gas"]["values"]["spell_dc"] = 19
    d20.do("define_creature", **hulk)
    with pytest.raises(Invalid, match="Fen Hulk's Gas can't be built on"):
        d20.import_creatures(as_bytes([CHIEF]))


def test_a_creature_of_the_d20_game_is_copied_plainly_to_a_campaign_without_it(server, d20):
    d20.import_creatures(as_bytes(NOTE))
    [hulk], gm = d20.export_creatures(), server.new_campaign(rules="other")
    gm.import_creatures(as_bytes([hulk | {"gm_notes": "Shy."}]))
    gm.do("create_character", id="odo", name="Odo", hp=90, party=True, attributes={"AC": 15, "DEX": 14})
    gm.do("spawn", creature=hulk["id"], id="it")
    assert gm.export_creatures()[0]["gm_notes"] == "Shy."
    for action, face, damage in ("Claw", 10, 7), ("Claw", 9, 0), ("Gas", 9, 8), ("Gas", 10, 0):
        dice = {"roll": [face]} | ({"damage": [4] * (1 + (action == "Gas"))} if damage else {})
        entry = gm.do("act", character="it", action=action, targets=["odo"], dice=dice)
        assert entry.outcome["results"]["odo"]["damage"] == damage
    hulk["actions"]["Claw"]["values"]["to_hit"] = 9
    with pytest.raises(Invalid, match="Claw isn't as its words say, and needs the d20 game"):
        gm.import_creatures(as_bytes([hulk]))


def test_color_codes_from_a_terminal_are_dropped(d20):
    colored = "\n".join(f"\x1b[1;32m{line}\x1b[0m" for line in PASTED.replace("45", "\x1b[1m45").splitlines())
    d20.import_creatures(as_bytes(colored))
    [hulk] = d20.export_creatures()
    assert (hulk["name"], hulk["hp"], list(hulk["actions"])) == ("Fen Hulk", 45, ["Claw", "Gas"])


@pytest.mark.parametrize(("source", "bonus"), [({"license": "CC-BY-4.0"}, 0), ({}, 4)], ids=["book", "homebrew"])
def test_a_natural_weapon_that_names_no_ability_goes_by_its_book_or_else_as_foundry_shows_it(d20, source, bonus):
    bite = {"type": {"value": "natural"}, "damage": {"base": {"number": 1, "denomination": 6, "types": ["acid"]}}}
    bite["activities"] = {"a": {"type": "attack", "attack": {}, "activation": {"type": "action"}}}
    scores = NEW_FOUNDRY["system"]["abilities"] | {"str": {"value": 10}, "dex": {"value": 18}}
    system = NEW_FOUNDRY["system"] | {"abilities": scores, "source": source}
    items = [{"name": "Bite", "type": "weapon", "system": bite}]
    d20.import_creatures(as_bytes(NEW_FOUNDRY | {"system": system, "items": items}))
    assert d20.export_creatures()[0]["actions"]["Bite"]["values"] == {"to_hit": 2 + bonus}


def test_a_foundry_actors_save_that_is_0_as_text_is_untrained(d20):
    scores = NEW_FOUNDRY["system"]["abilities"] | {"str": {"value": "16", "proficient": "0"}}
    d20.import_creatures(as_bytes(NEW_FOUNDRY | {"system": NEW_FOUNDRY["system"] | {"abilities": scores}}))
    values = d20.export_creatures()[0]["attributes"]
    assert (values["STR"], values["con_save"], "str_save" in values) == (16, 4, False)
