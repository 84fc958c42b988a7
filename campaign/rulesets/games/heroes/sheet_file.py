"""Our own file format for a character, which holds all of a sheet that a seat can see."""

from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct, structs

from campaign.rulesets.kit import (
    Amount,
    ByName,
    Character,
    Expression,
    Item,
    Name,
    Number,
    Positive,
    Sight,
    State,
    Text,
    limits,
    show_part,
)
from campaign.rulesets.kit.common import Place, held_by, provisions, resources_of
from campaign.rulesets.kit.effects import ROUNDS_A_MINUTE, Until, bearer_and_condition, is_secret, name_in
from campaign.rulesets.kit.files import fields
from events.games.compendium import Choice, EntryKind, Facts, Level
from events.games.game import Action, Effect, Multiplier
from projections.games.compendium import build_of
from projections.games.effects import Fixed, effects_record
from projections.games.sheet import sheet_of

FORMAT = "campaign character 1"
_WRITTEN_HERE = {"name", "id", "party", "hp", "current_hp", "attributes", "text", "damage_taken"}
_WRITTEN_HERE |= {"conditions", "resources", "status"}
"""The roster columns that the file has its own fields for.

The others go in `columns` as they are, which brings along what any rule set keeps on a sheet.
"""


class Thing(Struct, kw_only=True, omit_defaults=True):
    """An item that the character owns."""

    name: Name
    kind: Name = "gear"
    place: Place = "carried"
    worn: bool = False
    traits: ByName[Any] = {}
    hidden: bool = False
    true_name: Name | None = None
    gm_notes: Text | None = None


class Count(Struct, kw_only=True, omit_defaults=True):
    """A resource. `max` is set only if the maximum is the sheet's own, and not the game's."""

    name: Name
    current: Number
    max: Amount | None = None
    track: bool = False


class Affliction(Struct, kw_only=True, omit_defaults=True):
    """A condition that the character has."""

    name: Name
    level: Positive | None = None
    secret: bool = False
    rounds: Positive | None = None
    minutes: Positive | None = None
    until: Until | None = None
    sustained_by: Name | None = None
    """The name of another of the character's conditions that keeps this one going."""
    is_their_own: bool = False
    """Whether the character gave the condition to themselves."""
    fixed: Fixed | None = None
    """What the condition took from whoever gave it, such as a save to end it."""


class Learned(Struct, kw_only=True, omit_defaults=True):
    """An entry that was taken from a compendium."""

    kind: EntryKind
    name: Name
    level: Level | None = None
    facts: Facts = {}
    actions: tuple[Name, ...] = ()
    to_prepare: Amount = 0
    of_class: Name | None = None
    is_free: bool = False
    is_prepared: bool = True


class ToChoose(Struct, kw_only=True, omit_defaults=True):
    choice: Choice
    of_class: Name | None = None


class SheetFile(Struct, kw_only=True, omit_defaults=True, tag_field="format", tag=FORMAT):
    """An exported character.

    `hp` is the maximum without what effects add. `by_player` names a player's own actions and conditions.
    """

    name: Name
    id: Name | None = None
    party: bool = True
    true_name: Name | None = None
    fate: Literal["dead", "at_rest"] | None = None
    hp: Number
    wounds: Amount = 0
    temp_hp: Amount = 0
    columns: ByName[Any] = {}
    values: ByName[Number] = {}
    text: ByName[Text] = {}
    damage_taken: ByName[Multiplier] = {}
    saved_rolls: Annotated[list[Expression], Meta(max_length=limits.NAMED_VALUES)] = []
    actions: ByName[Action] = {}
    features: ByName[Effect] = {}
    own_conditions: ByName[Effect] = {}
    by_player: list[Name] = []
    classes: ByName[Annotated[int, Meta(ge=1, le=limits.LEVELS)]] = {}
    taken: Annotated[list[Learned], Meta(max_length=10 * limits.NAMED_VALUES)] = []
    choices: ByName[ToChoose] = {}
    resources: Annotated[list[Count], Meta(max_length=2 * limits.NAMED_VALUES)] = []
    removed_resources: Annotated[list[Name], Meta(max_length=limits.NAMED_VALUES)] = []
    conditions: Annotated[list[Affliction], Meta(max_length=limits.NAMED_VALUES)] = []
    gear: Annotated[list[Thing], Meta(max_length=limits.ITEMS_CARRIED)] = []


def file_of(state: State, character: Character, *, is_gm: bool) -> SheetFile:
    """Export a character's sheet, as the game master or as the table sees it."""
    id, sight = character.id, Sight(state, is_gm=is_gm)
    sheet, effects, build = sheet_of(state, id), effects_record(state, id), build_of(state, id)
    shown, given = {"id": id} | (show_part(sight, ("characters", id)) or {}), provisions(state, character)
    columns = {name: it.held(shown) for name, it in fields(state.campaign.rules).items() if name not in _WRITTEN_HERE}
    if columns["hidden"] != character.party:
        del columns["hidden"]  # It has the default value: hidden only outside the party.
    return SheetFile(
        name=character.name,
        id=id,
        party=character.party,
        true_name=character.true_name if is_gm else None,
        fate=character.fate,
        hp=character.max_hp - character.max_hp_from_effects,
        wounds=character.max_hp - character.hp,
        temp_hp=character.temp_hp,
        columns={name: value for name, value in columns.items() if value not in (None, {})},
        values=dict(character.attributes),
        text=dict(sheet.text),
        damage_taken=dict(sheet.damage_taken),
        saved_rolls=list(sheet.saved_rolls),
        actions=dict(sheet.actions),
        features=dict(effects.features),
        own_conditions={name: it.effect for name, it in effects.own_conditions.items()},
        by_player=[name for name in sheet.actions if name not in sheet.vetted]
        + [name for name, it in effects.own_conditions.items() if it.by_player],
        classes=dict(build.classes),
        taken=[Learned(**{key: getattr(it, key) for key in Learned.__struct_fields__}) for it in build.taken.values()],
        choices={name: ToChoose(choice=it.choice, of_class=it.of_class) for name, it in build.choices.items()},
        resources=[
            Count(
                name=name_in(key),
                current=it.current,
                max=it.max if it.basis == "own" or key not in given else None,
                track=bool(it.track),
            )
            for key, it in resources_of(state, character).items()
            if not is_secret(key)
        ],
        removed_resources=[key for key, it in character.resources.items() if it.basis == "removed" and key in given],
        conditions=[
            _affliction_of(character, key, effects.fixed.get(key), is_gm=is_gm)
            for key in character.conditions
            if is_gm or not is_secret(key)
        ],
        gear=[thing_of(state.items[it], is_gm=is_gm) for it in held_by(state, id) if sight.sees_item(it)],
    )


def _affliction_of(character: Character, key: str, fixed: Fixed | None, *, is_gm: bool) -> Affliction:
    """Export a condition without its ties to other characters, who stay behind.

    So it runs out its time unsustained, and "until their next turn" becomes one round.
    """
    held = character.conditions[key]
    until = next((each for each in get_args(Until) if each == held.until), None)
    sustainers = map(bearer_and_condition, held.sustainers)
    return Affliction(
        name=name_in(key),
        level=held.level or None,
        secret=is_secret(key),
        rounds=None if held.outlasts else held.rounds or (1 if held.until and not until else None),
        minutes=-(-held.rounds // ROUNDS_A_MINUTE) if held.outlasts and held.rounds else None,
        until=until,
        sustained_by=next((name for bearer, name in sustainers if bearer == character.id), None),
        is_their_own=held.source == character.id,
        fixed=structs.replace(fixed, numbers={}) if fixed and fixed.reads_a_foe and not is_gm else fixed,
    )


def thing_of(item: Item, *, is_gm: bool) -> Thing:
    thing = Thing(name=item.name, kind=item.kind, place=item.place, worn=bool(item.worn), traits=dict(item.traits))
    if is_gm:
        thing.traits, thing.hidden = item.true_traits, item.hidden
        thing.true_name, thing.gm_notes = item.true_name, item.gm_notes
    return thing
