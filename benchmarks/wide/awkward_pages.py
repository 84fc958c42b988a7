"""Pages that are slow to parse, and how long another campaign waits while they are written and read."""

import io
from collections.abc import AsyncIterator, Callable, Iterator
from functools import partial
from zipfile import ZipFile

from benchmarks.logs import Folders
from benchmarks.ours import Campaign
from benchmarks.servers import our_server
from benchmarks.wide.jobs import time_beside
from benchmarks.wide.saga import do
from benchmarks.wide.timings import Timings
from benchmarks.workload import Workload
from campaign import limits
from campaign.history.passages import as_text, contained
from campaign.world.page_index import LinkResolver, PageIndex, Source
from campaign.world.player_edits import weave
from campaign.world.rendering import Renderer
from campaign.world.texts import Body, Note
from events.seat import Seat

_LONGEST_WAIT_MILLISECONDS = 200
_LONG_TITLE = "The long way round " * 10
_NAMESAKES = 5_000


def _filled(unit: str, size: int, start: str = "", end: str = "") -> str:
    return start + unit * ((size - len(start) - len(end)) // len(unit)) + end


TEXTS: dict[str, Callable[[int], str]] = {
    "escaped brackets": partial(_filled, "\\["),
    "open brackets": partial(_filled, "!["),
    "open links": partial(_filled, "[a](\\)"),
    "links": partial(_filled, "[[a]] "),
    "references to a long title": partial(_filled, "[x] ", start=f"[x]: <{_LONG_TITLE}>\n\n"),
    "secret passages": partial(_filled, "a %%b%% "),
    "emphasis": partial(_filled, "*a"),
    "a list": partial(_filled, "- a\n"),
    "quotes that end at once": partial(_filled, "> # a\nb\n"),
    "tables of short rows": partial(_filled, "|a" * 100 + "\n" + "|-" * 100 + "\n" + "a\n" * 200 + "\n"),
    "a title without end": partial(_filled, "a\n", start="[x]: https://a.invalid '"),
    "accents in a link": partial(_filled, "\u0301\u0316", start="[[a", end="]]"),
    "nested front matter": partial(_filled, "? ", start="---\n", end="\n---"),
    "highlights and tags": partial(_filled, "==a #b "),
    "addresses": partial(_filled, "https://a.invalid a@b.com www."),
    "open footnotes": partial(_filled, "^[[^a", start="[^a]: b\n\n"),
    "a chain of secret footnotes": lambda size: (
        "%%[^0]%%\n\n" + "".join(f"[^{number}]: [^{number + 1}]\n" for number in range(size // 21))
    ),
    "nested admonitions": partial(_filled, "```ad-tip\n<!-- a -->\n"),
}
"""Each makes a text of a given length."""


def parse_in_every_way(text: str) -> None:
    """As a page that is indexed, shown and rewritten by a player, and as a note in a recap."""
    gm, player = (LinkResolver(PageIndex({}, {}), Seat("", "", "", role)) for role in ("gm", "player"))
    body, source = Body(Note(text)), Source(1)
    _ = body.properties, body.table.words, body.table.targets, body.open_tags, body.secret_tags
    body.table.outline(None)
    Renderer(gm, source).page(body.parts)
    weave(body.parts, f"One {text} two", player, source)
    as_text(contained(text, links_pages=False))


def _uses(campaign: Campaign, text: str) -> Iterator[tuple[str, Callable[[], object]]]:
    send, ask = partial(campaign.fetch, "POST", "/commands"), partial(campaign.fetch, "GET")
    write = partial(do, "write_page", id="awkward", title="Awkward")
    yield "Write", partial(send, write(text=text, hidden=False))
    send(do("open_page", page="awkward"))
    yield "Read", partial(ask, "/pages/awkward")
    yield "Preview", partial(campaign.fetch, "POST", "/page-preview", {"text": text}, seat=1)
    yield "Search", partial(ask, "/pages?search=awkward", seat=1)
    yield "Read", partial(ask, "/pages/awkward", seat=1)
    yield "Write", partial(send, write(text=f"One {text[: limits.PAGE_CHARACTERS // 5]}"), seat=1)
    yield "Read", partial(ask, "/versions/awkward")
    yield "Write", partial(send, write(text=text))
    send(do("start_session"))
    yield "Note", partial(send, do("note", text=text[: limits.TEXT_CHARACTERS]))
    for form in ("html", "text"):
        yield "Recap", partial(ask, f"/recap?format={form}")
    yield "Book", partial(ask, "/book")


def _uses_of_namesakes(campaign: Campaign) -> Iterator[tuple[str, Callable[[], object]]]:
    file = io.BytesIO()
    with ZipFile(file, "w") as vault:
        for number in range(_NAMESAKES):
            vault.writestr(f"{number}/index.md", f"[[index]] [[0/index]] [next](../{number + 1}/index.md)")
    yield "Write", partial(campaign.fetch, "POST", "/vault", file.getvalue())
    first = campaign.json("GET", "/pages?folder=0")["pages"][0]["id"]
    yield "Read", partial(campaign.fetch, "GET", f"/pages/{first}")
    yield "Search", partial(campaign.fetch, "GET", "/pages?search=next")


async def awkward_pages(folders: Folders) -> AsyncIterator[Timings]:
    taken = Timings(f"Awkward pages of {limits.PAGE_CHARACTERS:,} characters")
    waits = Timings("Another campaign's slowest command meanwhile", _LONGEST_WAIT_MILLISECONDS)
    with our_server(folders.fresh()) as server:
        neighbor = Campaign([server], Workload())
        async with neighbor.seated(6):
            for name, write in (*TEXTS.items(), (f"{_NAMESAKES:,} notes of one name", None)):
                campaign, slowest = Campaign([server], Workload()), 0.0
                campaign.fetch("POST", "/commands", do("write_page", title=_LONG_TITLE, text="", hidden=False))
                uses = _uses(campaign, write(limits.PAGE_CHARACTERS)) if write else _uses_of_namesakes(campaign)
                for use, job in uses:
                    slowest = max(slowest, await time_beside(neighbor, partial(taken.time, name, use, job)))
                waits.add(name, "", slowest)
    yield taken
    yield waits
