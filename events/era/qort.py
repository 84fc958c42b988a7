"""Events for Era's Q'ort: training and recovering it, and binding it in enchanted arrows."""

from typing import Annotated

from events.catalog import Event, event
from events.health import Rested
from events.marks import Gear, Mark, Named, NamedItem, OnSheet, Public, SheetOf, Subject

Enchanted = Annotated[str, Mark("spell", is_subject=True)]


@event("arrow_enchanted", recap="Enchantments")
class ArrowEnchanted(Event):
    item: Enchanted
    spell: Public[str]
    source: Named[str]
    points: Public[int]
    recall_cost: Public[int]
    past_obstacles: Public[bool]
    phrase: Public[str]
    enchanter: Named[str | None]


@event("enchantment_witnessed", recap=None)
class EnchantmentWitnessed(Event):
    """A player enchanted an unidentified arrow, so this much of its magic is no secret."""

    item: str


@event("arrow_recalled", recap=None)
class ArrowRecalled(Event):
    """The owner pays the cost whether or not the arrow `returned`."""

    item: Gear[str]
    character: Named[str]
    cost: Public[int]
    returned: Public[bool]


@event("arrow_dispelled", recap="Enchantments")
class ArrowDispelled(Event):
    """The source frees its points, and then spends the cost."""

    character: SheetOf[str]
    item: NamedItem[str]
    cost: Public[int]

    @property
    def arrow(self) -> Annotated[str, Mark("felt", is_gate=True)]:
        return self.item


@event("qort_trained", recap="Enchantments")
class QortTrained(Event):
    character: SheetOf[str]
    points: Public[int]


@event("qort_recovered", part_of=Rested)
class QortRecovered(Event):
    character: Subject[str]
    allowance: OnSheet[int]
    """The most spent Q'ort that this rest returns."""


@event("spell_defined", recap=None, worldwide=True)
class SpellDefined(Event):
    name: Public[str]
    bound: Public[int]
    recall_cost: Public[int]
    past_obstacles: Public[bool]
