import math
from collections import Counter
from itertools import product
from random import Random

import pytest

from campaign.cli.histogram import print_histogram
from campaign.dice import Pool, odds, parse, roll
from campaign.problems import Invalid
from campaign.rulesets.combat.odds import mean_damage, of_attack, of_damage
from campaign.rulesets.era import rules as era
from campaign.rulesets.era.odds import of_check, of_dog_throw
from campaign.rulesets.era.rules import ARMORS
from campaign.rulesets.levels import rules as levels
from campaign.wire.odds import Distribution


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        *[("2d8+1", 10), ("4d6kh3", 15869 / 1296), ("2d20kh1", 13.825), ("10d10>=8", 3), ("100d6", 350)],
        *[("1000d6", 3500), ("d1000000", 500000.5), ("2d1000kl1", 333.8335), ("1d6!", 4.2), ("10d10!", 550 / 9)],
        *[("1d6!p", 4), ("1d6!*1000000", 4200000), ("1d6!>=3", 10.5), ("(1d4!)d6", 35 / 3)],
    ],
)
def test_means_known_from_arithmetic(text, mean):
    assert odds.of_roll(parse(text)).mean == pytest.approx(mean, abs=1e-6)


@pytest.mark.parametrize(
    ("dialect", "text", "mean"),
    [
        ("avrae", "3d6>=11", 0.5),
        ("avrae", "1d4/2>1", 0.5),
        ("avrae", "4d6k3", 2),
        ("avrae", "-1d4/2", -1),
        ("roll20", "1d4/2*2", 2.5),
        ("roll20", "-1d4%3", -1),
        ("roll20", "1d20cs>19+5", 15.5),
    ],
)
def test_odds_follow_the_dialect(dialect, text, mean):
    assert odds.of_roll(parse(text, dialect)).mean == pytest.approx(mean)


def test_a_distribution_lists_every_total():
    found = odds.of_roll(parse("2d2+@STR"), {"str": 1})
    assert (found.mean, found.min, found.max, found.left_out) == (4, 3, 5, 0)
    assert found.distribution == {3: 0.25, 4: 0.5, 5: 0.25}


@pytest.mark.parametrize(
    ("rolls", "open_ends"),
    [
        (["3d6!", "1d2!", "5d10!10>=8", "3d6!!kh1", "(1d4!)d6", "100d6+1d6!", "abs(1d6!-1d6!)"], (False, True)),
        (["-3d6!", "20-1d6!"], (True, False)),
        (["1d6!-1d6!"], (True, True)),
        (["3d6", "1d6xo", "3d6!kh2", "(3d6!)>=10", "1d6!!max9", "min(1d6!,10)", "1d6!%3"], (False, False)),
    ],
)
def test_the_odds_say_which_ends_are_open(rolls, open_ends):
    found = {text: odds.of_roll(parse(text)) for text in rolls}
    assert {text: (each.open_below, each.open_above) for text, each in found.items()} == dict.fromkeys(rolls, open_ends)


@pytest.mark.parametrize(
    ("roll", "span"),
    [("3d6!", "from 3 upward"), ("-1d2!", "from -1 downward"), ("3d6!kh1", "from 1 to 6"), ("d6!-d6!", "no lowest or")],
)
def test_the_terminal_calls_nothing_a_bound_that_is_none(roll, span, capsys):
    print_histogram(odds.of_roll(parse(roll)))
    *rows, summary = capsys.readouterr().out.splitlines()
    assert span in summary and all(abs(int(row.split()[0])) < 45 for row in rows[1:])


def test_an_exploding_die_says_how_much_is_left_out():
    result = odds.of_roll(parse("1d6!"))
    assert result.left_out == pytest.approx(6.0 ** -(result.max // 6), rel=1e-6, abs=0)
    assert result.left_out < 1e-9


@pytest.mark.parametrize(
    "text",
    [
        *["2d10+3", "4d6kh3", "5d6dl1dh1", "1d20+5 adv", "d20 dis", "3d6!", "2d6xo", "2d4!!kh1", "2d4!p", "3d4!kh2"],
        *["3d4!pdl1", "3d4xokl2", "2d4xo>=1kh2", "2d6!<=2", "2d6ro<=2", "2d6rr1", "2d4ro1!", "2d4rr1!!max6", "8d6sd"],
        *["2d6min3max5", "2d4!pmin2", "5d10>=8f1", "4d6!6>=5", "4d6kh2>=@N", "3d4!kh2>=3", "4dF", "3dF!", "(1d4)d6"],
        *["1d(1d6)", "(1d3-1)d4!", "{1d6,1d8,1d8}kh2", "{2d4,1d8+1}>=5", "-1d8/2", "ceil(1d8/1d3)", "abs(1d6-1d6)"],
        *["round(1d6*0.5+1d4/3)", "1d4*1d4-@N", "floor({1d4/2,1d4/2})", "floor({1d4/2,1d6/3}kh1)", "2d6kh0"],
        *["max(1d6,3)", "min(d6,d8)", "[[1d4]]d6", "!rr 3 1d6+1", "4d6k>=3", "3dFp=1", "2d4!p=1", "(3d6)>=10"],
        *["(1d20-9)%4", "1d20%(1d3-5)", "{d4,d6}k>=3", "trunc((1d8-5)/2)", "floor({d4/2,d6/2}k>=1)", "2#1d4!"],
    ],
)
def test_rolled_results_agree_with_the_exact_odds(text):
    notation, rng, times = parse(text), Random(text), 3000
    exact = odds.of_roll(notation, {"N": 4}).distribution
    seen = Counter(roll(notation, values={"N": 4}, rng=rng).total for _ in range(times))
    assert set(seen) <= set(exact)
    gap = 0
    for total, chance in exact.items():
        gap += seen[total] / times - chance
        assert abs(gap) < 2 / math.sqrt(times)  # The Kolmogorov-Smirnov bound at 1 in 1,000.


@pytest.mark.parametrize(
    "text", ["1000d1000000", "1000d100kh500", "d1000000*d1000000", "100d100!>=2", "1d1000!>=3kh1", "(1d1000)d100"]
)
def test_odds_that_would_take_too_long_are_refused(text):
    with pytest.raises(Invalid, match="2 seconds"):
        odds.of_roll(parse(text))


@pytest.mark.parametrize("text", ["1d6/(1d2-1)", "(1d2)d6d2", "1d6+@LUCK"])
def test_a_roll_that_could_be_refused_has_no_odds(text):
    with pytest.raises(Invalid):
        odds.of_roll(parse(text))


@pytest.mark.parametrize(
    ("damage", "means"),
    [
        ("2d12", [13, 12.3385, 11.1339, 10.6641, 9.2508, 7.3652]),
        ("2d8+1", [11, 10.2695, 8.3597, 7.4590, 5.4488, 4.2526]),
        ("2d8-2", [5.25, 3.9180, 1.7399, 1.5859, 1.1462, 0.8872]),
    ],
)
def test_mean_damage_against_each_armor(damage, means):
    found = [of_damage(Pool.parse(damage), armor).mean for armor in ARMORS.values()]
    assert found == pytest.approx(means, abs=1e-4)


def test_the_designers_figures_for_arrows_at_thirty_yards():
    def mean(grains, armor):
        return of_damage(
            era.plan_shot(draw=120, strength=20, open_sky_feet=30, grains=grains, yards=30).damage, ARMORS[armor]
        ).mean

    means = [round(mean(grains, armor), 2) for armor in ("none", "full_plate") for grains in (800, 500)]
    shares = [round(100 * mean(500, armor) / mean(800, armor)) for armor in ("chain", "banded", "plate", "full_plate")]
    assert (means, shares) == ([13, 11, 7.37, 4.25], [75, 70, 59, 58])


def test_damage_odds_match_every_throw_put_to_soak():
    damage, armor = Pool(4, 4, -1), Pool(2, 3)
    throws = product(product(damage.faces, repeat=4), product(armor.faces, repeat=2))
    seen = Counter(era.soak(damage.values(blows), guards).damage for blows, guards in throws)
    assert of_damage(damage, armor) == Distribution.of(seen)


@pytest.mark.parametrize("damage", ["1d6", "2d12", "2d8+1", "2d6-3", "4d4-1"])
@pytest.mark.parametrize("armor", [*ARMORS.values(), Pool(1, 6, 2), Pool(5, 4, -2)], ids=str)
def test_the_mean_of_damage_is_that_of_its_distribution(damage, armor):
    pool = Pool.parse(damage)
    assert mean_damage(pool, armor) == pytest.approx(of_damage(pool, armor).mean)


def test_too_many_dice_to_pair_are_refused():
    with pytest.raises(Invalid, match="2 seconds"):
        of_damage(Pool(1000, 200), Pool(1000, 200))


def test_the_chance_of_each_kind_of_check():
    assert of_check(era.opposed()) == (1 - 0.067) / 2
    assert of_dog_throw(skill=14, rating=15, swing=Pool.fudge(4)) == 15 / 81
    assert levels.chance_of_check(3, 4) == 1 / 3
    assert levels.chance_of_check(1, levels.die_of(2)) == 1 / 8


def test_an_attack_must_hit_to_drop_its_target():
    attack = of_attack(of_check(era.opposed()), Pool(1, 4), era.NO_SOAK, drops=4)
    assert (attack.on_hit.mean, attack.damage.min) == (2.5, 0)
    assert (attack.drop, attack.damage.mean) == pytest.approx((attack.hit / 4, attack.hit * 2.5))
    assert attack.damage.at_least(1) == pytest.approx(attack.hit)
