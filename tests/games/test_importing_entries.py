"""The compendium over HTTP. The spells and items here are made up, in the shapes of the databases' files."""

import json

import pytest
from msgspec import convert
from msgspec.structs import replace

from campaign import limits
from campaign.problems import Invalid, NotFound, Refused
from campaign.rulesets.games.compendium.importing.spell_actions import action_in
from campaign.rulesets.games.compendium.importing.weapons_and_armor import armor_from
from campaign.rulesets.games.compendium.library import shipped_of_a_kind
from campaign.rulesets.games.files import shipped_file
from events.games.game import Effect
from tests.support.table import Table

HAIL = (
    "Sleet rattles down. Each creature in it must make a Dexterity saving throw. A target takes 3d8 cold damage on a "
    "failed save, or half as much damage on a successful one."
)
HIGHER = (
    "When you cast this spell using a spell slot of 3rd level or higher, the damage increases by 2d8 for each slot "
    "level above 2nd."
)


def spell(name, desc, **more):
    usual = {"level": 2, "school": {"name": "Evocation"}, "duration": "Instantaneous", "classes": [{"name": "Druid"}]}
    return usual | {"name": name, "desc": [desc]} | more


def fixture(**fields):
    return {"model": "api.thing", "pk": "thing", "fields": fields}


def magic(name, heading, words):
    return {"name": name, "equipment_category": {}, "rarity": {"name": "Rare"}, "desc": [heading, words]}


def file(*records):
    return json.dumps(records).encode()


@pytest.fixture
def gm(server):
    gm = server.client(server.owner().create("Fens", game="d20").link)
    gm.do("create_character", id="orc", name="Orc", hp=100, hidden=False)
    gm.get = lambda path: server.ask(gm, "GET", f"/{path}").json()
    return gm


def hero(gm, **more):
    gm.do("create_character", id="ada", name="Ada", hp=9, party=True, **more)
    return gm.state().state["characters"]["ada"]


def damage(gm, action, roll, faces, **more):
    dice = {"roll": [roll], "damage": faces}
    entry = gm.do("act", character="ada", action=action, targets=["orc"], dice=dice, **more)
    return entry.outcome["results"]["orc"]["damage"]


def test_a_search_puts_first_what_begins_with_it_and_an_entry_is_read_by_any_order_of_its_words(gm):
    gm.do("define_entries", entries=[{"name": "A Maul of Mine", "kind": "gear"}])
    found = gm.get("compendium?search=maul&kind=gear&limit=5")
    assert [each["name"] for each in found["entries"]] == ["Maul", "Maul +1", "Maul +2", "Maul +3", "A Maul of Mine"]
    assert (found["count"], [each.get("own") for each in found["entries"]][-2:]) == (7, [None, True])
    assert gm.get("compendium?among=martial ranged weapon")["count"] == 5
    assert gm.get("compendium/gear/light crossbow")["name"] == "Crossbow, Light"
    assert gm.get("compendium/gear/Longswrd")["detail"].endswith("Did you mean `Longsword`?")
    assert gm.get("compendium/hat/Maul")["code"] == "not_found"


def test_wording_is_added_to_ours_and_can_be_undone(gm):
    before, position = gm.get("compendium/spell/Fireball"), gm.state().position
    content = file(spell("FIREBALL", HAIL), spell("Bouclier", "Un mur.", index="shield"))
    assert (gm.preview_entries(content).worded, gm.state().position) == (["Fireball", "Shield"], position)
    entry = gm.import_entries(content)
    assert entry.text == "The compendium gains the wording of 2 entries."
    assert gm.get("compendium/spell/Fireball") == before | {"wording": HAIL}
    assert gm.get("compendium?search=fireball&among=Wizard&most_level=3")["count"] == 1
    assert gm.export_entries()[0] == {"name": "Fireball", "kind": "spell", "wording": HAIL}
    gm.do("undo", position=entry.position)
    assert "wording" not in gm.get("compendium/spell/Fireball")


def test_one_that_has_gained_wording_goes_on_following_our_fixes(database, monkeypatch):
    table, ours = Table(database, rules="other"), shipped_of_a_kind("d20", "gear")
    table.do("set_game", source=shipped_file("d20"))
    table.do("define_entries", entries=[{"name": "Maul", "kind": "gear", "wording": "Heavy."}])
    monkeypatch.setitem(ours, "gear maul", replace(ours["gear maul"], weight=11))
    table.do("create_character", name="Ada", hp=1, equipment=["Maul"])
    assert [each["weight"] for each in table.state()["items"].values()] == [11]


def test_a_game_masters_own_keeps_its_mechanics_too(gm):
    own = {"name": "Hail", "kind": "spell", "level": 1, "action": {"damage": {"cold": 1}}}
    gm.do("define_entries", entries=[own])
    gm.import_entries(file(spell("Hail", HAIL)))
    assert gm.export_entries() == [own | {"wording": HAIL}]


def test_a_spell_that_we_lack_plays_if_its_words_are_sure_and_else_spends_its_slot(gm):
    older = fixture(name="Murk", desc="Gloom.", school="illusion", spell_level=1, dnd_class="Bard, Wizard")
    older["fields"] |= {"requires_concentration": True, "duration": "Up to 1 hour", "can_be_cast_as_ritual": True}
    newer = fixture(name="Rime", desc=f"{HAIL} It is also blinded.", school="x", level=2, classes=["srd_druid"])
    newer["fields"]["duration"] = "instantaneous"
    report = gm.import_entries(file(spell("Hail", HAIL, higher_level=[HIGHER]), older, newer)).outcome
    assert (report["built"], report["as_text"]) == (["Hail"], ["Murk", "Rime"])
    murk = gm.get("compendium/spell/Murk")
    assert (murk["lists"], murk["minutes"], murk["ritual"]) == (["Bard", "Wizard"], 60, True)
    assert gm.get("compendium/spell/Rime")["lists"] == ["Druid"]
    hero(gm, attributes={"caster_level": 5}, spells=["Hail", "Murk"])
    assert (damage(gm, "Hail", 9, [2] * 3), damage(gm, "Hail", 10, [2] * 5, level=3)) == (6, 5)
    assert "Spent: level 1 slots ×1" in gm.do("act", character="ada", action="Murk").text


@pytest.mark.parametrize(
    ("words", "higher"),
    [
        (f"{HAIL} It takes 1d8 more a day later.", ""),
        (f"{HAIL} Plants make it with disadvantage.", ""),
        (HAIL, HIGHER.replace("each slot level", "every two slot levels")),
        (HAIL, HIGHER.replace("2d8", "2d6")),
        ("You hurl three darts. Make a ranged spell attack for each. On a hit, it takes 1d4 fire damage.", ""),
    ],
)
def test_no_action_is_guessed(words, higher):
    assert action_in(HAIL, HIGHER, 2) and not action_in(words, higher, 2)


def test_items_that_we_lack_are_built_from_their_figures(gm):
    figures = {"category": "Martial Melee Weapons", "damage_dice": "1d6", "damage_type": "slashing", "cost": "5 sp"}
    hook = fixture(name="Hook", properties_json='["finesse", "versatile (1d10)"]', weight="1/2 lb.", **figures)
    coat = {"name": "Coat", "equipment_category": {}, "armor_category": "Medium", "cost": {"quantity": 2, "unit": "pp"}}
    coat["armor_class"] = {"base": 13, "dex_bonus": True, "max_bonus": 3}
    bonus = "You gain a +2 bonus to attack and damage rolls made with this magic weapon."
    unsure = magic("Moon Mace", "Weapon (mace), rare", f"{bonus} The bonus to damage is 3 by night.")
    spell_as_armor = fixture(name="Ward", base_ac=13, category="Spell")
    records = hook, coat, magic("Bog Mace", "Weapon (mace), rare", f"It drips. {bonus}"), unsure, spell_as_armor
    report = gm.import_entries(file(*records)).outcome
    assert [report[each] for each in ("built", "as_text", "left_out")] == [
        ["Hook", "Coat", "Bog Mace"],
        ["Moon Mace"],
        ["Ward"],
    ]
    assert [(each.get("value"), each.get("weight")) for each in gm.export_entries()[:2]] == [(0.5, 0.5), (20, None)]
    assert hero(gm, attributes={"DEX": 18}, equipment=["Hook", "Coat", "Bog Mace"])["derived"]["AC"] == 16
    assert (damage(gm, "Hook (two hands)", 10, [10]), damage(gm, "Bog Mace", 6, [1])) == (14, 3)


def test_what_is_built_is_as_our_own_would_be():
    figures = {"category": "Heavy Armor", "base_ac": 16, "strength_requirement": 13, "stealth_disadvantage": True}
    ours, built = shipped_of_a_kind("d20", "gear")["gear chain mail"].effect, armor_from(figures)["effect"]
    assert convert(built, Effect) == replace(ours, set=ours.set | {"AC": "16"})


def test_an_item_is_known_by_the_databases_name_for_it_or_for_its_family(gm):
    plain = [{"name": name, "cost": "1.00", "desc": "Words."} for name in ("Arrow", "Half plate", "Shield (tower)")]
    family, one = magic("Shield, +1, +2, or +3", "Armor", "All."), magic("Shield (+2)", "Armor", "Mine.")
    report = gm.import_entries(file(*plain, one, family, magic("Flame Tongue", "Weapon", "Hot."))).outcome
    assert report["as_text"] == ["Shield (tower)"]
    assert report["worded"][:5] == ["Arrows (20)", "Half Plate Armor", "Shield +2", "Shield +1", "Shield +3"]
    assert (len(report["worded"]), gm.get("compendium/gear/Shield +2")["wording"]) == (10, "Armor\n\nMine.")
    with pytest.raises(Refused, match="has all that is in this file"):
        gm.import_entries(file({"name": "Maul", "cost": "10 gp"}))


def test_a_creature_finds_the_game_masters_own_entries(gm):
    gm.import_entries(file(spell("Hail", HAIL), {"name": "Pelt", "kind": "gear", "effect": {"add": {"AC": 3}}}))
    with pytest.raises(NotFound, match="no gear called Pelf"):
        gm.do("define_creature", name="Hag", hp=9, equipment=["Pelf"])
    gm.do("define_creature", id="hag", name="Hag", hp=9, spells=["Hail"], equipment=["Pelt"])
    gm.do("spawn", creature="hag", id="hag")
    hag = gm.state().state["characters"]["hag"]
    assert (list(hag["spells"]), hag["derived"]["AC"]) == (["Hail"], 13)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"name,level\nHail,2", "not a file of JSON"),
        (b'[{"name": "Hail",', "not valid JSON"),
        (b"[]", "lists nothing"),
        (file(spell("Hail", HAIL), 7), "Entry 2 is not an object"),
        (file({"name": "Rat", "hit_points": 1}), "Entry 1, Rat: It is neither a spell nor an item"),
        (file({"name": "Hail", "school": "x", "level": 1}), "Entry 1, Hail: `desc` is missing"),
        (file(spell("Hail", HAIL, level="high")), "Entry 1, Hail: Its `level`"),
        (file(spell("Hail", HAIL, level=-1)), "Entry 1, Hail: `level`"),
        (file({"name": "Hat", "kind": "gear", "wieght": 1}), "Entry 1, Hat: .*Did you mean `weight`"),
        (file({"name": "Hat", "kind": "gear", "action": {"like": "hat"}}), "Entry 1, Hat: `actions.Hat.like`"),
    ],
)
def test_a_bad_file_names_its_fault_and_changes_nothing(gm, content, cause):
    for send in (gm.preview_entries, gm.import_entries):
        with pytest.raises(Invalid, match=cause):
            send(content)
    assert gm.export_entries() == []


def test_entries_move_between_campaigns_from_the_terminal(own_server, tmp_path):
    source, target = own_server.new_campaign("Fens", "other"), own_server.new_campaign("Peaks", "other")
    (path := tmp_path / "spells.json").write_bytes(file(spell("Hail", HAIL)))
    # With no game, there is nothing for an action to be like.
    assert own_server.run("import-compendium", str(path), "--preview", "-c", "Fens")["as_text"] == ["Hail"]
    assert source.export_entries() == []
    own_server.run("import-compendium", str(path), "-c", "Fens")
    path.write_text(json.dumps(source.export_entries()))
    assert own_server.run("import-compendium", str(path), "-c", "Peaks")["outcome"]["whole"] == ["Hail"]
    assert target.export_entries() == source.export_entries() != []


def test_a_preview_is_refused_when_the_import_would_not_fit(gm):
    gm.import_entries(file(*({"name": f"Bead {at}", "kind": "gear"} for at in range(limits.COMPENDIUM_ENTRIES - 1))))
    assert gm.preview_entries(file({"name": "Bead 1", "kind": "gear"}, spell("Rime", HAIL))).built == ["Rime"]
    with pytest.raises(Refused, match="10,000 entries of your own"):
        gm.preview_entries(file(spell("Rime", HAIL), spell("Fireball", HAIL)))
