from contextlib import suppress
from random import Random

import pytest
from sqlalchemy import delete

from campaign.archive.jobs import unwatched
from campaign.archive.transfer.forks import fork
from campaign.archive.verification import verify
from campaign.problems import Forbidden, NotFound, Problem, Refused
from campaign.wire.campaigns import NewFork
from events.store import bulk, campaigns
from events.store.schema import entries
from tests.support.cast import hero
from tests.support.table import Table

pytestmark = pytest.mark.core


def hit_points(seat):
    return seat.state().state["characters"]["mira"]["hp"]["current"]


def test_a_fork_goes_its_own_way_under_its_own_name(server, gm):
    gm.send(hero(), key="first")
    gm.do("wound", character="mira", amount=5)
    other = server.client(gm.fork("What if", at=2).link)
    assert other.state().state == gm.state(2).state | {"name": "What if"}
    assert other.info().name == "What if"
    assert other.log()[:2] == gm.log()[:2]
    assert other.log()[2].text == "The story parts from The Orc Road after entry 2, and goes on as What if."
    other.send({"type": "wound", "character": "mira", "amount": 1}, key="first")
    assert (hit_points(gm), hit_points(other)) == (7, 11)
    other.do("undo", after=1)
    assert other.state().state["name"] == "What if"


def test_no_seat_travels_so_whispers_reach_only_game_masters(server, gm):
    ana = server.invite(gm, "Ana")
    gm.do("note", text="The miller lies.", secret=True, to=["Ana"])
    other = server.client(gm.fork("Second group").link)
    assert [seat.name for seat in other.seats().seats] == ["Game master"]
    assert other.log(search="miller")
    assert not server.invite(other, "Ana").log(search="miller")
    with pytest.raises(NotFound):
        server.client(other.link._replace(token=ana.link.token)).state()


def test_refusals(server, gm):
    with pytest.raises(NotFound, match="ends at 1"):
        gm.fork("Too far", at=2)
    with pytest.raises(Forbidden):
        server.invite(gm, "Ana").fork("Mine")
    assert server.ask(gm, "POST", "/forks", json={"name": " "}).json()["code"] == "invalid"


def test_what_a_later_undo_struck_out_can_be_brought_back_by_name(server, gm):
    gm.send(hero())
    gm.do("wound", character="mira", amount=5)
    gm.do("undo")
    other = server.client(gm.fork("What if", at=3).link)
    assert hit_points(other) == 12
    with pytest.raises(Refused, match="nothing to redo"):
        other.do("redo")
    other.do("redo", position=4)
    assert (hit_points(other), other.state().state["name"]) == (7, "What if")


def test_a_fork_at_any_position_has_the_state_that_the_original_shows_there(home, monkeypatch):
    monkeypatch.setattr("events.store.bulk.SHARED_A_STEP", 25)
    table, rng = home.table(), Random(1)
    while table.position < 130:
        command = rng.choice(
            [
                {"type": "wound", "character": "mira", "amount": rng.randint(1, 3)},
                {"type": "heal", "character": "mira", "amount": rng.randint(1, 3)},
                {"type": "undo", "position": rng.randint(4, table.position + 1)},
                {"type": "redo", "position": rng.randint(1, table.position)},
                {"type": "redo"},
            ]
        )
        with suppress(Problem):
            table.send(command)
    corrections = set()
    for at in range(4, 131, 7):
        seat, _ = fork(home.database, table.workers, table.seat, NewFork("The Orc Road", at))
        other = Table(home.database, campaign=seat.campaign)
        assert other.state() == table.state(at)
        assert [entry.undone for entry in other.log()[:at]] == [entry.undone for entry in table.log()[:at]]
        assert home.read(verify, home.read(campaigns.find, seat.campaign), unwatched).faults == []
        corrections |= {event["type"] for event in other.log()[at].events}
    assert corrections == {"undone", "redone", "campaign_renamed"}


def test_a_fork_whose_original_is_deleted_meanwhile_leaves_nothing(home, monkeypatch):
    table, share_entries = home.table(), bulk.share_entries

    def copy_and_delete(*arguments):
        first, *rest = share_entries(*arguments)
        yield first
        yield lambda connection: campaigns.change(connection, table.campaign, ready=False)
        yield lambda connection: connection.execute(delete(entries).filter_by(campaign=table.campaign))
        yield from rest

    monkeypatch.setattr("events.store.bulk.SHARED_A_STEP", 1)
    monkeypatch.setattr(bulk, "share_entries", copy_and_delete)
    with pytest.raises(NotFound):
        fork(home.database, table.workers, table.seat, NewFork("Too late"))
    assert home.read(campaigns.every) == []
    assert home.read(campaigns.unfinished, "9999") == [table.campaign]
