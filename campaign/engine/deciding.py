"""Deciding a command: turning it into an entry and a changed state. Nothing here writes to the store."""

from collections.abc import Callable

from attrs import evolve
from msgspec import Struct

from campaign.engine.command import Command, Telling, Told
from campaign.engine.rulesets import effects_in, kept_in
from campaign.engine.scene import Scene
from campaign.engine.telling import build_entry
from campaign.history.revision import Revision
from campaign.problems import Refused
from campaign.prose import sentences
from events.entry import Entry
from projections.journal import Journal
from projections.parties import merged_into
from projections.state import Character
from projections.views.audience import Audience


class Decision(Struct):
    entry: Entry
    touched: dict[str, Journal]
    """The journal of the records that the entry changed, by party."""
    revision: Revision | None
    """For an undo, a redo or a correction: the history that takes the place of today's, with the entry folded in."""


def decide(command: Command, scene: Scene, position: int, charge: Callable[[int], None] | None = None) -> Decision:
    """Decide a command, and fold its entry into the scene's state, or the revision's if there is one.

    A refusal leaves the state as it was. `charge` is given the bytes that the entry adds, and may refuse them.
    """
    scene = where_it_happens(command, scene)
    command.require_played(scene)
    if revision := command.revise(scene):
        # The revision may have removed the very party from which the command came.
        party = merged_into(revision.replay.state, scene.party)[-1]
        scene = evolve(scene, state=revision.replay.state, revision=revision).at(party)
    scene.position = position
    with scene.state.journaling() as journal:
        for event in revision.events() if revision else ():
            scene.record(event)
        telling = command.decide(scene)
        if scene.meeting:
            scene.meeting.aftermath = len(scene.events)
        for effects in effects_in(scene.rules):
            for _ in scene.wherever_it_happened():
                effects.after_command(scene)
        entry = build_entry(
            scene, _with_sequels(scene, telling) if scene.has_sequels else telling, command.type, position
        )
        _work_out_sheets(scene, journal)
        if charge:
            charge(scene.weight)
        return Decision(entry, dict(scene.state.journals), revision)


def where_it_happens(command: Command, scene: Scene) -> Scene:
    """Return the scene in the command's party: a player's own, or for a game master that of whatever it names."""
    if scene.state.is_split and scene.actor.is_gm and (party := command.party_for(scene)) != scene.party:
        return scene.at(party)
    return scene


def require_no_detour(command: Command, scene: Scene) -> None:
    """Refuse a command that would take place in another party than its sender chose, since things have moved.

    One that names an entry or a party may go there, since those stay where they are. Characters and items move.
    """
    is_astray = scene.party != scene.actor.standpoint.chosen
    if is_astray or scene.party != where_it_happens(command, scene).party == Command.party_for(command, scene):
        raise Refused("The parties have changed since then. Look at the table, and do it again if it still applies.")


def _with_sequels(scene: Scene, telling: Telling) -> Telling:
    def tell(to: Audience) -> Told:
        if scene.aside and not to.is_gm:
            return Told(scene.aside(to), {})
        text, outcome = Told.of(telling(to))
        return Told(sentences(text, *(sequel(to) for sequel in scene.sequels_for(to))), outcome)

    return tell


def _work_out_sheets(scene: Scene, touched: Journal) -> None:
    """Compute the changed sheets' values for the views now, while the entry can be rolled back if that runs long."""
    for kind, id in touched:
        if kind is Character and (character := scene.state.characters.get(id)):
            for rule_set in kept_in(scene.rules):
                rule_set.prepare_sheet(scene, character)
