"""Showing the table a roll, a check or an action that was made in secret."""

from typing import Annotated, NamedTuple

from msgspec.structs import replace

from campaign.commands.correction import request_of, ruling_of
from campaign.commands.roll import named_roll
from campaign.engine.command import Command, Telling, Told, command, parse_command
from campaign.engine.contest import Contest
from campaign.engine.scene import Scene
from campaign.problems import NotFound, Refused
from campaign.wire.fields import Position
from events.catalog import Event, carried_over
from events.entry import Entry
from events.roll import Contested, DiceRolled, ResultRevealed, RollRevealed
from events.sentence import Name, with_names
from events.wording import called
from projections.state import Character
from projections.views.audience import UNSEEN, Audience
from projections.views.entry import renditions_of, seen_by

TOPIC = "revealing"

_PREFACE = "A secret roll is revealed."


@command("reveal_roll", sent_by="player", runs_alone=True)
class RevealRoll(Command):
    """Show the table a secret or blind roll, or a secret check or action, as a public copy.

    A player may reveal their own secret ones.
    """

    position: Annotated[Position, called("Entry")]

    def party_for(self, scene: Scene) -> str:
        return scene.party_of_entry(self.position)

    def decide(self, scene: Scene) -> Telling:
        entry = scene.past.log.entry(self.position) if self.position <= scene.past.head else None
        seen = entry and (scene.actor.is_gm or entry.seat == scene.actor.id) and seen_by(entry, scene.actor)
        if not (entry and seen and seen.events and (seen.kind == "roll" or _contest_in(entry))):
            raise NotFound("There is no roll of yours to reveal at that position. Look for it in the log.")
        if not seen.secret or seen.undone:
            raise Refused(f"That roll is {'undone' if seen.undone else 'no secret'}. Name another.")
        contest = _contest_in(entry)
        return _reveal_contest(scene, entry, contest) if contest else _reveal_roll(scene, entry)


def _contest_in(entry: Entry) -> Contested | None:
    return next((event for event in entry.events() if isinstance(event, Contested)), None)


def _copy(scene: Scene, entry: Entry, roll: DiceRolled) -> None:
    roller = roll.character if roll.character in scene.state.characters else None
    scene.record(carried_over(RollRevealed, roll, character=roller, position=entry.position))


def _reveal_roll(scene: Scene, entry: Entry) -> Telling:
    roll = entry.events()[0]
    assert isinstance(roll, DiceRolled)
    _copy(scene, entry, roll)
    roller = scene.state.characters.get(roll.character or "")

    def tell(to: Audience) -> Told:
        if roller and "@" in roll.expression:
            to.sees_sheet(roller.id)  # If the table sees the sheet, asking makes the copy rest on that.
        who = to.who(roller) if roller and to.sees(roller.id) else renditions_of(entry).by
        fell = f"{list(roll.faces)}{' by hand' if roll.by_hand else ''}, for {roll.total}"
        return Told(f"{_PREFACE} {who} rolled {named_roll(roll)}: {fell}.", {"total": roll.total})

    return tell


class _InTheOpen(NamedTuple):
    """A contest as the table would have been told it."""

    told: Told
    audience: Audience
    events: list[Event]
    """The events without their parts, so that the audience's `withheld` are indexes into this list."""


def _reveal_contest(scene: Scene, entry: Entry, contest: Contested) -> Telling:
    if not (actor := scene.state.characters.get(contest.character)):
        raise Refused("Whoever made that roll has left the story. Bring them back first.")
    then = _settled_again(scene, entry, {})
    if any(isinstance(event, Contested) and event.success != contest.success for event in then.events):
        # An undo has changed the sheets since, and the result stands.
        then = _settled_again(scene, entry, {"force": "success" if contest.success else "failure"})
    scene.record(ResultRevealed(position=entry.position, character=actor.id, success=contest.success))
    for index, event in enumerate(then.events):
        if isinstance(event, DiceRolled) and index not in then.audience.withheld:
            _copy(scene, entry, event)

    def tell(to: Audience) -> Told:
        # Asking for each clearance records it, so that the copy rests on all that it tells.
        known = [to.knows(clearance, id) for clearance, ids in then.audience.cleared.items() for id in ids]
        if not (to.is_gm or all(known)):
            return Told(f"{_PREFACE} {to.who(actor)} {'succeeded' if contest.success else 'failed'}.", {})
        return Told(f"{_PREFACE} {_by_todays_names(then.told.text, scene, to)}", then.told.outcome)

    return tell


def _settled_again(scene: Scene, entry: Entry, ruling: dict[str, str]) -> _InTheOpen:
    """Resolve an entry's contest again in the open, with the same dice, on a scratch copy of the state before it."""
    again = parse_command(request_of(entry) | ruling_of(entry) | ruling)
    assert isinstance(again, Contest)
    then = Scene(scene.past.state_before(entry), replace(scene.actor, role="gm"), {}, scene.rng, scene.now)
    with then.state.journaling():
        telling = again.resolve_again(then, entry)
        table = Audience(then.state, is_gm=False, withheld=then.concealed)
        return _InTheOpen(Told.of(telling(table)), table, [event for event in then.events if not event.part_of])


def _by_todays_names(text: str, scene: Scene, to: Audience) -> str:
    state = scene.state

    def today(name: Name) -> str:
        if name.collection == Character.collection:
            return to.who(state.characters[name.id]) if name.id in state.characters else UNSEEN
        return to.what(state.items[name.id]) if name.id in state.items else "something"

    return with_names(text.replace(UNSEEN, UNSEEN.capitalize(), text.startswith(UNSEEN)), today)
