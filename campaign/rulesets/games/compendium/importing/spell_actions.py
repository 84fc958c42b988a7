"""What a spell does, read from its words where they leave no doubt: one attack, one save or one healing, and no more.

The databases' own fields for dice and saves are passed over, since they don't say what else a spell does.
"""

import re

from campaign.rulesets.games.compendium.importing.records import Json

_TYPES = "acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|psychic|radiant|slashing|thunder"
_DICE = r"(?P<count>[1-9]\d?)d(?P<die>4|6|8|10|12)"
_DAMAGE = rf"{_DICE}(?: ?\+ ?(?P<more>\d{{1,3}}))? (?P<type>{_TYPES}) damage"
_SAVE = r"(?P<ability>strength|dexterity|constitution|intelligence|wisdom|charisma) saving throw"
_WHO = r"(?:it|(?:the|a|each) (?:target|creature))"
_HALF = (
    r"(?:,? (?:or|and)|\. it takes) half(?: as much| the)?(?: damage)? "
    r"(?:on a success(?:ful (?:one|save|saving throw))?|if it succeeds)"
    rf"|\. on a success(?:ful save)?, {_WHO} takes (?:only )?half(?: as much| the)? damage(?: only)?"
)
_FAILED = r"(?:on a fail(?:ure|ed (?:save|saving throw)))"
_ATTACK = re.compile(
    rf"make a (?P<reach>melee|ranged) spell attack(?: against [^.]{{1,80}})?\. on a hit, {_WHO} takes {_DAMAGE}"
    r"(?: and is pushed \d+ feet away from you)?\."
)
_SAVES = [
    re.compile(rf"{start}(?P<half>{_HALF})?\.")
    for start in (
        rf"must (?:succeed on|make) an? (?:successful )?{_SAVE} or take {_DAMAGE}",
        rf"(?:must make|makes) an? {_SAVE}(?:\. {_WHO} takes|, taking) {_DAMAGE} {_FAILED}",
        rf"(?:must make|makes) an? {_SAVE}\. {_FAILED}, {_WHO} takes {_DAMAGE}",
    )
]
_SAVE_LAST = re.compile(
    rf"takes? {_DAMAGE}, or (?P<half>half) (?:as much |that )?damage (?:if it makes|with|on) a successful {_SAVE}\."
)
_HEALS = re.compile(
    rf"regains? (?:a number of )?hit points equal to {_DICE} (?:\+|plus) your spellcasting (?:ability )?modifier\."
)
_MORE_TO_IT = re.compile(
    r"\dd\d|damage|saving throw|\bsaves?\b|attack|hit point|advantage|\bturns?\b|\bround|\binstead\b|\bfail|\bsucce"
    r"|blinded|charmed|deafened|exhaust|frightened|grappled|incapacitated|paralyzed|petrified|poisoned|prone"
    r"|restrained|stunned|unconscious|\bfor each\b|\bnext\b"
)
_BY_SLOT = re.compile(
    r"(?:when|if) you cast this spell using a (?:spell )?slot of (?:level )?\d(?:\w\w[ -]level)? or higher, "
    r"(?:the|its) (?:[\w']+ )?(?:damage|healing) increases by (\d)d(\d+) for (?:each|every) "
    r"(?:spell )?slot level above (\d)(?:st|nd|rd|th)?\."
    r"|the (?:damage|healing) increases by (\d)d(\d+) for each spell slot level above (\d)\."
)
_BY_LEVEL = re.compile(
    r"(?:this|the) (?:spell's )?damage increases by 1d(\d+) when you reach "
    r"(?:5th level \(2d\1\), 11th level \(3d\1\),? and 17th level \(4d\1\)"
    r"|levels 5 \(2d\1\), 11 \(3d\1\), and 17 \(4d\1\))\."
)


def action_in(description: str, higher: str, level: int) -> Json | None:
    """Return the action that a spell's description spells out, or None if the spell may do more than that."""
    words, growth = (" ".join(each.lower().replace("’", "'").split()) for each in (description, higher))
    if not level and (grows := _BY_LEVEL.search(words)) and growth in ("", grows[0]):
        words, growth = words.replace(grows[0], ""), grows[0]
    found = next(filter(None, (each.search(words) for each in (_ATTACK, *_SAVES, _SAVE_LAST, _HEALS))), None)
    if not found or _MORE_TO_IT.search(words.replace(found[0], "", 1)):
        return None
    said = found.groupdict()
    if not (dice := _dice(said["count"], said["die"], growth, level)):
        return None
    if found.re is _HEALS:
        return {"tags": ["action", "healing"], "heals": f"{dice}+@spell_mod"}
    damage = {said["type"]: f"{dice}+{said['more']}" if said["more"] else dice}
    if found.re is _ATTACK:
        return {"like": "melee spell attack" if said["reach"] == "melee" else "spell attack", "damage": damage}
    for_nothing = [{"name": "saved", "total": ">=@spell_dc"}, {"name": "failed", "deals": "full"}]
    return {
        "like": f"{said['ability']} save for half",
        "damage": damage,
        "results": [] if said["half"] else for_nothing,
    }


def _dice(count: str, die: str, growth: str, level: int) -> str | None:
    """Return a spell's dice as a formula that grows by slot or level, or None if it grows in some other way."""
    if not growth:
        return f"{count}d{die}"
    if not level and (grows := _BY_LEVEL.fullmatch(growth)) and (count, die) == ("1", grows[1]):
        return f"(1+(@level>=5)+(@level>=11)+(@level>=17))d{die}"
    if grows := _BY_SLOT.fullmatch(growth):
        more, of, above = filter(None, grows.groups())
        if (of, int(above)) == (die, level):
            return f"({count}+{more}*(@at_level-{level}))d{die}"
    return None
