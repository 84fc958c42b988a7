"""The event store: the log and all that is kept beside it, on SQLAlchemy Core."""
