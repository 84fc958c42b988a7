"""Splitting a party, and coming together again."""

from collections.abc import Callable
from itertools import groupby
from typing import Annotated

from attrs import Factory, frozen

from campaign import limits
from campaign.commands.conditions import run_out, worn_off
from campaign.commands.initiative import JoinEncounter
from campaign.commands.resources import held_by
from campaign.commands.turns import mark_the_turn, pass_the_turn
from campaign.engine.command import Command, Telling, Told, command
from campaign.engine.naming import make_room, new_names
from campaign.engine.scene import Meeting, Scene, require_room
from campaign.problems import Invalid, NotFound, Refused
from campaign.prose import agreeing, listed, sentence, sentences, tallies
from campaign.wire.fields import ByName, CharacterId, Distinct, ItemId, Name, NewId, PartyId, Positive, Several
from campaign.wire.names import as_known
from campaign.wire.tokens import new_id
from events.calendar import DateCarried, TimePassed
from events.character import CharacterRenamed
from events.ids import is_secret
from events.parties import CharactersArrived, CharactersLeft, PartyFormed, PartyMerged, PartyRenamed, StashTakenAlong
from events.seat import MAIN
from events.sheet import ResourceAwarded, ResourceChanged
from events.story import SessionBranched, SessionEnded, SessionStarted
from events.turns import (
    EncounterEnded,
    EncounterJoined,
    EncounterLeft,
    EncounterStarted,
    TimeRanDurationsDown,
    TurnPassed,
    holder_of,
)
from events.wording import called
from projections.calendar import Calendar, Date
from projections.character import Party
from projections.conditions import Borne, timed_among
from projections.encounter import Encounter, takes_turns
from projections.namesakes import called as named
from projections.parties import name_of
from projections.state import Character, Item, Parties, State
from projections.story import Session, SessionNumbers, open_session
from projections.views.audience import Audience
from projections.views.sight import is_sheet_seen


@frozen(kw_only=True)
class Move(Command):
    """The base of commands that move characters between parties, who may take some of the stash and the purse along."""

    items: Annotated[Distinct[ItemId], called("From the stash")] = ()
    resources: Annotated[ByName[Positive], called("From the purse")] = Factory(dict)


@command("form_party", label="Split the party")
class FormParty(Move):
    """Send `characters` off as a new party, which starts at their date. They can take `items` and `resources` along.

    Heroes and foes who leave an encounter together carry it on. `with_session` opens a game session for them, if the
    party that they leave has one open. A condition ends if its bearer is parted from whoever keeps it up.
    """

    id: NewId | None = None
    name: Name
    characters: Distinct[CharacterId] = ()
    with_session: Annotated[bool, called("Open a game session for them")] = False

    def party_for(self, scene: Scene) -> str:
        return _home_of(scene, self.characters)

    def decide(self, scene: Scene) -> Telling:
        require_room(len(scene.state.parties) + 1, "parties", limits.PARTIES)
        _require_free(scene, self.name)
        if self.id in (parties.ever if (parties := scene.state.find(Parties)) else (MAIN,)):
            raise Refused("A party has had that `id` already. Choose another, or leave it out.")
        scene.record(PartyFormed(party=(id := self.id or new_id()), name=self.name, position=scene.position))
        date, evening, journey = scene.state.find(Date), open_session(scene.state), _Journey(scene, id)
        with scene.visiting(id):
            if date:
                scene.record(DateCarried(year=date.year, month=date.month, day=date.day, hour=date.hour))
            if evening and self.with_session:
                _go_on_with(scene, evening)
        journey.move(self.characters)
        journey.carry(self.items, self.resources)

        def tell(to: Audience) -> Told:
            session = open_session(scene.state.of(id)) if to.is_gm or to.party == id else None
            text = sentences(
                to.is_gm and f"A new party forms: {self.name}",
                journey.told(to, arriving=("sets off", "set off")),
                session and f"Game session {session.number} begins",
            )
            return Told(text, {"id": id} if to.is_gm else {})

        return tell


@command("join_party", label="Send to another party")
class JoinParty(Move):
    """Move `characters`, heroes or foes, `to` another party with their gear, and any `items` and `resources`.

    A party whose date is behind a hero's moves up to it. Whoever leaves one encounter for another keeps their
    initiative. A condition ends if its bearer is parted from whoever keeps it up.
    """

    characters: Several[CharacterId]
    to: PartyId

    def party_for(self, scene: Scene) -> str:
        return _home_of(scene, self.characters)

    def decide(self, scene: Scene) -> Telling:
        journey = _Journey(scene, _existing(scene, self.to))
        journey.move(self.characters)
        journey.carry(self.items, self.resources)
        return journey.told


@command("merge_party", label="Come together")
class MergeParty(Command):
    """Take a `party` `into` another, with all that it has. The later date stands, and purses of one name add up.

    It is refused while the party has a game session or an encounter open, unless you `wrap_up`. That ends its game
    session, opens one for the other if that has none, and has the two go on in one encounter.
    """

    party: PartyId
    into: PartyId
    wrap_up: Annotated[bool, called("End its game session, and join the fights")] = False

    def party_for(self, scene: Scene) -> str:
        return _existing(scene, self.into)

    def decide(self, scene: Scene) -> Telling:
        source, name = scene.state.of(_existing(scene, self.party)), name_of(scene.state, self.party)
        if self.party == MAIN:
            raise Refused(f"{name} is the first party, and always stays. Merge the other into it.")
        if self.party == self.into:
            raise Invalid("`into` names the party that is to merge. Name another.", field="into")
        session = open_session(source)
        if (session or source.find(Encounter)) and not self.wrap_up:
            still = f"game session {session.number}" if session else "an encounter"
            raise Refused(f"{name} still has {still} open. End it first, or choose `wrap_up`.")
        journey = _Journey(scene, self.into)
        with scene.visiting(self.party):
            if session:
                scene.record(SessionEnded(number=session.number))
            journey.merge()
        sequel = _go_on_with(scene, session) if session and not open_session(scene.state) else None
        rolling = _roll_the_rest_in(scene, journey.travellers) if self.wrap_up else []
        return lambda to: sentences(
            to.is_gm and f"{name} merges into {name_of(scene.state, self.into)}",
            session and (to.is_gm or to.party == self.party) and f"Game session {session.number} ends",
            journey.told(to),
            sequel and (to.is_gm or to.party == self.into) and f"Game session {sequel} begins",
            *(Told.of(told(to)).text for hero, told in rolling if to.sees(hero.id)),
        )


def _go_on_with(scene: Scene, evening: Session) -> int:
    """Open a game session that is part of the same evening as another party's, and return its number."""
    scene.record(SessionStarted(number=(number := scene.state.get(SessionNumbers).highest + 1), title=evening.title))
    scene.record(SessionBranched(of=evening.number))
    return number


def _roll_the_rest_in(scene: Scene, arrivals: list[Character]) -> list[tuple[Character, Telling]]:
    """Roll initiative for arriving heroes who walk in on an encounter and have no place in it yet."""
    encounter = scene.state.find(Encounter)
    heroes = (each for each in arrivals if is_sheet_seen(each) and not each.fate)
    late = [each for each in heroes if each.id not in encounter.initiative] if encounter else []
    return [(each, JoinEncounter.with_fields(character=each.id).decide(scene)) for each in late]


@command("rename_party")
class RenameParty(Command):
    """Give the party at hand another name."""

    name: Name

    def decide(self, scene: Scene) -> Telling:
        if not scene.state.is_split:
            raise Refused("A party needs a name only once there is another. Split it first.")
        _require_free(scene, self.name, but=scene.party)
        scene.record(PartyRenamed(name=self.name))
        return lambda to: sentence(f"The party is now called {self.name}")


def _existing(scene: Scene, party: str) -> str:
    if party not in scene.state.parties:
        raise NotFound("There is no such party. Choose one that the campaign has now.")
    return party


def _require_free(scene: Scene, name: str, but: str | None = None) -> None:
    if any(name_of(scene.state, id).casefold() == name.casefold() for id in scene.state.parties if id != but):
        raise Refused(f"Another party is called {name}. Choose another name.")


def _holding(scene: Scene, character: str) -> State:
    if (state := scene.state.holding(Character, character)) is None:
        raise NotFound("There is no such character. Choose one that the campaign has now.")
    return state


def _home_of(scene: Scene, characters: tuple[str, ...]) -> str:
    """The party to decide a move in: the current one if any of the characters is there, or else the first one's."""
    parties = [_holding(scene, id).party for id in characters]
    return parties[0] if parties and scene.party not in parties else scene.party


class _Journey:
    """Records characters' move to one party. Each side is told only who left or arrived, and what they had along."""

    def __init__(self, scene: Scene, to: str) -> None:
        self._scene, self._to = scene, to
        self.travellers: list[Character] = []
        self._came_from: dict[str, str] = {}
        self._goods: list[Item] = []
        self._coins: list[str] = []
        self._turns: dict[str, Callable[[Audience], str]] = {}
        self._has_waited = False
        self._worn_off: list[Borne] = []
        self._interrupted: list[Character] = []
        self._meeting = scene.meeting = Meeting(to)

    def move(self, ids: tuple[str, ...]) -> None:
        scene = self._scene
        holders = {id: _holding(scene, id).party for id in ids}
        for party, group in groupby(sorted(ids, key=holders.__getitem__), holders.__getitem__):
            with scene.visiting(party):
                leaving = [scene.character(id) for id in group]
                if party == self._to:
                    raise Refused(f"{leaving[0].name} is with {name_of(scene.state, party)} already.")
                behind = self._level_the_dates(is_awaited=any(each.party for each in leaving))
                fight = self._leave_the_encounter(leaving)
                ids = tuple(each.id for each in leaving)
                scene.record(CharactersLeft(characters=ids, to=self._to, position=scene.position))
                self._arrive(
                    leaving,
                    fight,
                    behind,
                    carries_it_on=len({each.party for each in leaving if each.id in fight.initiative}) > 1,
                )
        if len(set(holders.values())) > 1:
            # Arrivals from different parties share one rendition, so it can't tell what wore off any of them.
            self._meeting.kept_from_arrivals |= self._meeting.kept_from_hosts

    def merge(self) -> None:
        """Move everyone and everything from the party that the scene is visiting."""
        scene, leaving = self._scene, list(self._scene.state.characters.values())
        behind = self._level_the_dates(is_awaited=True)
        fight = self._leave_the_encounter(leaving, all_of_it=True)
        scene.record(PartyMerged(into=self._to, position=scene.position))
        self._arrive(leaving, fight, behind, carries_it_on=True)

    def carry(self, items: tuple[str, ...], resources: dict[str, int]) -> None:
        scene = self._scene
        self._goods = [scene.item(id) for id in items]
        if owned := [item for item in self._goods if item.owner]:
            raise Refused(f"{owned[0].name} is not in the stash. Gear goes wherever its owner does.")
        if items:
            scene.record(StashTakenAlong(items=items, to=self._to))
        purse = held_by(scene, scene.state.get(Party))
        for typed, amount in resources.items():
            if (held := purse.get(as_known(typed, purse))) is None or is_secret(held.id) or held.now.track:
                raise NotFound(f"The purse holds no {typed}. Name something that it does.", field="resources")
            if amount > (left := scene.state.get(Party).resources[held.id].current):
                raise Refused(f"The purse holds only {left} {held.name}. Take less.")
            scene.record(ResourceChanged(character=None, resource=held.name, by=-amount))
            with scene.visiting(self._to) as state:
                theirs = state.get(Party).resources
                pool = theirs.get(name := as_known(held.name, theirs))
                if pool and pool.max is not None and pool.current + amount > pool.max:
                    raise Refused(f"The other party has room for only {pool.max - pool.current} {name}. Take less.")
                scene.record(ResourceAwarded(character=None, resource=name, by=amount, may_begin=True))
            self._coins.append(f"{amount} {held.name}")

    def _level_the_dates(self, *, is_awaited: bool) -> int:
        """Advance the destination's date if it is behind and `is_awaited`. Return the hours that the travellers lag.

        Whichever side is behind lives through the difference. The hours are recorded, so no undo moves them.
        """
        scene = self._scene
        calendar, here, there = scene.state.find(Calendar), scene.state.find(Date), scene.state.of(self._to).find(Date)
        ahead = here.hours_in(calendar) - there.hours_in(calendar) if calendar and here and there else 0
        if ahead > 0 and is_awaited:
            self._has_waited = True
            with scene.visiting(self._to):
                scene.record(TimePassed(hours=ahead))
                self._run_down(ahead, None)
        return max(0, -ahead)

    def _run_down(self, hours: int, characters: tuple[str, ...] | None) -> None:
        timed = timed_among(self._scene.state, characters)
        self._scene.record(TimeRanDurationsDown(hours=hours, characters=characters))
        self._worn_off += (gone := run_out(timed))
        kept = self._meeting.kept_from_arrivals if characters is None else self._meeting.kept_from_hosts
        kept.update(bearer.id for bearer, _, _ in gone)

    def _leave_the_encounter(self, leaving: list[Character], *, all_of_it: bool = False) -> Encounter:
        """Take the leavers out of their encounter, and return a copy of it as it stood, with only their places."""
        scene, ids = self._scene, {each.id for each in leaving}
        if (encounter := scene.state.find(Encounter)) is None:
            return Encounter()
        order = [slot for slot in encounter.order if holder_of(slot) in ids]
        start = order.index(encounter.turn) if encounter.turn in order else 0
        fight = Encounter(
            turn=encounter.turn if encounter.turn in order else None,
            order=order[start:] + order[:start],
            initiative={slot: encounter.initiative[slot] for slot in order},
            tiebreaks=dict(encounter.tiebreaks),
            purpose=encounter.purpose,
        )
        taker = holder_of(encounter.turn or "")
        for id in (each.id for each in leaving if each.id in {*encounter.initiative, *encounter.awaited} - {taker}):
            scene.record(EncounterLeft(character=id))
        if taker in ids:
            self._turns[scene.state.party] = pass_the_turn(scene, encounter, by=taker, leaving=True)
            scene.record(EncounterLeft(character=taker))
        if all_of_it:
            scene.record(EncounterEnded(led_to=None, spares_bystanders=True))
        return fight

    def _arrive(self, arrivals: list[Character], fight: Encounter, behind: int, *, carries_it_on: bool) -> None:
        scene = self._scene
        self.travellers += arrivals
        self._came_from |= dict.fromkeys((each.id for each in arrivals), scene.state.party)
        with scene.visiting(self._to) as state:
            for character in sorted(arrivals, key=lambda each: each.hidden):
                self._tell_apart(character)
            scene.record(CharactersArrived(characters=(ids := tuple(each.id for each in arrivals))))
            if behind:
                # Run durations down only after arriving, or the party that they left could infer the date here.
                self._run_down(behind, ids)
            slots = [slot for slot in fight.order if state.is_living(holder_of(slot))]
            if (
                not state.find(Encounter)
                and carries_it_on
                and any(takes_turns(state, holder_of(each)) for each in slots)
            ):
                self._start_again(
                    fight, [slot for slot in fight.initiative if slot in slots and slot == holder_of(slot)]
                )
            for slot in sorted(slots, key=_nth) if state.find(Encounter) else ():
                if slot not in state.get(Encounter).initiative:
                    total, tiebreak = fight.initiative[slot], fight.tiebreaks.get(slot, 0)
                    scene.record(
                        EncounterJoined(character=holder_of(slot), initiative=total, tiebreak=tiebreak, nth=_nth(slot))
                    )
            if fight.turn in slots and (joined := state.find(Encounter)) and joined.turn != fight.turn:
                self._interrupted.append(state.characters[holder_of(fight.turn)])

    def _start_again(self, fight: Encounter, order: list[str]) -> None:
        """Start the travellers' encounter at the destination, going on from whoever had the turn if they came along."""
        scene = self._scene
        tiebreaks = {id: fight.tiebreaks[id] for id in order if id in fight.tiebreaks}
        initiative = {id: fight.initiative[id] for id in order}
        scene.record(
            EncounterStarted(
                order=tuple(order), initiative=initiative, purpose=fight.purpose, tiebreaks=tiebreaks or None
            )
        )
        taker = next(id for id in map(holder_of, fight.order) if id in order and takes_turns(scene.state, id))
        if skipped := tuple(order[: order.index(taker)]):
            scene.conceal(
                passed := TurnPassed(ending=order[0], to=taker, round=1, ends_round=False, passed_over=skipped[1:])
            )
            scene.record(passed)
        if fight.turn is None:
            mark_the_turn(scene, scene.state.get(Encounter), "turn_start")

    def _tell_apart(self, arrival: Character) -> None:
        """Number an arrival whose name is in use here. A hidden namesake gives way to anyone visible."""
        scene = self._scene
        namesakes = [scene.character(id) for id in named(scene.state, arrival.name) if id != arrival.id]
        if any(arrival.hidden or not each.hidden for each in namesakes):
            [name] = new_names(scene, arrival.name, 1, hidden=arrival.hidden)
            make_room(scene, [name])
            scene.conceal(renamed := CharacterRenamed(character=arrival.id, name=name))
            scene.record(renamed)
        elif namesakes:
            make_room(scene, [arrival.name])

    def told(self, to: Audience, arriving: tuple[str, str] = ("arrives", "arrive")) -> str:
        state, is_there = self._scene.state, to.party == self._to
        if to.is_gm:
            joining = to.who_all(self.travellers)
            moved = joining and f"{agreeing(joining, 'joins', 'join')} {name_of(state, self._to)}"
        elif is_there:
            moved = (seen := to.who_all(self.travellers)) and agreeing(seen, *arriving)
        else:
            leaving = (each for each in self.travellers if self._came_from[each.id] == to.party and to.sees(each.id))
            moved = (seen := [to.formerly(each) for each in leaving]) and agreeing(seen, "leaves", "leave")
        is_concerned = to.is_gm or is_there or to.party == self._scene.party
        goods = tallies(to.what_all(self._goods))
        taken = [*self._coins, *goods] if is_concerned else []
        kept = self._meeting.kept_from(to)
        interrupted = to.who_all(self._interrupted) if to.is_gm or to.side != "hosts" else []
        return sentences(
            moved,
            taken and f"{'Brought' if is_there and not to.is_gm else 'Taken'} along: {listed(taken)}",
            self._has_waited and (to.is_gm or is_there) and "Time has passed meanwhile",
            (to.is_gm or is_there) and worn_off((each for each in self._worn_off if each[0].id not in kept), to),
            *(f"{name}'s turn is cut short" for name in interrupted),
            *(passing(to) for party, passing in self._turns.items() if to.is_gm or to.party == party),
        )


def _nth(slot: str) -> int:
    return int(slot.partition("\n")[2] or 1)
