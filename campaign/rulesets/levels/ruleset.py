"""The declaration of the Levels rule set."""

from pathlib import Path

from campaign.rulesets.kit import ItemKind, Pool, RuleSet
from campaign.rulesets.levels import ladder, rules, sheet

LEVELS = RuleSet(
    name="levels",
    title="Levels",
    about="A die for each level of skill, and burst fire.",
    packages=("events.levels", "projections.levels", "campaign.rulesets.levels"),
    plays_in=("era",),
    kept_in=("other",),
    borrows=("armor", "define_armor", "ties_succeed", "position_modifier", "use_suggested_numbers", "dice"),
    item_kinds=(ItemKind("gun", ("rate", "damage", "ammunition"), needs="rate"),),
    columns=(sheet.COLUMN,),
    initiative=lambda scene, character: rules.die_of(ladder.level_in(scene, character, "initiative")).notation,
    named_values=sheet.levels_on_the_sheet,
    read_damage=lambda scene, damage: Pool.parse(damage),
    pages=Path(__file__).parent / "pages",
)
