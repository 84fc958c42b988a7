"""`eventsourcing` on a SQLite file: its aggregate cache on, a snapshot every 100, and msgspec events."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from random import SystemRandom
from time import time
from typing import Any, ClassVar

import msgspec
from eventsourcing.application import Application
from eventsourcing.persistence import Mapper, StoredEvent
from msgspec import Struct

from benchmarks.workload import Command, Standing

NAME = "eventsourcing"
_dice = SystemRandom()


class Event(Struct):
    originator_id: str
    originator_version: int
    timestamp: float

    def fold(self, standing: Standing) -> None:
        """Rolls and notes change nothing."""


class Opened(Event):
    """The first event, and also a snapshot."""

    state: Standing

    @classmethod
    def take(cls, campaign: "Campaign") -> "Opened":
        return cls(campaign.id, campaign.version, time(), campaign.standing)


class Rolled(Event):
    character: str
    expression: str
    faces: list[int]
    total: int


class Noted(Event):
    text: str


class HealthChanged(Event):
    character: str
    amount: int

    def fold(self, standing: Standing) -> None:
        hero = standing.characters[self.character]
        hero.hp = max(0, min(hero.max_hp, hero.hp + self.amount))


class ItemMoved(Event):
    item: str
    owner: str
    place: str

    def fold(self, standing: Standing) -> None:
        gear = standing.items[self.item]
        gear.owner, gear.place = self.owner, self.place


class Campaign:
    Snapshot = Opened

    def __init__(self, opened: Opened) -> None:
        self.id, self.version, self.standing = opened.originator_id, opened.originator_version, opened.state
        self.pending: list[Event] = []

    def collect_events(self) -> list[Event]:
        events, self.pending = self.pending, []
        return events

    def play(self, command: Command) -> None:
        self.version += 1
        event = self._decide(command, (self.id, self.version, time()))
        event.fold(self.standing)
        self.pending.append(event)

    def _decide(self, command: Command, stamp: tuple[str, int, float]) -> Event:
        match command["type"]:
            case "roll":
                number, sides, bonus = _read_roll(command["expression"])
                faces = [_dice.randint(1, sides) for _ in range(number)]
                return Rolled(*stamp, command["character"], command["expression"], faces, sum(faces) + bonus)
            case "wound":
                return HealthChanged(*stamp, command["character"], -command["amount"])
            case "heal":
                return HealthChanged(*stamp, command["character"], command["amount"])
            case "move_item":
                gear = self.standing.items[command["item"]]
                owner, place = command.get("owner", gear.owner), command.get("place", gear.place)
                return ItemMoved(*stamp, command["item"], owner, place)
        return Noted(*stamp, command["text"])


@cache
def _read_roll(expression: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", expression)]


def _project(campaign: Any, events: Iterable[Any]) -> Any:
    events = iter(events)
    campaign = campaign or Campaign(next(events))
    standing, event = campaign.standing, None
    for event in events:
        event.fold(standing)
    if event:
        campaign.version = event.originator_version
    return campaign


class StructMapper(Mapper[str]):
    _decoders: ClassVar = {kind.__name__: msgspec.json.Decoder(kind).decode for kind in Event.__subclasses__()}

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        topic, state = type(domain_event).__name__, msgspec.json.encode(domain_event)
        return StoredEvent(domain_event.originator_id, domain_event.originator_version, topic, state)

    def to_domain_event(self, stored_event: StoredEvent) -> Any:
        return self._decoders[stored_event.topic](stored_event.state)


class Campaigns(Application[str]):
    def __init__(self, file: Path, *, cached: bool = True, snapshots: bool = True) -> None:
        super().__init__(
            {
                "PERSISTENCE_MODULE": "eventsourcing.sqlite",
                "SQLITE_DBNAME": str(file),
                "ORIGINATOR_ID_TYPE": "text",
                "MAPPER_TOPIC": f"{__name__}:StructMapper",
                "AGGREGATE_CACHE_MAXSIZE": "0" if cached else "",
                "AGGREGATE_CACHE_FASTFORWARD": "n",
                "DEEPCOPY_FROM_AGGREGATE_CACHE": "n",
                "IS_SNAPSHOTTING_ENABLED": "y" if snapshots else "n",
            }
        )

    snapshotting_intervals: ClassVar = {Campaign: 100}
    snapshotting_projectors: ClassVar = {Campaign: _project}

    def found(self, id: str, standing: Standing) -> None:
        self.save(Opened(id, 1, time(), standing))

    def get(self, id: str, version: int | None = None) -> Campaign:
        campaign: Campaign = self.repository.get(id, version=version, projector_func=_project)
        return campaign

    def play(self, id: str, *commands: Command) -> Campaign:
        """Nothing is on disk until the campaign is saved."""
        campaign = self.get(id)
        for command in commands:
            campaign.play(command)
        return campaign
