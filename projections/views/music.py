"""Which audio the table may fetch: only what it is being played."""

from projections.state import State


def is_audible(state: State, audio: str) -> bool:
    clips = [*(state.music.queue if state.music else ()), *([state.effect.clip] if state.effect else ())]
    return any(clip.audio == audio for clip in clips)
