"""Dice as people type them: parse a roll, then throw it or read it off real dice."""

from campaign.rules.dice.dialects import Dialect
from campaign.rules.dice.notation import Notation, parse
from campaign.rules.dice.pool import Pool
from campaign.rules.dice.rolling import Roll, roll

__all__ = ["Dialect", "Notation", "Pool", "Roll", "parse", "roll"]
