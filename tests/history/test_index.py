"""The index only saves time: every answer is the same with it, without it, and with any gap in it."""

from itertools import pairwise

import pytest
from sqlalchemy import delete, update

from campaign.archive.jobs import unwatched
from campaign.archive.verification import verify
from campaign.history import indexing, revision
from campaign.history.index import WORDS, Condition, candidates_for
from campaign.history.indexing import fill_some, gaps_in
from campaign.history.past import Past
from campaign.history.retired import retired
from campaign.history.why import value_history
from campaign.runtime.commits import Batch, commit
from campaign.runtime.queued_commands import queued_command
from campaign.wire.history import WhyQuery
from events.entry import Entry
from events.store import campaigns, queries
from events.store.log import Log
from events.store.schema import postings
from projections.evolve import VERSION
from tests.archive.home import Home
from tests.server.watching import eventually
from tests.support.cast import hero, lurker, note, wounded
from tests.support.server import Server
from tests.support.table import Table, as_json

QUESTIONS = [
    *({"search": text} for text in ("erry", "FERRY 7", "e", "ina", "zed", "miller", "100%", "nothing", "íñigo damage")),
    {"search": "ferry", "before": 1500, "limit": 7},
    {"search": "ferry", "after": 998, "limit": 3},
    {"character": "pip"},
    {"character": "pi"},
    {"character": "spy"},
    {"kind": "wound,roll", "character": "mira"},
    {"by_players": True},
]
PATHS = ["characters.mira.hp.current", "characters.mira", "characters.pip.name", "characters.spy.hp", "name", "party"]


def play(table, *commands):
    """Many at once, with none of the checks that a `Table` adds."""
    queued = [queued_command(table.seat, as_json(command), None, print) for command in commands]
    [results] = commit(table.database, [Batch(table.loaded, queued)])
    assert all(isinstance(result, Entry) for result in results)
    table.loaded.take_broadcasts()
    for chair in table.chairs:
        chair.patched = chair.state()


def chatter(count):
    return [wounded(amount=1) if each % 97 == 0 else note(f"The ferry, {each}") for each in range(count)]


@pytest.fixture
def table(database):
    table = Table(database)
    table.ana = table.invite("Ana", characters=["mira"])
    table.given(hero(hp=500, name="Íñigo"), hero("pip"), lurker("spy"), wounded(amount=7))
    table.do("edit_character", character="pip", name="Zed")
    table.do("note", text="The miller did it, 100% sure.", secret=True)
    table.do("note", text="Ask Ina.", secret=True, to=["Ana"])
    table.ana.do("roll", expression="1d6", character="mira")
    play(table, *chatter(600), {"type": "overrule", "character": "mira", "hp": 400}, *chatter(700))
    play(table, wounded("pip", amount=1), wounded("spy", amount=1), *chatter(800))
    return table


def answers(table):
    def why(log, seat, path):
        return value_history(Past(log, log.head(), table.workers), seat, WhyQuery(path, limit=20))

    return [
        ([chair.log(**{"limit": 50, **each}) for each in QUESTIONS], [table.read(why, chair.seat, at) for at in PATHS])
        for chair in (table, table.ana, table.display)
    ]


def fill(table):
    while fill_some(table.database, table.campaign):
        pass


def run(table, statement):
    with table.database.writing() as connection:
        connection.execute(statement)


def faults(table):
    return table.read(lambda log: verify(log.connection, campaigns.every(log.connection)[0], unwatched)).faults


def test_answers_are_the_same_with_an_index_with_gaps_and_with_damage(table):
    unaided = answers(table)
    fill(table)
    assert (answers(table), table.read(gaps_in), faults(table)) == (unaided, [], [])
    run(table, update(postings).where(postings.c.segment == 1).values(places=b"ruin"))
    assert answers(table) == unaided
    assert "Every entry is intact" in faults(table)[0]
    run(table, delete(postings).where(postings.c.segment == 0))
    assert answers(table) == unaided


@pytest.mark.parametrize("asked", [{}, {"limit": 2}, {"after": 2500}, {"after": 2400, "before": 3000}, {"before": 1}])
@pytest.mark.slow
def test_a_value_is_seen_to_go_with_what_holds_it_however_long_after_it_was_set(table, asked):
    def ring(**fields):
        return {"type": "add_item", "id": "ring", "name": "Ring", "kind": "gear", "owner": "mira", **fields}

    gone, start = {"type": "destroy_item", "item": "ring"}, table.loaded.position
    play(table, ring(gm_notes="Cursed."), *chatter(400), gone, ring(), gone, *chatter(200), ring(gm_notes="Warm."))
    play(table, gone, ring(gm_notes="Cold."), *chatter(1400), gone, ring(), gone, *chatter(900))

    def why(log):
        query = WhyQuery("items.ring.gm_notes", **asked)
        found = value_history(Past(log, log.head(), table.workers), table.seat, query)
        return [(each.position, each.before, each.after) for each in found.changes], found.more

    steps = {1: "Cursed.", 402: None, 605: "Warm.", 606: None, 607: "Cold.", 2008: None}
    every = [
        (start + at, before, after) for (at, after), before in zip(steps.items(), [None, *steps.values()], strict=False)
    ]
    within = [step for step in every if asked.get("after", 0) < step[0] < asked.get("before", 9999)]
    limit, unaided = asked.get("limit", 50), table.read(why)
    fill(table)
    assert table.read(why) == unaided == (within[-limit:], len(within) > limit)


def test_the_index_leads_a_player_to_no_secret(table):
    fill(table)

    def found(log, is_gm):
        return list(candidates_for(log, [Condition(WORDS, [b"mill"])], 0, 2000, is_gm=is_gm, newest_first=False))

    assert (table.read(found, True), table.read(found, False)) == ([(0, 1000, [7])], [])


@pytest.mark.parametrize("position", [3, 5, 6], ids=["a character", "a wound", "a rename"])
@pytest.mark.slow
def test_answers_follow_an_undo_and_a_redo(table, position):
    fill(table)
    for command in ({"type": "undo", "position": position, "cascade": True}, {"type": "redo"}):
        table.send(command)
        with_what_is_left = answers(table)
        run(table, delete(postings))
        assert answers(table) == with_what_is_left
        fill(table)
        assert (answers(table), faults(table)) == (with_what_is_left, [])


def test_an_undo_goes_no_further_than_its_effect(table):
    revised = table.read(lambda log: Past(log, log.head(), table.workers).without(5, 5))
    assert (610 < revised.end < 1200, revised.replay.state) == (True, table.loaded.state)


def saved_at(table):
    return sorted(table.read(queries.snapshot_positions, VERSION))


@pytest.fixture
def far_reaching(table, monkeypatch):
    """To its undos, a few segments are a long way."""
    monkeypatch.setattr(revision, "_SEGMENTS_IN_A_TURN", 1)
    monkeypatch.setattr(revision, "_SNAPSHOT_BYTES", 1000)
    play(table, *chatter(1300))
    fill(table)
    return table


def test_a_far_reaching_undo_saves_few_snapshots_and_the_index_brings_the_rest(far_reaching):
    table, before = far_reaching, saved_at(far_reaching)
    table.send({"type": "undo", "position": 6})
    sparse, at_once = saved_at(table), answers(table)
    assert len(sparse) < len(before) / 2
    fill(table)
    assert max(later - earlier for earlier, later in pairwise(saved_at(table))) < 200
    assert (answers(table), faults(table)) == (at_once, [])


def test_a_far_reaching_undo_that_fails_at_the_last_changes_nothing(far_reaching, monkeypatch):
    def fail(*args):
        raise OSError("The disk is full.")

    table, before = far_reaching, (answers(far_reaching), saved_at(far_reaching))
    monkeypatch.setattr(Log, "strike", fail)
    with pytest.raises(OSError, match="full"):
        play(table, {"type": "undo", "position": 6})
    assert (answers(table), faults(table)) == (before[0], [])
    fill(table)
    assert saved_at(table) == before[1]


def test_the_retired_are_the_same_with_an_index(table):
    retire = {"type": "retire", "characters": ["pip"]}
    play(table, retire, *chatter(1000), retire | {"characters": ["spy"]})

    def gone(log):
        return [[each.id for each in retired(log, (), chair.seat)] for chair in (table, table.ana)]

    unaided = table.read(gone)
    fill(table)
    assert table.read(gone) == unaided == [["spy", "pip"], ["pip"]]


def test_what_was_indexed_before_an_undo_is_not_saved_after_it(table, monkeypatch):
    def overtaken(*args, work_out=indexing._work_out, **options):
        filling = work_out(*args, **options)
        table.do("undo", position=6)
        return filling

    monkeypatch.setattr(indexing, "_work_out", overtaken)
    fill_some(table.database, table.campaign)
    assert len(table.read(gaps_in)) == 6


def test_a_server_fills_the_gaps_by_itself(tmp_path):
    with Home(tmp_path / "data") as home:
        table = home.table()
        play(table, *[note()] * 1000)
        with Server(tmp_path):
            eventually(lambda: table.read(gaps_in) == [], pause=0.2)
