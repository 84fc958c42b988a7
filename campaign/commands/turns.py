"""Passing, delaying and reordering turns in an encounter."""

from collections.abc import Callable
from typing import Annotated

from msgspec import Meta

from campaign.commands.conditions import run_out, worn_off
from campaign.engine.command import Command, Telling, command
from campaign.engine.rulesets import effects_in
from campaign.engine.scene import Scene, living
from campaign.problems import Forbidden, Invalid, Refused
from campaign.prose import counted, sentences
from campaign.wire.fields import CharacterId, Positive, gm_only
from events.ids import is_secret
from events.turns import (
    EncounterLeft,
    MovedInOrder,
    TurnDelayed,
    TurnPassed,
    Until,
    holder_of,
)
from events.wording import called
from projections.conditions import Borne, timed_conditions
from projections.encounter import Encounter, coming, takes_turns, to_come
from projections.state import Character
from projections.views.audience import Audience
from projections.views.sight import is_seen

Nth = Annotated[Positive, Meta(description="Which of their places in the order, if they have several.")]


@command("next_turn", sent_by="player")
class NextTurn(Command):
    """Pass the turn on. A player may end only their own. The dead lose their turns, and so do foes who are down.

    Say whose turn you are `ending`, and in which `round`, and it is refused if someone else has ended it first.
    `whole_line` also ends the turns of those who follow on the same shared roll.
    """

    ending: CharacterId | None = None
    round: Positive | None = None
    nth: Annotated[Nth | None, called("Which of their turns")] = None
    whole_line: Annotated[bool, called("All on the same roll"), gm_only("end a whole line's turns")] = False

    def decide(self, scene: Scene) -> Telling:
        encounter = under_way(scene, self.round)
        _require_the_turn(scene, encounter, self.ending, self.nth)
        if not any(coming(scene.state, encounter)):
            fix = "Roll initiative first." if encounter.awaited else "End the encounter."
            raise Refused(f"Nobody is left to take a turn. {fix}")
        return pass_the_turn(scene, encounter, band=self.whole_line and encounter.bands.get(encounter.turn or ""))


def _require_the_turn(scene: Scene, encounter: Encounter, meant: str | None, nth: int | None = None) -> None:
    holder = holder_of(encounter.turn or "")
    was = holder if holder and scene.sight.sees(holder) else None
    if meant not in (None, was) or (was and nth and encounter.slots(was)[nth - 1 : nth] != [encounter.turn]):
        raise Refused("That turn has already ended. See whose turn it is now.")
    if not scene.actor.is_gm and not (was and scene.controls(was)):
        raise Forbidden("It is not this seat's turn. A player may end only their own.")


def pass_the_turn(
    scene: Scene, encounter: Encounter, *, by: str | None = None, leaving: bool = False, band: object = None
) -> Callable[[Audience], str]:
    """Pass the turn on, and on again while it stays in one `band` (a shared roll), and return the telling.

    If the turn is given up `by` someone, the caller tells that.
    """
    state, round, gone = scene.state, encounter.round, list[Borne]()
    was = state.characters.get(holder_of(encounter.turn or ""))
    passes = [_pass_once(scene, encounter, gone, by, leaving=leaving)]
    while band and encounter.round == round and encounter.bands.get(encounter.turn or "") == band:
        passes.append(_pass_once(scene, encounter, gone))
    now, ends_round = state.characters.get(holder_of(encounter.turn or "")), encounter.round > round
    freed = [character for character, id, _ in gone if not is_secret(id)]
    # Counting turns that pass between the hidden would give their number away.
    is_felt = ends_round or any(map(is_seen, (was, now, *freed)))
    scene.conceal(*(passes[:-1] if is_felt else passes))

    def tell(to: Audience) -> str:
        # To ask about someone is to name them, and the entry would then rest on their being visible.
        is_named = now and to.sees(now.id)
        return sentences(
            ends_round and "A new round begins",
            worn_off(gone, to),
            now and is_named and f"It is {to.who(now)}'s turn",
            was and not is_named and not by and to.sees(was.id) and f"{to.who(was, stand_in='Someone')}'s turn ends",
        )

    return tell


def _pass_once(
    scene: Scene, encounter: Encounter, gone: list[Borne], by: str | None = None, *, leaving: bool = False
) -> TurnPassed:
    """Record one `TurnPassed`, and add expired conditions to `gone`. A turn given up `by` someone doesn't end."""
    if not by:
        mark_the_turn(scene, encounter, "turn_end")
    leaver, timed = by if leaving else None, timed_conditions(scene.state, encounter)
    next_up = next((slot for slot in coming(scene.state, encounter) if holder_of(slot) != leaver), None)
    ends_round = next_up in encounter.had_turn
    ahead = encounter.order[: encounter.order.index(next_up)] if next_up else []
    passed_over = tuple(slot for slot in ahead if ends_round or slot not in encounter.had_turn)
    event = TurnPassed(
        ending=encounter.turn, to=next_up, round=encounter.round, ends_round=ends_round, passed_over=passed_over
    )
    scene.record(event)
    gone += run_out(timed)
    for effects in effects_in(scene.rules) if ends_round else ():
        effects.on_round(scene)
    if next_up not in encounter.delayed:
        mark_the_turn(scene, encounter, "turn_start")
    return event


def mark_the_turn(scene: Scene, encounter: Encounter, moment: Until) -> None:
    """Run the rule sets' `on_turn` hooks for the start or the end of the current turn."""
    if (taker := scene.state.characters.get(holder_of(encounter.turn or ""))) and not taker.fate:
        for effects in effects_in(scene.rules):
            effects.on_turn(scene, taker, moment)


def begin_the_turns(scene: Scene) -> None:
    """Start an encounter's first turn, and pass it on at once if it belongs to a foe who is down."""
    encounter = under_way(scene)
    if encounter.turn is None or takes_turns(scene.state, holder_of(encounter.turn)):
        mark_the_turn(scene, encounter, "turn_start")
    elif any(coming(scene.state, encounter)):
        scene.sequels.append(pass_the_turn(scene, encounter, by=holder_of(encounter.turn)))


@command("delay_turn", sent_by="player")
class DelayTurn(Command):
    """Give up the turn now, and take it `after` someone who has yet to go, or else last. The new place is kept.

    Say whose turn you are `delaying`, and in which `round`, and it is refused if the turn has moved on.
    """

    after: CharacterId | None = None
    delaying: CharacterId | None = None
    round: Positive | None = None

    def decide(self, scene: Scene) -> Telling:
        encounter = under_way(scene, self.round)
        _require_the_turn(scene, encounter, self.delaying)
        if (slot := encounter.turn) is None:
            raise Refused("It is nobody's turn yet, so there is none to delay.")
        delayer = living(scene.character(holder_of(slot)), "delay")
        other = scene.character(self.after) if self.after else None
        # Only those in sight count, or a player could learn from the answer whether anyone hidden has yet to go.
        later = [each for each in to_come(scene.state, encounter) if scene.sight.sees(holder_of(each))]
        behind = next((each for each in later if holder_of(each) == self.after), None)
        if other and not behind:
            raise Refused(f"{other.name} has no turn still to come in this round. Name someone who has.")
        if not later:
            raise Refused("Nobody is left to wait for in this round. Take the turn, or end it.")
        scene.record(TurnDelayed(character=delayer.id, slot=slot, behind=behind, round=encounter.round))
        passing = pass_the_turn(scene, encounter, by=delayer.id)

        def tell(to: Audience) -> str:
            until = f" until after {to.who(other)}" if other and to.sees(other.id) else ""
            return sentences(to.sees(delayer.id) and f"{to.who(delayer)} delays{until}", passing(to))

        return tell


@command("leave_encounter")
class LeaveEncounter(Command):
    """Take someone out of the order. If it was their turn, it passes on."""

    character: CharacterId

    def decide(self, scene: Scene) -> Telling:
        leaver, encounter = scene.character(self.character), under_way(scene)
        if leaver.id not in encounter.awaited:
            _slot(scene, leaver)
        is_theirs = holder_of(encounter.turn or "") == leaver.id
        passing = pass_the_turn(scene, encounter, by=leaver.id, leaving=True) if is_theirs else None
        scene.record(EncounterLeft(character=leaver.id))
        return lambda to: sentences(
            to.sees(leaver.id) and f"{to.who(leaver)} leaves the encounter", passing and passing(to)
        )


@command("move_in_order")
class MoveInOrder(Command):
    """Move someone to just `before` another in the order, or else to the end."""

    character: CharacterId
    before: CharacterId | None = None
    nth: Annotated[Nth, called("Which of their turns")] = 1
    before_nth: Annotated[Nth, called("Before which of the other's turns")] = 1

    def decide(self, scene: Scene) -> Telling:
        if (self.before, self.before_nth) == (self.character, self.nth):
            raise Invalid("`before` names the one who moves. Name another, or leave it out.", field="before")
        mover, other = scene.character(self.character), scene.character(self.before) if self.before else None
        slots = _slot(scene, mover, self.nth), _slot(scene, other, self.before_nth) if other else None
        scene.record(MovedInOrder(character=mover.id, before=self.before, slots=slots))

        def tell(to: Audience) -> str:
            place = f", to just before {to.who(other)}" if other and to.sees(other.id) else ""
            return f"{to.who(mover)} moves in the order{place}."

        return tell


def under_way(scene: Scene, round: int | None = None) -> Encounter:
    """The current encounter. It refuses if there is none, or if `round` is given and isn't the current one."""
    if (encounter := scene.state.find(Encounter)) is None:
        raise Refused("No encounter is under way. Start one first.")
    if round not in (None, encounter.round):
        raise Refused(f"It is now round {encounter.round}. See how the encounter stands, and try again.")
    return encounter


def _slot(scene: Scene, character: Character, nth: int = 1) -> str:
    if not (slots := under_way(scene).slots(character.id)):
        raise Refused(f"{character.name} is not in this encounter. Use `join_encounter` first.")
    if nth > len(slots):
        raise Refused(f"{character.name} has only {counted(len(slots), 'turn')} in a round.")
    return slots[nth - 1]
