"""Resolving an action, such as an attack: from its plan, through its dice, to its events, its words and its odds."""
