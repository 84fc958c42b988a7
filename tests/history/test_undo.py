import pytest

from campaign import worker_pool
from campaign.history.replay import Replay
from tests.support.cast import arrow, enchanted, hero, in_order, lurker, moved, stranger


def wound(table, character, amount):
    return table.do("wound", character=character, amount=amount).position


def hp(table, character="mira"):
    return table.character(character)["hp"]["current"]


@pytest.fixture
def phone(table):
    table.given(hero(qort=4))
    return table.invite("Phone", characters=["mira"])


def test_undoing_an_overkill_gives_back_what_was_lost_and_not_what_was_dealt(table, phone):
    wound(table, "mira", 7)
    overkill = wound(table, "mira", 20)
    assert table.do("undo").outcome == {"undone": [overkill]}
    assert hp(table) == 5
    assert table.do("redo").outcome == {"redone": [overkill]}
    assert hp(table) == 0


def test_a_later_wound_keeps_its_full_amount(table, phone):
    first = wound(table, "mira", 7)
    wound(table, "mira", 20)
    table.do("undo", position=first)
    assert hp(table) == 0


def test_stamina_that_comes_back_shields_the_later_wound(table):
    table.given(hero(stamina=4))
    bruise = wound(table, "mira", 4)
    wound(table, "mira", 6)
    table.do("undo", position=bruise)
    assert (hp(table), table.character("mira")["stamina"]["current"]) == (10, 0)


def test_undo_walks_back_and_redo_walks_forward_across_restarts(table, phone):
    for amount in (1, 2, 4):
        wound(table, "mira", amount)
    seen = []
    for command in ["undo"] * 3 + ["redo"] * 3:
        table.do(command)
        table.restart()
        seen.append(hp(table))
    assert seen == [9, 11, 12, 11, 9, 5]
    table.is_refused("refused", "redo")


def test_what_is_not_an_action_in_force_cannot_be_undone(table, phone):
    scratch = wound(table, "mira", 1)
    undo = table.do("undo").position
    for position in (1, scratch, undo):
        table.is_refused("refused", "undo", position=position)
    table.is_refused("not_found", "undo", position=undo + 1)
    table.is_refused("not_found", "undo", session=1)
    table.is_refused("refused", "undo", after=scratch - 1)
    table.is_refused("invalid", "undo", position=2, after=1)
    table.is_refused("refused", "redo", position=scratch)


def test_dependents_are_listed_direct_or_not_and_go_with_cascade(table, phone):
    added, spell, loosed = (entry.position for entry in table.given(arrow(), enchanted("a1"), moved("a1", "loosed")))
    recall = table.do("recall", items=["a1"]).position
    wound(table, "mira", 2)
    assert table.is_refused("has_dependents", "undo", position=added).extra == {"dependents": [spell, loosed, recall]}
    assert table.do("undo", position=spell, cascade=True).outcome == {"undone": [spell, recall]}
    assert (hp(table), table.item("a1")["place"], table.character("mira")["qort"]["available"]) == (10, "loosed", 4)


def test_hit_points_make_no_dependents(table, phone):
    table.given(arrow(), enchanted("a1"), moved("a1", "loosed"))
    wound(table, "mira", 30)
    potion = table.do("heal", character="mira", amount=5).position
    table.do("recall", items=["a1"])
    table.do("undo", position=potion)
    assert (hp(table), table.item("a1")["place"]) == (0, "carried")


def test_redo_is_refused_while_the_points_are_in_another_arrow(table, phone):
    table.given(arrow("a1"), arrow("a2"), enchanted("a1"))
    undo = table.do("undo").position
    table.send(enchanted("a2", spell="teleporting"))
    table.is_refused("refused", "redo", position=undo)
    table.do("undo")
    table.do("redo", position=undo)
    assert table.character("mira")["qort"]["bound_in"] == {"a1": 2}


def test_an_entry_that_names_a_foe_to_the_table_rests_on_the_reveal(table):
    table.given(lurker())
    reveal = table.do("reveal", character="gorzag").position
    blow = wound(table, "gorzag", 1)
    assert table.is_refused("has_dependents", "undo", position=reveal).extra == {"dependents": [blow]}
    table.do("undo", position=reveal, cascade=True)
    table.display.heard.clear()
    assert not table.display.knows("gorzag")


def test_undoing_a_game_session_leaves_the_others_numbers_alone(table, phone):
    evenings = [
        [table.do("start_session").position, wound(table, "mira", amount), table.do("end_session").position]
        for amount in (1, 2, 4)
    ]
    assert table.do("undo", session=2).outcome == {"undone": evenings[1]}
    assert (hp(table), table.state()["session"]["number"]) == (7, 3)
    table.is_refused("refused", "undo", session=2)
    assert table.do("start_session").events[0]["number"] == 4


def test_a_past_state_tells_the_story_as_it_now_stands(table, phone):
    first, second = wound(table, "mira", 1), wound(table, "mira", 2)
    table.do("undo", position=first)
    assert [table.state(at)["characters"]["mira"]["hp"]["current"] for at in (first, second)] == [12, 10]


def test_an_undo_never_hits_an_action_that_its_sender_has_not_seen(table, phone):
    seen = wound(table, "mira", 1)
    phone.do("heal", character="mira", amount=1)
    table.is_refused("refused", "undo", seen=seen)
    table.is_refused("refused", "undo", after=seen - 1, seen=seen)
    assert table.do("undo", position=seen, seen=seen).outcome == {"undone": [seen]}


def test_a_player_undoes_only_their_own_latest_action_and_never_dice(table, phone):
    own = wound(phone, "mira", 1)
    phone.is_refused("forbidden", "undo", position=2)
    phone.is_refused("forbidden", "undo", after=own - 1)
    assert phone.do("undo").outcome == {"undone": [own]}
    phone.is_refused("forbidden", "undo")
    phone.is_refused("forbidden", "redo")
    phone.do("roll", expression="1d20")
    phone.is_refused("forbidden", "undo")
    wound(phone, "mira", 1)
    table.do("note", text="Something stirs.", secret=True)
    phone.is_refused("forbidden", "undo")


def test_undone_dice_stay_in_view_and_nothing_else_does(table, phone):
    slip, roll = table.given(
        stranger("spy"), {"type": "roll", "expression": "1d20 to hide", "character": "spy", "dice": [1]}
    )
    table.do("undo", position=slip.position, cascade=True)
    phone.heard.clear()
    [struck] = [entry for entry in phone.log() if entry.undone]
    assert (struck.position, struck.text) == (roll.position, "1d20 to hide: [1] = 1.")
    assert not phone.knows("spy")
    assert phone.log(character="spy") == phone.log(search="spy") == []


def test_undoing_a_secret_is_secret_and_those_who_heard_a_whisper_are_told(table, phone):
    table.do("note", text="An ambush", secret=True)
    table.do("undo")
    whisper = table.do("note", text="You smell smoke", to=[phone.id]).position
    table.do("undo")
    assert [entry.outcome for entry in phone.log(after=2)] == [{"undone": [whisper]}]
    assert table.display.log(after=2) == []


def test_an_undo_does_not_tell_a_player_who_else_heard_a_whisper(table, phone):
    other = table.invite("Ben")
    first = table.do("note", text="You smell smoke", to=[phone.id]).position
    table.do("note", text="You lit it", to=[other.id])
    assert other.id in table.do("undo", after=first - 1).to
    table.do("redo")
    assert not phone.knows(other.id) and not other.knows(phone.id)


def test_an_enchantment_rests_on_its_arrow_having_been_found(table):
    table.given(hero(qort=4), arrow(), moved("a1", "lost"))
    found, spell = table.given(moved("a1", "carried"), enchanted("a1"))
    assert table.is_refused("has_dependents", "undo", position=found.position).extra["dependents"] == [spell.position]


def test_a_turn_rests_only_on_the_reveal_of_someone_whom_it_names(table):
    table.given(hero(), lurker(), in_order("gorzag", "mira"))
    reveal = table.do("reveal", character="gorzag").position
    _, his_turn = table.do("next_turn"), table.do("next_turn").position
    assert table.is_refused("has_dependents", "undo", position=reveal).extra["dependents"] == [his_turn]


def test_a_retry_after_an_undo_does_not_act_again(table, phone):
    command = {"type": "wound", "character": "mira", "amount": 3}
    first = phone.send(command, key="tap")
    table.do("undo")
    table.restart()
    again = phone.send(command, key="tap")
    assert (again.position, again.undone, again.events, hp(table)) == (first.position, True, [], 12)


@pytest.mark.parametrize("near", [worker_pool.NEAR, 0], ids=["here", "in a worker"])
def test_an_undo_far_back_replaces_the_snapshots_after_it(table, monkeypatch, near):
    monkeypatch.setattr(worker_pool, "NEAR", near)
    table.given(hero(hp=1000))
    first = wound(table, "mira", 500)
    for _ in range(220):
        wound(table, "mira", 1)
    table.do("undo", position=first)
    snapshot = table.read(Replay.nearest, table.position)
    assert (snapshot.position, snapshot.state.characters["mira"].hp) == (200, 1000 - 197)
    table.restart()
    assert hp(table) == 780
