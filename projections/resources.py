"""Resources: whatever a character or the party counts.

What a game gives each member of the party is computed from the sheet, and never recorded. So undoing a level, a change
of game or a departure from the party leaves nothing to correct.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec.structs import replace

from events.character import CharacterReturned, SideChanged
from events.ids import id_for, is_secret, name_in
from events.marks import OnSheet, Public
from events.sheet import (
    AboutAResource,
    CoinsChanged,
    ResourceAwarded,
    ResourceCapped,
    ResourceChanged,
    ResourceMarked,
    ResourceRemoved,
    ResourceSet,
    ResourcesRefilled,
    ResourceUncapped,
)
from projections.character import Party
from projections.fold import fit, fold, loose_fit, premise, rests_on_nothing
from projections.records import shown
from projections.state import Character, Resource, State
from projections.views.marked import Json
from projections.views.sight import Sight, clearance

Holder = Character | Party


class Provision(NamedTuple):
    """What a game gives a sheet of one resource."""

    max: int | None
    track: bool = False
    min: int = 0
    start: int | None = None
    """The starting amount. A resource that has one keeps its amount when its maximum moves."""
    foes_too: bool = False

    @property
    def untouched(self) -> Resource:
        current = 0 if self.track else self.max or 0
        basis: Literal["kept", "game"] = "kept" if self.max is None else "game"
        return Resource(current if self.start is None else self.start, self.max, basis=basis, min=self.min)


PROVIDERS: list[Callable[[State | Sight, Character, bool], Mapping[str, Provision]]] = []
"""Functions that rule sets add, which return a character's provisions by the sheet's names for the resources.

The last argument says whether to treat the character as a member of the party.
"""


def provisions(source: State | Sight, holder: Holder) -> Mapping[str, Provision]:
    """What the game gives a holder of each resource. The party itself is given none."""
    if not isinstance(holder, Character):
        return {}
    return provided(source, holder, holder.party)


def provided(source: State | Sight, character: Character, as_a_member: bool) -> Mapping[str, Provision]:
    """What the game would give a character of each resource, as a member of the party or not."""
    for provide in PROVIDERS:
        if given := provide(source, character, as_a_member):
            return given
    return {}


@lru_cache(maxsize=4096)
def counted(written: Resource | None, provision: Provision | None) -> Resource | None:
    """A stored resource with the game's provision worked into it, or None if the sheet doesn't have it now."""
    if provision is None:
        return None if written is None or written.basis in ("game", "removed") else written
    resource = written or provision.untouched
    if resource.basis == "removed":
        return None
    if resource.track is None:
        resource = replace(resource, track=provision.track)
    if resource.min != provision.min:
        resource = replace(resource, min=provision.min, current=max(resource.current, provision.min))
    most = provision.max
    if resource.basis == "own" or (resource.basis == "kept" and most in (None, resource.max)):
        return resource
    if most is None or most == 0:
        return None if most == 0 else replace(resource, max=None, basis="kept")
    if resource.track or resource.max is None or provision.start is not None:
        return _capped(resource, most)
    return replace(resource, current=max(resource.min, resource.current + most - resource.max), max=most, cut_off=0)


def _capped(resource: Resource, most: int) -> Resource:
    whole = resource.current + resource.cut_off
    return replace(resource, current=min(whole, most), max=most, cut_off=max(0, whole - most))


def resources_of(source: State | Sight, holder: Holder) -> dict[str, Resource]:
    """A holder's resources by id, with the game's provisions worked into them."""
    written, given = holder.resources, provisions(source, holder)
    return {id: each for id in {**given, **written} if (each := counted(written.get(id), given.get(id)))}


def holder(state: State, character: str | None) -> Holder:
    """The record that holds resources: a character, or with None, the party."""
    return state.get(Party) if character is None else state.characters[character]


@clearance("clock", of=Party)
def _is_open(sight: Sight, id: str) -> bool:
    return not is_secret(id) and any(party and id in party.resources for party in sight.glimpses(Party, ""))


_WORDS = {
    "resources.*": "{}",
    "resources.*.current": "{}",
    "resources.*.max": "maximum {}",
    "resources.*.min": "minimum {}",
    "resources.*.track": "{} as a track",
    "resources.*.secret": "{} in secret",
    "resources.*.by_player": None,
}


@shown(Party, words=_WORDS)
def resources(sight: Sight, holder: Holder) -> Public[Json]:
    held = resources_of(sight, holder)
    return {name: _counter(id, held[id]) for name, id in sight.by_name(held).items()}


def _counter(id: str, resource: Resource) -> Json:
    counter: Json = {"current": resource.current}
    if resource.max is not None:
        counter["max"] = resource.max
    if resource.min:
        counter["min"] = resource.min
    if resource.track:
        counter["track"] = True
    if resource.is_a_players_track:
        counter["by_player"] = True
    if is_secret(id):
        counter["secret"] = True
    return counter


@shown(Character, spread=True, words=_WORDS)
def own_resources(sight: Sight, character: Character) -> OnSheet[Json]:
    return {"resources": resources(sight, character)}


def _editing(state: State, character: str | None) -> dict[str, Resource]:
    return (state.change(Party) if character is None else state.change(Character, character)).resources


def _id(state: State, event: AboutAResource) -> str:
    if event.in_secret is not None:
        return event.id
    written, secret = holder(state, event.character).resources, id_for(event.resource, secret=True)
    return secret if secret in written and event.resource not in written else event.resource


def _written(state: State, event: AboutAResource) -> Resource | None:
    written = holder(state, event.character).resources.get(_id(state, event))
    return None if written is None or written.basis == "removed" else written


def _provision(state: State, event: AboutAResource) -> Provision | None:
    return provisions(state, holder(state, event.character)).get(event.resource)


def _now(state: State, event: AboutAResource) -> Resource | None:
    """The event's resource as it now stands. A format 2 event may use one that only a faulty undo left on the sheet."""
    written = holder(state, event.character).resources.get(_id(state, event))
    return counted(written, _provision(state, event)) or (_written(state, event) if event.in_secret is None else None)


def _held(state: State, event: AboutAResource) -> Resource:
    resource = _now(state, event)
    assert resource, "Its fit sees to that."
    return resource


def _write(state: State, event: AboutAResource, resource: Resource) -> None:
    """Store the event's resource. `track` stays as it was stored, so that it goes on following the game."""
    written, id = _written(state, event), _id(state, event)
    unmarked = False if event.in_secret is None else None
    _editing(state, event.character)[id] = replace(resource, track=written.track if written else unmarked)


@fit(ResourcesRefilled)
def has_holder(state: State, event: AboutAResource | ResourcesRefilled) -> bool:
    return event.character is None or event.character in state.characters


@fit(ResourceCapped, ResourceChanged, ResourceRemoved, ResourceUncapped)
def exists(state: State, event: AboutAResource) -> bool:
    return has_holder(state, event) and _now(state, event) is not None


@fit(ResourceSet, ResourceAwarded)
def begins_or_exists(state: State, event: ResourceSet | ResourceAwarded) -> bool:
    may_begin = event.begins if isinstance(event, ResourceSet) else event.may_begin
    return has_holder(state, event) if may_begin else exists(state, event)


@premise(ResourceSet)
def takes_no_clocks_place(state: State, event: ResourceSet) -> bool:
    return not (event.begins and event.in_secret is not None and event.clock in state.get(Party).resources)


@fold(ResourceSet)
def set_resource(state: State, event: ResourceSet) -> None:
    if event.basis is None:
        held = _held(state, event)
        current = event.current if held.max is None else min(event.current, held.max)
        _write(state, event, replace(held, current=current, cut_off=0))
    else:
        held, basis = _written(state, event) or Resource(0), _basis(state, event)
        _write(state, event, replace(held, current=event.current, max=event.max, cut_off=0, basis=basis))


def _basis(state: State, event: ResourceSet | ResourceCapped) -> str:
    if event.basis != "unsaid":
        return event.basis or "kept"
    provision, written = _provision(state, event), _written(state, event)
    is_as_it_was = written and written.basis != "own" and written.max == event.max
    return "kept" if is_as_it_was or (provision and provision.max == event.max) else "own"


@fit(ResourceMarked)
def can_mark(state: State, event: ResourceMarked) -> bool:
    if event.formerly is None:
        return exists(state, event)
    return event.formerly in (clocks := state.get(Party).resources) and event.id not in clocks


@fold(ResourceMarked)
def mark(state: State, event: ResourceMarked) -> None:
    was = event.formerly or _id(state, event)
    id = was if event.secret is None else id_for(event.resource, secret=event.secret)
    resource = holder(state, event.character).resources.get(was) or _held(state, event)
    if event.track is not None:
        resource = replace(resource, track=event.track, is_a_players_track=event.track and event.by_player)
    written = _editing(state, event.character)
    if id != was:
        del written[was]
        resource = replace(resource, was_secret=True, is_a_players_track=False)
    written[id] = resource


@fold(ResourceCapped)
def cap(state: State, event: ResourceCapped) -> None:
    """Set a new maximum. Format 2 recorded that after its cause, so there the fold starts from the stored resource."""
    if event.basis is None:
        return
    held = (event.in_secret is None and _written(state, event)) or _held(state, event)
    capped = replace(_capped(held, event.max), basis=_basis(state, event))
    if event.basis == "kept" and not held.track and held.max is not None and capped.current < event.max > held.max:
        capped = replace(capped, current=min(event.max, capped.current + event.max - held.max), cut_off=0)
    _write(state, event, capped)


@fold(ResourceUncapped)
def uncap(state: State, event: ResourceUncapped) -> None:
    held = _held(state, event)
    uncapped = replace(held, current=held.current + held.cut_off, max=None, cut_off=0, basis="own")
    _write(state, event, replace(held, basis="kept") if event.to_the_games else uncapped)


def _adds_up(state: State, event: ResourceChanged) -> bool:
    if event.is_counted:
        return True
    held = _held(state, event)
    left = held.current + event.by
    return left >= held.min and (held.max is None or left <= held.max)


def _is_a_foes(state: State, event: ResourceChanged) -> bool:
    return event.character is not None and not state.characters[event.character].party


@premise(ResourceChanged)
def adds_up(state: State, event: ResourceChanged) -> bool:
    return _is_a_foes(state, event) or _adds_up(state, event)


@loose_fit(ResourceChanged)
def adds_up_for_a_foe(state: State, event: ResourceChanged) -> bool:
    """A reaction may carry a foe's change over, since refusing it would tell the table of that change."""
    return not _is_a_foes(state, event) or _adds_up(state, event)


@fold(ResourceChanged)
def change(state: State, event: ResourceChanged) -> None:
    if not event.is_counted:
        _add(state, event, _held(state, event))


rests_on_nothing(CoinsChanged)


@fold(ResourceAwarded)
def award(state: State, event: ResourceAwarded) -> None:
    if (held := _now(state, event)) is None:
        held = Resource(0, basis="own" if event.in_secret is None or _provision(state, event) else "kept")
    _add(state, event, held)


def _add(state: State, event: ResourceChanged | ResourceAwarded, held: Resource) -> None:
    current = max(held.min, held.current + event.by)
    _write(state, event, replace(held, current=current if held.max is None else min(current, held.max), cut_off=0))


@fold(ResourcesRefilled)
def refill(state: State, event: ResourcesRefilled) -> None:
    """Refill the stored resources, even one that the sheet lacks for now. One that was never stored is full already."""
    wanted, refilled = {name.casefold() for name in event.resources}, holder(state, event.character)
    given = provisions(state, refilled) if refilled.resources else {}
    for id, written in refilled.resources.items():
        if name_in(id).casefold() in wanted and (held := counted(written, given.get(id)) or written).max is not None:
            current = 0 if held.track else held.max or 0
            state.edit(refilled).resources[id] = replace(held, current=current, track=written.track)


@fold(ResourceRemoved)
def remove(state: State, event: ResourceRemoved) -> None:
    id, written = _id(state, event), _editing(state, event.character)
    if _provision(state, event):
        written[id] = Resource(0, basis="removed")
    else:
        del written[id]


@fold(SideChanged)
def lend_or_take_back(state: State, event: SideChanged) -> None:
    """Let a character who leaves the party keep the resources that the game gave them, as `lent`, until they rejoin."""
    character = state.change(Character, event.character)
    if event.party:
        lent = {id: each for id, each in character.resources.items() if each.basis == "lent"}
        for id, each in lent.items():
            is_earned = each.max is None and each.current > 0
            character.resources[id] = replace(each, basis="kept" if is_earned else "game")
        return
    for id, provision in provided(state, character, True).items():
        if not provision.foes_too and (held := counted(character.resources.get(id), provision)):
            is_the_games = held.basis == "game" or id not in character.resources
            character.resources[id] = replace(held, basis="lent") if is_the_games else held


@fold(CharacterReturned)
def tell_whose_each_maximum_is(state: State, event: CharacterReturned) -> None:
    character = state.characters[event.character]
    given = provisions(state, character)
    for id, written in character.resources.items() if event.is_basis_unsaid else ():
        if id not in given or given[id].max != written.max:
            character.resources[id] = replace(written, basis="own")
