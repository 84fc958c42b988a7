import pytest

from tests.support.cast import HIT, MISS, arrow, bow, enchanted, hero, lurker, stranger


@pytest.fixture
def ambush(table):
    table.given(hero(qort=4, attributes={"STR": 14}), bow(), arrow("a", grains=200, count=2))
    table.given(stranger("miller"), stranger("orc"), stranger("knight", armor="plate"))
    return table


def shoot(table, dice=None, **fields):
    return table.do(
        "shoot", character="mira", target="miller", yards=30, dice=dice or {**HIT, "damage": [4, 6]}, **fields
    )


def hit_points(table):
    return [table.character(id)["hp"]["current"] for id in ("miller", "orc", "knight")]


def test_wrong_target_moves_the_same_dice_in_one_entry(ambush):
    shot = shoot(ambush)
    fixed = ambush.do("retarget", target="orc")
    assert (fixed.position, fixed.outcome["undone"]) == (shot.position + 1, [shot.position])
    assert fixed.text.startswith(
        "Wrong target. Mira shoots 200-grain arrow at Orc, and hits for 10. Rolled [10, 10] by hand"
    )
    assert (hit_points(ambush), ambush.character("mira")["fatigue"]) == ([12, 2, 12], 8)
    assert [ambush.item(id)["place"] for id in ("a-1", "a-2")] == ["loosed", "carried"]
    ambush.do("retarget", target="knight", dice={"soak": [5, 4]})
    assert hit_points(ambush) == [12, 12, 6]
    ambush.restart()
    assert hit_points(ambush) == [12, 12, 6]


def test_a_correction_is_taken_back_by_an_undo_and_a_redo(ambush):
    shoot(ambush)
    fixed = ambush.do("retarget", target="orc")
    ambush.is_refused("refused", "redo", position=fixed.position)
    ambush.do("undo")
    ambush.do("redo", position=fixed.position)
    assert hit_points(ambush) == [2, 12, 12]


def test_a_plain_wound_can_be_moved_too(ambush):
    wound = ambush.do("wound", character="miller", amount=5)
    ambush.do("note", text="Oops.")
    ambush.is_refused("refused", "retarget", target="orc")
    ambush.is_refused("not_found", "retarget", position=wound.position, target="nobody")
    ambush.do("retarget", position=wound.position, target="orc")
    assert hit_points(ambush) == [12, 7, 12]


def test_what_rests_on_the_mistake_stops_the_correction(ambush):
    ambush.given(enchanted("a-1"))
    shot, recall = shoot(ambush, arrow="a-1"), ambush.do("recall", items=["a-1"])
    refusal = ambush.is_refused("has_dependents", "retarget", position=shot.position, target="orc")
    assert refusal.extra["dependents"] == [recall.position]


def test_moving_a_wound_to_someone_hidden_tells_the_table_nothing_of_it(ambush):
    ambush.given(lurker(), {"type": "wound", "character": "miller", "amount": 5})
    ambush.do("retarget", target="gorzag")
    assert ambush.display.log()[-1].text == "Game master takes that back."
    assert not ambush.display.knows("gorzag")


def test_a_result_is_overruled_after_the_dice_have_fallen(ambush):
    shoot(ambush, MISS)
    entry = ambush.do("overrule_result", force="success", force_damage=3, reason="Flanked")
    assert (entry.outcome["hit"], hit_points(ambush)) == (True, [9, 12, 12])
    ambush.do("retarget", target="orc")
    assert hit_points(ambush) == [12, 9, 12] and not ambush.display.knows("flanked")


def test_a_forgotten_modifier_is_added_to_the_same_dice(ambush):
    shoot(ambush, {"attack": [4, 4], "defense": [5, 5]})
    assert ambush.do("overrule_result", modifiers=[1], dice={"damage": [1, 1]}).outcome["damage"] == 2
    ambush.is_refused("refused", "overrule_result", force="failure", seen=ambush.position - 1)


def test_a_correction_is_refused_once_a_rest_has_healed_someone_whom_it_concerns(ambush):
    ambush.do("define_rest", name="long", hours=8, heals=True)
    wound = ambush.do("wound", character="miller", amount=9)
    ambush.do("rest", hours=1, characters=["miller"])
    ambush.do("rest", kind="long", characters=["orc"])
    assert "rest in entry" in ambush.is_refused("refused", "retarget", position=wound.position, target="orc").detail
    ambush.do("retarget", position=wound.position, target="knight")
    assert hit_points(ambush) == [12, 12, 3]
