"""You know what you were there for: the log, past states, pages and all that is made of them."""

import pytest

from campaign.commands.undo import Redo, Undo
from campaign.history import indexing
from campaign.history.dates import world_days
from campaign.history.memorial import memorial
from campaign.history.preview import preview
from campaign.history.showings import showings
from campaign.history.why import value_history
from campaign.problems import NotFound
from campaign.server.endpoint import endpoints
from campaign.wire.history import MemorialQuery, WhyQuery
from campaign.wire.query import C
from campaign.wire.world import PagesQuery
from campaign.world.knowledge import known_by
from campaign.world.search import list_pages
from events.store.postings import SEGMENT
from projections.world import Page
from tests.support.cast import gear, hero, note, stranger, wounded
from tests.support.parties import split_in_three, texts
from tests.support.world import page, reading


@pytest.fixture
def table(table):
    return split_in_three(table)


def notes(chair, **query):
    return texts(chair, kind="note", **query)


def pages(chair):
    return {id for id, page in chair.table.loaded.state[Page].items() if page.is_read_by(chair.seat)}


def why(chair, path):
    found = chair.look_back(value_history, chair.seat, WhyQuery(path))
    return [(each.before, each.after) for each in found.changes]


def test_a_player_reads_each_party_from_while_their_character_was_with_it(table):
    table.north.send(note("North, before."))
    table.south.send(note("South, before."))
    table.north.do("join_party", characters=["ned"], to="s")
    table.north.send(note("North, after."))
    table.south.send(note("South, after."))
    assert notes(table.ben) == ["North, before.", "South, after."]
    assert notes(table.invite("Wall", "viewer", in_party="s")) == ["South, before.", "South, after."]
    assert notes(table.north, here=True) == ["North, before.", "North, after."]
    assert len(notes(table.north)) == 4


def test_a_new_character_reads_their_first_party_from_its_start(table):
    table.south.send(note("Long ago."))
    table.south.send(hero("pip"))
    assert notes(table.invite("Pia", characters=["pip"])) == ["Long ago."]


def test_a_player_of_two_hears_both_parties_and_can_look_at_either(table):
    both = table.invite("Both", characters=["nia", "sol"])
    table.south.send(note("South."))
    assert (notes(both), both.state()["party"]["id"], both.at("s").state()["party"]["id"]) == (["South."], "n", "s")
    table.south.do("retire", characters=["sol"])
    table.south.send(note("Once Sol has gone."))
    assert notes(both) == ["South."]
    assert notes(table.cleo) == ["South.", "Once Sol has gone."]


def test_whoever_is_brought_back_elsewhere_knows_that_party_only_from_then(table):
    table.south.do("retire", characters=["sol"])
    table.north.send(note("Before."))
    table.north.do("bring_back", character="sol")
    table.north.send(note("After."))
    assert (notes(table.cleo), table.cleo.state()["party"]["id"]) == (["After."], "n")


def test_a_whisper_finds_a_seat_in_any_party_and_so_does_its_undo(table):
    first = table.north.send(note("For the table."))
    table.north.send(note("Psst.", to=["Cleo"]))
    assert notes(table.cleo) == ["Psst."]
    table.north.do("undo", after=first.position - 1)
    assert [texts(each)[-1] for each in (table.anna, table.cleo)] == ["n undoes an action."] * 2


def test_a_change_of_rules_is_everyones(table):
    told = table.north.do("define_rest", name="nap", hours=1)
    assert table.cleo.log()[-1].text == told.text
    assert (table.cleo.log()[-1].party, told.everyone) == ("main", True)


def test_a_past_state_shows_the_party_that_the_seat_was_with(table):
    table.north.send(wounded("nia", 2))
    before = table.south.send(stranger("boar")).position
    move = table.north.do("join_party", characters=["ned"], to="s").position
    assert [table.ben.state(at)["party"].get("id") for at in (2, before, move)] == [None, "n", "s"]
    table.send(wounded("tam", 7))
    table.south.send(hero("pip"))
    assert table.invite("Pia", characters=["pip"]).state(7)["characters"].keys() == {"nia", "ned", "sol", "tam"}


@pytest.mark.parametrize("is_indexed", [False, True])
def test_search_and_why_follow_the_seat(table, is_indexed):
    table.north.send(wounded("ned", 2))
    table.north.do("set_resource", resource="gold", current=70)
    table.south.do("set_resource", resource="gold", current=3)
    table.south.do("set_resource", resource="gold", current=5)
    table.south.send(note("A lantern, early."))
    table.north.do("join_party", characters=["ned"], to="s")
    table.north.do("set_resource", resource="gold", current=99)
    table.south.send(wounded("ned", 1))
    table.south.send(note("A lantern, late."))
    table.north.send(note("A lantern, whispered.", to=["Ben"]))
    if is_indexed:
        table.chairs[1:] = []
        while table.position < SEGMENT:
            table.send(note())
        while indexing.fill_some(table.database, table.campaign):
            pass
    assert texts(table.ben, search="lantern") == ["A lantern, late.", "A lantern, whispered."]
    assert "Ned joins the party." in texts(table.ben)
    assert why(table.ben, "party.resources.gold.current") == [(None, 70), (70, 5)]
    assert why(table.ben, "characters.ned.hp.current") == [(None, 12), (12, 10), (10, 9)]
    assert why(table, "characters.ned.hp.current") == [(None, 12), (12, 10), (10, 9)]
    assert why(table.anna, "characters.ned.hp.current") == [(None, 12), (12, 10), (10, None)]


def test_game_sessions_deaths_and_dates_are_their_partys(table):
    table.north.do("start_session", title="Zzyx")
    table.south.do("start_session")
    table.south.do("pass_time", days=2)
    table.south.send(note("Before Ned came."))
    table.north.do("declare_death", character="nia")
    move = table.north.do("join_party", characters=["ned"], to="s")
    table.south.send(note("After Ned came."))
    assert [(each.number, each.open) for each in table.ben.sessions()] == [(1, False), (2, True)]
    assert [each.first for each in table.ben.sessions()][1] == move.position
    assert ("Before Ned" in table.ben.recap(), "After Ned" in table.ben.recap()) == (False, True)
    with pytest.raises(NotFound):
        table.cleo.recap(1)
    fallen = [table.read(memorial, each.seat, MemorialQuery()) for each in (table.ben, table.cleo)]
    assert [[(it.name, it.session) for it in each] for each in fallen] == [[("Nia", 1)], []]
    assert [day.date for day in table.read(world_days, table.anna.seat).days] == ["1 Thaw 1"]
    assert [day.date for day in table.read(world_days, table.ben.seat).days] == ["1 Thaw 1", "3 Thaw 1"]


def test_each_entry_has_its_own_partys_date(table):
    table.north.do("pass_time", days=6)
    far, near = table.north.send(note("In the snow.")), table.send(note("In town."))
    table.do("merge_party", party="n", into="main")
    table.south.do("pass_time", days=1)
    for_all = table.do("rename_campaign", name="Thaw")
    gms = table.read(world_days, table.seat)
    assert [gms.of_entry(each.position, each.party) for each in (far, near)] == ["7 Thaw 1", "1 Thaw 1"]
    southern = table.read(world_days, table.cleo.seat)
    assert southern.of_entry(for_all.position, table.cleo.log()[-1].party) == "2 Thaw 1"
    assert "7 Thaw" not in repr(southern)


def test_a_preview_names_whoever_would_move_out_of_a_fight(table):
    rolls = [{"character": id, "initiative": total} for id, total in (("nia", "9"), ("ned", "5"))]
    table.north.do("start_encounter", participants=rolls)
    move = table.do("join_party", characters=["ned"], to="s")
    undo = Undo(position=move.position)
    shown = table.look_back(lambda past: preview(past, undo.plan(past), table.seat))
    assert "North: Encounter, Ned's initiative: none → 5" in [each.text for each in shown.changes]
    redo = Redo(position=table.do("undo", position=move.position).position)
    shown = table.look_back(lambda past: preview(past, redo.plan(past), table.seat))
    assert "North: Encounter, Ned's initiative: 5 → none" in [each.text for each in shown.changes]


def test_knowledge_of_a_page_travels_with_a_character_until_they_share_it(table):
    table.north.do("write_page", id="tomb", title="Zzyxtomb", text="Under the ice.", hidden=False)
    table.north.do("join_party", characters=["ned"], to="s")
    table.do("write_page", id="tomb", title="Zzyxtomb", text="Under the snow.")
    assert [pages(each) for each in (table.anna, table.ben, table.cleo)] == [{"tomb"}, {"tomb"}, set()]
    assert texts(table.ben)[-1] == "Game master rewrites a page: Zzyxtomb."
    assert not table.cleo.knows("zzyx")
    table.cleo.is_refused("not_found", "share_page", page="tomb")
    shared = table.ben.do("share_page", page="tomb")
    table.ben.is_refused("refused", "share_page", page="tomb")
    assert (pages(table.cleo), pages(table.dev)) == ({"tomb"}, set())
    assert [(each.party, each.names) for each in known_by(table.loaded.state, "tomb", {})] == [
        ("North", ["Nia", "Ned"]),
        ("South", ["Sol", "Ned"]),
    ]
    table.south.do("undo", position=shared.position)
    assert pages(table.cleo) == set()
    table.anna.do("share_page", page="tomb", everyone=True)
    assert (pages(table.dev), texts(table.dev)[-1]) == ({"tomb"}, "Anna posts a page for everyone: Zzyxtomb.")


def test_a_players_open_page_is_news_to_their_companions_alone(table):
    written = table.anna.do("write_page", id="map", title="Zzyxmap", text="North.")
    assert (written.secret, texts(table.ben)[-1]) == (False, "Anna writes a page: Zzyxmap.")
    table.anna.do("write_page", id="map", title="Zzyxmap", text="Further north.")
    assert texts(table.anna)[-1] == texts(table.ben)[-1] == "Anna rewrites a page: Zzyxmap."
    assert "Zzyxmap" not in " ".join(texts(table.cleo))


def test_showing_a_page_reveals_it_to_whoever_has_come_since(table):
    table.south.do("write_page", id="inn", title="The inn", text="Warm.", hidden=False)
    table.north.do("join_party", characters=["ned"], to="s")
    assert pages(table.ben) == set()
    table.south.do("show", page="inn")
    assert (pages(table.ben), pages(table.anna)) == ({"inn"}, set())


def test_a_page_that_travels_doesnt_name_another_partys_goal(table):
    table.north.do("add_goal", id="kill-the-duke", title="A plot")
    table.north.do("write_page", id="duke", title="The duke", text="Tall.", goal="kill-the-duke")
    table.north.do("reveal_page", page="duke", everyone=True)
    table.north.do("open_page", page="duke")
    assert [page(each, "duke").goal for each in (table.anna, table.cleo, table.south)] == [
        "kill-the-duke",
        None,
        "kill-the-duke",
    ]
    assert reading(table.cleo, list_pages, PagesQuery(goal="kill-the-duke")).pages == []
    rewrite = {"id": "duke", "title": "The duke", "text": "Short."}
    table.cleo.is_refused("not_found", "write_page", **rewrite, goal="kill-the-duke")
    table.cleo.do("write_page", **rewrite, detach=True)
    assert page(table.anna, "duke").goal == "kill-the-duke"


def test_whoever_comes_back_doesnt_find_up_what_was_put_away_meanwhile(table):
    table.north.do("write_page", id="inn", title="The inn", text="Warm.")
    table.north.do("show", page="inn")
    table.do("join_party", characters=["ned"], to="s")
    table.north.do("stop_showing")
    table.do("join_party", characters=["ned"], to="n")
    assert table.read(lambda log: list(showings(log, table.ben.seat, set(), table.position))) == []


def test_whoever_has_moved_on_starts_afresh_when_what_they_saw_is_undone(table):
    said = table.north.send(note())
    table.do("join_party", characters=["ned"], to="s")
    table.ben.heard, table.cleo.heard = [], []
    table.north.do("undo", position=said.position)
    assert [[frame["type"] for frame in each.heard] for each in (table.ben, table.cleo)] == [["entry", "state"], []]


@pytest.mark.parametrize(
    ("command", "words"),
    [({"type": "undo"}, "Game master undoes an action."), ({"type": "retarget", "target": "tam"}, "takes that back.")],
)
def test_an_undo_is_told_to_whoever_saw_the_entry_wherever_they_have_gone(table, command, words):
    table.do("join_party", characters=["nia"], to="main")
    wound = table.send(wounded("nia", 5))
    table.do("join_party", characters=["nia"], to="s")
    latest = table.south.send(note())
    revised = table.send(command | {"position": wound.position})
    [told] = table.anna.log(after=latest.position)
    assert (told.text.endswith(words), told.outcome) == (True, {"undone": [wound.position]})
    assert table.south.log(here=True)[-1].position == revised.position
    assert [each.log(after=latest.position) for each in (table.cleo, table.ben)] == [[], []]
    assert table.north.log(here=True, after=latest.position) == []
    assert table.south.do("undo").outcome == {"undone": [latest.position]}


def test_an_undo_and_a_redo_are_told_to_those_of_a_party_that_has_merged(table):
    wound = table.north.send(wounded("nia", 5))
    merge = table.do("merge_party", party="n", into="s")
    table.do("undo", position=wound.position)
    table.south.do("redo")
    assert texts(table.ben, after=merge.position) == ["Game master undoes an action.", "s redoes an action."]
    assert texts(table.cleo, after=merge.position) == []


def test_a_page_is_rewritten_for_its_readers_once_the_split_that_made_them_is_undone(table):
    table.do("write_page", id="inn", title="The inn", text="Warm.", hidden=False)
    for split in table.log(kind="form_party"):
        table.do("undo", position=split.position, cascade=True)
    table.do("write_page", id="inn", title="The inn", text="Cold.")
    assert [page(each, "inn").text for each in (table.anna, table.dev)] == ["Cold."] * 2
    assert (texts(table.anna)[-1], pages(table.cleo)) == ("Game master rewrites a page: The inn.", {"inn"})


def test_a_preview_lists_what_an_undo_would_change_in_each_party(table):
    move = table.do("join_party", characters=["ned"], to="s")
    wound = table.south.send(wounded("ned", 2))
    undo = Undo(position=move.position)
    shown = table.look_back(lambda past: preview(past, undo.plan(past), table.seat))
    assert [each.position for each in shown.dependents] == [wound.position]
    assert [each.text for each in shown.changes] == ["Ned: South → North", "North: Ned, hit points: 10 → 12"]


def test_a_preview_of_undoing_a_merge_says_what_moves_and_what_else_changes(table):
    table.north.given(gear("bow", "nia"), stranger("orc"))
    table.north.do("start_session")
    table.north.do("add_loot", name="Torch", kind="gear", count=3)
    table.north.do("add_goal", title="Find the tomb")
    table.north.do("set_resource", resource="gold", current=30)
    table.north.do("set_resource", resource="Doom", max=4, track=True, secret=True)
    table.north.do("pass_time", days=2)
    table.do("start_session")
    table.do("merge_party", party="n", into="main", wrap_up=True)
    shown = table.look_back(lambda past: preview(past, Undo().plan(past), table.seat))
    assert [each.text for each in shown.changes] == [
        "North is a party of its own again",
        "Nia, Ned and Orc: Main party → North",
        "Torch ×3: Main party → North",
        "Find the tomb: Main party → North",
        "Date, day: 3 → 1",
        "Party, gold: removed",
        "Party, Doom: removed",
    ]


def test_telling_of_a_page_rests_on_the_move_that_brought_the_teller(table):
    table.north.do("write_page", id="tomb", title="Zzyxtomb", text="Under the ice.", hidden=False)
    table.anna.do("write_page", id="diary", title="Zzyxdiary", text="Cold.", hidden=True)
    move = table.do("join_party", characters=["nia"], to="main")
    told = [
        table.anna.do("share_page", page="tomb").position,
        table.anna.do("reveal_page", page="diary").position,
        table.anna.do("write_page", id="map", title="Zzyxmap", text="North.").position,
    ]
    assert table.is_refused("has_dependents", "undo", position=move.position).extra["dependents"] == told
    table.do("undo", position=move.position, cascade=True)
    assert (pages(table.dev), pages(table.anna)) == (set(), {"tomb", "diary"})
    table.do("redo")
    assert pages(table.dev) == {"tomb", "diary", "map"}


def test_posting_a_page_rests_on_having_learnt_of_it_and_not_on_where_one_is(table):
    table.north.do("write_page", id="tomb", title="Zzyxtomb", text="Under the ice.")
    learnt = table.north.do("reveal_page", page="tomb")
    move = table.do("join_party", characters=["nia"], to="main")
    table.anna.do("share_page", page="tomb", everyone=True)
    table.do("undo", position=move.position)
    assert pages(table.cleo) == {"tomb"}
    table.do("undo", position=learnt.position, cascade=True)
    assert pages(table.cleo) == set()


def split(server):
    """The same over HTTP, where Ben's Ned is in the north and Cleo's Sol in the south."""
    gm = server.new_campaign()
    for id in ("nia", "ned", "sol"):
        do(server, gm, hero(id))
    ben, cleo = server.invite(gm, "Ben", characters=["ned"]), server.invite(gm, "Cleo", characters=["sol"])
    do(server, gm, {"type": "form_party", "id": "n", "name": "North", "characters": ["nia", "ned"]})
    do(server, gm, {"type": "form_party", "id": "s", "name": "South", "characters": ["sol"]})
    return gm, ben, cleo


def do(server, seat, command, party=None, **details):
    answer = server.ask(seat, "POST", "/commands", json=command, params={"in_party": party} if party else {}, **details)
    assert answer.is_success, answer.text
    return answer.json()


def test_every_route_refuses_another_party_as_it_does_one_that_isnt_there(server):
    gm, ben, _ = split(server)
    asked = 0
    for route in (each for each in endpoints() if each.who == "seat" and "{" not in each.path.removeprefix(C)):
        if route.method == "GET" or route.path.endswith("/commands"):
            theirs, none = (
                server.ask(ben, route.method, route.path.removeprefix(C), params={"in_party": id}, json=note())
                for id in ("s", "nowhere")
            )
            assert (theirs.status_code, theirs.text) == (none.status_code, none.text) and not theirs.is_success, route
            asked += theirs.json().get("field") == "in_party"
    assert asked > 15
    previewed = server.ask(gm, "POST", "/roster?preview=true&in_party=nowhere", content=b"name,hp\nPip,3\n")
    assert previewed.status_code == 404
    assert server.knock(ben, in_party="s").next() == server.knock(ben, in_party="nowhere").next()


def test_a_game_master_looks_as_a_seat_in_that_seats_party(server):
    gm, ben, _ = split(server)
    for party in "ns":
        do(server, gm, note(f"In {party}."), party)
    id = server.ask(ben, "GET", "/seats").json()["you"]["id"]
    for path in ("/state", "/log", "/sessions", "/retired"):
        assert server.ask(gm, "GET", path, params={"as_seat": id}).json() == server.ask(ben, "GET", path).json()
    assert server.ask(gm, "GET", "/state", params={"as_seat": id, "in_party": "s"}).status_code == 404
    southern = server.ask(gm, "GET", "/log?as_seat=table&in_party=s&kind=note").json()["entries"]
    assert [each["text"] for each in southern] == ["In s."]


def test_a_socket_catches_up_across_moves_and_follows_a_seat_to_its_new_character(server):
    gm, ben, cleo = split(server)
    socket, since = server.sit(ben), do(server, gm, note("Seen."), "n")["position"]
    for moment in ("before", "after"):
        do(server, gm, note(f"North, {moment}."), "n")
        do(server, gm, note(f"South, {moment}."), "s")
        if moment == "before":
            do(server, gm, {"type": "join_party", "characters": ["ned"], "to": "s"})
    late = server.sit(ben, since=since, epoch=socket.epoch)
    assert [each["entry"]["text"] for each in late.heard[:-1]] == ["North, before.", "Ned arrives.", "South, after."]
    assert late.state["party"]["id"] == "s"
    socket, id = server.sit(cleo), server.ask(cleo, "GET", "/seats").json()["you"]["id"]
    server.ask(gm, "PATCH", f"/seats/{id}", json={"characters": ["nia"]})
    assert socket.wait_for("state")["state"]["party"]["id"] == "n"
    do(server, gm, note("South, last."), "s")
    assert socket.command("1", note("Mine."))["entry"]["party"] == "n"
    assert "South" not in str(socket.heard[1:])


def test_a_merge_can_be_sent_again_from_the_party_that_it_ended(server):
    gm, _, _ = split(server)
    merge, socket = {"type": "merge_party", "party": "n", "into": "s"}, server.sit(gm, in_party="n")
    first, again = (do(server, gm, merge, "n", headers={"Idempotency-Key": "once"}) for _ in range(2))
    assert first == again == socket.command("once", merge)["entry"]
    assert socket.state["party"]["id"] == "s"


def test_a_playback_counts_only_the_steps_that_a_seat_was_there_for(server):
    gm, ben, _ = split(server)
    for command in ({"type": "start_session"}, note(), {"type": "join_party", "characters": ["ned"], "to": "s"}):
        do(server, gm, command, "s")
    socket = server.sit(ben)
    server.ask(gm, "POST", "/playback?in_party=s", json={"session": 1, "seconds_per_entry": 0.5})
    frame = socket.wait_for("playback")
    assert (frame["step"], frame["steps"], frame["entry"]["text"]) == (1, 1, "Ned arrives.")
