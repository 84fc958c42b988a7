"""Characters from other tools, and from another campaign. Each figure here is worked by hand."""

import json

import pytest

from campaign import limits
from campaign.problems import Invalid, NotFound, Refused, TooLarge
from campaign.rosters.file_types import is_a_character
from campaign.rulesets.games.files import shipped_file
from campaign.rulesets.games.heroes.readers.files import read_character
from tests.games.embers import act
from tests.games.heroes import beyond, fifth_edition, foundry, modifier, pdf, thing
from tests.support.cast import arrow, hero
from tests.support.pictures import opened, painted
from tests.support.table import Table


@pytest.fixture
def gm(database):
    table = Table(database, rules="other")
    table.do("set_game", source=shipped_file("d20"))
    table.do("create_character", id="orc", name="Orc", hp=500, hidden=False, attributes={"AC": 10})
    yield table
    assert table.replayed() == table.loaded.state


def encoded(file):
    return file if isinstance(file, bytes) else json.dumps(file).encode()


def bring(gm, file):
    entry = gm.do("import_character", file=read_character(encoded(file)))
    return entry, entry.outcome["id"]


def values(gm, id, *names):
    sheet = gm.character(id)
    return [(sheet["attributes"] | sheet["derived"])[name] for name in names]


def items(gm, name):
    return [id for id, item in gm.state()["items"].items() if item["name"] == name]


def blow(gm, who, action, *damage):
    outcome = act(gm, who, action, "orc", roll=[10], damage=list(damage)).outcome
    return outcome["total"], outcome["results"]["orc"]["damage"]


def test_a_character_from_beyond_has_the_totals_that_it_shows(gm):
    entry, id = bring(gm, beyond())
    sheet = gm.character(id)
    assert (sheet["classes"], sheet["subclasses"]) == ({"Cleric": 3}, {"Cleric": "Salt Domain"})
    assert (sheet["hp"], sheet["party"]) == ({"current": 22, "max": 24}, True)
    shown = values(gm, id, "CON", "AC", "speed", "initiative", "insight", "wis_save", "spell_dc")
    assert shown == [15, 19, 25, 5, 5, 5, 13]
    assert (sheet["resources"]["gp"], sheet["resources"]["Brine Ward"]) == ({"current": 40}, {"current": 1, "max": 2})
    assert blow(gm, id, "Gull's Edge", 4) == (15, 7)
    lash = act(gm, id, "Salt Lash", "orc", level=2, roll=[1], damage=[1, 2, 3])
    assert lash.outcome["results"]["orc"]["damage"] == 6
    assert entry.outcome["built"] == ["Brine Ward", "Tide Ring", "Ebb Ring", "Gull's Edge", "Salt Lash"]
    assert (entry.outcome["kept_as_text"], entry.outcome["adjusted"]) == (
        ["Mountain Dwarf", "Salt Domain"],
        ["initiative +5"],
    )
    for name, left in ("Chain Mail", 13), ("Shield", 11), ("Tide Ring", 10):
        gm.do("take_off", item=items(gm, name)[0])
        assert values(gm, id, "AC") == [left]


def test_importing_again_keeps_what_play_has_done_and_can_be_undone(gm):
    _, id = bring(gm, beyond())
    assert bring(gm, beyond())[0].outcome["unchanged"] == ["Hedda"]
    gm.do("edit_character", character=id, name="Hedda the Grey")
    gm.do("wound", character=id, amount=5)
    gm.do("add_condition", character=id, condition="half cover")
    act(gm, id, "Salt Lash", "orc")
    gm.do("set_resource", character=id, resource="gp", current=25)
    gm.do("destroy_item", item=items(gm, "Potion of Healing")[0])
    gm.do("take_off", item=items(gm, "Shield")[0])
    gm.do("add_item", owner=id, name="Shell", kind="gear")
    gm.do("define_action", character=id, name="Hum", roll="1d4")
    before = gm.state()
    entry, same = bring(gm, beyond(level=4, potions=3, spells=["Salt Spray"]))
    sheet = gm.character(id)
    assert (same, entry.text) == (id, "Hedda the Grey is updated from a file.")
    assert (sheet["hp"], list(sheet["conditions"])) == ({"current": 24, "max": 31}, ["half cover"])
    assert (sheet["resources"]["level 1 slots"], sheet["resources"]["gp"]) == (
        {"current": 3, "max": 4},
        {"current": 25},
    )
    assert (list(sheet["spells"]), {"Hum", "Salt Lash"} & sheet["actions"].keys()) == (["Salt Spray"], {"Hum"})
    assert (len(items(gm, "Potion of Healing")), len(items(gm, "Shell")), values(gm, id, "AC")) == (2, 1, [19])
    assert "Cleric 4" in gm.is_refused("refused", "import_character", file=read_character(encoded(beyond()))).detail
    gm.do("undo", position=entry.position)
    assert gm.state() == before
    bring(gm, beyond(gold=90))
    assert gm.character(id)["resources"]["gp"] == {"current": 90}


def test_a_first_file_takes_the_place_of_a_sheet_that_was_made_here(gm):
    made = {"ancestry": "Hill Dwarf", "classes": {"Cleric": 2}, "attributes": {"AC": 19, "insight": 9, "luck": 1}}
    gm.do("create_character", id="hedda", name="Hedda", party=True, equipment=["Chain Mail"], **made)
    gm.do("wound", character="hedda", amount=4)
    assert bring(gm, beyond())[1] == "hedda"
    assert (gm.character("hedda")["hp"], gm.character("hedda")["ancestry"]) == (
        {"current": 20, "max": 24},
        "Mountain Dwarf",
    )
    assert values(gm, "hedda", "AC", "CON", "WIS", "insight", "luck") == [19, 15, 16, 5, 1]
    [mail] = items(gm, "Chain Mail")
    gm.do("take_off", item=mail)
    assert values(gm, "hedda", "AC") == [13]


@pytest.mark.parametrize("file", [foundry(is_old=True), foundry(is_old=False), {"actor": foundry(is_old=False)}])
def test_a_foundry_actor_of_any_layout_brings_a_class_of_its_own(gm, file):
    entry, id = bring(gm, file)
    sheet = gm.character(id)
    assert (sheet["classes"], sheet["hp"]) == ({"Tinker": 2}, {"current": 11, "max": 17})
    assert values(gm, id, "AC", "sleight_of_hand", "int_save", "level") == [16, 7, 4, 2]
    assert (blow(gm, id, "Spring Bow", 10), sheet["resources"]["sp"]) == ((16, 14), {"current": 9})
    assert entry.outcome["built"] == ["Tinker", "Oiled Coat", "Spring Bow"]
    gm.do("take_off", item=items(gm, "Oiled Coat")[0])
    assert values(gm, id, "AC") == [14]


PAPER = {"CharacterName": "Wren", "STR": "+3", "STRmod": "16", "DEX": "14", "AC": "16", "GP": "1,200"}
PAPER |= {"Wpn Name": "Long sword", "Wpn1 AtkBonus": "+7", "Wpn1 Damage": "1d8 + 3 S", "Athletics": "+6"}
WIZARDS = {
    "ClassLevel": "Paladin 5",
    "HPMax": "44",
    "Equipment": "Leather armor, scale mail, a shield\n3 javelins\n- Clothes, Fine",
    "SlotsTotal 19": ("4", 52, 457),
    "Spells 1015": ("Shield", 41, 422),
    "Spells 1014": ("Glimmer", 40, 607),
}
BEYONDS = {
    "CLASS  LEVEL": "Paladin 5",
    "MaxHP": "44",
    **{f"Eq Name{at}": name for at, name in enumerate(("Leather", "Scale Mail", "Shield", "Javelin", "Clothes, Fine"))},
    "Eq Qty3": "3",
    "spellHeader0": ("=== CANTRIPS ===", 0, 600),
    "spellName0": ("Glimmer", 0, 580),
    "spellHeader1": ("=== 1st LEVEL ===", 0, 560),
    "spellName1": ("Shield", 0, 540),
}


@pytest.mark.parametrize("fields", [WIZARDS, BEYONDS])
def test_a_pdf_wears_the_armor_that_explains_its_armor_class(gm, fields):
    _, id = bring(gm, pdf(PAPER | fields))
    sheet = gm.character(id)
    assert values(gm, id, "STR", "AC", "athletics", "athletics_training") == [16, 16, 6, 1]
    assert (sheet["hp"]["max"], sheet["resources"]["gp"]["current"], len(items(gm, "Javelin"))) == (44, 1200, 3)
    assert {name: it["level"] for name, it in sheet["spells"].items()} == {"Glimmer": 0, "Shield": 1}
    assert items(gm, "Clothes, Fine")
    assert blow(gm, id, "Longsword", 8) == (17, 11)
    gm.do("take_off", item=items(gm, "Scale Mail")[0])
    assert values(gm, id, "AC") == [12]


def test_an_armor_class_that_nothing_explains_gives_way_to_armor(gm):
    _, id = bring(gm, pdf(PAPER | {"HPMax": "9"}))
    assert values(gm, id, "AC") == [16]
    gm.do("add_to_sheet", character=id, entries=["Plate Armor"])
    assert values(gm, id, "AC") == [18]


@pytest.mark.parametrize(
    ("content", "word"),
    [
        (b"%PDF-1.7 and no more", "damaged"),
        (pdf({}), "flattened"),
        (b'{"success": false}', "public"),
        (encoded(beyond())[:-9], "whole"),
        (encoded([beyond(), beyond()]), "2 characters"),
        (encoded(beyond()["data"] | {"classes": [7]}), "missing"),
        (encoded(beyond()["data"] | {"baseHitPoints": "N/A"}), "missing"),
        (encoded(foundry(is_old=False) | {"type": "npc"}), "bestiary"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_file_that_cant_be_read_is_refused_with_the_cause(content, word):
    with pytest.raises(Invalid, match=word):
        read_character(content)


def test_a_file_that_was_saved_without_what_gear_does_leaves_that_to_the_compendium(gm):
    _, id = bring(gm, beyond()["data"] | {"inventory": [thing("Ring of Protection", equipped=True)]})
    assert values(gm, id, "AC", "wis_save") == [11, 6]


def test_scores_that_were_saved_as_text_are_read():
    data = beyond()["data"]
    as_text = data | {"stats": [{key: str(value) for key, value in it.items()} for it in data["stats"]]}
    assert read_character(encoded(as_text)) == read_character(encoded(data))


def test_a_pdf_that_takes_too_long_is_given_up(monkeypatch):
    monkeypatch.setattr(limits, "PDF_SECONDS", 0.001)
    with pytest.raises(TooLarge, match="seconds"):
        read_character(pdf(PAPER))


def test_json_is_told_from_a_spreadsheet_in_any_encoding():
    text = json.dumps(beyond())
    for content in text.encode("utf-16"), text.encode("utf-8-sig"), f"```json\n{text}\n```".encode():
        assert is_a_character(content)
        assert read_character(content) == read_character(text.encode())
    assert not any(map(is_a_character, (b"{Our party}\nName,HP\nMira,9", b"[draft]\nName,HP\nMira,9")))


def whole_sheet(seat, id):
    state = seat.state().state
    # Items get new ids, which is all that `dormant` holds.
    return state["characters"][id] | {"gear": list(state["items"].values()), "dormant": None}


def test_an_export_moves_the_whole_sheet_and_a_players_holds_no_secret(server):
    here, there, elsewhere = (fifth_edition(server) for _ in range(3))
    ilse = {"character": "ilse"}
    made = {"ancestry": "Hill Dwarf", "classes": {"Wizard": 3, "Fighter": 1}, "attributes": {"CON": 14, "luck": 2}}
    made |= {"spells": ["Shield", "Magic Missile"], "equipment": ["Chain Mail", "Dagger"], "text": {"Vow": "Silence"}}
    here.do("create_character", id="ilse", name="Ilse", party=True, gm_notes="zzyx notes", true_name="Zzyx", **made)
    here.do("prepare_spells", put_away=["Shield"], **ilse)
    here.do("define_effect", name="marked", kind="condition", effect={"add": {"AC": -1}}, **ilse)
    here.do("define_action", name="Mark", results=[{"name": "done", "condition": "marked"}], **ilse)
    here.do("add_condition", condition="exhausted", level=4, **ilse)
    here.do("add_condition", condition="zzyxed", secret=True, **ilse)
    here.do("wound", amount=3, **ilse)
    here.do("grant_temp_hp", amount=4, **ilse)
    here.do("save_rolls", rolls=["2d6"], **ilse)
    here.do("set_values", damage_taken={"cold": 0.5}, **ilse)
    here.do("set_resource", resource="level 1 slots", current=1, **ilse)
    here.do("set_resource", resource="doom", max=4, current=1, track=True, **ilse)
    here.do("add_item", owner="ilse", kind="gear", name="Zzyx key", hidden=True)
    veiled = {"true_name": "Zzyx ring", "gm_notes": "zzyx", "effect": {"add": {"zzyx": 1}}}
    here.do("add_item", owner="ilse", kind="gear", name="Ring", worn=True, **veiled)
    here.do("create_character", id="spy", name="Spy", hp=5, hidden=False)
    anna = server.invite(here, "Anna", characters=["ilse"])
    with pytest.raises(NotFound):
        anna.export_character("spy")
    assert b"zzyx" not in anna.export_character("ilse").lower()
    here.do("retire", characters=["spy"])
    for source, target in (here, there), (anna, elsewhere):
        file = source.export_character("ilse")
        assert (target.preview_roster(file).added, target.state().state["characters"]) == (["Ilse"], {})
        target.import_roster(file)
        assert json.loads(target.export_character("ilse")) == json.loads(file)
    assert whole_sheet(there, "ilse") == whole_sheet(here, "ilse")
    assert here.preview_roster(here.export_character("ilse")).unchanged == ["Ilse"]


def test_an_export_holds_what_another_rule_set_keeps(server):
    here, there = server.new_campaign(), server.new_campaign()
    here.send(hero("mira", stamina=6, qort=4, armor="leather"))
    here.send(arrow())
    there.import_roster(here.export_character("mira"))
    assert whole_sheet(there, "mira") == whole_sheet(here, "mira")


def test_the_route_previews_a_large_file_and_keeps_a_spreadsheets_limit(server):
    gm = fifth_edition(server)
    would = gm.preview_roster(encoded(beyond() | {"padding": "x" * limits.ROSTER_BYTES}))
    assert (would.added, would.adjusted, would.changes) == (["Hedda"], ["initiative +5"], [])
    with pytest.raises(TooLarge, match="10 MiB"):
        gm.import_roster(b"Name,HP\n" + b"x" * limits.ROSTER_BYTES)
    entry = gm.import_roster(encoded(beyond()), party=False)
    assert gm.state().state["characters"][entry.outcome["id"]]["hidden"]


def test_a_file_with_fewer_levels_says_what_to_do_and_that_works(gm):
    bring(gm, beyond())
    higher, id = bring(gm, beyond(level=4))
    with pytest.raises(Refused, match=r"Cleric 4 here, and Cleric 3 in this file.*export again, or undo"):
        bring(gm, beyond(gold=7))
    gm.do("undo", position=higher.position)
    bring(gm, beyond(gold=7))
    assert gm.character(id)["resources"]["gp"] == {"current": 7}


@pytest.mark.parametrize(
    ("name", "is_bare"), [("Amulet of Health", True), ("Amulet of Health", False), ("Ox Charm", False)]
)
def test_hit_points_follow_gear_that_sets_constitution(gm, name, is_bare):
    """18 from the dice, and 3 levels of a modifier of 4, or else of 2."""
    file, sets = beyond(), [modifier("set", "constitution-score", 19)]
    file["data"]["inventory"].append(thing(name, equipped=True, attuned=True, canAttune=True, grantedModifiers=sets))
    for each in file["data"]["inventory"] if is_bare else ():
        each["definition"].pop("grantedModifiers", None)
    _, id = bring(gm, file)
    assert gm.character(id)["hp"] == {"current": 28, "max": 30}
    gm.do("take_off", item=items(gm, name)[0])
    assert gm.character(id)["hp"] == {"current": 22, "max": 24}


def test_a_subclasss_spells_are_read_from_its_table_and_always_prepared(gm):
    def table(head, *rows):
        body = "".join(f"<tr> <td>{level}</td> <td><span>{names}</span></td> </tr>" for level, names in rows)
        return {"definition": {"id": head, "description": f"<table><tr><th>{head}</th><th>Spells</th></tr>{body}"}}

    file = beyond()
    [cleric] = file["data"]["classes"]
    cleric["definition"]["spellPrepareType"] = 1
    rows = ("1st", "magic missile,&nbsp;salt lash"), ("3rd", "brine wall"), ("5th", "fireball")
    cleric["classFeatures"] = [table("Cleric Level", *rows), table("Spell Level", ("1st", "sleep"))]
    entry, id = bring(gm, file)
    spells = gm.character(id)["spells"]
    assert {name: it.get("free") for name, it in spells.items()} == {"Magic Missile": True, "Salt Lash": True}
    assert "Brine wall" in entry.outcome["kept_as_text"]
    act(gm, id, "Salt Lash", "orc", roll=[1], damage=[1, 2])


def test_a_ring_from_beyond_casts_its_spell_for_charges_and_with_its_own_difficulty(gm):
    file = beyond()
    ring = thing("Squall Ring", equipped=True, id=9) | {"limitedUse": {"maxUses": 5, "numberUsed": 2}}
    cast = {"componentId": 9, "castAtLevel": 2, "overrideSaveDc": 17, "limitedUse": {"maxNumberConsumed": 2}}
    file["data"]["inventory"].append(ring)
    file["data"]["spells"] = {"item": [cast | {"definition": {"name": "Burning Hands", "level": 1}}]}
    _, id = bring(gm, file)
    blaze = act(gm, id, "Burning Hands (Squall Ring)", "orc", roll=[16], damage=[1, 2, 3, 4])
    held = gm.character(id)["resources"]
    assert (blaze.outcome["results"]["orc"]["damage"], held["Squall Ring charges"]) == (10, {"current": 1, "max": 5})
    assert held["level 2 slots"] == {"current": 2, "max": 2}


def actor(class_name, level, *items, rules="2014"):
    file = foundry(is_old=False)
    file["items"][0] |= {"name": class_name}
    file["items"][0]["system"] |= {"levels": level, "source": {"rules": rules}}
    return file | {"items": [*file["items"], *items]}


def test_a_foundry_actor_brings_spent_slots_and_a_scroll_that_is_used_up(gm):
    cast = {"type": "cast", "spell": {"level": 2, "challenge": {"override": True, "save": 13}}}
    scroll = {"type": {"value": "scroll"}, "uses": {"max": "1"}, "activities": {"a": cast}}
    copy = {"name": "Hold Person", "type": "spell", "flags": {"dnd5e": {"cachedFor": ".Item.s.Activity.a"}}}
    file = actor(
        "Wizard",
        3,
        {"_id": "s", "name": "Old Page", "type": "consumable", "system": scroll},
        copy | {"system": {"level": 2}},
    )
    file["system"]["spells"] = {"spell1": {"value": 1}, "spell2": {"value": 0}, "spell3": {"value": 0}}
    _, id = bring(gm, file)
    held = gm.character(id)["resources"]
    assert [held[f"level {at} slots"] for at in (1, 2)] == [{"current": 1, "max": 4}, {"current": 0, "max": 2}]
    act(gm, id, "Hold Person (scroll)", "orc", roll=[13])
    assert not gm.character("orc")["conditions"]
    gm.do("undo")
    act(gm, id, "Hold Person (scroll)", "orc", roll=[12])
    assert (list(gm.character(id)["conditions"]), items(gm, "Old Page")) == (["concentrating"], [])
    assert gm.character("orc")["conditions"]


@pytest.mark.parametrize("rules", ["2014", "2024"])
def test_a_feature_that_differs_in_2024_is_the_files_own_text(gm, rules):
    names = "Lay On Hands", "Divine Sense", "Extra Attack"
    feats = [{"name": it, "type": "feat", "system": {"description": {"value": "Its words."}}} for it in names]
    entry, id = bring(gm, actor("Paladin", 5, *feats, rules=rules))
    sheet, is_old = gm.character(id), rules == "2014"
    assert {"Lay on Hands", "Extra Attack"} <= set(sheet["features"])
    assert [it in sheet["features"] for it in ("Divine Sense", "Divine Smite", "Divine Health")] == [is_old] * 3
    assert entry.outcome["kept_as_text"][:2] == ([] if is_old else ["Lay On Hands", "Divine Sense"])
    assert is_old or sheet["text"]["Features"] == "Lay On Hands: Its words.\nDivine Sense: Its words."


def test_an_export_moves_the_portrait_and_conditions_with_their_time_and_their_saves(server, tmp_path):
    here, there = fifth_edition(server), fifth_edition(server)
    here.do("create_character", id="ilse", name="Ilse", party=True, classes={"Cleric": 1}, spells=["Bless"])
    sting = {"name": "stung", "condition": "poisoned", "hours": 2, "effect": {"on": {"turn_end": "wisdom save ends"}}}
    sting = {"values": {"spell_dc": 17}, "results": [sting]}
    here.do("create_character", id="wasp", name="Wasp", hp=5, actions={"Sting": sting})
    (face := tmp_path / "ilse.png").write_bytes(painted("blue"))
    here.do("set_portrait", character="ilse", picture=here.upload_picture(face).id)
    here.do("act", character="ilse", action="Bless", targets=["ilse"])
    here.do("act", character="wasp", action="Sting", targets=["ilse"])
    here.do("add_condition", character="ilse", condition="dazed", rounds=3)
    there.import_roster(here.export_character("ilse"))
    [(id, ilse)] = there.state().state["characters"].items()
    assert ilse["conditions"] == here.state().state["characters"]["ilse"]["conditions"]
    assert (ilse["conditions"]["poisoned"], ilse["conditions"]["dazed"]) == ({"minutes": 120}, {"rounds": 3})
    picture = opened(server.ask(there, "GET", f"/pictures/{ilse['portrait']}").content)
    assert picture.convert("RGB").getpixel((0, 0)) == (0, 0, 255)
    there.do("remove_condition", character=id, condition="concentrating")
    there.do("start_encounter", participants=[{"character": id, "initiative": "1"}])
    for face, left in (16, {"poisoned"}), (17, set()):
        there.do("next_turn")
        [ask] = there.state().state["characters"][id]["asks"]
        there.do("answer", character=id, ask=ask["id"], dice={"roll": [face - ilse["derived"]["wis_save"]]})
        assert set(there.state().state["characters"][id]["conditions"]) - {"dazed"} == left
