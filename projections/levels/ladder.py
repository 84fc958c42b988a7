"""The projection of characters' skill levels in Levels."""

from events.levels.ladder import LevelRaised, LevelsBegun, LevelsSet, LevelsSettings
from events.marks import Internal, OnSheet
from events.sheet import ValuesSet
from projections.fold import character_exists, character_lives, fit, fold
from projections.house import settings_in
from projections.records import Record, record, shown
from projections.state import Character, State
from projections.views.sight import Sight


@record("skills", of=Character, always=True)
class Skills(Record, kw_only=True):
    levels: Internal[dict[str, int]] = {}
    """Each skill's level on the ladder of six, whichever ladder the campaign uses."""


@shown(Skills, words={"levels.*": "level in {}"})
def levels(source: State | Sight, skills: Skills) -> OnSheet[dict[str, int]]:
    if not skills.levels:
        return {}
    house = settings_in(source, LevelsSettings)
    return {skill: house.on_ladder(level) for skill, level in skills.levels.items()}


fit(LevelsBegun, LevelsSet)(character_exists)
fit(LevelRaised)(character_lives)


@fold(LevelsBegun, LevelsSet)
def set_levels(state: State, event: LevelsBegun | LevelsSet) -> None:
    if event.levels:
        state.change(Skills, event.character).levels |= event.levels


@fold(ValuesSet)
def remove(state: State, event: ValuesSet) -> None:
    for skill in state.get(Skills, event.character).levels.keys() & event.removed:
        del state.change(Skills, event.character).levels[skill]


@fold(LevelRaised)
def advance(state: State, event: LevelRaised) -> None:
    known = state.change(Skills, event.character).levels
    known[event.skill] = min(event.top, known.get(event.skill, event.start) + event.steps)
