"""What a command decides with: the state as its sender may know it, the dice, and a place to record events."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from random import Random
from typing import TypeVar

from attrs import Factory, define, evolve, field

from campaign import clock, dice, limits
from campaign.engine.permissions import TRAITS, holds
from campaign.history.past import Past
from campaign.history.revision import Revision
from campaign.problems import Forbidden, Invalid, NotFound, Refused
from campaign.prose import byte_size
from campaign.wire.fields import Trait
from campaign.wire.tokens import new_id
from events import codec
from events.catalog import Event
from events.house import CommonSettings, S
from events.parties import Entered
from events.seat import MAIN, Seat, Witnesses
from projections.evolve import by_party, fold_if_it_fits
from projections.house import settings_in
from projections.parties import merged_into
from projections.records import Record
from projections.state import Character, Item, State
from projections.views.audience import Audience
from projections.views.entry import parties_of, renditions_of
from projections.views.sight import Sight

R = TypeVar("R")


@define
class Meeting:
    """Characters arriving in a `party`.

    Neither side learns what wore off the other as it caught up in time, nor what that set off.
    """

    party: str
    kept_from_hosts: set[str] = Factory(set)
    kept_from_arrivals: set[str] = Factory(set)
    """The ids of the characters whose catching up is kept from the arrivals, as the field above is for the hosts."""
    aftermath: int = 0
    """The index of the first event that the move set off, as opposed to the move's own."""

    def kept_from(self, to: Audience) -> set[str]:
        if to.is_gm or to.party != self.party:
            return set()
        hosts, arrivals = self.kept_from_hosts, self.kept_from_arrivals
        return {"hosts": hosts, "arrivals": arrivals, "both": hosts & arrivals}[to.side]


@define
class Scene:
    """The context in which one command is decided: the state, the sender, the dice, and the events so far."""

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
    """Those whom a whisper reaches, or None if the entry is for the whole table."""
    revision: Revision | None = None
    """The revised history that the command's `revise` returned, if any."""
    weight: int = 0
    """The size of the events so far, in bytes."""
    position: int = 0
    """The position of the entry that is being decided."""
    sequels: list[Callable[[Audience], str]] = Factory(list)
    """Tellings of what the command set off, which follow its own sentence."""
    handed_over: list[tuple[str, str]] = Factory(list)
    """Each seat that is given a character, with that character. Seats aren't in the log, so no undo takes it back."""
    aside: Callable[[Audience], str] | None = None
    """A telling that the table gets in place of the sentence of an entry that is otherwise kept from it."""
    meeting: Meeting | None = None
    is_from_storage: bool = False
    """Whether the sheets that the command makes were stored earlier, and so are exempt from newer checks."""
    party: str = field(init=False)
    """The party in which the command takes place. `state` is that party's, unless it is `visiting` another."""
    _sequels: dict[str, list[Callable[[Audience], str]]] = field(init=False, factory=dict)
    _recording_in: str = field(init=False)

    def __attrs_post_init__(self) -> None:
        self.party = self._recording_in = self.state.party

    def at(self, party: str) -> "Scene":
        """Return a copy of this scene in another party. Call it before anything is recorded."""
        return evolve(self, state=self.state.of(party), past=self._past and evolve(self._past, party=party))

    @contextmanager
    def visiting(self, party: str) -> Iterator[State]:
        """Switch to another party for a block. What is recorded there happens in it, and only its table sees that."""
        left, sequels = self.state, self._sequels.setdefault(self.state.party, self.sequels)
        self.state, self.sequels = left.of(party), self._sequels.setdefault(party, [])
        try:
            yield self.state
        finally:
            self.state, self.sequels = left, sequels

    def sequels_for(self, to: Audience) -> list[Callable[[Audience], str]]:
        """List the sequels that an audience may be told."""
        everyones = self._sequels or {self.party: self.sequels}
        theirs = [each for party, sequels in everyones.items() if party == to.party or to.is_gm for each in sequels]
        if self.meeting and (kept := self.meeting.kept_from(to)):
            return [each for each in theirs if kept.isdisjoint(self._named_in(each, to.party))]
        return theirs

    def _named_in(self, sequel: Callable[[Audience], str], party: str) -> Iterable[str]:
        sequel(table := Audience(self.state.of(party), is_gm=False))
        return table.cleared["character"]

    @property
    def has_sequels(self) -> bool:
        return bool(self.sequels or any(self._sequels.values()))

    def everywhere(self) -> Iterator[State]:
        """Visit each party in turn, for a change to the world that bears on them all."""
        for party in self.state.parties:
            with self.visiting(party) as state:
                yield state

    def wherever_it_happened(self) -> Iterator[State]:
        """Visit the scene's own party, and then each other that still exists and has had an event recorded in it."""
        yield self.state
        entered = (event.party for event in self.events if type(event) is Entered) if self._sequels else ()
        for party in dict.fromkeys(entered):
            if party != self.party and party in self.state.parties:
                with self.visiting(party) as state:
                    yield state

    @property
    def events_here(self) -> list[Event]:
        """The recorded events that happened in the party of the current `state`."""
        if not self._sequels:
            return self.events
        placed = by_party([*self.events, Entered(party=self.party)])
        return [event for party, event in placed if party == self.state.party and type(event) is not Entered]

    def party_of_entry(self, position: int | None) -> str:
        """Return the party that an entry took place in, or has since merged into. With no entry, the scene's own."""
        entry = self.past.log.entry(position) if position and position <= self.past.head else None
        if entry is None or self.party in (parties := parties_of(entry, renditions_of(entry))):
            return self.party
        return merged_into(self.state, parties[0])[-1]

    @property
    def rules(self) -> str:
        return self.state.campaign.rules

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
        """Add an event to the entry and fold it at once, so the rest of the command sees it.

        A refusal rolls it back.
        """
        clock.check_deadline()
        # Every event in the log must fit, or undoing an unrelated entry would count this one as a dependent.
        if not fold_if_it_fits(self.state, event):
            raise Refused("That doesn't fit the campaign as it stands. Look at the state, and try again.")
        if self.state.party != self._recording_in:
            self._recording_in = self.state.party
            self._append(Entered(party=self._recording_in))
        self._append(event)

    def record_party(self, *, is_an_action: bool) -> None:
        """End the entry with an `Entered` event that names its party, if it needs one.

        An entry that only changes the world doesn't rest on that party, and so outlasts it.
        """
        if self.party != MAIN or Entered in map(type, self.events):
            rests_on_it = is_an_action and not all(event.worldwide or event.part_of for event in self.events_here)
            self._append(Entered(party=self.party, rests_on_it=rests_on_it))

    def _append(self, event: Event) -> None:
        self.events.append(event)
        self.payloads.append(payload := codec.payload_of(event))
        self.weight += len(payload)
        if self.weight > limits.PLAYER_ENTRY_BYTES:
            self._require_within_size()

    def _require_within_size(self) -> None:
        """Refuse an entry that is too large, as when a short command asks for thousands of copies of a long note.

        A command that runs alone has more room, since it may bring a roster.
        """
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
        """The indexes of the concealed events. Parts aren't counted, since an upcast may add some."""
        if not self._concealed:
            return []
        wholes = (event for event in self.events if not event.part_of)
        return [index for index, event in enumerate(wholes) if id(event) in self._concealed]

    def whisper(self, to: Iterable[str] = (), witnesses: Iterable[Witnesses] = ()) -> None:
        """Address the entry only to its author, the game masters, and these seats and witnesses, in any party."""
        seats = (seat.id for seat in (self.actor, *map(self._seat, to)) if not seat.is_gm)
        self.listeners = list(dict.fromkeys((*seats, *(each.id for each in witnesses))))

    @property
    def table(self) -> tuple[str] | None:
        """This entry's witnesses, as a page's readers. None, which means everyone, until the campaign splits."""
        return (Witnesses(self.party, self.position).id,) if self.state.is_split else None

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

    def has_trait(self, character: str, trait: Trait) -> bool:
        """Return whether a character has one of the traits of `among`, for this sender."""
        return holds(TRAITS[trait], self.actor, self.state, character)

    def controls(self, character: str) -> bool:
        return self.has_trait(character, "own")

    def character(self, id: str) -> Character:
        """Look up a character whom the sender can see, or raise `NotFound`."""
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
        """Look up a character whom the sender controls, or any of the party if the sender plays one of its members."""
        character = self.character(id)
        return character if self.has_trait(id, "ally") else self.own_character(id)

    def own_sheet(self, id: str) -> Character:
        """Look up a character whom the sender controls, and whose sheet the sender may see."""
        character = self.own_character(id)
        if not self.has_trait(id, "sheet"):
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

    def fresh_id(self, wanted: str | None, *kinds: type[Record]) -> str:
        """Return an id that no record of these kinds has in any party, based on `wanted` if that is given."""
        if wanted and not self.actor.is_gm:
            # To be told that an id is taken, or to be given it only if it is free, would betray what is hidden.
            return f"{wanted[: limits.NAME_CHARACTERS // 2]}-{new_id()}"
        if wanted and (any(self.state.holding(kind, wanted) for kind in kinds) or len(wanted) > limits.NAME_CHARACTERS):
            raise Refused("That `id` can't be used here. Choose another, or leave it out.")
        return wanted or new_id()


def find(collection: Mapping[str, R], id: str, kind: str) -> R:
    """Look up a record or raise `NotFound`. Use it only for records that are no secret from the command's sender."""
    if id not in collection:
        raise NotFound(f"There is no such {kind}. Choose one that the campaign has now.")
    return collection[id]


def require_room(count: int, what: str, limit: int = limits.NAMED_VALUES) -> None:
    if count > limit:
        raise Refused(f"There can be {limit:,} {what} at most. Remove some first.")


def living(character: Character, doing: str) -> Character:
    """Return the character, or refuse if they are dead."""
    if character.fate:
        fix = " Resurrect them first." if character.fate == "dead" else ""
        raise Refused(f"{character.name} is dead and can't {doing}.{fix}")
    return character


def standing(character: Character, doing: str) -> Character:
    """Return the character, or refuse if they are dead or down."""
    if living(character, doing).status == "down":
        raise Refused(f"{character.name} is down and can't {doing}. Heal them first.")
    return character
