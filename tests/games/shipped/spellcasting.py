"""A d20 table for trying spells: Ada casts them with +4, a bonus of +10 to hit and a difficulty of 18."""

from campaign.rulesets.games.compendium.library import shipped_entries
from tests.games.shipped.playing import playing

SPELLS = {entry.name: entry for entry in shipped_entries("d20").values() if entry.kind == "spell"}


def casting(database, level=17):
    """Her ally Bo and the ogre have no modifiers, and AC 10."""
    ada = {"hp": 500, "attributes": {"level": level, "caster_level": 20, "INT": 18}}
    table = playing(database, "d20", ada, {"hp": 500})
    table.do("create_character", id="bo", name="Bo", party=True, hp=500)
    return table
