"""A creature while it is being made from a stat block, and what its campaign has to make it of."""

from collections.abc import Mapping
from typing import NamedTuple

from attrs import Factory, define, frozen

from campaign.rosters.monsters.block import ABILITIES, Feature, StatBlock
from projections.views.state import Json

ATTACK = "melee attack"
ENDING = "end this condition"
TEMPLATES = (
    ATTACK,
    ENDING,
    "ranged attack",
    "spell attack",
    *(f"{ability} save {kind}" for ability in ABILITIES for kind in ("for half", "ends")),
)


@frozen
class Rules:
    templates: Mapping[str, Json] = Factory(dict)
    """The game's actions, in full."""
    spells: Mapping[str, str] = Factory(dict)
    """The compendium's, each by its `letters`."""

    @property
    def is_d20(self) -> bool:
        """Without that game's templates, only rolls and their damage play, each written out whole."""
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
    """Its limited uses, as an effect's `resources`."""
    slots: dict[str, int] = Factory(dict)
    spells: dict[str, Json | None] = Factory(dict)
    """With how each is cast, if that takes no slot."""
    remarks: list[Remark] = Factory(list)

    def add(self, name: str, action: Json) -> str:
        """Return its name, which has a number if another action has that one."""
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
    return "".join(filter(str.isalnum, name.casefold()))
