"""Spells that gear casts, as actions of the gear's own."""

from collections.abc import Sequence

from msgspec.structs import replace

from campaign.rulesets.games.compendium.spells import castings, spell_actions
from campaign.rulesets.games.heroes.hero import Casting, Gear
from events.games.compendium import Entry
from events.games.game import Action, Effect, Formula, Game, Supply

_MOST_ACTIONS = 20


def charges_of(gear: Gear) -> str:
    return f"{gear.name[:150]} charges"


def with_spells(entry: Entry, gear: Gear, spells: Sequence[tuple[Casting, Entry]], game: Game) -> Entry:
    """Return a gear entry with an action for each spell that it casts.

    Each is cast at one level, and costs charges or the item itself in place of a slot.
    """
    actions, supplies = dict[str, Action](entry.actions), dict[str, Supply]()
    for how, spell in spells:
        level = max(spell.level or 0, how.level)
        figures = {"at_level": level or None, "spell_dc": how.dc, "to_hit": how.to_hit}
        values: dict[str, Formula] = {name: value for name, value in figures.items() if value is not None}
        whole, cast = spell_actions(replace(spell, ritual=False), game, values), castings(spell)
        if len(actions) + len(whole) >= _MOST_ACTIONS:
            continue
        cost: dict[str, int] = {}
        if how.uses and not gear.is_used_up:
            pool = f"{spell.name[:100]} ({gear.name[:80]})"
            supplies[pool], cost[pool] = Supply(max=how.uses, rests=("long",)), 1
        elif gear.charges and how.cost and not gear.is_used_up:
            supplies[charges_of(gear)] = Supply(max=gear.charges, rests=("long",) * gear.is_refilled)
            cost[charges_of(gear)] = how.cost
        for name, action in whole.items():
            if name in cast:
                name = f"{name[:100]} ({'scroll' if gear.is_used_up else gear.name[:80]})"
                action = replace(action, level=None, cost=dict(cost), uses_up=gear.is_used_up)
            actions[name] = action
    effect = entry.effect or Effect()
    effect = replace(effect, resources=effect.resources | supplies)
    return replace(entry, actions=actions, effect=None if effect == Effect() else effect)
