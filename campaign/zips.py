"""Writing and reading zips of exports, backups and vaults, which people may have repacked or copied only in part."""

import time
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import IO, TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import msgspec

from campaign.problems import Invalid

T = TypeVar("T")

_LONGEST_MANIFEST = 16 * 1024**2
_ENCRYPTED = 0x1
_PRIVATE_FILE = 0o100600 << 16


def new_zip(file: Path) -> ZipFile:
    return ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1)


def add_packed(archive: ZipFile, name: str, chunks: Iterable[bytes]) -> None:
    """Add a compressed file. A thread compresses each chunk while the next is made, since zlib releases the GIL."""
    with archive.open(name, "w", force_zip64=True) as member, ThreadPoolExecutor(1) as thread:
        packing = thread.submit(member.write, b"")
        for chunk in chunks:
            packing.result()
            packing = thread.submit(member.write, chunk)
        packing.result()


def add_json(archive: ZipFile, name: str, value: object) -> None:
    archive.writestr(name, msgspec.json.format(msgspec.json.encode(value)) + b"\n")


def add_audio(archive: ZipFile, name: str, parts: Iterable[bytes]) -> None:
    """Add a file without compression, since audio and pictures are compressed already."""
    info = ZipInfo(name, time.localtime()[:6])
    info.external_attr = _PRIVATE_FILE
    with archive.open(info, "w") as member:
        member.writelines(parts)


class Unpacking:
    """An open zip, whose files are found by their base names, whatever folder they were packed in."""

    def __init__(self, archive: ZipFile, what: str) -> None:
        self.archive, self._what = archive, what
        self._members: dict[str, list[ZipInfo]] = {}
        for info in archive.infolist():
            self._members.setdefault(_last_part(info.filename), []).append(info)

    def __contains__(self, name: str) -> bool:
        return _last_part(name) in self._members

    @property
    def size(self) -> int:
        """The unpacked size that the zip declares. Reading a file stops at its declared size."""
        return sum(info.file_size for info in self.archive.infolist())

    def open(self, name: str) -> IO[bytes]:
        if name not in self:
            raise Invalid(f"This {self._what} is incomplete: it has no {name}. Use the file as it was first saved.")
        info, *others = self._members[_last_part(name)]
        if others:
            raise Invalid(f"This zip holds more than one {name}. Give each {self._what} a zip of its own.")
        return self.read(info)

    def read(self, info: ZipInfo) -> IO[bytes]:
        if info.flag_bits & _ENCRYPTED:
            raise Invalid("This zip has a password. Unpack it, and zip it again without one.")
        if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise Invalid("This zip uses an unusual kind of compression. Unpack it, and zip it again with Deflate.")
        try:
            return self.archive.open(info)
        except (OSError, ValueError, OverflowError):
            raise BadZipFile(f"{info.filename} is not where its index says") from None

    def test(self) -> None:
        if name := self.archive.testzip():
            raise BadZipFile(f"{name} fails its checksum")

    def manifest(self, name: str, kind: type[T], version_field: str, newest: int) -> T:
        """Read a JSON manifest as `kind`. Its version is checked first, since a newer one may have any shape."""
        with self.open(name) as content:
            text = content.read(_LONGEST_MANIFEST).removeprefix(BOM_UTF8)
        try:
            fields = msgspec.json.decode(text, type=dict)
            if isinstance(version := fields.get(version_field), int) and version > newest:
                raise Invalid(f"This {self._what} was written by a newer release. Upgrade campaign-server to read it.")
            return msgspec.convert(fields, kind)
        except (ValueError, RecursionError) as error:
            raise Invalid(
                f"This {self._what} is damaged, or is another program's: {name} can't be read ({error}). "
                "Use another copy."
            ) from None


def _last_part(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[2]


@contextmanager
def unpacking(file: Path | BytesIO, what: str) -> Iterator[Unpacking]:
    """Open a zip. Damage that shows anywhere in the block becomes a refusal, which calls the file `what`."""
    try:
        archive = ZipFile(file)
    except (BadZipFile, ValueError, NotImplementedError):
        with file.open("rb") if isinstance(file, Path) else BytesIO(file.getvalue()) as content:
            if content.read(2) == b"PK":
                raise Invalid(f"This {what} was cut short, or its end is damaged. Copy it again.") from None
        raise Invalid(
            f"This is not a zip file, so it is no {what} of a campaign. Choose the file ending in .zip."
        ) from None
    try:
        with archive:
            yield Unpacking(archive, what)
    except (BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise Invalid(f"This {what} is damaged ({error}). Use another copy.") from None
