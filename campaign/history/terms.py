"""The terms that an entry is found by. The index, and a search that reads entries without it, both use these."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from events.entry import Entry, searchable, split_ids
from events.ids import bearer_and_condition
from events.sentence import spoken
from projections.views.entry import names_of, renditions_of
from projections.views.marked import gates

MENTIONS = "mentions"
BY_PLAYER, EVERYONE, WHISPERED = "by player", "to everyone", "whispered"

_QUOTATION_MARK = re.compile('["“”„‟«»＂]')
_IN_SINGLE_MARKS = re.compile(r"(?<!\S)['‘‚]([^'‘’]+)['’‘](?!\S)")
_PUNCTUATION = {code: " " for code in range(128) if not chr(code).isalnum()}


class Search(NamedTuple):
    """What a person typed into a search box. Words in quotation marks must stand together, and in that order."""

    words: tuple[str, ...]
    """All the words, those in phrases too, normalized by `searchable`."""
    phrases: tuple[str, ...]

    @classmethod
    def of(cls, typed: str | None) -> "Search":
        """Parse what was typed. A quotation that isn't closed yet runs to the end."""
        parts = [searchable(part) for part in _QUOTATION_MARK.split(_IN_SINGLE_MARKS.sub(r'"\1"', typed or ""))]
        return cls(tuple(" ".join(parts).split()), tuple(filter(None, map(_bare, parts[1::2]))))

    def matches(self, text: str) -> bool:
        """Whether a text, already normalized by `searchable`, has all the words and phrases."""
        return all(map(text.__contains__, self.words)) and self.has_its_phrases_in(text)

    def has_its_phrases_in(self, *texts: str) -> bool:
        return not self.phrases or all(map("\n".join(map(_bare, texts)).__contains__, self.phrases))


def _bare(text: str) -> str:
    """Strip punctuation and extra space, so that a phrase is found across line ends, punctuation and markup."""
    return " ".join(text.translate(_PUNCTUATION).split())


def sentences(entry: Entry) -> tuple[str, str]:
    """Return all that the game master is told of an entry, and all that any player is, normalized by `searchable`."""
    renditions = renditions_of(entry)
    names = names_of(entry, renditions)
    gm = searchable(spoken(renditions.gm.text or [], names))
    return gm, " ".join(
        gm if rendition.text is None else searchable(spoken(rendition.text, names))
        for rendition in renditions.for_players
    )


def label(name: str, value: str) -> str:
    return f"{name} {value}".replace("\n", " ")


def labels(entry: Entry, *, is_gm: bool) -> list[str]:
    """List an entry's labels in the index for one audience: its kind, characters, parties, reach and mentions."""
    if not is_gm and entry.shown is None:
        return []
    characters = (label("character", id) for id in split_ids(entry.about if is_gm else entry.shown))
    renditions = renditions_of(entry)
    parties = (label("party", id) for id in (renditions.party, *renditions.others))
    marks = {BY_PLAYER: renditions.by_player, EVERYONE: renditions.world, WHISPERED: renditions.whispers}
    mentions = (label(MENTIONS, id) for id in mentioned(entry)) if is_gm else ()
    return [label("kind", entry.kind), *characters, *parties, *filter(marks.get, marks), *mentions]


def mentioned(entry: Entry) -> set[str]:
    """Return the ids of the characters whom an entry is about, and of all that its sentences rest on."""
    renditions = renditions_of(entry)
    known = (
        str(id)
        for rendition in renditions.for_players
        for of, ids in rendition.knows.items()
        if of != "entry"
        for id in ids
    )
    gated = (id for gate in gates(entry.events()) for id in gate.ids)
    ids = {*split_ids(entry.about), *known, *gated, *(name.id for name in renditions.names)}
    return ids | {bearer_and_condition(id)[0] for id in ids}


def changed_paths(patch: dict[str, Any], within: str = "") -> Iterator[str]:
    """The path of each value in a patch that is not itself a patch."""
    for name, value in patch.items():
        if value and isinstance(value, dict):
            yield from changed_paths(value, f"{within}{name}.")
        else:
            yield f"{within}{name}".replace("\n", " ")
