"""The projections of games that are defined in a file."""
