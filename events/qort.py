from events.catalog import Event, event
from events.marks import Gear, Named, NamedItem, Public, SheetOf


@event("arrow_enchanted")
class ArrowEnchanted(Event):
    item: Gear[str]
    spell: Public[str]
    source: Named[str]
    points: Public[int]
    recall_cost: Public[int]
    past_obstacles: Public[bool]
    phrase: Public[str]
    enchanter: Named[str | None]


@event("arrow_recalled")
class ArrowRecalled(Event):
    """The owner pays the cost whether or not the arrow `returned`."""

    item: Gear[str]
    character: Named[str]
    cost: Public[int]
    returned: Public[bool]


@event("arrow_dispelled")
class ArrowDispelled(Event):
    """The source frees its points, and then spends the cost."""

    character: SheetOf[str]
    item: NamedItem[str]
    cost: Public[int]


@event("qort_trained")
class QortTrained(Event):
    character: SheetOf[str]
    points: Public[int]
