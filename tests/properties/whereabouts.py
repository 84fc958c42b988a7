"""Who was there for what, worked out from the rules as the manual gives them, and with none of the engine's code."""

from collections import defaultdict
from typing import NamedTuple


class Deed(NamedTuple):
    party: str = "main"
    is_everyones: bool = False
    is_secret: bool = False
    makes: str | None = None
    forms: bool = False
    merges: bool = False
    movers: tuple[str, ...] = ()
    to: str | None = None
    reveals: str | None = None
    hides: str | None = None
    follows: tuple[int, ...] | None = None
    """For a page's later entry, those that had revealed it by then."""


class Whereabouts:
    """`deeds` are the entries in force, by position."""

    def __init__(self, deeds):
        self.deeds, self.party_of, self.merged = dict(sorted(deeds.items())), {}, {}
        self.told = defaultdict(set)
        """The positions of each party's entries so far."""
        self.read_by = defaultdict(set)
        self.parties = ["main"]
        self.first_split = min((position for position, deed in deeds.items() if deed.forms), default=float("inf"))
        for position, deed in self.deeds.items():
            self._follow(position, deed)

    def _follow(self, position, deed):
        if deed.makes:
            self.party_of[deed.makes] = deed.party
            self.read_by[deed.makes] = set(self.told[deed.party])
        if deed.forms:
            self.parties.append(deed.to)
        if deed.merges:
            self.parties.remove(deed.party)
            self.merged[deed.party] = deed.to
        # A move is told to those who see anyone leave or arrive.
        tables = (
            {deed.party} if not deed.to else {deed.to, *map(self.party_of.get, deed.movers)} if deed.movers else set()
        )
        for party in () if deed.is_secret else tables:
            self.told[party].add(position)
            for character in self.members(party):
                self.read_by[character].add(position)
        self.party_of |= dict.fromkeys(self.members(deed.party) if deed.merges else deed.movers, deed.to)

    def members(self, party):
        return [character for character, its in self.party_of.items() if its == party]

    def reveals_of(self, page):
        hidden = max((position for position, deed in self.deeds.items() if deed.hides == page), default=0)
        return tuple(position for position, deed in self.deeds.items() if deed.reveals == page and position > hidden)

    def line_of(self, party):
        """A seat's `in_party` follows the merges, or else falls to the first party."""
        if party in self.merged:
            return [party, *self.line_of(self.merged[party])]
        return [party if party in self.parties else "main"]

    def party_for(self, characters, in_party):
        return next((self.party_of[id] for id in characters if id in self.party_of), self.line_of(in_party)[-1])

    def reading(self, characters, in_party):
        """The positions of the entries that a seat reads, and the pages that it knows."""
        theirs = [self.read_by[id] for id in characters if id in self.party_of]
        there = set().union(*theirs or [self.told[party] for party in self.line_of(in_party)])
        read, pages = set(), set()
        for position, deed in self.deeds.items():
            if deed.hides:
                pages.discard(deed.hides)
            elif deed.follows is not None:
                read |= {position} if read.intersection(deed.follows) else set()
            elif not deed.is_secret and (position in there or deed.is_everyones or position < self.first_split):
                read.add(position)
                pages |= {deed.reveals} - {None}
        return read, pages
