"""Importing spells and items from 5e-bits/5e-database and Open5e files, and entries from our own format."""
