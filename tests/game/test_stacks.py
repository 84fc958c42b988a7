"""A command can mean "one like this, from there"."""

from collections import Counter

import pytest

from campaign.engine.schemas import command_schemas
from tests.support.cast import arrow, enchanted, hero, lurker, stranger

POTION = {"id": "p", "name": "Potion", "kind": "gear", "count": 3, "value": 12.5}


@pytest.fixture
def ana(table):
    table.given(hero(qort=9, magic_user=True), hero("bran"))
    return table.invite("Ana", characters=["mira"])


def like(seat, *ids):
    return [{"items": [id], "looks": seat.item(id)} for id in ids]


def tally(seat, trait):
    return Counter(item.get(trait) for item in seat.state()["items"].values())


def test_every_command_in_an_items_menu_takes_like():
    offered = [schema for schema in command_schemas().values() if "item" in schema["x-offered"]]
    assert offered
    assert all(schema["properties"]["like"]["x-for"] in schema["properties"] for schema in offered)


@pytest.mark.parametrize(
    ("type", "fields", "trait", "value"),
    [
        ("destroy_item", {}, "owner", "mira"),
        ("stash_item", {}, "owner", "mira"),
        ("move_item", {"owner": "bran"}, "owner", "mira"),
        ("move_item", {"place": "lost"}, "place", "carried"),
        ("edit_item", {"name": "Flask"}, "name", "Potion"),
    ],
)
def test_the_same_command_twice_takes_two_of_a_stack(table, ana, type, fields, trait, value):
    table.do("add_item", owner="mira", **POTION)
    seen = like(ana, "p-1")
    for _ in range(2):
        ana.do(type, item="p-1", like=seen, **fields)
    assert tally(ana, trait)[value] == 1


@pytest.mark.parametrize(
    ("type", "secret", "value"), [("reveal_item", "hidden", True), ("identify_item", "true_name", "Poison")]
)
def test_a_secret_is_told_of_one_after_another(table, ana, type, secret, value):
    table.do("add_loot", **POTION, **{secret: value})
    seen = like(table, "p-1")
    for _ in range(2):
        table.do(type, item="p-1", like=seen)
    assert tally(table, secret)[value] == 1


def test_two_at_the_stash_take_nothing_from_each_other(table, ana):
    table.do("add_loot", **POTION)
    seen = like(table, "p-1")
    ana.do("move_item", item="p-1", owner="mira", like=like(ana, "p-1"))
    assert table.do("move_item", item="p-1", owner="bran", count=2, like=seen).text.endswith("the stash to Bran.")
    late = table.is_refused("refused", "move_item", item="p-1", owner="bran", like=seen)
    assert late.detail.startswith("The stash has no more like that.")
    assert tally(table, "owner") == {"mira": 1, "bran": 2}
    assert table.do("move_item", item="p-1", owner="bran").text == "Potion passes from Mira to Bran."


def test_an_item_that_changed_where_it_lay_is_still_meant(table, ana):
    table.do("add_item", owner="mira", **POTION | {"count": 1})
    seen = like(ana, "p")
    table.do("edit_item", item="p", name="Flask")
    assert ana.do("destroy_item", item="p", like=seen).text == "Mira's Flask is destroyed."


def test_arrows_are_shot_enchanted_recalled_and_dispelled_by_their_looks(table, ana):
    table.given(stranger(), arrow("a", name="Arrow", count=6, grains=150), enchanted("a-2"))
    table.do("add_item", owner="mira", name="Bow", kind="bow", draw=30)
    plain = like(ana, "a-1")
    for _ in range(2):
        ana.do("shoot", character="mira", target="miller", yards=10, arrow="a-1", like=plain, dice={"attack": [1, 1]})
    assert [id for id, item in ana.state()["items"].items() if item["place"] == "loosed"] == ["a-1", "a-3"]
    table.do("overrule_result", force="failure")
    both = [{"items": ["a-1", "a-4"], "looks": plain[0]["looks"]}]
    ana.do("enchant", items=["a-1", "a-4"], spell="returning", enchanter="mira", like=both)
    assert [id for id, item in ana.state()["items"].items() if "enchantment" in item] == ["a-2", "a-4", "a-5"]
    carried = like(ana, "a-4")
    table.do("move_item", item="a-4", place="loosed", count=2)
    loosed = like(ana, "a-4")
    assert len({ana.do("recall", items=["a-4"], like=loosed).outcome["returned"][0] for _ in range(2)}) == 2
    for _ in range(2):
        ana.do("dispel", item="a-4", like=carried)
    assert sum("enchantment" in item for item in ana.state()["items"].values()) == 1


def test_a_player_can_tell_nothing_apart_by_it(table, ana):
    plain = {"name": "Ring", "kind": "gear"}
    table.given(lurker())
    table.do("add_loot", id="hidden", hidden=True, **plain)
    table.do("add_loot", id="magic", true_name="Zzring", gm_notes="Zznote", **plain)
    table.do("add_loot", id="plain", **plain)
    table.do("add_item", id="foes", owner="gorzag", **plain)
    looks = ana.item("plain")

    def refusal(id, code="refused", **guess):
        seen = [{"items": [id], "looks": looks | guess}]
        return ana.is_refused(code, "destroy_item", item=id, like=seen).to_json()

    assert refusal("hidden", hidden=True) == refusal("nothing", hidden=True)
    assert refusal("nothing", true_name="Zzring") == refusal("nothing", true_name="Wrong")
    assert refusal("foes", "not_found", owner="gorzag") == refusal("nothing", "not_found", owner="nobody")
    refusal("nothing", "not_found", owner=[1])
    for left in (["hidden", "plain", "foes"], ["hidden", "foes"]):
        ana.do("destroy_item", item="gone", like=[{"items": ["gone"], "looks": looks}])
        assert list(table.state()["items"]) == left
    assert refusal("gone")["detail"].startswith("The stash has no more")
    assert not ana.knows("zzring")


def test_it_gives_no_hand_in_anothers_pack(table, ana):
    table.do("add_item", owner="bran", **POTION)
    ana.is_refused("forbidden", "destroy_item", item="gone", like=[{"items": ["gone"], "looks": ana.item("p-1")}])


def test_a_game_master_never_gets_a_secret_one_for_a_plain_one(table, ana):
    table.do("add_loot", **POTION | {"count": 1})
    for secret in ({"hidden": True}, {"true_name": "Poison"}):
        table.do("add_loot", **POTION | {"id": None} | secret)
    seen = like(table, "p")
    table.do("move_item", item="p", owner="mira", like=seen)
    table.is_refused("refused", "move_item", item="p", owner="bran", like=seen)
