"""Requests and answers about creatures and prepared encounters."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from campaign.wire.fields import Name
from campaign.wire.query import C, Query


class _CreatureSearch(Struct, omit_defaults=True):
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


class BestiaryQuery(_CreatureSearch, Query[Creatures]):
    """The creatures that match a `search`, by name."""

    url = C + "/bestiary"
    who = "gm"


class BestiaryFileQuery(Struct, omit_defaults=True):
    encoding: Annotated[Name, Meta(description="Of a CSV file, if it isn't detected rightly.")] | None = None


class PreparedEncounters(Struct):
    """Each as the fields of `prepare_encounter`, and `creatures` with the names of those that it has."""

    encounters: list[dict[str, Any]]


class EncountersQuery(Query[PreparedEncounters]):
    """The encounters that are prepared, oldest first."""

    url = C + "/encounters"
    who = "gm"


class BestiaryExportQuery(_CreatureSearch, Query[list[dict[str, Any]]]):
    """The creatures that match, whole, as a list that another campaign can import."""

    url = C + "/bestiary.json"
    who = "gm"


class CreatureQuery(Query[dict[str, Any]]):
    """One creature, as the fields of `define_creature`."""

    url = C + "/bestiary/{creature:path}"
    who = "gm"
    creature: str
