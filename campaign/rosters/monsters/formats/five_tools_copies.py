"""A `_copy` in 5etools' format. Its own fields replace its base's, and then its `_mod` edits them."""

import re
from typing import Any

from attrs import evolve

from campaign.rosters.fifth_edition import SKILL_NAMES
from campaign.rosters.monsters.formats.five_tools import SECTIONS, as_a_list, block_of
from campaign.rosters.monsters.stat_block import DEFENSES, Feature, StatBlock, Unusable, joined, plain
from projections.views.state import Json

_LINES = dict(zip(("vulnerable", "resist", "immune", "conditionImmune"), DEFENSES, strict=True))
_LINES |= {"senses": "Senses", "languages": "Languages"}
_MOST_EDITS = 50


def base_named(monster: Json) -> str | None:
    return str(monster["_copy"].get("name", "another creature")) if "_copy" in monster else None


def changed(base: StatBlock, monster: Json) -> StatBlock:
    """Return the stat block of a copy: its base, with the copy's own fields and edits applied."""
    copy = monster["_copy"]
    if copy.keys() & {"_trait", "_templates"}:
        raise Unusable("It is another creature under a template, which the file doesn't hold. Export it whole.")
    given = {field: value for field, value in monster.items() if value is not None}
    own = block_of(given)
    block = base.under(own)
    for field, names in ("save", [name for name in base.values if name.endswith("_save")]), ("skill", SKILL_NAMES):
        for name in names if field in monster else ():
            if name not in own.values:
                block.values.pop(name, None)
    for label in (label for field, label in _LINES.items() if field in monster and label not in own.lines):
        block.lines.pop(label, None)
    if "legendaryActions" in given:
        block.legendary_actions = own.legendary_actions
    block.features = [each for each in base.features if _field_of(each) not in monster] + own.features
    edits = [(field, each) for field, listed in copy.get("_mod", {}).items() for each in as_a_list(listed)]
    if len(edits) > _MOST_EDITS:
        raise Unusable(f"It makes more than {_MOST_EDITS} changes to its base. Export it whole.")
    for field, edit in edits:
        _edit(block, field, {"mode": edit} if isinstance(edit, str) else edit)
    return block


def _field_of(feature: Feature) -> str:
    if "spellcasting" in feature.name.lower():
        return "spellcasting"
    return next((field for field, section in SECTIONS.items() if section == feature.section), "")


def _edit(block: StatBlock, field: str, edit: Json) -> None:
    mode, is_a_section = edit["mode"], field in SECTIONS or field == "spellcasting"
    more = block_of({"name": block.name, field: as_a_list(edit["items"])}) if "items" in edit else None
    if mode == "replaceTxt" and (is_a_section or field == "*"):
        block.features = [_reworded(it, edit) if field in ("*", _field_of(it)) else it for it in block.features]
    elif more and field in _LINES and mode in ("appendArr", "appendIfNotExistsArr", "prependArr"):
        label = _LINES[field]
        block.say(label, joined((block.lines.get(label), more.lines.get(label)), "; " if label in DEFENSES else ", "))
    elif more and is_a_section and mode in ("appendArr", "prependArr", "insertArr"):
        block.features += more.features
    elif more and is_a_section and mode in ("replaceArr", "replaceOrAppendArr"):
        _remove(block, field, [edit["replace"]], must=mode == "replaceArr")
        block.features += more.features
    elif is_a_section and mode == "removeArr" and "names" in edit:
        _remove(block, field, as_a_list(edit["names"]), must=not edit.get("force"))
    elif is_a_section and mode == "remove":
        block.features = [each for each in block.features if _field_of(each) != field]
    else:
        raise Unusable(f"It changes its base by `{mode:.40}`, which isn't read. Export it whole.")


def _remove(block: StatBlock, field: str, names: list[Any], *, must: bool) -> None:
    for name in names:
        if not isinstance(name, str):
            raise Unusable("It changes its base by a place or a pattern, which isn't read. Export it whole.")
        if not block.remove(SECTIONS.get(field, ""), name.partition("{@")[0]) and must:
            raise Unusable(f"It changes {name:.60}, which its base doesn't have. Export it whole.")


def _reworded(feature: Feature, edit: Json) -> Feature:
    """Apply a `replaceTxt` edit to whole words. Lists of spells are skipped: no edit touches 5etools' links."""
    if not re.fullmatch(r"[\w ',-]{1,200}", sought := edit["replace"].removeprefix("\\b").removesuffix("\\b")):
        raise Unusable("It rewords its base by a pattern, which isn't read. Export it whole.")
    if len(instead := plain(edit["with"])) > 200 or re.search(r"\$\d|\{@", instead):
        raise Unusable("It rewords its base with more than words, which isn't read. Export it whole.")
    words = re.compile(rf"\b{re.escape(sought.strip())}\b", re.I if "i" in edit.get("flags", "") else 0)
    head, *lists = feature.words.split("\n") if _field_of(feature) == "spellcasting" else [feature.words]
    return evolve(feature, words="\n".join((words.sub(lambda found: instead, head), *lists)))
