"""Events for firing and reloading guns in Levels."""

from events.catalog import Event, event
from events.marks import Gear, Named, OfAnyone, Public


@event("burst_fired", recap=None)
class BurstFired(Event):
    character: Named[str]
    hits: Named[dict[str, int]]
    gear: tuple[str, ...]
    concentration: int

    @property
    def involved(self) -> OfAnyone[list[str]]:
        return [self.character, *self.hits]


@event("single_shot_fired", recap=None)
class SingleShotFired(Event):
    """In a round of an encounter, which then has no room for a burst."""

    character: str
    round: int


@event("rounds_fired", recap=None)
class RoundsFired(Event):
    item: Gear[str]
    rounds: Public[int]


@event("gun_reloaded", recap=None)
class GunReloaded(Event):
    item: Gear[str]
