"""Each peer in its best configuration, playing the same game."""
