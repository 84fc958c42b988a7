import pytest

from tests.support.cast import HIT, arrow, bow, gear, hero, moved, stranger


@pytest.fixture
def phone(table):
    table.given(hero(attributes={"STR": 14}), stranger())
    return table.invite("Ana", characters=["mira"])


def test_twenty_arrows_are_one_entry(phone):
    entry = phone.do("add_item", owner="mira", name="Arrow", kind="arrow", grains=300, count=20)
    assert entry.text == "Mira gains Arrow ×20."
    assert set(phone.state()["items"]) == set(entry.outcome["ids"]) and len(entry.outcome["ids"]) == 20


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"kind": "arrow", "grains": 250}, "grains"),
        ({"kind": "arrow", "grains": 200, "acts_as_grains": 900}, "acts_as_grains"),
        ({"kind": "bow", "draw": 500}, "draw"),
        ({"kind": "bow", "draw": 50, "grains": 200}, "grains"),
        ({"kind": "weapon", "damage": "2d6kh1"}, "damage"),
        ({"kind": "gun"}, "rate"),
    ],
)
def test_gear_that_the_rules_cannot_use_is_refused(table, phone, fields, field):
    assert table.is_refused("invalid", "add_item", owner="mira", name="Thing", **fields).extra["field"] == field


@pytest.mark.parametrize(
    "fields",
    [
        {"acts_as_grains": 800},
        {"hidden": True},
        {"true_name": "X"},
        {"enchantment": {"spell": "returning"}},
        {"gm_notes": "X"},
    ],
)
def test_magic_and_secrets_are_the_game_masters_to_add(phone, fields):
    phone.is_refused("forbidden", "add_item", owner="mira", name="Arrow", kind="arrow", grains=200, **fields)


def test_a_hidden_item_is_absent_even_for_its_bearer(table, phone):
    table.given(gear("curse", hidden=True))
    assert not phone.knows("curse")
    assert phone.is_refused("not_found", "destroy_item", item="curse").detail == (
        phone.is_refused("not_found", "destroy_item", item="nothing").detail
    )
    table.do("reveal_item", item="curse")
    assert phone.log()[-1].text == "Mira turns out to have Curse."
    table.do("edit_item", item="curse", hidden=True, name="Worse")
    assert phone.patched["items"] == {} and not phone.knows("worse")


def test_an_unidentified_bow_aims_true_and_does_not_say_so(table, phone):
    table.given(bow(name="Old bow", true_name="Starfall", aim_bonus=3), arrow(grains=200))
    assert phone.item("bow") == {"name": "Old bow", "kind": "bow", "owner": "mira", "place": "carried", "draw": 50}
    shot = table.do("shoot", character="mira", target="miller", yards=30, dice=HIT)
    assert (shot.outcome["modifier"], phone.log()[-1].outcome["modifier"]) == (5, 2)
    assert not phone.knows("starfall") and not phone.knows("aim")
    table.do("identify_item", item="bow")
    assert (phone.item("bow")["name"], phone.item("bow")["aim_bonus"]) == ("Starfall", 3)


def test_a_player_may_rename_gear_and_no_more(table, phone):
    table.given(bow())
    phone.do("edit_item", item="bow", name="Whisper")
    phone.is_refused("forbidden", "edit_item", item="bow", draw=120)
    table.do("edit_item", item="bow", draw=70, gm_notes="Cracked.")
    assert phone.log()[-1].text == "Mira's Whisper is edited: draw 70."
    assert not phone.knows("cracked")


def test_only_the_game_master_finds_what_is_lost(table, phone):
    table.given(gear(), moved("rope", "lost"))
    phone.is_refused("forbidden", "move_item", item="rope", place="carried")
    table.given(moved("rope", "carried"))
    phone.do("move_item", item="rope", owner="miller")
    assert phone.state()["items"] == {}


def test_only_the_game_master_gives_gear_to_the_dead(table, phone):
    table.do("declare_death", character="mira")
    phone.is_refused("refused", "add_item", owner="mira", name="Coin", kind="gear")
    table.send(gear("coin"))
    assert phone.item("coin")["owner"] == "mira"
