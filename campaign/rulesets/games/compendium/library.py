"""The entries that a campaign can draw on: those that ship with its game, and the game master's own over them."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import msgspec

from campaign.problems import Invalid, NotFound
from campaign.prose import listed
from campaign.rulesets.games.compendium.variants import Body, is_plain, variants
from events.codec import DamagedLog
from events.entry import searchable
from events.games.compendium import EntriesDefined, Entry, EntryKind
from events.store.log import Log
from projections.games.compendium import OwnEntry, entry_id

ON_A_SHEET: tuple[EntryKind, ...] = ("spell", "gear", "feature")


class Listed(NamedTuple):
    """What is known of an entry without reading the log."""

    name: str
    kind: EntryKind
    lists: tuple[str, ...]
    level: int | None
    is_own: bool


@cache
def shipped_entries(name: str | None) -> Mapping[str, Entry]:
    """By id. Each file holds tables such as [spell.Fireball]. They are read when they are first asked for."""
    folders = [each for each in files(__package__).iterdir() if each.is_dir() and each.name == name]
    sources = sorted((file for each in folders for file in each.iterdir() if file.name.endswith(".toml")), key=str)
    tables = defaultdict[str, dict[str, Body]](dict)
    for file in sources:
        for kind, table in tomllib.loads(file.read_text("utf-8")).items():
            tables[kind] |= table
    entries = (
        msgspec.convert(body | {"kind": kind}, Entry, str_keys=True)
        for kind, table in tables.items()
        for body in _written_out(table)
    )
    return {entry_id(each.kind, each.name): each for each in entries}


def _written_out(table: Mapping[str, Body]) -> Iterator[Body]:
    plain = {title: body for title, body in table.items() if is_plain(body)}
    for title, body in table.items():
        yield from [body | {"name": title}] if title in plain else variants(title, body, plain)


def words_of(name: str) -> frozenset[str]:
    """What "+1 Longsword" and "Longsword, +1" have in common, or "Light Crossbow" and "Crossbow, Light"."""
    return frozenset(re.findall(r"\+?\w+", searchable(name)))


@cache
def _ids_by_words(name: str | None) -> Mapping[tuple[EntryKind, frozenset[str]], str]:
    return {(each.kind, words_of(each.name)): id for id, each in shipped_entries(name).items()}


class Library:
    """`log` is asked for only when one of the game master's own entries is read."""

    def __init__(self, shipped: str | None, own: Mapping[str, OwnEntry], log: Callable[[], Log]) -> None:
        self._name, self._shipped, self._own, self._log = shipped, shipped_entries(shipped), own, log
        self._defined_at: dict[int, dict[str, Entry]] = {}

    def listing(self) -> dict[str, Listed]:
        shipped = {id: Listed(it.name, it.kind, it.lists, it.level, False) for id, it in self._shipped.items()}
        return shipped | {id: Listed(it.name, it.kind, it.lists, it.level, True) for id, it in self._own.items()}

    def get(self, kind: EntryKind, name: str) -> Entry | None:
        """The words of a name that ships can come in any order."""
        if (id := entry_id(kind, name)) not in self._own and id not in self._shipped:
            id = _ids_by_words(self._name).get((kind, words_of(name)), id)
        if (own := self._own.get(id)) is None:
            return self._shipped.get(id)
        if own.position not in self._defined_at:
            self._defined_at[own.position] = {entry_id(it.kind, it.name): it for it in self._bodies(own.position)}
        return self._defined_at[own.position][id]

    def _bodies(self, position: int) -> Iterable[Entry]:
        if (entry := self._log().entry(position)) is None:
            raise DamagedLog(position, "it is missing")
        return (each for event in entry.events() if isinstance(event, EntriesDefined) for each in event.entries)

    def find(self, name: str, kinds: Iterable[EntryKind], field: str) -> Entry:
        kinds = tuple(kinds)
        found = [entry for kind in kinds if (entry := self.get(kind, name))]
        if len(found) > 1:
            sorts = listed((each.kind for each in found), "or")
            raise Invalid(f"{found[0].name} could be {sorts}. Say which in `kind`.", field="kind")
        if found:
            return found[0]
        known = {each.name.lower(): each.name for each in self.listing().values() if each.kind in kinds}
        close = get_close_matches(name[:100].lower(), known, n=1)
        fix = f"Did you mean `{known[close[0]]}`?" if close else "A game master can add one."
        raise NotFound(f"The compendium has no {listed(kinds, 'or')} called {name}. {fix}", field=field)
