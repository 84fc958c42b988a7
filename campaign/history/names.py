from campaign.history.replay import state_at
from events.store.log import Log
from projections.state import Character
from projections.views.entry import SeenEntry
from projections.views.sight import Sight


class Names:
    """Each character's name when an entry first named it to this reader, which holds even if it has since left."""

    def __init__(self, log: Log, is_gm: bool) -> None:
        self._log, self._is_gm = log, is_gm
        self._known: dict[str, str] = {}

    def at(self, entry: SeenEntry, id: str) -> str:
        if id not in self._known:
            world = state_at(self._log, entry.position)
            state = (self._is_gm and world.holding(Character, id)) or world.of(entry.party)
            sight = Sight(state, is_gm=self._is_gm)
            self._known |= {each.id: each.name for each in state.characters.values() if sight.sees(each.id)}
        return self._known.setdefault(id, "Someone")
