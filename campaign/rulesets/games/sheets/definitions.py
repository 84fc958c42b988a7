"""The commands that define actions and effects on a sheet, and effects on gear."""

from collections.abc import Iterator, Mapping
from typing import Annotated

from msgspec import Meta, structs

from campaign.rulesets.games.sheets.extensions import give_actions
from campaign.rulesets.games.validation.checks import check_actions, check_effect
from campaign.rulesets.games.validation.formula_limits import require_no_prying, require_no_prying_effect
from campaign.rulesets.kit import (
    Added,
    ByName,
    Character,
    Command,
    CreateCharacter,
    FormerName,
    Invalid,
    Name,
    NotFound,
    OwnSheet,
    Refused,
    Replace,
    Scene,
    Telling,
    Traits,
    as_known,
    called,
    command,
    extends,
    gm_only,
    name_to_define,
    require_room,
)
from events.games.effects import EffectDefined, EffectKind, EffectRemoved
from events.games.game import Action, Effect, Few
from events.games.play import ActionClaimed, ActionRemoved
from projections.games.effects import conditions_of, effects_record
from projections.games.sheet import game_in, sheet_of

_CALLED = {
    "damage": called("Damage, by type"),
    "cost": called("Cost, by resource"),
    "dice": called("Named dice"),
    "level": called("Lowest level"),
    "marks": called("Marks, by track"),
    "drains": called("Heals its user by the damage"),
    "for_each_target": called("Damage is thrown for each target"),
    "only_self": called("Only for oneself"),
    "minutes": called("Minutes that it is sustained"),
    "takes": called("Actions that it is made of"),
    "reaction": called(
        targeted="To what is aimed at them", acting="To their own actions", rolling="To their own rolls"
    ),
    "answers": called("Only to actions tagged"),
    "after": called("Only after the results"),
    "requires": called("Requires, by what it is called"),
    "assumes": called("Values that a target is taken to have"),
    "template": called("Only for effects and other actions to use"),
}


@command("define_action", label="Add an action", sent_by="player", offered=("character",))
class DefineAction(Command):
    """Put an action on a sheet, or replace the one of that `name`. It can be `like` one of the game's.

    The manual's page on games explains each field.
    """

    character: OwnSheet
    name: Name
    former_name: FormerName = None
    replace: Replace = True

    @classmethod
    def added_fields(cls) -> Iterator[tuple[str, Added]]:
        """Add a field for every key of an action, so that a form can write whatever a game's file can."""
        for field in structs.fields(Action):
            is_a_table = field.default_factory is dict
            kind = field.type | None if is_a_table else field.type
            labelled = Annotated[kind, _CALLED[field.name]] if field.name in _CALLED else kind
            yield field.name, Added(labelled, None if is_a_table else field.default)
        yield from super().added_fields()

    def decide(self, scene: Scene) -> Telling:
        character, game = scene.own_sheet(self.character), game_in(scene.state)
        fields = {name: getattr(self, name) for name in Action.__struct_fields__}
        action = Action(**{name: value for name, value in fields.items() if value is not None})
        if action == Action():
            raise Invalid("Say what the action does, such as its `roll`, or what it is `like`.", field="roll")
        own = sheet_of(scene.state, character.id).actions
        staying = {name: each for name, each in own.items() if name != as_known(self.former_name or "", own)}
        check_actions({as_known(self.name, own): action}, game, staying)
        if not scene.actor.is_gm:
            require_no_prying(self.name, action, game, own)
        name, renamed = name_to_define(self.name, own, "an action", self.former_name, self.replace)
        if renamed:
            scene.record(ActionRemoved(character=character.id, action=renamed))
        if self.former_name or not self.replace:
            scene.record(ActionClaimed(character=character.id, action=name, is_new=name not in own))
        give_actions(scene, character, {name: action})
        return lambda to: f"{to.who(character)} can now use {name}."


@command("remove_action", sent_by="player")
class RemoveAction(Command):
    """Take one of its own actions off a sheet."""

    character: OwnSheet
    action: Name

    def decide(self, scene: Scene) -> Telling:
        character = scene.own_sheet(self.character)
        actions = sheet_of(scene.state, character.id).actions
        if (name := as_known(self.action, actions)) not in actions:
            raise NotFound(f"{character.name} has no action of their own called {name}.", field="action")
        scene.record(ActionRemoved(character=character.id, action=name))
        return lambda to: f"{to.who(character)} can no longer use {name}."


def _defined(scene: Scene, character: Character, kind: EffectKind) -> Mapping[str, object]:
    held = effects_record(scene.state, character.id)
    return held.features if kind == "feature" else held.own_conditions


def _define(scene: Scene, character: Character, name: str, kind: EffectKind, effect: Effect, place: str) -> None:
    if not scene.is_from_storage:
        check_effect(effect, game_in(scene.state), place, sheet_of(scene.state, character.id).actions)
    if not scene.actor.is_gm:
        require_no_prying_effect(effect)
    by_player = not scene.actor.is_gm
    scene.record(EffectDefined(character=character.id, name=name, kind=kind, effect=effect, by_player=by_player))
    require_room(len(_defined(scene, character, kind)), f"{kind}s defined on a sheet")


@command("define_effect", label="Add a feature or a condition", sent_by="player")
class DefineEffect(Command):
    """Put an `effect` on a sheet, or replace the one of that `name`. The manual's page on effects explains its keys.

    A `feature` counts from now on. A `condition` counts for whoever is given it, by hand or by the sheet's actions.
    """

    character: OwnSheet
    name: Name
    kind: EffectKind = "feature"
    effect: Effect
    former_name: FormerName = None
    replace: Replace = True

    def decide(self, scene: Scene) -> Telling:
        character, typed = scene.own_sheet(self.character), self.name.lower() if self.kind == "condition" else self.name
        games = conditions_of(game_in(scene.state))
        if self.kind == "condition" and as_known(typed, games) in games:
            raise Refused(f"The game has a condition called {typed}. Choose another name.", field="name")
        own = _defined(scene, character, self.kind)
        name, renamed = name_to_define(typed, own, f"a {self.kind}", self.former_name, self.replace)
        if renamed:
            scene.record(EffectRemoved(character=character.id, name=renamed, kind=self.kind))
        _define(scene, character, name, self.kind, self.effect, "effect.")
        does = f"now has {name}" if self.kind == "feature" else f"has a condition of their own: {name}"
        return lambda to: f"{to.who(character)} {does}."


@command("remove_effect", label="Remove a feature or a condition", sent_by="player")
class RemoveEffect(Command):
    """Take a feature off a sheet, or the definition of one of its own conditions."""

    character: OwnSheet
    name: Name
    kind: EffectKind = "feature"

    def decide(self, scene: Scene) -> Telling:
        character = scene.own_sheet(self.character)
        own = _defined(scene, character, self.kind)
        if (name := as_known(self.name, own)) not in own:
            raise NotFound(f"{character.name} has no {self.kind} of their own called {name}.", field="name")
        scene.record(EffectRemoved(character=character.id, name=name, kind=self.kind))
        return lambda to: f"{to.who(character)} no longer has the {self.kind} {name}."


@extends(CreateCharacter)
class Features(CreateCharacter.Hooks):
    features: ByName[Effect] | None = None
    own_conditions: Annotated[ByName[Effect] | None, called("Conditions of their own")] = None

    def after_create(self, scene: Scene, character: Character) -> None:
        for name, effect in (self.features or {}).items():
            _define(scene, character, name, "feature", effect, f"features.{name}.")
        for name, effect in (self.own_conditions or {}).items():
            _define(scene, character, name.lower(), "condition", effect, f"own_conditions.{name}.")


@extends(Traits)
class MagicGear(Traits.Hooks):
    effect: Annotated[Effect | None, called("Effect while worn"), gm_only("add magic gear")] = None
    actions: Annotated[Few[Action] | None, called("Actions while worn")] = None
    slot: Annotated[Name, Meta(description="Gear from a compendium arrives worn unless its slot is taken.")] | None = (
        None
    )

    def check_traits(self, scene: Scene, kind: str) -> None:
        if self.effect and not scene.is_from_storage:
            check_effect(self.effect, game_in(scene.state), "effect.")
        if self.actions:
            check_actions(self.actions, game_in(scene.state), {}, "actions.")
