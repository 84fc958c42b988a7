import pytest

from campaign.archive.media import identify, storing
from events.store.database import in_turns
from projections.music import is_audible
from tests.support.sound import noise


@pytest.fixture
def audio(table):
    ids = {}
    for seed, name in enumerate(("Dragon wakes", "Drums", "Thunder")):
        file = identify([sound := noise(seed=seed)])
        in_turns(table.database, storing(table.campaign, file, [sound]))
        track = {"id": name.split()[0].lower(), "name": name, "audio": file.id, "seconds": 60 + seed}
        table.do("add_track", **track, group="Battle", cue="When the egg cracks.", scene="lair" if seed < 2 else None)
        ids[track["id"]] = file.id
    return ids


def queue(seat):
    return [clip["audio"] for clip in seat.state()["music"]["queue"]]


def test_the_table_hears_the_audio_and_never_its_name(table, audio):
    table.do("play_music", track="dragon", loop=True)
    table.do("play_effect", track="thunder")
    assert (queue(table.display), table.display.state()["effect"]["audio"]) == ([audio["dragon"]], audio["thunder"])
    assert [is_audible(table.loaded.state, id) for id in audio.values()] == [True, False, True]
    assert not any(map(table.display.knows, ("dragon", "egg", "lair", audio["drums"])))
    table.do("stop_music")
    assert not any(is_audible(table.loaded.state, id) for id in audio.values())


def test_playlists_and_scenes_play_several(table, audio):
    table.do("save_playlist", id="war", name="War", tracks=["drums", "dragon", "drums"])
    table.do("remove_track", track="dragon")
    table.do("play_music", playlist="war")
    assert queue(table) == [audio["drums"]] * 2
    table.do("edit_track", track="thunder", scene="Lair", clear=["cue"])
    table.do("play_music", scene="lair")
    assert queue(table) == [audio["drums"], audio["thunder"]] and "cue" not in table.state()["tracks"]["thunder"]


def test_a_track_needs_its_upload_and_music_needs_one_source(table, audio):
    table.is_refused("not_found", "add_track", name="Nothing", audio="0" * 32, seconds=1)
    table.is_refused("invalid", "play_music", track="drums", scene="lair")
    table.is_refused("refused", "play_music", scene="tavern")


@pytest.mark.parametrize(("removed", "started_at"), [("dragon", "20:01:00"), ("drums", "20:00:10")])
def test_a_removed_track_stops_and_the_rest_plays_on(table, audio, monkeypatch, removed, started_at):
    monkeypatch.setattr("campaign.clock.now", lambda: "2030-01-01T20:00:00.000Z")
    table.do("save_playlist", id="war", name="War", tracks=["dragon", "drums", "thunder"])
    table.do("play_music", playlist="war")
    table.do("play_effect", track=removed)
    monkeypatch.setattr("campaign.clock.now", lambda: "2030-01-01T20:01:10.000Z")
    table.do("remove_track", track=removed)
    state = table.display.state()
    assert (state["music"]["started_at"][11:19], "effect" in state) == (started_at, False)
    assert not is_audible(table.loaded.state, audio[removed])
    for track in audio.keys() - {removed}:
        table.do("remove_track", track=track)
    assert "music" not in table.display.state()


def test_track_2_plays_before_track_10(table, audio):
    table.do("edit_track", track="dragon", name="Track 10")
    table.do("edit_track", track="drums", name="track 2")
    table.do("play_music", scene="lair")
    assert queue(table) == [audio["drums"], audio["dragon"]]
