"""Parsing a stat block's resistances, immunities and vulnerabilities."""

import re

from campaign.rosters.monsters.draft import Draft
from campaign.rosters.monsters.phrases import CONDITIONS, pattern
from campaign.rosters.monsters.stat_block import DEFENSES
from projections.views.state import Json

_PHYSICAL = ("bludgeoning", "piercing", "slashing")
_BETWEEN = pattern(r", ?(?:and |or )?| and | or |/")
_NOT_MAGICAL = pattern(
    r"(?P<kinds>.*?)(?: damage)? (?:from|that is) non-?magical(?: attacks?| weapons?| weapon attacks)?"
    r"(?: (?:that (?:aren't|are not)|not made (?:with|w/)) ?(?P<metal>silver(?:ed)?|adamantine)(?: weapons)?)?"
    r"|non-?magical (?P<after>[a-z, ]+?)(?: damage| attacks)?"
)
_CONDITIONS = {name: name for name in CONDITIONS} | {"exhaustion": "exhausted", "exhausted": "exhausted"}
_CONDITIONS |= {"paralysis": "paralyzed", "poison": "poisoned"}


def _kinds_in(words: str) -> list[str] | None:
    kinds = [each for part in _BETWEEN.split(words) if (each := part.strip().removesuffix(" damage"))]
    return kinds if all(map(str.isalpha, kinds)) and len(kinds) <= 20 else None


def defend(draft: Draft) -> Json:
    """Add the defenses to the draft, and return the creature's `damage_taken`.

    A defense that depends on the attack becomes a feature, and its words are kept as text.
    """
    taken: Json = {}
    for label, by in zip(DEFENSES, (2, 0.5, 0), strict=False):
        said, against = [], []
        for part in filter(None, map(str.strip, draft.text.pop(label, "").lower().rstrip(".").split(";"))):
            kinds, change = _read(part, by)
            if kinds is None or change:
                said.append(part)
            if change and draft.is_d20:
                against.append(change)
            elif draft.is_d20 and kinds is None:
                draft.remark(label, f"{part}.", plays=False)
            for kind in kinds or ():
                if by and taken.get(kind, by) != by:
                    # A sheet has one multiplier for a type. Both count, and halving comes first.
                    twice = draft.features.setdefault(DEFENSES[0], {}).setdefault("damage_taken", {})
                    twice[kind] = taken[kind]
                taken[kind] = by
        if said:
            draft.text[label] = "; ".join(said)
        if against:
            draft.features.setdefault(label, {})["against"] = against
    _immunities(draft)
    return taken


def _read(part: str, by: float) -> tuple[list[str] | None, Json | None]:
    """Parse a defense into the damage types it always covers, and a change for those that depend on the attack."""
    if (kinds := _kinds_in(part)) is not None:
        return kinds, None
    if part == "damage from spells":
        return [], {"tags": ["spell"], "damage_taken": {"all": by}}
    if not (found := _NOT_MAGICAL.fullmatch(part)) or not (kinds := _kinds_in(found["kinds"] or found["after"] or "")):
        return None, None
    # In "cold, bludgeoning, and piercing from nonmagical attacks", the cold is a list of its own.
    first = next((at for at, kind in enumerate(kinds) if kind in _PHYSICAL), 0)
    metal = [{"silver": "silvered"}.get(found["metal"], found["metal"])] if found["metal"] else []
    return kinds[:first], {"unless": ["magical", "spell", *metal], "damage_taken": dict.fromkeys(kinds[first:], by)}


def _immunities(draft: Draft) -> None:
    label = DEFENSES[-1]
    names = [each for part in re.split(r"[,;]| and ", draft.text.get(label, "").lower()) if (each := part.strip(" ."))]
    if immune := [_CONDITIONS.get(name, name) for name in names if name.isalpha()]:
        draft.features[label] = {"immune": immune[:200]}
    if unparsed := [name for name in names if not name.isalpha()]:
        draft.remark(label, f"{', '.join(unparsed)}.", plays=False)
