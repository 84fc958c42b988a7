"""The query that breaks a sheet's value down into its formula and its effects."""

from collections.abc import Callable
from functools import partial

from msgspec import Struct

from campaign.rulesets.games.formulas import names_in
from campaign.rulesets.games.values import worked_sheet
from campaign.rulesets.kit import CharacterId, Forbidden, Name, Scene, about_field, as_known
from campaign.rulesets.kit.dice import look_up, values_on
from projections.games.effects import effects_on
from projections.games.sheet import game_in


class ValueQuery(Struct):
    character: CharacterId
    name: Name


class EffectOnValue(Struct):
    """It `sets` the value to the amount, or else adds that."""

    effect: str
    amount: int
    sets: bool


class MadeUp(Struct, omit_defaults=True):
    """`base` is the value without its `effects`. If a `formula` gave that, `reads` has each value in it."""

    name: str
    value: int
    base: int | None
    formula: str | None = None
    reads: dict[str, int] = {}
    effects: list[EffectOnValue] = []


def value_made_up(scene: Scene, query: ValueQuery) -> Callable[[], MadeUp]:
    """One of a sheet's values as it now counts, with the formula and the effects that make it up."""
    character, game = scene.character(query.character), game_in(scene.state)
    if not scene.sight.sees_sheet(character.id):
        raise Forbidden(f"{character.name} is outside the party, so only the game master knows their numbers.")
    sheet, values = worked_sheet(game, character, effects_on(scene.state, character)), values_on(scene, character)
    spelled = {each.casefold(): each for each in (*sheet.attributes, *sheet.derived)}
    name = as_known(query.name, spelled.values())
    with about_field("name"):
        value = look_up(name, values)
    made = sheet.makeup.get(name.casefold())
    is_own = name.casefold() in map(str.casefold, character.attributes)
    formula = None if is_own or name not in game.derived else str(game.derived[name])
    reads = {spelled.get(each, each): values[each] for each in sorted(names_in([formula]))}
    effects = [
        EffectOnValue(change.effect, amount, change.how == "set") for change, amount in (made.parts if made else ())
    ]
    return partial(MadeUp, name, value, made.base if made else value, formula, reads, effects)
