"""Setting up a question about dice, to be worked out later and perhaps in another process."""

from collections.abc import Callable, Mapping
from functools import partial

import msgspec
from attrs import frozen

from campaign import dice
from campaign.dice.odds import of_roll
from campaign.engine.extensions import Extensible, Hooked, extensions_of
from campaign.problems import Invalid
from campaign.wire.fields import Expression
from campaign.wire.odds import Distribution, Odds


@frozen(kw_only=True)
class OddsQuery(Extensible):
    """Odds that need no campaign: give a `roll`, or else the fields of one rule set."""

    roll: Expression | None = None

    class Hooks(Hooked):
        __slots__ = ()

        def question(self) -> Callable[[], Distribution]:
            """Set up the odds for a rule set's own way of reading dice. The extension's first field holds the dice."""
            raise TypeError(f"{type(self).__name__} asks nothing.")

    def question(self) -> Callable[[], Distribution]:
        match self.roll, [each for each in self.extensions(OddsQuery.Hooks, None) if each.given()]:
            case str(roll), []:
                return partial(of_roll, dice.parse(roll), {})
            case None, [asked]:
                return asked.question()
        raise Invalid("Give a `roll`, or else another question about dice, but not both.", field="roll")


def dice_options() -> dict[str, tuple[str, str | None]]:
    """Map each field after the first of an `OddsQuery` extension to that first field, and to its own description."""
    options: dict[str, tuple[str, str | None]] = {}
    for kind in extensions_of(OddsQuery):
        [schema] = msgspec.json.schema_components([kind])[1].values()
        first, *later = schema["properties"]
        options |= {name: (first, schema["properties"][name].get("description")) for name in later}
    return options


def about_a_roll(notation: dice.Notation, values: Mapping[str, int]) -> Odds:
    return Odds(distribution=of_roll(notation, values))
