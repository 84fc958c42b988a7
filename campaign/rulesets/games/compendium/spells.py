"""The actions that a spell puts on a sheet."""

from collections.abc import Mapping

from msgspec import structs

from campaign.rulesets.games.actions.plans import in_full
from events.games.compendium import Entry
from events.games.game import Action, Game, Spellcasting


def castings(spell: Entry) -> dict[str, Action]:
    """Return the ways to cast a spell: its own action, and each other that has a `level`."""
    return {spell.name: spell.action or Action()} | {name: it for name, it in spell.actions.items() if it.level}


def spell_actions(spell: Entry, game: Game, values: Mapping[str, str | int]) -> dict[str, Action]:
    """Return a spell's actions, with the ways to cast it first. A ritual costs nothing, and needs no preparing."""
    rule = game.spells or Spellcasting()

    def tagged(action: Action, *, is_cast: bool = False) -> Action:
        """Add the spell's tags and values to an action.

        Breaking free of a spell is no spell, so an action that isn't a casting keeps any tags of its own.
        """
        tags = (*in_full(action, game).tags, *(rule.tags if is_cast or not action.tags else ()))
        tags = (*tags, spell.name.lower()) if is_cast else tags
        return structs.replace(action, tags=tuple(dict.fromkeys(tags)), values={**values, **action.values})

    def cast(action: Action) -> Action:
        sustainer = action.sustained_by or (rule.sustained_by if spell.concentration else None)
        return structs.replace(
            tagged(action, is_cast=True),
            text=action.text or spell.text,
            level=max(spell.level or 0, action.level or 0) or None,
            sustained_by=sustainer,
            minutes=action.minutes or (spell.minutes if sustainer else None),
        )

    free = {name: cast(each) for name, each in castings(spell).items()}
    actions = {name: structs.replace(it, cost=it.cost | rule.cost) if it.level else it for name, it in free.items()}
    actions |= {f"{spell.name} (ritual)": free[spell.name]} if spell.ritual else {}
    return actions | {name: tagged(each) for name, each in spell.actions.items() if name not in free}
