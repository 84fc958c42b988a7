"""The `campaign` command.

Starting is most of what a verb costs. So its module imports at the top only what is light, and the rest where it is
used. tests/test_command_line.py says what a short verb may not import.
"""

import gc
import io
import sys

# Imports make many objects and little garbage. By default it is sought every 700, and once more at the exit.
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
