"""Several parties in one world: what each has, what goes along with a move, and what an undo touches."""

import pytest

from campaign import limits
from campaign.archive.media import storing
from events.store.database import in_turns
from tests.games.embers import EMBERS, act, embers, give, hp
from tests.properties import reachable
from tests.properties.stage import AUDIO, SOUND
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
    world.do("start_session")
    world.do("merge_party", party="n", into="main", wrap_up=True)
    assert [(each.number, each.open) for each in world.sessions()] == [(1, False), (2, True)]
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


def test_nobody_retires_with_qort_bound_in_another_party(table):
    table.given(hero("nia", qort=6, magic_user=True), hero("tam"), arrow("a1", "nia"), enchanted("a1"))
    table.do("move_item", item="a1", owner="tam")
    table.do("form_party", name="North", characters=["tam"])
    assert "300-grain arrow" in table.is_refused("refused", "retire", characters=["nia"]).detail


def test_a_merge_rests_on_whom_it_names_and_on_their_names_being_free(world):
    world.send(stranger("orc"))
    world.north.send(stranger("twin", name="Orc"))
    gone = world.north.do("retire", characters=["twin"])
    move = world.do("join_party", characters=["tam"], to="n")
    merge = world.do("merge_party", party="n", into="main")
    for earlier in (gone, move):
        refusal = world.is_refused("has_dependents", "undo", position=earlier.position)
        assert refusal.extra["dependents"] == [merge.position]


def test_a_player_cant_undo_what_another_party_has_built_on(world):
    world.anna.do("write_page", id="map", title="A map", text="Ice.")
    world.anna.do("open_page", page="map")
    world.anna.do("share_page", page="map", everyone=True)
    world.cleo.do("write_page", id="map", title="A map", text="Ice, and sand.")
    world.anna.is_refused("forbidden", "undo", cascade=True)


def test_a_split_cant_come_back_beneath_a_change_to_the_world(table):
    table.send(hero("nia"))
    table.do("form_party", name="North", characters=["nia"])
    undo, rule = table.do("undo"), table.do("define_rest", name="nap", hours=1)
    table.send(note())
    assert table.is_refused("refused", "redo", position=undo.position).extra["conflicts"] == [rule.position]
    table.do("undo", position=rule.position)
    table.do("redo", position=undo.position)


@pytest.fixture
def burning(database):
    """A game with effects, in which the north is a day ahead."""
    gm = embers(database)
    hasted = {"add": {"max_hp": 5}, "on": {"ended": "burn"}}
    haste = {"sustained_by": "focused", "results": [{"name": "granted", "condition": "hasted"}]}
    more = {
        "conditions": {"hasted": hasted},
        "actions": {"haste": haste},
        "resources": {"wind": {"max": 1, "refills": "round"}},
    }
    gm.do("set_game", game=EMBERS | {part: EMBERS[part] | more[part] for part in more})
    gm.do("set_calendar", preset="gregorian", year=1, month=1, day=1)
    gm.do("form_party", id="n", name="North")
    gm.north = gm.invite("North", "gm", in_party="n")
    gm.wall = gm.invite("Wall", "viewer", in_party="n")
    gm.north.do("pass_time", days=1)
    yield gm
    reachable.check(gm)


@pytest.mark.parametrize("leaver", ["sela", "odo"])
def test_a_condition_that_ends_by_a_parting_ends_in_full_on_either_side(burning, leaver):
    act(burning, "sela", "haste", "odo")
    before = burning.state()
    burning.do("join_party", characters=[leaver], to="n")
    with_odo, without = (burning.wall, burning.display)[:: 1 if leaver == "odo" else -1]
    assert with_odo.character("odo")["hp"] == {"current": 27, "max": 30}
    assert texts(with_odo)[-1].count("Odo is no longer hasted") == 1
    assert "Odo" not in texts(without)[-1].replace("Odo leaves", "")
    burning.do("undo")
    assert burning.state() == before


def test_a_table_is_told_of_a_condition_that_goes_with_someone_hidden(burning):
    burning.given(lurker("witch"), {"type": "add_loot", "id": "tent", "name": "Tent", "kind": "gear"})
    act(burning, "witch", "bless", "odo")
    burning.do("join_party", characters=["witch"], to="n", items=["tent"])
    assert texts(burning.anna)[-1] == "Taken along: Tent. Odo is no longer blessed."
    assert (list(burning.wall.state()["items"]), burning.anna.knows("witch")) == (["tent"], False)


def test_what_wears_off_on_the_way_is_told_only_to_those_who_travel(burning):
    player = burning.invite("Odo's", characters=["odo"])
    give(burning, "odo", "hasted", minutes=5)
    burning.do("join_party", characters=["odo"], to="n")
    assert texts(burning.display)[-1] == "Odo leaves."
    assert texts(player)[-1].startswith("Odo arrives. Odo is no longer hasted. ")
    arrival = burning.wall.log()[-1]
    assert (arrival.text, [each["type"] for each in arrival.events]) == ("Odo arrives.", ["characters_arrived"])
    assert burning.wall.character("odo")["hp"] == {"current": 27, "max": 30}


@pytest.mark.parametrize(
    "move",
    [
        {"type": "join_party", "characters": ["nia"], "to": "main"},
        {"type": "merge_party", "party": "n", "into": "main"},
    ],
)
def test_arrivals_dont_learn_what_wore_off_those_who_waited_for_them(burning, move):
    burning.north.send(hero("nia"))
    player = burning.invite("Nia's", characters=["nia"])
    burning.do("start_session")
    give(burning, "odo", "hasted", minutes=5)
    burning.send(move)
    assert "Odo is no longer hasted" in texts(burning.display)[-1]
    arrival = player.log()[-1]
    assert arrival.text == "Nia arrives. Time has passed meanwhile."
    assert [each["type"] for each in arrival.events] == ["time_passed", "characters_arrived"]
    assert (player.log(search="hasted"), "hasted" in player.recap()) == ([], False)


def test_a_player_with_a_hero_on_each_side_of_a_meeting_hears_both(burning):
    burning.north.send(hero("nia"))
    player = burning.invite("Both", characters=["nia", "odo"])
    give(burning, "odo", "hasted", minutes=5)
    fight(burning.north, nia=20)
    burning.do("join_party", characters=["nia"], to="main")
    assert "Odo is no longer hasted" in texts(player)[-1]


def test_whoever_loses_their_turn_to_another_fight_is_told(world):
    fight(world, tam=10)
    fight(world.north, nia=20, ned=5)
    world.do("merge_party", party="n", into="main", wrap_up=True)
    assert texts(world.anna)[-1] == "Nia and Ned arrive. Nia's turn is cut short."
    assert texts(world.dev)[-1] == "Nia and Ned arrive."


def test_time_that_a_move_adds_is_too_late_for_reactions_only_where_it_passes(burning):
    burning.do("pass_time", days=5)
    burning.north.given(hero("nia"), stranger("imp"))
    here, there = act(burning, "orc", "sword", "sela", roll=[12]), act(burning, "imp", "sword", "nia", roll=[12])
    assert "reactions" in burning.wall.state()
    burning.do("join_party", characters=["odo"], to="n")
    assert ("reactions" in burning.anna.state(), "reactions" in burning.wall.state()) == (True, False)
    burning.is_refused("refused", "react", character="nia", action="parry", position=there.position)
    burning.do("react", character="sela", action="parry", position=here.position)


def test_a_merge_in_mid_fight_gives_back_nothing_that_lasts_an_encounter(burning):
    burning.north.given(hero("nia"), stranger("imp"))
    fight(burning.north, nia=9, imp=8)
    fight(burning, sela=20, orc=15)
    burning.do("spend", character="sela", resource="wind")
    burning.do("merge_party", party="n", into="main", wrap_up=True)
    assert burning.character("sela")["resources"]["wind"]["current"] == 0


def test_a_leaver_passes_the_turn_and_each_side_hears_what_that_sets_off_once(burning):
    fight(burning, sela=20, odo=15, orc=10)
    give(burning, "odo", "burning")
    give(burning, "odo", "prone", until="turn_start")
    burning.north.do("join_party", characters=["sela"], to="n")
    assert (texts(burning.display)[-1].count("no longer prone"), hp(burning, "odo")) == (1, 27)
    assert texts(burning.wall)[-1] == "Sela arrives."


def test_an_ask_goes_along_and_a_reaction_doesnt(burning):
    blow = act(burning, "orc", "sword", "sela", roll=[12])
    burning.do("ask", characters=["sela"], action="blast")
    burning.do("join_party", characters=["sela"], to="n")
    burning.anna.is_refused("refused", "react", character="sela", action="parry", position=blow.position)
    assert burning.anna.do("answer", character="sela").party == "n"
    before = len(texts(burning.wall))
    burning.do("retarget", position=blow.position, target="odo", cascade=True)
    assert (hp(burning, "odo") < 30, len(texts(burning.wall))) == (True, before)


@pytest.mark.parametrize("leaver", ["orc", "odo"])
def test_it_is_too_late_to_react_once_anyone_in_the_action_has_left(burning, leaver):
    blow = act(burning, "orc", "sword", "sela", "odo")
    burning.do("join_party", characters=[leaver], to="n")
    burning.anna.is_refused("refused", "react", character="sela", action="parry", position=blow.position)


def test_fighters_from_two_parties_keep_all_their_turns_and_an_awaited_one_is_let_go(world):
    world.north.send(stranger("orc"))
    world.south.send(stranger("boar"))
    rolls = [{"character": "orc", "initiative": "12", "turns": 2}, {"character": "nia", "initiative": "15"}]
    world.north.do("start_encounter", participants=rolls)
    world.south.do("start_encounter", participants=[{"character": "boar"}, {"character": "sol"}], players_roll=True)
    world.do("form_party", id="w", name="West", characters=["nia", "sol", "orc"])
    assert sorted(world.anna.state()["encounter"]["order"]) == ["nia", "orc", "orc"]
    assert world.south.state()["encounter"]["order"] == ["boar"]
    assert (texts(world.ben)[-1].startswith("Nia and Orc leave."), world.ben.knows("boar")) == (True, False)


def test_hidden_namesakes_give_way_and_are_counted_by_nobody(world):
    world.north.given(lurker("spy", name="Orc"), stranger("wolf"))
    world.south.given(stranger("orc"), lurker("shade", name="Wolf"))
    world.do("join_party", characters=["spy", "wolf"], to="s")
    assert [texts(each)[-1] for each in (world.anna, world.cleo)] == ["Wolf leaves.", "Wolf arrives."]
    assert [world.south.character(id)["name"] for id in ("spy", "shade")] == ["Orc 2", "Wolf 2"]
    assert not (world.cleo.knows("spy") or world.anna.knows("spy") or world.cleo.knows("shade"))


def test_a_new_game_reaches_the_sheets_of_every_party(burning):
    burning.north.send(hero("nia"))
    give(burning, "nia", "hasted")
    burning.do("set_game", game=EMBERS)
    assert burning.wall.character("nia")["hp"]["max"] == 12
    assert not burning.anna.knows("nia")


def test_an_import_leaves_another_partys_namesake_alone(world):
    world.south.do("import_roster", rows=[{"id": "nia", "name": "Nia", "hp": 40}], party=True)
    world.south.do("import_character", file='{"format": "campaign character 1", "id": "ned", "name": "Ned", "hp": 8}')
    assert [each["hp"]["max"] for each in world.anna.state()["characters"].values()] == [12, 12]
    assert [each["name"] for each in world.cleo.state()["characters"].values()] == ["Sol", "Nia", "Ned"]


def test_a_track_that_is_removed_is_missed_only_where_it_was_playing(world):
    in_turns(world.database, storing(world.campaign, AUDIO, [SOUND]))
    world.do("add_track", id="drums", name="Drums", audio=AUDIO.id, seconds=3)
    for gm in (world.north, world.south):
        gm.do("play_music", track="drums")
    before = len(world.dev.heard)
    world.north.do("remove_track", track="drums")
    assert [texts(each)[-1] for each in (world.anna, world.cleo)] == ["A track stops playing."] * 2
    assert len(world.dev.heard) == before


def test_an_undone_initiative_leaves_its_dice_in_view_and_nothing_of_a_plain_number(world):
    fight(world, tam=10)
    move = world.do("join_party", characters=["nia", "ned"], to="main")
    world.do("join_encounter", character="nia", initiative="17")
    world.do("join_encounter", character="ned", initiative="1d20", dice=[4])
    world.do("undo", position=move.position, cascade=True)
    assert texts(world.dev, kind="join_encounter") == ["1d20 initiative: [4] = 4."]


def test_the_evening_goes_on_when_a_party_in_play_joins_one_that_had_stopped(world):
    world.north.do("start_session", title="The ford")
    world.do("merge_party", party="n", into="main", wrap_up=True)
    assert world.anna.state()["session"] == {"number": 2, "title": "The ford", "open": True}
    assert texts(world.dev)[-1] == "Nia and Ned arrive. Game session 2 begins."
    assert "Meanwhile, in game session 1: North" in world.recap(2, secrets=True)
    world.do("undo")
    world.do("merge_party", party="s", into="main", wrap_up=True)
    assert [(each.number, each.open) for each in world.sessions()] == [(1, True)]


def test_all_that_is_taken_along_is_one_list(world):
    world.do("set_resource", resource="gp", current=70)
    world.do("add_loot", name="Crown", kind="gear")
    world.do("add_loot", name="Torch", kind="gear", count=3)
    world.do("join_party", characters=["tam"], to="s", items=list(world.state()["items"]), resources={"gp": 30})
    assert texts(world.cleo)[-1] == "Tam arrives. Brought along: 30 gp, Crown and Torch ×3."


def test_a_coming_event_still_falls_due_for_a_party_that_takes_in_one_that_has_had_it(world):
    world.do("schedule_event", id="fair", title="The fair", in_days=3, secret=False)
    world.north.do("pass_time", days=4)
    world.north.do("close_event", event="fair")
    world.do("merge_party", party="n", into="main")
    assert world.dev.state()["coming_events"]["fair"]["days_away"] == -1
    world.do("close_event", event="fair")
    assert texts(world.dev)[-1] == "The day has come: The fair."
    world.do("merge_party", party="s", into="main")
    world.is_refused("not_found", "close_event", event="fair")


def test_a_recap_tells_of_a_reunion_in_mid_fight_in_both_halves(table):
    table.given(hero("nia"), hero("tam"), stranger("orc"), stranger("wolf"))
    table.do("start_session")
    fight(table, nia=20, orc=15, tam=10, wolf=5)
    table.do("form_party", id="n", name="North", characters=["nia", "orc"], with_session=True)
    table.do("merge_party", party="n", into="main", wrap_up=True)
    table.do("undo")
    table.do("redo")
    here, there = table.recap(1, secrets=True).split("# Meanwhile")
    assert "North merges into Main party" in here
    assert "still going on in round 1, when they come together with the others.\n\nNorth merges into" in there
    assert "is over" not in here + there + table.recap(2)


def test_a_move_in_mid_fight_follows_its_passage_even_as_the_first_thing_that_a_seat_saw(world):
    world.send(stranger("orc"))
    fight(world, tam=10, orc=5)
    world.do("start_session")
    world.do("join_party", characters=["sol"], to="main")
    world.do("end_session")
    plain = world.cleo.recap()
    assert plain.index("Tam meets Orc") < plain.index("Sol arrives")
