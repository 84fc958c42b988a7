"""The bodies of creatures and prepared encounters, read from the entries that defined them."""

from collections.abc import Iterable
from functools import cache

from events.bestiary import CreaturesDefined, EncounterPrepared, Plan, Template
from events.catalog import E
from events.codec import DamagedLog
from events.store.log import Log
from projections.bestiary import Creature, PreparedEncounter


def templates(log: Log, creatures: Iterable[Creature]) -> list[Template]:
    """Read each creature's template from the entry that defined it."""

    @cache
    def defined_at(position: int) -> dict[str, Template]:
        return {each.id: each for each in _event_at(log, position, CreaturesDefined).templates}

    return [defined_at(creature.position)[creature.id] for creature in creatures]


def plan_of(log: Log, prepared: PreparedEncounter) -> Plan:
    """Read a prepared encounter's plan from the entry that prepared it."""
    return _event_at(log, prepared.position, EncounterPrepared).plan


def _event_at(log: Log, position: int, kind: type[E]) -> E:
    entry = log.entry(position)
    for event in entry.events() if entry else ():
        if isinstance(event, kind):
            return event
    raise DamagedLog(position, "it is missing")
