"""The events of the Era rule set."""
