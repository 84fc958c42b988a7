import pytest

from campaign.engine.command import parse_command
from tests.games.embers import act, embers, fight, give, hp, scene_of


@pytest.fixture
def gm(database):
    table = embers(database)
    yield table
    assert table.replayed() == table.loaded.state


def owed(chair, id):
    return [each["action"] for each in chair.character(id).get("asks", ())]


def test_a_game_master_asks_and_each_answers_when_they_like(gm):
    ask = gm.do("ask", characters=["sela", "odo", "orc"], action="CHECK", value="STR")
    assert gm.anna.log()[-1].text == "Game master asks Sela and Odo to roll check (STR)."
    assert gm.anna.character("sela")["asks"] == [{"id": f"{ask.position}.0", "action": "check", "value": "STR"}]
    assert "asks" not in gm.anna.character("orc")
    give(gm, "sela", "guided")
    gm.anna.is_refused("forbidden", "answer", character="odo")
    gm.anna.is_refused("forbidden", "answer", character="sela", dismiss=True)
    gm.anna.is_refused("forbidden", "answer", character="sela", force="success")
    answer = gm.anna.do("answer", character="sela", advantage=True, dice={"roll": [3, 9, 4]})
    assert (answer.outcome["total"], answer.lead) == (15, "Sela rolls check (STR). Sela is no longer guided.")
    gm.anna.is_refused("refused", "answer", character="sela")
    assert gm.anna.do("react", character="sela", action="luck", dice={"roll": [1, 10]}).outcome["total"] == 16
    assert owed(gm, "sela") == []
    gm.do("answer", character="orc", dismiss=True)
    assert gm.do("answer_all").text.startswith("Odo rolls check (STR). Rolled")
    gm.is_refused("refused", "answer_all")
    gm.is_refused("has_dependents", "undo", position=ask.position)
    gm.do("undo", position=ask.position, cascade=True)
    assert gm.character("sela")["conditions"] == {"guided": {}} and owed(gm, "sela") == []


def test_only_what_can_be_rolled_alone_is_asked_for_and_only_so_many(gm):
    for action, code in (("sword", "refused"), ("bless", "refused"), ("check", "invalid"), ("jump", "not_found")):
        gm.is_refused(code, "ask", characters=["sela"], action=action)
    for _ in range(50):
        gm.do("ask", characters=["sela"], action="blast")
    assert "50" in gm.is_refused("refused", "ask", characters=["sela"], action="blast").detail
    gm.anna.do("answer", character="sela", dice={"roll": [1], "damage": [5]})
    assert hp(gm, "sela") == 25


def test_damage_asks_with_what_was_dealt_and_the_ask_goes_with_its_condition(gm):
    act(gm, "odo", "bless", "sela")
    give(gm, "odo", "raging")
    gm.do("wound", character="odo", amount=16, damage_type="slashing")
    gm.do("wound", character="odo", amount=30)
    gm.do("wound", character="odo", amount=1)
    assert gm.do("answer", character="odo", dice={"roll": [8]}).outcome["result"] == "kept"
    lost = gm.do("answer", character="odo", dice={"roll": [20]})
    assert lost.lead == "Odo rolls keep focus: lost. Odo is no longer focused. Sela is no longer blessed."
    assert owed(gm, "odo") == []
    gm.do("undo")
    assert owed(gm, "odo") == 2 * ["keep focus"]


def test_a_saves_difficulty_is_fixed_as_the_condition_begins_and_a_foes_stays_unknown(gm):
    gm.do("set_values", character="orc", attributes={"level": 7})
    fight(gm, "sela", "orc")
    act(gm, "orc", "hold", "sela", roll=[1])
    gm.do("set_values", character="orc", attributes={"level": 1})
    gm.anna.do("next_turn")
    question = parse_command({"type": "answer", "character": "sela"}).question
    assert (question(scene_of(gm))().chance, question(scene_of(gm.anna))().chance) == (pytest.approx(0.2), None)
    failed = gm.anna.do("answer", character="sela", dice={"roll": [16]})
    assert failed.text == "Sela rolls break free: failed. Rolled [16] by hand = 16."
    assert "against 17" in gm.log()[-1].text


def test_foes_can_roll_by_themselves(gm):
    gm.do("set_house_rules", foes_answer=True)
    act(gm, "orc", "bless", "orc")
    entry = act(gm.anna, "sela", "sword", "orc", roll=[15], damage=[1])
    assert entry.lead == "Sela uses sword on Orc: hit, 1 damage. Orc rolls keep focus: kept."
    assert gm.do("ask", characters=["orc", "odo"], action="check", value="AC").lead == (
        "Game master asks Odo to roll check (AC). Orc rolls check (AC)."
    )
    assert (owed(gm, "orc"), owed(gm, "odo")) == ([], ["check"])


@pytest.mark.parametrize("by_themselves", [False, True])
def test_what_a_foes_secret_asks_for_is_never_told(gm, by_themselves):
    gm.do("set_house_rules", foes_answer=by_themselves)
    give(gm, "orc", "focused", secret=True)
    gm.do("wound", character="orc", amount=50)
    told = gm.anna.log()
    if not by_themselves:
        gm.do("answer", character="orc")
    assert gm.character("orc")["conditions"] == {} and gm.anna.log() == told
    assert told[-1].text == "Orc takes 50 damage." and len(told[-1].events) == 1


def test_undoing_a_condition_takes_its_ask_and_leaves_the_wound(gm):
    focus = give(gm, "odo", "focused")
    gm.do("wound", character="odo", amount=8)
    gm.do("undo", position=focus.position)
    assert (hp(gm, "odo"), owed(gm, "odo")) == (22, [])


def test_a_roll_that_cannot_be_made_holds_up_no_other(gm):
    gm.do("define_action", character="odo", name="check", roll="1d20", cost={"grit": 9})
    gm.do("ask", characters=["odo", "sela"], action="check", value="STR")
    assert "Odo still owes check. Odo has 3 grit left" in gm.do("answer_all").text
    assert (owed(gm, "odo"), owed(gm, "sela")) == (["check"], [])
