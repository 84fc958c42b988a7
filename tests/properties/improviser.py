"""Plausible commands, made up from their schemas, so that a new command is played without a line here."""

import re
from functools import cache

from campaign.engine.schemas import command_schemas
from tests.support.pictures import PICTURE

ROLLS = ("1d6", "2d10+3", "4d6kh3", "1d20+@STR", "2d8+1", "12")
WORDS = {
    "action": ("jab", "jab", "mend", "hold", "brace"),
    "react.action": ("duck", "press"),
    "ask.action": ("brace",),
    "spell": ("returning", "teleporting", "blinking"),
    "armor": ("none", "leather", "plate", "hide"),
    "condition": ("prone", "grappled", "stunned"),
    "conditions": ("prone", "grappled"),
    "resource": ("gold", "luck", "grit", "wits"),
    "resources": ("gold", "luck"),
    "attributes": ("STR", "DEX"),
    "thresholds": ("STR", "DEX"),
    "remove": ("DEX",),
    "levels": ("dodge", "guns"),
    "skill": ("dodge", "guns"),
    "against_skill": ("dodge", "guns"),
    "level": ("Expert",),
    "default_level": ("Novice",),
    "kind": ("long",),
    "scene": ("cave",),
    "text": ("Rain.", "A *bell* rings", "See [[Rain.]]. %%Or not.%%"),
    "name": ("blinking", "hide", "long", "Íñigo", "Orc"),
    "class": ("Mage",),
    "classes": ("Mage",),
    "choices": ("Gift", "DEX"),
    "spells": ("Glow",),
    "put_away": ("Glow",),
    "equipment": ("Lamp",),
    "add_to_sheet.entries": ("Glow", "Hardy", "Lamp"),
    "entry": ("Glow", "Hardy"),
    "remove_entry.name": ("Glow", "Hardy", "Lamp", "Orc"),
    "file": tuple(f'{{"format": "campaign character 1", "name": "{name}", "hp": 8}}' for name in ("Pilgrim", "Bran")),
}
NUMBERS = {
    "draw": (30, 40, 50),
    "acts_as_draw": (50,),
    "grains": (150, 200),
    "acts_as_grains": (400,),
    "attributes": (9, 14, 16),
    "hp": (3, 12, 30),
    "qort": (6, 12),
    "rate": (6, 10),
    "ammunition": (12, 40),
    "yards": (10, 40),
    "exposure": (0.5, 1),
    "fraction": (0.5, 1),
    "count": (1, 2),
}
TRAITS = {"bow": "draw", "arrow": "grains", "weapon": "damage", "gun": "rate"}


class Improviser:
    """`known` maps each kind of reference to the ids that may be named. `fresh` begins new ids and names.

    `words` gives other choices for the text of some fields, by the field's name.
    """

    def __init__(self, rng, known, *, fresh="", audio="", words=()):
        self.rng, self.known, self.fresh, self.audio = rng, known, fresh, audio
        self.words = WORDS | dict(words)

    def command(self, type):
        self.type = type
        return self._value(command_schemas()[type], type)

    def _value(self, schema, name):
        rng = self.rng
        schema = rng.choice([option for option in schema.get("anyOf", [schema]) if option.get("type") != "null"])
        if "anyOf" in schema:
            return self._value(schema, name)
        if "const" in schema or "enum" in schema:
            return rng.choice(schema.get("enum") or [schema["const"]])
        if schema.get("x-ref") == "character" and self.type == "bring_back":
            return "hermit"
        if "x-ref" in schema:
            return rng.choice(self.known.get(schema["x-ref"]) or ["nothing"])
        match schema["type"]:
            case "boolean":
                return rng.random() < 0.5
            case "integer" | "number":
                return max(schema.get("minimum", 0), rng.choice(NUMBERS.get(name, (0, 1, 1, 2, 3, 5))))
            case "string":
                return self._text(schema, name)
            case "array":
                return [self._value(schema["items"], name) for _ in range(rng.choice((1, 1, 1, 2, 3)))]
            case _ if "properties" in schema:
                return self._object(schema)
        return {self._text({}, name): self._value(schema["additionalProperties"], name)}

    def _text(self, schema, name):
        if name == "id":
            return f"{self.fresh}{self.rng.choice('abcdefgh')}"
        if schema.get("format") == "date":
            return "2024-03-09"
        if name == "picture":
            return PICTURE.id
        if name == "audio":
            return self.audio
        words = self.words.get(f"{self.type}.{name}") or self.words.get(name, ("Rain.", "A *bell* rings"))
        text = self.rng.choice(ROLLS if "examples" in schema else words)
        return self.fresh + text if name == "name" else text

    def _object(self, schema):
        fields = schema["properties"]
        optional = [name for name in fields if name not in schema["required"] and name != "dice"]
        chosen = [*schema["required"], *self.rng.sample(optional, min(len(optional), self.rng.choice((0, 1, 1, 2, 3))))]
        made = {name: self._value(fields[name], name) for name in chosen}
        if (trait := TRAITS.get(made.get("kind"))) in fields:
            made[trait] = self._value(fields[trait], trait)
        return dict(sorted(made.items()))


def references(state):
    """What a state holds that a command can name."""
    kinds = ("character", "item", "goal", "complication", "coming_event", "track", "playlist")
    out_of_sight = {"page": ["a", "b", "letter"], "creature": ["a", "rat", "bat"], "encounter": ["a", "cellar"]}
    now_and_then = {"proposal": sorted(state.get("proposals", ())), "party": sorted(state.get("parties", ["main"]))}
    return {kind: sorted(state[f"{kind}s"]) for kind in kinds} | now_and_then | out_of_sight


def related_commands(rng, type):
    """Some that deal with the same sort of thing as this one does, so that play with them builds on itself."""
    subjects = {name: _subjects(name) for name in sorted(command_schemas())}
    takers = {subject: [name for name in subjects if subject in subjects[name]] for subject in sorted(subjects[type])}
    narrowest = min((names for names in takers.values() if len(names) > 1), key=len, default=[type])
    alike = takers[noun] if len(takers.get(noun := type.rpartition("_")[2], ())) > 1 else narrowest
    telling = [name for name in alike if name.startswith(("reveal", "identify", "hide", "edit"))]
    return [type, *telling, *rng.sample(alike, min(6, len(alike)))]


@cache
def _subjects(type):
    """The sorts of id that a command takes or makes, and the fields that it can't do without."""
    schema = command_schemas()[type]
    sorts = re.findall(r"'x-ref': '(\w+)'", str(schema))
    return {*sorts, type.rpartition("_")[2], *schema["required"]} - {"type", "name", "title", "text", "seat"}
