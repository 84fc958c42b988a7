"""The projections of the Levels rule set."""
