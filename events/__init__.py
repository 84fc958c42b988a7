"""What happened: the event types, their upcasts and their encoding, and the store that holds the log."""
