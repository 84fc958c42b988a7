import pytest

from tests.support.cast import arrow, enchanted, gear, hero, lurker, moved, stranger


def qort(table, id="mira"):
    points = table.character(id)["qort"]
    return points["bound"], points["spent"], points["available"]


@pytest.fixture
def phone(table):
    table.given(hero(qort=7), hero("oswin", qort=10, magic_user=True), arrow("a1"), arrow("a2"), arrow("a3"))
    return table.invite("Phone", characters=["mira"])


def test_an_enchantment_binds_the_owners_points_and_not_the_enchanters(table, phone):
    phone.send(enchanted("a1", "a2", enchanter="oswin"))
    assert qort(table) == (4, 0, 3)
    assert qort(table, "oswin") == (0, 0, 10)
    assert table.character("mira")["qort"]["bound_in"] == {"a1": 2, "a2": 2}
    assert table.state()["party"]["qort"] == {"total": 17, "bound": 4, "spent": 0, "available": 13}


def test_arrows_are_enchanted_all_or_none(table, phone):
    problem = table.is_refused("refused", "enchant", items=["a1", "a2", "a3"], spell="teleporting")
    assert problem.detail.startswith("Mira has 7 Q'ort available and 3 teleporting arrows would bind 9.")


def test_only_a_blank_arrow_takes_a_spell(table, phone):
    table.given(enchanted("a1"), gear("rope"), moved("a3", "lost"))
    for item in ("a1", "rope", "a3"):
        table.is_refused("refused", "enchant", items=["a2", item], spell="returning")
    table.is_refused("invalid", "enchant", items=["a2"], spell="flaming")
    table.is_refused("invalid", "enchant", items=["a2", "a2"], spell="returning")


def test_the_enchanter_is_a_magic_user_who_is_standing(table, phone):
    table.is_refused("refused", "enchant", items=["a1"], spell="returning", enchanter="mira")
    phone.is_refused("forbidden", "enchant", items=["a1"], spell="returning")
    table.do("wound", character="oswin", amount=12)
    table.is_refused("refused", "enchant", items=["a1"], spell="returning", enchanter="oswin")


def test_only_the_game_master_draws_on_someone_else(table, phone):
    phone.is_refused("forbidden", "enchant", items=["a1"], spell="returning", source="oswin", enchanter="oswin")
    table.given(stranger("goat", qort=2), enchanted("a1", source="goat"))
    assert (qort(table, "goat"), qort(table)) == ((2, 0, 0), (0, 0, 7))


def test_a_recall_spends_and_rest_returns_only_what_was_spent(table, phone):
    table.given(enchanted("a1"), moved("a1", "loosed"))
    assert phone.do("recall", items=["a1"]).outcome == {"returned": ["a1"]}
    assert (qort(table), table.item("a1")["place"]) == ((2, 1, 4), "carried")
    table.do("rest", hours=8)
    assert qort(table) == (2, 0, 5)


def test_rest_returns_points_by_the_hour(table, phone):
    table.given(enchanted("a1", spell="teleporting"), moved("a1", "loosed"))
    phone.do("recall", items=["a1"])
    table.do("rest", hours=3)
    assert qort(table) == (3, 1, 3)


def test_an_obstacle_stops_a_returning_arrow_and_not_a_teleporting_one(table, phone):
    table.given(enchanted("a1"), enchanted("a2", spell="teleporting", source="oswin"))
    table.given(moved("a1", "loosed"), moved("a2", "loosed"))
    assert phone.do("recall", items=["a1", "a2"], obstructed=True).outcome == {"returned": ["a2"]}
    assert (qort(table), table.item("a1")["place"]) == ((2, 5, 0), "loosed")


def test_recalls_are_paid_for_all_or_none(table, phone):
    table.given(enchanted("a1", "a2", "a3"), moved("a1", "loosed"), moved("a2", "loosed"))
    phone.is_refused("refused", "recall", items=["a1", "a2"])


@pytest.mark.parametrize("place", ["carried", "lost"])
def test_only_a_loosed_arrow_answers(table, phone, place):
    table.given(enchanted("a1"), moved("a1", place))
    phone.is_refused("refused", "recall", items=["a1"])


def test_someone_who_is_down_cannot_recall(table, phone):
    table.given(enchanted("a1"), moved("a1", "loosed"))
    table.do("wound", character="mira", amount=12)
    phone.is_refused("refused", "recall", items=["a1"])


def test_the_present_owner_pays_and_the_source_stays_bound_even_in_death(table, phone):
    table.given(enchanted("a1"), moved("a1", "loosed"))
    table.do("move_item", item="a1", owner="oswin")
    table.do("declare_death", character="mira")
    table.do("recall", items=["a1"])
    assert (qort(table), qort(table, "oswin")) == ((2, 0, 5), (0, 1, 9))


def test_dispelling_a_lost_arrow_frees_its_points_and_spends_one(table, phone):
    table.given(enchanted("a1"), moved("a1", "lost"))
    phone.is_refused("forbidden", "destroy_item", item="a1")
    phone.do("dispel", item="a1")
    assert qort(table) == (0, 1, 6)
    assert "a1" not in table.state()["items"]


def test_a_source_dispels_an_arrow_that_a_foe_took_and_learns_nothing_of_them(table, phone):
    table.given(enchanted("a1"), lurker())
    table.do("move_item", item="a1", owner="gorzag")
    assert phone.character("mira")["qort"]["bound_in"] == {}
    phone.do("dispel", item="a1")
    assert qort(table) == (0, 1, 6)
    assert not phone.knows("gorzag")


def test_only_the_source_dispels(table, phone):
    table.given(enchanted("a1", source="oswin"))
    phone.is_refused("forbidden", "dispel", item="a1")


def test_destroying_an_arrow_returns_its_points_to_the_source(table, phone):
    table.given(enchanted("a1", source="oswin"))
    phone.do("destroy_item", item="a1")
    assert qort(table, "oswin") == (0, 0, 10)


def test_training_adds_the_characters_progression(table):
    table.given(hero(qort=4), hero("oswin", qort=4, qort_progression=3))
    table.do("train_qort", character="mira")
    table.do("train_qort", character="oswin")
    assert [table.character(id)["qort"]["total"] for id in ("mira", "oswin")] == [5, 7]
