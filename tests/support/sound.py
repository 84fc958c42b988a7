"""Audio files that a browser can play."""

import io
import wave
from random import Random


def noise(seconds=0.1, seed=0):
    """A WAV file, of 16,000 bytes a second."""
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(Random(seed).randbytes(2 * round(8000 * seconds)))
    return content.getvalue()
