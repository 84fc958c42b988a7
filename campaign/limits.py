"""Past each of these, the answer is a quick refusal that names it."""

COMMAND_BYTES = 256 * 1024
ENTRY_BYTES = 4 * 1024**2
NAME_CHARACTERS = 200
TEXT_CHARACTERS = 20_000
NUMBER = 10**9
CHARACTERS = 5_000
ITEMS = 50_000
AT_ONCE = 200
"""Characters that one command creates or fires at, and items that it adds for each."""
NAMED_VALUES = 200
"""Of each sort on one sheet, and of each sort of house definition."""
SHELVED = 2_000
"""Goals, complications, tracks and playlists, each."""
SEATS = 200
LOG_PAGE = 1_000
ROSTER_BYTES = 10 * 1024**2
AUDIO_BYTES = 100 * 1024**2
IMPORT_BYTES = 4 * 1024**3
COMMANDS_PER_SECOND = 50.0
BURST_SECONDS = 10
