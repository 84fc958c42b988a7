"""A world of 5,000 pages, beside a campaign that has none."""

import io
from functools import partial
from random import Random
from string import ascii_lowercase
from zipfile import ZIP_DEFLATED, ZipFile

from benchmarks.figures import Comparison, Sample, Stopwatch, Target, in_turns
from benchmarks.ours import Campaign
from benchmarks.wide.saga import do
from benchmarks.wide.timings import Timings

PAGES = 5_000
IMPORT = "Importing them"
FIRST_SEARCH, FIRST_SEARCH_AGAIN = "The first search", "The first search after a restart"
BOUNDS = {IMPORT: 10_000, FIRST_SEARCH: 100, FIRST_SEARCH_AGAIN: 100}

_WORDS = [
    "the",
    "of",
    "and",
    "a",
    "in",
    "to",
    "salt",
    "road",
    "bell",
    "tide",
    "ferry",
    "abbot",
    "silver",
    "debt",
    "oath",
    "night",
    "winter",
    "keeps",
    "owes",
    "fears",
    "café",
]
_FOLDERS = ("People", "Places", "Factions", "Lore/Old", "Sessions")
_REVEALED = 500
_AT_A_TIME = 200


def _title(number: int) -> str:
    return f"{_WORDS[6 + number % 11].title()} {number}"


def _vault() -> bytes:
    """Each note has some 2,000 characters, front matter, ten links and two secrets. One in ten links to the first."""
    rng, file = Random(0), io.BytesIO()
    rare = ["".join(rng.choices(ascii_lowercase, k=rng.randint(5, 9))) for _ in range(10_000)]

    def paragraph() -> str:
        links = (f"[[{_title(rng.randrange(PAGES))}]]" for _ in range(2))
        words = [*rng.choices(_WORDS, k=35), *rng.choices(rare, k=25)]
        return f"{' '.join(words)} {' and '.join(links)}."

    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for number in range(PAGES):
            front = f"---\naliases: [Alias {number}]\ntags: [{rng.choice(_WORDS)}]\n---"
            secrets = f"%%{' '.join(rng.choices(_WORDS, k=12))}%%\n\n> [!secret]\n> {paragraph()}"
            hub = f"[[{_title(0)}]]" * (number % 10 == 0)
            text = "\n\n".join([front, *(paragraph() for _ in range(4)), hub, secrets])
            archive.writestr(f"{_FOLDERS[number % len(_FOLDERS)]}/{_title(number)}.md", text)
    return file.getvalue()


def time_import(timings: Timings, campaign: Campaign) -> None:
    vault, time = _vault(), partial(timings.time, column="The game master")
    time(IMPORT, use=partial(campaign.fetch, "POST", "/vault", vault))
    time(FIRST_SEARCH, use=partial(campaign.fetch, "GET", "/pages?search=basilisk"))
    time("Importing them again", use=partial(campaign.fetch, "POST", "/vault", vault))
    time("Exporting them", use=partial(campaign.fetch, "GET", "/vault"))


def time_restart(timings: Timings, campaign: Campaign) -> None:
    """On a server that has just started, and has opened the campaign as any page would have it do."""
    campaign.fetch("GET", "/state")
    timings.time(FIRST_SEARCH_AGAIN, "The game master", partial(campaign.fetch, "GET", "/pages?search=silver+oath"))


def time_reading(timings: Timings, campaign: Campaign) -> None:
    hub, other = (
        campaign.json("GET", f"/pages?search={_title(n).replace(' ', '+')}")["pages"][0]["id"] for n in (0, 7)
    )
    for id in {hub, other, *(page["id"] for page in campaign.json("GET", f"/pages?limit={_REVEALED}")["pages"])}:
        campaign.fetch("POST", "/commands", do("reveal_page", page=id))
    paths = {
        "Opening a page": f"/pages/{other}",
        "Opening one that 500 link to": f"/pages/{hub}",
        "The list": "/pages",
        "The kinds, tags and folders": "/contents",
        "A search that finds nothing": "/pages?search=basilisk",
        "A search that finds nearly all": "/pages?search=silver+oath",
        "Completing a title": "/pages?search=ferry+4&limit=6",
    }
    for seat, column in enumerate(("The game master", "A player")):
        for feature, path in paths.items():
            timings.time(feature, column, partial(campaign.fetch, "GET", path, seat=seat), 9)
    for number in range(9):
        campaign.fetch("POST", "/commands", do("write_page", id="new", title="New", text=f"Version {number}."))
        timings.time("Opening a page after a write", "The game master", partial(campaign.fetch, "GET", "/pages/new"))


async def compare_play(full: Campaign, empty: Campaign, count: int, what: str) -> list[Comparison]:
    async def join(campaign: Campaign) -> Sample:
        with Stopwatch() as watch:
            for _ in range(_AT_A_TIME):
                (await campaign.join(1)).transport.abort()
        return Sample(watch.milliseconds / _AT_A_TIME)

    async def command(campaign: Campaign) -> Sample:
        with Stopwatch() as watch:
            for _ in range(_AT_A_TIME):
                campaign.fetch("POST", "/commands", do("roll", expression="2d6"))
        return Sample(watch.milliseconds / _AT_A_TIME)

    campaigns, target = {f"{count:,} {what}": full, f"No {what}": empty}, Target(f"No {what}", at_most=1.2)
    return [
        Comparison(
            title, "ms", await in_turns({name: partial(use, each) for name, each in campaigns.items()}, 7), target
        )
        for title, use in (("Joining", join), ("A command", command))
    ]
