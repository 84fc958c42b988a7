"""The audience that an entry is being told to, the game master or the table, and the names that it may hear."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Sequence
from typing import Any, Literal

from events.catalog import Event
from events.ids import borne_by, name_in
from events.sentence import mention
from projections.calendar import ComingEvent
from projections.records import R
from projections.state import Character, Item, State
from projections.story import Goal
from projections.views.marked import Gate, Json, gates, show_events
from projections.views.sight import CLEARANCES, Sight
from projections.world import Page

UNSEEN = "someone unseen"
NOWHERE = ""
"""The id of an empty party, in whose sight a worldwide entry is told to everyone else."""
CONDITIONS = "conditions"
"""The `Name.collection` of a condition, which has no record of its own."""

Side = Literal["hosts", "arrivals", "both"]
"""Whose players an audience is, as characters come to a party: those who were there, those who come, or one of each."""


class Audience(Sight):
    """A sight of a state whose journal holds one entry. It also sees what that entry has just taken away.

    It remembers every id that it was cleared to know. Those ids are stored with the entry, and decide what the audience
    is shown of its events. The clearances must stay true for the entry to stay in force.
    """

    def __init__(
        self,
        state: State,
        *,
        is_gm: bool,
        listeners: Collection[str] | None = None,
        entries: Container[int] = (),
        withheld: Iterable[int] = (),
        side: Side = "hosts",
    ):
        self._state, self._is_gm, self.listeners = state, is_gm, listeners
        self.was_told_apart = False
        """Whether anything has read `is_gm`. Until then, the game master and the table would be told the same."""
        self.entries, self.withheld = entries, set(withheld)
        self.side = side
        self.cleared: defaultdict[str, dict[Any, None]] = defaultdict(dict)

    @property
    def is_gm(self) -> bool:  # type: ignore[override]
        self.was_told_apart = True
        return self._is_gm

    def knows(self, clearance: str, id: Any) -> bool:
        cleared = self.cleared[clearance]
        if id not in cleared:
            # A game master is put to the test too, which notes the owner of an item as concerned.
            passes = id in self.entries if clearance == "entry" else CLEARANCES[clearance].test(self, id)
            if not (passes or self.is_gm):
                return False
            cleared[id] = None
        return True

    def sees_entry(self, position: int) -> bool:
        return self.knows("entry", position)

    def find(self, kind: type[R], id: str = "") -> R | None:
        return self._state.find(kind, id) or self._state.before(kind, id)

    def glimpses(self, kind: type[R], id: str) -> Iterable[R | None]:
        """Yield a record after the entry and before it, so that an item is seen both leaving and joining the party."""
        yield self._state.find(kind, id)
        yield self._state.before(kind, id)

    def passes(self, gate: Gate) -> bool:
        return any(CLEARANCES[gate.clearance].test(self, id) for id in gate.ids)

    def shown(self, events: Sequence[Event]) -> list[Json]:
        """The events as this audience sees them. Those whose gate it doesn't pass are added to `withheld`."""
        for gate in () if self._is_gm else gates(events):
            if not self.passes(gate):
                self.withheld.add(gate.event)
        return show_events(events, self.knows, is_gm=self._is_gm, withheld=self.withheld)

    def who(self, character: Character, *, stand_in: str = "") -> str:
        """A character's name for a sentence. Names reach sentences only through here and the methods below.

        With a `stand_in`, the entry doesn't rest on there being such a character.
        """
        name = mention(character.collection, character.id, character.name, stand_in=stand_in)
        return name if self.sees(character.id) else UNSEEN

    def who_all(self, characters: Iterable[Character]) -> list[str]:
        """The names of the characters in sight. The hidden are left out, since even their number is a secret."""
        return [self.who(character) for character in characters if self.sees(character.id)]

    def what(self, item: Item) -> str:
        """An item's name for a sentence, or "something" if the item is out of sight."""
        return mention(item.collection, item.id, item.name) if self.sees_item(item.id) else "something"

    def what_all(self, items: Iterable[Item]) -> list[str]:
        return [self.what(item) for item in items if self.sees_item(item.id)]

    def title(self, named: Page | Goal | ComingEvent) -> str:
        """A title for a sentence, unchecked. Use it only where a gate hides the entry from whoever may not know it."""
        return mention(named.collection, named.id, named.name)

    def ended(self, character: Character, condition: str) -> str:
        """The name of a condition that has run out. Neither a turn nor a rest rests on there having been one."""
        return mention(CONDITIONS, borne_by(character.id, condition), name_in(condition), stand_in="affected")

    def condition(self, character: Character, id: str) -> str:
        """The name of a condition that counted, which the entry doesn't rest on. One that it gave is plain text."""
        before = self._state.before(Character, character.id)
        if not (before and id in before.conditions):
            return name_in(id)
        return mention(CONDITIONS, borne_by(character.id, id), name_in(id), stand_in="an effect")

    def formerly(self, renamed: Character | Item | Page | Goal) -> str:
        """The name before this entry, of someone or something that the audience sees."""
        before = self._state.before(type(renamed), renamed.id) or renamed
        return mention(renamed.collection, renamed.id, before.name, former=True)
