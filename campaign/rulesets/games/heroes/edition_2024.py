"""Building characters of the 2024 edition. The compendium is of 2014, so only what plays alike in both is taken."""

from collections.abc import Callable

from campaign.rulesets.games.compendium.builder import Builder
from campaign.rulesets.games.heroes.entries import key_of, without_remarks
from campaign.rulesets.kit import Character, Scene
from events.games.compendium import Entry


def _keys(names: str) -> frozenset[frozenset[str]]:
    return frozenset(key_of(name) for name in names.split(", "))


RETOLD = _keys(
    "Rage, Reckless Attack, Second Wind, Bardic Inspiration, Font of Inspiration, Channel Divinity, Lay on Hands, "
    "Preserve Life, Font of Magic, Dark One's Blessing"
)
"""Features that roll the same in both editions. The file's words are kept too, for their duration or recovery."""
_ALIKE = RETOLD | _keys(
    "Darkvision, Dwarven Resilience, Fey Ancestry, Brave, Halfling Nimbleness, Naturally Stealthy, "
    "Relentless Endurance, Unarmored Defense, Danger Sense, Fast Movement, Feral Instinct, Extra Attack, Evasion, "
    "Uncanny Dodge, Sneak Attack, Cunning Action, Reliable Talent, Elusive, Action Surge, Improved Critical, "
    "Superior Critical, Archery, Defense, Dueling, Two-Weapon Fighting, Cutting Words, Disciple of Life, "
    "Blessed Healer, Supreme Healing, Distant Spell, Empowered Spell, Quickened Spell, Subtle Spell, Agonizing Blast, "
    "Armor of Shadows, Ascendant Step, Mask of Many Faces, Master of Myriad Forms, Misty Visions, "
    "Visions of Distant Realms, Whispers of the Grave, Mystic Arcanum, Arcane Recovery, Sculpt Spells, "
    "Empowered Evocation, Aura of Protection, Aura of Courage, Aura of Devotion, Colossus Slayer, "
    "Unarmored Movement, Slow Fall"
)


class EditionBuilder(Builder):
    """A builder that skips 2014 features that differ in 2024, and granted spells, which the file lists itself.

    `revised` has the classes that this applies to, and None for an ancestry.
    """

    def __init__(self, scene: Scene, character: Character, is_named: Callable[[str], bool]) -> None:
        super().__init__(scene, character)
        self._is_named, self.revised = is_named, set[str | None]()

    def take(
        self, entry: Entry, of_class: str | None = None, *, worn: bool | None = None, is_free: bool = False
    ) -> None:
        name = without_remarks(entry.name)
        differs = entry.kind == "feature" and not (key_of(name) in _ALIKE and self._is_named(name))
        if not (of_class in self.revised and (differs or entry.kind == "spell")):
            super().take(entry, of_class, worn=worn, is_free=is_free)
