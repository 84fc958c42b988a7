"""The commands that take an action, react to one or ask for a roll, and the actions that effects trigger."""
