import pytest

from campaign.archive.transfer.exports import write_export
from campaign.archive.transfer.imports import import_export
from campaign.history.luck import luck
from tests.games.embers import act, embers, fight, give, grit, hp
from tests.support.table import InProcess, Table


@pytest.fixture
def gm(database, tmp_path):
    table = embers(database)
    yield table
    assert table.replayed() == table.loaded.state
    table.read(write_export, tmp_path / "export.zip")
    seat, _ = import_export(database, InProcess(database.location), tmp_path / "export.zip", tmp_path)
    assert Table(database, campaign=seat.campaign).log() == table.log()


def react(chair, character, action, **more):
    return chair.do("react", character=character, action=action, **more)


def blow(gm, face=11, damage=6, target="sela"):
    return act(gm, "orc", "axe", target, roll=[face], damage=[damage])


def offers(chair):
    offered = chair.state().get("reactions", {}).get("offers", {})
    return {id: [(it["position"], it["actions"]) for it in each] for id, each in offered.items()}


def test_a_reaction_settles_a_blow_again_and_shows_nothing_of_the_foe(gm):
    first = blow(gm)
    assert offers(gm.anna) == {"sela": [(first.position, ["parry", "brace", "shield"])]}
    assert offers(gm)["orc"] == [(first.position, ["smite", "luck"])]
    parry = react(gm.anna, "sela", "parry")
    assert parry.text == "Sela reacts with parry. Spent: grit ×1. Orc uses axe on Sela: miss. Counting parry."
    assert parry.outcome == {
        "result": "miss",
        "results": {"sela": {"result": "miss", "damage": 0}},
        "undone": [first.position],
    }
    assert (hp(gm, "sela"), grit(gm, "sela"), gm.character("sela")["derived"]["guard"]) == (30, 2, 11)
    assert offers(gm.anna) == {"sela": [(parry.position, ["shield"])]} and not gm.anna.knows("warts")
    gm.anna.is_refused("refused", "react", character="sela", action="parry", position=first.position)
    gm.anna.is_refused("forbidden", "undo")


def test_reactions_add_up_and_keep_the_dice_that_a_miss_left_unused(gm):
    first = act(gm.anna, "sela", "sword", "orc", roll=[2], damage=[5])
    assert offers(gm.anna) == {"sela": [(first.position, ["luck"])]}
    assert react(gm.anna, "sela", "luck", dice={"roll": [13]}).outcome["results"]["orc"]["damage"] == 5
    smite = react(gm.anna, "sela", "smite", position=first.position, dice={"damage": [4]})
    assert (smite.outcome["total"], hp(gm, "orc"), grit(gm, "sela")) == (15, 91, 1)
    assert react(gm, "orc", "parry").outcome["result"] == "miss"
    assert (hp(gm, "orc"), grit(gm, "sela"), grit(gm, "orc")) == (100, 1, 1)
    [anna] = gm.read(luck, gm.display.seat, 0, gm.position).players
    assert {die.die: die.count for die in anna.dice} == {"d6": 1, "d8": 1, "d20": 2}


def test_a_reroll_that_keeps_the_better_leaves_a_worse_throw_aside(gm):
    act(gm, "sela", "sword", "orc", roll=[13], damage=[5])
    luck = react(gm.anna, "sela", "luck", dice={"roll": [2]})
    assert luck.outcome["total"] == 15 and "the first stands" in luck.text


def test_a_critical_doubles_what_a_reaction_adds(gm):
    act(gm.anna, "sela", "sword", "orc", roll=[20], damage=[1, 2])
    gm.anna.is_refused("invalid", "react", character="sela", action="smite", dice={"damage": [3]})
    assert react(gm.anna, "sela", "smite", dice={"damage": [3, 4]}).outcome["results"]["orc"]["damage"] == 10


def test_a_condition_that_a_reaction_gives_counts_and_stays(gm):
    fight(gm, "orc", "sela")
    blow(gm, 14)
    assert react(gm.anna, "sela", "shield").outcome["result"] == "miss"
    assert blow(gm, 14).outcome["result"] == "miss"
    gm.do("next_turn")
    assert gm.character("sela")["conditions"] == {} and offers(gm) == {}


def test_it_goes_by_the_sheets_as_they_were_and_by_the_first_ruling(gm):
    give(gm, "sela", "prone")
    first = act(gm, "orc", "axe", "sela", roll=[15], damage=[8], ignore=["prone"], force_damage=40)
    give(gm, "sela", "warded")
    gm.do("set_values", character="orc", attributes={"warts": -9})
    assert gm.character("sela")["status"] == "down"
    again = react(gm.anna, "sela", "parry", position=first.position)
    assert again.outcome["results"]["sela"] == {"result": "hit", "damage": 40} and "Overruled" not in again.text
    act(gm, "orc", "axe", "sela")
    gm.anna.is_refused("refused", "react", character="sela", action="brace")


def test_whoever_could_not_act_cannot_react(gm):
    give(gm, "sela", "stunned")
    act(gm, "orc", "axe", "sela")
    assert "sela" not in offers(gm)
    gm.do("remove_condition", character="sela", condition="stunned")
    gm.anna.is_refused("refused", "react", character="sela", action="parry")


def test_it_is_refused_once_play_has_moved_on(gm):
    fight(gm, "orc", "sela")
    first = blow(gm)
    act(gm, "orc", "axe", "odo")
    assert "sela" not in offers(gm.anna)
    gm.anna.is_refused("refused", "react", character="sela", action="parry")
    react(gm, "sela", "parry")
    gm.do("next_turn")
    gm.is_refused("refused", "react", character="sela", action="brace", position=first.position)
    gm.is_refused("refused", "react", character="sela", action="brace")
    gm.is_refused("refused", "act", character="sela", action="brace")
    gm.is_refused("refused", "react", character="sela", action="sword")


def test_what_a_player_never_saw_takes_nothing_from_them(gm):
    first = blow(gm)
    before = offers(gm.anna)
    secret = act(gm, "orc", "check", value="AC", secret=True)
    assert offers(gm.anna) == before
    refusals = {
        gm.anna.is_refused("not_found", "react", character="sela", action="parry", position=at).detail
        for at in (secret.position, secret.position + 9)
    }
    assert len(refusals) == 1
    assert react(gm.anna, "sela", "parry").outcome["undone"] == [first.position]


def test_a_secret_action_stays_secret_when_it_is_answered(gm):
    before = gm.display.log()
    check = act(gm.anna, "sela", "check", value="STR", secret=True, roll=[1])
    assert check.outcome["reactions"] == {"sela": ["luck"]} and offers(gm.display) == {}
    assert react(gm.anna, "sela", "luck", dice={"roll": [9]}).outcome["total"] == 11
    assert gm.display.log() == before


def test_a_hidden_attacker_stays_hidden(gm):
    gm.do("hide", character="orc")
    act(gm, "orc", "axe", "sela", "odo", roll=[11, 11], damage=[6])
    text = react(gm.anna, "sela", "parry").text
    assert "nseen acts on Sela and Odo" in text and "Orc" not in text and "axe" not in text
    assert (hp(gm, "sela"), hp(gm, "odo")) == (30, 24)


def test_a_target_whose_result_is_settled_leaves_the_others_their_dice(gm):
    gm.do("define_action", character="sela", name="duck", reaction="targeted", effect={"rolls": [{"result": "saved"}]})
    act(gm, "orc", "blast", "sela", "odo", roll=[2, 19], damage=[6])
    results = react(gm.anna, "sela", "duck").outcome["results"]
    assert results == {"sela": {"result": "saved", "damage": 3}, "odo": {"total": 19, "result": "saved", "damage": 3}}


def test_asks_are_worked_out_afresh_and_an_answered_one_is_a_dependent(gm):
    act(gm, "sela", "bless", "odo")
    blow(gm, 14, 8)
    react(gm.anna, "sela", "brace")
    assert gm.anna.do("answer", character="sela", dice={"roll": [4]}).outcome["result"] == "kept"
    gm.is_refused("refused", "react", character="sela", action="shield", position=gm.position - 1)
    gm.do("undo")
    react(gm, "sela", "shield")
    assert "asks" not in gm.character("sela")


def test_healing_in_between_counts_as_it_would_have(gm):
    first = blow(gm, 15)
    heal = gm.do("heal", character="sela", amount=5)
    brace = react(gm.anna, "sela", "brace", position=first.position)
    assert hp(gm, "sela") == 30
    assert gm.is_refused("has_dependents", "undo", position=heal.position).extra["dependents"] == [brace.position]
    gm.do("undo", position=heal.position, cascade=True)
    assert (hp(gm, "sela"), grit(gm, "sela")) == (24, 3)


def test_undoing_a_reaction_brings_back_the_try_before_it_and_redo_takes_that_back(gm):
    states = [gm.state()]
    tries = []
    for step in (lambda: blow(gm, 15), lambda: react(gm, "sela", "brace"), lambda: react(gm, "sela", "shield")):
        tries.append(step().position)
        states.append(gm.state())
    for _ in range(2):
        for state in states[-2::-1]:
            gm.do("undo")
            assert gm.state() == state
        for state in states[1:]:
            gm.do("redo")
            assert gm.state() == state
    for position in (gm.position, *tries):
        gm.is_refused("refused", "redo", position=position)
    for position, state in zip(tries[:2], states, strict=False):
        assert gm.is_refused("has_dependents", "undo", position=position).extra["dependents"] == tries[-1:]
        gm.do("undo", position=position, cascade=True)
        assert gm.state() == state
        gm.do("redo")
        assert gm.state() == states[-1]
    gm.do("undo", after=tries[0])
    assert gm.state() == states[1]
    assert [each.position for each in gm.anna.log() if each.position in tries and not each.undone] == tries[:1]
    react(gm, "sela", "parry")
    gm.is_refused("refused", "redo")


def test_a_reaction_that_no_longer_fits_goes_and_leaves_the_blow(gm):
    given = gm.do("set_resource", character="sela", resource="nerve", max=1)
    gm.do("define_action", character="sela", name="dodge", like="parry", cost={"nerve": 1})
    blow(gm)
    react(gm.anna, "sela", "dodge")
    gm.do("undo", position=given.position, cascade=True)
    assert hp(gm, "sela") == 24


def test_wrong_target_refunds_the_old_targets_reactions_and_keeps_the_actors(gm):
    blow(gm, 15)
    react(gm, "orc", "smite", dice={"damage": [2]})
    react(gm.anna, "sela", "brace")
    gm.do("retarget", target="odo")
    assert [hp(gm, "sela"), grit(gm, "sela"), hp(gm, "odo"), grit(gm, "orc")] == [30, 3, 22, 1]
    react(gm, "odo", "brace")
    gm.do("overrule_result", force_result="critical", dice={"damage": [1, 1, 1, 1]})
    assert [hp(gm, "odo"), grit(gm, "odo")] == [28, 2]
    gm.do("undo")
    assert [hp(gm, "odo"), grit(gm, "odo"), grit(gm, "orc")] == [30, 3, 2]


def test_one_that_harms_is_aimed_at_the_other_side(gm):
    gm.do("define_action", character="sela", name="rebuke", reaction="targeted", damage={"fire": "1d10"}, after=["hit"])
    blow(gm, 1)
    gm.anna.is_refused("refused", "react", character="sela", action="rebuke")
    blow(gm)
    react(gm.anna, "sela", "rebuke", dice={"damage": [7]})
    react(gm.anna, "sela", "brace")
    assert (hp(gm, "orc"), hp(gm, "sela")) == (93, 27)


def test_a_price_that_cannot_be_paid_is_named(gm):
    gm.do("spend", character="sela", resource="grit", amount=3)
    blow(gm)
    assert offers(gm.anna) == {}
    refusal = gm.anna.is_refused("refused", "react", character="sela", action="parry")
    assert refusal.detail == "Sela has 0 grit left, and parry takes 1."
    gm.anna.is_refused("forbidden", "react", character="odo", action="parry")


@pytest.mark.parametrize("seed", range(4))
def test_dice_that_a_secret_adds_stay_as_they_fell(gm, seed):
    give(gm, "orc", "prone", secret=True)
    gm.rng.seed(seed)
    act(gm.anna, "sela", "sword", "orc", roll=[12], damage=[5])
    total = gm.log()[-1].outcome["total"]
    react(gm.anna, "sela", "smite")
    assert gm.log()[-1].outcome["total"] == gm.do("overrule_result", force_damage=1).outcome["total"] == total


def test_an_offer_that_has_lapsed_stays_so_when_the_next_action_is_answered(gm):
    for _ in range(2):
        blow(gm, 15)
        braced = react(gm.anna, "sela", "brace")
    assert [position for position, _ in offers(gm.anna)["sela"]] == [braced.position]


def test_an_offer_that_has_lapsed_stays_so_when_its_own_action_is_answered(gm):
    first = act(gm.anna, "sela", "sword", "orc", roll=[19], damage=[5])
    act(gm.anna, "sela", "march")
    assert "sela" not in offers(gm.anna)
    react(gm, "orc", "brace", position=first.position)
    assert offers(gm.anna) == {}


def test_an_action_that_the_table_never_saw_takes_no_offer_from_the_next_try(gm):
    first = blow(gm, 15)
    act(gm, "orc", "check", value="AC", secret=True)
    braced = react(gm.anna, "sela", "brace", position=first.position)
    assert offers(gm.anna) == {"sela": [(braced.position, ["parry", "shield"])]}
    assert braced.position not in dict(offers(gm)["orc"])


@pytest.mark.parametrize(
    "command",
    [
        {"type": "spend", "character": "sela", "resource": "grit", "amount": 3},
        {"type": "declare_death", "character": "orc"},
        {"type": "retire", "characters": ["orc"]},
        {"type": "remove_condition", "character": "orc", "condition": "prone"},
    ],
)
def test_an_offer_goes_once_it_would_be_refused(gm, command):
    results = [{"name": "hit", "total": ">=@target.guard", "condition": "prone"}, {"name": "miss"}]
    gm.do("define_action", character="sela", name="trip", roll="1d20", results=results)
    first = act(gm.anna, "sela", "trip", "orc", roll=[19])
    gm.send(command)
    assert offers(gm.anna) == {}
    gm.anna.is_refused("refused", "react", character="sela", action="luck", position=first.position)
    gm.do("undo")
    assert offers(gm.anna) == {"sela": [(first.position, ["luck"])]}


@pytest.mark.parametrize("is_set", [False, True])
def test_an_offer_goes_once_what_the_action_spent_is_regained(gm, is_set):
    blow(gm, 19)
    braced = react(gm.anna, "sela", "brace")
    if is_set:
        gm.do("set_resource", character="sela", resource="grit", current=2)
    gm.do("gain", character="sela", resource="grit", amount=1)
    assert ("sela" in offers(gm.anna)) == is_set
    if is_set:
        react(gm.anna, "sela", "parry", position=braced.position)
    else:
        gm.anna.is_refused("refused", "react", character="sela", action="parry", position=braced.position)


@pytest.mark.parametrize("giving", [{"type": "gain", "amount": 1}, {"type": "set_resource", "current": 2}])
def test_giving_a_foe_back_what_it_spent_takes_no_reaction_from_the_party(gm, giving):
    blow(gm, 19)
    react(gm, "orc", "luck", dice={"roll": [19]})
    before = offers(gm.anna)
    given = gm.send(giving | {"character": "orc", "resource": "grit"})
    assert offers(gm.anna) == before != {}
    braced = react(gm.anna, "sela", "brace")
    assert (grit(gm, "orc"), grit(gm, "sela")) == (2, 2)
    assert not {"carried_over", "relied_on"} & {each["type"] for each in braced.events}
    assert [each["character"] for each in braced.events if each["type"] == "resource_changed"] == ["sela"]
    react(gm.anna, "sela", "parry")
    assert (grit(gm, "orc"), grit(gm, "sela")) == (2, 1)
    gm.is_refused("has_dependents", "undo", position=given.position)
    for command, left in (("undo", 2), ("undo", 3), ("redo", 2), ("undo", 3)):
        gm.do(command)
        assert (grit(gm, "orc"), grit(gm, "sela")) == (2, left)
    gm.do("undo", position=given.position)
    assert grit(gm, "orc") == 1


def test_a_foe_who_has_spent_what_it_was_given_back_takes_no_reaction_from_the_party(gm):
    blow(gm, 19)
    react(gm, "orc", "luck", dice={"roll": [19]})
    gm.do("gain", character="orc", resource="grit", amount=1)
    spent = gm.do("spend", character="orc", resource="grit", amount=2)
    braced = react(gm.anna, "sela", "brace")
    assert (grit(gm, "orc"), grit(gm, "sela")) == (0, 2)
    assert [each["character"] for each in braced.events if each["type"] == "resource_changed"] == ["sela"]
    react(gm.anna, "sela", "parry")
    assert (grit(gm, "orc"), grit(gm, "sela")) == (0, 1)
    gm.is_refused("has_dependents", "undo", position=spent.position)
    gm.do("undo", position=spent.position, cascade=True)
    assert (grit(gm, "orc"), grit(gm, "sela")) == (2, 3)


def test_players_read_no_formula_in_the_dice_of_an_undone_action(gm):
    shot = gm.anna.do("act", character="sela", action="sword", targets=["orc"], dice={"roll": [18], "damage": [3]})
    gm.do("undo", position=shot.position)
    [struck] = [each for each in gm.anna.log() if each.undone]
    assert "@" in struck.events[0]["expression"] and "@" not in struck.text and "roll: [18]" in struck.text


def test_what_a_foe_was_given_back_still_rests_on_its_action(gm):
    first = blow(gm, 19)
    react(gm, "orc", "luck", dice={"roll": [19]})
    given = gm.do("gain", character="orc", resource="grit", amount=1)
    braced = react(gm.anna, "sela", "brace")
    undo = gm.do("undo", position=first.position, cascade=True)
    assert {given.position, braced.position} <= set(undo.outcome["undone"]) and grit(gm, "orc") == 2


def test_a_condition_that_its_user_had_already_is_not_worth_a_reaction(gm):
    give(gm, "sela", "warded")
    first = blow(gm, 19)
    assert offers(gm.anna) == {"sela": [(first.position, ["parry", "brace"])]}
    refusal = gm.anna.is_refused("refused", "react", character="sela", action="shield")
    assert (refusal.detail, grit(gm, "sela")) == ("Sela was warded already, so shield would do nothing.", 3)


@pytest.mark.parametrize(
    ("reaction", "face", "lost"),
    [
        ({"reaction": "rolling", "answers": ["save"], "rerolls": {}}, 15, 3),
        ({"reaction": "rolling", "rerolls": {"showing": "<=1"}}, 15, 3),
        ({"reaction": "rolling", "rerolls": {"keep_better": True}}, 2, 6),
        ({"reaction": "targeted", "answers": ["save"], "after": ["failed"], "rerolls": {}}, 15, 3),
        ({"reaction": "rolling", "answers": ["save"], "effect": {"rolls": [{"add": "1d12"}]}}, 9, 3),
    ],
)
def test_a_save_that_rides_on_a_hit_can_be_answered(gm, reaction, face, lost):
    gm.do("define_action", character="sela", name="resolve", **reaction)
    act(gm, "orc", "torch", "sela", roll=[2])
    assert "resolve" not in offers(gm.anna)["sela"][0][1]
    gm.anna.is_refused("refused", "react", character="sela", action="resolve")
    act(gm, "orc", "torch", "odo", "sela", roll=[18, 18, 1, 1], damage=[4, 6])
    assert "resolve" in offers(gm.anna)["sela"][0][1]
    results = react(gm.anna, "sela", "resolve", dice={"roll": [face]}).outcome["results"]
    assert results == {"odo": {"result": "hit", "damage": 4}, "sela": {"result": "hit", "damage": lost}}


@pytest.fixture
def blast(gm):
    """It has caught both, and Odo owes a roll to keep his focus."""
    gm.do("define_action", character="sela", name="resolve", reaction="rolling", rerolls={})
    gm.do("note", text="Smoke.")
    act(gm, "odo", "bless", "odo")
    return act(gm, "orc", "blast", "sela", "odo", roll=[1, 1, 1], damage=[6])


def focus(gm):
    return list(gm.character("odo")["conditions"]), gm.character("odo").get("asks")


@pytest.mark.parametrize(("face", "conditions"), [(1, []), (20, ["focused", "blessed"])])
def test_a_roll_that_was_made_stands_while_another_target_reacts(gm, blast, face, conditions):
    states = [gm.state()]
    answer = gm.do("answer", character="odo", dice={"roll": [face]})
    states.append(gm.state())
    assert offers(gm.anna)["sela"] == [(blast.position, ["resolve", "parry", "brace"])]
    assert [at for at, _ in offers(gm)["odo"]] == [answer.position] and "orc" not in offers(gm)
    gm.is_refused("refused", "react", character="odo", action="brace", position=blast.position)
    for name, dice, left in (("resolve", {"roll": [19]}, 27), ("brace", None, 29)):
        react(gm.anna, "sela", name, position=blast.position, dice=dice)
        assert (hp(gm, "sela"), hp(gm, "odo"), focus(gm)) == (left, 24, (conditions, None))
        assert offers(gm).keys() == {"sela"}
        states.append(gm.state())
    gm.is_refused("refused", "overrule_result", force_damage=1)
    for state in states[-2::-1]:
        gm.do("undo")
        assert gm.state() == state
    for state in states[1:]:
        gm.do("redo")
        assert gm.state() == state


def test_a_roll_that_was_carried_over_still_rests_on_its_action(gm, blast):
    owing = gm.state()
    answer = gm.do("answer", character="odo", dice={"roll": [1]})
    again = react(gm.anna, "sela", "resolve", position=blast.position, dice={"roll": [19]})
    settled = gm.state()
    dependents = gm.is_refused("has_dependents", "undo", position=blast.position).extra["dependents"]
    assert dependents == [answer.position, again.position]
    gm.do("undo", position=blast.position, cascade=True)
    assert (hp(gm, "odo"), focus(gm)) == (30, (["focused", "blessed"], None))
    gm.do("redo")
    gm.do("undo", position=answer.position, cascade=True)
    assert gm.state() == owing
    gm.do("redo")
    assert gm.state() == settled
    assert gm.do("undo", position=blast.position - 2).outcome["undone"] == [blast.position - 2]


@pytest.mark.parametrize("brought_back", [0, 1])
def test_no_redo_makes_two_tries_of_one_action_stand(gm, brought_back):
    tries = [blow(gm, 15), react(gm, "sela", "brace"), react(gm, "sela", "shield")]
    undo = gm.do("undo", position=tries[0].position, cascade=True)
    gm.do("redo", position=tries[brought_back + 1].position)
    assert "brought back" in gm.is_refused("refused", "redo", position=undo.position).detail
