import gzip
import json

from tests.support.cast import note

ENCODINGS = {"gzip, br": "gzip", "br, GZip;q=0.5": "gzip", "identity": None, "gzip;q=0": None, "gzip; q=0.0": None}


def test_a_large_answer_is_compressed_for_a_client_that_accepts_it(server, gm):
    gm.do("create_character", name="Goblin", hp=7, count=60)
    for accepted, encoding in ENCODINGS.items():
        answer = server.ask(gm, "GET", "/state", headers={"Accept-Encoding": accepted})
        assert answer.headers.get("content-encoding") == encoding, accepted
        assert answer.headers["cache-control"] == "no-store"
        assert len(answer.json()["state"]["characters"]) == 60
    assert "content-encoding" not in server.ask(gm, "GET", "/seats", headers={"Accept-Encoding": "gzip"}).headers


def test_a_socket_that_asks_gets_the_same_state_compressed_and_entries_as_text(server, gm):
    gm.do("create_character", name="Goblin", hp=7, count=60)
    packed, plain = (server.knock(gm, gzip=wanted).connection for wanted in (True, False))
    small, whole = packed.recv(30), plain.recv(30)
    assert gzip.decompress(small).decode() == whole
    assert len(small) < len(whole) / 8
    gm.send(note())
    assert json.loads(text := packed.recv(30))["type"] == "entry"
    assert text == plain.recv(30)
