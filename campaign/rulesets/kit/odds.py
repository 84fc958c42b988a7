"""Exact odds: what a command's `question` returns, and the means to work that out within the time limit."""

from campaign.dice.odds import of_roll, weights
from campaign.dice.odds.plan import Plan, too_dear
from campaign.dice.odds.throws import every_throw
from campaign.dice.odds.weights import MOST_RANKED_OUTCOMES, Weights
from campaign.engine.command import Question
from campaign.engine.odds import OddsQuery
from campaign.wire.odds import CountedEffect, Distribution, Odds

__all__ = [  # noqa: RUF022
    # Questions and answers
    "Question", "OddsQuery", "Odds", "Distribution", "CountedEffect",
    # Working them out
    "of_roll", "weights", "every_throw", "Weights",
    # Refusing what would take too long
    "Plan", "too_dear", "MOST_RANKED_OUTCOMES",
]  # fmt: skip
