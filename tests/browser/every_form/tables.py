"""A small campaign in each game, with one of everything that has a form."""

from campaign.rulesets.games.files import shipped_file
from tests.browser.staging import add_track
from tests.support.cast import hero, in_order, stranger

ARROW = {"name": "Arrow", "kind": "arrow", "grains": 200}
GEAR = {
    "era": [
        {"name": "Bow", "kind": "bow", "draw": 40},
        ARROW | {"count": 2},
        ARROW | {"id": "swift", "name": "Swift", "enchantment": {"spell": "returning"}},
        {"name": "Dagger", "kind": "weapon", "damage": "1d6"},
    ],
    "levels": [{"name": "Rifle", "kind": "gun", "rate": 10, "damage": "1d4", "ammunition": 30}],
    "other": [{"name": "Cloak", "kind": "gear", "worn": True, "effect": {"add": {"AC": 1}}}],
}
SKILLS = {"name": "Skills", "count": 2, "to": 1, "values": ["arcana_training", "nature_training"]}
SCORES = {"name": "Scores", "count": 2, "values": ["STR", "WIS"]}
SEER = {
    "name": "Seer",
    "kind": "class",
    "hit_die": 6,
    "effect": {"add": {"caster_level": "@seer_level"}},
    "first": {"choose": [SKILLS, {"name": "Omen", "kind": "spell", "among": "Wizard"}]},
    "levels": {"2": {"choose": [SCORES]}},
}
"""Its first level leaves choices open, and its second brings one."""
SHEET = {
    "era": {"qort": 9, "magic_user": True, "attributes": {"STR": 16, "DEX": 12}},
    "levels": {"levels": {"guns": 3}},
    "other": {
        "actions": {
            "Bite": {"roll": "1d20", "damage": {"piercing": "1d4"}},
            "Press": {"reaction": "acting", "effect": {"rolls": [{"add": 1}]}},
        },
        "features": {"Tough": {"resistance": {"cold": 1}}},
        "classes": {"Seer": 1},
        "spells": ["Cure Wounds"],
    },
}
ATTACK = {
    "era": {"type": "shoot", "target": "orc", "arrow": "swift", "yards": 10, "force": "failure"},
    "levels": {"type": "fire", "target": "orc", "force": "failure"},
    "other": {"type": "act", "action": "Bite", "targets": ["orc"]},
}


def set_table(server, rules, is_whole):
    """The links of a game master and a player. What every game has alike is needed in only one, which is whole."""
    gm = server.new_campaign("The Orc Road", rules)
    if rules == "other":
        gm.do("set_game", source=shipped_file("d20"))
        gm.do("define_entries", entries=[SEER])
    gm.do("create_character", id="mira", name="Mira", hp=50, stamina=4, party=True, gear=GEAR[rules], **SHEET[rules])
    gm.do("create_character", id="orc", name="Orc", hp=50, hidden=False)
    gm.do("create_character", id="tam", name="Tam", hp=9, party=True)
    gm.do("define_creature", id="wolf", name="Wolf", hp=9)
    player = gm.invite("Ann", "player", ["mira"])
    if is_whole:
        _furnish(server, gm, server.client(player.link))
    if rules == "other":
        gm.do("ask", characters=["mira"], action="saving throw", value="dex_save")
    gm.send({"character": "mira"} | ATTACK[rules])
    return {"game master": gm.link, "player": player.link}


def set_world(server):
    """The same for a world of three parties, with a player in two of them."""
    gm = server.new_campaign("The Orc Road", "other")
    gm.do("set_calendar", preset="gregorian", year=1204, month=3, day=1)
    for id in ("mira", "tam", "nia", "sol"):
        gm.send(hero(id))
    gm.send(stranger("orc"))
    gm.do("set_resource", resource="Silver", current=12)
    gm.do("add_loot", name="Potion", kind="gear")
    gm.do("start_session")
    gm.send(in_order("mira", "orc"))
    for id in ("nia", "sol"):
        gm.do("form_party", name=f"With {id.title()}", characters=[id], with_session=True)
    gm.do("schedule_event", title="The fair", in_days=3, secret=True)
    gm.do("write_page", title="Harrow", text="A town. %%It burns.%%", hidden=False)
    gm.invite("Television", "viewer")
    return {"game master": gm.link, "player": gm.invite("Ann", "player", ["mira", "nia"]).link}


def _furnish(server, gm, player):
    """The other games are left out of a fight and a game session, for the forms that start them."""
    gm.do("start_session")
    gm.do("create_character", id="old", name="Old Pip", hp=9, party=True)
    gm.do("declare_death", character="old")
    gm.do("create_character", name="Lurker", hp=9, true_name="Ghoul")
    gm.do("add_goal", id="road", title="Open the road")
    gm.do("plan_complication", goal="road", text="The ferry is late.")
    gm.do("set_resource", resource="Silver", current=12)
    gm.do("set_resource", character="mira", resource="Rations", max=6)
    gm.do("add_loot", name="Potion", kind="gear", count=2)
    gm.do("define_rest", name="long", hours=8, heals=True)
    gm.do("set_calendar", preset="gregorian", year=1204, month=3, day=1)
    gm.do("schedule_event", title="The fair", in_days=3)
    gm.do("prepare_encounter", name="The den", foes=[{"creature": "wolf"}])
    gm.do("save_playlist", name="On the road", tracks=[add_track(server, gm, "Drums", 1)])
    player.do("write_page", title="Harrow", text="A town.")
    gm.do("start_encounter", participants=[{"character": id, "initiative": "9"} for id in ("mira", "orc")])
    gm.do("add_condition", character="mira", condition="dazed")
    gm.do("wound", character="mira", amount=5)
