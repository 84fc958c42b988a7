"""Loading the installed rule sets, and finding which one declared a class or a function."""

from collections.abc import Sequence
from functools import cache
from typing import Any, Protocol

DEFAULT_RULES = "era"
"""The rule set of a campaign that names none."""


class Scope(Protocol):
    """As much of a rule set as events and projections need. `campaign.engine.rulesets` has the whole."""

    @property
    def name(self) -> str: ...

    @property
    def packages(self) -> Sequence[str]: ...

    def is_played_in(self, rules: str) -> bool: ...

    def is_kept_in(self, rules: str) -> bool: ...


@cache
def load_rule_sets() -> list[Scope]:
    """Import the installed rule sets. Every reader of a log or a snapshot calls this, so all processes agree."""
    from importlib.metadata import entry_points

    return sorted((each.load() for each in entry_points(group="campaign.rulesets")), key=lambda each: each.name)


def rule_set_of(declared: Any) -> Scope | None:
    """The rule set in whose packages a class or a function is, or None for what every game has."""
    return _owner(declared.__module__)


def is_played(declared: Any, rules: str) -> bool:
    """Whether a class or a function is in play in a campaign with these `rules`."""
    return (owner := rule_set_of(declared)) is None or owner.is_played_in(rules)


def is_kept(declared: Any, rules: str) -> bool:
    """Whether a campaign with these `rules` keeps and shows what is declared, even if it doesn't play it."""
    return (owner := rule_set_of(declared)) is None or owner.is_kept_in(rules)


@cache
def _owner(module: str) -> Scope | None:
    owners = (each for each in load_rule_sets() if any(f"{module}.".startswith(f"{name}.") for name in each.packages))
    return next(owners, None)
