"""Levels' house rules and skill events. A level is recorded on the ladder of six, whichever the campaign uses."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta

from events.catalog import STORY, Event, event
from events.character import CharacterCreated
from events.house import Settings, number, settings
from events.marks import OnSheet, Public, SheetOf, Subject
from events.sheet import ValuesSet

Level = Annotated[int, Meta(ge=1, le=6)] | Annotated[str, Meta(min_length=1, max_length=200, extra={"text": "line"})]


@settings("levels_settings")
class LevelsSettings(Settings, frozen=True, kw_only=True):
    ladder: Annotated[Literal[5, 6], Meta(description="The ladder whose numbers sheets use.")] = 6
    default_level: Annotated[Level, Meta(description="The level of a skill that isn't on a sheet.")] = 3
    movement: Annotated[int, number("Concentration for moving toward a gun, or away.")] = 1
    volleys: Annotated[int, number("Volleys in a burst, unless it says.", least=1, most=20)] = 1
    rate_per_volley: Annotated[int, number("The rate of fire that makes one volley. 0 is off.")] = 0
    yards_per_concentration: Annotated[int, number("Yards that cost a burst 1 concentration. 0 is off.")] = 0

    suggested: ClassVar[Mapping[str, int]] = {"rate_per_volley": 10, "yards_per_concentration": 10}

    @property
    def average(self) -> int:
        """The default level, which may be typed as a name and is recorded as a number."""
        return int(self.default_level)

    def on_ladder(self, level: int) -> int:
        """Convert a recorded level to the number that the campaign's sheets show."""
        return level - (6 - self.ladder)

    def shown(self) -> dict[str, Any]:
        return super().shown() | {"default_level": self.on_ladder(self.average)}


@event("levels_begun", part_of=CharacterCreated)
class LevelsBegun(Event):
    character: Subject[str]
    levels: OnSheet[dict[str, int]]


@event("levels_set", part_of=ValuesSet)
class LevelsSet(Event):
    character: SheetOf[str]
    levels: Public[dict[str, int]]


@event("level_raised", recap=STORY)
class LevelRaised(Event):
    """`start` is where a skill that isn't on the sheet begins, and `top` the highest that any can reach."""

    character: SheetOf[str]
    skill: Public[str]
    steps: Public[int]
    start: int
    top: int
