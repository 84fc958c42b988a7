"""Naming new characters, so that no two share a name, and no number that the table sees counts hidden ones."""

from campaign import limits
from campaign.engine.scene import Scene
from campaign.problems import Invalid
from campaign.prose import listed
from events.character import CharacterRenamed
from projections.namesakes import called, namesakes, split_name
from projections.state import Character
from projections.views.audience import Audience


def in_the_way(scene: Scene, name: str, *, hidden: bool) -> list[Character]:
    """List the characters whose name stops another from taking it. A hidden one gives way to anyone visible."""
    holders = (scene.state.characters[id] for id in called(scene.state, name))
    return [holder for holder in holders if hidden or not holder.hidden]


def new_names(scene: Scene, name: str, count: int, *, hidden: bool) -> list[str]:
    """Return free names for new characters, numbered if need be. A second wave of orcs counts on from the first."""
    if count == 1 and not in_the_way(scene, name, hidden=hidden):
        return [name]
    stem = split_name(name)[0] if count == 1 else name
    taken = [number for id, number in namesakes(scene.state, stem).items() if hidden or not _is_hidden(scene, id)]
    last = max([*taken, 1 if count == 1 else 0])
    return [_numbered(stem, number) for number in range(last + 1, last + count + 1)]


def make_room(scene: Scene, names: list[str]) -> list[Character]:
    """Renumber, in secret, the hidden characters who have these names, and return them."""
    moving = [scene.state.characters[id] for name in names for id in called(scene.state, name) if _is_hidden(scene, id)]
    stem, highest = split_name(names[-1])
    last = max(1, highest, *namesakes(scene.state, stem).values())
    for number, character in enumerate(moving, last + 1):
        scene.record(CharacterRenamed(character=character.id, name=_numbered(split_name(character.name)[0], number)))
    return moving


def _is_hidden(scene: Scene, id: str) -> bool:
    return scene.state.characters[id].hidden


def _numbered(stem: str, number: int) -> str:
    if len(name := f"{stem.strip()} {number}") > limits.NAME_CHARACTERS:
        raise Invalid("`name` is too long to take a number after it. Shorten it.", field="name")
    return name


def renumbering(to: Audience, moved: list[Character]) -> str | None:
    """Return the sentence that tells the game master whom `make_room` renamed, if anyone."""
    if not (moved and to.is_gm):
        return None
    return f"To make room, in secret: {listed(f'{to.formerly(each)} becomes {to.who(each)}' for each in moved)}"
