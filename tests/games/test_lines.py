import tomllib

import pytest

from campaign.rulesets.games.files import Lines, shipped, shipped_file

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
