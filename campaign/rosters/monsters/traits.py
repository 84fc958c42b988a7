"""Traits and reactions that many monsters share, each recognized by its wording."""

import re
from collections.abc import Callable

from campaign.rosters.fifth_edition import SKILL_NAMES
from campaign.rosters.monsters.draft import Draft
from campaign.rosters.monsters.phrases import TYPE, in_one_line, pattern, sentences_in
from campaign.rosters.monsters.uses import Use
from projections.views.state import Json

Trait = Callable[[Draft, Use, re.Match[str]], None]

_TRAITS: list[tuple[re.Pattern[str], Trait]] = []
_WHO = r"[\w' ,-]{1,50}?"
_TYPES = rf"{TYPE}(?: damage)?(?:(?:,? or|,) {TYPE}(?: damage)?){{0,5}}"
_FAILS = r"this(?: trait)? (?:doesn'?t|does not) (?:function|work)"
_STOPPED_BY = pattern(
    rf"if {_WHO} takes (?P<types>{_TYPES})(?P<other>,? or (?:damage from|is) [\w ]{{1,30}}?)?,? {_FAILS} "
    r"(?:at|on) [\w' -]{1,50}next turn(?: start)?"
    rf"|{_FAILS} if {_WHO} took (?P<taken>{_TYPES}) since the end of its previous turn"
)
_DIES = pattern(
    rf"(?:{_WHO} )?dies (?:only )?if it starts (?:its )?turn (?:with|at) 0 hit points "
    r"and (?:doesn'?t|does not) regenerate"
)
"""A sentence that is ignored, since a death is always the game master's to declare."""


def play_trait(draft: Draft, use: Use) -> bool:
    """Add a feature to the draft if it is one of these traits, and return whether it was."""
    text = in_one_line(use.words)
    for each, trait in _TRAITS:
        if found := each.match(text):
            trait(draft, use, found)
            return True
    return False


def _trait(text: str) -> Callable[[Trait], Trait]:
    def register(trait: Trait) -> Trait:
        _TRAITS.append((pattern(text), trait))
        return trait

    return register


def _report_the_rest(draft: Draft, use: Use, found: re.Match[str]) -> None:
    if rest := found.string[found.end() :].strip(" ."):
        draft.remark(use.name, f"{rest}.", plays=True)


@_trait(rf"(?:if|when) {_WHO} fails a saving throw, (?:it|he|she|they) can choose to succeed instead")
def _legendary_resistance(draft: Draft, use: Use, found: re.Match[str]) -> None:
    """Add two reactions: a repeated save is the creature's own action, and any other save is aimed at it."""
    effect = {"rolls": [{"tags": ["save"], "result": "saved"}]}
    action = {"answers": ["save"], "after": ["failed", "failed badly"], "effect": effect, "text": use.words}
    action |= {"tags": ["free"]}
    draft.add(use.name, action | use.cost(draft) | {"reaction": "targeted"})
    draft.add(f"{use.name} (own save)", action | use.cost(draft) | {"reaction": "acting"})
    _report_the_rest(draft, use, found)


@_trait(rf"{_WHO} has advantage on saving throws against spells and (?:other )?magic(?:al)? effects(?=\.|$)")
def _magic_resistance(draft: Draft, use: Use, found: re.Match[str]) -> None:
    change = {"tags": ["spell", "magical"], "unless": ["attack", "check"], "advantage": True}
    draft.features[use.name] = {"text": use.words, "rolls": [change]}
    _report_the_rest(draft, use, found)


@_trait(rf"{_WHO} weapon attacks are magical(?=\.|$)")
def _magic_weapons(draft: Draft, use: Use, found: re.Match[str]) -> None:
    draft.features[use.name] = {"text": use.words}
    for action in draft.actions.values():
        if "weapon" in (tags := action.get("tags", [])) and "magical" not in tags:
            tags.append("magical")


@_trait(
    r"(?!if\b|while\b|when\b|as long)"
    rf"{_WHO} regains (\d{{1,3}}) (?:hit points?|hp) at the start of (?:each of )?(?:its|his|her) turns?"
    r"( if (?:it|he|she) has at least 1 (?:hit point|hp))?"
)
def _regeneration(draft: Draft, use: Use, found: re.Match[str]) -> None:
    """Add healing at each turn's start. Damage stops it by itself. For sunlight and the like, the game master does."""
    draft.values["regeneration"] = int(found[1])
    requires = {"regeneration": "@regeneration", "a wound": "@max_hp-@hp"}
    healing: Json = {"template": True, "heals": "@regeneration", "while_down": True}
    name = draft.add(use.name, healing | {"requires": requires | ({"a hit point": "@hp>=1"} if found[2] else {})})
    draft.features[use.name] = {"text": use.words, "on": {"turn_start": name}}
    stopped = {"condition": "not regenerating", "until": "turn_end", "effect": {"set": {"regeneration": 0}}}
    action = {"only_self": True, "while_down": True, "results": [{"name": "stopped"} | stopped]}
    types, rest = _what_stops_it(sentences_in(found.string[found.end() :]))
    if types:
        by_damage = draft.add(f"{use.name}: stopped", action | {"template": True, "answers": types})
        draft.features[use.name]["on"]["damaged"] = by_damage
    if rest:
        stop = draft.add(f"Stop {use.name}", action | {"tags": ["trait"], "text": "For its next turn."})
        draft.remark(use.name, f"Use {stop} for a turn in which it doesn't work: {'. '.join(rest)}.", plays=True)


def _what_stops_it(sentences: list[str]) -> tuple[list[str], list[str]]:
    """Return the damage types that stop regeneration, and the sentences that say more than that."""
    types, rest = list[str](), list[str]()
    for sentence in sentences:
        if found := _STOPPED_BY.fullmatch(sentence):
            types += re.findall(TYPE, (found["types"] or found["taken"]).lower())
        if (not found or found["other"]) and not _DIES.fullmatch(sentence):
            rest.append(sentence)
    return list(dict.fromkeys(types)), rest


@_trait(
    rf"(?:{_WHO} adds (?P<by>\d) to (?:its|his|her) AC against one (?P<sort>melee |ranged )?"
    r"(?:weapon )?attack that would hit"
    r"|trigger: [^.]{1,40} is hit by a (?P<sort2>melee )?attack roll[^.]{0,40}\. response: "
    rf"{_WHO} adds (?P<by2>\d) to its AC against that attack)[^.]*(?:\. to do so[^.]*)?"
)
def _parry(draft: Draft, use: Use, found: re.Match[str]) -> None:
    answers = [(found["sort"] or found["sort2"] or "attack").strip().lower()]
    effect = {"add": {"AC": int(found["by"] or found["by2"])}}
    action = {"reaction": "targeted", "answers": answers, "after": ["hit"], "effect": effect, "text": use.words}
    draft.add(use.name, action | use.cost(draft))
    _report_the_rest(draft, use, found)


@_trait(rf"{_WHO} makes an? \w+ \(({'|'.join(SKILL_NAMES)})\) check\.?$")
def _a_check(draft: Draft, use: Use, found: re.Match[str]) -> None:
    draft.add(use.name, {"tags": ["check"], "roll": f"1d20+@{found[1].lower()}", "text": use.words} | use.cost(draft))
