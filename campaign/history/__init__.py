"""Reading a campaign's past out of its log."""
