"""Clauses that say what a target suffers: damage, conditions and changes to their rolls."""

import re

from campaign.rosters.fifth_edition import SKILL_NAMES, SKILLS_BY_ABILITY
from campaign.rosters.monsters.clauses.durations import lasts
from campaign.rosters.monsters.clauses.reader import BOUND, IS_BOUND, Clauses, Found, Reader
from campaign.rosters.monsters.moves import Affliction, Outcome, Unparsed
from campaign.rosters.monsters.phrases import (
    ABILITY,
    CONDITION,
    DAMAGE,
    ITS,
    MONSTER,
    TARGET,
    TYPE,
    damage_in,
)

clause = Clauses()


@clause(r"(?<= or )die$")
def _death(reader: Reader, found: Found) -> None:
    """Give the conditions slain and unconscious. No death is automatic, so this tells the game master to declare it."""
    reader.affliction().names += ["slain", "unconscious"]


@clause(r"can't regain hit points(?=$|,| and| until| for)")
def _no_healing(reader: Reader, found: Found) -> None:
    _change(reader, "immune", ["healing"])


@clause(
    rf"takes? (?P<damage>{DAMAGE}) at the (?P<when>start|end) of each of (?:{ITS}|(?P<own>{MONSTER}'s)) turns",
    rf"at the (?P<when>start|end) of each of (?:{ITS}|(?P<own>{MONSTER}'s)) turns, "
    rf"(?:{TARGET}|each target grappled by it) takes (?P<damage>{DAMAGE})",
)
def _ongoing_damage(reader: Reader, found: Found) -> None:
    if (affliction := reader.lasting()).ongoing or (reader.outcome is None and "grappled by" not in found[0]):
        raise Unparsed
    affliction.ongoing = f"{'source_' if found['own'] else ''}turn_{found['when'].lower()}", damage_in(found["damage"])


@clause(rf"(?:takes? |(?<=failure: ))({DAMAGE})")
def _damage(reader: Reader, found: Found) -> None:
    # Damage in a sentence about a state, or about a later save, isn't dealt now.
    if not reader.move.save or reader.suffered is not reader.save.failure or IS_BOUND.match(found.string):
        raise Unparsed
    if reader.save.is_halved or reader.suffered.damage:
        raise Unparsed
    reader.suffered.damage += damage_in(found[1])


@clause(
    BOUND,
    r"until (?:a creature|a target|someone) takes an action to douse the fire",
    r"begins to turn to stone",
    r"this effect lasts(?= until the (?:start|end) of)",
)
def _goes_on(reader: Reader, found: Found) -> None:
    """Accept clauses that only tie one clause to another."""


@clause(
    r"(?:(?:is|be|are|becomes?|falls?|has|have) )?(?:(?:also|magically|knocked|the) ){0,3}"
    rf"(?P<names>{CONDITION}(?:(?:, and|,| and) (?:knocked )?{CONDITION}){{0,4}})(?! target| creature)(?: conditions?)?"
    rf"(?: by (?:it|webbing|{MONSTER})| with (?:\w+ )?lycanthropy)?"
)
def _conditions(reader: Reader, found: Found) -> None:
    for name in re.findall(CONDITION, found["names"].lower()):
        if name == "prone":
            reader.suffered.afflictions.append(Affliction(["prone"]))
        elif name not in (names := reader.affliction().names):
            names.append(name)


@clause(rf"instead of the ({CONDITION}) condition")
def _instead(reader: Reader, found: Found) -> None:
    """Accept "instead of" after a second failure, whose condition always replaces that of the first anyway."""
    afflictions = reader.save.failure.afflictions
    if not any(each.worsens is reader.suffered and each.names == [found[1].lower()] for each in afflictions):
        raise Unparsed


@clause(r"(?:the grapple|the grappled condition) ends|(?:is )?no longer grappled")
def _let_go(reader: Reader, found: Found) -> None:
    reader.suffered.cures = ["grappled"]


@clause(
    rf"if {MONSTER} takes \d+ damage or more on a single turn from [\w ]{{1,30}}, {MONSTER} must succeed on a "
    r"DC (\d\d?) Constitution saving throw at the end of that turn or regurgitate [\w ]{1,30}, (?:each of )?which "
    rf"falls? (?:prone )?in a space within \d+ feet of {MONSTER}(?: and has the prone condition)?"
)
def _regurgitation(reader: Reader, found: Found) -> None:
    reader.lasting().release_dc = int(found[1])


@clause(r"ignites|catches fire")
def _burning(reader: Reader, found: Found) -> None:
    reader.affliction().names.append("burning")


@clause(r"\(escape DC ?(\d\d?)\)(?: from [\w' ]{1,40}?(?=,|$| and))?")
def _escape(reader: Reader, found: Found) -> None:
    if "grappled" not in (held := reader.lasting()).names:
        raise Unparsed
    held.escape = int(found[1]), "max(@athletics,@acrobatics)"


@clause(
    rf"as an action, {TARGET} can make a DC (\d\d?) ({ABILITY})(?: \(([\w ]+)\))? check, "
    r"(?:bursting|escaping|breaking|freeing)[\w ]{0,30} on a success"
)
def _break_free(reader: Reader, found: Found) -> None:
    skill = (found[3] or "").lower().replace(" ", "_")
    reader.lasting().escape = int(found[1]), f"@{skill}" if skill in SKILL_NAMES else f"@{found[2][:3].lower()}_mod"


def _change(reader: Reader, key: str, value: list[object] | dict[str, object]) -> None:
    changes = reader.affliction().changes
    changes[key] = [*changes.get(key, ()), *value] if isinstance(value, list) else value


@clause(r"can't (?:use|take) reactions")
def _no_reactions(reader: Reader, found: Found) -> None:
    _change(reader, "forbids", ["reaction"])


@clause(rf"{ITS} speed is halved|ha(?:s|ve) {ITS} speed halved")
def _half_speed(reader: Reader, found: Found) -> None:
    _change(reader, "set", {"speed": "@speed/2*(1-@immobile)"})


@clause(rf"{ITS} speed (?:is|becomes|is reduced to) 0")
def _no_speed(reader: Reader, found: Found) -> None:
    _change(reader, "set", {"speed": 0, "immobile": 1})


@clause(rf"{ITS} speed (?:decreases|is reduced) by (\d\d?)(?: feet)?")
def _less_speed(reader: Reader, found: Found) -> None:
    _change(reader, "set", {"speed": f"max(0,@speed-{found[1]})*(1-@immobile)"})


@clause(r"takes a (-\d) penalty to AC(?= until| for)")
def _less_armor(reader: Reader, found: Found) -> None:
    _change(reader, "add", {"AC": int(found[1])})


@clause(r"has disadvantage on the next attack roll it makes before the end of its next turn")
def _next_attack(reader: Reader, found: Found) -> None:
    _change(reader, "rolls", [{"tags": ["attack"], "disadvantage": True, "once": True}])
    lasts(reader, until="turn_end")


@clause(r"has disadvantage on saving throws to maintain concentration")
def _distracted(reader: Reader, found: Found) -> None:
    _change(reader, "rolls", [{"tags": ["concentration"], "disadvantage": True}])


@clause(r"subtracts \d\d? \((\d\d?d\d\d?)\) from its damage rolls")
def _weakened(reader: Reader, found: Found) -> None:
    _change(reader, "rolls", [{"damage": {"same": f"-{found[1]}"}}])


@clause(
    r"until the end of its next turn, the target rolls (\dd\d\d?) whenever it makes an ability check or attack roll "
    r"and subtracts the number rolled from the D20 Test",
)
def _a_die_less(reader: Reader, found: Found) -> None:
    _change(reader, "rolls", [{"tags": ["attack", "check"], "add": f"-{found[1]}"}])
    lasts(reader, until="turn_end")


_ROLLS = rf"(?:all )?(?:({ABILITY})(?:-based)? )?(attack rolls|(?:ability )?checks|saving throws|d20 tests)"


@clause(rf"ha(?:s|ve) disadvantage on {_ROLLS}(?:(?:, and|,| and) {_ROLLS}){{0,3}}")
def _disadvantage(reader: Reader, found: Found) -> None:
    tags, listed = list[str](), re.findall(_ROLLS, found[0].lower())
    if listed[0][0] and not all(ability for ability, _ in listed) and " all " not in found[0]:
        # The ability of the first kind of roll may be meant for them all.
        raise Unparsed
    for ability, rolls in listed:
        kinds = [kind for kind in ("attack", "check", "sav") if kind in rolls or "d20" in rolls]
        if not ability:
            tags += ["save" if kind == "sav" else kind for kind in kinds]
            continue
        skills = SKILLS_BY_ABILITY[ability[:3]]
        read = {"attack": [f"{ability[:3]}_mod"], "check": [ability[:3], *skills], "sav": [f"{ability[:3]}_save"]}
        tags += [f"@{name}" for kind in kinds for name in read[kind]]
    _change(reader, "rolls", [{"tags": tags, "disadvantage": True}])


@clause(
    rf"{MONSTER} can (?P<hits>automatically hit) the target with its \w+(?: \w+)?(?=,|$)",
    rf"{MONSTER} can \w+ only the grappled creature and has advantage on attack rolls to do so",
)
def _easy_prey(reader: Reader, found: Found) -> None:
    reader.lasting().hit_again = {"result": "hit"} if found.groupdict().get("hits") else {"advantage": True}


@clause(
    rf"if the poison damage reduces {TARGET} to 0 hit points, {TARGET} is stable but poisoned for 1 hour, "
    r"even after regaining hit points, and (?:is )?paralyzed while poisoned in this way",
    r"a creature reduced to 0 hit points by [\w ]{1,40} is stable but poisoned for 1 hour, "
    r"even after regaining hit points, and paralyzed while poisoned in this way",
)
def _paralysis_at_0(reader: Reader, found: Found) -> None:
    reader.move.when_down = Outcome([], [Affliction(["stable"]), Affliction(["poisoned", "paralyzed"], {"hours": 1})])


@clause(
    rf"(?:{ITS} hit point maximum (?:is reduced|decreases)|have its hit point maximum reduced) by an amount equal to "
    rf"the (?:({TYPE}) )?damage taken(, and {MONSTER} regains hit points equal to that amount)?"
)
def _drained(reader: Reader, found: Found) -> None:
    save, outcome = reader.move.save, reader.suffered
    if save and save.is_halved and not found.start():
        outcome = save.always
    if (found[2] and (save or outcome.afflictions)) or (save and save.worse) or reader.move.when_down:
        raise Unparsed
    outcome.afflictions.append(Affliction(["drained"], saps=(found[1] or "all").lower()))
    reader.move.drains = bool(found[2])
