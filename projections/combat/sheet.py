"""A character's fatigue and armor, the armors of a campaign, and the stance that an action rests on."""

from events.combat.stance import StanceReliedOn
from events.marks import OnSheet, Secret
from projections.fold import fit
from projections.house import House
from projections.records import Record, record
from projections.state import Character, State


@record("era_sheets", of=Character, always=True, phrases={"armor": {"full_plate": "full plate"}})
class EraSheet(Record, kw_only=True):
    fatigue: OnSheet[int] = 0
    magic_user: OnSheet[bool] = False
    armor: OnSheet[str] = "none"


@record("armory", of=House, always=True, words={"armors.*": "soak of {}"})
class Armory(Record, kw_only=True):
    armors: Secret[dict[str, str]] = {}
    """The soak dice of each armor that the game master has defined."""


@fit(StanceReliedOn)
def has_stance(state: State, event: StanceReliedOn) -> bool:
    if event.character not in state.characters:
        return False
    conditions = state.characters[event.character].conditions.keys()
    return not (event.any_of and conditions.isdisjoint(event.any_of)) and conditions.isdisjoint(event.none_of)
