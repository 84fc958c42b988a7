"""Two people's edits of one page."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign.wire.world import Clash
from campaign.world.merge import merge


@pytest.mark.parametrize(
    ("base", "mine", "theirs", "merged"),
    [
        ("One.\n\nTwo.", "First.\n\nTwo.", "One.\r\n\r\nSecond.", ["First.\n\nSecond."]),
        ("One.\nTwo.", "First.\nTwo.", "One.\nSecond.", ["First.\nSecond."]),
        ("A tall old man.", "A short old man.", "A tall old elf.", ["A short old elf."]),
        ("One.", "One. Two.", "One.\n\nThree.", ["One. Two.\n\nThree."]),
        ("One.", "Two.", "Two.", ["Two."]),
        ("a\nb c\nd", "A\nb X\nd", "a\nB Y\nD", ["A\n", Clash("b X\n", "B Y\n"), "D"]),
        ("One.\n\nTwo.", "One.", "One.\n\nTwo more.", ["One.\n", Clash("", "\nTwo more.")]),
        ("A %%b c d%%", "A b c d", "A %%b c zzyx d%%", [Clash("A b c d", "A %%b c zzyx d%%")]),
    ],
)
def test_only_changes_to_the_same_words_clash(base, mine, theirs, merged):
    assert merge(base, mine, theirs) == merged


texts = st.lists(st.sampled_from(["a", "b", " ", "\n", "\n\n", "%%"]), max_size=12).map("".join)


@given(texts, texts)
def test_an_edit_that_meets_no_other_stands(base, edited):
    assert merge(base, edited, base) == merge(base, base, edited) == [edited]


@given(texts, texts, texts, texts, texts)
def test_no_new_word_is_lost(base, one, two, three, four):
    merged = repr(merge(base, f"{one} Mine {two}", f"{three} Theirs {four}"))
    assert ("Mine" in merged, "Theirs" in merged) == (True, True)


@pytest.mark.parametrize(("top", "old"), [("%% x", "100%% sure."), ("--> x", "<!-- a"), ("---\nDay: 1\n---", "a")])
def test_a_players_marks_are_only_words(top, old):
    merged = merge(f"{old}\n\nEnd.", f"{top}\n{old}\n\nEnd.", f"{old}\n\nEnd. More.", has_secrets=False)
    assert merged == [f"{top}\n{old}\n\nEnd. More."]
