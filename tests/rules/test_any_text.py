"""Whatever is typed gives a result or a clear refusal, and nothing else."""

from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign.dice import Pool, odds, parse, roll
from campaign.problems import Invalid
from tests.support.effort import scaled

SHEET = {"STR": 3}
TERMS = ["2d6", "d4", "3dF", "0d6", "1d1", "(1d3)d2", "{d4,d6}", "{2d4}", "@STR", "2", "ceil(d6/2)", "(d4-2)"]
MODIFIERS = ["kh", "kl2", "d1", "!", "!!", "!p", "xo", "ro1", "rr<=2", "r", "min2", "max3", ">=3", ">2", "f1", "cs2"]
TERMS += ["[[d6]]", "max(d4,2)", "(d4,d6)", "1.5"]
MODIFIERS += ["k2", "k>=2", "p=1", "p<2", "sd", "cf1", "==2", "!=2", "x2", "%3", "//2", "[fire]"]
STRAYS = [*"+-*/(){}[],@#%.d09 \n−×≥ıſK\ud800", " adv", "floor(", "/gr ", "[fire]", " hit", "@{", "9" * 16, "!rr 2 "]

terms = st.builds(
    lambda term, more: term + "".join(more), st.sampled_from(TERMS), st.lists(st.sampled_from(MODIFIERS), max_size=2)
)
plausible = st.builds(str.join, st.sampled_from("+-*/"), st.lists(terms, min_size=1, max_size=2))
near_misses = st.lists(st.sampled_from(TERMS + MODIFIERS + STRAYS), max_size=6).map("".join)
dialects = st.sampled_from([None, "roll20", "foundry", "avrae"])


@settings(max_examples=scaled(1000))
@given(st.text() | near_misses | plausible, dialects)
def test_any_text_is_refused_or_rolls_and_replays(text, dialect):
    with suppress(Invalid):
        Pool.parse(text)
    try:
        notation = parse(text, dialect)
        first = roll(notation, values=SHEET, rng=Random(1))
    except Invalid as refusal:
        assert refusal.detail.encode().endswith(b".")
    else:
        assert roll(notation, values=SHEET, faces=first.faces, rng=Random(2)) == first


@settings(max_examples=scaled(300))
@given(
    st.sampled_from(["1d20", "d20+5", "1d4+1d20"]),
    st.sampled_from([" ", ", ", ": ", "; ", " (", " [", " at ", " w/ ", " with ", " to hide ", " hide, with "]),
    st.sampled_from(["adv", "Advantage", "dis", "disadv", "DISADVANTAGE"]),
    st.sampled_from(["", ")", "]", ".", " to hit", " of surprise"]),
    dialects,
)
def test_advantage_is_never_taken_for_a_label(dice, before, word, after, dialect):
    with suppress(Invalid):
        assert "2 20-sided dice" in parse(dice + before + word + after, dialect).reading


FLAGS = ["-d 2", "-d 1d6", '-d "1d6[fire]"', "-b 1d4", "-rr 2", "-t orc", "-h", "-mc 10", "-phrase hi", "eadv"]
MACROS = ["&{tracker}", "&{tracker:+}", "&{template:x}", "{{a=b}}", "%{Mira|axe}", "^{key}", "$[[0]]", "?{Bonus}"]


@settings(max_examples=scaled(400))
@given(
    st.sampled_from(["1d20", "d20+5", "4d6kh3", "(1d8+2)", "2d6[fire]", "1d20+@STR", "1d20 adv"]),
    st.sampled_from([" ", "  ", "\u00a0", " to hit ", ": ", ", attack "]),
    st.sampled_from(FLAGS + MACROS),
    st.sampled_from(["", " ", " again", " # why"]),
    dialects,
)
def test_another_tools_flag_or_macro_is_always_refused(dice, before, foreign, after, dialect):
    with pytest.raises(Invalid):
        parse(dice + before + foreign + after, dialect)


@settings(max_examples=scaled(200))
@given(plausible, dialects)
def test_odds_are_refused_or_allow_what_is_rolled(text, dialect):
    try:
        notation = parse(text, dialect)
        chances = odds.of_roll(notation, SHEET).distribution
    except Invalid:
        return
    assert roll(notation, values=SHEET, rng=Random(1)).total in chances
