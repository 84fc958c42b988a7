"""The house rules and events that Era and Levels share."""
