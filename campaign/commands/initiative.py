"""Rolling initiative: for an encounter that starts, for a latecomer, and by a player for their own character."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Annotated, NamedTuple

from attrs import frozen
from msgspec import Meta

from campaign import limits
from campaign.commands.roll import named_values, throw
from campaign.commands.turns import begin_the_turns, pass_the_turn, under_way
from campaign.engine.command import Command, Telling, command
from campaign.engine.rulesets import rule_set_named
from campaign.engine.scene import Scene, living
from campaign.problems import Invalid, Refused
from campaign.prose import agreeing, counted, listed, sentences, working
from campaign.wire.fields import CharacterId, Expression, Faces, Living, Name, OwnLiving, Text
from events.roll import DiceRolled
from events.turns import EncounterJoined, EncounterStarted
from events.wording import called
from projections.encounter import Encounter, awaited
from projections.namesakes import split_name
from projections.state import Character
from projections.views.audience import Audience
from projections.views.sight import Sight, is_sheet_seen

_MOST_DICE = 20_000
_WITH_DECIMALS = re.compile(r"((?:.*\+)?\s*-?\d+)[.,](\d{1,6})\s*")
_NUMBER = re.compile(r"\s*-?\d+([.,]\d+)?\s*")

Initiative = Annotated[
    Expression, Meta(description="A roll or a number, whose decimals break ties. The campaign has a default.")
]
Turns = Annotated[
    int, Meta(ge=1, le=10, description="How many turns they take in each round."), called("Turns in a round")
]
FurtherInitiative = Annotated[Initiative, Meta(description="For each turn after the first.")]


class Rolled(NamedTuple):
    total: int
    tiebreak: float
    working: str


def _roll(scene: Scene, character: Character, typed: str, dice: Faces | None, ties: str | None) -> Rolled:
    """Roll one initiative. Its tiebreak is the typed decimals, or else the sheet's `ties` value divided by 100.

    So a sheet's 18 counts as .18 does, and the two ways of breaking ties can meet in one order.
    """
    decimals = _WITH_DECIMALS.fullmatch(typed)
    notation = scene.parse(decimals[1] if decimals else typed)
    if notation.times > 1:
        raise Invalid("`initiative` is one roll. Leave the repeat out.", field="initiative")
    thrown = throw(scene, notation, character, dice, "initiative", hidden=not is_sheet_seen(character))
    if not thrown.event.faces:
        scene.require_real_dice()
    if decimals:
        return Rolled(thrown.event.total, float(f"0.{decimals[2]}"), f"{thrown.working}.{decimals[2]}")
    value = named_values(scene, character).get(ties.casefold(), 0) if ties else 0
    return Rolled(thrown.event.total, value / 100, thrown.working)


def _usual(scene: Scene, character: Character) -> str:
    chosen = scene.house.initiative
    return rule_set_named(scene.rules).initiative(scene, character) if chosen == "usual" else chosen


def _placed(to: Audience, character: Character, rolls: Iterable[Rolled]) -> str:
    dice = "; ".join(each.working for each in rolls)
    return f"{to.who(character)} ({dice})" if to.sees_sheet(character.id) else to.who(character)


def _join(scene: Scene, character: Character, rolls: Iterable[Rolled], first: int, beside: str | None = None) -> None:
    for nth, (total, tiebreak, _) in enumerate(rolls, first):
        scene.record(
            EncounterJoined(character=character.id, initiative=total, tiebreak=tiebreak, nth=nth, alongside=beside)
        )


@frozen(kw_only=True)
class Participant:
    character: Living
    initiative: Initiative | None = None
    dice: Annotated[Faces | None, called("Real dice")] = None
    turns: Turns = 1
    further_initiative: Annotated[FurtherInitiative | None, called("Initiative of further turns")] = None

    def taker(self, scene: Scene) -> Character:
        return living(scene.character(self.character), "take turns")

    def roll(self, scene: Scene, ties: str | None, count: int) -> list[Rolled]:
        """Roll initiative for `count` turns, and return the rolls with the highest first."""
        character = self.taker(scene)
        typed = self.initiative or _usual(scene, character)
        rolls = [_roll(scene, character, typed, self.dice, ties)]
        rolls += [_roll(scene, character, self.further_initiative or typed, None, ties) for _ in range(1, count)]
        return sorted(rolls, reverse=True)


@command("start_encounter")
class StartEncounter(Command):
    """Roll initiative, for a fight or any other scene. The highest goes first. The table sees the `purpose`.

    With `share_rolls`, like foes such as Orc 1 and Orc 2 go on one roll. With `players_roll`, the first turn waits
    for the party to use `roll_initiative`. `ties` names a value on the sheets, in place of the house's.
    """

    participants: Annotated[tuple[Participant, ...], Meta(min_length=1, max_length=limits.CHARACTERS)]
    purpose: Text | None = None
    share_rolls: Annotated[bool, called("Like foes share a roll")] = False
    players_roll: Annotated[bool, called("Players roll their own")] = False
    ties: Annotated[Name | None, called("Break ties by")] = None

    def decide(self, scene: Scene) -> Telling:
        takers = {each.character: each.taker(scene) for each in self.participants}
        if len(takers) < len(self.participants):
            raise Invalid("`participants` names someone twice. Name each once.", field="participants")
        if scene.state.find(Encounter):
            raise Refused("An encounter is under way. End it, or let newcomers in with `join_encounter`.")
        ties, left_to_players = self._ties(scene, takers.values()), self._left_to_players(scene)
        rolls, leaders = self._roll(scene, ties, left_to_players)
        listing = {id: place for place, id in enumerate(takers)}
        order = sorted(rolls, key=lambda id: (-rolls[id][0].total, -rolls[id][0].tiebreak, listing[leaders[id]]))
        followed = {leader for id, leader in leaders.items() if id != leader}
        scene.record(
            EncounterStarted(
                order=tuple(order),
                initiative={id: rolls[id][0].total for id in order},
                purpose=self.purpose,
                tiebreaks={id: rolls[id][0].tiebreak for id in order if rolls[id][0].tiebreak} or None,
                ties=ties,
                bands={id: leader for id, leader in leaders.items() if leader in followed} or None,
                awaited=left_to_players or None,
                listed=tuple(takers) if left_to_players else (),
            )
        )
        for id in order:
            _join(scene, takers[id], rolls[id][1:], 2)
        begin_the_turns(scene)

        def tell(to: Audience) -> str:
            lines = (list(line) for _, line in groupby(filter(to.sees, order), key=leaders.get))
            placed = ", ".join(
                listed([*(to.who(takers[id]) for id in rest), _placed(to, takers[last], rolls[last])])
                for *rest, last in lines
            )
            rollers = to.who_all(takers[id] for id in left_to_players)
            return sentences(
                f"An encounter begins: {self.purpose}" if self.purpose else "An encounter begins",
                placed and working(f"Order{' so far' if rollers else ''}: {placed}"),
                rollers and f"{agreeing(rollers, 'has', 'have')} yet to roll",
            )

        return tell

    def _ties(self, scene: Scene, takers: Iterable[Character]) -> str | None:
        name = (self.ties or scene.house.initiative_ties).strip().removeprefix("@")
        if name.casefold() == "none":
            return None
        if self.ties and not any(name.casefold() in named_values(scene, each) for each in takers):
            raise Invalid(f"`ties`: nobody here has a value called {name}. Name one that is on a sheet.", field="ties")
        return name

    def _left_to_players(self, scene: Scene) -> dict[str, str]:
        """The initiative rolls that players will make, by character. Anyone given dice or a number has rolled."""
        left = {}
        for each in self.participants if self.players_roll else ():
            character = each.taker(scene)
            has_rolled = each.dice is not None or _NUMBER.fullmatch(each.initiative or "")
            if is_sheet_seen(character) and each.turns == 1 and not has_rolled:
                left[character.id] = each.initiative or _usual(scene, character)
        return left

    def _roll(
        self, scene: Scene, ties: str | None, left_out: Iterable[str]
    ) -> tuple[dict[str, list[Rolled]], dict[str, str]]:
        """Roll for all but the `left_out`. Return each character's rolls, and whose roll each one uses."""
        rolls, leaders, firsts = dict[str, list[Rolled]](), dict[str, str](), dict[str, Participant]()
        skipped, dice = set(left_out), 0
        for each in (each for each in self.participants if each.character not in skipped):
            character, leader, recorded = each.taker(scene), each, len(scene.events)
            if self.share_rolls and not character.party and each.turns == 1:
                first = firsts.setdefault(split_name(character.name)[0].casefold(), each)
                is_alike = each.dice in (None, first.dice) and each.initiative in (None, first.initiative)
                leader = first if is_alike else each
            leaders[character.id] = leader.character
            rolls[character.id] = each.roll(scene, ties, each.turns) if leader is each else rolls[leader.character]
            dice += sum(len(event.faces) for event in scene.events[recorded:] if isinstance(event, DiceRolled))
            if dice > _MOST_DICE:
                raise Invalid(f"Initiative may take {_MOST_DICE:,} dice in all. Use fewer.", field="participants")
        return rolls, leaders


@command("join_encounter")
class JoinEncounter(Participant, Command):
    """Roll a latecomer into the order, or put them `alongside` someone whose roll they share.

    For one who is in it already, give more `turns` than they have.
    """

    alongside: Annotated[CharacterId | None, called("On the same roll as")] = None

    def decide(self, scene: Scene) -> Telling:
        encounter, character = under_way(scene), self.taker(scene)
        if (had := len(encounter.slots(character.id))) >= self.turns:
            raise Refused(
                f"{character.name} already has {'a turn' if had == 1 else f'{had} turns'}. Use `move_in_order`."
            )
        rolls = self._shared(scene, encounter) or self.roll(scene, encounter.ties, self.turns - had)
        was_nobodys = encounter.turn is None
        _join(scene, character, rolls, had + 1, self.alongside)
        if was_nobodys:
            begin_the_turns(scene)
        does = f"now has {counted(self.turns, 'turn')} in a round" if had else "joins the encounter"
        return lambda to: f"{_placed(to, character, rolls)} {does}."

    def _shared(self, scene: Scene, encounter: Encounter) -> list[Rolled]:
        if self.alongside is None:
            return []
        if self.initiative or self.dice or self.turns > 1:
            raise Invalid("One who goes `alongside` another has one turn, and no roll.", field="alongside")
        other = scene.character(self.alongside)
        if other.party or self.taker(scene).party:
            raise Refused("Only those outside the party share a roll. Leave `alongside` out.")
        if (total := encounter.initiative.get(other.id)) is None:
            raise Refused(f"{other.name} is not in this encounter. Name someone who is.")
        return [Rolled(total, encounter.tiebreaks.get(other.id, 0), str(total))]


@command("roll_initiative", sent_by="player")
class RollInitiative(Command):
    """Roll for a character whom the encounter waits for. The last such roll begins the first turn.

    The game master can begin sooner with `next_turn`. Whoever rolls after that is a latecomer.
    """

    character: OwnLiving
    initiative: Initiative | None = None
    dice: Annotated[Faces | None, called("Real dice")] = None

    def decide(self, scene: Scene) -> Telling:
        character, encounter = living(scene.own_sheet(self.character), "take turns"), under_way(scene)
        if character.id not in encounter.awaited:
            raise Refused(f"The encounter isn't waiting for {character.name} to roll. Ask the game master.")
        rolls = [_roll(scene, character, self.initiative or encounter.awaited[character.id], self.dice, encounter.ties)]
        _join(scene, character, rolls, 1)
        is_last = encounter.is_gathering and not awaited(Sight(scene.state, is_gm=False), encounter)
        passing = pass_the_turn(scene, encounter) if is_last else None
        return lambda to: sentences(f"{_placed(to, character, rolls)} rolls initiative", passing and passing(to))
