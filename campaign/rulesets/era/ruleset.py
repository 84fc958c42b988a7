"""The declaration of the Era rule set."""

from pathlib import Path

from campaign.rulesets.combat import house
from campaign.rulesets.era import advice, gear, rules, sheet, wire
from campaign.rulesets.kit import Pool, RuleSet

ERA = RuleSet(
    name="era",
    title="Era",
    about="Q'ort, bows, opposed checks and soak.",
    packages=("events.combat", "events.era", "projections.combat", "projections.era", "campaign.rulesets.era"),
    plays_in=sheet.ALSO_PLAYED_IN,
    kept_in=("other",),
    item_kinds=gear.ITEM_KINDS,
    columns=sheet.COLUMNS,
    usual_hp=lambda scene: house.house(scene).peasant_hp,
    initiative=lambda scene, character: rules.CHECK_DICE.notation,
    read_damage=lambda scene, damage: Pool.parse(damage),
    questions={wire.BestArrowQuery: advice.best_arrow, wire.RangeQuery: advice.damage_by_range},
    pages=Path(__file__).parent / "pages",
)
