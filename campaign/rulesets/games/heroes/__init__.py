"""Characters who move in from another tool, or between campaigns. docs/rosters.md is the manual."""
