import pytest

from tests.support.cast import HIT, MISS, hero, stranger, weapon


@pytest.fixture
def lists(table):
    table.given(hero("aldric", armor="full_plate"), stranger("baron", hp=14, stamina=10, armor="full_plate"))
    table.given(weapon("mace", "aldric", impact=1), weapon("dagger", "aldric", "2d4", finds_gaps=True))
    return table


def strike(table, damage, soak=None, **fields):
    entry = table.do(
        "strike", character="aldric", target="baron", dice={**HIT, "damage": damage, "soak": soak}, **fields
    )
    baron = table.character("baron")
    return entry.outcome["damage"], baron["hp"]["current"], baron["stamina"]["current"]


def maneuver(table, move, character="aldric", target="baron", dice=HIT, **fields):
    return table.do("maneuver", character=character, target=target, move=move, dice=dice, **fields)


def conditions(table, id="baron"):
    return set(table.character(id)["conditions"])


@pytest.mark.parametrize(
    ("fields", "damage", "soak", "after"),
    [
        ({"weapon": "mace"}, [5, 3], [9, 7], (0, 14, 8)),
        ({"weapon": "mace"}, [6, 6], [9, 1], (6, 12, 5)),
        ({}, [4, 3], [4, 2], (3, 14, 7)),
        ({"charge": True}, [1, 1], [9, 9], (0, 14, 6)),
        ({"charge": True, "rolls_with": True}, [1, 1], [9, 9], (0, 14, 9)),
    ],
)
def test_momentum_passes_through_armor(lists, fields, damage, soak, after):
    assert strike(lists, damage, soak, **fields) == after
    assert not lists.display.knows("impact costs")


def test_a_bare_fist_is_one_die_and_a_shield_two(table):
    table.given(hero("aldric", armor="leather"), stranger("baron"))
    assert strike(table, [3]) == (3, 9, 0)
    assert strike(table, [3, 2], shield=True) == (5, 4, 0)


def test_a_dagger_finds_the_gaps_of_someone_pinned(lists):
    lists.is_refused("refused", "maneuver", character="aldric", target="baron", move="pin")
    maneuver(lists, "knock_down")
    maneuver(lists, "pin")
    assert strike(lists, [4, 4], weapon="dagger") == (8, 10, 6)


def test_getting_up_takes_breaking_free_first(lists):
    for move in ("grapple", "knock_down", "pin"):
        maneuver(lists, move)
    lists.is_refused("refused", "maneuver", character="baron", move="stand")
    assert not maneuver(lists, "break_free", "baron", "aldric", MISS).outcome["success"]
    maneuver(lists, "break_free", "baron", "aldric")
    assert conditions(lists) == {"prone"}
    stood = lists.do("maneuver", character="baron", move="stand")
    assert conditions(lists) == set() and "dice_rolled" not in [event["type"] for event in stood.events]


def test_rolling_with_a_knock_down_costs_stamina_and_comes_up_standing(lists):
    maneuver(lists, "knock_down", rolls_with=True)
    assert (conditions(lists), lists.character("baron")["stamina"]["current"]) == (set(), 9)
    lists.is_refused("refused", "strike", character="baron", target="aldric", rolls_with=True)


def test_a_pin_rests_on_what_made_it_possible(lists):
    down, pin = maneuver(lists, "knock_down"), maneuver(lists, "pin")
    assert lists.is_refused("has_dependents", "undo", position=down.position).extra["dependents"] == [pin.position]


def test_someone_who_is_down_cannot_attack_and_nobody_attacks_themselves(lists):
    lists.is_refused("refused", "strike", character="aldric", target="aldric")
    lists.is_refused("refused", "strike", character="baron", target="aldric", weapon="mace")
    lists.do("overrule", character="aldric", hp=0)
    lists.is_refused("refused", "strike", character="aldric", target="baron")


@pytest.mark.parametrize(("attributes", "modifier"), [({}, 1), ({"str": 9}, 0)])
def test_a_sheet_without_str_counts_as_10_for_a_threshold(lists, attributes, modifier):
    lists.given(hero(attributes=attributes), weapon("club", thresholds={"STR": 10, "DEX": 10}))
    assert lists.do("strike", character="mira", target="baron", weapon="club").outcome["modifier"] == modifier
