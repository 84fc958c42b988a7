"""The entry point of the `campaign` command.

Start-up is most of what a verb (a subcommand) costs. So a verb's module imports only light modules at the top, and the
rest where they are used. tests/test_command_line.py says what a short verb may not import.
"""

import gc
import io
import sys

# Imports make many objects and little garbage. By default the collector runs every 700 objects, and again at exit.
_OBJECTS_BETWEEN_COLLECTIONS = 300_000


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from campaign.cli.group import cli
    from events.catalog import import_features

    for stream in (sys.stdout, sys.stderr):
        # Names hold any letter, and a pipe on Windows would otherwise take only those of one code page.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    import_features("campaign.cli.verbs")
    try:
        # On Windows, click would take the `*` of a roll for a pattern of files.
        cli(prog_name="campaign", windows_expand_args=False)
    finally:
        gc.freeze()
