"""The public interface for writing a rule set. docs/rule-sets.md walks through it."""

from campaign.commands.character import CreateCharacter
from campaign.commands.gear import Traits
from campaign.commands.health import Rest
from campaign.commands.roll import throw
from campaign.commands.sheet import EditCharacter, Overrule
from campaign.commands.stacks import StackCommand
from campaign.commands.wounds import inflict
from campaign.engine.columns import Column, edits
from campaign.engine.command import Command, Telling, Told, command
from campaign.engine.contest import Contest
from campaign.engine.extensions import Extension, extends
from campaign.engine.rulesets import ItemKind, RuleSet
from campaign.engine.scene import Scene, living, standing
from campaign.engine.throws import RealDice, Throws
from campaign.problems import Forbidden, Invalid, NotFound, Refused
from campaign.wire.fields import Amount, CharacterId, Faces, ItemId, Name, Number, Positive, Text, among
from events.catalog import Event, event
from events.character import CharacterCreated
from events.health import Rested
from events.house import Settings, number, settings
from events.marks import Gear, Internal, Named, OnSheet, Public, Secret, SheetOf, Subject
from events.wording import called
from projections.fold import character_exists, character_lives, fit, fold, rests_on_nothing
from projections.records import Record, record, shown
from projections.state import Character, Item, State
from projections.views.audience import Audience
from projections.views.sight import Sight

__all__ = [
    "Amount",
    "Audience",
    "Character",
    "CharacterCreated",
    "CharacterId",
    "Column",
    "Command",
    "Contest",
    "CreateCharacter",
    "EditCharacter",
    "Event",
    "Extension",
    "Faces",
    "Forbidden",
    "Gear",
    "Internal",
    "Invalid",
    "Item",
    "ItemId",
    "ItemKind",
    "Name",
    "Named",
    "NotFound",
    "Number",
    "OnSheet",
    "Overrule",
    "Positive",
    "Public",
    "RealDice",
    "Record",
    "Refused",
    "Rest",
    "Rested",
    "RuleSet",
    "Scene",
    "Secret",
    "Settings",
    "SheetOf",
    "Sight",
    "StackCommand",
    "State",
    "Subject",
    "Telling",
    "Text",
    "Throws",
    "Told",
    "Traits",
    "among",
    "called",
    "character_exists",
    "character_lives",
    "command",
    "edits",
    "event",
    "extends",
    "fit",
    "fold",
    "inflict",
    "living",
    "number",
    "record",
    "rests_on_nothing",
    "settings",
    "shown",
    "standing",
    "throw",
]
