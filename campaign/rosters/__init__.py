"""Importing characters from spreadsheets and monsters from other tools, and exporting CSV that is safe to open."""
