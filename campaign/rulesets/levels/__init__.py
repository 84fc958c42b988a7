"""The Levels rule set: a die for each level of skill, and burst fire. Its damage and armor are Era's."""
