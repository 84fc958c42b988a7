"""The records that Era and Levels share."""
