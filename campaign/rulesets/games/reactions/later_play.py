"""Putting what has happened since an action back on top of its new try, so that a reaction comes in its own time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain

from campaign.rulesets.kit import (
    Event,
    Scene,
    SheetEdited,
    State,
    ValuesOverruled,
)
from campaign.rulesets.kit.common import (
    Healed,
    ResourceChanged,
    ResourceSet,
    ResourcesRefilled,
    TempHpGranted,
    Winded,
    Wounded,
    resources_of,
    room_in,
)
from campaign.rulesets.kit.past import (
    Entry,
    ReliedOn,
    fold_if_it_fits,
)
from events.games.reactions import HealthCarriedOn
from projections.games.reactions import health_of

_OF_RESOURCES = (ResourceChanged, ResourceSet, ResourcesRefilled)
_OF_HEALTH = (Wounded, Healed, TempHpGranted, Winded, ValuesOverruled, SheetEdited)


def carry_health_on(scene: Scene, then: State, first: int, struck: int) -> None:
    """Fold the changes to health since the first try again, after the new try, and record any difference.

    Healing in between may have been cut short by a maximum, or a wound by there being no hit points left.
    """
    concerned = {event.character for event in scene.events if isinstance(event, _OF_HEALTH)}

    def of_their_health(events: Sequence[Event]) -> list[Event]:
        return [event for event in events if isinstance(event, _OF_HEALTH) and event.character in concerned]

    later = scene.past.since(first)
    between = {
        it.position: events for it in later if it.position != struck and (events := of_their_health(it.events()))
    }
    if not between:
        return
    for event in chain(of_their_health(scene.events), *between.values()):
        fold_if_it_fits(then, event)
    healths = ((id, health_of(scene.state.characters[id]), health_of(then.characters[id])) for id in sorted(concerned))
    if carried := [HealthCarriedOn(character=id, was=was, now=now) for id, was, now in healths if was != now]:
        for event in (*carried, ReliedOn(positions=tuple(between))):
            scene.record(event)


def _foes_paying(state: State, events: Sequence[Event]) -> set[str]:
    whose = {event.character for event in events if isinstance(event, ResourceChanged)}
    return {id for id in whose if id and id in state.characters and not state.characters[id].party}


def _of_their_resources(events: Sequence[Event], foes: set[str]) -> list[Event]:
    return [event for event in events if isinstance(event, _OF_RESOURCES) and event.character in foes]


def changes_to_resources(scene: Scene, a_try: Sequence[Event], first: int, struck: int) -> dict[int, list[Event]]:
    """Return the later changes to the resources of each foe whose resources a try changed, by position."""
    foes = _foes_paying(scene.state, a_try)
    later = (each for each in scene.past.since(first) if each.position != struck) if foes else ()
    return {it.position: events for it in later if (events := _of_their_resources(it.events(), foes))}


def _lacking(scene: Scene, then: State, a_try: Sequence[Event]) -> Iterator[ResourceChanged]:
    """Yield the changes that put back as it was each of a foe's resources that could no longer pay for a try."""
    prices, foes = Counter[tuple[str, str, bool]](), _foes_paying(scene.state, a_try) & then.characters.keys()
    for event in a_try:
        if isinstance(event, ResourceChanged) and event.character and event.character in foes:
            prices[event.character, event.resource, event.by > 0] += event.by
    for (id, name, _), by in prices.items():
        was, now = (resources_of(state, state.characters[id]).get(name) for state in (then, scene.state))
        if was and now and (now.current + by < now.min or room_in(now, by) < by) and was.current != now.current:
            yield ResourceChanged(character=id, resource=name, by=was.current - now.current)


@contextmanager
def paying_as_then(scene: Scene, then: State, first: int, struck: Entry) -> Iterator[None]:
    """Let foes pay for a new try as they did for the first, and then fold the later changes to their resources again.

    The game master may have given an action's price back in between, and the foe may have spent that anew.
    """
    lent: list[Event] = list(dict.fromkeys(_lacking(scene, then, struck.events())))
    for event in lent:
        scene.record(event)
    start = len(scene.events)
    yield
    new_try = scene.events[start:]
    foes, between = (
        _foes_paying(scene.state, scene.events),
        changes_to_resources(scene, scene.events, first, struck.position),
    )
    if not (between or lent):
        return
    for event in chain(_of_their_resources(new_try, foes), *between.values()):
        fold_if_it_fits(then, event)
    carried: list[Event] = []
    for id in sorted(foes & then.characters.keys()):
        due, held = resources_of(then, then.characters[id]), resources_of(scene.state, scene.state.characters[id])
        differences = ((name, due[name].current - now.current) for name, now in held.items() if name in due)
        carried += [ResourceChanged(character=id, resource=name, by=by) for name, by in differences if by]
    for event in (*carried, ReliedOn(positions=tuple(between))) if carried or lent else ():
        scene.record(event)
