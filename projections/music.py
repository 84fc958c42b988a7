"""The projection of the jukebox: its tracks and playlists, and what each party is hearing."""

from datetime import datetime, timedelta

from msgspec import structs

from events.marks import Internal, Public, Secret
from events.music import (
    Clip,
    EffectPlayed,
    MusicStarted,
    MusicStopped,
    PlaylistRemoved,
    PlaylistSaved,
    TrackAdded,
    TrackEdited,
    TrackRemoved,
    TrackSilenced,
)
from projections.fold import fit, fold, rests_on_nothing
from projections.records import Record, record
from projections.state import State


@record("tracks", worldwide=True, words={"audio": None, "cue": "cue note"})
class Track(Record, kw_only=True):
    name: Secret[str]
    audio: Secret[str]
    seconds: Secret[float]
    group: Secret[str]
    cue: Secret[str | None] = None
    scene: Secret[str | None] = None


@record("playlists", worldwide=True, phrases={"tracks": "tracks"})
class Playlist(Record, kw_only=True):
    name: Secret[str]
    tracks: Secret[list[str]] = []


@record("music", single=True, words={"name": "playing", "queue": None, "started_at": None})
class Music(Record, kw_only=True):
    """The music that was last started. Each device works out from `started_at` where to begin playing."""

    name: Secret[str]
    tracks: Internal[list[str]]
    queue: Public[list[Clip]]
    loop: Public[bool]
    started_at: Public[str]


@record("effect", single=True, words={"": "Sound effect"} | dict.fromkeys(("audio", "seconds", "started_at")))
class Effect(Record, kw_only=True):
    track: Internal[str]
    audio: Public[str]
    seconds: Public[float]
    started_at: Public[str]


def is_audible(state: State, audio: str) -> bool:
    """Whether an audio file is being played to the table, which may fetch no other."""
    music, effect = state.find(Music), state.find(Effect)
    return bool((music and any(clip.audio == audio for clip in music.queue)) or (effect and effect.audio == audio))


@fit(TrackAdded)
def is_new(state: State, event: TrackAdded) -> bool:
    return event.track not in state[Track]


@fold(TrackAdded)
def add(state: State, event: TrackAdded) -> None:
    track = Track(
        id=event.track,
        name=event.name,
        audio=event.audio,
        seconds=event.seconds,
        group=event.group,
        cue=event.cue,
        scene=event.scene,
    )
    state.put(track)


@fit(TrackEdited, TrackRemoved, TrackSilenced, EffectPlayed)
def track_exists(state: State, event: TrackEdited | TrackRemoved | TrackSilenced | EffectPlayed) -> bool:
    return event.track in state[Track]


@fold(TrackEdited)
def edit(state: State, event: TrackEdited) -> None:
    state.put(structs.replace(state[Track][event.track], **event.changes))


@fold(TrackRemoved)
def remove(state: State, event: TrackRemoved) -> None:
    state.drop(state[Track][event.track])
    for playlist in state[Playlist].values():
        if event.track in playlist.tracks:
            state.edit(playlist).tracks = [track for track in playlist.tracks if track != event.track]


@fit(PlaylistSaved, MusicStarted)
def tracks_exist(state: State, event: PlaylistSaved | MusicStarted) -> bool:
    return all(track in state[Track] for track in event.tracks)


@fold(PlaylistSaved)
def save_playlist(state: State, event: PlaylistSaved) -> None:
    state.put(Playlist(id=event.playlist, name=event.name, tracks=list(event.tracks)))


@fit(PlaylistRemoved)
def playlist_exists(state: State, event: PlaylistRemoved) -> bool:
    return event.playlist in state[Playlist]


@fold(PlaylistRemoved)
def remove_playlist(state: State, event: PlaylistRemoved) -> None:
    state.drop(state[Playlist][event.playlist])


@fold(MusicStarted)
def start(state: State, event: MusicStarted) -> None:
    tracks, queue = list(event.tracks), list(event.queue)
    state.put(Music(name=event.name, tracks=tracks, queue=queue, loop=event.loop, started_at=event.started_at))


@fold(TrackSilenced)
def silence_everywhere(state: State, event: TrackSilenced) -> None:
    for party in state.everywhere():
        _silence(party, event)


def _silence(state: State, event: TrackSilenced) -> None:
    if (effect := state.find(Effect)) and effect.track == event.track:
        state.drop(effect)
    if (music := state.find(Music)) and set(music.tracks) == {event.track}:
        state.drop(music)
    elif music and event.track in music.tracks:
        _play_on_without(state.edit(music), event.track, datetime.fromisoformat(event.at))


def _play_on_without(music: Music, removed: str, now: datetime) -> None:
    elapsed = max(0, (now - datetime.fromisoformat(music.started_at)).total_seconds())
    if music.loop:
        elapsed %= sum(clip.seconds for clip in music.queue)
    queue, start, kept_so_far = list(zip(music.tracks, music.queue, strict=True)), 0.0, 0.0
    for track, clip in queue:
        if track != removed:
            kept_so_far += min(clip.seconds, max(0, elapsed - start))
        start += clip.seconds
    music.tracks = [track for track, _ in queue if track != removed]
    music.queue = [clip for track, clip in queue if track != removed]
    music.started_at = (now - timedelta(seconds=kept_so_far)).isoformat(timespec="milliseconds").replace("+00:00", "Z")


rests_on_nothing(MusicStopped)


@fold(MusicStopped)
def stop(state: State, event: MusicStopped) -> None:
    for sound in filter(None, (state.find(Music), state.find(Effect))):
        state.drop(sound)


@fold(EffectPlayed)
def play_effect(state: State, event: EffectPlayed) -> None:
    clip = event.clip
    state.put(Effect(track=event.track, audio=clip.audio, seconds=clip.seconds, started_at=event.started_at))
