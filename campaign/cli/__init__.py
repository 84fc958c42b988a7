"""The `campaign` command."""

import io
import sys

from campaign.cli.group import cli
from events.catalog import import_features


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # Names hold any letter, and a pipe on Windows would otherwise take only those of one code page.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    import_features("campaign.cli.verbs")
    cli(prog_name="campaign")
