"""A game's classes, spells, gear and features, and putting them on a sheet."""
