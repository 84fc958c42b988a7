"""What characters were called at the time of an entry."""

from campaign.history.replay import state_at
from events.entry import Entry
from events.store.log import Log
from projections.state import Character
from projections.views.entry import SeenEntry, names_of, renditions_of
from projections.views.sight import Sight


def names_in(entry: Entry) -> dict[str, str]:
    """Return the names of the characters in an entry's sentences, by id. A reader may know of only some."""
    renditions = renditions_of(entry)
    named = zip(renditions.names, names_of(entry, renditions), strict=True)
    return {name.id: text for name, text in named if name.collection == Character.collection and not name.former}


class Names:
    """Looks up what a character was called at the time of an entry, for one reader, even if they have since left."""

    def __init__(self, log: Log, is_gm: bool) -> None:
        self._log, self._is_gm = log, is_gm
        self._known: dict[str, str] = {}

    def at(self, entry: Entry, seen: SeenEntry, id: str) -> str:
        return names_in(entry).get(id) or self._from_the_state(seen, id)

    def _from_the_state(self, entry: SeenEntry, id: str) -> str:
        if id not in self._known:
            world = state_at(self._log, entry.position)
            state = (self._is_gm and world.holding(Character, id)) or world.of(entry.party)
            sight = Sight(state, is_gm=self._is_gm)
            self._known |= {each.id: each.name for each in state.characters.values() if sight.sees(each.id)}
        return self._known.setdefault(id, "Someone")
