from msgspec import structs

from events.music import (
    EffectPlayed,
    MusicStarted,
    MusicStopped,
    PlaylistRemoved,
    PlaylistSaved,
    TrackAdded,
    TrackEdited,
    TrackRemoved,
)
from projections.fold import fit, fold
from projections.state import Effect, Music, Playlist, State, Track


@fit(TrackAdded)
def is_new(state: State, event: TrackAdded) -> bool:
    return event.track not in state.tracks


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


@fit(TrackEdited, TrackRemoved, EffectPlayed)
def track_exists(state: State, event: TrackEdited | TrackRemoved | EffectPlayed) -> bool:
    return event.track in state.tracks


@fold(TrackEdited)
def edit(state: State, event: TrackEdited) -> None:
    state.put(structs.replace(state.tracks[event.track], **event.changes))


@fold(TrackRemoved)
def remove(state: State, event: TrackRemoved) -> None:
    state.drop(state.tracks[event.track])
    for playlist in state.playlists.values():
        if event.track in playlist.tracks:
            state.edit(playlist).tracks = [track for track in playlist.tracks if track != event.track]


@fit(PlaylistSaved, MusicStarted)
def tracks_exist(state: State, event: PlaylistSaved | MusicStarted) -> bool:
    return all(track in state.tracks for track in event.tracks)


@fold(PlaylistSaved)
def save_playlist(state: State, event: PlaylistSaved) -> None:
    state.put(Playlist(id=event.playlist, name=event.name, tracks=list(event.tracks)))


@fit(PlaylistRemoved)
def playlist_exists(state: State, event: PlaylistRemoved) -> bool:
    return event.playlist in state.playlists


@fold(PlaylistRemoved)
def remove_playlist(state: State, event: PlaylistRemoved) -> None:
    state.drop(state.playlists[event.playlist])


@fold(MusicStarted)
def start(state: State, event: MusicStarted) -> None:
    state.put(Music(name=event.name, queue=event.queue, loop=event.loop, started_at=event.started_at))


@fold(MusicStopped)
def stop(state: State, event: MusicStopped) -> None:
    for sound in filter(None, (state.music, state.effect)):
        state.drop(sound)


@fold(EffectPlayed)
def play_effect(state: State, event: EffectPlayed) -> None:
    state.put(Effect(clip=event.clip, started_at=event.started_at))
