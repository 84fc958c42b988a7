"""Limits on sizes, counts and rates. A request that passes one gets a quick refusal that names the limit."""

COMMAND_BYTES = 256 * 1024
ENTRY_BYTES = 4 * 1024**2
PLAYER_ENTRY_BYTES = 512 * 1024
GM_BYTES_AN_HOUR = 256 * 1024**2
PLAYER_BYTES_AN_HOUR = 4 * 1024**2
"""These four count an entry's events as JSON. Files and bodies that are stored outside it have limits of their own."""
NAME_CHARACTERS = 200
TEXT_CHARACTERS = 20_000
NUMBER = 10**9
CHARACTERS = 5_000
CREATURES = 10_000
ITEMS = 50_000
ITEMS_BY_PLAYERS = 40_000
"""Once a campaign has this many items, only the game master may add more."""
ITEMS_CARRIED = 2_000
"""The most items that a player may fill one character's pack with."""
AT_ONCE = 200
"""The most characters that one command creates or fires at, and the most items that it adds for each."""
NAMED_VALUES = 200
"""The most values of each sort on one sheet, and the most house definitions of each sort."""
COMPENDIUM_ENTRIES = 10_000
LEVELS = 100
ASKS = 50
CHAIN = 8
"""The longest chain of actions that one action may lead to, each from the one before."""
RECORDS_OF_A_KIND = 2_000
"""The most goals, complications, coming events, prepared encounters, tracks and playlists, each."""
PAGES = 20_000
PAGE_CHARACTERS = 500_000
PAGE_COMMAND_BYTES = 6 * 1024**2
"""Room for the longest page, however its JSON is escaped."""
VAULT_BYTES = 2 * 1024**3
MONTH_DAYS = 100_000
LEAP_RULES = 50
MOONS = 50
CALENDAR_FILE_BYTES = 10 * 1024**2
PARTIES = 50
WARES = 300
SEATS = 200
LOG_PAGE = 1_000
LOG_PAGE_BYTES = 2 * 1024**2
COPY_BYTES = 400_000
ROSTER_BYTES = 10 * 1024**2
CHARACTER_FILE_BYTES = 20 * 1024**2
PDF_SECONDS = 10
PDF_MEMORY_BYTES = 512 * 1024**2
GAME_BYTES = 256 * 1024
AUDIO_BYTES = 100 * 1024**2
PICTURE_BYTES = 25 * 1024**2
PICTURE_MEMORY_BYTES = 1024**3
PICTURE_SECONDS = 60
PICTURE_SIDE = 65_500
PICTURE_PIXELS = 100 * 10**6
PIXELS_BY_FORMAT = {
    "progressive JPEG": 70 * 10**6,
    **dict.fromkeys(("AVIF", "HEIC"), 52 * 10**6),
    **dict.fromkeys(("WebP", "transparent AVIF", "transparent HEIC"), 25 * 10**6),
}
"""Lower limits for formats that take more memory per pixel. benchmarks/pictures.py measures the worst of each."""
FRAME_PIXELS = 9 * 10**6
FRAMES = 2_000
PLAYER_PICTURE_BYTES_AN_HOUR = 100 * 1024**2
IMPORT_BYTES = 4 * 1024**3
COMMANDS_PER_SECOND = 50.0
BURST_SECONDS = 10
READING_SECONDS_A_MINUTE = 30
UNANSWERED_READS = 50

# Limits on concurrency: this many run at once, and the rest wait their turn.
READS_OF_A_SEAT = 2
READS_OF_THE_TABLE = 3
"""Shared by all of a campaign's players and viewers, which leaves one read free for its game masters."""
READS_OF_A_CAMPAIGN = 4
COPIES_OF_A_NODE = 2
PICTURES_OF_A_NODE = 4
