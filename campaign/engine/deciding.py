"""From a command to all that it leads to. Nothing here writes."""

from collections.abc import Callable
from typing import NamedTuple

from attrs import evolve

from campaign.engine.command import Command, Telling, Told
from campaign.engine.rulesets import effects_in, kept_in
from campaign.engine.scene import Scene
from campaign.engine.telling import settle
from campaign.history.revision import Revision
from campaign.prose import sentences
from events.entry import Entry
from projections.journal import Journal
from projections.state import Character
from projections.views.audience import Audience


class Decision(NamedTuple):
    entry: Entry
    touched: Journal
    revision: Revision | None
    """For an undo, a redo or a correction: the history that takes the place of today's, with the entry folded in."""


def decide(command: Command, scene: Scene, position: int, charge: Callable[[int], None] | None = None) -> Decision:
    """The scene's state then holds the entry, unless there is a revision. A refusal leaves it as it was.

    `charge` is given the bytes that the entry adds, and may refuse them.
    """
    command.require_played(scene)
    if revision := command.revise(scene):
        scene = evolve(scene, state=revision.replay.state, revision=revision)
    scene.position = position
    with scene.state.journaling() as touched:
        for event in revision.events() if revision else ():
            scene.record(event)
        telling = command.decide(scene)
        for effects in effects_in(scene.rules):
            effects.after_command(scene)
        entry = settle(scene, _with_sequels(scene, telling) if scene.sequels else telling, command.type, position)
        _work_out_sheets(scene, touched)
        if charge:
            charge(scene.weight)
    return Decision(entry, touched, revision)


def _with_sequels(scene: Scene, telling: Telling) -> Telling:
    def tell(to: Audience) -> Told:
        text, outcome = Told.of(telling(to))
        return Told(sentences(text, *(sequel(to) for sequel in scene.sequels)), outcome)

    return tell


def _work_out_sheets(scene: Scene, touched: Journal) -> None:
    """The views will want their values. Here, unlike there, the entry can still be taken back if that runs long."""
    for kind, id in touched:
        if kind is Character and (character := scene.state.characters.get(id)):
            for rule_set in kept_in(scene.rules):
                rule_set.prepare_sheet(scene, character)
