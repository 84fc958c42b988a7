"""What each audience may see of the state and of the log's entries."""
