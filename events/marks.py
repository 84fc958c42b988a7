"""Marks that say who may see each field of an event or a record.

An event's field without a mark is the game master's alone, and so is an event with no marks. A record's field without a
mark is an error.
"""

from typing import Annotated, Any, TypeVar

from msgspec import Struct

T = TypeVar("T")


class Mark(Struct, frozen=True):
    """The rule for who may see a field. Fields are annotated with the aliases below."""

    clearance: str | None = None
    """The clearance that an audience needs for each id in the field. `projections.views.sight` declares these."""
    is_subject: bool = False
    """Whether the field names the event's subject. An audience that knows of none of its ids isn't shown the event."""
    about_subject: str | None = None
    """The clearance that an audience needs for the event's subject, to see this field."""
    is_gate: bool = False
    """Whether knowing none of the field's ids hides the whole event, whatever its subject. It may mark a property."""
    is_name: bool = False
    is_secret: bool = False
    is_internal: bool = False


# These say what the event is about.
Subject = Annotated[T, Mark("character", is_subject=True)]
SheetOf = Annotated[T, Mark("sheet", is_subject=True)]  # characters whose numbers are the whole point
Gear = Annotated[T, Mark("item", is_subject=True)]
Entries = Annotated[T, Mark("entry", is_subject=True)]  # positions in the log

# These say what else an audience must know of, to be shown the event at all.
OfAnyone = Annotated[T, Mark("character", is_gate=True)]
OfCondition = Annotated[T, Mark("condition", is_gate=True)]
OfClock = Annotated[T, Mark("clock", is_gate=True)]  # any of the party's resources
OfReward = Annotated[T, Mark("reward", is_gate=True)]
OfComingEvent = Annotated[T, Mark("coming event", is_gate=True)]
OfPage = Annotated[T, Mark("page", is_gate=True)]

# These hide a single field, or single ids in it, and not the whole event.
Named = Annotated[T, Mark("character")]  # other characters, unless they are hidden
NamedSheet = Annotated[T, Mark("sheet")]  # other characters, unless their numbers are out of sight
NamedItem = Annotated[T, Mark("item")]  # other items, unless they are out of sight
NamedPage = Annotated[T, Mark("page")]  # pages, unless some of the audience can't read them
Public = Annotated[T, Mark()]  # for all who see the event
OnSheet = Annotated[T, Mark(about_subject="sheet")]  # for those who see the subject's numbers
SubjectName = Annotated[T, Mark(is_name=True)]  # as the entry's sentence has it, so it follows an undone rename
Secret = Annotated[T, Mark(is_secret=True)]  # for game masters
Internal = Annotated[T, Mark(is_internal=True)]  # only a fold reads it


def mark_of(hint: Any) -> Mark | None:
    return next((each for each in getattr(hint, "__metadata__", ()) if isinstance(each, Mark)), None)
