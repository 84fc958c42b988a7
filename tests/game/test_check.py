import pytest

from tests.support.cast import HIT, MISS, hero, lurker


@pytest.mark.parametrize(
    ("fields", "dice", "outcome"),
    [
        ({"modifiers": [3]}, ([4, 4], [5, 5]), {"success": True, "modifier": 3}),
        ({"modifiers": [2]}, ([4, 4], [5, 5]), {"success": False, "modifier": 2}),
        ({"modifiers": [-4], "against_modifiers": [9, 9]}, ([10, 10], [4, 5]), {"success": True, "modifier": -10}),
    ],
)
def test_an_opposed_check(table, fields, dice, outcome):
    table.given(hero())
    assert (
        table.do("check", character="mira", dice={"attack": dice[0], "defense": dice[1]}, **fields).outcome == outcome
    )


@pytest.mark.parametrize(("swing", "success"), [([-1, -1, 0, 0], True), ([-1, 1, -1, 0], False)])
def test_the_dog_throw_must_come_out_below_the_skill(table, swing, success):
    table.given(hero())
    entry = table.do("dog_throw", character="mira", skill=14, difficulty="tough", dice={"swing": swing})
    assert entry.outcome == {"success": success, "difficulty": 15 + sum(swing)}


def test_a_hidden_characters_check_does_not_show_that_anyone_is_there(table):
    table.given(hero(), lurker())
    assert table.do("check", character="gorzag", against="mira", dice=HIT).secret
    table.do("check", character="mira", against="gorzag", label="listen", dice=MISS)
    assert table.display.log()[-1].text == "Mira fails a check (listen). Rolled [1, 1] by hand = 2."


def test_only_the_game_master_knows_that_a_result_was_forced(table):
    table.given(hero())
    entry = table.do("check", character="mira", dice=MISS, force="success", reason="Rule of cool")
    assert entry.outcome["success"] and entry.text.endswith("Overruled: Rule of cool.")
    assert table.display.log()[-1].outcome["success"] and not table.display.knows("overruled")
