"""You know what you were there for: the log, past states, pages and all that is made of them."""

import pytest

from campaign.history import indexing
from campaign.history.dates import world_days
from campaign.history.memorial import memorial
from campaign.history.why import value_history
from campaign.problems import NotFound
from campaign.wire.history import MemorialQuery, WhyQuery
from campaign.world.knowledge import known_by
from events.store.postings import STRETCH
from projections.world import Page
from tests.support.cast import hero, note, stranger, wounded
from tests.support.parties import split_in_three, texts


@pytest.fixture(autouse=True)
def three_parties(table):
    split_in_three(table)


def notes(chair, **query):
    return texts(chair, kind="note", **query)


def pages(chair):
    return {id for id, page in chair.table.book.state[Page].items() if page.is_read_by(chair.seat)}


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
        while table.position < STRETCH:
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
    assert [day.date for day in table.read(world_days, table.anna.seat)] == ["1 Thaw 1"]
    assert [day.date for day in table.read(world_days, table.ben.seat)] == ["1 Thaw 1", "3 Thaw 1"]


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
    assert [(each.party, each.names) for each in known_by(table.book.state, "tomb", {})] == [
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
