"""What Levels adds to the command line: the rounds loaded in a gun."""

from campaign.cli.group import Terminal

TERMINAL = Terminal(about_item=lambda item: f"{item['loaded']} loaded" if "loaded" in item else None)
