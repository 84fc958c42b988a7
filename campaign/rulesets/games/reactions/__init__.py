"""Reactions to an action: who may react, what they are offered, and what a reaction does to the action."""
