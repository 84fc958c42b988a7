"""Parsing a monster's spells, with their slots or uses, and its spell DC and attack bonus."""

import re

from campaign import limits
from campaign.rosters.fifth_edition import modifier, proficiency_at
from campaign.rosters.monsters.draft import Draft, letters
from campaign.rosters.monsters.phrases import ABILITY, pattern
from campaign.rosters.monsters.uses import Use, a_day
from projections.views.state import Json

_LIST = pattern(
    r"(?:(?P<free>cantrips?(?: \(at will\))?|at[ -]will)|(?P<times>[1-9]) ?/ ?day(?P<each> each)?"
    r"|(?P<range>[1-9]\w\w ?- ?)?(?P<level>[1-9])(?:st|nd|rd|th)?[ -]level "
    r"\((?P<slots>\d) (?:[1-9]\w\w[ -]level )?slots?\)) ?:"
)
_ONE_SPELL = pattern(r"\b(?:can (?:innately )?cast|casts|to cast) (?:the )?(?P<names>[^.]{1,150})")
_AFTER_THE_NAMES = pattern(r"(?: spell)?(?:,? (?:requiring|using|without|with no|at will|on|as|in response)\b.*)?$")
_ABILITY = pattern(rf"ability (?:score )?is ({ABILITY})\b|\b({ABILITY}) as (?:the|its|his|her) spellcasting")
_SPELL = re.compile(r"((?:[^,()]|\([^()]*\))+)")


def give_spells(draft: Draft, use: Use) -> bool:
    """Add a feature's spells to the draft. Return whether it lists spells, or casts one that the compendium has."""
    heads = list(_LIST.finditer(use.words))
    if not heads:
        return _give_one(draft, use)
    values, unknown = _values(draft, use.words[: heads[0].start()]), list[str]()
    if at_will := re.search(r"can cast ([\w' ,]{1,100}) at will", use.words[: heads[0].start()]):
        for name in filter(None, (_known(draft, each) for each in re.split(", | and ", at_will[1]))):
            draft.spells[name] = _innate("", {}, values)
    for head, end in zip(heads, [*(each.start() for each in heads[1:]), len(use.words)], strict=True):
        line = use.words[head.end() : end].strip().partition("\n")[0]
        names = [each for part in _SPELL.findall(line) if (each := part.strip(" .-•†"))]
        if head["range"]:
            # A warlock's slots are all of one level, and pay for any lower one.
            pact = {"max": int(head["slots"]), "level": int(head["level"]), "pays_for": "level {level} slots"}
            draft.supplies["spell slots"] = pact | {"rests": ["short", "long"]}
        elif head["level"]:
            draft.slots[f"level {head['level']} slots"] = int(head["slots"])
        for said in names:
            if (spell := _known(draft, said)) is None:
                unknown.append(said)
            elif head["level"]:
                draft.spells[spell] = None
            elif spell not in draft.spells:
                pool = spell if head["each"] or len(names) == 1 else f"{use.name} ({head['times']} a day)"
                if head["times"]:
                    draft.supplies[pool] = a_day(int(head["times"]))
                draft.spells[spell] = _innate(said, {pool: 1} if head["times"] else {}, values)
    for spell in list(draft.spells)[limits.AT_ONCE :]:
        del draft.spells[spell]
        unknown.append(spell)
    if unknown:
        draft.remark(use.name, f"The compendium lacks {', '.join(unknown)}.", plays=True)
    return True


def _known(draft: Draft, said: str) -> str | None:
    """Return the compendium's name for a spell, if any. It leaves out the wizard in "Someone's Tiny Hut"."""
    name = said.partition("(")[0].strip().removeprefix("and ").removeprefix("or ")
    return draft.rules.spells.get(letters(name)) or draft.rules.spells.get(letters(name.partition("'s ")[2]))


def _innate(said: str, cost: Json, values: Json) -> Json:
    level = re.search(r"\(.*?(?:level ([1-9])|([1-9])\w\w[ -]level)", said, re.I)
    return {"cost": cost, "values": values} | ({"level": int(level[1] or level[2])} if level else {})


def _give_one(draft: Draft, use: Use) -> bool:
    if not (found := _ONE_SPELL.search(use.words)) or found.start() > 80 or use.legendary_cost:
        return False
    names = re.split(r",? (?:or|and) |, ", _AFTER_THE_NAMES.sub("", found["names"], 1))
    spells = {spell: said for said in names if (spell := _known(draft, said))}
    if len(spells) < len(names) or not (use.supply or "at will" in use.words) or spells.keys() & draft.spells.keys():
        return False
    values, cost = _values(draft, use.words), use.cost(draft).get("cost", {})
    draft.spells |= {spell: _innate(said, cost, values) for spell, said in spells.items()}
    return True


def _values(draft: Draft, words: str) -> Json:
    """Parse a spell list's DC and bonuses. The first list's go on the sheet. Return those that differ from it."""
    sheet, values = draft.values, dict[str, int]()
    proficiency = sheet.get("proficiency", proficiency_at(int(draft.block.challenge or 0)))
    dc = re.search(r"DC ?(\d\d?)", words)
    if ability := _ABILITY.search(words):
        values["spell_mod"] = modifier(sheet.get((ability[1] or ability[2])[:3].upper(), 10))
    elif dc:
        values["spell_mod"] = int(dc[1]) - 8 - proficiency
    if "spell_mod" in values:
        usual = proficiency + values["spell_mod"]
        to_hit = re.search(r"([+-]\d\d?) to hit", words)
        values |= {"spell_dc": int(dc[1]) if dc else 8 + usual}
        values |= {"spell_attack_bonus": int(to_hit[1]) - usual if to_hit else 0}
    # A cantrip grows with its caster's level, or else with their challenge.
    if level := re.search(r"(\d\d?)\w\w[ -]level spellcaster", words):
        sheet["level"] = int(level[1])
    sheet.setdefault("level", min(20, max(1, int(draft.block.challenge or 1))))
    sheet["proficiency"] = proficiency
    if "spell_dc" not in sheet or level:
        before = {name: sheet[name] for name in values if sheet.get(name, values[name]) != values[name]}
        for innate in filter(None, draft.spells.values()):
            innate["values"] = before | innate["values"]
        sheet |= values
    return {name: value for name, value in values.items() if sheet[name] != value}
