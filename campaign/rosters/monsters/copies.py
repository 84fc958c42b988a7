"""Monsters that are written as changes to another, which is in the same file or in the bestiary."""

from collections.abc import Callable, Mapping
from typing import Any

from attrs import evolve

from campaign.rosters.monsters.draft import Rules
from campaign.rosters.monsters.formats import five_tools_copies, notes
from campaign.rosters.monsters.stat_block import StatBlock, Unusable
from campaign.rosters.monsters.to_stat_block import base_from
from campaign.rosters.past_characters import name_key
from projections.views.state import Json

_LONGEST_CHAIN = 10


class Bases:
    """Resolves monsters that are written as changes to a base monster.

    `read` gives the stat block of a monster that is written whole. `bestiary` has creatures by their `name_key`.
    """

    def __init__(
        self, listed: list[Any], read: Callable[[Any], StatBlock | None], bestiary: Mapping[str, Json], rules: Rules
    ) -> None:
        self._read, self._bestiary, self._rules = read, bestiary, rules
        self._listed: dict[str, list[Json]] = {}
        for each in listed:
            if isinstance(each, dict) and isinstance(name := each.get("name"), str):
                self._listed.setdefault(name_key(name), []).append(each)
        self.lacking = set[str]()
        """The `name_key` of each base that was in neither the file nor the bestiary."""

    def block_of(self, monster: Any, depth: int = 0) -> StatBlock | None:
        formats = (five_tools_copies, notes) if isinstance(monster, dict) else ()
        for format in formats:
            if (name := format.base_named(monster)) is not None:
                if base := self._base(name, monster, depth):
                    block: StatBlock = format.changed(evolve(base, id=None), monster)
                    return block
                if not notes.stands_alone(monster) or format is not notes:
                    raise Unusable(
                        f"It is written as changes to {name:.60}. Import that first, or put it in this file."
                    )
        return self._read(monster)

    def _base(self, name: str, copy: Json, depth: int) -> StatBlock | None:
        if depth > _LONGEST_CHAIN:
            raise Unusable("It is a copy of a copy, with no end. Write one of them out whole.")
        key = name_key(name)
        found = next((each for each in self._listed.get(key, ()) if each is not copy), None)
        if found is not None:
            return self.block_of(found, depth + 1) or base_from(found, self._rules)
        if key in self._bestiary:
            return base_from(self._bestiary[key], self._rules)
        self.lacking.add(key)
        return None
