"""Importing characters from other tools, and moving them between campaigns. docs/rosters.md is the manual."""
