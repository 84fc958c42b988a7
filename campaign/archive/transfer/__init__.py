"""Copying one campaign: to a file, from a file, as a fork, or to another database."""
