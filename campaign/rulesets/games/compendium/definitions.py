"""The commands that add and remove a game master's own compendium entries."""

from typing import Annotated

from msgspec import Meta

from campaign.rulesets.games.actions.plans import in_full
from campaign.rulesets.games.compendium.library import only_adds_wording
from campaign.rulesets.games.compendium.spells import spell_actions
from campaign.rulesets.games.validation.checks import check_actions, check_effect
from campaign.rulesets.kit import (
    Command,
    Invalid,
    Name,
    NotFound,
    Scene,
    Telling,
    Told,
    command,
    counted,
    limits,
    listed,
    require_room,
)
from events.games.compendium import EntriesDefined, Entry, EntryKind, EntryRemoved
from events.games.game import Game
from projections.games.compendium import OwnEntry, entry_id
from projections.games.sheet import game_in


def check_entry(entry: Entry, game: Game, place: str) -> None:
    """Validate a compendium entry as it would be on a sheet, where a spell has its level and is sustained."""
    own = {entry.name: entry.action} if entry.action else {}
    for name, action in (own | entry.actions).items():
        in_full(action, game, f"{place}actions.{name}.like")
    check_actions(
        spell_actions(entry, game, {}) if entry.kind == "spell" else own | entry.actions, game, {}, f"{place}actions."
    )
    if entry.effect:
        check_effect(entry.effect, game, f"{place}effect.", own | entry.actions)
    steps = [*filter(None, (entry.gives, entry.first, entry.later)), *entry.levels.values()]
    for choice in (choice for step in steps for choice in step.choose):
        if bool(choice.kind) == bool(choice.values):
            raise Invalid(f"The choice {choice.name} needs either a `kind` or `values`.", field=place.rstrip("."))
    if (entry.kind == "class") != (entry.hit_die is not None):
        raise Invalid(f"`{place}hit_die` is for a class, and every class needs one.", field=f"{place}hit_die")


def require_room_for_entries(count: int) -> None:
    require_room(count, "entries of your own in the compendium", limits.COMPENDIUM_ENTRIES)


def _named(entries: list[Entry]) -> str:
    return entries[0].name if len(entries) == 1 else counted(len(entries), "entry", "entries")


@command("define_entries", label="Add to the compendium", runs_alone=True, most_bytes=limits.ROSTER_BYTES)
class DefineEntries(Command):
    """Add `entries` to the compendium, which the whole table can read. Each replaces any of its kind and name.

    One that has only `wording` adds that to the game's own, which otherwise stays.
    Sheets keep what they have already taken. The manual's page on the compendium explains each field.
    """

    entries: Annotated[tuple[Entry, ...], Meta(min_length=1, max_length=limits.COMPENDIUM_ENTRIES)]

    def decide(self, scene: Scene) -> Telling:
        for index, entry in enumerate(self.entries):
            check_entry(entry, game_in(scene.state), f"entries[{index}].")
        scene.record(EntriesDefined(position=scene.position, entries=self.entries, count=len(self.entries)))
        require_room_for_entries(len(scene.state[OwnEntry]))
        shipped = game_in(scene.state).compendium
        worded = [it for it in self.entries if only_adds_wording(shipped, it)]
        whole = [it for it in self.entries if not only_adds_wording(shipped, it)]
        what = listed(filter(None, (whole and _named(whole), worded and f"the wording of {_named(worded)}")))
        return lambda to: Told(f"The compendium gains {what}.", {"count": len(self.entries)})


@command("remove_entry", label="Remove from the compendium")
class RemoveEntry(Command):
    """Take one of your own entries out of the compendium. Any of that name that ships with the game comes back."""

    kind: EntryKind
    name: Name

    def decide(self, scene: Scene) -> Telling:
        if (own := scene.state.find(OwnEntry, entry_id(self.kind, self.name))) is None:
            raise NotFound(f"You have added no {self.kind} called {self.name}.", field="name")
        scene.record(EntryRemoved(kind=own.kind, name=own.name))
        return lambda to: f"The compendium loses {own.name}."
