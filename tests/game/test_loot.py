from collections import Counter

import pytest

from tests.support.cast import arrow, enchanted, gear, hero, lurker, stranger

REWARD = {"awards": [{"resource": "xp", "amount": 50}], "items": [{"name": "Ruby", "count": 2, "value": 40}]}


@pytest.fixture
def ana(table):
    table.given({"type": "start_session"}, hero(qort=6), hero("bran"))
    return table.invite("Ana", characters=["mira"])


def owners(seat):
    return Counter(item.get("owner") for item in seat.state()["items"].values())


def purses(table, resource="gold"):
    state = table.state()
    holders = state["characters"] | {"party": state["party"]}
    return {id: each["resources"][resource]["current"] for id, each in holders.items() if resource in each["resources"]}


def test_a_stack_moves_by_count_through_the_stash(table, ana):
    table.given(arrow("a", name="Arrow", count=25), enchanted("a-2"), arrow("b", name="Arrow", hidden=True))
    assert ana.is_refused("refused", "stash_item", item="a-1", count=25).detail.startswith("There is only Arrow ×24")
    assert ana.do("stash_item", item="a-1", count=20).text == "Arrow ×20 passes from Mira to the stash."
    assert ana.item("a-2")["owner"] == "mira"
    ana.do("move_item", item="a-1", owner="bran", count=5)
    ana.do("destroy_item", item="a-20", count=3)
    assert owners(table.display) == {"mira": 5, "bran": 5, None: 12}


def test_what_is_in_the_stash_is_taken_before_it_is_used(table, ana):
    table.do("add_loot", id="a", name="Arrow", kind="arrow", grains=200)
    assert "stash" in table.is_refused("refused", "enchant", items=["a"], spell="returning").detail
    table.invite("Guest").is_refused("forbidden", "move_item", item="a", owner="mira")


def test_the_stash_keeps_secrets(table, ana):
    table.do("add_loot", id="key", name="Zzkey", kind="gear", hidden=True)
    table.given(lurker(), gear(owner="gorzag"))
    table.do("stash_item", item="rope")
    ana.is_refused("not_found", "move_item", item="key", owner="mira")
    assert ana.log()[-1].text == "Rope goes in the stash."
    assert not ana.knows("zzkey") and not ana.knows("gorzag")
    assert table.do("reveal_item", item="key").text == "The party turns out to have Zzkey."


def test_items_have_a_description_a_value_and_a_weight(table, ana):
    table.given(gear(count=2, description="Silk.", value=10, weight=0.5))
    ana.do("edit_item", item="rope-1", count=2, value=0, clear=["description"])
    assert ana.item("rope-2") == {
        "name": "Rope",
        "kind": "gear",
        "owner": "mira",
        "place": "carried",
        "value": 0,
        "weight": 0.5,
    }
    ana.is_refused("forbidden", "edit_item", item="rope-1", clear=["gm_notes"])


def test_what_will_not_divide_or_fit_goes_to_the_party(table, ana):
    entry = table.do("award", resource="gold", amount=101, split=True)
    assert entry.text == "101 gold is split. Mira and Bran each gain 50 gold. The party gains 1 gold."
    table.do("set_resource", character="bran", resource="gold", max=55)
    table.do("award", resource="Gold", amount=20, split=True)
    assert purses(table) == {"mira": 60, "bran": 55, "party": 6}
    ana.is_refused("forbidden", "award", resource="gold", amount=1)


def test_no_award_rests_on_an_earlier_one_but_spending_does(table, ana):
    first, second = (table.do("award", resource="gold", amount=amount) for amount in (5, 7))
    table.do("undo", position=first.position)
    ana.do("spend", character="mira", resource="gold", amount=7)
    table.is_refused("has_dependents", "undo", position=second.position)
    assert purses(table) == {"mira": 0, "bran": 7}


def test_an_award_does_not_count_the_hidden(table, ana):
    table.given(hero("spy", hidden=True), stranger(resources={"gold": 3}))
    assert "Spy gets no share" in table.do("award", resource="gold", amount=11, split=True).text
    table.do("award", resource="xp", amount=9)
    assert (purses(table)["mira"], purses(table, "xp")["spy"]) == (5, 9)
    table.is_refused("refused", "award", resource="gold", amount=9, split=True, characters=["mira", "spy"])
    assert table.do("award", resource="gold", amount=9, characters=["miller"]).secret
    assert not ana.knows("spy")


def test_winning_a_goal_hands_out_its_reward_once(table, ana):
    table.do("add_goal", id="ford", title="Hold the ford", reward=REWARD)
    assert ana.state()["goals"]["ford"]["reward_in_words"] == "50 xp each, Ruby ×2"
    for status in ("won", "open", "won"):
        table.do("settle_goal", goal="ford", status=status)
    assert (purses(table, "xp"), owners(ana)) == ({"mira": 50, "bran": 50}, {None: 2})
    table.do("award", resource="gold", amount=3)
    told = table.recap()
    assert "Mira and Bran each gain 50 xp. The stash gains Ruby ×2." in told
    assert "## Loot and advancement\n\n- Mira and Bran each gain 3 gold." in told


def test_a_secret_reward_is_known_once_it_is_won(table, ana):
    table.do("add_goal", id="ford", title="Hold the ford", reward={"text": "A zzbarony", "secret": True})
    table.do("edit_goal", goal="ford", title="Take the ford", reward=REWARD | {"secret": True})
    assert not ana.knows("reward")
    table.do("settle_goal", goal="ford", status="won")
    assert ana.knows("ruby") and not ana.knows("zzbarony")


def test_what_can_be_made_can_be_edited_and_removed(table, ana):
    table.do("add_goal", id="ford", title="Ford", reward=REWARD)
    table.do("plan_complication", id="rain", text="Rain", goal="ford")
    table.do("define_rest", name="Long", hours=8)
    table.do("set_resource", resource="gold", max=5)
    table.do("edit_goal", goal="ford", title="Bridge", clear=["reward"])
    table.do("edit_complication", complication="rain", text="Snow", clear=["goal"])
    table.do("remove_rest", name="long")
    table.do("set_resource", resource="gold", clear=["max"])
    state = table.state()
    assert state["goals"] == {"ford": {"title": "Bridge", "status": "open"}}
    assert (state["complications"], state["house"]["rests"]) == ({"rain": {"text": "Snow"}}, {})
    assert state["party"]["resources"] == {"gold": {"current": 5}}
