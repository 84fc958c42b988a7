"""Matching the notes of a vault, a folder of Markdown files, to pages on import, and naming them on export."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from attrs import frozen

from campaign import limits
from campaign.world.links import key, linkable
from campaign.world.page_index import in_order
from campaign.world.reader import Reader
from campaign.world.texts import Body, require_text
from events.world import Heading
from projections.world import Page

_KINDS = {
    "person": ("person", "people", "npc", "npcs", "pc", "pcs", "character", "characters"),
    "place": ("place", "places", "location", "locations"),
    "faction": ("faction", "factions", "organization", "organizations", "organisation", "organisations"),
    "quest": ("quest", "quests"),
    "write-up": ("write-up", "write-ups", "session", "sessions", "journal"),
}
_KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words}
_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)
_LONGEST_NAME_BYTES = 240


@frozen
class Arrival:
    """A note that is being imported."""

    path: str
    digest: str
    bundle: str
    heading: Heading


def heading_of(path: str, body: Body) -> Heading:
    """Work out an imported note's title, kind, folder and aliases.

    Players see a page's kind, so nothing but one of the usual kinds is taken from the game master's labels.
    """
    folder, name = posixpath.split(unicodedata.normalize("NFC", path))
    labels = (*body.listed("kind", "type"), *reversed(folder.split("/")), *body.tags)
    kind = next(
        (_KIND_OF[word] for label in labels if (word := key(label).lstrip("0123456789.-_ ")) in _KIND_OF), "lore"
    )
    title = name.rpartition(".")[0].strip()[: limits.NAME_CHARACTERS] or "Untitled"
    return Heading(title=title, kind=kind, folder=folder, aliases=body.aliases)


class Plan(NamedTuple):
    added: list[Arrival]
    updated: list[tuple[Arrival, Page]]
    unchanged: list[Arrival]
    kept: list[Arrival]
    """The notes that are not imported, since they differ from pages that have been edited here."""


def plan(arrivals: Sequence[Arrival], pages: Mapping[str, Page]) -> Plan:
    """Sort a vault's notes by what importing them would do to the pages."""
    made, matches = Plan([], [], [], []), _matches(arrivals, pages)
    for note in arrivals:
        if (page := matches.get(note.path)) is None:
            made.added.append(note)
        elif note.digest in _digests(page):
            made.unchanged.append(note)
        elif _is_unedited(page):
            made.updated.append((note, page))
        else:
            made.kept.append(note)
    return made


def _digests(page: Page) -> tuple[str, ...]:
    return (page.writing.digest, page.origin.digest) if page.origin else (page.writing.digest,)


def _is_unedited(page: Page) -> bool:
    return page.origin is not None and page.origin.digest == page.writing.digest


def _matches(arrivals: Sequence[Arrival], pages: Mapping[str, Page]) -> dict[str, Page]:
    """Match notes to pages: by the path that a page came from, then by its export path, then as a moved note."""
    matches: dict[str, Page] = {}
    origins = {page.id: page.origin.path for page in pages.values() if page.origin}
    exported = {page.id: path for page, path in paths(in_order(pages.values()), is_gm=True)}
    free = dict(pages)
    for known, fold in ((origins, str), (exported, str), (origins, key), (exported, key)):
        at = {fold(path): id for id, path in known.items() if id in free}
        for note in arrivals:
            if note.path not in matches and (page := free.pop(at.get(fold(note.path), ""), None)):
                matches[note.path] = page
    namesakes: defaultdict[str, list[tuple[str, Page]]] = defaultdict(list)
    for id, page in free.items():
        namesakes[key(posixpath.basename(path := origins.get(id) or exported[id]))].append((path, page))
    pairs = [
        (note, page, _move(path, note.path))
        for note in arrivals
        if note.path not in matches
        for path, page in namesakes.get(key(posixpath.basename(note.path)), ())[:20]
    ]
    # A note that is the same shows how its folder has moved, as when a vault is zipped from further out.
    moves = {move for note, page, move in pairs if note.digest in _digests(page)}
    is_alone = len(arrivals) == len(pairs) == 1 and "/" not in arrivals[0].path
    for note, page, move in sorted(pairs, key=lambda pair: pair[0].digest not in _digests(pair[1])):
        if (is_alone or move in moves) and note.path not in matches and page.id in free:
            matches[note.path] = free.pop(page.id)
    return matches


def _move(old: str, new: str) -> tuple[str, str]:
    """Two paths without the end that they share."""
    was, now = key(old).split("/"), key(new).split("/")
    while was and now and was[-1] == now[-1]:
        del was[-1], now[-1]
    return "/".join(was), "/".join(now)


def paths(pages: Sequence[Page], *, is_gm: bool) -> Iterator[tuple[Page, str]]:
    """Yield each page with its path in an export. Only a game master's has folders and the original files' names."""
    taken: set[str] = set()
    numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(2))
    at_home = {page.id: page.origin.path for page in pages if is_gm and page.origin and _is_where_it_was(page)}
    for page in sorted(pages, key=lambda page: page.id not in at_home):
        if (path := at_home.get(page.id)) is None or path in taken:
            folders = page.writing.heading.folder.split("/") if is_gm else []
            stem = "/".join(_file_name(name) for name in (*folders, page.name) if name)
            path = f"{stem}.md"
            while key(path) in taken:
                path = f"{stem} {next(numbers[key(stem)])}.md"
        taken |= {path, key(path)}
        yield page, path


def _is_where_it_was(page: Page) -> bool:
    heading = page.writing.heading
    was = page.origin.path.rpartition(".")[0] if page.origin else ""
    return key(was) == key(posixpath.join(heading.folder, heading.title))


def _file_name(name: str) -> str:
    name = linkable(name).encode()[:_LONGEST_NAME_BYTES].decode(errors="ignore")
    name = name.strip(". ") or "Untitled"
    return f"{name}_" if _DEVICE.fullmatch(name) else name


def departures(reader: Reader) -> Iterator[tuple[str, bytes]]:
    """The path and content of each note in this seat's vault."""
    is_gm, bodies = reader.seat.is_gm, reader.bodies
    for page, path in paths(reader.pages, is_gm=is_gm):
        note = require_text(bodies[page.writing.digest]).note
        yield path, note.content if is_gm and _is_unedited(page) else reader.text(page).encode()
