"""Secrets, links and rendering for the log's notes and recaps, which are Markdown as pages are."""

import re
from collections.abc import Callable, Iterable, Mapping

from campaign.history.replay import state_at
from campaign.world.links import candidates_in
from campaign.world.page_index import LinkResolver, PageIndex, Source
from campaign.world.reader import Reader
from campaign.world.secrets import has_a_secret_block, split_secrets
from campaign.world.texts import Body
from events.entry import Entry
from events.seat import Seat
from events.store.log import END, Log
from events.world import WRITE_UP
from projections.views.entry import SeenEntry, seen_by
from projections.world import Page

_PLAINLY_MEANT = re.compile(r"\[!secret|\.md\b|!\[\[|\[\[(?=[^\[\]|#/]*+[|#/])(?![^a-z]{0,100}+d\d)", re.IGNORECASE)
_MAY_BE_MEANT = re.compile(r"%%|<!--|\[|```|~~~")


def has_markup(text: str) -> bool:
    """Whether a note could hold a secret passage or a link."""
    return _MAY_BE_MEANT.search(text) is not None


def for_the_table(text: str, pages: Mapping[str, Page], reader: Seat, body_of: Callable[[Page], Body]) -> str:
    """Strip a game master's note of its secret passages, and of links to any page that the reader can't read.

    Until the reader has a page, only unmistakable markup counts. Hidden pages don't affect that, or it would give them
    away.
    """
    if not has_markup(text):
        return text
    is_plain = text.count("%%") > 1 or _PLAINLY_MEANT.search(text) or any(link.is_file for link in candidates_in(text))
    if not (is_plain or has_a_secret_block(text) or any(page.is_read_by(reader) for page in pages.values())):
        return text
    parts = split_secrets(text, has_front_matter=False)
    table = LinkResolver(PageIndex(pages, {}), reader, body_of=body_of).spell(parts.table, Source(END))
    return text if table == parts.text else table


def titles_in(heard: str, pages: Mapping[str, Page], reader: Seat, body_of: Callable[[Page], Body]) -> dict[str, str]:
    """Return the titles, by id, of the pages that the table's version of a note links to."""
    guide = LinkResolver(PageIndex(pages, {}), reader, body_of=body_of)
    linked = guide.linked(heard, Source(END, trusted_links=())) if "[" in heard else ()
    return {page.id: page.name for page in linked}


def write_ups_of(reader: Reader, session: int) -> list[tuple[str, str]]:
    """List the title and text of each write-up of a game session, with the game masters' first."""
    pages = (each for each in reader.pages if each.writing.heading.kind == WRITE_UP)
    its = sorted((each for each in pages if each.writing.heading.session == session), key=lambda it: bool(it.author))
    return [(page.name, text) for page in its if (text := reader.text(page)).strip()]


def rendered_recap(guide: LinkResolver, markdown: str) -> str:
    from campaign.world.rendering import Renderer

    return Renderer(guide, Source(0, trusted_links=())).text(markdown)


def rendered_long_recap(log: Log, seat: Seat, markdown: str) -> str:
    """Render a recap as a worker's job: it can be of any length, and a regex pass over it blocks other threads."""
    return rendered_recap(LinkResolver(PageIndex.of(state_at(log, log.head())), seat), markdown)


def rendered_notes(reader: Reader, positions: Iterable[int]) -> dict[int, str]:
    entries = (reader.log.entry(position) for position in sorted(positions) if position > 0)
    notes = ((entry, seen_by(entry, reader.seat)) for entry in entries if entry and entry.kind == "note")
    return {note.position: _rendered(reader, note, seen) for note, seen in notes if seen}


def _rendered(reader: Reader, note: Entry, seen: SeenEntry) -> str:
    # Whoever wrote it, the table's version links by titles alone.
    renderer = reader.renderer(Source(note.position, trusted_links=()), embeds=False)
    has_secrets = reader.seat.is_gm and any(event.get("text") != seen.text for event in seen.events)
    return renderer.page(split_secrets(seen.text, has_front_matter=False)) if has_secrets else renderer.text(seen.text)
