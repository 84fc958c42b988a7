"""Exact odds, by the same rules that rolling uses. A job may take two seconds, so keep it off the event loop."""

from campaign.dice.odds.rolls import of_roll

__all__ = ["of_roll"]
