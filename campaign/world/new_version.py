"""Working out what a new version of a page means for those who can read it."""

from attrs import evolve

from campaign.world.page_index import LinkResolver, Source
from campaign.world.texts import Body
from events.world import Heading, Writing
from projections.world import Page

_NEARBY, _WORDS_IN_A_PHRASE = 100, 3
_CHARACTERS_SEARCHED = 10**9
"""The budget for seeking each phrase in the whole old text. Past it, the old versions are closed to be safe."""


def succeeding(page: Page, old: Body, writing: Writing, new: Body, guide: LinkResolver | None = None) -> Writing:
    """Complete a game master's new version: link it to the last, and note if it is quiet or seals the old ones.

    Given their `guide`, links that only followed a rename into the editor count as unchanged.
    """
    tables = [
        old.parts.table,
        *([guide.spell(old.parts.table, Source.of(page.revision, page.writing))] if guide else []),
    ]
    is_alike = new.parts.table.strip() in map(str.strip, tables)
    return evolve(
        writing,
        previous=page.revision,
        told=page.readers,
        is_quiet=is_alike and _as_shown(page.writing.heading) == _as_shown(writing.heading),
        vouched=page.writing.vouched if is_alike else None,
        seals=not is_alike and _takes_back(old, new),
    )


def _as_shown(heading: Heading) -> Heading:
    """Strip a heading of what players may not see: its folder, its aliases, and whom the page is about."""
    return evolve(heading, folder="", aliases=(), character=None)


def _takes_back(old: Body, new: Body) -> bool:
    """Whether words that the table read are now in a secret passage: where they stood, or as a phrase anywhere."""
    was, now, text = _spaced(old.parts.table), _spaced(new.parts.table), new.parts.text
    known = set(map(old.parts.words, old.parts.passages))
    sought: set[str] = set()
    for passage in new.parts.passages:
        if (words := new.parts.words(passage)) not in known:
            before = text[max(0, passage.start - _NEARBY) : passage.start].split()[-1:]
            after = text[passage.end : passage.end + _NEARBY].split()[:1]
            in_place = [
                _spaced(" ".join([*before, words, *after])),
                _spaced(" ".join([*before, words]) + "".join(after)),
            ]
            phrases = [_spaced(line) for line in words.splitlines() if len(line.split()) >= _WORDS_IN_A_PHRASE]
            for phrase in {*in_place, *phrases} - sought if words else ():
                sought.add(phrase)
                if len(sought) * len(was) > _CHARACTERS_SEARCHED or (phrase in was and phrase not in now):
                    return True
    return False


def _spaced(text: str) -> str:
    return " ".join(text.split())
