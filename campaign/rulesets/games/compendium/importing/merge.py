"""Merging a file's records with the entries that a compendium already has."""

import re
from collections import defaultdict
from typing import Literal

from msgspec import structs

from campaign.rulesets.games.compendium.definitions import check_entry, require_room_for_entries
from campaign.rulesets.games.compendium.importing.files import Offer, about_entry
from campaign.rulesets.games.compendium.importing.items import MAGIC_ITEM
from campaign.rulesets.games.compendium.importing.records import Offered
from campaign.rulesets.games.compendium.library import Library, shipped_of_a_kind, words_of
from campaign.rulesets.kit.files import ImportReport
from events.games.compendium import Entry
from events.games.game import Game
from projections.games.compendium import entry_id

Fate = Literal["worded", "built", "as_text", "whole", "unchanged"]

_ASIDE = re.compile(r" ?\(.*\)")


def merged(offer: Offer, library: Library, game: Game) -> tuple[list[Entry], ImportReport]:
    """Return the entries to define, and a report.

    Of two records for one entry the later counts, but a record for a whole family never replaces an earlier one.
    """
    namesakes, made = _Namesakes(library, game), dict[str, tuple[Fate, Entry]]()
    for number, record in offer.records.items():
        entry, id = record.entry, entry_id(record.entry.kind, record.entry.name)
        if not record.is_from_a_database:
            with about_entry(number, entry.name):
                check_entry(entry, game, "")
            made[id] = "whole", entry
        elif ours := namesakes.one(record):
            made[entry_id(ours.kind, ours.name)] = _worded(library, ours, entry.wording)
        elif family := namesakes.family(entry):
            for ours in family:
                made.setdefault(entry_id(ours.kind, ours.name), _worded(library, ours, entry.wording))
        elif (entry.action or entry.effect) and game.compendium == "d20":
            with about_entry(number, entry.name):
                check_entry(entry, game, "")
            made[id] = "built", entry
        else:
            made[id] = "as_text", structs.replace(entry, action=None, actions={}, effect=None)
    report = ImportReport(left_out=offer.left_out)
    for fate, entry in made.values():
        getattr(report, fate).append(entry.name)
    entries = [entry for fate, entry in made.values() if fate != "unchanged"]
    require_room_for_entries(library.count_own(entries))
    return entries, report


def _worded(library: Library, ours: Entry, wording: str | None) -> tuple[Fate, Entry]:
    """Add wording to an existing entry. For a shipped one only the wording is kept, so that later fixes to it count."""
    if not wording:
        return "unchanged", ours
    if library.is_own(ours):
        return "worded", structs.replace(ours, wording=wording)
    return "worded", Entry(name=ours.name, kind=ours.kind, wording=wording)


class _Namesakes:
    """Finds our entries for a database's record, which may have another name, or stand for a whole family."""

    def __init__(self, library: Library, game: Game) -> None:
        self._library = library
        self._plain, self._families = dict[frozenset[str], Entry](), defaultdict[frozenset[str], list[str]](list)
        for entry in shipped_of_a_kind(game.compendium, "gear").values():
            if MAGIC_ITEM not in entry.lists:
                self._plain[_roughly(entry.name)] = entry
            for family in (*entry.lists[1:], entry.name) if MAGIC_ITEM in entry.lists else ():
                self._families[words_of(family)].append(entry.name)

    def one(self, record: Offered) -> Entry | None:
        entry = record.entry
        if found := self._library.get(entry.kind, entry.name) or self._library.get(entry.kind, record.other_name):
            return found
        like = self._plain.get(_roughly(entry.name)) if entry.kind == "gear" and MAGIC_ITEM not in entry.lists else None
        # Brackets hold an amount in our names, but may mark a different item in a database's.
        return self._library.get("gear", like.name) if like and ("(" in like.name or "(" not in entry.name) else None

    def family(self, entry: Entry) -> list[Entry]:
        if MAGIC_ITEM not in entry.lists:
            return []
        stem, has_grades, _ = entry.name.partition("+1, +2")
        names = [f"{stem} +{grade}" for grade in (1, 2, 3)] if has_grades else [_ASIDE.sub("", entry.name)]
        members = (name for family in names for name in self._families.get(words_of(family), ()))
        return list(filter(None, (self._library.get("gear", name) for name in members)))


def _roughly(name: str) -> frozenset[str]:
    """Normalize a name, so that Arrow matches Arrows (20), and Half Plate matches Half Plate Armor."""
    return frozenset(word.removesuffix("s") for word in words_of(_ASIDE.sub("", name))) - {"armor"}
