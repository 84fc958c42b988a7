"""Every feature, timed on a small campaign and on one of ten years."""
