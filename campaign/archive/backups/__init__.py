"""Backups of a whole installation: writing them, scheduling them, and pruning the old ones."""
