"""Validating a game, an action or an effect before it is stored. `checks` is the way in."""
