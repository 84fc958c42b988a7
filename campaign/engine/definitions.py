"""Fields of the commands that define something by its name, and so would replace another of that name."""

from typing import Annotated

from msgspec import Meta

from campaign.problems import Refused
from campaign.wire.fields import Name
from events.wording import called

Replace = Annotated[bool, Meta(description="Without this, a name that is taken is refused."), called("Replace it")]
FormerName = Annotated[Name, Meta(description="The one that this changes, and renames.")] | None


def name_taken(what: str, name: str) -> Refused:
    return Refused(f"There is already {what} called {name}. Choose another name, or use `replace`.", field="replace")
