"""A small game with an effect of every sort, and a table that plays it."""

from random import Random

from campaign.engine.command import parse_command
from campaign.engine.scene import Scene
from tests.games.conftest import ATTACK
from tests.support.table import Table

SAVE = {"tags": ["save"], "rolled_by": "target", "roll": "1d20+@DEX"}
EMBERS = {
    "name": "Embers",
    "values": {"STR": 0, "DEX": 0, "AC": 10, "level": 1},
    "derived": {"guard": "@AC+@DEX", "dc": "10+@level"},
    "resources": {"grit": {"max": "2+@level"}},
    "conditions": {
        "blessed": {"rolls": [{"tags": ["attack", "save"], "add": "1d4"}]},
        "guided": {"rolls": [{"add": "1d6", "once": True}]},
        "prone": {
            "rolls": [{"tags": ["attack"], "disadvantage": True}],
            "against": [{"tags": ["melee"], "advantage": True}, {"tags": ["ranged"], "disadvantage": True}],
        },
        "warded": {"add": {"AC": 5}},
        "raging": {"damage_taken": {"slashing": 0.5}, "rolls": [{"tags": ["melee"], "damage": {"same": 2}}]},
        "stunned": {
            "includes": ["prone"],
            "ends": ["focused"],
            "forbids": ["attack", "reaction"],
            "rolls": [{"tags": ["save"], "result": "failed"}],
        },
        "held": {"against": [{"tags": ["melee"], "turns": {"hit": "critical"}}], "on": {"turn_end": "break free"}},
        "burning": {"on": {"turn_start": "burn"}},
        "focused": {"on": {"damaged": "keep focus"}},
        "weary": {"levels": [{"rolls": [{"add": -1}]}, {"forbids": ["melee"]}]},
        "winged": {"grants": ["swoop"]},
        "gloomy": "Only a reminder.",
    },
    "actions": {
        "sword": {
            "tags": ["attack", "melee"],
            "roll": "1d20+@STR",
            "damage": {"slashing": "1d8"},
            "results": [ATTACK[0], {"name": "hit", "total": ">=@target.guard", "deals": "full"}, ATTACK[2]],
        },
        "sling": {"like": "sword", "tags": ["attack", "ranged"]},
        "swoop": {"like": "sword", "template": True},
        "blast": SAVE
        | {
            "damage": {"fire": "1d6"},
            "results": [{"name": "saved", "total": ">=@dc", "deals": "half"}, {"name": "failed", "deals": "full"}],
        },
        "hold": SAVE
        | {
            "sustained_by": "focused",
            "results": [{"name": "saved", "total": ">=@dc"}, {"name": "failed", "condition": "held", "minutes": 1}],
        },
        "torch": {
            "tags": ["attack", "melee"],
            "roll": "1d20",
            "results": [{"name": "hit", "total": ">=@target.guard", "then": "blast"}, {"name": "miss"}],
        },
        "darts": {"level": 1, "for_each_target": True, "most_targets": "1+@at_level", "damage": {"force": "1d4"}},
        "check": {"roll": "1d20+@value"},
        "burn": {"template": True, "damage": {"fire": 3}},
        "bless": {"sustained_by": "focused", "results": [{"name": "granted", "condition": "blessed"}]},
        "march": {"only_self": True, "results": [{"name": "on", "condition": "weary", "raises": 1}]},
        "break free": {
            "template": True,
            "tags": ["save"],
            "roll": "1d20",
            "results": [{"name": "free", "total": ">=@source.dc", "ends": ["held"]}, {"name": "failed"}],
        },
        "keep focus": {
            "template": True,
            "roll": "1d20",
            "results": [{"name": "kept", "total": ">=@damage"}, {"name": "lost", "ends": ["focused"]}],
        },
        "parry": {"reaction": "targeted", "cost": {"grit": 1}, "effect": {"add": {"AC": 3}}},
        "brace": {"reaction": "targeted", "cost": {"grit": 1}, "effect": {"damage_taken": {"all": 0.5}}},
        "shield": {
            "reaction": "targeted",
            "answers": ["attack"],
            "cost": {"grit": 1},
            "results": [{"name": "raised", "condition": "warded", "until": "turn_start"}],
        },
        "smite": {
            "reaction": "acting",
            "cost": {"grit": 1},
            "effect": {"rolls": [{"tags": ["melee"], "damage": {"holy": "1d6"}}]},
        },
        "luck": {"reaction": "acting", "cost": {"grit": 1}, "rerolls": {"keep_better": True}},
    },
}
AXE = {"like": "sword", "roll": "1d20+@warts"}


def embers(database, seed=0):
    """Sela, whom `gm.anna` plays, and Odo face an orc."""
    gm = Table(database, rules="other", seed=seed)
    gm.do("set_game", game=EMBERS)
    gm.do("create_character", id="sela", name="Sela", hp=30, party=True, attributes={"STR": 2, "DEX": 1})
    gm.do("create_character", id="odo", name="Odo", hp=30, party=True)
    sheet = {"attributes": {"AC": 14, "warts": 1}, "actions": {"axe": AXE}, "resources": {"grit": 2}}
    gm.do("create_character", id="orc", name="Orc", hp=100, hidden=False, **sheet)
    gm.anna = gm.invite("Anna", characters=["sela"])
    return gm


def act(chair, character, action, *targets, roll=None, damage=None, **more):
    dice = {name: faces for name, faces in (("roll", roll), ("damage", damage)) if faces is not None}
    return chair.do("act", character=character, action=action, targets=targets, dice=dice or None, **more)


def give(gm, character, *conditions, **more):
    return [gm.do("add_condition", character=character, condition=each, **more) for each in conditions][-1]


def hp(gm, id):
    return gm.character(id)["hp"]["current"]


def grit(gm, id):
    return gm.character(id)["resources"]["grit"]["current"]


def scene_of(chair):
    loaded = chair.table.loaded
    return Scene(loaded.state, chair.seat, loaded.seats, Random(), "")


def odds(chair, character, action, *targets, **more):
    command = {"type": "act", "character": character, "action": action, "targets": list(targets), **more}
    return parse_command(command).question(scene_of(chair))()


def fight(gm, *order):
    participants = [{"character": id, "initiative": str(20 - at)} for at, id in enumerate(order)]
    return gm.do("start_encounter", participants=participants)
