"""A campaign with enough in it that most commands can succeed."""

import shutil

from campaign.archive.media import identify, storing
from events.store.backends import open_database
from events.store.database import in_turns
from tests.support.cast import hero, in_order, stranger
from tests.support.pictures import PAINTING, PICTURE
from tests.support.sound import noise
from tests.support.table import Table

SOUND = noise(0.01)
AUDIO = identify([SOUND])
JAB = [{"name": "hit", "total": ">=@target.STR+8", "deals": "full", "condition": "stunned"}, {"name": "miss"}]
GAME = {
    "name": "Grit",
    "values": {"STR": 10, "DEX": 10},
    "derived": {"knack": "@DEX/4"},
    "resources": {"grit": {"max": "@STR/7"}, "wits": {"max": "(@knack>=3)*@knack"}, "xp": {}},
    "tracks": {"strain": {"boxes": "@knack+1"}},
    "conditions": {
        "prone": {"rolls": [{"add": "-1d4"}], "add": {"STR": -7}},
        "grappled": {"on": {"turn_end": "brace", "damaged": "brace"}},
        "stunned": {"includes": ["prone"], "against": [{"advantage": True}]},
    },
    "actions": {
        "brace": {"roll": "1d6", "results": [{"name": "free", "total": ">=4", "ends": ["grappled"]}, {"name": "held"}]},
        "hold": {"sustained_by": "focused", "results": [{"name": "held", "condition": "grappled", "minutes": 1}]},
        "duck": {"reaction": "targeted", "effect": {"add": {"STR": 4}}},
        "press": {"reaction": "acting", "cost": {"luck": 1}, "rerolls": {}},
    },
}
COMPENDIUM = [
    {"name": "Mage", "kind": "class", "hit_die": 6},
    {"name": "Glow", "kind": "spell", "level": 1, "gives": {"choose": [{"name": "Gift", "values": ["STR", "DEX"]}]}},
    {"name": "Hardy", "kind": "feature", "effect": {"add": {"max_hp": 2}}},
    {"name": "Lamp", "kind": "gear"},
]


def equipped(sheet):
    gear = [
        {"name": "Bow", "kind": "bow", "draw": 30},
        {"name": "Arrow", "kind": "arrow", "grains": 150, "count": 2},
        {"name": "Heron", "kind": "arrow", "grains": 150, "enchantment": {"spell": "returning"}, "place": "loosed"},
        {"name": "Mace", "kind": "weapon", "damage": "2d6", "impact": 1},
        {"name": "Gun", "kind": "gun", "rate": 6, "damage": "1d4", "ammunition": 30},
    ]
    numbers = {"hp": 30, "stamina": 5, "qort": 9, "attributes": {"STR": 14, "DEX": 12}, "levels": {"guns": 4}}
    gear = [{"id": f"{sheet['id']}-{item['name'].lower()}", **item} for item in gear]
    actions = {"jab": {"roll": "1d20+@DEX", "damage": {"blunt": "1d4"}, "results": JAB}, "mend": {"heals": "1d4"}}
    return sheet | numbers | {"gear": gear, "actions": actions, "magic_user": True, "resources": {"luck": 3}}


def staged(migrated_file, folder):
    database = open_database(shutil.copy(migrated_file, folder / "stage.sqlite"))
    table = Table(database)
    in_turns(database, storing(table.campaign, AUDIO, [SOUND]))
    in_turns(database, storing(table.campaign, PICTURE, [PAINTING]))
    ring = {"id": "ring", "name": "Ring", "kind": "gear", "true_name": "Band of bells"}
    cloak = {"id": "cloak", "name": "Cloak", "kind": "gear", "hidden": True}
    table.given(equipped(hero()), hero("bran", gear=[ring, cloak]), equipped(stranger(armor="chain")))
    table.given(in_order("mira", "miller"))
    for shooter, target in (("mira", "miller"), ("miller", "mira")):
        table.do("fire", character=shooter, target=target, force="failure")
    table.do("roll", expression="1d6", secret=True)
    table.do("set_calendar", preset="gregorian", year=1, month=1, day=1)
    table.do("add_track", id="drums", name="Drums", audio=AUDIO.id, seconds=3, scene="cave")
    table.do("write_page", id="letter", title="A letter", text="Come at once. %%It is a trap.%%")
    table.do("import_creatures", creatures=[{"id": id, "name": id.title(), "hp": "1d4"} for id in ("rat", "bat")])
    table.do("prepare_encounter", id="cellar", name="Cellar", foes=[{"creature": "rat", "name": "Shadow"}])
    table.do("set_game", game=GAME)
    table.do("define_entries", entries=COMPENDIUM)
    table.do("define_effect", character="mira", name="hide", effect={"damage_taken": {"blunt": 0.5}})
    table.given(stranger("hermit"), {"type": "retire", "characters": ["hermit"]})
    return table


def parted(table):
    """Nia has gone north with a wolf, and Sol south. Each of the three parties has a game master."""
    table.given(equipped(hero("nia")), equipped(hero("sol")), equipped(stranger("wolf")))
    table.do("form_party", id="n", name="North", characters=["nia", "wolf"])
    table.do("form_party", id="s", name="South", characters=["sol"])
    table.north, table.south = (table.invite(id, "gm", in_party=id) for id in "ns")
    return table
