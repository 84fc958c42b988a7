"""House rules: the numbers that the published rules leave open, as settings of a campaign."""

from attrs import Factory, frozen


@frozen(kw_only=True)
class Spell:
    bound: int
    recall_cost: int
    past_obstacles: bool = False


def _known_spells() -> dict[str, Spell]:
    return {
        "returning": Spell(bound=2, recall_cost=1),
        "teleporting": Spell(bound=3, recall_cost=4, past_obstacles=True),
    }


@frozen(kw_only=True)
class House:
    pain_threshold: int = 4
    resurrection_hp: int = 1
    qort_recovery: int = 1
    qort_progression: int = 1
    dispel_cost: int = 1
    spells: dict[str, Spell] = Factory(_known_spells)
