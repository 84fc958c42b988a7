"""Spells and items from the files of 5e-bits/5e-database and of Open5e, and entries from a file of our own."""
