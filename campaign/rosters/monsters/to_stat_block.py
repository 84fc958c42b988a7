"""Turning an imported creature back into a stat block: to build on it, or to play it under other rules."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import cast, get_args

from campaign.rosters.fifth_edition import ABILITY_NAMES, SKILL_NAMES
from campaign.rosters.monsters.creatures import creature_from
from campaign.rosters.monsters.draft import TEMPLATES, Remark, Rules
from campaign.rosters.monsters.phrases import PRINTS_A_ROLL
from campaign.rosters.monsters.stat_block import (
    DEFENSES,
    Feature,
    Section,
    StatBlock,
    Unusable,
    dice_in,
    joined,
    rating_in,
)
from campaign.rosters.monsters.uses import LEGENDARY
from projections.views.state import Json

_LINES = ("Type", "Alignment", "Armor", "Other armor classes", "Speed", "Senses", "Languages", "Gear", "Experience")
_VALUES = {"AC", "initiative", "proficiency", "passive_perception", *SKILL_NAMES}
_VALUES |= {name for each in ABILITY_NAMES for name in (each[:3].upper(), f"{each[:3]}_save")}
_OF_THE_GAME = ("actions", "features", "own_conditions", "spells", "innate", "text")
_SECTION = "|".join(filter(None, get_args(Section)))
_ABOUT = re.compile(
    rf"(?:({_SECTION})\. ?)?(?:Recharges (?:on \d or more|after a [a-z ]+ rest)\. ?|\d+ a \w+\. ?)?"
    r"(.*?)(?:\s*\nBy hand: .*)?",
    re.S,
)
_MADE_FOR_IT = ("For its next turn.", "Aim it at whoever it swallowed.")


def needs_the_game(creature: object, rules: Rules) -> bool:
    """Whether a creature was imported with the d20 game, which these rules lack."""
    if rules.is_d20 or not isinstance(creature, dict) or not isinstance(actions := creature.get("actions", {}), dict):
        return False
    bases = (each.get("like") for each in actions.values() if isinstance(each, dict))
    is_a_caster = "spells" in creature and "spell_dc" in creature.get("attributes", ()) and not rules.spells
    return is_a_caster or any(like in TEMPLATES and like not in rules.templates for like in bases)


def plain_copy(creature: Json, rules: Rules) -> tuple[Json, list[Remark]]:
    """Import a d20 creature again from its stat block under these rules, keeping whatever else it has been given."""
    plain, remarks = creature_from(reprinted(creature), rules)
    if changed := _differing(creature, plain, are_the_rules_the_same=False):
        raise Unusable(f"{changed} isn't as its words say, and needs the d20 game. Give this campaign that game first.")
    kept = {field: value for field, value in creature.items() if field not in _OF_THE_GAME}
    return plain | kept, remarks


def base_from(creature: Json, rules: Rules) -> StatBlock:
    """Return a creature's stat block for a copy to build on. Raise Unusable unless it gives that creature again."""
    block = reprinted(creature)
    if changed := _differing(creature, creature_from(block, rules)[0], are_the_rules_the_same=True):
        raise Unusable(f"In the bestiary, {block.name}'s {changed} can't be built on. Put {block.name} in this file.")
    return block


def _differing(creature: Json, again: Json, *, are_the_rules_the_same: bool) -> str | None:
    """Name the first action that differs once imported again, as after a game master has changed its figures."""
    old, new = creature.get("actions", {}), again.get("actions", {})
    for name, action in old.items():
        if name in new and _figures(action) != _figures(new[name]):
            return str(name)
        if name not in new and not (action.get("text") or action.get("template")):
            return str(name)
        if are_the_rules_the_same and (name not in new or action.get("cost", {}) != new[name].get("cost", {})):
            return str(name)
    return None


def _figures(action: Json) -> tuple[object, list[int]]:
    """Return an action's damage, and its bonus or DC.

    The d20 game holds the bonus or DC as a value. Without that game it is written into the roll or a result.
    """
    written = joined((action.get("roll"), *(each.get("total") for each in action.get("results", ()))))
    held = [value for name, value in action.get("values", {}).items() if name in ("to_hit", "spell_dc")]
    return action.get("damage", {}), held or [int(each) for each in re.findall(r"(?:1d20|>=)([+-]?\d+)", written)]


def reprinted(creature: Json) -> StatBlock:
    """Reconstruct the stat block that a creature was imported from."""
    hp, text, features = creature["hp"], dict(creature.get("text", {})), creature.get("features", {})
    block = StatBlock(creature["name"], hp if isinstance(hp, int) else None, dice_in(creature.get("hp_roll") or hp))
    block.values = {name: value for name, value in creature.get("attributes", {}).items() if name in _VALUES}
    block.challenge = rating_in(text.pop("Challenge", "").removeprefix("CR"))
    block.lines = {label: text.pop(label) for label in (*_LINES, *DEFENSES, "Description") if label in text}
    twice = features.get(DEFENSES[0], {}).get("damage_taken", {})
    for label, by in zip(DEFENSES, (2, 0.5, 0), strict=False):
        kinds = [kind for held in (creature.get("damage_taken", {}), twice) for kind in held if held[kind] == by]
        block.say(label, joined((", ".join(kinds), block.lines.get(label)), "; "))
    supplies = {name: it for each in features.values() for name, it in each.get("resources", {}).items()}
    block.legendary_actions = supplies.get(LEGENDARY, {}).get("max", block.legendary_actions)
    block.features = [
        *_actions(creature.get("actions", {}), supplies, text),
        *(Feature("", name, each["text"]) for name, each in features.items() if each.get("text")),
        *(_kept_as_text(heading, words) for heading, words in text.items()),
    ]
    return block


def _kept_as_text(heading: str, words: str) -> Feature:
    if found := re.fullmatch(rf"({_SECTION}): (.+)", heading):
        return Feature(cast(Section, found[1]), found[2], words)
    is_an_action = heading.startswith("Multiattack") or (PRINTS_A_ROLL.search(words) and "casting" not in heading)
    return Feature("Action" if is_an_action else "", heading, words)


def _actions(actions: Json, supplies: Json, text: Json) -> Iterator[Feature]:
    """Turn a creature's actions back into features.

    The ways to take one feature are known by sharing its words, and its options by sharing what pays for them.
    """
    options, seen = defaultdict[tuple[Section, str], list[Feature]](list), set[tuple[str, str]]()
    charges = tuple(f" ({heading.lower()})" for heading in text)
    for name, action in actions.items():
        said, tags, cost = action.get("text"), action.get("tags", ()), action.get("cost", {})
        if not (about := said and _ABOUT.fullmatch(said)) or said in _MADE_FOR_IT or name.endswith(charges):
            continue
        is_a_routine = "takes" in action or "legendary" in tags
        if (key := (name.partition(" (")[0], said)) in seen:
            continue
        seen.add(key)
        section = cast(
            Section, about[1] or ("" if "trait" in tags or "save" in action.get("answers", ()) else "Action")
        )
        section = "Reaction" if section and "reaction" in action else "Legendary" if "check" in tags else section
        pool = next((each for each in cost if each != LEGENDARY), "")
        title = re.sub(rf"^(?:{_SECTION}|Trait): ", "", key[0] if is_a_routine else name)
        limits = _limit(supplies.get(pool)), cost.get(LEGENDARY, 1) > 1 and f"Costs {cost[LEGENDARY]} Actions"
        if pool and pool != title and not title.startswith(pool) and "takes" not in action and not about[1]:
            options[section, f"{pool} ({limits[0]})"].append(Feature(section, title, about[2]))
        else:
            section = section if "check" not in tags or LEGENDARY in cost else "Action"
            yield Feature(section, joined((title, *(f"({each})" for each in limits if each))), about[2])
    for (section, title), choices in options.items():
        lines = (f"{each.name}. {each.words}" for each in choices)
        yield Feature(section, title, "\n".join(("It uses one of the following.", *lines)))


def _limit(supply: Json | None) -> str | None:
    if supply is None:
        return None
    if roll := supply.get("refill_roll"):
        return f"Recharge {roll[-1]}"
    rests = supply.get("rests", ())
    return f"{supply['max']}/{'Short Rest' if 'short' in rests else 'Day' if rests else 'Round'}"
