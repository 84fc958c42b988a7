"""The fifth edition's tables, for a rule set that reads that game's characters from other tools."""

from campaign.rosters.fifth_edition import ABILITIES, DAMAGE_TYPES, IN_FULL, SAVES, SKILLS, modifier, proficiency_at

__all__ = ["ABILITIES", "DAMAGE_TYPES", "IN_FULL", "SAVES", "SKILLS", "modifier", "proficiency_at"]
