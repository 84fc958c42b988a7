"""Decoding the text files that people bring, writing files atomically, and reporting a full disk."""

import codecs
import errno
import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from campaign.problems import Invalid
from events.entry import searchable

_NEARLY_FULL_BYTES = 256 * 1024**2

_USUAL = {
    "utf-8": "Unicode, UTF-8",
    "utf-8-sig": "Unicode, UTF-8 with a mark",
    "utf-16": "Unicode, UTF-16",
    "utf-16-le": "Unicode, UTF-16 LE",
    "utf-16-be": "Unicode, UTF-16 BE",
    "cp1252": "Western European",
    "cp1251": "Cyrillic",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Simplified Chinese",
    "big5hkscs": "Traditional Chinese",
}
_RARER = {
    "cp1250": "Central European",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
}
_ON_REQUEST = {
    "mac-roman": "Western European, old Mac",
    "iso8859-1": "Western European, Latin-1",
    "iso8859-2": "Central European, Latin-2",
    "koi8-r": "Cyrillic, KOI8-R",
    "shift_jis": "Japanese, Shift JIS",
}
ENCODINGS = _USUAL | _RARER | _ON_REQUEST
# Fantasy names are in no language, so in Western text they score as well as Chinese, and often better as Turkish.
_WEIGHTS = dict.fromkeys((*_USUAL, "ascii"), 1.0) | dict.fromkeys(_RARER, 0.44) | {"cp1252": 1.1}


def encoding_of(content: bytes) -> str:
    """Guess a text's encoding, or raise `Invalid` if the bytes are not text."""
    import chardet

    guesses = chardet.detect_all(
        content,
        ignore_threshold=True,
        include_encodings=_WEIGHTS,
        max_bytes=len(content) + 1,
        compat_names=False,
        no_match_encoding=None,
    )
    scores = {name: each["confidence"] * _WEIGHTS[name] for each in guesses if (name := each["encoding"])}
    if not scores:
        raise Invalid("This file holds NUL or other bytes that are not text. Save it again as UTF-8.")
    return max(scores, key=scores.__getitem__).replace("ascii", "utf-8")


def encoding_named(typed: str) -> str:
    """Return an encoding's canonical name from any usual spelling, such as `cp1250` for Windows-1250."""
    try:
        name = codecs.lookup(typed).name
    except (LookupError, ValueError):
        name = ""
    if name not in ENCODINGS:
        raise Invalid(f"`encoding` is one of {', '.join(ENCODINGS)}.", field="encoding")
    return name


def decode_text(content: bytes, encoding: str | None = None) -> str:
    encoding = encoding or encoding_of(content)
    try:
        return content.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise Invalid(
            f"This file is not text in the encoding {encoding}. Save it as UTF-8.", field="encoding"
        ) from None


def make_private_folder(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def plain_name(name: str) -> str:
    """Reduce a campaign's name to a slug that any system allows in a file's name."""
    return "-".join(re.findall("[a-z0-9]+", searchable(name)))[:60] or "campaign"


class DiskFull(OSError):
    """A write failed because the disk is full. `filename` is a folder on that disk, if one is known."""

    free_bytes = _NEARLY_FULL_BYTES

    def __str__(self) -> str:
        disk = f"The disk that holds {self.filename}" if self.filename else self.strerror
        return f"{disk} is full. Nothing that was saved is lost. Make room there, or use another disk, and try again."


def as_disk_full(error: BaseException) -> DiskFull | None:
    """Return a `DiskFull` if an error from the system, SQLite or PostgreSQL means that the disk is full."""
    if isinstance(error, DiskFull):
        return error
    cause = getattr(error, "orig", error)
    if getattr(cause, "sqlstate", None) == "53100":
        full = DiskFull(errno.ENOSPC, "PostgreSQL's disk")
        full.free_bytes = 0
        return full
    is_full = getattr(cause, "sqlite_errorname", None) in ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE")
    if is_full or getattr(cause, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
        return DiskFull(errno.ENOSPC, "The disk")
    return None


@contextmanager
def naming_a_full_disk(folder: Path) -> Iterator[None]:
    """Turn a full-disk error into a `DiskFull` that names a folder, which a failed write doesn't.

    Where these blocks are nested, the fullest folder is named.
    """
    try:
        yield
    except Exception as error:
        if (full := as_disk_full(error)) is None:
            raise
        with suppress(OSError):
            if (free := shutil.disk_usage(folder).free) < full.free_bytes:
                full.filename, full.free_bytes = str(folder), free
        raise full from None


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """Write a file atomically: yield a private draft, which replaces the file once it is whole and on disk."""
    draft = file.with_name(f"{file.name}.part")
    draft.unlink(missing_ok=True)
    try:
        with naming_a_full_disk(file.parent):
            draft.touch(mode=0o600, exist_ok=False)
            yield draft
            with draft.open("r+b") as written:
                _sync(written.fileno())
            draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
    # The rename must be on disk too, before a caller removes anything that this file replaces.
    sync_folder(file.parent)


def sync_folder(folder: Path) -> None:
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        with suppress(OSError):
            _sync(descriptor)
        os.close(descriptor)


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        # On macOS, fsync leaves the bytes in the drive's cache. Network volumes refuse the deeper flush.
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
        except OSError as error:
            if error.errno not in (errno.ENOTSUP, errno.EINVAL, errno.ENOTTY):
                raise
