"""Each limit, at its edge and past it, over HTTP and the socket, on a server with capped memory and time."""

import json
import socket
from itertools import repeat

import pytest

from tests.server.watching import hear_out
from tests.support.cast import gear, hero, note

KIB, MIB = 1024, 1024**2


@pytest.fixture
def gm(capped):
    return capped.new_campaign()


@pytest.fixture(params=["http", "socket"])
def answer(request, capped, gm):
    """Send the text of a command, and get the problem, or None if it was carried out."""
    table = capped.sit(gm)

    def over_http(text):
        reply = capped.ask(gm, "POST", "/commands", content=text)
        return None if reply.is_success else reply.json()

    def over_the_socket(text):
        table.connection.send(f'{{"type":"command","id":"{len(table.heard)}","command":{text}}}')
        return table.wait_for("done", "refused").get("problem")

    return over_http if request.param == "http" else over_the_socket


def roll(expression):
    return {"type": "roll", "expression": expression}


def funeral(eulogy):
    return {"type": "hold_funeral", "characters": ["mira"], "eulogy": eulogy}


EDGES = {
    "name": (200, lambda size: hero("long", name="🎲" * size)),
    "note": (20_000, lambda size: note("🎲" * size)),
    "eulogy": (20_000, lambda size: funeral("é" * size)),
    "dice": (1_000, lambda size: roll(f"{size}d6")),
    "dice in parts": (1_000, lambda size: roll(f"500d6 + {size - 500}d8")),
    "sides": (1_000_000, lambda size: roll(f"1d{size}")),
    "characters of a roll": (1_000, lambda size: roll("1d6 ".ljust(size, "x"))),
    "nesting": (20, lambda size: roll("(" * size + "1d6" + ")" * size)),
}


@pytest.mark.parametrize("edge", EDGES)
def test_a_command_is_taken_at_its_limit_and_refused_past_it_by_name(gm, answer, edge):
    limit, command_of = EDGES[edge]
    gm.send(hero())
    head = gm.do("declare_death", character="mira").position
    problem = answer(json.dumps(command_of(limit + 1)))
    assert problem["code"] == "invalid"
    assert str(limit) in problem["detail"].replace(",", "")
    assert answer(json.dumps(command_of(limit))) is None
    assert gm.info().position == head + 1


COSTLY = {
    "endless explosions": json.dumps(roll("1000d2!>=1")),
    "many explosions": json.dumps(roll("1000d2!")),
    "many rerolls": json.dumps(roll("1000d1000000r<1000000")),
    "huge count": json.dumps(roll("9" * 990 + "d6")),
    "huge product": json.dumps(roll("*".join(["999999999"] * 99))),
    "open brackets": json.dumps(roll("(" * 1000)),
    "huge number": '{"type": "rest", "hours": ' + "9" * 100_000 + "}",
    "deep JSON": "[" * 100_000 + "]" * 100_000,
    "deep field": '{"type": "rest", "hours": 1, "characters": [' + "[" * 900 + "]" * 900 + "]}",
    "long type": json.dumps({"type": "wound" * 40_000}),
    "long field": json.dumps({"type": "rest", "hours" * 40_000: 1}),
    "many fields": json.dumps(note() | dict.fromkeys(map(str, range(15_000)), 1)),
    "copies of a note": json.dumps(
        hero(count=200, gear=[{"name": "Rope", "kind": "gear", "count": 25, "gm_notes": "x" * 20_000}])
    ),
    "copies of a sheet": json.dumps(hero(count=200, attributes={f"{number:x>200}": 1 for number in range(200)})),
    "long list": json.dumps({"type": "rest", "hours": 1, "characters": list(map(str, range(20_000)))}),
}


@pytest.mark.parametrize("name", COSTLY)
def test_a_command_that_could_be_costly_gets_a_short_refusal(gm, answer, name):
    problem = answer(COSTLY[name])
    assert problem["code"] == "invalid"
    assert len(json.dumps(problem)) < 4 * KIB
    assert gm.info().position == 1


def test_a_command_may_be_256_kib(answer):
    assert answer(json.dumps(note()).ljust(256 * KIB - 50)) is None
    problem = answer(json.dumps(note()).ljust(256 * KIB + 1))
    assert problem["code"] == "too_large"
    assert "256 KiB" in problem["detail"]


def test_a_frame_far_past_the_limit_ends_its_socket(capped, gm):
    table = capped.sit(gm)
    table.connection.send("x" * (MIB + 1))
    # The server doesn't read the rest, so the system may reset the connection before its 1009 is heard.
    assert hear_out(table) in (1009, None)


def test_a_body_of_unknown_length_is_cut_off_at_the_limit(capped, gm):
    assert capped.ask(gm, "POST", "/commands", content=repeat(b" " * MIB, 500)).status_code == 413


def status_of_head(server, head):
    with socket.create_connection(("127.0.0.1", server.port), 30) as line:
        line.sendall(head.encode())
        return int(line.recv(KIB).split()[1])


@pytest.mark.parametrize(
    ("path", "limit"),
    [
        ("{C}/commands", 6 * MIB),
        ("{C}/seats", 256 * KIB),
        ("{C}/roster", 20 * MIB),
        ("{C}/audio", 100 * MIB),
        ("/api/imports", 4096 * MIB),
    ],
)
def test_a_body_past_its_limit_is_refused_before_any_of_it_is_sent(capped, gm, path, limit):
    path = path.format(C=f"/api/campaigns/{gm.link.campaign}")
    token = capped.owner().link.token
    head = f"POST {path} HTTP/1.1\r\nHost: here\r\nAuthorization: Bearer {token}\r\nExpect: 100-continue\r\n"
    statuses = [status_of_head(capped, f"{head}Content-Length: {size}\r\n\r\n") for size in (limit, limit + 1)]
    assert statuses == [100, 413]


def test_headers_that_never_end_are_refused(capped):
    assert status_of_head(capped, "GET /healthz HTTP/1.1\r\nX-Long: ".ljust(512 * KIB + 1, "x")) == 431


def test_a_campaign_has_200_seats(capped, gm):
    replies = [capped.ask(gm, "POST", "/seats", json={"name": "Guest", "role": "viewer"}) for _ in range(200)]
    assert [reply.status_code for reply in replies] == [201] * 199 + [409]
    assert "200 seats" in replies[-1].json()["detail"]


def test_a_campaign_plays_on_with_5000_characters_and_50000_items_and_takes_no_more(capped, gm):
    table = capped.sit(gm)
    quiver = {"name": "Arrow", "kind": "arrow", "grains": 300, "count": 10, "place": "loosed"}
    for wave in range(25):
        assert table.command(str(wave), hero(f"orc{wave}", name="Orc", count=200, gear=[quiver]))["type"] == "done"
        table.heard.clear()
    for command, limit in ((hero(), "5,000 characters"), (gear(owner="orc0-1"), "50,000 items")):
        assert limit in table.command("more", command)["problem"]["detail"]
        assert limit in capped.ask(gm, "POST", "/commands", json=command).json()["detail"]
    gm.do("wound_several", characters=list(table.state["characters"]), amount=1)
    assert len(gm.do("collect_arrows", lost=list(table.state["items"])[:5000]).outcome["collected"]) == 45_000


def test_a_page_of_the_log_has_1000_entries(capped, gm):
    assert [capped.ask(gm, "GET", f"/log?limit={limit}").status_code for limit in (1000, 1001)] == [200, 422]
