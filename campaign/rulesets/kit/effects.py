"""The kit's interface for a rule set whose conditions change values and damage, or trigger actions."""

from campaign.commands.conditions import Duration, at_its_level, no_longer
from campaign.commands.roll import unchanged_values
from campaign.engine.rulesets import EffectHooks
from events.ids import bearer_and_condition, id_for, is_secret, name_in
from events.turns import ConditionBegan, Until
from projections.conditions import ROUNDS_A_MINUTE
from projections.state import Condition

__all__ = [  # noqa: RUF022
    # A rule set's `effects`
    "EffectHooks", "unchanged_values",
    # How long a condition lasts, and telling it
    "ConditionBegan", "Duration", "Until", "ROUNDS_A_MINUTE", "at_its_level", "no_longer",
    # Its id, which says whether it is secret
    "id_for", "is_secret", "name_in",
    # As a sheet holds it
    "bearer_and_condition", "Condition",
]  # fmt: skip
