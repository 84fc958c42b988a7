"""Limits that have to do with the clock, which these tests shorten or stop."""

import socket
from types import SimpleNamespace

import pytest

from campaign.runtime import quotas
from campaign.runtime.loaded import LoadedCampaign
from campaign.server import endpoint, transport
from campaign.server import live_socket as live
from tests.guards.conftest import InProcess
from tests.server.watching import is_turned_away
from tests.support.cast import hero, note


@pytest.fixture
def server(tmp_path):
    with InProcess(tmp_path) as server:
        yield server


@pytest.fixture
def impatient(monkeypatch, tmp_path):
    monkeypatch.setattr(live, "HELLO_SECONDS", 0.05)
    monkeypatch.setattr(endpoint, "BODY_SECONDS", 0.05)
    monkeypatch.setattr(transport, "SWEEP_SECONDS", 0.1)
    with InProcess(tmp_path) as server:
        yield server


def all_that_comes_back(server, sent):
    with socket.create_connection(("127.0.0.1", server.port), 30) as line:
        line.sendall(sent.encode())
        return line.makefile("rb").read()


def test_a_socket_that_never_says_hello_is_closed(impatient):
    assert is_turned_away(impatient.open_socket("any"), "unauthorized")


def test_a_quiet_socket_is_pinged_and_closed_if_it_never_answers(impatient, monkeypatch):
    monkeypatch.setattr(live, "HELLO_SECONDS", 60)
    upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13"
    head = f"GET /api/campaigns/any/live HTTP/1.1\r\nHost: here\r\n{upgrade}\r\nSec-WebSocket-Key: {'A' * 22}==\r\n\r\n"
    frames = all_that_comes_back(impatient, head).partition(b"\r\n\r\n")[2]
    assert frames == b"\x89\x00" + b"\x88\x15" + (1011).to_bytes(2) + b"no answer to a ping"


@pytest.mark.parametrize("sent", ["", "GET /healthz HTTP/1.1\r\nHost: he"], ids=["nothing", "half a request"])
def test_a_connection_that_never_asks_is_closed(impatient, sent):
    assert all_that_comes_back(impatient, sent) == b""


def test_a_body_that_stops_coming_is_refused_and_its_connection_closed(impatient):
    token = impatient.owner().link.token
    head = f"POST /api/campaigns HTTP/1.1\r\nHost: here\r\nAuthorization: Bearer {token}\r\nContent-Length: 99\r\n\r\n"
    assert all_that_comes_back(impatient, head + '{"name"').startswith(b"HTTP/1.1 422")


def test_a_seat_may_send_50_commands_a_second_in_bursts_of_500(server, gm, monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0.0)
    monkeypatch.setattr(quotas, "time", clock)
    anna = server.invite(gm, "Anna")
    table = server.sit(anna)

    def taken_of(count):
        for number in range(count):
            table.send(type="command", id=f"{clock.monotonic()} {number}", command=note())
        return sum(table.wait_for("done", "refused")["type"] == "done" for _ in range(count))

    assert taken_of(600) == pytest.approx(500, abs=1)
    assert server.sit(anna).command("on another socket", note())["problem"]["code"] == "rate_limited"
    refusal = server.ask(anna, "POST", "/commands", json=note())
    assert (refusal.status_code, refusal.headers["Retry-After"]) == (429, "1")
    assert "50 commands a second, in bursts of 500" in refusal.json()["detail"]
    assert server.ask(gm, "POST", "/commands", json=note()).is_success
    clock.monotonic = lambda: 1.0
    assert taken_of(100) == pytest.approx(50, abs=1)


def test_a_command_that_runs_long_leaves_the_shared_commit_and_acts_once_in_its_turn(server, monkeypatch):
    gm = server.new_campaign()
    gm.send(hero())
    monkeypatch.setattr("campaign.runtime.live._SHARED_SECONDS", 1e-9)
    shared, play = [], LoadedCampaign.play

    def noting(loaded, writes, orders, now, answered, seconds):
        results = play(loaded, writes, orders, now, answered, seconds)
        shared.extend(results if seconds else ())
        return results

    monkeypatch.setattr(LoadedCampaign, "play", noting)
    table = server.sit(gm)
    for amount in (1, 2, 3):
        table.send(type="command", id=str(amount), command={"type": "wound", "character": "mira", "amount": amount})
    table.reach(5)
    assert [entry.events[0]["amount"] for entry in gm.log(kind="wound")] == [1, 2, 3] and not shared
    assert table.state["characters"]["mira"]["hp"]["current"] == 6
