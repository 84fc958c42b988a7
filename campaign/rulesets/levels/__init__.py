"""The Levels rule set: a die for each level of skill, and burst fire. It shares `combat` with Era."""
