"""Fifth-edition monsters from other tools. `formats` makes plain stat blocks, and `creatures` makes those play."""
