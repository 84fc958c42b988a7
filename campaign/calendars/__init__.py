"""What a calendar must hold to, and reading those of other tools."""
