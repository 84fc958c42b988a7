"""Notes for Obsidian's Fantasy Statblocks: a `statblock` fence, or front matter, alone or in a vault's zip."""

import io
import re
from collections.abc import Iterator
from typing import Any
from zipfile import is_zipfile

from campaign import limits
from campaign.files import decode_text
from campaign.problems import Invalid
from campaign.rosters.fifth_edition import ABILITY_NAMES
from campaign.rosters.monsters.stat_block import (
    DEFENSES,
    Feature,
    Section,
    StatBlock,
    Unusable,
    bracketed,
    dice_in,
    joined,
    number_in,
    plain,
    rating_in,
)
from campaign.world.front_matter import read_yaml
from campaign.zips import unpacking
from projections.views.state import Json

_SECTIONS: dict[str, Section] = {
    "traits": "",
    "actions": "Action",
    "bonus_actions": "Bonus action",
    "reactions": "Reaction",
    "legendary_actions": "Legendary",
    "mythic_actions": "Mythic",
    "lair_actions": "Lair",
}
_CHANGES = {"hp", "ac", "stats", *(field + sign for field in _SECTIONS for sign in ("", "+", "-"))}
_FENCE = re.compile(r"^(?P<quote>[> \t]{0,12})(?:```+|~~~+) ?statblock\s*?$", re.M)
_LONGEST = 60_000
_MOST_UNPACKED = 5 * limits.ROSTER_BYTES


def notes_in_vault(content: bytes) -> list[tuple[str, str]] | None:
    """Return the name and text of each note that may hold a stat block.

    Return None for a file that is no zip of notes, such as a workbook.
    """
    if not is_zipfile(file := io.BytesIO(content)):
        return None
    with unpacking(file, "file") as vault:
        shown = (each for each in vault.archive.infolist() if not re.search(r"(?:^|/)(?:\.\w|__MACOSX)", each.filename))
        if not (notes := [each for each in shown if each.filename.lower().endswith(".md")]):
            return None
        if sum(each.file_size for each in notes) > _MOST_UNPACKED:
            raise Invalid("This vault's notes are too large to read at once. Zip only the folder with its creatures.")
        held = ((each.filename.rpartition("/")[2][:-3], vault.read(each).read(each.file_size)) for each in notes)
        return [(name, decode_text(text, None)) for name, text in held if b"statblock" in text]


def in_note(text: str, title: str = "") -> Iterator[Json]:
    """Yield the monsters in a note's front matter and fences, skipping a fence that only shows another creature."""
    text = re.sub(r"\r\n?", "\n", text)
    head = text[4:].partition("\n---")[0] if text.startswith("---\n") else ""
    front = read_yaml(head, _LONGEST) if "statblock" in head else None
    if isinstance(front, dict) and ("hp" in front or ("extends" in front and not _FENCE.search(text))):
        yield {"name": title} | front | {"is_a_note": True}
    for fence in _FENCE.finditer(text):
        body = re.split(r"```|~~~", text[fence.end() : fence.end() + _LONGEST], maxsplit=1)[0]
        body = re.sub(r"(?m)^(?:> ?)+", "", body) if ">" in fence["quote"] else body
        fields = read_yaml(body, _LONGEST)
        if not isinstance(fields, dict):
            named = re.search(r"^\W?name\W?: *(.+)", body, re.M)
            yield {"name": named[1].strip("\"' ") if named else title, "is_a_note": True, "is_broken": True}
        elif _CHANGES & fields.keys() or not {"creature", "monster"} & fields.keys():
            yield {"name": title} | fields | {"is_a_note": True}


def fits(monster: Json) -> bool:
    return "is_a_note" in monster or isinstance(monster.get("stats"), list)


def block_of(monster: Json) -> StatBlock:
    if monster.get("is_broken"):
        raise Unusable("Its stat block isn't valid YAML.")
    if "stats" not in monster and not {"ac", "actions"} <= monster.keys():
        raise Unusable("It is no fifth-edition stat block.")
    return _as_far_as_given(monster)


def base_named(monster: Json) -> str | None:
    if "is_a_note" not in monster:
        return None
    named = [monster[field] for field in ("extends", "monster", "creature") if monster.get(field)]
    names = [each for it in named for each in (it if isinstance(it, list) else [it])]
    if len(names) > 1:
        raise Unusable("It is written as changes to several creatures. Write it out whole.")
    return plain(_text(names[0])) if names else None


def stands_alone(monster: Json) -> bool:
    """Whether a note gives enough to be read without the creature that it extends."""
    return {"hp", "ac", "stats"} <= monster.keys()


def changed(base: StatBlock, monster: Json) -> StatBlock:
    """Return the base's stat block with a note's changes.

    A trait or an action replaces its namesake. `actions+` adds some, and `actions-` takes some away.
    """
    own = _as_far_as_given(monster)
    block = base.under(own)
    if "legendary_description" in monster:
        block.legendary_actions = own.legendary_actions
    if monster.keys() & {"spells+", "spells-"}:
        raise Unusable("It is written as changes to another creature's spells. Write its `spells` out whole.")
    for field, section in _SECTIONS.items():
        for each in _few(monster.get(f"{field}-") or ()):
            block.remove(section, _text(each.get("name") if isinstance(each, dict) else each))
    for feature in own.features:
        block.remove(feature.section, feature.name)
    block.features += own.features
    for field, section in _SECTIONS.items():
        block.features += [Feature(section, name, _text(words)) for name, words in _pairs(monster.get(f"{field}+"))]
    return block


def _as_far_as_given(monster: Json) -> StatBlock:
    block = StatBlock(monster["name"], number_in(_text(monster.get("hp"))), dice_in(_text(monster.get("hit_dice"))))
    block.challenge = rating_in(_text(monster.get("cr")))
    block.put("AC", _text(monster.get("ac")))
    for ability, score in zip(ABILITY_NAMES, monster.get("stats") or (), strict=False):
        block.put(ability[:3].upper(), _text(score))
    for field in ("saves", "skillsaves"):
        for name, value in _pairs(monster.get(field)):
            block.put_bonus(plain(name), _text(value))
    size, kind, subtype = (_text(monster.get(field)) for field in ("size", "type", "subtype"))
    block.say("Type", joined((size, kind, bracketed(subtype))))
    block.say("Armor", _text(monster.get("ac_class")) or _text(monster.get("ac")).partition("(")[2].rstrip(")"))
    for label in ("Alignment", "Speed", "Senses", "Languages", *DEFENSES):
        block.say(label, _text(monster.get(label.lower().replace(" ", "_"))))
    block.count_legendary_actions(_text(monster.get("legendary_description")))
    for field, section in _SECTIONS.items():
        block.features += [Feature(section, name, _text(words)) for name, words in _pairs(monster.get(field))]
    if lines := _few(monster.get("spells") or []):
        said = (
            joined((f"{name}: {_text(spells)}" for name, spells in each.items()), "\n")
            if isinstance(each, dict)
            else _text(each)
            for each in lines
        )
        block.features.append(Feature("", "Spellcasting", "\n".join(said)))
    return block


def _few(listed: Any) -> Any:
    """Return a collection, or raise ValueError if it is long: YAML can repeat a long value in a few characters."""
    if len(listed) > 100:
        raise ValueError
    return listed


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(each for each in _few(value) if isinstance(each, str))
    return "" if value is None or isinstance(value, dict) else str(value)


def _pairs(listed: Any) -> Iterator[tuple[str, Any]]:
    """Yield names and values from a mapping, or from a list of `name` and `desc`, of pairs or of small mappings."""
    for each in _few(listed) if isinstance(listed, list) else [listed]:
        if isinstance(each, dict):
            yield from [(_text(each.get("name")), each["desc"])] if "desc" in each else _few(each).items()
        elif isinstance(each, list) and len(each) > 1:
            yield _text(each[0]), each[1:]
