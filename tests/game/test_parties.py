"""Several parties in one world: what each has, what goes along with a move, and what an undo touches."""

import pytest

from campaign import limits
from tests.support.cast import arrow, enchanted, gear, hero, lurker, note, stranger, wounded
from tests.support.parties import split_in_three, texts


@pytest.fixture
def world(table):
    return split_in_three(table)


def fight(gm, **initiative):
    rolls = [{"character": id, "initiative": str(total)} for id, total in initiative.items()]
    return gm.do("start_encounter", participants=rolls)


def test_a_campaign_with_one_party_shows_nothing_of_parties(table):
    entry = table.send(hero())
    assert "parties" not in table.state()
    assert table.state()["party"].keys().isdisjoint(["id", "name"])
    assert (entry.party, entry.everyone) == ("main", False)


def test_each_seat_looks_at_its_own_party_and_only_game_masters_know_of_the_rest(world):
    assert world.state()["parties"] == {"main": {"name": "Main party"}, "n": {"name": "North"}, "s": {"name": "South"}}
    assert [list(each.state()["characters"]) for each in (world.anna, world.cleo, world.dev)] == [
        ["nia", "ned"],
        ["sol"],
        ["tam"],
    ]
    assert world.anna.state()["party"]["name"] == "North"
    assert not world.dev.knows("north")
    assert not world.anna.knows("south")


def test_a_move_tells_each_side_only_who_left_or_arrived(world):
    told = world.north.do("join_party", characters=["ned"], to="s")
    assert told.text == "Ned joins South."
    assert [texts(each)[-1] for each in (world.anna, world.ben, world.cleo)] == ["Ned leaves.", *["Ned arrives."] * 2]
    assert told.position not in [entry.position for entry in world.dev.log()]
    assert not world.anna.knows("south")
    assert not world.cleo.knows("north")


def test_a_game_masters_command_takes_place_with_whatever_it_names(world):
    assert world.south.send(wounded("nia", 2)).party == "n"
    assert world.anna.character("nia")["hp"]["current"] == 10
    world.south.is_refused("refused", "wound_several", characters=["nia", "sol"], amount=1)
    world.north.send(gear("rope", "nia"))
    world.south.is_refused("refused", "move_item", item="rope", owner="sol")
    world.cleo.is_refused("not_found", "heal", character="nia", amount=1)


def test_an_id_is_unique_in_the_world_and_a_name_within_a_party(world):
    world.north.send(stranger("orc", count=2))
    world.south.is_refused("refused", "create_character", id="nia", name="Another", hp=1)
    ids = world.south.send(stranger("orc", count=2)).outcome["ids"]
    assert [world.south.character(id)["name"] for id in ids] == ["Orc 1", "Orc 2"]
    world.north.do("join_party", characters=["orc-1"], to="s")
    assert (texts(world.anna)[-1], texts(world.cleo)[-1]) == ("Orc 1 leaves.", "Orc 3 arrives.")
    # An undo folds the move afresh, and with it the names in its sentences.
    world.do("undo", position=world.north.send(note()).position - 3, cascade=True)
    assert not world.anna.knows("orc 3")


def test_gear_goes_with_its_owner_and_some_of_the_stash_and_purse_can(table):
    table.given(hero("nia"), hero("tam"), gear("bow", "nia"))
    table.do("add_loot", id="crown", name="Crown", kind="gear")
    table.do("add_loot", id="tent", name="Tent", kind="gear")
    table.do("set_resource", resource="Gold", current=70)
    table.is_refused("refused", "form_party", name="North", characters=["nia"], resources={"gold": 71})
    table.is_refused("refused", "form_party", name="North", items=["bow"])
    table.do("form_party", id="n", name="North", characters=["nia"], items=["tent"], resources={"gold": 30})
    here, there = table.state(), table.at("n").state()
    assert (list(here["items"]), here["party"]["resources"]) == (["crown"], {"Gold": {"current": 40}})
    assert (list(there["items"]), there["party"]["resources"]) == (["bow", "tent"], {"Gold": {"current": 30}})
    assert texts(table.display)[-1] == "Nia leaves. Taken along: 30 Gold and Tent."


def test_a_merge_adds_up_purses_and_keeps_clocks_goals_and_the_stash(world):
    for gm, gold in ((world.north, 70), (world.south, 5)):
        gm.do("set_resource", resource="gold", current=gold)
        gm.do("set_resource", resource="Alarm", max=4, track=True)
    world.north.do("add_goal", id="tomb", title="Find the tomb")
    world.north.do("add_loot", id="crown", name="Crown", kind="gear")
    world.do("merge_party", party="n", into="s")
    state = world.cleo.state()
    assert {name: each["current"] for name, each in state["party"]["resources"].items()} == {
        "gold": 75,
        "Alarm": 0,
        "Alarm 2": 0,
    }
    assert (list(state["goals"]), list(state["items"])) == (["tomb"], ["crown"])
    assert world.north.state()["party"]["id"] == "s"
    world.south.do("undo")
    assert world.north.state()["party"]["resources"]["gold"] == {"current": 70}


def test_merging_is_refused_for_the_first_party_and_during_play(world):
    world.is_refused("refused", "merge_party", party="main", into="n")
    world.is_refused("not_found", "merge_party", party="west", into="n")
    world.north.do("start_session")
    world.is_refused("refused", "merge_party", party="n", into="main")
    world.do("merge_party", party="n", into="main", wrap_up=True)
    assert [(each.number, each.open) for each in world.sessions()] == [(1, False)]
    world.is_refused("refused", "form_party", id="n", name="Again")


def test_there_can_be_fifty_parties(table):
    for number in range(1, limits.PARTIES):
        table.do("form_party", name=f"Party {number}")
    assert "50 parties" in table.is_refused("refused", "form_party", name="One more").detail


def test_journeys_at_the_same_time_dont_add_up_and_no_undo_moves_anothers_date(world):
    journey = world.north.do("pass_time", days=6)
    world.south.do("pass_time", days=2)
    world.north.do("join_party", characters=["ned"], to="s")
    assert [each.state()["date"]["day"] for each in (world.anna, world.cleo, world.dev)] == [7, 7, 1]
    world.north.do("undo", position=journey.position)
    assert [each.state()["date"]["day"] for each in (world.anna, world.cleo)] == [1, 7]


def test_a_foe_who_is_moved_leaves_the_date_alone(world):
    world.north.send(lurker("wolf"))
    world.north.do("pass_time", days=6)
    before = len(world.cleo.heard)
    world.north.do("join_party", characters=["wolf"], to="s")
    assert (world.cleo.state()["date"]["day"], len(world.cleo.heard)) == (1, before)


def test_a_later_date_is_set_for_one_party_and_a_new_calendar_for_all(world):
    world.north.do("set_calendar", year=1, month=1, day=29)
    assert world.cleo.state()["date"]["day"] == 1
    world.south.do("set_calendar", months=[{"name": "Frost", "days": 20}], year=3, month=1, day=17)
    assert (texts(world.anna)[-1], world.anna.state()["date"]["day"]) == ("The calendar is changed.", 20)
    assert not world.anna.knows("17 Frost")


def test_a_coming_event_falls_due_for_each_party_as_it_reaches_it(world):
    world.do("schedule_event", id="fair", title="The fair", in_days=3, secret=False)
    world.north.do("pass_time", days=4)
    assert [each.state()["coming_events"]["fair"]["days_away"] for each in (world.anna, world.cleo)] == [-1, 3]
    world.north.do("close_event", event="fair")
    world.north.is_refused("refused", "close_event", event="fair")
    assert [list(each.state()["coming_events"]) for each in (world.north, world.cleo)] == [[], ["fair"]]
    world.south.do("close_event", event="fair")
    world.do("close_event", event="fair")
    world.is_refused("not_found", "close_event", event="fair")


def test_a_split_in_mid_fight_carries_it_on_in_both_halves_and_a_merge_joins_them(table):
    table.given(hero("nia"), hero("tam"), stranger("orc"), stranger("wolf"))
    table.do("start_session", title="The ford")
    fight(table, nia=20, orc=15, tam=10, wolf=5)
    table.do("next_turn")
    table.do("form_party", id="n", name="North", characters=["nia", "orc"], with_session=True)
    north = table.at("n")
    assert [(each["order"], each["turn"]) for each in (table.state()["encounter"], north.state()["encounter"])] == [
        (["tam", "wolf"], "tam"),
        (["nia", "orc"], "orc"),
    ]
    assert north.state()["session"] == {"number": 2, "title": "The ford", "open": True}
    north.send(note("They cross the bridge."))
    table.do("merge_party", party="n", into="main", wrap_up=True)
    assert (table.state()["encounter"]["order"], table.state()["encounter"]["turn"]) == (
        ["nia", "orc", "tam", "wolf"],
        "tam",
    )
    assert "They cross the bridge." in table.recap(1, secrets=True)
    assert "bridge" not in table.recap(1) + table.display.recap(1)


def test_heroes_who_walk_in_on_a_fight_roll_into_it(world):
    world.send(stranger("orc"))
    fight(world, tam=10, orc=5)
    world.do("merge_party", party="s", into="main", wrap_up=True)
    assert set(world.state()["encounter"]["order"]) == {"tam", "orc", "sol"}


def test_the_latest_action_and_seen_count_only_the_party_at_hand(world):
    north = world.north.send(wounded("nia", 5))
    world.anna.send(note("Mine."))
    world.south.send(wounded("sol", 3))
    world.anna.do("undo")
    seen = world.position
    world.south.send(note())
    assert world.north.do("undo", seen=seen).outcome == {"undone": [north.position]}
    world.south.is_refused("refused", "redo")
    world.north.do("redo")
    world.north.do("undo", after=north.position - 1)
    assert (world.anna.character("nia")["hp"]["current"], world.cleo.character("sol")["hp"]["current"]) == (12, 9)
    assert [entry.kind for entry in world.cleo.log(after=north.position)] == ["wound", "note"]


def test_undoing_a_game_session_leaves_the_one_beside_it(world):
    world.north.do("start_session")
    world.south.do("start_session")
    world.north.send(wounded("nia", 5))
    world.south.send(wounded("sol", 3))
    world.do("undo", session=1)
    assert (world.anna.character("nia")["hp"]["current"], world.cleo.character("sol")["hp"]["current"]) == (12, 9)
    assert [each.number for each in world.sessions()] == [2]


def test_play_in_a_party_rests_on_it_and_a_change_of_rules_doesnt(table):
    table.send(hero("nia"))
    split = table.do("form_party", id="n", name="North", characters=["nia"])
    north, anna = table.at("n"), table.invite("Anna", characters=["nia"])
    rolled = anna.do("roll", expression="1d20 # zzyx")
    north.do("define_rest", name="nap", hours=1)
    assert north.is_refused("has_dependents", "undo", position=split.position).extra["dependents"] == [rolled.position]
    north.do("undo", position=split.position, cascade=True)
    assert "nap" in north.state()["house"]["rests"]
    assert ("parties" in north.state(), list(anna.state()["characters"])) == (False, ["nia"])
    assert not table.display.knows("zzyx")
    table.do("redo")
    assert anna.state()["party"]["id"] == "n"


def test_an_entry_rests_on_its_characters_being_with_its_party(world):
    move = world.north.do("join_party", characters=["ned"], to="s")
    wound = world.south.send(wounded("ned"))
    world.south.send(note("Zzyx, says Sol."))
    assert world.north.is_refused("has_dependents", "undo", position=move.position).extra["dependents"] == [
        wound.position
    ]
    world.north.do("undo", position=move.position, cascade=True)
    assert not [text for text in texts(world.ben) if "Zzyx" in text]


def test_each_party_is_told_of_an_undo_only_for_what_it_saw(world):
    creation = world.north.send(stranger("orc"))
    world.north.send(wounded("orc"))
    world.north.do("join_party", characters=["orc"], to="s")
    before = world.dev.log()
    world.north.do("undo", position=creation.position, cascade=True)
    assert [texts(each)[-1] for each in (world.anna, world.cleo)] == ["n undoes 3 actions.", "n undoes an action."]
    assert world.dev.log() == before


def test_what_is_bound_in_an_arrow_stays_bound_across_parties(table):
    table.given(hero("nia", qort=6, magic_user=True), hero("tam"), arrow("a1", "nia"), enchanted("a1"))
    table.do("move_item", item="a1", owner="tam")
    table.do("form_party", id="n", name="North", characters=["tam"])
    assert table.character("nia")["qort"]["bound"] == 2
    table.do("destroy_item", item="a1")
    assert table.character("nia")["qort"]["bound"] == 0
