"""The blocking client has a way of its own to this machine. It must behave as the way to any server does."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from campaign import limits
from campaign.client import AsyncClient, Client
from campaign.problems import TooLarge, Unavailable

pytestmark = pytest.mark.core


def blocking(link, method, *arguments, **options):
    with Client(link, patience=0) as client:
        return getattr(client, method)(*arguments, **options)


def on_a_loop(link, method, *arguments, **options):
    async def ask():
        async with AsyncClient(link, patience=0) as client:
            return await getattr(client, method)(*arguments, **options)

    return asyncio.run(ask())


either_way = pytest.mark.parametrize("ask", [blocking, on_a_loop])


@contextmanager
def answering(*replies):
    """A server that gives each connection one reply and hangs up. It yields its address, and the requests to come."""

    def answer(reply):
        with listener.accept()[0] as connection:
            request = connection.recv(65536)
            connection.sendall(reply)
        return request.decode()

    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as thread:
        listener.settimeout(20)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}", [thread.submit(answer, reply) for reply in replies]


def ok(body):
    return b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)


@either_way
def test_a_request_keeps_the_links_path_and_goes_past_any_proxy(ask, monkeypatch):
    with answering(ok(b'{"creatures": [], "count": 0}')) as (address, [request]):
        monkeypatch.setenv("http_proxy", address)
        assert ask(f"{address}/jeu-é/c/abc#token", "creatures", "a&b é") == []
    assert request.result().startswith("GET /jeu-%C3%A9/api/campaigns/abc/bestiary?search=a%26b+%C3%A9&")
    assert "Authorization: Bearer token\r\n" in request.result()


@either_way
def test_another_machine_is_reached_through_the_systems_proxy(ask, monkeypatch):
    with answering(ok(b"Name")) as (address, [request]):
        monkeypatch.setenv("http_proxy", address)
        monkeypatch.setenv("no_proxy", "")
        assert ask("http://table.invalid/c/abc#token", "roster_csv") == b"Name"
    assert request.result().startswith("GET http://table.invalid/api/campaigns/abc/roster.csv ")


@either_way
@pytest.mark.parametrize(
    "reply",
    [
        ok(b"a whole export")[:-3],
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nab\r\n",
        b"",
        b"SSH-2\r\n",
    ],
    ids=["cut short", "chunks cut short", "silence", "not HTTP"],
)
def test_a_broken_reply_leaves_no_file(ask, reply, tmp_path):
    with answering(reply) as (address, _), pytest.raises(Unavailable, match="can't be reached"):
        ask(f"{address}/c/abc#token", "export", tmp_path / "road.zip")
    assert not list(tmp_path.iterdir())


def test_a_connection_that_the_server_has_closed_is_not_used_again():
    with answering(ok(b"1"), ok(b"2")) as (address, requests), Client(f"{address}/c/abc#token", patience=0) as client:
        assert client.roster_csv() == b"1"
        requests[0].result()
        assert client.roster_csv() == b"2"


@either_way
def test_a_refusal_of_a_large_body_is_heard_and_a_missing_file_is_not_the_servers_fault(ask, gm, tmp_path):
    (file := tmp_path / "map.png").write_bytes(bytes(limits.PICTURE_BYTES + 1))
    with pytest.raises(TooLarge):
        ask(str(gm.link), "upload_picture", file)
    with pytest.raises(TooLarge):
        ask(str(gm.link), "import_roster", file.read_bytes())
    with pytest.raises(FileNotFoundError):
        ask(str(gm.link), "upload_picture", tmp_path / "lost.png")


@either_way
def test_one_commands_schema_is_as_it_is_among_all(ask, gm):
    assert ask(str(gm.link), "commands", "wound") == {"wound": gm.commands()["wound"]}
    assert ask(str(gm.link), "commands", "wond") == {}
