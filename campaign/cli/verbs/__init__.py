"""Each module here adds verbs to the group. All are imported at each start, so they import the server lazily."""
