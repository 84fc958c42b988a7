"""The Era rule set: Q'ort, opposed checks, bows, and damage that is paired against soak."""
