"""The public interface for writing a rule set. docs/rule-sets.md walks through it.

What most rule sets need is here, and the modules beside it hold the rest. The rest of the server is private.
"""

from campaign import limits
from campaign.commands.awards import Award
from campaign.commands.character import CreateCharacter, Retire
from campaign.commands.conditions import afflict
from campaign.commands.correction import OverruleResult, Retarget
from campaign.commands.gear import NewItem, Traits, whose
from campaign.commands.health import Healing, Rest, heal
from campaign.commands.house import SetHouseRules
from campaign.commands.pictures import PictureId
from campaign.commands.resources import Gain
from campaign.commands.roll import named_values, throw
from campaign.commands.sheet import EditCharacter, Overrule, SetValues, require_at_most
from campaign.commands.stacks import StackCommand
from campaign.commands.wounds import inflict
from campaign.dice import Pool
from campaign.engine.columns import Column, Family, edits, sets
from campaign.engine.command import Command, Telling, Told, command, parse_command
from campaign.engine.contest import Contest, Forced, ForcedDamage, Modifiers, opponent
from campaign.engine.definitions import FormerName, Replace, name_to_define
from campaign.engine.extensions import Added, Changes, Extension, extends
from campaign.engine.rulesets import CharacterFiles, ItemKind, RuleSet, Shipped
from campaign.engine.scene import Scene, find, living, require_room, standing
from campaign.engine.throws import RealDice, Throws
from campaign.problems import Forbidden, Invalid, NotFound, Problem, Refused
from campaign.prose import amount_of, counted, labelled, listed, sentence, sentences, tallied, working
from campaign.rosters import cells
from campaign.wire.fields import (
    Amount,
    ByName,
    CharacterId,
    Distinct,
    Expression,
    Faces,
    ItemId,
    Living,
    Name,
    NewId,
    Number,
    Opponent,
    OwnLiving,
    OwnSheet,
    OwnStanding,
    Positive,
    ProposalId,
    Reach,
    Several,
    Share,
    Text,
    among,
    gm_only,
)
from campaign.wire.names import as_known, one_of, plain, suggestion
from campaign.wire.query import C, Query
from campaign.wire.validation import about_field
from events.catalog import Event, event
from events.character import CharacterCreated
from events.entry import searchable
from events.health import Rested
from events.house import Settings, number, settings
from events.marks import Gear, Internal, Named, OnSheet, Public, Secret, SheetOf, Subject
from events.sheet import SheetEdited, ValuesOverruled, ValuesSet
from events.wording import called
from projections.fold import character_exists, character_lives, fit, fold, item_exists, rests_on_nothing
from projections.records import Record, record, shown
from projections.state import Character, Item, State
from projections.views.audience import Audience
from projections.views.marked import Json
from projections.views.sight import Sight, is_seen, is_sheet_seen
from projections.views.state import show_part

AnyLiving = Living
"""Anyone alive whom the seat sees, and not only its own."""

__all__ = [  # noqa: RUF022
    # The rule set and its settings
    "RuleSet", "ItemKind", "Shipped", "CharacterFiles", "Settings", "settings", "number", "limits",
    # Events, and the marks that say who sees a field
    "Event", "event", "Subject", "SheetOf", "Gear", "Public", "OnSheet", "Named", "Secret", "Internal",
    # Records and folds
    "Record", "record", "shown", "fold", "fit", "rests_on_nothing", "character_exists", "character_lives",
    "item_exists",
    # The state, and who sees what of it
    "State", "Character", "Item", "Json", "Sight", "is_seen", "is_sheet_seen", "show_part",
    # Commands
    "Command", "command", "parse_command", "Scene", "Contest", "StackCommand",
    # Fields that name a character or an item
    "CharacterId", "OwnLiving", "OwnStanding", "OwnSheet", "Opponent", "AnyLiving", "among", "ItemId",
    # Other fields
    "Name", "Text", "Number", "Amount", "Positive", "Reach", "Share", "Expression", "Faces", "Several", "Distinct",
    "ByName", "Modifiers", "called", "gm_only", "Forced", "ForcedDamage", "NewId", "PictureId", "ProposalId", "Added",
    # Refusing
    "Problem", "Invalid", "Forbidden", "NotFound", "Refused", "living", "standing", "require_room", "opponent",
    "require_at_most", "about_field", "find",
    # Names as people type them, and defining something by name
    "as_known", "plain", "one_of", "suggestion", "name_to_define", "FormerName", "Replace", "searchable",
    # Rolling, and what follows
    "throw", "named_values", "Throws", "RealDice", "Pool", "inflict", "heal", "Healing", "afflict",
    # Telling
    "Telling", "Told", "Audience", "sentence", "sentences", "working", "listed", "tallied", "counted", "labelled",
    "whose", "amount_of",
    # Extending a common command
    "extends", "Extension", "Changes", "CreateCharacter", "Retire", "CharacterCreated", "EditCharacter", "SetValues",
    "Overrule", "SheetEdited", "ValuesSet", "ValuesOverruled", "Rest", "Rested", "Gain", "Award", "NewItem", "Traits",
    "SetHouseRules", "OverruleResult", "Retarget",
    # Reads
    "Query", "C",
    # Columns of a roster
    "Column", "Family", "edits", "sets", "cells",
]  # fmt: skip
