"""People type names, and the server takes ids."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from campaign.problems import Invalid, NotFound
from campaign.prose import listed
from events.entry import searchable

if TYPE_CHECKING:
    from campaign.client import Client

Schema = dict[str, Any]


def pick(typed: str, names: Mapping[str, str], kind: str) -> str:
    """The id that was meant. An exact name wins over one that differs in case or accents."""
    if typed in names:
        return typed
    matches = [id for id, name in names.items() if name == typed]
    loosely = _loosely(typed)
    matches = matches or [id for id, name in names.items() if loosely and loosely in map(_loosely, (name, id))]
    if not matches:
        raise NotFound(f"There is no {kind} called {typed!r}. Check the spelling, or use an id.")
    if len(matches) > 1:
        raise Invalid(f"More than one {kind} is called {typed!r}. Use an id: {listed(matches[:20], 'or')}.")
    return matches[0]


def _loosely(name: str) -> str:
    return " ".join(searchable(name).split())


def options_of(schema: Schema) -> list[Schema]:
    """The shapes that a field may take, apart from null."""
    return [option for option in schema.get("anyOf", [schema]) if option.get("type") != "null"]


class Names:
    """Resolves the fields that a command's schema marks with `x-ref`."""

    def __init__(self, client: "Client") -> None:
        self._client = client
        self._known: dict[str, dict[str, str]] = {}

    def id_of(self, typed: str, kind: str) -> str:
        # An id stays what it is. A name may have become another's, so it is looked up afresh.
        if typed not in self._known.get(kind, ()):
            self._known[kind] = self._fetch(kind)
        return pick(typed, self._known[kind], kind)

    def _fetch(self, kind: str) -> dict[str, str]:
        if kind == "seat":
            return {seat.id: seat.name for seat in self._client.seats().seats}
        if kind == "creature":
            return {creature.id: creature.name for creature in self._client.creatures()}
        if kind == "encounter":
            return {encounter["id"]: encounter["name"] for encounter in self._client.prepared_encounters()}
        if kind == "page":
            return {page.id: page.title for page in self._client.pages()}
        records = self._client.state().state.get(f"{kind}s", {})
        return {id: record.get("name") or record.get("title") or record["text"] for id, record in records.items()}

    def resolve(self, value: Any, schema: Schema) -> Any:
        for option in options_of(schema):
            kind = option.get("x-ref", schema.get("x-ref"))
            if isinstance(value, str) and kind not in (None, "position"):
                return self.id_or_as_typed(value, kind)
            if isinstance(value, list) and "items" in option:
                return [self.resolve(part, option["items"]) for part in value]
            if isinstance(value, dict) and "properties" in option:
                return {name: self.resolve(part, option["properties"].get(name, {})) for name, part in value.items()}
        return value

    def id_or_as_typed(self, typed: str, kind: str) -> str:
        try:
            return self.id_of(typed, kind)
        except NotFound:
            # The server has the last word: a command may take the id of something that this seat can't see.
            return typed
