"""A game's display names for its values and actions, for people who never read its file."""

import re

from campaign.rulesets.games.formulas import ACTOR, SOURCE, TARGET
from campaign.rulesets.kit import labelled
from events.games.game import Action, Game
from projections.games.effects import cache_by_identity

VALUE, TARGETS = "{value}", "{target}"
"""The placeholders in a group's `beside` and an action's `told`."""

_WHOSE = {TARGET: "the target's ", ACTOR: "the actor's ", SOURCE: "the giver's "}
_NAMED_NUMBER = re.compile(r"(?<=\d \()[\w.]+(?=\))")
_NEGATIVE_TERM = re.compile(r"([+-]) -(?=\d+ \([^()]+\)(?: [+=-] | by hand|,|$))")
_THIRD_PERSON = re.compile(r"^(\w+?)(?:(?<=[^aeiou])(?<=\w\w)(ies)|(?<=ch|sh|ss|go|do)es|(?<=x)es|s)\b")


@cache_by_identity
def _labels_in(game: Game) -> dict[str, str]:
    return {name.casefold(): label for name, label in game.labels.items()}


def label_of(game: Game, name: str) -> str:
    whose = next((each for each in _WHOSE if name.casefold().startswith(each)), "")
    name = name[len(whose) :]
    return _WHOSE.get(whose, "") + (_labels_in(game).get(name.casefold()) or name.replace("_", " "))


def with_labels(game: Game, working: str) -> str:
    """Put labels in a roll's working, so that "[4] + -1 (con_mod)" becomes "[4] - 1 (Constitution)"."""
    working = _NEGATIVE_TERM.sub(lambda found: "- " if found[1] == "+" else "+ ", working)
    return _NAMED_NUMBER.sub(lambda found: label_of(game, found[0]), working)


def value_in_words(game: Game, name: str, value: int) -> str:
    """Describe a value, as in "Speed 25" or "Stealth training (expert)"."""
    for ticks in game.kinds.ticks if game.kinds else ():
        if name.casefold() in map(str.casefold, ticks.values) and 0 <= value <= len(ticks.steps):
            step = ticks.steps[value - 1] if value and len(ticks.steps) > 1 else None
            return labelled(label_of(game, name), step) if value else f"no {label_of(game, name)}"
    return f"{label_of(game, name)} {value}"


def to_take(name: str, action: Action) -> str:
    """Return the phrase that follows "can't": "use Fireball", or "spend a hit die" if `told` is "spends a hit die"."""
    verb = _THIRD_PERSON.match(action.told or "")
    if not verb or VALUE in verb.string:
        return f"use {name}"
    return verb[1] + "y" * bool(verb[2]) + verb.string[verb.end() :].replace(TARGETS, "anyone")
