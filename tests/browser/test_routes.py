"""What the pages ask of the server, beyond the game itself."""

import re

from campaign.clock import now


def test_the_log_can_leave_out_what_game_masters_did(server, gm, tmp_path):
    seat = gm.invite("Ann", "player")
    gm.do("note", text="A month passes.")
    server.client(seat.link).do("note", text="I sharpen my sword.")
    gm.revoke(seat.id)
    guest = gm.invite("Guest", "gm")
    server.client(guest.link).do("note", text="It rains.")
    gm.revoke(guest.id)
    gm.export(tmp_path / "road.zip")
    copies = gm.fork("What if"), server.owner().import_campaign(tmp_path / "road.zip")
    for seat in (gm, *(server.client(copy.link) for copy in copies)):
        assert [entry["by"] for entry in server.ask(seat, "GET", "/log?by_players=true").json()["entries"]] == ["Ann"]


def test_the_server_tells_its_time(server):
    assert now() <= server.request("GET", "/api/time", token=None).json()["now"] <= now()


def test_files_are_named_by_their_contents_and_served_under_a_strict_policy(server):
    page = server.http.get("/c/any")
    assert re.match(
        r"default-src 'none'; script-src 'self'( 'sha256-\S+'){2};", page.headers["content-security-policy"]
    )
    assert page.headers["cache-control"] == "private, max-age=31536000"
    assert server.http.get("/").headers["cache-control"] == "no-cache"
    assert f"/web/{server.http.get('/release').text}/main.js" in page.text
    script = server.http.get(re.search(r'src="(.+?)"', page.text)[1])
    assert script.headers["content-type"].startswith("text/javascript")
    assert "immutable" in script.headers["cache-control"]
    assert server.http.get("/web/an-older-release/main.css").status_code == 404
