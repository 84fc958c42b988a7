"""Requests and answers for importing and exporting compendium entries."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from campaign.wire.fields import Name
from campaign.wire.query import C, Query


class CompendiumFileQuery(Struct, omit_defaults=True):
    preview: bool = False
    encoding: Annotated[Name, Meta(description="Of the file, if it isn't detected rightly.")] | None = None


class ImportReport(Struct):
    """The names of entries, by what an import makes of them."""

    worded: Annotated[list[str], Meta(description="They were there, and gain only their wording.")] = []
    built: Annotated[list[str], Meta(description="They are new, with an action or an effect.")] = []
    as_text: Annotated[list[str], Meta(description="They are new, and the table settles what they do.")] = []
    whole: Annotated[list[str], Meta(description="They are in our own format, and replace any namesake.")] = []
    unchanged: Annotated[list[str], Meta(description="They were there, and the file has no wording for them.")] = []
    left_out: Annotated[list[str], Meta(description="They are neither spells nor gear.")] = []


class EntriesExportQuery(Query[list[Any]]):
    """A game master's own entries, whole, as a list that another campaign can import."""

    url = C + "/compendium.json"
    who = "gm"
