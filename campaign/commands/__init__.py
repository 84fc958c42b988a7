"""The commands that every game has, one module for each feature. Declaring a command in one registers it."""
