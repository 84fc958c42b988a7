"""Vaults as zip files. A note's text is stored in a bundle with its neighbours, and the entry only names it."""

import re
import zlib
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from zipfile import ZipInfo

import msgspec
from msgspec import Struct

from campaign import limits, pictures
from campaign.archive.media import BUNDLE, identify, own_name, parts_of, storing
from campaign.files import decode_text
from campaign.problems import Invalid, TooLarge
from campaign.prose import byte_size
from campaign.wire.world import LeftOut
from campaign.world.pictures import embedded
from campaign.world.reader import Reader
from campaign.world.texts import Body, Note, digest_of
from campaign.world.vaults import Arrival, departures, heading_of
from campaign.zips import Unpacking, add_audio, new_zip, unpacking
from events.pictures import Filing
from events.store import media
from events.store.bulk import Step
from events.store.media import StoredFile
from events.world import PICTURE_FILE

_NOTE = re.compile(r"\.(md|markdown)\Z", re.IGNORECASE)
_PICTURE = re.compile(r"\.(png|jpe?g|webp|gif|avif|hei[cf])\Z", re.IGNORECASE)
_CLUTTER = re.compile(r"(?:^|/)(?:\.[^/]*|__MACOSX|Thumbs\.db|desktop\.ini)(?:/|\Z)")
_CONTROL = re.compile("[\0-\x1f\x7f]")
_NAMES_ARE_UTF_8 = 0x800
_LONGEST_PATH = 1000
_LONGEST_NOTE_BYTES = 4 * limits.PAGE_CHARACTERS + 4
_NOTES_IN_A_BUNDLE, _BUNDLE_BYTES = 64, 512 * 1024


class Vault(Struct):
    """A vault that has been read. Its bundles and pictures are files in `folder`, named by their ids."""

    folder: Path
    arrivals: list[Arrival] = []
    bundles: list[StoredFile] = []
    pictures: list[StoredFile] = []
    filings: list[Filing] = []
    left_out: list[LeftOut] = []

    def storing(self, campaign: str) -> Iterator[Step]:
        """Yield the steps that store its files. A file that is already stored is rewritten, which mends any damage."""
        for file in dict.fromkeys((*self.bundles, *self.pictures)):
            with (self.folder / file.id).open("rb") as content:
                yield from storing(campaign, file, parts_of(content))


def read_vault(file: Path, name: str | None, held: Container[StoredFile] = (), *, is_preview: bool = False) -> Vault:
    """Read a zipped vault, or one note if `name` ends in .md. It runs in a worker, and writes beside the file.

    A picture that the campaign has already `held` is clean, and would lose a little if it were written out again.
    """
    vault = Vault(file.parent)
    if name and _NOTE.search(name):
        with file.open("rb") as content:
            _take_notes(vault, [(_path(name).rpartition("/")[2], content.read(_LONGEST_NOTE_BYTES + 1))])
    else:
        with file.open("rb") as content:
            if content.read(2) != b"PK":
                raise Invalid("This is not a zip file. Zip the vault's folder, or send one note with its `name`.")
        with unpacking(file, "vault") as files:
            pictured: dict[str, ZipInfo] = {}
            _take_notes(vault, _notes_in(files, vault, pictured))
            for path, info in sorted(pictured.items()):
                with files.read(info) as picture:
                    _take_picture(vault, path, picture.read(limits.PICTURE_BYTES + 1), held, is_preview=is_preview)
    if not vault.arrivals:
        why = "".join(f" {each.path}: {each.reason}" for each in vault.left_out[:3])
        raise Invalid(f"There is no note to import. Choose Markdown files, whose names end in .md.{why}")
    return vault


def _notes_in(files: Unpacking, vault: Vault, pictured: dict[str, ZipInfo]) -> Iterator[tuple[str, bytes]]:
    if files.size > limits.VAULT_BYTES:
        raise TooLarge(f"A vault may be {byte_size(limits.VAULT_BYTES)} at most, unpacked. Import it in parts.")
    notes: dict[str, ZipInfo] = {}
    passed_over: dict[str, None] = {}
    for info in files.archive.infolist():
        path = _path(_name_of(info))
        if info.filename.endswith(("/", "\\")) or not path:
            continue
        if clutter := _CLUTTER.search(path):
            passed_over[path[: clutter.end()]] = None
        elif len(path) > _LONGEST_PATH or _CONTROL.search(path):
            vault.left_out.append(LeftOut(_CONTROL.sub("?", path[:200]), "Its name is too long, or isn't text."))
        elif not (_NOTE.search(path) or _PICTURE.search(path)):
            vault.left_out.append(LeftOut(path, f"It isn't Markdown, or a {pictures.FORMATS}."))
        elif (notes if _NOTE.search(path) else pictured).setdefault(path, info) is not info:
            vault.left_out.append(LeftOut(path, "The zip holds it twice, and the first is used."))
    vault.left_out += [LeftOut(path, "It is a program's own, and no note.") for path in passed_over]
    if len(notes) > limits.PAGES:
        raise TooLarge(f"A campaign may have {limits.PAGES:,} pages at most, and this has {len(notes):,} notes.")
    if len(pictured) > limits.PAGES:
        raise TooLarge(f"A vault may have {limits.PAGES:,} pictures at most. Import it in parts.")
    for path in sorted(notes):
        with files.read(notes[path]) as content:
            yield path, content.read(_LONGEST_NOTE_BYTES + 1)


def _take_picture(vault: Vault, path: str, content: bytes, held: Container[StoredFile], *, is_preview: bool) -> None:
    try:
        if len(content) > limits.PICTURE_BYTES:
            raise TooLarge(f"A picture may be {byte_size(limits.PICTURE_BYTES)} at most. Save a smaller one.")
        if _is_held(content, held):
            file = identify([content])
        elif is_preview:
            file = identify([content], pictures.check(content))
        else:
            file = identify([content := pictures.cleaned(content)])
    except (Invalid, TooLarge) as problem:
        vault.left_out.append(LeftOut(path, problem.detail))
        return
    vault.pictures.append(file)
    vault.filings.append(Filing(path=path, file=own_name(file)))
    if not is_preview:
        (vault.folder / file.id).write_bytes(content)


def _is_held(content: bytes, held: Container[StoredFile]) -> bool:
    with suppress(Invalid):
        return (file := identify([content])).is_picture and file in held
    return False


def _name_of(info: ZipInfo) -> str:
    """Return a zip member's name. macOS and Linux write names in UTF-8 without saying so."""
    if not info.flag_bits & _NAMES_ARE_UTF_8:
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


def _path(name: str) -> str:
    return "/".join(part for part in re.split(r"[/\\]", re.sub(r"^[A-Za-z]:[/\\]", "", name)) if part not in ("", "."))


def _take_notes(vault: Vault, files: Iterable[tuple[str, bytes]]) -> None:
    held: dict[str, Note] = {}
    size = 0
    for path, content in files:
        try:
            held[path] = _note(content)
        except Invalid as problem:
            vault.left_out.append(LeftOut(path, problem.detail))
        # A path's hash decides where a bundle ends, so that one new note leaves the other bundles as they were.
        if (size := size + len(content)) > _BUNDLE_BYTES or zlib.crc32(path.encode()) % _NOTES_IN_A_BUNDLE == 0:
            _bundle(vault, held)
            held, size = {}, 0
    _bundle(vault, held)


def _note(content: bytes) -> Note:
    too_long = Invalid(f"A page may have {limits.PAGE_CHARACTERS:,} characters at most. Split it.")
    if len(content) > _LONGEST_NOTE_BYTES:
        raise too_long
    text = decode_text(content, "utf-8" if _is_utf_8(content) else None)
    if len(text) > limits.PAGE_CHARACTERS:
        raise too_long
    if "\0" in text:
        raise Invalid("It holds NUL bytes, which are not text. Save it again as UTF-8.")
    return Note(text, None if text.encode() == content else content)


def _is_utf_8(content: bytes) -> bool:
    """Whether a note is valid UTF-8 text. It may be one letter or a blank line, too little to detect an encoding by."""
    return b"\0" not in content and content.decode(errors="ignore").encode() == content


def _bundle(vault: Vault, notes: dict[str, Note]) -> None:
    if notes:
        digests = {path: digest_of(note.content) for path, note in notes.items()}
        content = msgspec.json.encode({digests[path]: note for path, note in notes.items()})
        vault.bundles.append(file := identify([content], BUNDLE))
        (vault.folder / file.id).write_bytes(content)
        vault.arrivals += [
            Arrival(path, digests[path], file.id, heading_of(path, Body(note))) for path, note in notes.items()
        ]


def write_vault(reader: Reader, file: Path) -> None:
    with new_zip(file) as archive:
        for path, content in departures(reader):
            archive.writestr(path, content)
        for path, name in _departing_pictures(reader).items():
            if picture := media.picture(reader.log.connection, reader.log.campaign, name.partition(".")[0]):
                add_audio(archive, path, [picture])


def _departing_pictures(reader: Reader) -> dict[str, str]:
    """Return the pictures to export, by path. A player's are named by id, since file names are the game master's."""
    if not reader.seat.is_gm:
        return {name: name for name in embedded(reader)}
    page_index = reader.guide.page_index
    names = (link.name for _, reading in reader.readings() for link in reading.files)
    uploaded = {name: name for name in names if PICTURE_FILE.fullmatch(name) and name not in page_index.attached}
    return uploaded | {path: attachment.file for path, attachment in page_index.attachments.items()}
