"""What Era and Levels both fight with: opposed checks, fatigue, position, and damage against soak.

It is no rule set, and declares no command. Its events and records are registered with Era, and stored under its names.
"""
