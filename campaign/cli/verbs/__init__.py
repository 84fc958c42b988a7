"""The subcommands of `campaign`. Every module here is imported at each start, so they import the server lazily."""
