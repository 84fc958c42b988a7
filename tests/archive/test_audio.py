import pytest

from campaign import limits
from campaign.archive.media import identify
from campaign.problems import Forbidden, Invalid, NotFound, TooLarge
from events.store.media import PART_BYTES
from tests.archive.home import unzipped, zipped
from tests.support.pictures import painted
from tests.support.sound import noise

SOUND = noise(seconds=70)


@pytest.fixture
def sound(gm, tmp_path):
    (tmp_path / "rain.wav").write_bytes(SOUND)
    return gm.upload_audio(tmp_path / "rain.wav")


def cookie_of(server, seat):
    header = server.ask(seat, "POST", "/audio-cookie").headers["set-cookie"]
    server.http.cookies.clear()
    return header.partition(";")[0]


def with_cookie(server, seat, path, cookie):
    return server.request("GET", f"/api/campaigns/{seat.link.campaign}{path}", None, {"Cookie": cookie})


def test_a_file_comes_back_as_it_went_in_and_keeps_its_id(gm, sound, tmp_path):
    assert (sound.media_type, sound.size) == ("audio/wav", len(SOUND))
    assert gm.upload_audio(tmp_path / "rain.wav") == sound
    assert gm.audio(sound.id) == SOUND


def test_ranges(server, gm, sound):
    def ask(span):
        return server.ask(gm, "GET", f"/audio/{sound.id}", headers={"Range": f"bytes={span}"})

    for span, expected in {
        "0-0": SOUND[:1],
        "0-": SOUND,
        "-10": SOUND[-10:],
        "5-99999999": SOUND[5:],
        f"{PART_BYTES - 1}-{2 * PART_BYTES}": SOUND[PART_BYTES - 1 : 2 * PART_BYTES + 1],
    }.items():
        answer = ask(span)
        assert (answer.status_code, answer.content) == (206, expected)
    assert ask("10-19").headers["content-range"] == f"bytes 10-19/{len(SOUND)}"
    assert [ask(span).status_code for span in (f"{len(SOUND)}-", "-0", "0-1,5-6", "x")] == [416, 416, 200, 200]
    assert server.ask(gm, "GET", f"/audio/{sound.id}", headers={"If-None-Match": f'"{sound.id}"'}).status_code == 304


def test_the_content_decides_the_media_type(server, gm):
    claim = {"Content-Type": "text/html"}
    id = server.ask(gm, "POST", "/audio", content=noise(), headers=claim).json()["id"]
    headers = server.ask(gm, "GET", f"/audio/{id}").headers
    assert (headers["content-type"], headers["x-content-type-options"]) == ("audio/wav", "nosniff")
    for content in (b"<script>alert(1)</script>", b""):
        answer = server.ask(gm, "POST", "/audio", content=content, headers={"Content-Type": "audio/mpeg"})
        assert answer.json()["code"] == "invalid"


@pytest.mark.parametrize(
    ("beginning", "media_type"),
    [
        (b"ID3\x04\0", "audio/mpeg"),
        (b"\xff\xfb\x90\x64", "audio/mpeg"),
        (b"\0\0\xff\xf3\x40", "audio/mpeg"),
        (b"\xff\xf1\x50", "audio/aac"),
        (b"OggS\0\x02", "audio/ogg"),
        (b"fLaC\0", "audio/flac"),
        (b"\0\0\0\x1cftypM4A ", "audio/mp4"),
        (b"\x1a\x45\xdf\xa3", "audio/webm"),
    ],
)
def test_the_usual_formats_are_known(beginning, media_type):
    assert identify([beginning]).media_type == media_type


@pytest.mark.parametrize("beginning", ["text".encode("utf-16"), b"\0\0\0\x1cftypheic"])
def test_their_lookalikes_are_not(beginning):
    with pytest.raises(Invalid, match="MP3"):
        identify([beginning])


def test_a_picture_is_no_audio(server, gm):
    assert "MP3" in server.ask(gm, "POST", "/audio", content=painted(format="JPEG")).json()["detail"]


def test_a_file_past_the_limit_is_refused(gm, tmp_path):
    with (tmp_path / "long.wav").open("wb") as file:
        file.truncate(limits.AUDIO_BYTES + 1)
    with pytest.raises(TooLarge, match="100 MiB"):
        gm.upload_audio(tmp_path / "long.wav")


def test_players_neither_upload_nor_hear_what_is_not_playing(server, gm, sound, tmp_path):
    player = server.invite(gm, "Ana")
    with pytest.raises(Forbidden):
        player.upload_audio(tmp_path / "rain.wav")
    for stranger in (player, server.new_campaign()):
        with pytest.raises(NotFound):
            stranger.audio(sound.id)
    assert with_cookie(server, player, f"/audio/{sound.id}", cookie_of(server, player)).status_code == 404


def test_the_cookie_reads_audio_and_nothing_else_until_its_seat_is_revoked(server, gm, sound):
    invitation = gm.invite("Helper", "gm")
    helper, path = server.client(invitation.link), f"/audio/{sound.id}"
    header = server.ask(helper, "POST", "/audio-cookie").headers["set-cookie"]
    assert "HttpOnly" in header and "SameSite=strict" in header and invitation.token not in header
    cookie = cookie_of(server, helper)
    assert with_cookie(server, helper, path, cookie).content == SOUND
    assert with_cookie(server, helper, "/state", cookie).status_code == 401
    assert with_cookie(server, server.new_campaign(), path, cookie).status_code == 401
    assert server.request("GET", f"/api/campaigns/{gm.link.campaign}/state", cookie.split("=")[1]).status_code == 401
    server.ask(gm, "DELETE", f"/seats/{invitation.id}")
    assert with_cookie(server, helper, path, cookie).status_code == 401


def test_the_owner_gets_a_cookie_too(server, gm, sound):
    owner = server.client(gm.link._replace(token=server.owner().link.token))
    assert with_cookie(server, owner, f"/audio/{sound.id}", cookie_of(server, owner)).content == SOUND


def test_players_hear_a_track_only_while_it_plays(server, gm, sound):
    player = server.invite(gm, "Ana")
    cookie, path = cookie_of(server, player), f"/audio/{sound.id}"
    gm.do("add_track", id="rain", name="Rain", audio=sound.id, seconds=70)
    assert with_cookie(server, player, path, cookie).status_code == 404
    gm.do("play_music", track="rain")
    assert with_cookie(server, player, path, cookie).content == player.audio(sound.id) == SOUND
    gm.do("stop_music")
    assert with_cookie(server, player, path, cookie).status_code == 404


def test_forks_and_exports_take_the_audio_that_the_log_names_even_if_undone(server, gm, sound, tmp_path):
    unused = server.ask(gm, "POST", "/audio", content=noise()).json()["id"]
    gm.do("add_track", name="Rain", audio=sound.id, seconds=70)
    gm.do("undo")
    gm.export(tmp_path / "road.zip")
    for made in (gm.fork("What if"), server.owner().import_campaign(tmp_path / "road.zip")):
        copy = server.client(made.link)
        assert copy.audio(sound.id) == SOUND
        with pytest.raises(NotFound):
            copy.audio(unused)
    files = unzipped((tmp_path / "road.zip").read_bytes()) | {f"audio/{sound.id}.wav": noise(seconds=70, seed=1)}
    assert ".wav in this export is damaged" in server.request("POST", "/api/imports", content=zipped(files)).text
