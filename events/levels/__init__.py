"""The events of the Levels rule set."""
