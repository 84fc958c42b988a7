"""The jukebox: tracks, playlists, and playing music and sound effects."""

import re
from typing import Annotated, Literal

from msgspec import Meta

from campaign import limits
from campaign.engine.command import Command, Telling, Told, command
from campaign.engine.scene import Scene, find, require_room
from campaign.problems import Invalid, NotFound, Refused
from campaign.prose import counted
from campaign.wire.fields import Distinct, Name, NewId, PlaylistId, Text, TrackId
from campaign.wire.names import as_known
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
from events.seat import MAIN
from events.store import media
from events.wording import called
from projections.music import Effect, Music, Playlist, Track
from projections.state import State


@command("add_track", runs_alone=True)
class AddTrack(Command):
    """Put uploaded `audio` in the jukebox, in a `group` such as battle or effects. Only game masters see tracks."""

    id: NewId | None = None
    name: Name
    audio: Annotated[Name, Meta(description="What its upload was answered with.")]
    seconds: Annotated[float, Meta(ge=0.01, le=86_400, description="How long it plays.")]
    group: Name = "music"
    cue: Annotated[Text | None, called("Cue note")] = None
    scene: Name | None = None

    def decide(self, scene: Scene) -> Telling:
        file = media.find(scene.past.log.connection, scene.past.log.campaign, self.audio)
        if not (file and file.media_type.startswith("audio/")):
            raise NotFound("`audio`: this campaign has no such upload. Upload the file first.", field="audio")
        id, group = scene.fresh_id(self.id, Track), _group(scene, self.group)
        scene.record(
            TrackAdded(
                track=id,
                name=self.name,
                audio=self.audio,
                seconds=self.seconds,
                group=group,
                cue=self.cue,
                scene=self.scene,
            )
        )
        require_room(len(scene.state[Track]), "tracks", limits.RECORDS_OF_A_KIND)
        return lambda to: Told(f"The track “{self.name}” joins {group}.", {"id": id})


@command("edit_track")
class EditTrack(Command):
    """Change a track's name, group, cue note or scene, or `clear` one of the last two."""

    track: TrackId
    name: Name | None = None
    group: Name | None = None
    cue: Annotated[Text | None, called("Cue note")] = None
    scene: Name | None = None
    clear: Annotated[Distinct[Literal["cue", "scene"]], called("Leave empty")] = ()

    def decide(self, scene: Scene) -> Telling:
        track = find(scene.state[Track], self.track, "track")
        group = self.group and _group(scene, self.group)
        given = {"name": self.name, "group": group, "cue": self.cue, "scene": self.scene}
        changes = {name: value for name, value in given.items() if value or name in self.clear}
        if not changes:
            raise Invalid("Say what changes: `name`, `group`, `cue` or `scene`.")
        scene.record(TrackEdited(track=track.id, changes=changes))
        return lambda to: f"The track “{self.name or track.name}” is edited."


@command("remove_track")
class RemoveTrack(Command):
    """Take a track out of the jukebox and its playlists. If it is playing, it stops."""

    track: TrackId

    def decide(self, scene: Scene) -> Telling:
        track = find(scene.state[Track], self.track, "track")
        hearing = [state.party for state in scene.state.everywhere() if _is_playing(state, track)]
        for party in hearing or [MAIN]:
            with scene.visiting(party):
                scene.record(silenced := TrackSilenced(track=track.id, at=scene.now))
            if not hearing:
                scene.conceal(silenced)
        scene.record(TrackRemoved(track=track.id))
        return lambda to: f"The track “{track.name}” is removed." if to.is_gm else "A track stops playing."


def _is_playing(state: State, track: Track) -> bool:
    music, effect = state.find(Music), state.find(Effect)
    return bool((music and track.id in music.tracks) or (effect and effect.track == track.id))


@command("save_playlist")
class SavePlaylist(Command):
    """Make a playlist of `tracks` in order. With an `id`, it replaces that one."""

    id: NewId | None = None
    name: Name
    tracks: Annotated[tuple[TrackId, ...], Meta(min_length=1, max_length=limits.AT_ONCE)]

    def decide(self, scene: Scene) -> Telling:
        for track in self.tracks:
            find(scene.state[Track], track, "track")
        id = scene.fresh_id(self.id)
        scene.record(PlaylistSaved(playlist=id, name=self.name, tracks=self.tracks))
        require_room(len(scene.state[Playlist]), "playlists", limits.RECORDS_OF_A_KIND)
        return lambda to: Told(f"The playlist “{self.name}” has {counted(len(self.tracks), 'track')}.", {"id": id})


@command("remove_playlist")
class RemovePlaylist(Command):
    """Remove a playlist. Its tracks stay."""

    playlist: PlaylistId

    def decide(self, scene: Scene) -> Telling:
        playlist = find(scene.state[Playlist], self.playlist, "playlist")
        scene.record(PlaylistRemoved(playlist=playlist.id))
        return lambda to: f"The playlist “{playlist.name}” is removed."


@command("play_music")
class PlayMusic(Command):
    """Play a `track`, a `playlist` or the tracks of a `scene` at every table, once or in a `loop`."""

    track: TrackId | None = None
    playlist: PlaylistId | None = None
    scene: Name | None = None
    loop: bool = False

    def decide(self, scene: Scene) -> Telling:
        name, tracks = self._chosen(scene)
        if not tracks:
            raise Refused(f"“{name}” has no tracks. Add some first.")
        ids, queue = tuple(track.id for track in tracks), tuple(Clip(track.audio, track.seconds) for track in tracks)
        scene.record(MusicStarted(name=name, tracks=ids, queue=queue, loop=self.loop, started_at=scene.now))
        return lambda to: f"Music plays: “{name}”." if to.is_gm else "Music plays."

    def _chosen(self, scene: Scene) -> tuple[str, list[Track]]:
        tracks = scene.state[Track]
        match self.track, self.playlist, self.scene:
            case str(id), None, None:
                return find(tracks, id, "track").name, [tracks[id]]
            case None, str(id), None:
                playlist = find(scene.state[Playlist], id, "playlist")
                return playlist.name, [tracks[track] for track in playlist.tracks]
            case None, None, str(name):
                tied = (track for track in tracks.values() if (track.scene or "").casefold() == name.casefold())
                return name, sorted(tied, key=lambda track: (_as_people_sort(track.name), track.id))
        raise Invalid("Give exactly one of `track`, `playlist` and `scene`.")


@command("play_effect")
class PlayEffect(Command):
    """Play a track once, over the music."""

    track: TrackId

    def decide(self, scene: Scene) -> Telling:
        track = find(scene.state[Track], self.track, "track")
        scene.record(EffectPlayed(track=track.id, clip=Clip(track.audio, track.seconds), started_at=scene.now))
        return lambda to: f"A sound is heard: “{track.name}”." if to.is_gm else "A sound is heard."


@command("stop_music")
class StopMusic(Command):
    """Stop the music and any effect."""

    def decide(self, scene: Scene) -> Telling:
        if not (scene.state.find(Music) or scene.state.find(Effect)):
            raise Refused("Nothing is playing.")
        scene.record(MusicStopped())
        return lambda to: "The music stops."


def _as_people_sort(name: str) -> list[str | int]:
    """A natural sort key, by which track 2 comes before track 10."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", name.casefold()))]


def _group(scene: Scene, typed: str) -> str:
    return as_known(typed, sorted({track.group for track in scene.state[Track].values()}))
