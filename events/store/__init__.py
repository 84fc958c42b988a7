"""The log and all that is kept beside it, on SQLAlchemy Core."""
