"""Dice notation, for a rule set whose users write their own rolls and formulas."""

from campaign.commands.roll import by_lower_case, values_on
from campaign.dice import Notation, Roll, parse, roll
from campaign.dice.modifiers import Sheet, Target, look_up
from campaign.dice.operators import COMPARISONS
from campaign.dice.pool import MODIFIER_CAP
from campaign.dice.rolling import roll_from
from campaign.dice.sources import Throws
from campaign.dice.terms import added_dice, dice_alone, dice_terms, in_figures, split_sum
from campaign.dice.tree import Chain
from campaign.engine.throws import Rolled

__all__ = [  # noqa: RUF022
    # Reading and rolling
    "parse", "Notation", "roll", "Roll", "Rolled", "MODIFIER_CAP",
    # Rolling with faces from elsewhere
    "roll_from", "Throws",
    # The values that `@name` reads
    "Sheet", "look_up", "values_on", "by_lower_case",
    # The parts of a roll
    "Chain", "Target", "COMPARISONS", "dice_alone", "dice_terms", "split_sum", "added_dice", "in_figures",
]  # fmt: skip
