"""The seeded commands that every contender plays, and the state that each must end in."""

from collections.abc import Mapping
from random import Random
from typing import Any

from msgspec import Struct

Command = dict[str, Any]

PARTY = 6
_ITEMS = 60
_HIT_POINTS = 40
_ROLLS = ("1d20+5", "2d6+3", "3d6+0", "1d100+0", "2d10+1", "4d6+2")
_LABELS = ("to spot the ambush", "to climb the wall", "to haggle with the ferryman", "to keep watch till dawn")
_PROSE = (
    "the party follows a salt road north past ruined towers while rain hides tracks of orc riders "
    "and an old ferryman asks silver for news about their missing caravan near black water"
)


class Hero(Struct):
    name: str
    hp: int
    max_hp: int


class Gear(Struct):
    name: str
    owner: str
    place: str


class Standing(Struct):
    """The part of the state that all contenders keep."""

    characters: dict[str, Hero]
    items: dict[str, Gear]

    @classmethod
    def shown_in(cls, state: Mapping[str, Any]) -> "Standing":
        """Read it from a game master's view of one of our campaigns."""
        sheets, items = state["characters"].items(), state["items"].items()
        return cls(
            {id: Hero(sheet["name"], sheet["hp"]["current"], sheet["hp"]["max"]) for id, sheet in sheets},
            {id: Gear(item["name"], item["owner"], item["place"]) for id, item in items},
        )


class WrongResult(Exception):
    """A contender did not do the work, so its time means nothing."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise WrongResult(complaint)


class Workload:
    """40% rolls, 30% wounds and heals, 20% item moves and 10% notes. `standing` follows what has been dealt."""

    def __init__(self, seed: int = 1, characters: int = PARTY) -> None:
        self._random = Random(seed)
        self._heroes = [f"hero-{number}" for number in range(characters)]
        self._items = [f"item-{number}" for number in range(_ITEMS)]
        self.standing = Standing(
            {id: Hero(id.title(), _HIT_POINTS, _HIT_POINTS) for id in self._heroes},
            {id: Gear(id.title(), self._heroes[number % PARTY], "carried") for number, id in enumerate(self._items)},
        )

    def opening(self) -> list[Command]:
        """What brings a new campaign to the first standing. Those past the party's six are foes in plain sight."""
        characters = [
            {"type": "create_character", "id": id, "name": hero.name, "hp": hero.hp, "party": number < PARTY}
            for number, (id, hero) in enumerate(self.standing.characters.items())
        ]
        items = [
            {"type": "add_item", "id": id, "name": gear.name, "owner": gear.owner, "kind": "gear"}
            for id, gear in self.standing.items.items()
        ]
        return [*(character | {"hidden": False} for character in characters), *items]

    def deal(self, count: int) -> list[Command]:
        kinds = (self._roll, self._wound, self._heal, self._move, self._note)
        return [kind() for kind in self._random.choices(kinds, (40, 15, 15, 20, 10), k=count)]

    def check(self, contender: str, standing: Standing) -> None:
        require(standing == self.standing, f"{contender} ended in the wrong state.")

    def _roll(self) -> Command:
        expression = f"{self._random.choice(_ROLLS)} {self._random.choice(_LABELS)}"
        return {"type": "roll", "character": self._random.choice(self._heroes), "expression": expression}

    def _wound(self) -> Command:
        id, amount = self._random.choice(self._heroes), self._random.randint(1, 8)
        hero = self.standing.characters[id]
        hero.hp = max(0, hero.hp - amount)
        return {"type": "wound", "character": id, "amount": amount}

    def _heal(self) -> Command:
        id, amount = self._random.choice(self._heroes), self._random.randint(1, 8)
        hero = self.standing.characters[id]
        hero.hp = min(hero.max_hp, hero.hp + amount)
        return {"type": "heal", "character": id, "amount": amount}

    def _move(self) -> Command:
        id = self._random.choice(self._items)
        gear = self.standing.items[id]
        if self._random.random() < 0.5:
            gear.place = "loosed" if gear.place == "carried" else "carried"
            return {"type": "move_item", "item": id, "place": gear.place}
        gear.owner = self._random.choice([hero for hero in self._heroes[:PARTY] if hero != gear.owner])
        return {"type": "move_item", "item": id, "owner": gear.owner}

    def _note(self) -> Command:
        words = self._random.choices(_PROSE.split(), k=self._random.randint(20, 60))
        return {"type": "note", "text": " ".join(words).capitalize() + "."}
