"""Events for the jukebox. The table hears the audio, and never learns a track's name, which may give the story away."""

from attrs import frozen

from events.catalog import Event, event
from events.marks import Public


@frozen
class Clip:
    audio: str
    seconds: float


@event("track_added", recap=None, worldwide=True)
class TrackAdded(Event):
    track: str
    name: str
    audio: str
    seconds: float
    group: str
    cue: str | None
    scene: str | None


@event("track_edited", recap=None, worldwide=True)
class TrackEdited(Event):
    track: str
    changes: dict[str, str | None]


@event("track_removed", recap=None, worldwide=True)
class TrackRemoved(Event):
    track: str


@event("track_silenced", recap=None)
class TrackSilenced(Event):
    """It leaves whatever is playing, and the rest goes on from where it had got to."""

    track: str
    at: Public[str]


@event("playlist_saved", recap=None, worldwide=True)
class PlaylistSaved(Event):
    playlist: str
    name: str
    tracks: tuple[str, ...]


@event("playlist_removed", recap=None, worldwide=True)
class PlaylistRemoved(Event):
    playlist: str


@event("music_started", recap=None)
class MusicStarted(Event):
    name: str
    tracks: tuple[str, ...]
    queue: tuple[Clip, ...]
    loop: Public[bool]
    started_at: Public[str]


@event("music_stopped", recap=None, public=True)
class MusicStopped(Event):
    pass


@event("effect_played", recap=None)
class EffectPlayed(Event):
    track: str
    clip: Clip
    started_at: Public[str]
