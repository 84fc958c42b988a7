"""Requests as other clients and browsers send them, byte for byte."""

import json
import socket
import time
from http.client import HTTPResponse

import pytest

from tests.support.cast import note

H2C = "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABkAAQCAAAAAAIAAAAA\r\n"


@pytest.fixture
def line(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as line:
        line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        yield line


def posting(gm, text, headers=H2C, *, is_chunked=False):
    """The head and the body of a note."""
    body = json.dumps(note(text)).encode()
    framing = "Transfer-Encoding: chunked" if is_chunked else f"Content-Length: {len(body)}"
    if is_chunked:
        body = b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in (body[:9], body[9:], b""))
    start = f"POST /api/campaigns/{gm.link.campaign}/commands HTTP/1.1\r\nHost: here\r\n"
    return f"{start}Authorization: Bearer {gm.link.token}\r\n{headers}{framing}\r\n\r\n".encode(), body


def answered(line):
    response = HTTPResponse(line)
    response.begin()
    return json.loads(response.read()).get("text")


@pytest.mark.parametrize("is_chunked", [False, True], ids=["sized", "chunked"])
def test_an_offer_of_http_2_is_ignored_wherever_the_packets_end(gm, line, is_chunked):
    head, body = posting(gm, "Onward.", is_chunked=is_chunked)
    whole = head + body
    for cut in (0, 20, *range(len(head) - 3, len(head) + 4), len(whole) - 1):
        line.sendall(whole[:cut])
        time.sleep(0.01)
        line.sendall(whole[cut:])
        assert answered(line) == "Onward."


def test_requests_with_offers_may_follow_each_other_at_once_and_close(gm, line):
    offers = (H2C, "", "Connection: upgrade\r\nUpgrade: TLS/1.2\r\n", H2C.replace("Upgrade,", "close, Upgrade,"))
    line.sendall(b"".join(b"".join(posting(gm, f"Note {at}.", offer)) for at, offer in enumerate(offers)))
    assert line.makefile("rb").read().count(b"HTTP/1.1 200") == 4
    assert [entry.text for entry in gm.log(kind="note")] == [f"Note {at}." for at in range(4)]


def test_a_body_that_waits_to_be_asked_for_follows_an_offer(gm, line):
    head, body = posting(gm, "Onward.", f"{H2C}Expect: 100-continue\r\n")
    line.sendall(head)
    assert line.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
    line.sendall(body)
    assert answered(line) == "Onward."


@pytest.mark.parametrize(
    "headers",
    [{"Cookie": "; ".join(["a=" + "b" * 4000] * 50)}, {f"X-{n}": "a" for n in range(200)}],
    ids=["long", "many"],
)
def test_a_socket_opens_whatever_other_headers_come_with_it(server, gm, headers):
    table = server.open_socket(gm.link.campaign, additional_headers=headers)
    table.send(type="hello", token=gm.link.token)
    assert table.command("1", note())["type"] == "done"
