import pytest

from tests.support.cast import hero, lurker, stranger


@pytest.fixture
def phone(table):
    table.given(hero())
    return table.invite("Ana", characters=["mira"])


def test_a_secret_roll_reaches_its_author_and_those_it_names(table, phone):
    friend = table.invite("Bo")
    phone.do("roll", expression="/gmroll 1d20 to pick a pocket")
    phone.do("note", text="Psst, the key.", to=["Bo"])
    assert phone.knows("pocket") and table.knows("pocket") and not friend.knows("pocket")
    assert friend.knows("psst") and not table.display.knows("psst")


def test_only_the_game_master_sees_how_a_blind_roll_fell(table, phone):
    entry = phone.do("roll", character="mira", expression="1d20+987000 listen", blind=True)
    assert (entry.text, entry.events) == ("Mira rolls 1d20+987000 (listen) blind.", [])
    total = table.log()[-1].outcome["total"]
    assert not phone.knows(str(total)) and not table.display.knows("listen")
    phone.is_refused("forbidden", "undo")
    phone.is_refused("not_found", "reveal_roll", position=entry.position)
    table.do("reveal_roll", position=entry.position)
    assert table.display.log()[-1].outcome == {"total": total}


def test_a_player_reveals_only_their_own_secret_rolls(table, phone):
    theirs, own = (seat.do("roll", expression="1d6", secret=True, dice=[4]) for seat in (table, phone))
    refusals = [phone.is_refused("not_found", "reveal_roll", position=at).detail for at in (theirs.position, 2, 999)]
    assert len(set(refusals)) == 1
    revealed = phone.do("reveal_roll", position=own.position)
    assert revealed.text == "A secret roll is revealed. Ana rolled 1d6: [4] by hand, for 4."


def test_revealing_a_hidden_characters_roll_does_not_reveal_them(table):
    _, roll = table.given(lurker(), {"type": "roll", "character": "gorzag", "expression": "1d6"})
    table.do("reveal_roll", position=roll.position)
    assert table.display.log()[-1].kind == "reveal_roll" and not table.display.knows("gorzag")


def test_a_hidden_characters_roll_reaches_only_the_seats_that_it_names(table, phone):
    before = table.send(lurker()).position
    table.do("roll", character="gorzag", expression="1d6 to sneak", dice=[2])
    table.do("roll", character="gorzag", expression="1d6 to hide", dice=[3], secret=True, to=[phone.id])
    assert [entry.text for entry in phone.log(after=before)] == ["Someone unseen rolls 1d6 (to hide): [3] by hand = 3."]
    assert not phone.knows("gorzag") and table.display.log(after=before) == []


def test_a_prefix_can_make_a_roll_blind(table, phone):
    entry = phone.do("roll", character="mira", expression="/br 1d20+987000")
    assert "total" not in entry.outcome
    assert not phone.knows(str(table.log()[-1].outcome["total"]))


def test_a_repeated_roll_gives_each_total(phone):
    entry = phone.do("roll", character="mira", expression="!rr 2 1d20+5 arrows", dice=[7, 3])
    assert entry.text == "Mira rolls !rr 2 1d20+5 (arrows): [7] + 5 = 12; [3] + 5 = 8; in all by hand = 20."
    assert (entry.outcome["totals"], entry.outcome["total"]) == ([12, 8], 20)


def test_a_secret_check_is_revealed_as_the_table_would_have_been_told_it(table):
    table.given(hero(), stranger())
    phone, friend = table.invite("Ana", characters=["mira"]), table.invite("Ben")
    check = {"character": "mira", "against": "miller", "label": "lie", "modifiers": [2], "against_modifiers": [7]}
    check["dice"] = {"attack": [9, 9], "defense": [1, 2]}
    told = table.do("check", **check).position
    secret = table.do("check", **check, secret=True).position
    table.do("edit_character", character="mira", name="Lady Grey")
    phone.is_refused("not_found", "reveal_roll", position=secret)
    table.do("reveal_roll", position=secret)
    openly, revealed = friend.log(after=told - 1)[0], friend.log()[-1]
    assert revealed.text == "A secret roll is revealed. " + openly.text.replace("Mira", "Lady Grey")
    assert [event.get("faces") for event in revealed.events] == [None, (9, 9)] and revealed.outcome == openly.outcome
    own = phone.do("check", character="mira", secret=True).position
    assert phone.do("reveal_roll", position=own).position == friend.log()[-1].position
    table.is_refused("refused", "reveal_roll", position=told)


def test_a_revealed_check_keeps_its_result_and_hides_a_ruling(table):
    table.given(hero(attributes={"pick": 14}))
    skilled = table.do("set_values", character="mira", attributes={"pick": 30})
    throw = {"character": "mira", "skill": "pick", "difficulty": 20, "secret": True, "dice": {"swing": [0, 0, 0, 0]}}
    passed, forced = table.do("dog_throw", **throw), table.do("dog_throw", **throw, force="failure", reason="Zzyx")
    table.do("reveal_roll", position=forced.position)
    table.do("undo", position=skilled.position)
    table.do("reveal_roll", position=passed.position)
    assert [(entry.text, len(entry.events)) for entry in table.display.log(kind="reveal_roll")] == [
        ("A secret roll is revealed. Mira fails a dog throw.", 1),
        ("A secret roll is revealed. Mira passes a dog throw.", 1),
    ]


def test_a_player_may_say_that_their_roll_is_open(table, phone):
    phone.do("roll", character="mira", expression="1d1+6", open=True)
    assert table.display.log()[-1].outcome["total"] == 7
