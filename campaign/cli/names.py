"""Resolving the names that people type to the ids that the server takes."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from campaign.problems import Invalid, NotFound
from campaign.prose import listed
from events.entry import searchable
from events.seat import MAIN

if TYPE_CHECKING:
    from campaign.client import Client

Schema = dict[str, Any]
ByParty = dict[str | None, dict[str, str]]
"""Names by id, for each party. The key None is the current party, and also holds what all parties share."""

_OF_A_PARTY = ("character", "item", "goal", "complication")


def pick(typed: str, names: Mapping[str, str], kind: str) -> str:
    """The id that a typed name or id means. An exact name wins over one that differs in case or accents."""
    if typed in names:
        return typed
    if not (matches := _matches(typed, names)):
        raise NotFound(f"There is no {kind} called {typed!r}. Check the spelling, or use an id.")
    if len(matches) > 1:
        raise Invalid(f"More than one {kind} is called {typed!r}. Use an id: {listed(matches[:20], 'or')}.")
    return matches[0]


def _matches(typed: str, names: Mapping[str, str]) -> list[str]:
    exact, loosely = [id for id, name in names.items() if name == typed], _loosely(typed)
    return exact or [id for id, name in names.items() if loosely and loosely in map(_loosely, (name, id))]


def _loosely(name: str) -> str:
    return " ".join(searchable(name).split())


def options_of(schema: Schema) -> list[Schema]:
    """The shapes that a field may take, apart from null."""
    return [option for option in schema.get("anyOf", [schema]) if option.get("type") != "null"]


def _references(value: Any, schema: Schema, replace: Callable[[str, str], str]) -> Any:
    """Copy `value`, putting `replace(text, kind)` in place of each text that its schema marks with `x-ref`."""
    for option in options_of(schema):
        kind = option.get("x-ref", schema.get("x-ref"))
        if isinstance(value, str) and kind not in (None, "position"):
            return replace(value, kind)
        if isinstance(value, list) and "items" in option:
            return [_references(part, option["items"], replace) for part in value]
        if isinstance(value, dict) and "properties" in option:
            fields = option["properties"]
            return {name: _references(part, fields.get(name, {}), replace) for name, part in value.items()}
    return value


class Names:
    """Resolves the fields that a command's schema marks with `x-ref`. A game master's names reach every party."""

    def __init__(self, client: "Client") -> None:
        self._client = client
        self._known: dict[str, ByParty] = {}

    def id_of(self, typed: str, kind: str) -> str:
        return self._pick(typed, kind, self._parties_with(typed, kind))

    def id_or_as_typed(self, typed: str, kind: str) -> str:
        """The id that a name means, or the typed text itself if nothing matches."""
        return str(self.resolve(typed, {"x-ref": kind}))

    def resolve(self, value: Any, schema: Schema) -> Any:
        """Replace the names in `value` with ids.

        If several parties have a name, as two fights have a Goblin, the party of the other things named is preferred.
        """
        found: dict[tuple[str, str], list[str | None]] = {}

        def look_up(typed: str, kind: str) -> str:
            found[typed, kind] = self._parties_with(typed, kind)
            return typed

        def choose(typed: str, kind: str) -> str:
            parties = found[typed, kind]
            # The server has the last word: a command may take the id of something that this seat can't see.
            return self._pick(typed, kind, [id for id in parties if id in shared] or parties) if parties else typed

        _references(value, schema, look_up)
        placed = [set(parties) for (_, kind), parties in found.items() if parties and kind in _OF_A_PARTY]
        shared = set.intersection(*placed) if placed else set()
        return _references(value, schema, choose)

    def every(self, kind: str) -> dict[str, str]:
        """The names of everything of one kind, by id, across parties."""
        return {id: name for names in self._fetch(kind).values() for id, name in names.items()}

    def _parties_with(self, typed: str, kind: str) -> list[str | None]:
        # An id stays what it is. A name may have become another's, so it is looked up afresh.
        if not any(typed in names for names in self._known.get(kind, {}).values()):
            self._known[kind] = self._fetch(kind)
        known = self._known[kind].items()
        return [id for id, names in known if typed in names] or [id for id, names in known if _matches(typed, names)]

    def _pick(self, typed: str, kind: str, parties: list[str | None]) -> str:
        """The id that a name means in these parties. A match in the current party wins."""
        among = [None] if None in parties else parties
        return pick(typed, {id: name for party in among for id, name in self._known[kind][party].items()}, kind)

    def _fetch(self, kind: str) -> ByParty:
        client = self._client
        if kind == "seat":
            return {None: {seat.id: seat.name for seat in client.seats().seats}}
        if kind == "party":
            return {None: client.seats().you.parties or {MAIN: ""}}
        if kind == "creature":
            return {None: {creature.id: creature.name for creature in client.creatures()}}
        if kind == "encounter":
            return {None: {encounter["id"]: encounter["name"] for encounter in client.prepared_encounters()}}
        if kind == "page":
            return {None: {page.id: page.title for page in client.pages()}}
        here = client.state().state
        others = (id for id in here.get("parties", ()) if kind in _OF_A_PARTY and id != here["party"]["id"])
        return {None: _names(here, kind), **{id: _names(client.state(in_party=id).state, kind) for id in others}}


def _names(state: dict[str, Any], kind: str) -> dict[str, str]:
    return {id: each.get("name") or each.get("title") or each["text"] for id, each in state.get(f"{kind}s", {}).items()}
