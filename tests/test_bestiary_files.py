"""Bestiaries in files. The monsters here are made up, in the shape of the fifth-edition database."""

import json

import pytest

from campaign.problems import Invalid, Problem


def typed(kind, dice):
    return {"damage_type": {"index": kind}, "damage_dice": dice}


def saving(ability, dc, success):
    return {"dc_type": {"index": ability}, "dc_value": dc, "success_type": success}


BOG_WYRM = {
    "index": "bog-wyrm",
    "name": "Bog Wyrm",
    "size": "Large",
    "type": "dragon",
    "challenge_rating": 0.5,
    "armor_class": [{"type": "natural", "value": 15}],
    "hit_points": 45,
    "hit_points_roll": "6d10+12",
    "dexterity": 8,
    "proficiencies": [{"value": 5, "proficiency": {"name": "Saving Throw: CON"}}],
    "damage_resistances": ["cold", "slashing from weapons that aren't iron"],
    "damage_immunities": ["poison"],
    "actions": [
        {"name": "Multiattack", "desc": "It bites twice."},
        {
            "name": "Bite",
            "desc": "+5 to hit. Hit: 7 (1d8 + 3) piercing damage plus 2 (1d4) cold damage. A target that fails a "
            "save rots, for 6 (1d12) acid damage each dawn.",
            "attack_bonus": 5,
            "dc": saving("con", 12, "none"),
            "damage": [typed("piercing", "1d8+3"), typed("cold", "1d4"), typed("acid", "1d12")],
        },
        {
            "name": "Marsh Gas",
            "desc": "Each creature nearby takes 7 (2d6) fire damage on a failed save, or half of it.",
            "usage": {"type": "recharge on roll", "min_value": 5},
            "dc": saving("dex", 13, "half"),
            "damage": [typed("fire", "2d6")],
        },
    ],
}


def test_a_monsters_attacks_and_saves_work_and_the_rest_is_text(server):
    gm = server.new_campaign(rules="other")
    gm.import_creatures(json.dumps([BOG_WYRM]).encode())
    gm.do("create_character", id="odo", name="Odo", hp=50, party=True, attributes={"AC": 14, "DEX": 16})
    gm.do("spawn", creature="bog-wyrm", id="w")
    wyrm = gm.state().state["characters"]["w"]
    assert wyrm["attributes"] == {"DEX": 8, "AC": 15, "con_save": 5}
    assert wyrm["damage_taken"] == {"cold": 0.5, "poison": 0}
    assert wyrm["text"]["Damage resistances"] == "slashing from weapons that aren't iron"
    assert wyrm["text"]["Multiattack"] == "It bites twice."
    assert wyrm["actions"]["Bite"]["damage"] == {"piercing": "1d8+3", "cold": "1d4"}
    assert wyrm["actions"]["Marsh Gas"]["text"].startswith("Recharges on 5 or more.")

    for face, left in ((10, 46), (9, 38)):
        gm.do("act", character="w", action="Marsh Gas", targets=["odo"], dice={"roll": [face], "damage": [4, 4]})
        assert gm.state().state["characters"]["odo"]["hp"]["current"] == left


def test_a_monsters_actions_are_tagged_and_its_immunities_hold(gm):
    sorts = {"Claw": "Melee Weapon", "Spear": "Melee or Ranged Weapon", "Ray": "Ranged Spell"}
    actions = [{"name": name, "desc": f"{sort} Attack: +4 to hit", "attack_bonus": 4} for name, sort in sorts.items()]
    immunities = [{"name": "Poisoned"}, {"name": "Exhaustion"}]
    monster = BOG_WYRM | {"actions": actions + BOG_WYRM["actions"], "condition_immunities": immunities}
    gm.import_creatures(json.dumps([monster]).encode())
    gm.do("spawn", creature="bog-wyrm", id="w")
    held = gm.state().state["characters"]["w"]["actions"]
    assert [" ".join(held[name]["tags"]) for name in (*sorts, "Marsh Gas")] == [
        "action attack melee weapon",
        "action attack melee weapon",
        "action attack ranged spell",
        "action save",
    ]
    with pytest.raises(Problem, match="can't be exhausted"):
        gm.do("add_condition", character="w", condition="exhausted")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read_as_it_was_saved_and_searched_by_type(gm, encoding):
    gm.import_creatures(json.dumps([BOG_WYRM, {"name": "Élan", "hp": "2d6"}], ensure_ascii=False).encode(encoding))
    assert [each.name for each in gm.creatures("dragon 1/2")] == ["Bog Wyrm"]
    assert [each.name for each in gm.creatures("ÉLAN")] == ["Élan"]


@pytest.mark.parametrize("around", ["```json\n{}\n```", "// From the marsh\r\n{}", "# Mine\r\r{}"])
def test_json_is_read_among_remarks_and_fences(gm, around):
    gm.import_creatures(around.format(json.dumps([BOG_WYRM], indent=2)).encode())
    assert [(each["name"], each["hp"]) for each in gm.export_creatures()] == [("Bog Wyrm", 45)]


def test_a_name_with_its_accents_apart_replaces_the_same_creature(gm):
    for name, hp in (("Élan noir", 9), ("E\u0301lan\u00a0noir", 12)):
        gm.import_creatures(json.dumps([{"name": name, "hp": hp}]).encode())
    assert [each["hp"] for each in gm.export_creatures()] == [12]


def test_a_spreadsheet_becomes_creatures(gm):
    entry = gm.import_creatures(b"Name;HP;STR;Lair\nWolf;11;12;Woods\nBear;34;19;Cave\n")
    assert entry.outcome["unused_columns"] == ["Lair"]
    assert [(each["name"], each["hp"], each["attributes"]) for each in gm.export_creatures()] == [
        ("Bear", 34, {"STR": 19}),
        ("Wolf", 11, {"STR": 12}),
    ]


def test_its_hit_points_may_be_dice(gm):
    gm.import_creatures("Name,HP\nBat,1 (1d4 − 1)\nGhoul,22 (5d8)\nRat,2d6+1\nWolf,2d8+2 (11)\n".encode())
    held = [(each["hp"], each.get("hp_roll")) for each in gm.export_creatures()]
    assert held == [(1, "1d4 - 1"), (22, "5d8"), ("2d6+1", None), (11, "2d8+2")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps([BOG_WYRM, BOG_WYRM]), "listed twice"),
        (json.dumps([BOG_WYRM | {"actions": 3}]), "Monster 1, Bog Wyrm: `actions` isn't in the shape"),
        (json.dumps([BOG_WYRM, {"hit_points": 3}]), "Monster 2: `name` is missing"),
        (json.dumps([BOG_WYRM, {"name": "Elk", "hp": 9, "about": 3}]), "Creature 2, Elk: `about`: Expected text"),
        ('// Mine\r\n[\r\n{"name": "Elk",\r\n"hp": NaN}]', "Line 4 is not valid JSON .* near .*NaN"),
        ('[{"name": "Elk", "hp": 9}', "Check that the file is whole"),
        (json.dumps([BOG_WYRM])[:-9], "JSON"),
        ('[{"name": "Imp"}]', "hp"),
        pytest.param(json.dumps([{}] * 10_001), "10,000 creatures at most", id="too many"),
    ],
)
def test_a_bad_file_names_its_fault_and_changes_nothing(gm, content, cause):
    with pytest.raises(Invalid, match=cause):
        gm.import_creatures(content.encode())
    assert gm.creatures() == []


def test_creatures_are_copied_between_campaigns_from_the_terminal(own_server, tmp_path):
    source, target = own_server.new_campaign("Fens", "other"), own_server.new_campaign("Peaks", "other")
    (file := tmp_path / "monsters.json").write_text(json.dumps([BOG_WYRM, {"name": "Rat", "hp": 1}]))
    own_server.run("import-bestiary", str(file), "-c", "Fens")
    own_server.run("copy-creatures", "Fens", "wyrm", "-c", "Peaks")
    assert target.export_creatures() == source.export_creatures("wyrm")
    assert own_server.run("bestiary", "-c", "Peaks") == target.export_creatures()
    own_server.run("do", "spawn", "bog wyrm", "-c", "Peaks")
    assert [each["name"] for each in target.state().state["characters"].values()] == ["Bog Wyrm"]


@pytest.mark.parametrize(
    "fields",
    [
        {"challenge_rating": "1e999999999"},
        {"actions": [{"name": "Claw", "attack_bonus": 1, "desc": "to hit" * 5000}]},
        {"actions": [{"name": "Breath", "options": {"from": {"options": [{}] * 21}}}]},
    ],
    ids=["a rating", "a description", "options"],
)
def test_a_monster_that_would_take_for_ever_to_read_is_refused_by_its_field(gm, fields):
    with pytest.raises(Invalid, match=f"Monster 1, Troll: `{next(iter(fields))}`"):
        gm.import_creatures(json.dumps([{"name": "Troll", "hit_points": 9} | fields]).encode())
