import pytest

from campaign.dice.modifiers import die_name
from campaign.dice.sizes import dice_behind
from campaign.history.luck import luck, remarkable
from tests.support.cast import HIT, hero, in_order, stranger, weapon
from tests.support.rolls import rolls_listed


def found(table):
    return table.read(luck, table.display.seat, 0, table.position)


def counts(table):
    return {(each.name, die.die, die.by_hand): die.count for each in found(table).players for die in each.dice}


@pytest.mark.parametrize(
    ("expression", "faces", "dice"),
    [
        ("1d20+@STR+1d4", [3, 3], "d20 d4"),
        ("1d6!+1d8", [6, 2, 7], "d6 d6 d8"),
        ("(@pool)d6", [1, 2, 3], "d6 d6 d6"),
        ("(1d4)d6", [2, 5, 5], "d4 d6 d6"),
        ("1d8+1, 2 times", [1, 8], "d8 d8"),
        ("1d20 d", [7], "d20"),
        ("1d20+5 -d 2", [7, 2], "d20 d2"),
        ("2dF", [-1, 0], "dF dF"),
        ("(@pool)d6+1d8", [1, 2], ""),
    ],
)
def test_each_face_is_put_down_to_its_die_and_never_guessed(expression, faces, dice):
    assert [die_name(die) for die in dice_behind(expression, faces) or ()] == dice.split()


def test_real_dice_are_counted_apart_and_secret_ones_left_out(table):
    table.given(hero(), stranger())
    ana = table.invite("Ana", characters=["mira"])
    ana.do("roll", expression="2d20kh1+1d4")
    ana.do("roll", expression="1d20", dice=[20])
    ana.do("reveal_roll", position=ana.do("roll", expression="1d20", secret=True).position)
    ana.do("roll", expression="1d20", blind=True)
    table.do("check", character="miller")
    assert counts(table) == {("Ana", "d4", False): 1, ("Ana", "d20", False): 2, ("Ana", "d20", True): 1}


def test_luck_goes_with_the_seat_through_a_new_name_a_fork_and_an_import(server, gm, tmp_path):
    def throws(seat):
        return {each.name: each.dice[0].count for each in seat.luck().players}

    first, second, bo = (server.invite(gm, name) for name in ("Ana", "Ana", "Bo"))
    for seat, dice in ((first, "1d6"), (second, "2d6"), (bo, "4d6")):
        seat.do("roll", expression=dice)
    gm.change_seat(next(seat.id for seat in gm.seats().seats if seat.name == "Bo"), name="Boris")
    assert throws(gm) == {"Ana": 1, "Ana (2)": 2, "Boris": 4}
    bo.do("roll", expression="1d6")
    gm.export(tmp_path / "export")
    for invitation in (gm.fork("Another road"), server.owner().import_campaign(tmp_path / "export")):
        copy = server.client(invitation.link)
        assert throws(copy) == throws(gm) == {"Ana": 1, "Ana (2)": 2, "Boris": 5}
        for name in ("Ana", "Boris"):
            server.invite(copy, name).do("roll", expression="3d6")
        assert throws(copy) == {"Ana": 1, "Ana (2)": 2, "Ana (3)": 3, "Boris": 8}


def test_dice_that_a_correction_keeps_count_once_and_undone_ones_still_count(table):
    table.given(hero(), stranger(), stranger("orc"), weapon())
    table.do("strike", character="mira", target="miller", weapon="mace", dice=HIT)
    before = counts(table)
    table.do("retarget", target="orc")
    table.do("undo")
    assert counts(table) == before == {("Game master", "d6", False): 2, ("Game master", "d10", True): 2}


@pytest.mark.parametrize(
    ("faces", "verdict"),
    [
        ([6] * 9, "Too few throws to tell."),
        ([1, 2, 3, 4, 5, 6] * 2, "About as expected."),
        ([4] * 6 + [5] * 4, "A little high, as fair dice often are."),
        ([1] * 10, "Running low. Fair dice stray this far less than 1 time in 1,000."),
        ([1, 6] * 15, "Even on average, but some faces come up far more often than they would on fair dice."),
    ],
)
def test_the_verdict(table, faces, verdict):
    table.do("roll", expression=f"{len(faces)}d6", dice=faces)
    [die] = found(table).players[0].dice
    assert (die.verdict, die.faces[6], die.expected_mean) == (verdict, faces.count(6), 3.5)


def test_fair_dice_are_remarked_on_about_one_time_in_twenty(table):
    rolls = [table.do("roll", expression="30d20").position for _ in range(300)]
    assert 6 <= sum(len(list(remarkable(table.read(luck, table.display.seat, at - 1, at)))) for at in rolls) <= 26


def test_the_csv_lists_a_revealed_roll_once_and_no_typed_number(table):
    table.given(hero(), in_order("mira"))
    ana = table.invite("Ana", characters=["mira"])
    secret = ana.do("roll", expression="1d20", secret=True)
    for _ in range(2):
        ana.do("reveal_roll", position=secret.position)
    for seat in (table, ana, table.display):
        _, only = rolls_listed(table, seat.seat)
        assert '"1d20"' in only
