"""Exact odds, computed from the same rules that rolling uses. A job may take two seconds, so keep it off the loop."""

from campaign.rules.odds.distribution import Distribution
from campaign.rules.odds.fights import Attack, of_attack, of_check, of_damage, of_dog_throw, of_level_check
from campaign.rules.odds.rolls import of_roll

__all__ = ["Attack", "Distribution", "of_attack", "of_check", "of_damage", "of_dog_throw", "of_level_check", "of_roll"]
