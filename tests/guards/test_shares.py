"""No seat can take another's share of the server's time, or of the log."""

import asyncio
from contextlib import AsyncExitStack, suppress
from itertools import count
from types import SimpleNamespace

import pytest

from campaign.problems import RateLimited
from campaign.runtime import quotas
from campaign.runtime.quotas import Quotas
from events.seat import Seat, owner_seat
from tests.faults.evening import whole_log
from tests.guards.conftest import InProcess
from tests.support.cast import bow, gear, hero, note

THRESHOLDS = {f"{number:x>200}": 1 for number in range(200)}


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(quotas, "time", clock)
    return clock


@pytest.fixture
def server(clock, tmp_path):
    with InProcess(tmp_path) as server:
        yield server


@pytest.fixture
def anna(server, gm):
    gm.send(hero())
    return server.invite(gm, "Anna", characters=["mira"])


def seat(name, role="player", campaign="road"):
    return Seat(name, campaign, name, role)


async def who_gets_to_read(pace, seats):
    """The seats whose reads begin while none ends, and the refusals."""
    running, finish = [], asyncio.Event()

    async def read(seat):
        async with pace.reading(seat):
            running.append(seat.id)
            await finish.wait()

    reads = asyncio.gather(*map(read, seats), return_exceptions=True)
    await asyncio.sleep(0)
    at_once = running.copy()
    finish.set()
    return at_once, [refusal.detail for refusal in await reads if refusal]


def test_a_crowd_of_reads_leaves_turns_for_other_seats_the_game_master_and_other_campaigns():
    askers = [seat("display")] * 60 + [seat("anna"), seat("ben")] + [seat("gm", "gm")] * 2 + [seat("far", campaign="x")]
    running, refusals = asyncio.run(who_gets_to_read(Quotas(50), askers))
    assert running == ["display", "display", "anna", "gm", "far"]
    assert len(refusals) == 10
    assert "50 reads unanswered" in refusals[0]


@pytest.mark.parametrize(("rate", "asker"), [(0, seat("display")), (50, owner_seat("road"))], ids=["no limit", "owner"])
def test_reads_that_are_never_refused_still_take_turns(rate, asker):
    assert asyncio.run(who_gets_to_read(Quotas(rate), [asker] * 60)) == ([asker.id] * 2, [])


def test_a_read_costs_the_time_that_it_takes(clock):
    pace = Quotas(50)

    async def reads_until_refused(seconds):
        done = 0
        with suppress(RateLimited):
            while True:
                async with pace.reading(seat(f"{seconds}")):
                    clock.now += seconds
                done += 1
        return done

    assert 10 <= asyncio.run(reads_until_refused(2)) * 2 <= 20
    assert asyncio.run(reads_until_refused(0.01)) == pytest.approx(2000, abs=2)


def test_a_campaign_copies_one_thing_at_a_time_and_leaves_a_turn_for_another():
    pace = Quotas(50)

    async def copy():
        async with AsyncExitStack() as turns:
            await turns.enter_async_context(pace.copying(seat("gm", "gm")))
            second = asyncio.create_task(turns.enter_async_context(pace.copying(seat("gm", "gm"))))
            await asyncio.sleep(0)
            async with asyncio.timeout(30), pace.copying(seat("far", "gm", "x")):
                return second.cancel()

    assert asyncio.run(copy())


@pytest.mark.parametrize("path", ["/state", "/log", "/reading?roll=1d6", "/why?path=name", "/rolls.csv", "/odds"])
def test_every_kind_of_read_is_charged(server, gm, anna, clock, path):
    ticks = count(step=100.0)
    request = (
        {"method": "POST", "json": {"type": "roll", "expression": "1d6"}} if path == "/odds" else {"method": "GET"}
    )
    clock.monotonic = lambda: next(ticks)
    assert server.ask(anna, path=path, **request).is_success
    clock.monotonic = lambda: 0.0
    refusal = server.ask(anna, path=path, **request)
    assert (refusal.status_code, "30 seconds" in refusal.json()["detail"]) == (429, True)
    assert server.ask(gm, path=path, **request).is_success
    assert server.ask(anna, "POST", "/commands", json=note()).is_success


def test_a_players_command_may_add_512_kib(server, gm, anna):
    heavy = bow(count=90, thresholds=THRESHOLDS)
    assert "512 KiB" in server.ask(anna, "POST", "/commands", json=heavy).json()["detail"]
    assert gm.state().state["items"] == {}
    assert server.ask(gm, "POST", "/commands", json=heavy).is_success


def test_a_player_may_add_4_mib_an_hour_and_a_retry_is_still_answered(server, gm, anna, clock):
    def send(key, seat=anna):
        heavy = bow(str(key), count=10, thresholds=THRESHOLDS)
        return server.ask(seat, "POST", "/commands", json=heavy, headers={"Idempotency-Key": str(key)})

    replies = [send(key) for key in range(12)]
    assert [reply.status_code for reply in replies] == [200] * 11 + [429]
    assert "4 MiB to the log in an hour" in replies[-1].json()["detail"]
    assert len(gm.state().state["items"]) == 110
    assert send(0).json() == replies[0].json()
    assert send("gm", gm).is_success
    clock.now += int(replies[-1].headers["Retry-After"])
    assert send(11).is_success


def test_without_a_rate_limit_no_bytes_are_counted():
    pace = Quotas(0)
    assert [pace.spend_bytes(seat("anna"), 10**9) for _ in range(2)] == [None, None]


def test_players_leave_room_for_each_others_items_and_the_game_masters(server, gm, anna):
    def refusal(seat, **fields):
        return server.ask(seat, "POST", "/commands", json=gear(**fields) | {"id": None}).json().get("detail")

    assert refusal(gm, hidden=True) is None
    assert [refusal(anna, count=200) for _ in range(10)] == [None] * 10
    assert "2,000 items in one place" in refusal(anna)
    for wave in range(8):
        gm.send(hero(f"orc{wave}", name="Orc", count=200, gear=[{"name": "Rope", "kind": "gear", "count": 25}]))
    assert "40,000 items in a campaign" in refusal(anna)
    assert refusal(gm) is None


def test_a_page_of_large_entries_is_cut_short_and_the_next_goes_on_from_it(server, gm, anna):
    for number in range(4):
        gm.send(bow(f"bow{number}", count=60 if number == 2 else 20, thresholds=THRESHOLDS))

    def page(query):
        answer = server.ask(gm, "GET", f"/log?{query}").json()
        return [entry["position"] for entry in answer["entries"]], answer.get("cut_short", False)

    assert page("after=0") == ([1, 2, 3, 4], True)
    assert page("after=4") == ([5], True)
    assert page("before=7") == ([6], True)
    assert page("after=5") == ([6], False)
    assert [entry.position for entry in whole_log(gm)] == [1, 2, 3, 4, 5, 6]
