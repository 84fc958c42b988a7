"""Characters in spreadsheets: reading the ones that groups bring, and writing ones that are safe to open."""
