"""Fields of the commands that define something by its name, and so would replace another of that name."""

from collections.abc import Collection
from typing import Annotated

from msgspec import Meta

from campaign.problems import Refused
from campaign.wire.fields import Name
from campaign.wire.names import as_known, one_of
from events.wording import called

Replace = Annotated[bool, Meta(description="Without this, a name that is taken is refused."), called("Replace it")]
FormerName = Annotated[Name, Meta(description="The one that this changes, and renames.")] | None


def name_taken(what: str, name: str) -> Refused:
    return Refused(f"There is already {what} called {name}. Choose another name, or use `replace`.", field="replace")


def name_to_define(
    typed: str, known: Collection[str], what: str, former: str | None, replace: bool
) -> tuple[str, str | None]:
    """Return the name to record and the former name to remove, if any. Refuse a taken name without `replace`."""
    former = former and one_of(former, known, "former_name")
    others = [each for each in known if each != former]
    if (name := as_known(typed, others)) in others and not replace:
        raise name_taken(what, name)
    return name, None if former == name else former
