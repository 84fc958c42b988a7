"""An event-sourced server for tabletop campaigns."""
