"""The projections of the Era rule set."""
