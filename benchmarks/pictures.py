"""The memory and processor time that the worst picture of each kind takes: `python -m benchmarks.pictures [WORD...]`.

Each is as large as the limits allow, lies on its side, has a color profile, and holds up to 4 megapixels of noise.
It is cleaned and reduced by a new process of the server's own kind. Linux only.
"""

import io
import math
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

import pillow_heif
from PIL import Image, ImageCms

from campaign import limits
from campaign.problems import Problem

_NOISE_PIXELS = 4 * 10**6
_AVIF = {"speed": 10, "subsampling": "4:4:4"}
_HEIC = {"chroma": 444, "enc_params": {"preset": "ultrafast"}}


class _Case(NamedTuple):
    format: str
    mode: str
    pixels: int
    options: dict[str, Any]
    variant: str = ""
    frames: int = 1

    def __str__(self) -> str:
        return " ".join(filter(None, (self.format, self.variant, self.mode)))


def _cases() -> Iterator[_Case]:
    most, of = limits.PICTURE_PIXELS, limits.PIXELS_BY_FORMAT
    yield from (_Case("PNG", mode, most, {}) for mode in ("1", "L", "P", "LA", "I;16", "RGB", "RGBA"))
    yield _Case("GIF", "P", most, {})
    for mode in ("L", "RGB", "CMYK"):
        yield _Case("JPEG", mode, most, {"subsampling": 0})
        yield _Case("JPEG", mode, of["progressive JPEG"], {"subsampling": 0, "progressive": True}, "progressive")
    for mode, kind in (("RGB", ""), ("RGBA", "transparent ")):
        yield _Case("WEBP", mode, of["WebP"], {"method": 0})
        yield _Case("WEBP", mode, of["WebP"], {"method": 0, "lossless": True}, "lossless")
        yield _Case("AVIF", mode, of[f"{kind}AVIF"], _AVIF)
        yield _Case("HEIF", mode, of[f"{kind}HEIC"], _HEIC)
        yield _Case("HEIF", mode, of[f"{kind}HEIC"], _HEIC, "10-bit")
    animated: dict[str, dict[str, Any]] = {
        "GIF": {},
        "PNG": {},
        "WEBP": {"lossless": True, "method": 2},
        # Pillow's encoder crashes on an animation with an orientation.
        "AVIF": {**_AVIF, "exif": b""},
    }
    for format, options in animated.items():
        for frames in (most // limits.FRAME_PIXELS, limits.FRAMES):
            pixels = min(limits.FRAME_PIXELS, most // frames)
            yield _Case(format, "P" if format == "GIF" else "RGBA", pixels, options, f"of {frames} frames", frames)


def _painted(case: _Case, rng: Random) -> Image.Image:
    side, noisy = math.isqrt(case.pixels), math.isqrt(_NOISE_PIXELS // (2 * case.frames - 1))
    image = Image.new(case.mode, (side, side))
    noise = Image.frombytes(case.mode, (noisy, noisy), rng.randbytes(4 * noisy**2))
    for corner in (0, side - 1):
        image.paste(noise, (corner, corner))
    if case.mode == "P":
        image.putpalette(Random(0).randbytes(768))
        image.info["transparency"] = 0
    return image


def _file(case: _Case) -> bytes:
    rng, exif, file = Random(1), Image.Exif(), io.BytesIO()
    exif[0x0112] = 6
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    options = {"exif": exif.tobytes(), "icc_profile": profile, **case.options}
    first, *later = (_painted(case, rng) for _ in range(case.frames))
    if case.variant == "10-bit":
        deep = Image.frombytes("L", (len(case.mode) * first.width, first.height), first.tobytes()).convert("I;16")
        pillow_heif.encode(f"{case.mode};16", first.size, deep.tobytes(), file, **options)
    else:
        first.save(file, case.format, **options | ({"save_all": True, "append_images": later} if later else {}))
    assert file.tell() <= limits.PICTURE_BYTES
    return file.getvalue()


def _measured(job: str, *arguments: object) -> tuple[Any, int, float]:
    """The answer, the process's peak of resident memory in MiB, and its seconds."""
    command = [sys.executable, "-m", "campaign.pictures"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout and process.stdout.read(1)
        pickle.dump((job, arguments), process.stdin)
        process.stdin.flush()
        answer = pickle.load(process.stdout)
        # The system's own count of the peak would include this process's, from before the fork.
        with open(f"/proc/{process.pid}/status") as status:  # noqa: PTH123
            [peak] = (int(line.split()[1]) // 1024 for line in status if line.startswith("VmHWM"))
        process.stdin.close()
        usage = os.wait4(process.pid, 0)[2]
    return answer, peak, usage.ru_utime + usage.ru_stime


def main(words: list[str]) -> None:
    pillow_heif.register_heif_opener()
    print("| Picture | Megapixels | MiB to clean | Seconds | MiB to reduce | Seconds |\n|---|---|---|---|---|---|")
    for case in _cases():
        if all(word in str(case) for word in words):
            clean, peak, seconds = _measured("cleaned", _file(case))
            row = f"| {case} | {case.pixels * case.frames / 10**6:.0f} | {peak} | {seconds:.1f} |"
            if not isinstance(clean, Problem):
                clean, peak, seconds = _measured("reduced", clean, 1280)
                row += f" {peak} | {seconds:.1f} |"
            print(row, clean if isinstance(clean, Problem) else "", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
