"""Repairing a log that has damaged entries: from backups if possible, or else by discarding those entries."""
