"""What this rule set gives the server's imports and exports of characters and creatures.

The readers are slow to import, so each is imported when it is first needed.
"""

from typing import Any

import msgspec

from campaign.rulesets.games.actions.plans import in_full
from campaign.rulesets.games.compendium.library import shipped_of_a_kind
from campaign.rulesets.kit import Character, State
from projections.games.compendium import OwnEntry
from projections.games.sheet import game_in


def read_character(content: bytes, encoding: str | None, rules: str) -> tuple[dict[str, object], bytes | None]:
    from campaign.rulesets.games.heroes.readers.files import read_with_portrait

    file, portrait = read_with_portrait(content, encoding, rules)
    return {"type": "import_character", "file": file}, portrait


def write_character(state: State, character: Character, is_gm: bool) -> object:
    from campaign.rulesets.games.heroes.sheet_file import file_of

    return file_of(state, character, is_gm=is_gm)


def actions_and_spells(state: State) -> tuple[dict[str, Any], list[str]]:
    game = game_in(state)
    shipped = (each.name for each in shipped_of_a_kind(game.compendium, "spell").values())
    own = (each.name for each in state[OwnEntry].values() if each.kind == "spell")
    return {name: msgspec.to_builtins(in_full(each, game)) for name, each in game.actions.items()}, [*shipped, *own]
