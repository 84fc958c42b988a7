"""An undo takes back all that the table knew because of what it undoes, and publishes nothing."""

import pytest

from tests.support.cast import hero, in_order


@pytest.fixture
def gm(table):
    table.given(hero(), hero("bran"))
    table.ana = table.invite("Ana", characters=["mira"])
    return table


def newcomer_knows(table, word):
    return table.invite("Newcomer", characters=["mira"]).knows(word)


def clock(gm):
    return gm.do("set_resource", resource="Zzyxsiege", max=6, track=True, secret=True)


@pytest.mark.parametrize("later", [{"current": 4}, {"max": 8}, {"secret": False}, {"track": False}, {"clear": ["max"]}])
def test_all_that_is_done_to_a_secret_clock_rests_on_its_making(gm, later):
    made, changed = clock(gm), gm.do("set_resource", resource="Zzyxsiege", **later)
    assert gm.is_refused("has_dependents", "undo", position=made.position).extra["dependents"] == [changed.position]
    gm.do("undo", position=made.position, cascade=True)
    assert gm.state()["party"]["resources"] == {} and not newcomer_knows(gm, "zzyx")


@pytest.mark.parametrize(
    "later",
    [
        {"type": "gain"},
        {"type": "set_resource", "current": 3},
        {"type": "remove_resource"},
        {"type": "award", "amount": 1, "split": True},
    ],
)
def test_what_the_table_saw_of_a_clock_rests_on_its_reveal(gm, later):
    clock(gm)
    shown = gm.do("set_resource", resource="Zzyxsiege", secret=False)
    gm.send(later | {"resource": "Zzyxsiege"})
    gm.do("undo", position=shown.position, cascade=True)
    assert gm.state()["party"]["resources"] == {"Zzyxsiege": {"current": 0, "max": 6, "track": True, "secret": True}}
    assert not newcomer_knows(gm, "zzyx")


def test_a_clock_that_is_hidden_again_ticks_unseen_and_that_rests_on_the_hiding(gm):
    gm.do("set_resource", resource="Siege", max=6, track=True)
    hidden = gm.do("set_resource", resource="Siege", secret=True)
    ticked = gm.do("gain", resource="Siege")
    assert ticked.secret and gm.ana.state()["party"]["resources"] == {}
    assert gm.is_refused("has_dependents", "undo", position=hidden.position).extra["dependents"] == [ticked.position]


def test_a_players_namesake_of_a_secret_clock_is_a_thing_apart(gm):
    clock(gm)
    theirs = gm.ana.do("set_resource", resource="Zzyxsiege", current=1)
    gm.do("gain", resource="Zzyxsiege 2", amount=2)
    gm.do("undo", position=theirs.position)
    assert gm.state()["party"]["resources"] == {"Zzyxsiege": {"current": 2, "max": 6, "track": True, "secret": True}}


def test_a_player_who_chances_on_a_secret_clocks_name_learns_not_even_its_spelling(gm):
    clock(gm)
    assert gm.ana.do("set_resource", resource="zzyxSIEGE", current=1).text == "The party has zzyxSIEGE: 1."
    assert gm.state()["party"]["resources"].keys() == {"Zzyxsiege", "zzyxSIEGE"}


def test_a_player_ticks_a_game_masters_clock_but_neither_reshapes_nor_removes_it(gm):
    gm.do("set_resource", resource="Alarm", max=4, track=True)
    gm.ana.do("gain", resource="alarm")
    gm.ana.do("set_resource", resource="alarm", current=2, max=4, track=True)
    gm.ana.is_refused("forbidden", "remove_resource", resource="alarm")
    for change in ({"max": 99}, {"track": False}, {"clear": ["max"]}):
        gm.ana.is_refused("forbidden", "set_resource", resource="alarm", **change)
    gm.ana.do("set_resource", resource="Our plan", max=4, track=True)
    gm.ana.do("remove_resource", resource="our plan")
    assert gm.state()["party"]["resources"] == {"Alarm": {"current": 2, "max": 4, "track": True}}


@pytest.mark.parametrize("later", [{"type": "remove_condition"}, {"type": "add_condition", "rounds": 9}])
def test_what_the_table_saw_of_a_condition_rests_on_its_reveal(gm, later):
    curse = {"character": "mira", "condition": "zzyxcurse"}
    gm.do("add_condition", **curse, secret=True)
    shown = gm.do("add_condition", **curse, rounds=2)
    gm.send(later | curse)
    gm.do("undo", position=shown.position, cascade=True)
    assert gm.character("mira")["conditions"] == {"zzyxcurse": {"secret": True}} and not newcomer_knows(gm, "zzyx")


def test_turns_that_were_played_forget_a_condition_that_is_undone(gm):
    gm.given(in_order("mira", "bran"))
    slip = gm.do("add_condition", character="bran", condition="zzyxcurse", rounds=1)
    gm.do("next_turn")
    assert "Bran is no longer zzyxcurse" in gm.do("next_turn").text
    gm.do("undo", position=slip.position)
    assert gm.state()["encounter"]["round"] == 2 and not newcomer_knows(gm, "zzyx")
    gm.do("redo")
    assert "Bran is no longer zzyxcurse" in gm.ana.log(kind="next_turn")[-1].text


def test_turns_that_were_played_forget_a_bystander_who_is_undone(gm):
    gm.given(in_order("mira"))
    slip = gm.send(hero("x", name="Zzyx"))
    gm.do("add_condition", character="x", condition="dazed", rounds=1)
    gm.do("next_turn")
    gm.do("undo", position=slip.position, cascade=True)
    assert gm.state()["encounter"]["round"] == 2 and not newcomer_knows(gm, "zzyx")


@pytest.mark.parametrize("undone", ["written", "revealed", "renamed"])
@pytest.mark.parametrize("to", [None, ["Ana"]])
def test_a_note_that_links_to_a_page_rests_on_its_being_known_by_that_title(gm, undone, to):
    entries = {
        "written": gm.do("write_page", id="lair", title="A lair", text="Damp."),
        "revealed": gm.do("reveal_page", page="lair", to=to),
        "renamed": gm.do("write_page", id="lair", title="Zzyxlair", text="Damp."),
    }
    gm.do("note", text="You find [[Zzyxlair|a cellar]].", to=to)
    assert gm.ana.log(search="zzyxlair", kind="note")
    gm.do("undo", position=entries[undone].position, cascade=True)
    assert not gm.ana.log(search="zzyxlair")


def test_sentences_follow_a_goals_title(gm):
    gm.do("add_goal", id="bell", title="Find the bell")
    gm.do("plan_complication", id="rust", goal="bell", text="Rust.")
    renamed = gm.do("edit_goal", goal="bell", title="Unmask Zzyxduke")
    gm.do("spring_complication", complication="rust")
    gm.do("edit_goal", goal="bell", title="Ring the bell", reward={"text": "Thanks."})
    gm.do("settle_goal", goal="bell", status="lost")
    gm.do("undo", position=renamed.position)
    assert not newcomer_knows(gm, "zzyx") and not gm.ana.log(search="zzyxduke")
    assert gm.ana.log(kind="spring_complication")[0].text == "A complication for “Find the bell”: Rust."


def test_a_goal_that_has_paid_stays_paid_when_its_reward_is_edited(gm):
    gm.do("add_goal", id="bell", title="Find the bell", reward={"awards": [{"resource": "gold", "amount": 5}]})
    gm.do("settle_goal", goal="bell", status="won")
    gm.do("edit_goal", goal="bell", reward={"awards": [{"resource": "gold", "amount": 6}]})
    assert gm.ana.state()["goals"]["bell"]["paid_in_words"] == "5 gold each"
    assert gm.ana.log()[-1].text == "“Find the bell” has handed out its reward already, and promises no more."
    gm.do("edit_goal", goal="bell", reward={"text": "Zzyxbarony", "secret": True})
    gm.do("settle_goal", goal="bell", status="open")
    gm.do("settle_goal", goal="bell", status="won")
    assert gm.character("mira")["resources"]["gold"] == {"current": 5} and not gm.ana.knows("zzyx")


@pytest.fixture
def stopping_early(monkeypatch):
    """An undo stops where it meets a snapshot of the same state, and these make that happen within a few entries."""
    monkeypatch.setattr("campaign.history.replay._SNAPSHOT_EVERY", 2)
    monkeypatch.setattr("campaign.history.revision._LEG", 3)


@pytest.mark.parametrize("gap", [0, 8])
def test_a_return_rests_on_all_that_made_the_sheet(gm, gap, stopping_early):
    gm.do("add_condition", character="bran", condition="zzyxcurse", secret=True)
    rolled = gm.do("roll", character="bran", expression="1d6")
    shown = gm.do("add_condition", character="bran", condition="zzyxcurse")
    gm.do("retire", characters=["bran"])
    gm.given(*gap * [{"type": "note", "text": "Rain."}])
    back = gm.do("bring_back", character="bran")
    gm.do("undo", position=rolled.position)
    assert gm.is_refused("has_dependents", "undo", position=shown.position).extra["dependents"] == [back.position]
    gone = gm.do("undo", position=back.position)
    gm.do("undo", position=shown.position)
    gm.is_refused("refused", "redo", position=gone.position)


def test_a_players_note_rests_on_the_reveal_of_a_page_that_it_links_to(gm):
    gm.do("write_page", id="baron", title="Zzyxbaron", text="Pale.")
    shown = gm.do("reveal_page", page="baron")
    gm.ana.do("note", text="I distrust [[Zzyxbaron]].")
    gm.do("undo", position=shown.position, cascade=True)
    assert not newcomer_knows(gm, "zzyx")


def test_a_tick_can_be_undone_after_its_clock_is_revealed(gm):
    clock(gm)
    ticked = gm.do("gain", resource="Zzyxsiege")
    shown = gm.do("set_resource", resource="Zzyxsiege", secret=False)
    assert shown.text == "The clock “Zzyxsiege” now runs to 6 in the open."
    gm.do("undo", position=ticked.position)
    assert gm.ana.state()["party"]["resources"]["Zzyxsiege"]["current"] == 0


def test_a_game_masters_clock_on_a_players_sheet_is_not_theirs_to_remove(gm):
    gm.do("set_resource", character="mira", resource="Taint", max=4, track=True)
    gm.ana.is_refused("forbidden", "remove_resource", character="mira", resource="taint")
    gm.ana.do("set_resource", character="mira", resource="Study", max=4, track=True)
    gm.ana.do("remove_resource", character="mira", resource="study")
    assert gm.character("mira")["resources"].keys() == {"Taint"}


@pytest.mark.parametrize(("given", "left"), [({}, 3), ({"rounds": 1}, 3), ({"rounds": 9}, 9)])
def test_a_condition_that_is_revealed_keeps_the_time_that_it_has(gm, given, left):
    gm.do("add_condition", character="mira", condition="poisoned", rounds=3, secret=True)
    gm.do("add_condition", character="mira", condition="poisoned", **given)
    assert gm.ana.character("mira")["conditions"] == {"poisoned": {"rounds": left}}


@pytest.mark.parametrize("secret", [{"type": "roll", "expression": "1d6"}, {"type": "check", "character": "mira"}])
def test_a_public_copy_rests_on_its_secret_roll(gm, secret, stopping_early):
    rolled = gm.send(secret | {"secret": True})
    gm.given(*8 * [{"type": "note", "text": "Rain."}])
    copy = gm.do("reveal_roll", position=rolled.position)
    assert gm.is_refused("has_dependents", "undo", position=rolled.position).extra["dependents"] == [copy.position]
    gone = gm.do("undo", position=copy.position)
    gm.do("undo", position=rolled.position)
    gm.is_refused("refused", "redo", position=gone.position)


def test_what_was_done_to_a_thing_never_passes_to_an_earlier_one_with_its_id(gm):
    gm.do("create_character", id="x", name="Zzyxlich", hp=9)
    gone = gm.do("retire", characters=["x"])
    later = gm.given(
        {"type": "create_character", "id": "x", "name": "Rat", "hp": 2}, {"type": "reveal", "character": "x"}
    )
    refusal = gm.is_refused("has_dependents", "undo", position=gone.position)
    assert refusal.extra["dependents"] == [entry.position for entry in later]


@pytest.mark.parametrize("secret", [False, True])
def test_a_roll_that_reads_a_sheet_rests_on_its_being_the_partys(gm, secret):
    gm.do("create_character", id="spy", name="Spy", hp=9, hidden=False, attributes={"Zzyx": 19})
    joined = gm.do("edit_character", character="spy", party=True)
    rolled = gm.do("roll", character="spy", expression="1d20+@Zzyx", secret=secret)
    if secret:
        gm.do("reveal_roll", position=rolled.position)
    assert gm.is_refused("has_dependents", "undo", position=joined.position).extra["dependents"] == [gm.position]
    gm.do("undo", position=joined.position, cascade=True)
    assert not newcomer_knows(gm, "19 (zzyx)")


def test_a_second_win_that_paid_nothing_rests_on_the_first(gm):
    gm.do("add_goal", id="bell", title="Find the bell", reward={"awards": [{"resource": "xp", "amount": 5}]})
    first, _, second = (gm.do("settle_goal", goal="bell", status=each) for each in ("won", "open", "won"))
    assert gm.is_refused("has_dependents", "undo", position=first.position).extra["dependents"] == [second.position]


def test_a_secret_reward_that_was_paid_stays_in_sight_as_it_was_paid(gm):
    gm.do("add_goal", id="heist", title="Heist", reward={"text": "A ruby", "secret": True})
    gm.do("settle_goal", goal="heist", status="won")
    before = gm.ana.state()
    assert gm.do("edit_goal", goal="heist", reward={"text": "Zzyx", "secret": True}).secret
    assert gm.ana.state() == before and before["goals"]["heist"]["reward_in_words"] == "A ruby"


def test_using_something_up_rests_on_having_it(gm):
    gm.do("add_loot", id="potion", name="Potion", kind="gear")
    taken = gm.ana.do("move_item", item="potion", owner="mira")
    used = gm.ana.do("destroy_item", item="potion")
    assert gm.is_refused("has_dependents", "undo", position=taken.position).extra["dependents"] == [used.position]


@pytest.mark.parametrize(
    "define", [{"type": "define_rest", "hours": 8}, {"type": "define_action", "character": "mira", "roll": "1d6"}]
)
def test_a_definition_rests_on_its_name_being_taken_or_free_as_it_was(gm, define):
    gm.send(define | {"name": "long"})
    renamed = gm.send(define | {"name": "sleep", "former_name": "long"})
    changed = gm.send(define | {"name": "sleep", "former_name": "sleep"})
    another = gm.send(define | {"name": "long", "replace": False})
    refusal = gm.is_refused("has_dependents", "undo", position=renamed.position)
    assert refusal.extra["dependents"] == [changed.position, another.position]
