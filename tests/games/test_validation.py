import re
import tomllib
from unittest.mock import Mock

import pytest
from msgspec import to_builtins

from campaign import limits
from campaign.problems import Invalid
from campaign.rulesets.games.files import shipped, shipped_file
from campaign.rulesets.games.game import SetGame
from campaign.rulesets.games.validation import chains, checks

FILE = """name = "Embers"
initiative = "1d20+@DEX"
values = { DEX = 10, armor = 10 }
tracks.dread = { boxes = 4, refills = "turn", refill_roll = "1d6>=@armor" }
rests.night = { hours = 8, then = "mend", resources = [
  "dread",
  "luck",
] }
[resources]
luck = { max = 3, start = "@DEX" }
"level 1 slots" = { max = 2 }
[conditions]
prone = "Flat."
focused.on.damaged = "steady"
[conditions.cursed]
includes = ["prone"]
immune = ["focused"]
forbids = ["attack", "reaction"]
grants = ["steady"]
add = { armor = "-@source.power" }
levels = [
  { ends = ["Focused"] },
  { rolls = [{ tags = ["@DEX"], unless = ["save"], add = "-@at_level" }] },
  { against = [{ turns = { graze = "wound" }, when = "@actor.DEX" }, { result = "Graze" }] },
]
[actions]
mend = { heals = "1d4" }
steady = { template = true, tags = ["save"], roll = "1d20-@damage" }
push = { reaction = "acting", answers = ["Attack"], after = ["graze"], rerolls.dice = ["hope"] }
parry = { reaction = "targeted", values.bonus = 2, effect.set.armor = "@bonus" }
burn = { damage.fire = "@previous+@power" }
[actions.hex]
tags = ["attack"]
level = 1
values = { power = "@at_level" }
cost = { "level {level} slots" = 1, luck = 1 }
marks = { dread = 1 }
sustained_by = "focused"
dice = { hope = "1d12" }
roll = "@hope"
results = [
  { name = "wound", total = ">=@target.armor", condition = "cursed", then = "burn" },
  { name = "graze", gain = { "target.dread" = "@total" }, spend."actor.luck" = 1, cures = ["prone"] },
]
"""


def warnings_of(source):
    return SetGame(source=source).checked()[1].warnings


def slipped(line, right, wrong):
    """With the last of that word on that line misspelt."""
    lines = FILE.split("\n")
    before, found, after = lines[line - 1].rpartition(right)
    assert found
    return "\n".join([*lines[: line - 1], before + wrong + after, *lines[line:]])


@pytest.mark.parametrize("source", [FILE, *map(shipped_file, shipped())], ids=["ours", *shipped()])
def test_a_sound_game_gives_no_warning(source):
    assert warnings_of(source) == []


@pytest.mark.parametrize(
    ("line", "right", "wrong", "kind", "key"),
    [
        (2, "DEX", "DXE", "value", "initiative"),
        (4, "armor", "armour", "value", "tracks.dread.refill_roll"),
        (5, "mend", "mned", "action", "rests.night.then"),
        (7, "luck", "lukc", "resource", "rests.night.resources[1]"),
        (10, "DEX", "DEXT", "value", "resources.luck.start"),
        (14, "steady", "stedy", "action", "conditions.focused.on.damaged"),
        (16, "prone", "prne", "condition", "conditions.cursed.includes[0]"),
        (17, "focused", "focussed", "condition", "conditions.cursed.immune[0]"),
        (18, "reaction", "reactions", "tag", "conditions.cursed.forbids[1]"),
        (19, "steady", "stedy", "action", "conditions.cursed.grants[0]"),
        (20, "armor", "armour", "value", "conditions.cursed.add.armour"),
        (20, "power", "powr", "value", "conditions.cursed.add.armor"),
        (23, "@DEX", "@DXE", "tag", "conditions.cursed.levels[1].rolls[0].tags[0]"),
        (23, "save", "saves", "tag", "conditions.cursed.levels[1].rolls[0].unless[0]"),
        (23, "at_level", "atlevel", "value", "conditions.cursed.levels[1].rolls[0].add"),
        (24, "graze", "grase", "result", "conditions.cursed.levels[2].against[0].turns.grase"),
        (24, "wound", "wond", "result", "conditions.cursed.levels[2].against[0].turns.graze"),
        (24, "DEX", "DXE", "value", "conditions.cursed.levels[2].against[0].when"),
        (29, "graze", "grazed", "result", "actions.push.after[0]"),
        (29, "hope", "hop", "die", "actions.push.rerolls.dice[0]"),
        (30, "bonus", "bonsu", "value", "actions.parry.effect.set.armor"),
        (31, "power", "powre", "value", "actions.burn.damage.fire"),
        (36, "level {level} slots", "level {level} slot", "resource", "actions.hex.cost.level {level} slot"),
        (36, "luck", "luk", "resource", "actions.hex.cost.luk"),
        (37, "dread", "dred", "resource", "actions.hex.marks.dred"),
        (38, "focused", "focus", "condition", "actions.hex.sustained_by"),
        (40, "hope", "hpoe", "value", "actions.hex.roll"),
        (42, "armor", "Armour", "value", "actions.hex.results[0].total"),
        (42, "cursed", "cursd", "condition", "actions.hex.results[0].condition"),
        (43, "dread", "dred", "resource", "actions.hex.results[1].gain.target.dred"),
        (43, "luck", "luk", "resource", "actions.hex.results[1].spend.actor.luk"),
        (43, "prone", "pron", "condition", "actions.hex.results[1].cures[0]"),
    ],
)
def test_a_slip_is_warned_of_with_its_line_and_the_likely_name(line, right, wrong, kind, key):
    text = f"Line {line}: This game has no {kind} called “{wrong}”. Did you mean “{right}”?"
    expected = {"key": key, "line": line, "kind": kind, "name": wrong, "likely": right, "text": text}
    assert to_builtins(warnings_of(slipped(line, right, wrong))) == [expected]


@pytest.mark.parametrize(
    ("more", "names"),
    [
        ('actions.a.roll = "1d20+@at_level+@damage+@previous"', ["at_level", "damage", "previous"]),
        ('untagged = [{ reads = ["@dex", "target.AC"], tags = ["a"] }]\nfeatures.a.forbids = ["a"]', ["AC"]),
        ('foe_values = { dex = 2, DXE = 1 }\nactions.a.requires.nerve = "@nerve"', ["DXE", "nerve"]),
        ('actions.a.values = { first = "@second", second = 1 }', ["second"]),
        ('features.a.rolls = [{ add = "@source.DEX+@total" }]', ["source.DEX", "total"]),
        ('actions.a = { roll = "1d6", results = [{ name = "x", when = "@{gear shows 1}" }] }', ["gear shows 1"]),
        (
            'actions.a = { dice.wild = "1d6", roll = "@wild" }\nactions.b = { like = "a", dice.tame = "1d6" }',
            ["wild"],
        ),
    ],
)
def test_a_name_that_is_given_only_elsewhere_is_warned_of(more, names):
    assert [each.name for each in warnings_of(f'name = "A"\nvalues.DEX = 1\n{more}')] == names


def test_only_the_game_master_is_warned(gm):
    entry = gm.do("set_game", source=slipped(36, "luck", "arrows"))
    assert entry.text == "The game is now Embers. It doesn't declare the resource arrows."
    [warning] = entry.outcome["warnings"]
    assert (
        warning["text"] == "Line 36: This game has no resource called “arrows”. Add it, unless sheets bring their own."
    )
    assert (gm.anna.log()[-1].text, gm.anna.log()[-1].outcome) == ("The game is now Embers.", {})
    [warning] = gm.do("set_game", game=tomllib.loads(slipped(36, "luck", "luk"))).outcome["warnings"]
    assert (warning["key"], warning["line"], warning["likely"]) == ("game.actions.hex.cost.luk", None, "luck")


def test_a_file_of_slips_gets_the_first_fifty():
    source = 'name = "A"\n' + "".join(f'actions.a{n}.roll = "@v{n}"\n' for n in range(200))
    found = SetGame(source=source).checked()[1]
    assert ([each.line for each in found.warnings], len(found.undefined)) == (list(range(2, 52)), 200)


def test_a_full_file_of_chains_is_followed_once_for_each_action(monkeypatch):
    def action(n):
        results = (f'{{ name = "x", when = "1", then = "a{n - n % 25 + 25 + step}" }}' for step in range(20))
        return f"actions.a{n}.results = [{', '.join(results)}]\n"

    levels = ", ".join(f'{{ on.damaged = "a{n}" }}' for n in range(15))
    conditions = (f"conditions.c{n}.levels = [{levels}]\n" for n in range(200))
    source = "".join(('name = "A"\n', *map(action, range(200)), *conditions))
    monkeypatch.setattr(chains, "led_to", followed := Mock(wraps=chains.led_to))
    assert (len(source) > 0.9 * limits.GAME_BYTES, len(warnings_of(source))) == (True, 50)
    assert followed.call_count <= 201


FLAWED_ACTIONS = [
    ('damage.fire = "1d6", results = [{ name = "hit" }]', "damage"),
    ('results = [{ name = "x", then = "A" }]', "results[0].then"),
    ("effect.add.AC = 1", "effect"),
    ("rerolls.most = 1", "rerolls"),
    ('answers = ["attack"]', "answers"),
    ('after = ["hit"]', "after"),
    ('reaction = "acting", rerolls.most = 0', "rerolls.most"),
    ('reaction = "acting", effect.on.down = "x"', "effect.on"),
    ('reaction = "acting", effect.add.AC = "@total"', "effect.add.AC"),
    ('reaction = "acting", effect.add.hp = 1', "effect.add.hp"),
    ('results = [{ name = "x", rounds = 1 }]', "results[0].rounds"),
    ('results = [{ name = "x", raises = 1 }]', "results[0].raises"),
    ('results = [{ name = "x", condition = "c", rounds = 1, hours = 1 }]', "results[0].hours"),
    ('results = [{ name = "x", gain."{level} slots" = 1 }], level = 1', "results[0].gain.{level} slots"),
    ('dice.hope = "1d12"', "dice"),
    ('roll = "@hope", dice = { hope = "1d12", Hope = "1d6" }', "dice.Hope"),
    ('roll = "1d4", dice.total = "1d12"', "dice.total"),
    ('roll = "@hope", dice.hope = "1d12", values.hope = 1', "dice.hope"),
    ('roll = "@a", dice = { a = "1d4", b = "@a" }', "dice.b"),
    ('roll = "1d20+@total"', "roll"),
    ('roll = "1d20+@{shows 1}"', "roll"),
    ('roll = "1d20", values.x = "@total"', "values.x"),
    ('roll = "@a", dice.a = "1d4", cost.grit = "@a"', "cost.grit"),
    ('roll = "1d20", heals = "@total"', "heals"),
    ('damage.fire = "@total"', "damage.fire"),
    ('damage.fire = "1/0"', "damage.fire"),
    ('cost."level {level} slots" = 1', "cost.level {level} slots"),
    ("only_self = true, most_targets = 0", "most_targets"),
]
FLAWED_EFFECTS = [
    ('on.damaged = "firebomb"', "on.damaged"),
    ("add.hp = 5", "add.hp"),
    ("levels = [{ set.HP = 1 }]", "levels[0].set.HP"),
    ('add.AC = "@target.AC"', "add.AC"),
    ("rolls = [{ resistance.fire = 2 }]", "rolls[0].resistance"),
    ('against = [{ tags = ["a"], unless = ["A"], add = 1 }]', "against[0].unless"),
    ("max_level = 1, levels = [{}, {}]", "max_level"),
]


def chain_of(length):
    return "\n".join(f'actions.a{n}.results = [{{ name = "x", then = "a{n + 1}" }}]' for n in range(length))


@pytest.mark.parametrize(
    ("flawed", "key"),
    [
        *((f"actions.a = {{ {keys} }}", f"actions.a.{key}") for keys, key in FLAWED_ACTIONS),
        *((f"conditions.a = {{ {keys} }}", f"conditions.a.{key}") for keys, key in FLAWED_EFFECTS),
        (chain_of(9) + "\nactions.a9.heals = 1", "actions.a0.results[0].then"),
        (chain_of(2) + '\nactions.a2.like = "a0"', "actions.a0.results[0].then"),
        ('features.f.on.damaged = "a0"\nactions.a1.like = "firebomb"\n' + chain_of(1), "features.f.on.damaged"),
        ('actions.a = { template = true, dice.x = "1d4" }\nfeatures.f.on.down = "a"', "actions.a.dice"),
        (
            'actions.a.results = [{ name = "x", condition = "c", level = 2 }]\nconditions.c = "Flat."',
            "actions.a.results[0].level",
        ),
        ('tracks.a = { boxes = 1, refill_roll = "1d6" }', "tracks.a.refill_roll"),
        ('resources.a.refills = "turn"', "resources.a.refills"),
        ('resources.a = { shared = true, max = "@hp" }', "resources.a.max"),
        ('resources.a = { shared = true, max = 1, refills = "round" }', "resources.a.refills"),
        ('derived.b = "@a"\nresources.a.shared = true', "derived.b"),
        ("resources.a = { max = 3, start = 4 }", "resources.a.start"),
        ("resources.a = { min = -1, start = -2 }", "resources.a.start"),
        ('resources.a.start = "1d6"', "resources.a.start"),
        ('conditions = { prone = "Flat.", Prone = { add.AC = 1 } }', "conditions.Prone"),
        ('wounds = { boxes = 3, name = "hp" }', "wounds.name"),
    ],
)
def test_what_can_never_play_is_refused_in_a_file(flawed, key):
    with pytest.raises(Invalid, match=f"^Line 3: `{re.escape(key)}`") as refusal:
        warnings_of(f'name = "A"\nactions.firebomb.damage.fire = "1d6"\n{flawed}')
    assert refusal.value.extra == {"field": key, "line": 3}


def keys_of(text):
    return tomllib.loads(f"it = {{ {text} }}")["it"]


def test_it_is_refused_on_a_sheet_and_on_gear_too(gm):
    def field(type, **fields):
        return gm.is_refused("invalid", type, **fields).extra["field"]

    for keys, key in FLAWED_ACTIONS:
        assert field("define_action", character="sela", name="a", **keys_of(keys)) == key
        assert field("create_character", name="Imp", hp=1, actions={"a": keys_of(keys)}) == f"actions.a.{key}"
    for keys, key in FLAWED_EFFECTS:
        assert field("define_effect", character="sela", name="a", effect=keys_of(keys)) == f"effect.{key}"
        assert field("add_item", owner="sela", name="Ring", kind="gear", effect=keys_of(keys)) == f"effect.{key}"


def test_a_sheets_own_actions_are_followed(gm):
    def leading(name, to):
        return {
            "character": "sela",
            "name": name,
            "damage": {"fire": 1},
            "results": [{"name": "x", "deals": "full", "then": to}],
        }

    gm.do("define_action", **leading("jab", "cross"))
    assert (
        "cross leads to jab leads to cross"
        in gm.is_refused("invalid", "define_action", **leading("cross", "jab")).detail
    )
    gm.is_refused("invalid", "define_effect", character="sela", name="thorns", effect={"on": {"damaged": "jab"}})


@pytest.mark.parametrize(
    "sound",
    [
        chain_of(8) + "\nactions.a8.heals = 1",
        'values.total = 1\nactions.a = { roll = "1d20+@total", values.x = "@total" }',
        'resources.hope = {}\nactions.a = { dice.hope = "1d12", roll = "@hope", cost.hope = "@hope" }',
        'actions.a.damage.fire = 1\nactions.b = { like = "a", results = [{ name = "shoved" }] }',
        'actions.a = { template = true, damage.fire = "@total", results = [{ name = "x" }] }',
        'actions.a.results = [{ name = "x", condition = "c", hours = 1, minutes = 30, level = 2 }]',
        'actions.a.damage.fire = 1\nfeatures.f.on = { down = "a", turn_start = "a" }',
    ],
)
def test_what_comes_close_but_plays_is_accepted(sound):
    assert SetGame(source=f'name = "A"\n{sound}').checked()[0].actions


def test_what_was_stored_before_it_was_refused_still_plays(gm, monkeypatch):
    flawed = {"damage": {"fire": 1}, "results": [{"name": "done", "rounds": 1, "heals": 1}]}
    with monkeypatch.context() as earlier:
        earlier.setattr(checks, "_refuse", lambda found: None)
        gm.do("set_game", game={"name": "Old", "actions": {"lick": flawed}})
        gm.do("define_creature", id="Imp", name="Imp", hp=3, actions={"bite": flawed})
    gm.restart()
    gm.is_refused("invalid", "define_creature", name="Sprite", hp=3, actions={"bite": flawed})
    gm.do("spawn", creature="Imp", id="imp")
    for action in ("bite", "lick"):
        assert gm.do("act", character="imp", action=action, targets=["sela"]).outcome["result"] == "done"
    gm.do("save_as_creature", character="imp", name="Old imp")
