"""A creature while it is being built from a stat block, and the campaign's rules that it is built with."""

from collections.abc import Mapping
from typing import NamedTuple

from attrs import Factory, define, frozen

from campaign.rosters.fifth_edition import ABILITY_NAMES
from campaign.rosters.monsters.stat_block import Feature, StatBlock
from projections.views.state import Json

ATTACK = "melee attack"
ENDING = "end this condition"
TEMPLATES = (
    ATTACK,
    ENDING,
    "ranged attack",
    "spell attack",
    *(f"{ability} save {kind}" for ability in ABILITY_NAMES for kind in ("for half", "ends")),
)


@frozen
class Rules:
    """What the campaign's game offers an imported creature."""

    templates: Mapping[str, Json] = Factory(dict)
    """The game's actions, in full."""
    spells: Mapping[str, str] = Factory(dict)
    """The names of the compendium's spells, each by its `letters`."""

    @property
    def is_d20(self) -> bool:
        """Whether the d20 game's templates are there. Without them only rolls and damage play, written out whole."""
        return all(name in self.templates for name in TEMPLATES) and "to_hit" in self.templates[ATTACK].get(
            "values", ()
        )


class Remark(NamedTuple):
    """A line of an import's report. An action that `plays` does all but what is left `by_hand`."""

    creature: str
    action: str | None
    plays: bool
    by_hand: str


@define
class Draft:
    block: StatBlock
    is_d20: bool
    rules: Rules
    values: dict[str, int]
    text: dict[str, str] = Factory(dict)
    actions: dict[str, Json] = Factory(dict)
    features: dict[str, Json] = Factory(dict)
    own_conditions: dict[str, Json] = Factory(dict)
    supplies: dict[str, Json] = Factory(dict)
    """The creature's limited uses, as an effect's `resources`."""
    slots: dict[str, int] = Factory(dict)
    spells: dict[str, Json | None] = Factory(dict)
    """Each spell by name, with how it is cast if that takes no slot."""
    remarks: list[Remark] = Factory(list)

    def add(self, name: str, action: Json) -> str:
        """Add an action and return its name, which gets a number if a different action has that name."""
        if self.actions.get(name) != action:
            name = _unused(name, self.actions)
            self.actions[name] = action
        return name

    def keep_as_text(self, feature: Feature) -> None:
        heading = feature.name if feature.section in ("", "Action") else f"{feature.section}: {feature.name}"
        self.text[_unused(heading, self.text)] = feature.words or feature.name

    def remark(self, action: str, by_hand: str, *, plays: bool) -> None:
        self.remarks.append(Remark(self.block.name, action, plays, by_hand))


def _unused(name: str, taken: Mapping[str, object]) -> str:
    known = {each.casefold() for each in taken}
    names = (f"{name} {number}" if number > 1 else name for number in range(1, len(known) + 2))
    return next(each for each in names if each.casefold() not in known)


def letters(name: str) -> str:
    """Reduce a name to its lowercase letters and digits, for comparison."""
    return "".join(filter(str.isalnum, name.casefold()))
