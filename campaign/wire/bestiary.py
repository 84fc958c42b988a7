"""Requests and answers about creatures and prepared encounters."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from campaign.wire.fields import Name


class BestiaryQuery(Struct, omit_defaults=True):
    search: Annotated[str, Meta(max_length=200, description="Words in a name or a type.")] = ""
    limit: Annotated[int, Meta(ge=1, le=10_000)] = 1000


class ListedCreature(Struct, omit_defaults=True):
    id: str
    name: str
    about: str = ""


class Creatures(Struct):
    """`count` is how many match, however few are listed."""

    creatures: list[ListedCreature]
    count: int


class BestiaryFileQuery(Struct, omit_defaults=True):
    encoding: Annotated[Name, Meta(description="Of a CSV file, if it isn't detected rightly.")] | None = None


class PreparedEncounters(Struct):
    """Each as the fields of `prepare_encounter`, and `creatures` with the names of those that it has."""

    encounters: list[dict[str, Any]]
