import tomllib
from pathlib import Path

import pytest

from campaign.problems import Problem
from campaign.rulesets.games.files import Lines, read_game, shipped, shipped_file
from tests.games.conftest import LANTERNS

FILE = """name = "Café noir"  # Ours.

[values]
DEX = 10

[derived]
dex_mod = "floor((@DEX-10)/2)"

[actions.jab]
roll = "1d20+@dex_mod"
damage = { blunt = "1d4" }
results = [
  { name = "hit", total = ">=12", deals = "full" },
  { name = "graze", total = ">=10", deals = "half" },
]
"""


@pytest.fixture
def gm(server):
    return server.new_campaign(rules="other")


@pytest.mark.parametrize("content", [FILE.encode(), FILE.encode("utf-8-sig"), FILE.encode("utf-16")])
def test_a_file_comes_back_as_it_was_written(gm, content):
    assert gm.set_game(content).text == "The game is now Café noir."
    assert gm.game_file().decode() == FILE


def test_the_manuals_file_can_be_played(gm):
    manual = (Path(__file__).parents[2] / "docs/games.md").read_text("utf-8")
    assert gm.set_game(manual.partition("```toml")[2].partition("```")[0].encode()).outcome == {}


def test_a_game_given_as_json_downloads_as_toml(gm):
    gm.do("set_game", game=LANTERNS)
    assert tomllib.loads(gm.game_file().decode()) == LANTERNS


@pytest.mark.parametrize(
    ("right", "wrong", "line", "key"),
    [
        ("DEX = 10", "DEX = ten", 4, None),
        ("DEX = 10", 'DEX = "ten"', 4, "values.DEX"),
        ("DEX = 10", "DEX = 2020-01-01", 4, "values.DEX"),
        ("(@DEX-10)", "(@DXE-10)", 7, "derived.dex_mod"),
        ("(@DEX-10)", "(@dex_mod-10)", 7, "derived.dex_mod"),
        ("(@DEX-10)", "(1d6-10)", 7, "derived.dex_mod"),
        ("roll =", "rol =", 10, "actions.jab.rol"),
        ("1d20+", "1d20+*", 10, "actions.jab.roll"),
        ('"1d4"', "1.5", 11, "actions.jab.damage.blunt"),
        ('">=10"', '"10"', 14, "actions.jab.results[1].total"),
        ('"half"', '"hlaf"', 14, "actions.jab.results[1].deals"),
        ('total = ">=12", ', "", 13, "actions.jab.results[0]"),
    ],
)
def test_a_mistake_names_its_line_and_changes_nothing(gm, right, wrong, line, key):
    with pytest.raises(Problem) as refusal:
        gm.set_game(FILE.replace(right, wrong).encode())
    assert (refusal.value.code, refusal.value.extra["line"], refusal.value.extra.get("field")) == ("invalid", line, key)
    assert gm.state().position == 1


@pytest.mark.parametrize(
    "key", ["a." * 100_000 + "a = 1", "[" + "'a' . " * 30 + "a]", "a = {" + '"a".' * 30 + "a = 1}"], ids=len
)
def test_a_key_too_deep_to_read_in_time_is_refused(key):
    with pytest.raises(Problem, match="Line 2 has a key of more than 20 parts"):
        read_game(f'name = "Deep"\n{key}')


def test_a_pasted_space_is_named(gm):
    with pytest.raises(Problem, match=r"Line 4 .*U\+00A0"):
        gm.set_game(FILE.replace("= 10", "=\u00a010").encode())


def test_a_preview_only_checks(server, gm):
    check = server.ask(gm, "POST", "/game?preview=true", content=FILE.replace("+@dex_mod", "+@luck").encode()).json()
    assert [each["line"] for each in check.pop("warnings")] == [10]
    assert (check, gm.state().position) == ({"name": "Café noir", "values": 2, "actions": 1, "undefined": ["luck"]}, 1)
    assert server.ask(gm, "POST", "/game", content=b"#" * (256 * 1024 + 1)).status_code == 413


@pytest.mark.parametrize("name", shipped())
def test_a_campaign_starts_with_a_shipped_game(server, name):
    gm = server.client(server.owner().create("Ours", game=name).link)
    assert (gm.state().state["rules"], gm.game_file().decode()) == ("other", shipped_file(name))
    assert gm.set_game(gm.game_file()).outcome == {}


def test_a_roster_carries_text(server, gm):
    roster = 'Name,HP,Class,Race,Text: Vow,Takes: Fire\nSela,9,Rogue,Elf,"Never again,\nnot once",0.5\n'
    assert gm.import_roster(roster.encode(), party=True).outcome["unused_columns"] == []
    other = server.new_campaign()
    other.import_roster(gm.roster_csv())
    [sheet] = other.state().state["characters"].values()
    assert sheet["text"] == {"Class": "Rogue", "Ancestry": "Elf", "Vow": "Never again,\nnot once"}
    assert sheet["damage_taken"] == {"fire": 0.5}
    assert gm.import_roster(gm.roster_csv()).outcome["unchanged"] == ["Sela"]


AWKWARD = '''about = """
[actions.jab]
roll = "not a key" \\""" ""x"""""
text = ['a # b', # roll = 1
  \'\'\'c ]
  d\'\'\', "e"]
values.roll = 1.5e3
[actions]
"St. Elmo's" = { results = [{ name = "a" }, {name = "b", ends = [
  "x",
  "y"], gain = { "target.stress" = 1 } },
  { name = "c" }], cost = {}, tags = [], roll = "1d4" }
[[actions.jab.results]]
name = "hit"
[[ actions . 'jab' . results ]]
name = "miss"
[actions.jab.results.gain]
"l\\u00fcck" = 1
[actions.jab]
roll = "1d20"'''


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_each_key_is_found_however_it_is_written(ending):
    assert tomllib.loads(source := AWKWARD.replace("\n", ending))
    lines = {
        "text[1]": 5,
        "text[2]": 6,
        "values.roll": 7,
        "actions.St. Elmo's.results[1].ends[1]": 11,
        "actions.St. Elmo's.results[1].gain.target.stress": 11,
        "actions.St. Elmo's.results[2].total": 12,
        "actions.St. Elmo's.roll": 12,
        "actions.jab.results[0].name": 14,
        "actions.jab.results[1]": 15,
        "actions.jab.results[1].gain.lück": 18,
        "actions.jab.roll": 20,
        "name": None,
    }
    assert {key: Lines(source).of(key) for key in lines} == lines


def keys_in(value, key=""):
    if isinstance(value, dict):
        for name, part in value.items():
            yield f"{key}.{name}", name
            yield from keys_in(part, f"{key}.{name}")
    elif isinstance(value, list):
        for index, part in enumerate(value):
            yield from keys_in(part, f"{key}[{index}]")


@pytest.mark.parametrize("game", shipped())
def test_every_key_of_a_shipped_game_is_on_its_line(game):
    source = shipped_file(game)
    lines, text = Lines(source), source.split("\n")
    assert [key for key, name in keys_in(tomllib.loads(source)) if name not in text[lines.of(key[1:]) - 1]] == []
