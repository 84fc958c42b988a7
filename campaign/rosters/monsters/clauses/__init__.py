"""A clause-by-clause parser for what follows a hit or a save. A sentence counts only if all of it is understood."""

from campaign.rosters.monsters.clauses import durations, effects, saves, table_rules
from campaign.rosters.monsters.clauses.reader import Reader
from campaign.rosters.monsters.moves import Move

# The first pattern that matches is taken.
_RULES = [rule for each in (saves, effects, durations, table_rules) for rule in each.clause.rules]


def reader_of(move: Move) -> Reader:
    return Reader(move, _RULES)
