"""Writing actions on a sheet."""

from typing import Annotated, Literal

from campaign.engine.command import Command, Telling, command
from campaign.engine.definitions import FormerName, Replace, name_to_define
from campaign.engine.scene import Scene
from campaign.problems import Invalid, NotFound
from campaign.rulesets.games.checking import check_action, require_no_prying
from campaign.rulesets.games.sheet import give_actions
from campaign.wire.fields import Name, OwnSheet, Text
from campaign.wire.validation import as_known
from events.games.game import Action, Count, Few, Formula, Results, Roll
from events.games.play import ActionClaimed, ActionRemoved
from events.wording import called
from projections.games.sheet import game_in, sheet_of


@command("define_action", label="Add an action", sent_by="player", offered=("character",))
class DefineAction(Command):
    """Put an action on a sheet, or replace the one of that `name`. It can be `like` one of the game's.

    The manual's page on games explains each field.
    """

    character: OwnSheet
    name: Name
    like: Name | None = None
    roll: Roll | None = None
    damage: Annotated[Few[Formula] | None, called("Damage, by type")] = None
    heals: Formula | None = None
    cost: Annotated[Few[Count] | None, called("Cost, by resource")] = None
    values: Few[Formula] | None = None
    results: Results = ()
    rolled_by: Annotated[Literal["actor", "target"] | None, called(actor="Whoever acts", target="The target")] = None
    with_advantage: Roll | None = None
    with_disadvantage: Roll | None = None
    while_down: bool = False
    text: Text | None = None
    former_name: FormerName = None
    replace: Replace = True

    def decide(self, scene: Scene) -> Telling:
        character, game = scene.own_sheet(self.character), game_in(scene.state)
        fields = {name: getattr(self, name, None) for name in Action.__struct_fields__}
        action = Action(**{name: value for name, value in fields.items() if value is not None})
        if action == Action():
            raise Invalid("Say what the action does, such as its `roll`, or what it is `like`.", field="roll")
        check_action(action, game)
        if not scene.actor.is_gm:
            require_no_prying(action, game)
        own = sheet_of(scene.state, character.id).actions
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
