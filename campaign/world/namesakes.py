"""Choosing among the pages or files of one name. A vault may have thousands, so no link is tried against them all."""

import posixpath
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

from campaign.world.links import key
from projections.pictures import Attachment
from projections.world import Page


class Claim(NamedTuple):
    """A reason for a name to mean a page."""

    page: Page
    by: Literal["title", "former title", "alias"]
    renamed_at: int = 0
    """The position at which the page took the title, or gave it up."""

    def rank(self, revision: int) -> int:
        """Rank this claim for a link written at `revision`, lowest first.

        The page that had the name then comes first, and so keeps the link when it is renamed.
        """
        is_since = self.renamed_at > revision
        return {"title": int(is_since), "former title": -1 if is_since else 3, "alias": 2}[self.by]


class _Paths:
    """An index of numbered paths, searched by suffix."""

    def __init__(self, paths: Iterable[tuple[int, str]]) -> None:
        self._backwards = sorted((f"\0/{path}"[::-1], number) for number, path in paths)

    def ending(self, end: str, *, is_whole: bool) -> list[int]:
        """List the numbers of the paths that end with `end`, in order. `end` is made of whole names."""
        start = f"/{end}"[::-1] + "\0" * is_whole
        first, last = (bisect_left(self._backwards, (each,)) for each in (start, f"{start}\U0010ffff"))
        return sorted({number for _, number in self._backwards[first:last]})


class _Shortlist:
    """Finds the first claim of each rank, among claims in order of preference, for a link written at any position."""

    def __init__(self, claims: Sequence[Claim], numbers: Sequence[int]) -> None:
        self._titles, self._formers, aliases = (
            [number for number in numbers if claims[number].by == by] for by in ("title", "former title", "alias")
        )
        self._firsts = [*self._titles[:1], *self._formers[:1], *aliases[:1]]
        self._taken = list(accumulate((-claims[number].renamed_at for number in self._titles), max))
        self._given_up = list(accumulate((claims[number].renamed_at for number in self._formers), max))

    def at(self, revision: int) -> list[int]:
        title, former = bisect_left(self._taken, -revision), bisect_right(self._given_up, revision)
        return [*self._firsts, *self._titles[title : title + 1], *self._formers[former : former + 1]]


class PagesOfAName:
    """Chooses which of the pages that share a name a link means."""

    def __init__(self, claims: Iterable[Claim], *, by_folder: bool) -> None:
        """Unless pages are told apart `by_folder`, a link means the oldest page of the best rank."""
        self._claims = sorted(claims, key=lambda claim: _depth(_folder(claim.page)) if by_folder else 0)
        self._by_folder = by_folder and len(self._claims) > 1
        self._shortlists: dict[tuple[_Paths, str, bool], _Shortlist] = {}
        if len(self._claims) > 1:
            pages = [claim.page for claim in self._claims]
            self._everywhere = _Shortlist(self._claims, range(len(pages)))
            self._now = _Paths(enumerate(map(_folder, pages)))
            self._ever = _Paths((number, each) for number, page in enumerate(pages) for each in _folders(page))

    def meant(self, target: str, folder: str, revision: int) -> Claim | None:
        """Choose the page in the named folder, then the best claim, then one beside the link, then the shallowest."""
        claims = self._claims
        if len(claims) < 2:
            return claims[0] if claims else None
        named, beside = (key(posixpath.dirname(target)), key(folder)) if self._by_folder else ("", None)
        numbers = self._named(named, beside or "", revision) or self._everywhere.at(revision)
        if beside is not None:
            numbers += self._within(self._now, named or beside, revision, is_whole=True)

        def distance(number: int) -> tuple[int, bool, int]:
            return claims[number].rank(revision), _folder(claims[number].page) != (named or beside), number

        return claims[min(numbers, key=distance)]

    def _named(self, named: str, beside: str, revision: int) -> list[int]:
        if not named:
            return []
        return [
            *self._within(self._ever, _joined(beside, named), revision, is_whole=True),
            *self._within(self._ever, named.strip("/"), revision, is_whole=False),
        ]

    def _within(self, paths: _Paths, end: str, revision: int, *, is_whole: bool) -> list[int]:
        if (paths, end, is_whole) not in self._shortlists:
            if not (numbers := paths.ending(end, is_whole=is_whole)):
                return []
            self._shortlists[paths, end, is_whole] = _Shortlist(self._claims, numbers)
        return self._shortlists[paths, end, is_whole].at(revision)


class FilesOfAName:
    """Chooses which of the attachments that share a name a link means."""

    def __init__(self, attachments: Iterable[Attachment]) -> None:
        self._attachments = sorted(attachments, key=lambda each: (_depth(each.id), key(each.id)))
        self._paths = _Paths(enumerate(key(each.id) for each in self._attachments))
        self._firsts: dict[tuple[str, bool], list[int]] = {}

    def meant(self, target: str, folder: str) -> Attachment:
        """Choose a file: the one at that path from the folder, then one whose path ends so, then the shallowest."""
        for end, is_whole in (_joined(key(folder), key(target)), True), (key(target), False):
            if (end, is_whole) not in self._firsts:
                self._firsts[end, is_whole] = self._paths.ending(end, is_whole=is_whole)[:1]
            for number in self._firsts[end, is_whole]:
                return self._attachments[number]
        return self._attachments[0]


def _folder(page: Page) -> str:
    return key(page.writing.heading.folder)


def _folders(page: Page) -> Iterator[str]:
    """Yield the folders that a link may name for a page: today's, and the one that it had in its vault."""
    yield _folder(page)
    if page.origin:
        yield key(posixpath.dirname(page.origin.path))


def _depth(path: str) -> int:
    return path.count("/") + bool(path)


def _joined(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join("/", folder, path)).strip("/")
