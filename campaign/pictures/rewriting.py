"""Decoding pictures and writing them again, with Pillow. At most two copies of a still picture are held at a time."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import pillow_heif
from PIL import AvifImagePlugin, Image, ImageCms, ImageSequence, JpegImagePlugin, UnidentifiedImageError

from campaign import limits
from campaign.pictures import FORMATS
from campaign.problems import Invalid, TooLarge
from campaign.prose import byte_size

_KINDS = {"PNG": "PNG", "JPEG": "JPEG", "WEBP": "WebP", "GIF": "GIF", "AVIF": "AVIF", "HEIF": "HEIC"}
"""The accepted formats, from Pillow's name for each to the one that users see."""
_ORIENTATION = 0x0112
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_EXIF_ITEM = re.compile(rb"(infe(?:\x02.{7}|\x03.{9}))Exif", re.DOTALL)
_LIGHT_BYTES = 100 * 1024

# Pillow warns past this, and refuses twice as much before it allocates anything.
Image.MAX_IMAGE_PIXELS = limits.PICTURE_PIXELS // 2
# Each thread has buffers of its own, so on a large machine the usual number would use up the memory.
AvifImagePlugin.DEFAULT_MAX_THREADS = 2
pillow_heif.register_heif_opener(decode_threads=2, thumbnails=False, depth_images=False, aux_images=False)


def check(content: bytes) -> str:
    image = _opened(content)
    _require_within_limits(image)
    return f"image/{_options(image, content)['format'].lower()}"


def cleaned(content: bytes) -> bytes:
    image = _opened(content)
    _require_within_limits(image)
    options = _options(image, content)
    if _is_animated(image):
        frames, durations = zip(*_frames(image), strict=True)
        image = frames[0]
        options |= {"save_all": True, "append_images": frames[1:], "duration": list(durations)}
    else:
        # In two steps, so that the decoder's buffers are gone before the second.
        image = _upright(image)
        image = _bare(image)
    if len(clean := _saved(image, **options)) > limits.AUDIO_BYTES:
        raise TooLarge(f"A picture may be {byte_size(limits.AUDIO_BYTES)} at most, once rewritten. Save a smaller one.")
    return clean


def reduced(content: bytes, side: int) -> tuple[bytes, str]:
    """Return a picture fitted to a square of this side, and its media type.

    A small file or an animation that fits is returned as it is. So is one that an older release took past the limits.
    """
    image = _opened(content)
    fits = max(image.size) <= side and (len(content) <= _LIGHT_BYTES or _is_animated(image))
    if fits or _excess(image):
        return content, Image.MIME[image.format or ""]
    image.draft("RGB", (side, side))
    if image.mode.startswith("I"):
        image = image.point(lambda level: level / 256)
    if image.has_transparency_data:
        image = image.convert("RGBA")
        # Pillow would do this to resize it, but with one more copy.
        image = image.convert("RGBa")
    else:
        image = image.convert("RGB")
    image.thumbnail((side, side), Image.Resampling.LANCZOS)
    return _saved(image.convert(image.mode.upper()), format="WEBP", quality=80), "image/webp"


def _opened(content: bytes) -> Image.Image:
    if content[4:8] == b"ftyp":
        # AVIF and HEIC have their orientation outside EXIF, and Pillow can't open an AVIF whose EXIF is faulty.
        content = _EXIF_ITEM.sub(rb"\1skip", content)
    try:
        return Image.open(io.BytesIO(content), formats=tuple(_KINDS))
    except UnidentifiedImageError:
        raise Invalid(f"This is not a picture that can be read. Save it as {FORMATS}.") from None
    except Image.DecompressionBombError:
        raise _too_many_pixels() from None


def _too_many_pixels() -> TooLarge:
    return TooLarge(f"A picture may have {limits.PICTURE_PIXELS // 10**6} megapixels at most, in all its frames.")


def _excess(image: Image.Image) -> TooLarge | None:
    """Return the refusal for a frame that is past a limit on its size, or None."""
    kind = _KINDS.get(image.format or "", "JPEG")
    if kind == "JPEG" and image.info.get("progressive"):
        kind = "progressive JPEG"
    elif kind in ("AVIF", "HEIC") and image.has_transparency_data:
        kind = f"transparent {kind}"
    if image.width * image.height > (most := limits.PIXELS_BY_FORMAT.get(kind, limits.PICTURE_PIXELS)):
        return TooLarge(f"A picture in {kind} format may have {most // 10**6} megapixels at most. Save a smaller one.")
    if max(image.size) > limits.PICTURE_SIDE:
        return TooLarge(f"A picture may be {limits.PICTURE_SIDE:,} pixels wide or high at most. Save a smaller one.")
    return None


def _require_within_limits(image: Image.Image, frames: int = 1) -> None:
    """Refuse a picture that is too large. Counting a GIF's frames reads them all, so it gives `frames` met so far."""
    pixels = image.width * image.height
    if _is_animated(image):
        frames = frames if image.format == "GIF" else getattr(image, "n_frames", 1)
        if pixels > limits.FRAME_PIXELS:
            raise TooLarge(f"An animation may have {limits.FRAME_PIXELS // 10**6} megapixels in a frame. Shrink it.")
        if frames > limits.FRAMES:
            raise TooLarge(f"An animation may have {limits.FRAMES:,} frames at most. Shorten it.")
    if frames * pixels > limits.PICTURE_PIXELS:
        raise _too_many_pixels()
    if excess := _excess(image):
        raise excess


def _is_animated(image: Image.Image) -> bool:
    """Whether a picture is an animation. A phone's photo may hold a second frame, such as a depth map, and is not."""
    return image.format not in ("MPO", "HEIF") and getattr(image, "is_animated", False)


def _options(image: Image.Image, content: bytes) -> dict[str, Any]:
    """Return the save options that lose the least. A format that some browsers lack becomes one that all show."""
    looping = {"loop": image.info["loop"]} if "loop" in image.info else {}
    if isinstance(image, JpegImagePlugin.JpegImageFile):
        if _turn(image) is not None or image.mode == "CMYK":
            return {"format": "JPEG", "quality": 92}
        return {"format": "JPEG", "qtables": image.quantization, "subsampling": JpegImagePlugin.get_sampling(image)}
    if image.format == "WEBP" or (image.format == "AVIF" and _is_animated(image)):
        return {"format": "WEBP", "quality": 90, "lossless": b"VP8L" in content[:4096], "method": 2, **looping}
    if image.format == "GIF":
        return {"format": "GIF", "disposal": 2, **looping}
    if image.format != "PNG" and image.mode in ("RGB", "L"):
        return {"format": "JPEG", "quality": 92}
    return {"format": "PNG", **looping}


def _frames(image: Image.Image) -> Iterator[tuple[Image.Image, float]]:
    for count, frame in enumerate(ImageSequence.Iterator(image), start=1):
        # A GIF's later frames may be larger than its first.
        _require_within_limits(frame, count)
        yield _bare(_upright(frame.convert("RGBA"))), frame.info.get("duration", 100)


def _turn(image: Image.Image) -> Image.Transpose | None:
    """Return the transposition that EXIF asks for. If EXIF is unreadable there is none, as in browsers."""
    with suppress(Exception):
        return _TURNS.get(image.getexif().get(_ORIENTATION, 1))
    return None


def _upright(image: Image.Image) -> Image.Image:
    """Return an upright copy of a picture, which holds none of the decoder's buffers."""
    image.load()
    return image.copy() if (turn := _turn(image)) is None else image.transpose(turn)


def _bare(image: Image.Image) -> Image.Image:
    """Strip a picture's metadata.

    Its color profile names the device, so it is applied, to keep the colors, and dropped.
    """
    info = image.info
    if (profile := info.get("icc_profile")) and image.mode in ("RGB", "RGBA", "CMYK"):
        with suppress(ImageCms.PyCMSError):
            image = ImageCms.applyTransform(image, _to_standard_colors(profile, image.mode)) or image
    image = image.convert("RGB") if image.mode == "CMYK" else image
    image.info = {"transparency": info["transparency"]} if "transparency" in info else {}
    return image


@lru_cache(maxsize=1)
def _to_standard_colors(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform:
    """Return the transform from a profile to sRGB. It is cached, as building it takes longer than a frame does."""
    standard = ImageCms.createProfile("sRGB")
    return ImageCms.buildTransform(io.BytesIO(profile), standard, mode, "RGBA" if mode == "RGBA" else "RGB")


def _saved(image: Image.Image, **options: Any) -> bytes:
    image.save(file := io.BytesIO(), **options)
    return file.getvalue()
