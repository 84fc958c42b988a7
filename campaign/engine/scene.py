"""What a command decides with: the state as its sender may know it, the dice, and a place to record events."""

from collections.abc import Callable, Container, Iterable, Mapping
from random import Random
from typing import TypeVar

from attrs import Factory, define

from campaign import clock, dice, limits
from campaign.engine.rulesets import RuleSet, rule_set_named
from campaign.history.past import Past
from campaign.history.revision import Revision
from campaign.problems import Forbidden, Invalid, NotFound, Refused
from campaign.prose import byte_size
from campaign.wire.tokens import new_id
from events import codec
from events.catalog import Event
from events.house import CommonSettings, S
from events.seat import Seat
from projections.evolve import evolve_while_fitting
from projections.house import settings_in
from projections.state import Character, Item, State
from projections.views.audience import Audience
from projections.views.sight import Sight

R = TypeVar("R")


@define
class Scene:
    state: State
    actor: Seat
    seats: Mapping[str, Seat]
    rng: Random
    now: str
    _past: Past | None = None

    events: list[Event] = Factory(list)
    payloads: list[bytes] = Factory(list)
    """Each event as it will be stored."""
    _concealed: set[int] = Factory(set)
    listeners: list[str] | None = None
    """The seats that a whisper reaches, or None if the entry is for the whole table."""
    revision: Revision | None = None
    """What the command's `revise` gave."""
    weight: int = 0
    """The bytes of its events."""
    position: int = 0
    """Of the entry that is being decided."""
    sequels: list[Callable[[Audience], str]] = Factory(list)
    """How to tell what the command set off, after its own sentence."""
    handed_over: list[tuple[str, str]] = Factory(list)
    """Each seat that is given a character, with that character. Seats are no history, so no undo takes it back."""
    is_from_storage: bool = False
    """Whether the sheets that it makes were written earlier, and so are not held to checks that came since."""

    @property
    def rules(self) -> str:
        return self.state.campaign.rules

    @property
    def rule_set(self) -> RuleSet:
        return rule_set_named(self.rules)

    @property
    def house(self) -> CommonSettings:
        return self.settings(CommonSettings)

    def settings(self, kind: type[S]) -> S:
        return settings_in(self.state, kind)

    @property
    def sight(self) -> Sight:
        """What the sender may know. A refusal must say no more than that."""
        return Sight(self.state, is_gm=self.actor.is_gm)

    @property
    def past(self) -> Past:
        assert self._past, "Only a command that `runs_alone` can read the past."
        return self._past

    def record(self, event: Event) -> None:
        """Fold an event at once, so that the rest of the command sees it. A later refusal takes it back."""
        clock.check_deadline()
        # Whatever gets into the log must fit, or an undo of something else would find it dependent.
        if not evolve_while_fitting(self.state, (event,)):
            raise Refused("That doesn't fit the campaign as it stands. Look at the state, and try again.")
        self.events.append(event)
        self.payloads.append(payload := codec.payload_of(event))
        self.weight += len(payload)
        if self.weight > limits.PLAYER_ENTRY_BYTES:
            self._require_light()

    def _require_light(self) -> None:
        """A short command can ask for thousands of copies of a long note. One that runs alone may bring a roster."""
        usual = limits.ENTRY_BYTES if self.actor.is_gm else limits.PLAYER_ENTRY_BYTES
        if self.weight > (limit := usual + (2 * limits.ROSTER_BYTES if self._past else 0)):
            raise Invalid(f"One command from this seat may add {byte_size(limit)} to the log at most. Split it.")

    def conceal(self, *events: Event) -> None:
        """Keep events from the table that are themselves the secret, such as dice, and have no record to say so."""
        self._concealed.update(map(id, events))

    def is_concealed(self, event: Event) -> bool:
        return id(event) in self._concealed

    @property
    def concealed(self) -> list[int]:
        """Their indexes. Parts don't count, since an upcast may add some."""
        if not self._concealed:
            return []
        wholes = (event for event in self.events if not event.part_of)
        return [index for index, event in enumerate(wholes) if id(event) in self._concealed]

    def whisper(self, to: Iterable[str] = ()) -> None:
        """Address the entry to only its author, the game masters, and these seats."""
        listeners = [self.actor, *map(self._seat, to)]
        self.listeners = list(dict.fromkeys(seat.id for seat in listeners if not seat.is_gm))

    def _seat(self, id_or_name: str) -> Seat:
        if id_or_name in self.seats:
            return self.seats[id_or_name]
        named = [seat for seat in self.seats.values() if seat.name == id_or_name]
        if len(named) != 1:
            raise NotFound("`to` names a seat that isn't at this table, or a name that two share. Choose another.")
        return named[0]

    def require_gm(self, to_do: str) -> None:
        if not self.actor.is_gm:
            raise Forbidden(f"Only the game master may {to_do}. Ask them.")

    def require_real_dice(self) -> None:
        if not self.actor.real_dice:
            raise Forbidden("The game master has turned real dice off for this seat. Leave `dice` out.")

    def controls(self, character: str) -> bool:
        return self.actor.is_gm or character in self.actor.characters

    def character(self, id: str) -> Character:
        # The answer never repeats the id, so that it is the same for the hidden and the absent.
        if id not in self.state.characters or not self.sight.sees(id):
            raise NotFound("There is no such character. Choose one that the campaign has now.")
        return self.state.characters[id]

    def own_character(self, id: str) -> Character:
        character = self.character(id)
        if not self.controls(id):
            raise Forbidden(f"{character.name} is not this seat's character. Ask the game master.")
        return character

    def own_or_ally(self, id: str) -> Character:
        """Whoever plays one of the party may help the rest of it."""
        has_a_member = any(map(self.sight.sees_sheet, self.actor.characters)) and self.actor.role == "player"
        return self.character(id) if has_a_member and self.sight.sees_sheet(id) else self.own_character(id)

    def own_sheet(self, id: str) -> Character:
        character = self.own_character(id)
        if not self.sight.sees_sheet(id):
            raise Forbidden(f"{character.name} is outside the party, so only the game master keeps their numbers.")
        return character

    def parse(self, expression: str) -> dice.Notation:
        dialect = self.house.dice_dialect
        return dice.parse(expression, None if dialect == "none" else dialect)

    def item(self, id: str) -> Item:
        if id not in self.state.items or not self.sight.sees_item(id):
            raise NotFound("There is no such item. Choose one that the campaign has now.")
        return self.state.items[id]

    def own_item(self, id: str) -> Item:
        item = self.item(id)
        if not self.controls(self.owner(item).id):
            raise Forbidden(f"{item.name} belongs to {self.owner(item).name}, who is not this seat's character.")
        return item

    def owner(self, item: Item) -> Character:
        if item.owner is None:
            raise Refused(f"{item.name} is in the party's stash. Have someone take it first.")
        return self.state.characters[item.owner]

    def require_room_for_items(self, owner: str | None, count: int) -> None:
        items = self.state.items
        if self.actor.is_gm:
            require_room(len(items) + count, "items in a campaign", limits.ITEMS)
        elif len(items) + count > limits.ITEMS_CARRIED:
            require_room(len(items) + count, "items in a campaign for a player to add more", limits.ITEMS_BY_PLAYERS)
            # Hidden ones don't count, or the refusal would give them away.
            carried = sum(item.owner == owner and self.sight.sees_item(id) for id, item in items.items())
            require_room(carried + count, "items in one place for a player to add more", limits.ITEMS_CARRIED)

    def fresh_id(self, wanted: str | None, taken: Container[str]) -> str:
        if wanted and not self.actor.is_gm:
            # To be told that an id is taken, or to be given it only if it is free, would betray what is hidden.
            return f"{wanted[: limits.NAME_CHARACTERS // 2]}-{new_id()}"
        if wanted and (wanted in taken or len(wanted) > limits.NAME_CHARACTERS):
            raise Refused("That `id` can't be used here. Choose another, or leave it out.")
        return wanted or new_id()


def find(shelf: Mapping[str, R], id: str, kind: str) -> R:
    """For what has no secret from whoever may send the command."""
    if id not in shelf:
        raise NotFound(f"There is no such {kind}. Choose one that the campaign has now.")
    return shelf[id]


def require_room(count: int, what: str, limit: int = limits.NAMED_VALUES) -> None:
    if count > limit:
        raise Refused(f"There can be {limit:,} {what} at most. Remove some first.")


def living(character: Character, doing: str) -> Character:
    if character.fate:
        fix = " Resurrect them first." if character.fate == "dead" else ""
        raise Refused(f"{character.name} is dead and can't {doing}.{fix}")
    return character


def standing(character: Character, doing: str) -> Character:
    if living(character, doing).status == "down":
        raise Refused(f"{character.name} is down and can't {doing}. Heal them first.")
    return character
