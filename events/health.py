"""Events for wounds, rest, death and funerals."""

from events.catalog import FALLEN, STORY, Event, event
from events.marks import Internal, Named, NamedItem, OnSheet, Public, SheetOf, Subject, SubjectName


@event("wounded", recap=None)
class Wounded(Event):
    """Temporary hit points go first. Stamina then takes up to `threshold`, unless the wound is `direct`."""

    character: Subject[str]
    amount: Public[int]
    threshold: OnSheet[int]
    direct: Public[bool]


@event("damage_typed", part_of=Wounded)
class DamageTyped(Event):
    """For a wound that was dealt by hand. `before` is its amount before the target's resistances."""

    damage_type: Public[str | None]
    before: OnSheet[int]


@event("healed", recap=None)
class Healed(Event):
    character: Subject[str]
    amount: Public[int]


@event("rested", 2, recap=STORY)
class Rested(Event):
    character: Subject[str]
    hours: Public[int]
    heals: Public[bool]


@event("temp_hp_granted", recap=None)
class TempHpGranted(Event):
    character: SheetOf[str]
    amount: Public[int]


@event("winded", recap=None)
class Winded(Event):
    """A loss of stamina that never reaches hit points."""

    character: SheetOf[str]
    stamina: Public[int]


@event("character_died", recap=FALLEN, landmark="fallen")
class CharacterDied(Event):
    """It holds the name as well, since the memorial outlasts the character's sheet."""

    character: Subject[str]
    name: SubjectName[str]
    party: Public[bool]
    cause: Public[str | None]


@event("character_resurrected", 2, recap=FALLEN, landmark="fallen")
class CharacterResurrected(Event):
    character: Subject[str]
    hp: int
    after_funeral: Internal[bool] = False
    """Whether the house rules allowed a resurrection after a funeral."""


@event("funeral_held", recap=FALLEN, landmark="fallen")
class FuneralHeld(Event):
    characters: Subject[tuple[str, ...]]
    rites: Public[str]
    officiant: Named[str | None]
    mourners: Named[tuple[str, ...]]
    offerings: Public[str | None]
    eulogy: Public[str | None]
    grave_goods: NamedItem[tuple[str, ...]]
