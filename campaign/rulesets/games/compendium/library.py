"""The entries that a campaign can draw on: those that ship with its game, and the game master's own over them."""

import re
import tomllib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cache, lru_cache
from importlib.resources import files
from typing import get_args

import msgspec
from msgspec import structs

from campaign.rulesets.games.compendium.variants import Body, is_plain, variants
from campaign.rulesets.kit import Invalid, NotFound, State, listed, searchable
from campaign.rulesets.kit.past import DamagedLog, Log
from events.games.compendium import EntriesDefined, Entry, EntryKind
from projections.games.compendium import OwnEntry, entry_id
from projections.games.sheet import game_in

KINDS: tuple[EntryKind, ...] = get_args(EntryKind)
ON_A_SHEET: tuple[EntryKind, ...] = ("spell", "gear", "feature")

Listed = Entry | OwnEntry
"""An entry in a listing. Both types have a name, a kind, lists and a level without any read of the log."""


def shipped_entries(name: str | None) -> Mapping[str, Entry]:
    """Return all the entries of a shipped compendium, by id."""
    return {id: each for kind in KINDS for id, each in shipped_of_a_kind(name, kind).items()}


@cache
def shipped_of_a_kind(name: str | None, kind: EntryKind) -> Mapping[str, Entry]:
    """Load one kind of a shipped compendium's entries, by id, from TOML tables such as [spell.Fireball].

    Parsing is slow, so each kind is loaded only when it is asked for.
    """
    folders = [each for each in files(__package__).iterdir() if each.is_dir() and each.name == name]
    sources = sorted((file for each in folders for file in each.iterdir() if file.name.endswith(".toml")), key=str)
    texts = (text for file in sources if f"[{kind}." in (text := file.read_text("utf-8")))
    table = {title: body for text in texts for title, body in tomllib.loads(text).get(kind, {}).items()}
    entries = (msgspec.convert(body | {"kind": kind}, Entry, str_keys=True) for body in _written_out(table))
    return {entry_id(kind, each.name): each for each in entries}


def _written_out(table: Mapping[str, Body]) -> Iterator[Body]:
    plain = {title: body for title, body in table.items() if is_plain(body)}
    for title, body in table.items():
        yield from [body | {"name": title}] if title in plain else variants(title, body, plain)


def words_of(name: str) -> frozenset[str]:
    """Return a name's words as a set, so that "+1 Longsword" matches "Longsword, +1"."""
    return frozenset(re.findall(r"\+?\w+", searchable(name)))


@cache
def _by_words(name: str | None, kind: EntryKind) -> Mapping[frozenset[str], Entry]:
    return {words_of(each.name): each for each in shipped_of_a_kind(name, kind).values()}


def warm_up(state: State) -> Callable[[], object] | None:
    """Return a function that loads the game's shipped compendium into the cache, if it has one."""
    return _loader(name) if (name := game_in(state).compendium) else None


@lru_cache(maxsize=32)
def _loader(name: str) -> Callable[[], object]:
    return lambda: [_by_words(name, kind) for kind in KINDS]


def shipped_entry(compendium: str | None, kind: EntryKind, name: str) -> Entry | None:
    """Find a shipped entry by its name, whose words can come in any order."""
    found = shipped_of_a_kind(compendium, kind).get(entry_id(kind, name))
    return found or _by_words(compendium, kind).get(words_of(name))


def only_adds_wording(compendium: str | None, own: Entry | OwnEntry) -> bool:
    """Whether a game master's entry only adds wording to a shipped namesake, whose current rules still apply."""
    return own.is_only_wording and entry_id(own.kind, own.name) in shipped_of_a_kind(compendium, own.kind)


class Library:
    """Looks up a campaign's compendium entries. `log` is called only to read one of the game master's own."""

    def __init__(self, shipped: str | None, own: Mapping[str, OwnEntry], log: Callable[[], Log]) -> None:
        self._shipped, self._own, self._log = shipped, own, log
        self._defined_at: dict[int, dict[str, Entry]] = {}

    def _is_own(self, id: str) -> bool:
        return id in self._own and not only_adds_wording(self._shipped, self._own[id])

    def is_own(self, entry: Entry) -> bool:
        return self._is_own(entry_id(entry.kind, entry.name))

    def count_own(self, more: Iterable[Entry]) -> int:
        """Return how many entries of the game master's own there would be with `more` added."""
        return len(self._own.keys() | {entry_id(it.kind, it.name) for it in more})

    def listing(self, kinds: Collection[EntryKind] = KINDS) -> dict[str, Listed]:
        shipped: dict[str, Listed] = {}
        for kind in kinds:
            shipped |= shipped_of_a_kind(self._shipped, kind)
        own = self._own.items()
        return shipped | {id: it for id, it in own if it.kind in kinds and not (it.is_only_wording and id in shipped)}

    def get(self, kind: EntryKind, name: str) -> Entry | None:
        """Return an entry, or None. A shipped one comes without any added wording, which no sheet needs."""
        if not self._is_own(id := entry_id(kind, name)):
            shipped = shipped_entry(self._shipped, kind, name)
            if not (shipped and self._is_own(id := entry_id(kind, shipped.name))):
                return shipped
        return self._body(id)

    def with_wording(self, entry: Entry) -> Entry:
        id = entry_id(entry.kind, entry.name)
        return structs.replace(entry, wording=self._body(id).wording) if id in self._own else entry

    def own_entries(self) -> list[Entry]:
        """Return the game master's own entries as they were defined."""
        return list(map(self._body, self._own))

    def _body(self, id: str) -> Entry:
        if (position := self._own[id].position) not in self._defined_at:
            self._defined_at[position] = {entry_id(it.kind, it.name): it for it in self._bodies(position)}
        return self._defined_at[position][id]

    def _bodies(self, position: int) -> Iterable[Entry]:
        if (entry := self._log().entry(position)) is None:
            raise DamagedLog(position, "it is missing")
        return (each for event in entry.events() if isinstance(event, EntriesDefined) for each in event.entries)

    def find(self, name: str, kinds: Iterable[EntryKind], field: str) -> Entry:
        """Return the entry of this name among `kinds`. Refuse if there is none, or more than one."""
        kinds = tuple(kinds)
        found = [entry for kind in kinds if (entry := self.get(kind, name))]
        if len(found) > 1:
            sorts = listed((each.kind for each in found), "or")
            raise Invalid(f"{found[0].name} could be {sorts}. Say which in `kind`.", field="kind")
        if found:
            return found[0]
        known = {each.name.lower(): each.name for each in self.listing(kinds).values()}
        close = get_close_matches(name[:100].lower(), known, n=1)
        fix = f"Did you mean `{known[close[0]]}`?" if close else "A game master can add one."
        raise NotFound(f"The compendium has no {listed(kinds, 'or')} called {name}. {fix}", field=field)
