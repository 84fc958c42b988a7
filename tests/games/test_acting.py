from random import Random

import pytest

from campaign.engine.command import parse_command
from campaign.engine.scene import Scene
from tests.games.conftest import ATTACK, CLAW
from tests.support.table import Table

SHOT = {"character": "sela", "action": "shortbow", "targets": ["t-1"]}
BOMB = {"character": "odo", "action": "firebomb", "targets": ["t-1", "t-2"]}


def hp(gm, *ids):
    return [gm.character(id)["hp"]["current"] for id in ids]


def faces(entry):
    return {event["label"]: list(event["faces"]) for event in entry.events if event["type"] == "dice_rolled"}


def odds(chair, **fields):
    loaded = chair.table.loaded
    return parse_command({"type": "act", **fields}).question(
        Scene(loaded.state, chair.seat, loaded.seats, Random(), "")
    )()


def test_an_action_is_rolled_judged_and_applied(gm):
    assert gm.anna.do("act", **SHOT, dice={"roll": [10]}).outcome == {
        "total": 13,
        "result": "miss",
        "results": {"t-1": {"result": "miss", "total": 13, "damage": 0}},
    }
    assert gm.anna.do("act", **SHOT, dice={"roll": [11], "damage": [4]}).text == (
        "Sela uses shortbow on Troll 1: hit, 3 damage. Rolled [11] + 3 (dex mod) by hand = 14. "
        "Damage (piercing) [4] + 3 (dex mod) by hand = 7. Spent: arrows ×1."
    )
    critical = gm.do("act", **SHOT | {"action": "SHORTBOW"}, dice={"roll": [20], "damage": [6, 5]})
    assert critical.outcome["results"]["t-1"] == {"result": "critical", "total": 23, "damage": 7}
    assert hp(gm, "t-1") == [30]
    gm.anna.is_refused("refused", "act", **SHOT)
    gm.anna.is_refused("not_found", "act", **SHOT | {"action": "longbow"})


def test_each_target_saves_against_one_throw_of_damage(gm):
    results = gm.do("act", **BOMB, dice={"roll": [14, 13], "damage": [3, 4]}).outcome["results"]
    assert [(each["result"], each["damage"]) for each in results.values()] == [("saved", 6), ("burned", 14)]
    assert gm.anna.log()[-1].outcome == {
        "results": {"t-1": {"result": "saved", "damage": 6}, "t-2": {"result": "burned", "damage": 14}}
    }
    assert gm.character("t-2")["conditions"] == {"burning": {}}
    gm.do("undo")
    assert (hp(gm, "t-1", "t-2"), gm.character("t-2")["conditions"]) == ([40, 40], {})


@pytest.mark.parametrize(
    ("damage", "thrown", "dealt"),
    [
        ({"a": "1d6-9"}, [2, 3], 0),
        ({"a": "2*(1d6+3)+1"}, [2, 5], 21),
        ({"a": "10-1d4"}, [1], 9),
        ({"a": "2d6+3-1d8"}, [6, 6, 2, 6, 6], 25),
        ({"a": "-1d4+2*(1d6-1d4)"}, [1, 5, 2, 3], 11),
        ({"a": 5, "b": "1d8+1d4", "fire": "1d6"}, [8, 4, 1, 7, 3, 2], 5 + 22 + 6),
    ],
)
def test_a_critical_throws_the_dice_twice_and_adds_the_rest_once(gm, damage, thrown, dealt):
    gm.do("define_action", character="sela", name="shortbow", like="shortbow", damage=damage)
    assert gm.do("act", **SHOT, dice={"roll": [20], "damage": thrown}).outcome["results"]["t-1"]["damage"] == dealt


def test_advantage_keeps_one_die_and_a_modifier_is_added(gm):
    assert gm.do("act", **SHOT, advantage=True, dice={"roll": [3, 20]}).outcome["result"] == "critical"
    entry = gm.do("act", **SHOT, disadvantage=True, modifiers=[2, "@dex_mod"], dice={"roll": [20, 6]})
    assert (entry.outcome["total"], entry.outcome["result"]) == (14, "hit")


def test_wrong_target_and_overruling_keep_the_dice(gm):
    first = gm.do("act", **SHOT, dice={"roll": [20], "damage": [6, 5]})
    assert faces(gm.do("retarget", target="t-2")) == faces(first)
    assert (hp(gm, "t-1", "t-2"), gm.character("sela")["resources"]["arrows"]["current"]) == ([40, 33], 2)
    assert gm.do("overrule_result", force_result="hit").outcome["results"]["t-2"]["damage"] == 4
    assert gm.do("overrule_result", force="failure", reason="Fog").outcome["result"] == "miss"
    assert hp(gm, "t-2") == [40] and not gm.anna.knows("Fog") and not gm.anna.knows("overruled")


def test_a_ruling_hides_only_the_dice_that_would_give_it_away(gm):
    gm.do("act", **SHOT, force="success", force_damage=2, dice={"roll": [9], "damage": [4]})
    assert faces(gm.anna.log()[-1]) == {"roll": [9], "damage": [4]}
    gm.do("act", **SHOT | {"targets": ["odo"]}, force="success", force_damage=2, dice={"roll": [2], "damage": [4]})
    assert faces(gm.anna.log()[-1]) == {}


def test_one_of_several_targets_can_be_wrong(gm):
    gm.do("act", **BOMB, dice={"roll": [14, 13], "damage": [3, 4]})
    gm.is_refused("invalid", "retarget", target="sela")
    gm.do("retarget", target="sela", instead_of="t-2")
    assert hp(gm, "t-1", "t-2", "sela") == [34, 40, 21]


def test_a_second_thought_adds_a_die_or_a_modifier(gm):
    gm.do("act", **SHOT, dice={"roll": [9]})
    assert gm.do("overrule_result", modifiers=[2]).outcome["result"] == "hit"
    assert faces(gm.do("overrule_result", advantage=True))["roll"][0] == 9


def test_a_foes_dice_are_behind_the_screen_unless_rolled_in_the_open(gm):
    claw = {"character": "t-1", "action": "claw", "targets": ["sela"], "dice": {"roll": [10], "damage": [5]}}
    gm.do("act", **claw)
    seen = gm.anna.log()[-1]
    assert (seen.text, faces(seen), "total" in seen.outcome) == ("Troll 1 uses Claw on Sela: hit, 8 damage.", {}, False)
    gm.do("act", **claw, open=True)
    assert faces(gm.anna.log()[-1]) == {"roll": [10], "damage": [5]}
    gm.anna.is_refused("forbidden", "act", **SHOT, open=True)
    gm.anna.is_refused("forbidden", "act", **BOMB | {"character": "sela"}, dice={"roll": [1, 1]})
    gm.anna.is_refused("forbidden", "act", **SHOT, force_result="critical")


def test_the_hidden_are_not_told_of(gm):
    gm.do("hide", character="t-2")
    gm.do("act", **BOMB, open=True)
    assert "t-2" not in str(gm.anna.log()[-1]) and "Troll 2" not in gm.anna.log()[-1].text
    gm.do("act", character="t-2", action="claw", targets=["sela"])
    assert gm.anna.log()[-1].text.startswith("Someone unseen acts on Sela") and not gm.anna.knows("claw")


def test_no_refusal_tells_a_foes_numbers(gm):
    for damage in ([], [7], [1, 2], [1, 2, 3]):
        refusals = {
            gm.anna.is_refused("invalid", "act", **SHOT, dice={"roll": [face], "damage": damage}).detail
            for face in (2, 19)
        }
        assert len(refusals) == 1
    gm.anna.do(
        "define_action", character="sela", name="peek", roll="1d20", results=[{"name": "a", "total": ">@target.WIS"}]
    )
    gm.anna.is_refused("refused", "act", **SHOT | {"action": "peek"})
    assert not gm.anna.knows("warts")


@pytest.mark.parametrize(
    "action",
    [
        {"roll": "@target.AC"},
        {"roll": "@AC", "rolled_by": "target"},
        {"like": "firebomb", "roll": "@AC"},
        {"roll": "1d1", "results": [{"name": "a", "total": ">1/(@target.AC-14)"}]},
        {"roll": "14", "results": [{"name": test, "total": f"{test}@target.AC"} for test in "<=>"]},
    ],
)
def test_a_player_cannot_write_an_action_that_reads_out_a_foe(gm, action):
    gm.anna.is_refused("forbidden", "define_action", character="sela", name="peek", **action)
    gm.anna.is_refused("invalid", "define_action", character="sela", name="peek", damage={"a": "@target.AC"})


def test_odds_are_exact_and_go_by_what_the_seat_knows(gm):
    known, supposed = odds(gm, **SHOT), odds(gm.anna, **SHOT)
    assert known.results == pytest.approx({"critical": 0.05, "hit": 0.45, "miss": 0.5})
    assert known.distribution.mean == pytest.approx(0.45 * 3 + 0.05 * 4.75)
    assert (supposed.chance, supposed.results, supposed.drop, supposed.distribution) == (None,) * 4
    assert (supposed.roll.mean, supposed.on_hit.mean) == pytest.approx((13.5, 6.5))
    assert odds(gm, **SHOT, advantage=True).results["critical"] == pytest.approx(39 / 400)
    gm.do("set_values", character="t-1", attributes={"AC": 3}, damage_taken={"piercing": 0})
    assert odds(gm.anna, **SHOT) == supposed


def test_results_count_faces_and_fill_tracks(gm):
    gm.do("set_game", game={"name": "Dread", "tracks": {"stress": {"boxes": 3, "full": "take a scar"}}})
    results = [{"name": "twins", "shows": {"6": ">=2"}}, {"name": "strain", "gain": {"stress": "6-@total"}}]
    gm.do("define_action", character="sela", name="dare", roll="3d6kh1", results=results)
    dare = {"character": "sela", "action": "dare"}
    assert odds(gm, **dare).results["twins"] == pytest.approx(16 / 216)
    assert gm.do("act", **dare, dice={"roll": [6, 1, 6]}).outcome["result"] == "twins"
    assert (
        "Sela gains 3 stress. The stress track is full: take a scar."
        in gm.do("act", **dare, dice={"roll": [1, 2, 1]}).text
    )
    assert gm.do("gain", character="odo", resource="stress", amount=3).text.endswith("full: take a scar.")


@pytest.mark.parametrize("rules", ["era", "levels", "other"])
def test_actions_need_no_game_under_any_rules(database, rules):
    gm = Table(database, rules=rules)
    gm.do("create_character", id="a", name="Bear", hp=9, actions={"claw": CLAW})
    gm.do(
        "create_character", id="b", name="Bo", hp=20, party=True, attributes={"ac": 12}, damage_taken={"slashing": 0.5}
    )
    gm.do("act", character="a", action="claw", targets=["b"], dice={"roll": [7], "damage": [8]})
    gm.do("define_action", character="b", name="mend", heals="1d4+1")
    gm.do("act", character="b", action="mend", dice={"heals": [1]})
    assert hp(gm, "b") == [17]


def test_editing_the_game_leaves_the_past_alone(gm):
    gm.do("act", **SHOT, dice={"roll": [11], "damage": [4]})
    gm.do("set_game", game={"name": "Bare", "actions": {"shortbow": {"roll": "1d4", "results": ATTACK}}})
    gm.restart()
    assert hp(gm, "t-1") == [37] and gm.replayed() == gm.loaded.state
