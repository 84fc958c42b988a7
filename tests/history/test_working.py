"""An entry carries how the dice got there as data, beside its whole sentence."""

import pytest

from campaign.prose import sentences, working
from events.entry import Rendition
from events.sentence import as_read, mention, sentence_of
from projections.views.entry import Working, taken_apart
from tests.support.cast import HIT, hero, in_order, stranger
from tests.support.table import Table, as_json

MIRA = mention("characters", "mira", "Mira")


def apart(text):
    names = {}
    sentence, spans = sentence_of(text, names)
    lead, workings = taken_apart(Rendition(sentence, working=spans), [name.text for name in names])
    return as_read(text), lead, [(each.label, each.text) for each in workings]


@pytest.mark.parametrize(
    ("parts", "text", "lead", "workings"),
    [
        (["Hit", working("Rolled 3"), "Ouch"], "Hit. Rolled 3. Ouch.", "Hit. Ouch.", [("", "Rolled 3.")]),
        ([working("Rolled 3"), "Hit"], "Rolled 3. Hit.", "Hit.", [("", "Rolled 3.")]),
        (["Hit", working("A!"), working("B")], "Hit. A! B.", "Hit.", [("", "A!"), ("", "B.")]),
        (["Hit" + working(" ([1] + 3)", label=MIRA)], "Hit ([1] + 3).", "Hit.", [("Mira", "[1] + 3")]),
        (["Hit" + working(f", by {MIRA}") + ", twice"], "Hit, by Mira, twice.", "Hit, twice.", [("", "by Mira")]),
        (["Hit", working("A" + working(" (b)", label="c"))], "Hit. A (b).", "Hit.", [("", "A (b).")]),
        (["Hit", working("")], "Hit.", "Hit.", []),
    ],
)
def test_a_working_is_a_sentence_or_a_clause(parts, text, lead, workings):
    assert apart(sentences(*parts)) == (text, lead, workings)


@pytest.mark.parametrize("typed", ["[", "|", "]", "\1[\1", "Rolled 3."])
def test_what_a_user_types_between_two_names_is_no_mark(typed):
    assert apart(sentences(f"{MIRA}{typed}{MIRA}")) == (f"Mira{typed}Mira.", f"Mira{typed}Mira.", [])


def test_each_seat_gets_the_working_of_its_own_sentence(table):
    table.given(hero(), stranger())
    blow = table.do("strike", character="mira", target="miller", dice=HIT | {"damage": [2]})
    for entry in (blow, table.display.log()[-1]):
        assert entry.lead == "Mira strikes at Miller, and hits for 2."
        assert entry.text == " ".join([entry.lead, *(each.text for each in entry.working)])
        assert ("[1, 1]" in entry.working[0].text) == (entry is blow)


def test_an_entry_without_a_working_has_neither_field(table):
    assert as_json(table.do("note", text="Rolled [3]. Order: none.")).keys().isdisjoint({"lead", "working"})


def test_a_player_is_left_no_working_of_what_was_undone(table):
    table.given(hero())
    table.do("check", character="mira", dice=HIT)
    table.do("undo")
    assert table.log()[-2].working
    assert (table.display.log()[-2].lead, table.display.log()[-2].working) == (None, [])


def test_a_revealed_or_overruled_check_keeps_its_working(table):
    table.given(hero())
    secret = table.do("check", character="mira", secret=True, dice=HIT)
    revealed = table.do("reveal_roll", position=secret.position)
    assert revealed.lead == "A secret roll is revealed. Mira passes a check."
    assert revealed.working[0].text.startswith("Rolled [10, 10]")
    table.do("check", character="mira", dice=HIT)
    overruled = table.do("overrule_result", force="failure")
    assert (overruled.lead, len(overruled.working)) == ("On second thought: Mira fails a check. Overruled.", 1)


def test_the_order_of_initiative_is_working(table):
    table.given(hero())
    started = table.send(in_order("mira"))
    assert started.lead == "An encounter begins."
    assert started.working[0].text.startswith("Order: Mira")


def test_a_label_follows_a_name_that_is_undone(database):
    table = Table(database, "levels")
    table.given(hero(), stranger())
    renamed = table.do("edit_character", character="miller", name="Count")
    target = {"character": "miller", "dice": {"defense": [1]}}
    burst = table.do("burst", character="mira", rate=10, width_feet=12, targets=[target])
    dodge = burst.working[-1]
    assert (dodge.label, dodge.text[:11]) == ("Count", "dodging [1]")
    table.do("undo", position=renamed.position)
    assert table.log()[-2].working[-1] == Working(dodge.text, "Miller")
