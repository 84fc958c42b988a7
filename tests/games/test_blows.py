"""What a hit and its rider do together, and how much a healing is said to do."""

import pytest

from campaign.rulesets.games.files import shipped_file
from tests.games.embers import act, give, hp
from tests.games.shipped.playing import left
from tests.support.table import Table

RIDER = [{"name": "critical", "natural": ">=20", "deals": "double"}, {"name": "hit", "deals": "full"}]
SAVE = {"like": "constitution save for half"}
ACTIONS = {
    "bite": {"like": "melee attack", "damage": {"piercing": 12}, "results": [it | {"then": "venom"} for it in RIDER]},
    "venom": {"template": True, "damage": {"poison": 10}},
}


@pytest.fixture
def gm(database):
    table = Table(database, rules="other")
    table.do("set_game", source=shipped_file("d20"))
    table.do("create_character", id="snake", name="Snake", hp=30, current_hp=29, hidden=False, actions=ACTIONS)
    return table


@pytest.mark.parametrize(("most", "current", "failures"), [(30, 5, 0), (30, 20, 0), (15, 7, 3), (15, 8, 0), (30, 0, 2)])
def test_a_hit_and_its_rider_are_one_blow(gm, most, current, failures):
    gm.do("create_character", id="ada", name="Ada", hp=most, current_hp=current, party=True)
    act(gm, "snake", "bite", "ada", roll=[10] if current else [10, 10])
    assert (hp(gm, "ada"), left(gm, "ada", "death failures")) == (0, [failures])


def test_they_call_for_one_save_to_concentrate(gm):
    gm.do("create_character", id="ada", name="Ada", hp=30, party=True)
    give(gm, "ada", "concentrating")
    act(gm, "snake", "bite", "ada", roll=[10])
    assert [each["damage"] for each in gm.character("ada")["asks"]] == [22]


@pytest.mark.parametrize(("rider", "taken"), [({}, 6 + 5), (SAVE | {"values": {"spell_dc": 100}}, 6 + 10)])
def test_uncanny_dodge_halves_a_rider_unless_it_waits_on_a_save(gm, rider, taken):
    gm.do("define_action", character="snake", name="venom", replace=True, **ACTIONS["venom"], **rider)
    gm.do("create_character", id="ada", name="Ada", hp=30, party=True, classes={"Rogue": 5})
    act(gm, "snake", "bite", "ada", roll=[19])
    gm.do("react", character="ada", action="Uncanny Dodge")
    assert hp(gm, "ada") == 30 - taken


def test_a_healing_says_what_there_was_room_for(gm):
    gm.do("create_character", id="ada", name="Ada", hp=44, current_hp=43, party=True, attributes={"level": 2})
    for told in ("1 healed (7 to spare)", "0 healed (8 to spare)"):
        rest = gm.do("act", character="ada", action="spend a hit die", dice={"heals": [8]})
        assert f": {told}." in rest.text and rest.outcome["results"]["ada"]["healed"] == 8
    assert gm.do("heal", character="snake", amount=5).text == "Snake is healed for 1 (4 to spare)."
    assert gm.display.log()[-1].text == "Snake is healed for up to 5."
