"""The events of games that are defined in a file."""
