"""Marks that say what an event's fields are, from which `projections.views.audience` works out who sees them.

A field without a mark is the game master's alone, and so is an event without any.
"""

from enum import Enum, auto
from typing import Annotated, TypeVar


class Mark(Enum):
    SUBJECT = auto()
    SHEET_OF = auto()
    GEAR = auto()
    ENTRIES = auto()
    NAMED = auto()
    NAMED_ITEM = auto()
    PUBLIC = auto()
    ON_SHEET = auto()


T = TypeVar("T")

# These say what the event is about. Whoever can't see that gets none of the event.
Subject = Annotated[T, Mark.SUBJECT]  # characters
SheetOf = Annotated[T, Mark.SHEET_OF]  # characters whose numbers are the whole point
Gear = Annotated[T, Mark.GEAR]  # items
Entries = Annotated[T, Mark.ENTRIES]  # positions in the log

# These are left out one by one.
Named = Annotated[T, Mark.NAMED]  # other characters, unless they are hidden
NamedItem = Annotated[T, Mark.NAMED_ITEM]  # other items, unless they are out of sight
Public = Annotated[T, Mark.PUBLIC]  # for all who see the event
OnSheet = Annotated[T, Mark.ON_SHEET]  # for those who see the subject's numbers
