"""The fifth edition's abilities, skills and types of damage, which importing both heroes and monsters needs."""

ABILITY_NAMES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
IN_FULL = {name[:3]: name for name in ABILITY_NAMES}
ABILITIES = tuple(IN_FULL)
SKILLS_BY_ABILITY = {
    "str": ("athletics",),
    "dex": ("acrobatics", "sleight_of_hand", "stealth"),
    "con": (),
    "int": ("arcana", "history", "investigation", "nature", "religion"),
    "wis": ("animal_handling", "insight", "medicine", "perception", "survival"),
    "cha": ("deception", "intimidation", "performance", "persuasion"),
}
SKILLS = {skill: ability for ability, skills in SKILLS_BY_ABILITY.items() for skill in skills}
SKILL_NAMES = tuple(sorted(SKILLS))
SAVES = {f"{ability}_save": ability for ability in ABILITIES}
DAMAGE_TYPES = (
    "acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic", "piercing", "poison", "psychic",
    "radiant", "slashing", "thunder",
)  # fmt: skip


def modifier(score: int) -> int:
    return (score - 10) // 2


def proficiency_at(level: int) -> int:
    """Return the proficiency bonus at a level, or at a challenge rating that is rounded down."""
    return 2 + (max(level, 1) - 1) // 4
