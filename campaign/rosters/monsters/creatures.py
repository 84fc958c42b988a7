"""Converting a stat block to the fields of `define_creature`, with a report of what is left to play by hand."""

import re
from collections.abc import Iterator

from attrs import evolve

from campaign import limits
from campaign.rosters.monsters.actions import Writer, without_a_game
from campaign.rosters.monsters.defenses import defend
from campaign.rosters.monsters.draft import Draft, Remark, Rules, letters
from campaign.rosters.monsters.move_parser import read_move
from campaign.rosters.monsters.moves import Unparsed
from campaign.rosters.monsters.multiattack import routines_in
from campaign.rosters.monsters.options import CHARGE, charge_in, options_in
from campaign.rosters.monsters.phrases import PRINTS_A_ROLL
from campaign.rosters.monsters.spellcasting import give_spells
from campaign.rosters.monsters.stat_block import Feature, StatBlock, Unusable, joined
from campaign.rosters.monsters.traits import play_trait
from campaign.rosters.monsters.uses import Use, use_of
from projections.views.state import Json

_MOST_FEATURES = 80
_IN_AN_EFFECT = 20
_LONGEST_REMARK = 300
_WAYS = ("(charge)", "(grapple)")
_UNPARSED = "Its words can't be read in full."


def creature_from(block: StatBlock, rules: Rules) -> tuple[Json, list[Remark]]:
    if not (block.name and (block.hp or block.hp_roll)):
        raise Unusable("It has no hit points." if block.name else "It has no name.")
    if len(block.features) > _MOST_FEATURES:
        raise Unusable(f"It has more than {_MOST_FEATURES} traits and actions.")
    draft = Draft(block, rules.is_d20, rules, dict(block.values), dict(block.lines))
    if block.challenge is not None:
        draft.text["Challenge"] = f"CR {block.challenge}"
    for name, value in re.findall(r"(passive perception):? (\d\d?)", draft.text.get("Senses", "").lower()):
        draft.values.setdefault(name.replace(" ", "_"), int(value))
    if walk := re.match(r"(?:walk:? )?(\d{1,4})", draft.text.get("Speed", ""), re.I):
        draft.values.setdefault("speed", int(walk[1]))
    damage_taken = defend(draft)
    _play(draft, [(each, use_of(each)) for each in block.features if each.name])
    about = joined(map(draft.text.get, ("Type", "Challenge")), ", ")[: limits.NAME_CHARACTERS].replace("\n", " ")
    optional: Json = {"id": block.id, "hp_roll": block.hp and block.hp_roll, "about": about, "actions": draft.actions}
    optional |= {"text": draft.text, "damage_taken": damage_taken, "features": draft.features | dict(_uses(draft))}
    optional |= {"own_conditions": draft.own_conditions, "resources": draft.slots, "spells": list(draft.spells)}
    optional |= {"innate": {name: each for name, each in draft.spells.items() if each}}
    creature = {"name": block.name, "hp": block.hp or block.hp_roll, "attributes": draft.values}
    remarks = [each._replace(by_hand=_shortened(each.by_hand)) for each in draft.remarks]
    return creature | {field: value for field, value in optional.items() if value}, remarks


def _shortened(words: str) -> str:
    return words if len(words) <= _LONGEST_REMARK else f"{words[: _LONGEST_REMARK - 1]}…"


def _uses(draft: Draft) -> Iterator[tuple[str, Json]]:
    supplies = list(draft.supplies.items())
    for at in range(0, len(supplies), _IN_AN_EFFECT):
        yield "More limited uses" if at else "Limited uses", {"resources": dict(supplies[at : at + _IN_AN_EFFECT])}


def _play(draft: Draft, features: list[tuple[Feature, Use]]) -> None:
    """Add each feature to the draft, as actions or as text. Attacks and saves come first, as the rest can name them."""
    named, others = dict[str, str](), list[tuple[Feature, Use]]()
    for feature, use in features:
        names_others = "spellcasting" in use.name.lower() or use.name.startswith("Multiattack")
        if names_others or not _has_a_roll(feature, use) or CHARGE.match(use.words):
            others.append((feature, use))
        elif not feature.section and not draft.is_d20:
            draft.keep_as_text(feature)
        else:
            options = options_in(use.name, use.words, named)
            played = {name: _play_a_roll(draft, feature, use, name, words) for name, words in options.items()}
            if not all(played.values()):
                draft.keep_as_text(feature)
            if feature.section in ("Action", "Bonus action"):
                named |= {each: options[name] for name, each in played.items() if each and not name.endswith(_WAYS)}
    for feature, use in sorted(others, key=lambda each: _order_of(*each)):
        if not (draft.is_d20 and _play_another(draft, feature, use, named)):
            draft.keep_as_text(feature)
    first = [name for name in draft.actions if name.startswith("Multiattack")]
    draft.actions = {name: draft.actions[name] for name in (*first, *draft.actions)}


def _has_a_roll(feature: Feature, use: Use) -> bool:
    """Whether a feature is itself an attack or a save.

    A legendary action that names an attack goes by that attack's words, whatever figures it has.
    """
    if feature.stand_in and not (use.legendary_cost and re.search(r"makes (?:an?|one) [\w ]+ attack", use.words)):
        return True
    return bool(PRINTS_A_ROLL.search(use.words)) or "it is grappling. If the attack hits" in use.words


def _order_of(feature: Feature, use: Use) -> int:
    """Return a sort key: charges, then traits, which may make them magical, then the actions that may name them."""
    if CHARGE.match(use.words):
        return 0
    return 2 if use.name.startswith("Multiattack") or use.legendary_cost else 1


def _about(draft: Draft, feature: Feature, use: Use, words: str, by_hand: str = "") -> Json:
    kind = "" if feature.section in ("", "Action") or not draft.is_d20 else f"{feature.section}."
    text = joined((kind, use.said, words, by_hand and f"\nBy hand: {by_hand}"))[: limits.TEXT_CHARACTERS]
    return ({"text": text} if text else {}) | (use.cost(draft) if draft.is_d20 else {})


def _free_name(draft: Draft, feature: Feature, name: str) -> str:
    is_taken = letters(name) in map(letters, draft.actions)
    return f"{feature.section or 'Trait'}: {name}" if is_taken and feature.section != "Action" else name


def _play_a_roll(draft: Draft, feature: Feature, use: Use, name: str, words: str) -> str | None:
    """Add an attack or a save to the draft. Return its action's name, or None if it stays text."""
    is_printed = bool(PRINTS_A_ROLL.search(words))
    try:
        move = read_move(words if is_printed or not feature.stand_in or name != use.name else feature.stand_in)
    except Unparsed as unparsed:
        draft.remark(name, str(unparsed) or _UNPARSED, plays=False)
        return None
    if words and not is_printed:
        move.by_hand.append("All but the roll and its damage, which are the file's figures")
    name = _free_name(draft, feature, name)
    if draft.is_d20:
        actions = Writer(draft, name, move).actions()
    else:
        actions = without_a_game(name, move)
        if move.hit.afflictions or (move.save and (move.attacks or move.save.failure.afflictions)):
            move.by_hand = ["All but the roll and its damage, which needs the d20 game"]
    by_hand = "".join(f"{each[:1].upper()}{each[1:]}. " for each in move.by_hand).strip()
    if by_hand:
        draft.remark(name, by_hand, plays=True)
    about = _about(draft, feature, use, words, by_hand and _shortened(by_hand))
    for action in actions.values() if draft.is_d20 and feature.section != "Action" else ():
        # A trait works even while the creature can't act, as when it dies.
        tags = [tag for tag in action["tags"] if feature.section or tag != "action"]
        action |= {"tags": [*tags, feature.section.lower() or "trait"]} | (
            {} if feature.section else {"while_down": True}
        )
    return next(iter([draft.add(each, action | about) for each, action in actions.items()]))


def _play_another(draft: Draft, feature: Feature, use: Use, named: dict[str, str]) -> bool:
    """Add a feature that is no plain attack or save, and return whether it needs no text of its own.

    `named` has the words of each action that others can name.
    """
    if charge := charge_in(use.name, use.words, named):
        _play_a_roll(draft, evolve(feature, section="Action"), use, *charge)
        return False
    if CHARGE.match(use.words):
        draft.remark(use.name, _UNPARSED, plays=False)
    if play_trait(draft, use):
        return True
    if give_spells(draft, use):
        return False
    name = _free_name(draft, feature, use.name)
    if use.name.startswith("Multiattack") or use.legendary_cost:
        try:
            _play_a_routine(draft, feature, use, name, named)
            return True
        except Unparsed:
            pass
    if not (feature.section or use.supply):
        return False
    is_counted = bool(use.supply or use.legendary_cost)
    why = _UNPARSED if name.startswith("Multiattack") else "It prints no attack or save."
    draft.remark(name, f"{why} Its uses are counted." if is_counted else why, plays=False)
    if is_counted:
        tags = list(dict.fromkeys(("action", feature.section.lower()))) if feature.section else ["trait"]
        name = draft.add(name, {"tags": tags} | _about(draft, feature, use, feature.words))
        named |= {name: ""} if feature.section == "Action" else {}
    return is_counted


def _play_a_routine(draft: Draft, feature: Feature, use: Use, name: str, named: dict[str, str]) -> None:
    routines, left = routines_in(use.words, {each: draft.actions[each]["tags"] for each in named})
    by_hand = "".join(f"{each}. " for each in left).strip()
    if by_hand:
        draft.remark(name, by_hand, plays=True)
    about = _about(draft, feature, use, feature.words, by_hand)
    shared = set.intersection(*map(set, routines))
    for routine in routines:
        label = ", ".join(each for each in routine if each not in shared)[:80]
        action: Json = {"tags": ["action"], "takes": dict(routine)}
        if use.legendary_cost and routine.total() == 1:
            # One tap then both pays for the attack and makes it.
            action = draft.actions[next(iter(routine))]
            cost = action.get("cost", {}) | about["cost"]
            action = action | about | {"tags": [*action["tags"], "legendary"], "cost": cost}
        draft.add(f"{name} ({label})" if label and len(routines) > 1 else name, about | action)
