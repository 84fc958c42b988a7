from random import Random

import pytest

from campaign.dice import parse, roll
from campaign.problems import Invalid

SHEET = {"STR": 14, "str_mod": 2, "Sleight of Hand": 5, "Level": 2}


def rolled(text, faces=None, dialect=None):
    return roll(parse(text, dialect), values=SHEET, faces=faces, rng=Random(1))


@pytest.mark.parametrize(
    ("spellings", "faces", "total"),
    [
        (
            ["2d10+3", "2D10 + 3", " 3+2d10 ", "/r 2d10+3", "/ROLL 2d10+3", "!r2d10+3", "2 d 10+3", "+2d10--3"],
            [4, 9],
            16,
        ),
        (["d20", "1d20", "/rd20", "(d20)", "{d20}", "1d(4*5)"], [17], 17),
        (["1D20 + 1D4", "1d20[hit]+1d4 [bless]", "{1d20, 1d4}"], [11, 3], 14),
        (["2d10−1", "2d10 ➖ 1", "2d10 \u200b﹣1", "2d10 – 1", "2d10\u00a0-\u00a01"], [5, 5], 9),
        (["2d6×2", "2*2d6", "2d6 * @level"], [1, 4], 10),
        (["4d6kh3", "4d6k3", "4d6d1", "4d6dl1", "4d6dl", "4d6pl1", "4d6 KH 3", "4d6 d1", "{4d6}kh3"], [1, 5, 3, 6], 14),
        (["4d6dh1", "4d6ph1", "4d6kl3"], [2, 2, 3, 6], 7),
        (["4d6dl1dh1", "4d6kh3kl2"], [1, 5, 3, 6], 8),
        (["2d6kh3"], [1, 5], 6),
        (["2d6d2", "2d6kh0"], [1, 5], 0),
        (["2d20kh+5", "1d20+5 adv", "d20adv+5", "adv d20+5", "1d20+5 with advantage", "d20+5 ADV hide"], [4, 18], 23),
        (["2d20kl1", "1d20 dis", "1d20 disadvantage"], [4, 18], 4),
        (["1d4+1d20 adv"], [1, 4, 18], 19),
        (["3d6!", "3d6x", "3d6e6", "3d6!6", "3d6!>=6", "3d6x=6", "3d6 !"], [6, 2, 3, 6, 1], 18),
        (["2d6!>=5", "2d6x≥5"], [5, 2, 3], 10),
        (["1d6xo"], [6, 6], 12),
        (["1d6!!"], [6, 6, 2], 14),
        (["1d6!p"], [6, 6, 3], 13),
        (["2d6!pl1", "2d6!kh2"], [6, 2, 3], 9),
        (["2d6!!kh1"], [6, 6, 6, 5, 1], 13),
        (["2d6ro1", "2d6ro", "2d6ro=1"], [1, 4, 1], 5),
        (["2d6rr1"], [1, 4, 1, 3], 7),
        (["2d6ro<=2", "2d6ro1ro2"], [2, 5, 6], 11),
        (["1d6ro1!", "1d6!ro1"], [1, 6, 1, 2], 8),
        (["1d6!+1d4"], [6, 5, 4], 15),
        (["2d6min3", "2d6mi3"], [1, 5], 8),
        (["2d6max3", "2d6ma3"], [1, 5], 4),
        (["2d20khmin10", "2d20min10kh"], [3, 7], 10),
        (["5d10>=8", "5d10cs>=8", "5d10 >= 8", "5d10<=7+1", "{5d10}>=8"], [8, 3, 10, 7, 9], 3),
        (["4d6>=5f1", "4d6cs>=5f<=1", "4d6=6", "4d6cs6"], [5, 6, 1, 3], 1),
        (["2d10!10>=8"], [10, 3, 8], 2),
        (["1d20<=@STR", "{1d20+5}>=19"], [14], 1),
        (["d%", "1d100"], [100], 100),
        (["4dF+1", "4df + 1"], [-1, 0, 1, 1], 2),
        (["1dFro=-1"], [-1, 1], 1),
        (["(1+1)d6", "(@level)d6", "@{level}d6"], [3, 4], 7),
        (["(1d4)d6"], [2, 6, 5], 11),
        (["{1d6,1d8}kh1", "(1d6, 1d8)kh1", "{d6, d8}dl1"], [5, 2], 5),
        (["1d8/2", "floor(1d8/2)", "floor(1d8*0.5)", "abs(1d8-10)"], [7], 3),
        (["ceil(1d8/2)", "round(1d8/2)", "ceil((1d8/4)*2)"], [7], 4),
        (["round(1d8/2)"], [5], 3),
        (["-1d8/2"], [7], -4),
        (["2+3*1d4"], [2], 8),
        (["1d20+@STR", "1d20+@{str}", "1d20+@str_mod*7", "1d20+9+@{sleight of hand}"], [2], 16),
        (["0d6+3", "3"], [], 3),
        (["1d20+5, advantage", "1d20+5 w/ advantage", "1d20+5 (adv)", "2d20kh1[advantage]+5"], [4, 18], 23),
        (["1d20+5 at disadvantage", "1d20+5, dis: hide"], [4, 18], 9),
        (["[[1d20+5]]", "[[/r 1d20+5]] to hit", "[[ [[d20]] + 5 ]]", r"1d20+5 \ +1 sword"], [7], 12),
        (["3d6s", "3d6sa", "3d6 sd", "!rr 3 1d6", "3#d6", "!multiroll 3 1d6 arrows"], [4, 1, 2], 7),
        (["max(1d6,3)", "min(1d6+9, 3)", "(1d6+6)%4", "(1d6+6)//2"], [1], 3),
        (["4d6k>=4", "4d6p<=3", "4d6k=5k=6"], [1, 3, 5, 6], 11),
        (["(3d6)>=10", "(3d6+1)=13", "(3d6)<=@STR"], [4, 4, 4], 1),
    ],
)
def test_spellings_with_one_meaning(spellings, faces, total):
    assert {text: rolled(text, faces).total for text in spellings} == dict.fromkeys(spellings, total)


@pytest.mark.parametrize(
    "label",
    [
        *[
            "please",
            "kill it",
            "damage",
            "recall arrow",
            "to jump the chasm",
            "dex save",
            "disarm",
            "fire",
            "d'Artagnan",
        ],
        *[
            "round 2",
            "DC15",
            "keep watch",
            "max damage",
            "2nd attack",
            "vs DC 15",
            "attack orc 2",
            "(stealth)",
            "x-ray",
            "Épée",
            "🎲",
            "ride",
        ],
        *["take advantage of him", "floor trap", "half-orc", "e.g. this", "against Orc-2", "<b>bold</b>", "a\nb"],
    ],
)
def test_words_after_the_roll_are_its_label(label):
    notation = parse(f"/r 2d10 + 3 {label}")
    assert (notation.expression, notation.label, notation.secret) == ("2d10 + 3", label, False)


@pytest.mark.parametrize(
    ("text", "label"), [("d20 # 2d6 +1 sword", "2d6 +1 sword"), ("d20: hide", "hide"), ("d20, hide", "hide")]
)
def test_a_mark_may_start_the_label(text, label):
    assert parse(text).label == label


@pytest.mark.parametrize("prefix", ["/gmroll", "/gr", "/GR", "/sr", "/selfroll", "/w gm"])
def test_a_game_masters_prefix_makes_it_secret(prefix):
    assert parse(f"{prefix} 1d20 ambush").secret


@pytest.mark.parametrize(
    "text",
    [
        *[
            "",
            "/r",
            "hello",
            "/gmrol 1d20",
            "2d6+",
            "2d6 +1d",
            "2d6q3",
            "2d6 q3",
            "(2d6",
            "2d6)",
            "2d6[fire",
            "1d6*1.5",
        ],
        *["2d6 3", "2d6 1d4", "8d6 d4", "2d6 x2", "2d6 x 2", "1d20 + STR", "1d20+5>=15", "2d6[1d4]", "1d20+@{ }"],
        *["2d6 fire + 1d4 cold", "1d20 attack +5", "1d20 attack -1", "1d20 hide adv", "4d6 stats kh3", "1d8 and d6"],
        *[
            "4d6 drop lowest",
            "1d20 plus 5",
            "1d20 ^2",
            "2d6r1",
            "3d6>3",
            "2d6ro<2",
            "1d20cs>19",
            "3d6!>4",
            "4d6kh3!",
            "2d6 adv",
            "d20 adv dis",
            "d20+d20 adv",
        ],
        *["1d0", "1d1!", "1d6rr<=6", "1d6rr1!>=2", "1d2rr1rr2", "2d6d3", "{1,2}d3", "1d6min5max2", "{2d6+1d8}kh1"],
        *["1d20+@LUCK", "1d6/0", "floor(1d6/0)", "(0-1)d6", "1d(1-1)", "(1d2)d6d3", "1d(1)!"],
    ],
)
def test_what_is_not_fully_understood_is_refused(text):
    with pytest.raises(Invalid):
        rolled(text)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("99999999d6", "1,000 dice"),
        ("600d6+600d6", "1,000 dice"),
        ("1000d6!", "1,000 dice"),
        ("(1000*1000)d6", "1,000 dice"),
        ("1d1000000rr<=999999", "1,000 dice"),
        ("900d6" + "dl" * 21, "20 modifiers"),
        ("1d1000001", "1,000,000 sides"),
        ("1d6 " + "a" * 997, "1,000 characters"),
        ("(" * 21 + "1" + ")" * 21, "20 deep"),
        ("(" * 499 + "1" + ")" * 499, "20 deep"),
        ("9007199254740992+1d6", "9,007,199,254,740,992"),
        ("9" * 900, "9,007,199,254,740,992"),
    ],
)
def test_a_refusal_names_the_limit(text, limit):
    with pytest.raises(Invalid, match=limit):
        rolled(text)


@pytest.mark.parametrize(
    ("text", "total"), [("1000d1", 1000), ("(" * 20 + "1" + ")" * 20, 1), ("+".join("1" * 500), 500)]
)
def test_a_roll_may_reach_the_limits(text, total):
    assert rolled(text).total == total


@pytest.mark.parametrize(("text", "marked"), [("/r 2d6q3 axe", "2d6▸q3"), ("2d6+", "2d6+▸"), ("1d4+2d6r1", "2d6▸r1")])
def test_a_refusal_points_at_the_place(text, marked):
    with pytest.raises(Invalid) as refusal:
        parse(text)
    assert marked in refusal.value.detail
    assert text[: refusal.value.extra["column"] - 1].endswith(marked.partition("▸")[0])


@pytest.mark.parametrize(
    ("dialect", "text", "faces", "total"),
    [
        ("roll20", "1d6r1", [1, 1, 4], 4),
        ("foundry", "1d6r1", [1, 1], 1),
        ("roll20", "3d6>3", [3, 4, 1], 2),
        ("foundry", "3d6cs>3", [3, 4, 1], 1),
        ("avrae", "3d6>3", [2, 2, 1], 1),
        ("roll20", "1d6ro<2", [2, 5], 5),
        ("avrae", "1d6ro<2", [2], 2),
        ("roll20", "1d20cs>19", [19], 19),
        ("roll20", "2d6d1r1", [1, 3, 5], 5),
        ("roll20", "1d20cs20+5", [7], 12),
        ("roll20", "1d20cs>=19cf<2", [7], 7),
        ("roll20", "2d20cs>19kh1", [7, 3], 7),
        ("roll20", "{2d6!!}>8", [6, 3, 2], 1),
        ("roll20", "{1d20+5}>21", [16], 1),
        ("roll20", "1d8/2*2", [7], 7),
        ("roll20", "(5/2)d6", [1, 2, 3], 6),
        ("roll20", "-1d8%3", [7], -1),
        ("foundry", "1d20cs20+5", [7], 5),
        ("foundry", "3d6cf<3", [1, 2, 3], 2),
        ("foundry", "3d6cs>=5df=1", [1, 5, 6], 1),
        ("foundry", "{3d6}cs>10", [4, 4, 4], 1),
        ("foundry", "1d10x10", [10, 3], 13),
        ("avrae", "3d6>=10", [4, 4, 4], 1),
        ("avrae", "3d6<=10", [4, 4, 4], 0),
        ("avrae", "2d6==7", [3, 4], 1),
        ("avrae", "1d6!=6", [6], 0),
        ("avrae", "1d4+1d6>=3+4", [2, 5], 1),
        ("avrae", "4d6k3", [3, 3, 5, 6], 6),
        ("avrae", "4d6k>3", [1, 3, 5, 6], 11),
        ("avrae", "4d6p1p2", [1, 2, 5, 1], 5),
        ("avrae", "(1,2,3,)k<3", [], 3),
        ("avrae", "-1d8/2", [7], -3),
        ("avrae", "-1d8//2", [7], -4),
        ("avrae", "-1d8%3", [7], 2),
    ],
)
def test_a_dialect_settles_whose_meaning_applies(dialect, text, faces, total):
    assert rolled(text, faces, dialect).total == total


@pytest.mark.parametrize(
    ("dialect", "text", "fix"),
    [
        (None, "1d20+5 stealth advantage", "1d20+5 adv"),
        (None, "1d20+5 [advantage]", "1d20+5 adv"),
        (None, "1d4x10", "*10"),
        *[(None, text, "+1d4") for text in ("1d20 d", "4d6 d", "1d20d", "1d20 dl", "1d20 d1", "2d6 d2", "d20 d orc")],
        *[(None, f"1d20+5 {flag}", "flags") for flag in ("-d 2", "-d 1d6", "-b 2", "-dc 15", "-h", "hit -t orc")],
        *[(None, f"1d20 {macro}", "macros") for macro in ("&{tracker}", "hit %{Mira|axe}", "hit {{a=b}}", "[&{x}]")],
        *[(None, f"1d20 {words}", "#") for words in ("e meio", "& 5", "hit + prof", "hit @STR", "fire*2", "hit kh")],
        (None, "1d20 ambush /gmroll", "first"),
        (None, "1d20 eadv", "3d20kh1"),
        (None, "1d20 [+5]", "brackets"),
        (None, "2d10x10", "!10"),
        (None, "3d6 x 10", "*10"),
        (None, "1d6!7", "from 1 to 6"),
        (None, "2d6ro9", "from 1 to 6"),
        (None, "4d6 p", "pl1"),
        (None, "4d6p1", "p=1"),
        (None, "3d6 ie", "3d6!"),
        (None, "2d6 exploding", "3d6!"),
        (None, "7 (2d6)", "not both"),
        (None, "3d6>=10", "(3d6)>=10"),
        (None, "5+1d20>=15", "(1d20+5)>=15"),
        (None, "1d20cs20+5", "dice_dialect"),
        (None, "1d6!=6", "!6"),
        (None, "2d20-L", "dl1"),
        (None, "4d6 keep highest 3", "kh3"),
        (None, "!rr 101 1d6", "100 times"),
        (None, "!rr 100 11d6", "1,000 dice"),
        (None, "!rrr 3 1d20 15", "!rr 3 (1d20+5)>=15"),
        ("roll20", "{3d20+5}>21", "3d20>16"),
        ("roll20", "1d20+?{Bonus}", "1d20+3"),
        ("roll20", "6d6mt", "5d6s"),
        ("foundry", "1d6x2=6", "caps"),
        ("foundry", "4d6r1x", "4d6ro1!"),
        ("foundry", "4d6r1r2", "rr<=2"),
        ("foundry", "{4d6}kh3", "4d6kh3"),
        ("foundry", "3d6ms>10", "3d6-10"),
        ("avrae", "1d%", "(1d10-1)*10"),
        ("avrae", "4d6kh1kl1", "ph1pl1"),
        ("avrae", "4d6mi2rr1", "limit last"),
        ("avrae", "1d6ra6", "xo6"),
        ("avrae", "1d4+1d20 adv", "2d20kh1"),
    ],
)
def test_what_could_be_misread_is_refused_with_a_fix(dialect, text, fix):
    with pytest.raises(Invalid) as refusal:
        parse(text, dialect)
    assert fix in refusal.value.detail.partition("”: ")[2]


def test_a_critical_range_only_marks_dice():
    assert rolled("3d20cs>19cf1", [1, 7, 19], "roll20").working == "[1 fumble, 7, 19 critical]"


@pytest.mark.parametrize(
    ("text", "faces", "complaint"),
    [("2d6", [3], "Too few"), ("1d6!", [6], "Too few"), ("2d6", [3, 4, 5], "Too many"), ("1d8", [9], "no face 9")],
)
def test_real_dice_must_fit_the_roll(text, faces, complaint):
    with pytest.raises(Invalid, match=complaint):
        rolled(text, faces)


@pytest.mark.parametrize(
    ("text", "faces", "working"),
    [
        ("2d10+3", [4, 9], "[4, 9] + 3"),
        ("3d6kh2+@STR", [1, 5, 3], "[1 dropped, 5, 3] + 14 (STR)"),
        ("2d6ro1![fire]", [1, 6, 2, 3], "[1 rerolled 2, 6!, 3] fire"),
        ("3d6dl1sd", [2, 6, 1], "[6, 2, 1 dropped]"),
    ],
)
def test_the_working_shows_what_became_of_each_die(text, faces, working):
    assert rolled(text, faces).working == working


def test_a_roll_is_read_back_in_words():
    notation = parse("4d6ro1kh3 + @STR")
    assert notation.reading == "4 6-sided dice (rerolling 1 once, keeping the highest 3) plus STR"
    assert notation.names == {"str"}
