"""The editions of each game that ships with the server, so that a campaign on an older one can be told."""

from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple


class Edition(NamedTuple):
    digest: str
    news: tuple[str, ...] = ()
    """What this edition changed, for a game master who is offered it."""


# Oldest first. After a change to a file, add an edition. Only one that no release has had may be replaced.
EDITIONS = {
    "d20": (
        Edition("984f9bc1d296c231"),
        Edition(
            "f51ab6286d58ed1a",
            (
                "Conditions change rolls, speed and what someone can do. Exhaustion comes in levels.",
                "Spells can be cast with higher slots. A blessing lasts a minute, and takes concentration.",
                "Whoever is down is easier to hit. Three successful death saves make them stable.",
                "Damage at 0 hit points marks a death failure, a critical two, and massive damage all three.",
                "Hit dice heal only their owner, and not in an encounter or at 0 hit points. A long rest returns half.",
                "A compendium brings classes, ancestries, spells and gear. Pact slots pay for spells.",
                "A sheet with no AC of its own has 10 plus Dexterity. Anyone can dodge, help or take cover.",
                "Coins change into each other, in a shop and in a split.",
                "Sheets and the log name values in words, training is ticked, and cards show armor class.",
            ),
        ),
    ),
    "percentile": (
        Edition("b635f35bb0e9b9ef"),
        Edition(
            "6fb43c7a5bf7e0ee",
            (
                "Sanity and luck can rise above where they start, up to 99.",
                "An extreme hit deals the most that it can.",
                "After a failure, a player can push the roll or spend luck.",
            ),
        ),
    ),
    "2d6": (
        Edition("f55f9c5875191379"),
        Edition(
            "4d9eb570626f0d16", ("Conditions change the moves that they name, and help is used up by the next move.",)
        ),
    ),
    "pool": (
        Edition("eef8e0e192c9b0b4"),
        Edition(
            "1e0c804d5f2a5fa9",
            (
                "Pushing and assisting add their die, and need room for their stress.",
                "Downtime asks for a roll, and clears that much stress in place of all of it.",
            ),
        ),
    ),
    "degrees": (Edition("dd64f795e25c6f0c"),),
    "wild-die": (Edition("15973c10e2dfe9e9"),),
    "push": (Edition("6de0fe01546b3a65"),),
    "momentum": (Edition("a8157f207faa376c"),),
    "hope-and-fear": (Edition("8b451d2d3b4e9e67"),),
}


def digest_of(source: str) -> str:
    """Hash a game's file, ignoring how an editor or a checkout saved its line endings."""
    text = source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\n")
    return sha256(text.encode(errors="replace")).hexdigest()[:16]


@lru_cache(maxsize=32)
def later_editions(source: str) -> tuple[str, tuple[Edition, ...]] | None:
    """If `source` is an unedited older edition of a shipped game, return the game's name and the later editions."""
    digest = digest_of(source)
    for name, editions in EDITIONS.items():
        digests = [each.digest for each in editions]
        if digest in digests and digest != digests[-1]:
            return name, editions[digests.index(digest) + 1 :]
    return None
