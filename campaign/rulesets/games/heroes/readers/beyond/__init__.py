"""Reading D&D Beyond's JSON."""
