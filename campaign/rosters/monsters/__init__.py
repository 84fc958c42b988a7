"""Importing fifth-edition monsters. `formats` reads files into stat blocks, and `creatures` makes those playable."""
