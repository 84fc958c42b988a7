"""What a game adds to a character's sheet: the commands that write it, and the queries that explain it."""
