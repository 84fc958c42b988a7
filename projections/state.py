"""What is true now. It holds no history, so its size doesn't grow with the log."""

from typing import Any, Literal

from msgspec import field

from events.campaign import RuleSet
from events.house import House
from events.item import Place
from projections.journal import Journaled, Record


class Campaign(Record, kw_only=True):
    shelf = "campaign"
    name: str = ""
    rules: RuleSet = "era"
    house: House = field(default_factory=House)


class Session(Record, kw_only=True):
    shelf = "session"
    number: int
    title: str | None = None
    open: bool


class Character(Record, kw_only=True):
    shelf = "characters"
    name: str
    order: int
    party: bool = False
    hidden: bool = False
    fate: Literal["dead", "at_rest"] | None = None
    hp: int
    max_hp: int
    stamina: int = 0
    max_stamina: int = 0
    pain_threshold: int | None = None
    fatigue: int = 0
    magic_user: bool = False
    armor: str = "none"
    attributes: dict[str, int] = {}
    levels: dict[str, int] = {}
    gm_notes: str | None = None

    @property
    def status(self) -> str:
        return self.fate or ("alive" if self.hp else "down")


class Qort(Record, kw_only=True):
    """One character's mana, under the character's id."""

    shelf = "qort"
    total: int = 0
    spent: int = 0
    bound_in: dict[str, int] = {}
    recovery: int | None = None
    progression: int = 1

    @property
    def bound(self) -> int:
        return sum(self.bound_in.values())

    @property
    def available(self) -> int:
        return max(0, self.total - self.bound - self.spent)


class Enchantment(Record, kw_only=True):
    """The spell on one arrow, under the arrow's id."""

    shelf = "enchantments"
    spell: str
    source: str
    points: int
    recall_cost: int
    past_obstacles: bool = False
    phrase: str


class Item(Record, kw_only=True):
    shelf = "items"
    name: str
    kind: str
    owner: str
    place: Place = "carried"
    traits: dict[str, Any] = {}
    gm_notes: str | None = None


class Belongings(Record, kw_only=True):
    """One character's items in the order that they came, so that finding them needs no search."""

    shelf = "belongings"
    items: list[str] = []


class Party(Record, kw_only=True):
    """The living and the dead of the party, each in order of creation."""

    shelf = "party"
    members: list[str] = []
    fallen: list[str] = []


class Census(Record, kw_only=True):
    """How many characters there have ever been, which gives each its place in the order of creation."""

    shelf = "census"
    created: int = 0


class State(Journaled, kw_only=True):
    campaign: Campaign = field(default_factory=Campaign)
    session: Session | None = None
    characters: dict[str, Character] = {}
    qort: dict[str, Qort] = {}
    enchantments: dict[str, Enchantment] = {}
    items: dict[str, Item] = {}
    belongings: dict[str, Belongings] = {}
    party: Party = field(default_factory=Party)
    census: Census = field(default_factory=Census)

    def is_living(self, character: str) -> bool:
        return character in self.characters and self.characters[character].fate is None
