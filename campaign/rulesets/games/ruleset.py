"""The declaration of the rule set that plays games from a file."""

from pathlib import Path

from campaign.rulesets.games import file_hooks, files, game, values
from campaign.rulesets.games.compendium import library
from campaign.rulesets.games.play.triggers import Triggers
from campaign.rulesets.games.sheets import breakdown, columns, summaries
from campaign.rulesets.kit import CharacterFiles, ItemKind, RuleSet

GAMES = RuleSet(
    name="other",
    title="Another game",
    about="Any game, from one file: sheets that roll, attack and heal.",
    packages=(
        "events.games",
        "projections.games",
        "campaign.rulesets.games.play",
        # Hooks run in the order of their import, and a new sheet gets its own features before the compendium's.
        "campaign.rulesets.games.sheets",
        "campaign.rulesets.games",
        "campaign.rulesets.games.compendium",
    ),
    plays_anywhere=True,
    columns=(columns.TEXT, columns.DAMAGE_TAKEN),
    pages=Path(__file__).parent / "pages",
    games=files.shipped,
    coins=game.coins,
    initiative=game.initiative,
    named_values=values.named_values,
    prepare_sheet=values.prepare_sheet,
    usual_hp=game.usual_hp,
    warm_up=library.warm_up,
    effects=Triggers(),
    item_kinds=(ItemKind("gear", ("effect", "actions", "slot")), ItemKind("weapon", ("effect", "actions", "slot"))),
    questions={"value": breakdown.value_made_up, "actions": summaries.actions_in_figures},
    routes="campaign.rulesets.games.routes",
    character_files=CharacterFiles(file_hooks.read_character, file_hooks.write_character),
    for_creatures=file_hooks.actions_and_spells,
)
