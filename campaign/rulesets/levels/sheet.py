"""What Levels adds to a character's sheet, to a roster and to the house rules."""

from collections.abc import Iterable, Mapping
from operator import itemgetter
from typing import Annotated, Any

from attrs import Factory
from msgspec import Meta

from campaign.rulesets.kit import (
    ByName,
    Changes,
    Character,
    Column,
    CreateCharacter,
    Family,
    Json,
    Scene,
    SetHouseRules,
    SetValues,
    about_field,
    as_known,
    cells,
    extends,
    gm_only,
    require_room,
    sets,
)
from campaign.rulesets.kit.common import RosterImported
from campaign.rulesets.levels import rules as levels
from events.levels import ladder
from events.levels.ladder import LevelsBegun, LevelsSet, LevelsSettings
from projections.levels.ladder import Skills
from projections.levels.ladder import levels as on_the_ladder

Level = Annotated[ladder.Level, Meta(description="A number on the ladder, or its name.")]

_INEPT = ("Inept", "Unskilled")


def house(scene: Scene) -> LevelsSettings:
    """Return the campaign's house rules for Levels."""
    return scene.settings(LevelsSettings)


def skills_of(scene: Scene, character: Character) -> dict[str, int]:
    """Return a character's levels by skill, on the ladder of six."""
    return scene.state.get(Skills, character.id).levels


def levels_on_the_sheet(scene: Scene, character: Character) -> dict[str, int]:
    """Return a character's levels by skill, numbered as on the campaign's own ladder."""
    return on_the_ladder(scene.state, scene.state.get(Skills, character.id))


def _levels_of(scene: Scene, written: Mapping[str, int | str]) -> dict[str, int]:
    is_from_a_roster = bool(scene.events) and isinstance(scene.events[0], RosterImported)
    return _on_the_ladder_of_six(scene, written, may_be_inept=is_from_a_roster)


def _on_the_ladder_of_six(scene: Scene, written: Mapping[str, int | str], *, may_be_inept: bool) -> dict[str, int]:
    """Convert written levels to the ladder of six.

    The ladder of five has no Inept to give. But a sheet may keep one from before, as 0, and so may a roster.
    """

    def level_of(level: int | str) -> int:
        is_inept = level == 0 or str(level).capitalize() in _INEPT
        return 1 if may_be_inept and is_inept else levels.level_of(level, ladder=house(scene).ladder)

    with about_field("levels"):
        return {skill: level_of(level) for skill, level in written.items()}


@extends(CreateCharacter)
class NewLevels(CreateCharacter.Hooks):
    levels: ByName[Level] = Factory(dict)

    def on_create(self, scene: Scene, character: Character) -> None:
        scene.record(LevelsBegun(character=character.id, levels=_levels_of(scene, self.levels)))


@extends(SetValues)
class ChangedLevels(SetValues.Hooks):
    levels: Annotated[
        ByName[Level], Meta(description="Only the game master may change these."), gm_only("change levels")
    ] = Factory(dict)

    def before_set(self, scene: Scene, character: Character, removed: tuple[str, ...]) -> None:
        if skills_of(scene, character).keys() & removed:
            scene.require_gm("change levels")

    def on_set(self, scene: Scene, character: Character) -> Changes:
        known = skills_of(scene, character)
        changed = {as_known(skill, known): level for skill, level in _levels_of(scene, self.levels).items()}
        scene.record(LevelsSet(character=character.id, levels=changed))
        require_room(len(skills_of(scene, character)), "levels on a sheet")
        return {skill: levels.name_of(level) for skill, level in changed.items()}


@extends(SetHouseRules)
class DefaultLevel(SetHouseRules.Hooks):
    def as_recorded(self, scene: Scene, changes: Mapping[str, Any]) -> Changes:
        if "default_level" not in changes:
            return {}
        rungs = changes.get("ladder", house(scene).ladder)
        return {"default_level": levels.level_of(changes["default_level"], ladder=rungs)}

    def as_told(self, scene: Scene, changes: Mapping[str, Any]) -> Changes:
        return {"default_level": levels.name_of(changes["default_level"])} if "default_level" in changes else {}


def _is_level_name(text: str) -> bool:
    return text.capitalize() in (*levels.NAMES, *levels.OTHER_NAMES)


def _level(text: str) -> int | str:
    if _is_level_name(text):
        return text
    if text.removesuffix(".0") not in [str(level + 1) for level in range(len(levels.NAMES))]:
        raise ValueError(f"a level from 1 to {len(levels.NAMES)}, or one of {', '.join(levels.NAMES)}")
    return cells.number(text)


def _as_on_a_sheet(scene: Scene, written: dict[str, Any]) -> dict[str, int]:
    of_six = _on_the_ladder_of_six(scene, written, may_be_inept=True)
    return {skill: house(scene).on_ladder(level) for skill, level in of_six.items()}


def _set(changed: dict[str, int], sheet: Json, row: Json) -> Iterable[Json]:
    return sets("levels")({skill: level or _INEPT[0] for skill, level in changed.items()}, sheet, row)


COLUMN = Column(
    field="levels",
    kind=ByName[Level],
    headings="skill levels",
    guesses="levels, skills",
    read=cells.optional(_level),
    held=itemgetter("levels"),
    write=lambda level, state: levels.NAMES[level - state["house"]["ladder"] - 1],
    settle=_as_on_a_sheet,
    change=_set,
    family=Family(marks=("Level", "skill"), members={"dodge": "dodge"}, spell=str.lower, is_member=_is_level_name),
)
