"""The roster columns for a sheet's text and its damage multipliers."""

from campaign.rulesets.kit import ByName, Column, Family, Text, cells, sets
from events.games.game import Multiplier

TEXT = Column(
    field="text",
    kind=ByName[Text],
    read=cells.prose,
    held=lambda sheet: {name: text.strip() for name, text in sheet.get("text", {}).items()},
    change=sets("text"),
    keeps_lines=True,
    family=Family(
        marks=("Text",),
        members={
            "Class": "character class",
            "Subclass": "",
            "Ancestry": "race, species",
            "Background": "",
            "Alignment": "",
            "Features": "features and traits, class features",
            "Feats": "",
            "Languages": "",
            "Occupation": "profession",
            "Playbook": "",
        },
        # A sheet with both Race and Species, say, uses the first.
        guesses={"Ancestry": "race, species", "Occupation": "profession", "Features": "class features"},
    ),
)


def _multiplier(text: str) -> float:
    try:
        if 0 <= (by := float(text.replace(",", ".").lstrip("x×"))) <= 1000:
            return by
    except ValueError:
        pass
    raise ValueError("a multiplier, such as 0.5")


DAMAGE_TAKEN = Column(
    field="damage_taken",
    kind=ByName[Multiplier],
    read=cells.optional(_multiplier),
    held=lambda sheet: sheet.get("damage_taken", {}),
    change=sets("damage_taken"),
    family=Family(marks=("Takes",), spell=str.lower),
)
