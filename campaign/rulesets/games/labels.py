"""A game's values in its own words, for those who never read its file."""

import re

from campaign.rulesets.games.formulas import ACTOR, SOURCE, TARGET
from events.games.game import Game
from projections.games.effects import once_for_each

VALUE, TARGETS = "{value}", "{target}"
"""What a group's `beside` and an action's `told` leave to be filled in."""

_WHOSE = {TARGET: "the target's ", ACTOR: "the actor's ", SOURCE: "the giver's "}
_NAMED_NUMBER = re.compile(r"(?<=\d \()[\w.]+(?=\))")
_NEGATIVE_TERM = re.compile(r"([+-]) -(?=\d+ \([^()]+\)(?: [+=-] | by hand|,|$))")


@once_for_each
def _labels_in(game: Game) -> dict[str, str]:
    return {name.casefold(): label for name, label in game.labels.items()}


def label_of(game: Game, name: str) -> str:
    whose = next((each for each in _WHOSE if name.casefold().startswith(each)), "")
    name = name[len(whose) :]
    return _WHOSE.get(whose, "") + (_labels_in(game).get(name.casefold()) or name.replace("_", " "))


def with_labels(game: Game, working: str) -> str:
    """ "[4] + -1 (con_mod)" becomes "[4] - 1 (Constitution)"."""
    working = _NEGATIVE_TERM.sub(lambda found: "- " if found[1] == "+" else "+ ", working)
    return _NAMED_NUMBER.sub(lambda found: label_of(game, found[0]), working)


def value_in_words(game: Game, name: str, value: int) -> str:
    """Such as "Speed 25", or "Stealth training (expert)"."""
    for ticks in game.kinds.ticks if game.kinds else ():
        if name.casefold() in map(str.casefold, ticks.values) and 0 <= value <= len(ticks.steps):
            return f"{label_of(game, name)} ({('none', *ticks.steps)[value]})"
    return f"{label_of(game, name)} {value}"
