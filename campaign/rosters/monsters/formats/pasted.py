"""Stat blocks as text, copied from a book or a site, in either edition's layout, with or without Markdown."""

import re
from collections.abc import Iterator

from campaign.rosters.fifth_edition import ABILITY_NAMES
from campaign.rosters.monsters.phrases import ABILITY, CONDITIONS, pattern
from campaign.rosters.monsters.stat_block import (
    COLOR_CODES,
    DEFENSES,
    Feature,
    Section,
    StatBlock,
    dice_in,
    number_in,
    rating_in,
    without_markup,
)
from projections.views.state import Json

_SECTIONS: dict[str, Section] = {
    "traits": "",
    "actions": "Action",
    "bonus actions": "Bonus action",
    "reactions": "Reaction",
    "legendary actions": "Legendary",
    "mythic actions": "Mythic",
    "lair actions": "Lair",
}
_ARMOR = pattern(r"(?:armou?r class|AC):? ?\d")
_SIZE = pattern(r"(?:tiny|small|medium|large|huge|gargantuan)\b")
_LABEL = pattern(
    r"(armou?r class|AC|hit points|HP|speed|initiative|saving throws|saves|skills|senses|languages|challenge|CR|gear"
    r"|proficiency bonus|(?:damage |condition )?(?:vulnerabilit|resistance|immunit)(?:y|ies|s)?)(?::+ ?| |$)(.*)"
)
_SAME = {"armour class": "ac", "armor class": "ac", "hit points": "hp", "saving throws": "saves", "challenge": "cr"}
_SCORES = pattern(rf"(?:(?:{ABILITY}|mod|save|score|ability)\b|[\d()+|: -])+")
_SMALL_WORD = r"(?:of|the|and|or|in|to|a|an|with|from|on|for|at|by|into)"
_HEADING = re.compile(
    rf"([A-Z][\w'/!-]*(?:,? (?:[A-Z0-9][\w'/!-]*|{_SMALL_WORD})){{0,6}}(?: ?\([^()]{{1,80}}\))?)[.:](?: (.*)|$)"
)
_NO_HEADING = pattern(
    r"hit|miss|(?:first |second )?failure.*|success|trigger|response"
    r"|at will|cantrips.*|.* saving throw|.* attack(?: roll)?"
)


def in_text(text: str) -> Iterator[Json]:
    """Split text into monsters. Each begins with its name, a line or two above its armor class."""
    if not re.search(r"(?i)(?:hit points|\bHP)[*_:\s]{1,8}\d", COLOR_CODES.sub("", text)):
        return
    lines = [each for line in without_markup(text).split("\n") if (each := line.lstrip(">#-•` ").strip())]
    lines = [each for each in lines if re.search(r"\w", each)]
    starts = []
    for at, line in enumerate(lines):
        is_labelled = _ARMOR.match(f"{line} {''.join(lines[at + 1 : at + 2])}")
        if at and is_labelled and any(re.match(r"(?i)hit points|HP\b", each) for each in lines[at + 1 : at + 6]):
            sized = next((it for it in range(at - 1, max(0, at - 4), -1) if _SIZE.match(lines[it])), at)
            starts.append(sized - 1)
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        yield {"name": lines[start], "pasted_lines": lines[start + 1 : end]}


def fits(monster: Json) -> bool:
    return "pasted_lines" in monster


def block_of(monster: Json) -> StatBlock:
    name, lines = monster["name"], monster["pasted_lines"]
    block, fields, label, scores = StatBlock(name.title() if name.isupper() else name, None), dict[str, str](), "", ""
    at = 0
    for at, line in enumerate([*lines, "traits"]):  # noqa: B007
        labelled = _LABEL.match(line)
        if line.lower() in _SECTIONS or ("hp" in fields and not labelled and _heading(line)):
            break
        if labelled:
            label = _SAME.get(labelled[1].lower(), labelled[1].lower())
            fields[label] = labelled[2]
        elif label and fields[label] and _SCORES.fullmatch(line):
            scores += f" {line}"
        else:
            fields[label] = f"{fields.get(label, '')} {line}".strip()
    _put_figures(block, fields)
    _put_scores(block, scores)
    _put_defenses(block, fields)
    _put_features(block, lines[at:])
    return block


def _put_figures(block: StatBlock, fields: dict[str, str]) -> None:
    kind, _, alignment = fields.get("", "").rpartition(",") if "," in fields.get("", "") else (fields.get(""), "", "")
    armor, *initiative = re.split("(?i)initiative", fields.get("ac", ""))
    block.hp, block.hp_roll = number_in(re.sub(r"\d+d.*", "", fields.get("hp", ""))), dice_in(fields.get("hp"))
    block.challenge = rating_in(fields.get("cr"))
    block.put("AC", armor)
    block.put("initiative", fields.get("initiative") or next(iter(initiative), None))
    bonus = re.search(r"(?:PB|Proficiency Bonus) ?\+(\d+)", fields.get("cr", ""))
    block.put("proficiency", bonus[1] if bonus else fields.get("proficiency bonus"))
    block.put_bonuses(f"{fields.get('saves', '')}, {fields.get('skills', '')}")
    block.say("Type", kind)
    block.say("Alignment", alignment)
    block.say("Armor", armor.partition("(")[2].strip().rstrip(")"))
    for label in ("Speed", "Senses", "Languages", "Gear"):
        block.say(label, fields.get(label.lower()))


def _put_scores(block: StatBlock, said: str) -> None:
    """Set the ability scores. In 2024 each is beside its modifier and save. In 2014 they may follow all six names."""
    said = said.replace("|", " ")
    for ability, score, save in re.findall(rf"(?i)({ABILITY}):? +(\d+) +[+-]?\d+ +([+-]?\d+)", said):
        block.put(ability[:3].upper(), score)
        block.put_bonus(ability, save)
    scores = re.findall(r"(?<![\d+-])\d+", re.sub(r"\([^()]*\)", "", said))
    if "STR" not in block.values and len(scores) == len(ABILITY_NAMES):
        for ability, score in zip(ABILITY_NAMES, scores, strict=True):
            block.put(ability[:3].upper(), score)


def _put_defenses(block: StatBlock, fields: dict[str, str]) -> None:
    for label, said in fields.items():
        if label.startswith("immunit"):
            # The layout of 2024 has one line for damage and conditions.
            parts = said.split(";")
            of_conditions = [it for it in parts if any(name in it.lower() for name in (*CONDITIONS, "exhaustion"))]
            block.say(DEFENSES[2], ";".join(each for each in parts if each not in of_conditions))
            block.say(DEFENSES[3], ";".join(of_conditions))
        elif found := re.search("vulnerab|resist|condition|immun", label):
            block.say(DEFENSES[("vulnerab", "resist", "immun", "condition").index(found[0])], said)


def _heading(line: str) -> re.Match[str] | None:
    found = _HEADING.match(line)
    is_a_label = found and line[found.end(1)] == ":" and _NO_HEADING.fullmatch(found[1])
    return None if is_a_label else found


def _put_features(block: StatBlock, lines: list[str]) -> None:
    """Split lines into traits and actions. Wrapped lines are rejoined, and an action's options stay in it."""
    section: Section = ""
    found: list[tuple[Section, str, list[str]]] = []
    words: list[str] = []
    for line in lines:
        has_ended = not words or words[-1].endswith((".", ":", ")", "!")) or _is_a_list(words)
        heading = _heading(line) if has_ended else None
        is_an_option = heading and "one of the following breath" in "".join(words[:2]) and heading[1].endswith("Breath")
        if line.lower().rstrip(":") in _SECTIONS:
            section, words = _SECTIONS[line.lower().rstrip(":")], []
        elif line.lower().startswith("legendary action uses") or (section == "Legendary" and not (words or heading)):
            block.count_legendary_actions(line)
        elif heading and not is_an_option and (heading[2] or not _is_a_list(words)):
            found.append((section, heading[1], words := [heading[2] or ""]))
        elif words and re.search(r"[a-z]-$", words[-1]) and line[0].islower():
            words[-1] = words[-1][:-1] + line
        else:
            is_past_a_list = _is_a_list(words) and line[0].isupper() and not words[-1].endswith((",", ":"))
            words.append(f"\n{line}" if is_an_option or is_past_a_list or _SPELL_LIST.match(line) else f" {line}")
    block.features = [Feature(section, name, "".join(said)) for section, name, said in found]


_SPELL_LIST = pattern(r"at will|cantrips|\d ?/ ?day|\d\w\w[ -]level \(")


def _is_a_list(words: list[str]) -> bool:
    """Whether the latest lines are a list of spells, which ends with no full stop."""
    return any(_SPELL_LIST.match(each.strip()) for each in words[-3:])
