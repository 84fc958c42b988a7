"""A clause-by-clause parser for what follows a hit or a save. A sentence counts only if all of it is understood."""

import re
from collections.abc import Callable
from copy import deepcopy
from typing import Literal

from campaign.rosters.fifth_edition import SKILL_NAMES, SKILLS_BY_ABILITY
from campaign.rosters.monsters.moves import Affliction, Move, Outcome, Save, Unread
from campaign.rosters.monsters.phrases import (
    ABILITY,
    CONDITION,
    COUNT,
    DAMAGE,
    ITS,
    MONSTER,
    TARGET,
    TYPE,
    ability_of,
    count_of,
    damage_in,
    pattern,
)

Found = re.Match[str]
Rule = Callable[["Reader", Found], None]

_RULES: list[tuple[re.Pattern[str], Rule]] = []
_GLUE = pattern(rf"[,;: ]+|(?:and|also|then|in addition|additionally)\b|{TARGET}")
_BOUND = (
    rf"until (?:this|the) (?:grapple|poison|curse|condition|effect) ends|for the same duration|for the duration"
    rf"|(?:while|as long as) (?:{TARGET} (?:is|has the) )?{CONDITION}"
    rf"(?: condition| in this way| this way| by {MONSTER})?"
    rf"|(?:an?|the) {CONDITION} (?:target|creature)(?= is| has| takes| can't)"
)
_IS_BOUND = pattern(_BOUND)
_HAS_A_RULE = pattern(
    rf"\d+d\d|\bDC ?\d|{CONDITION}|grappl|restrain|paraly|frighten"
    r"|\b(?:another|second|knocks?|stuns?|blinds?|poisons?)\b"
    r"|\b(?:damage|sav(?:e|es|ing)|hit points?|(?:dis)?advantage|speed|attacks?|AC|dies?"
    r"|checks?|reactions?|exhaustion|penalty|bonus|score|rolls?|can't|cannot|must|unable|instead|lasts?|until|ends?"
    r"|swallow\w*|engulf\w*|attach\w*|fire|ignites?|burn\w*|spells?|resistan\w*|vulnerab\w*|immun\w*|actions?|turns?"
    r"|rounds?|minutes?|hours?|days?|rest|effects?|subjected|trait|curse|disease|regains?|loses?|gains?|fail\w*"
    r"|succe\w*|drops?|affected|becomes?|suffers?|suffocat\w*|asleep)\b"
)
_SIZE = r"(?:medium|large|huge|gargantuan) or smaller"


class Reader:
    """Parses sentences into a move. `outcome` is the one being described, or None during a successful save's."""

    def __init__(self, move: Move) -> None:
        self.move = move
        self.outcome: Outcome | None = move.hit
        self.awaits: Literal["failure", "second failure"] | None = None
        self.is_bound = False
        self.most_hp: int | None = None
        self.opened: Affliction | None = None
        """The affliction that the current sentence began, if any."""

    def read(self, sentence: str) -> None:
        """Parse one sentence into the move, or raise Unread. The move may have been changed by then."""
        self.is_bound, self.opened, at = bool(_IS_BOUND.search(sentence)), None, 0
        clauses, last_break = list[tuple[Rule, Found]](), (0, 0)
        while at < len(sentence):
            if clause := next(((rule, found) for each, rule in _RULES if (found := each.match(sentence, at))), None):
                clauses.append(clause)
                at = clause[1].end()
            elif glue := _GLUE.match(sentence, at):
                if clauses and at == clauses[-1][1].end() and sentence.startswith((",", " and "), at):
                    last_break = len(clauses), at
                at = glue.end()
            elif not _HAS_A_RULE.search(sentence) and not self.awaits:
                return
            elif _IS_BOUND.match(sentence) and last_break[0] and not re.search(r"\b(?:if|unless|or)\b", sentence[at:]):
                # The sentence began by saying how long it all lasts, so the clauses understood so far stand alone.
                del clauses[last_break[0] :]
                self.move.by_hand.append(sentence[last_break[1] :].strip(" ,").removeprefix("and "))
                break
            else:
                raise Unread
        for rule, found in clauses:
            rule(self, found)

    @property
    def save(self) -> Save:
        if self.move.save is None:
            raise Unread
        return self.move.save

    @property
    def suffered(self) -> Outcome:
        if self.outcome is None or self.awaits:
            raise Unread
        return self.outcome

    def lasting(self) -> Affliction:
        """Return the latest affliction, which further clauses describe. Prone is skipped: one just gets up."""
        outcome = self.outcome or self.save.failure
        found = next((each for each in reversed(outcome.afflictions) if each.names != ["prone"]), None)
        if found is None:
            raise Unread
        return found

    def affliction(self) -> Affliction:
        """Return the affliction that a new condition or change belongs to, beginning one if need be."""
        afflictions = self.suffered.afflictions
        if self.opened and not (self.opened.duration or self.opened.escape):
            return self.opened
        if self.is_bound and afflictions:
            return self.lasting()
        afflictions.append(opened := Affliction())
        self.opened = opened
        return opened


def _clause(*texts: str) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        _RULES.extend((pattern(rf"(?:{text})(?![\w'])"), rule) for text in texts)
        return rule

    return register


# The save, and which of its results is meant


@_clause(
    rf"(?:must )?(?:succeeds? on|makes?(?: on)?) an? DC ?(?P<dc>\d\d?) (?P<ability>{ABILITY})"
    rf"(?: or (?P<other>{ABILITY}))? (?:saving throw|save)(?: \(target's choice\))?"
    rf"(?: against (?:this |the )?(?:magic|disease|poison|being (?:magically )?{CONDITION}))?(?P<or>,? or)?",
    rf"(?P<ability>{ABILITY}) saving throw: DC ?(?P<dc>\d\d?)(?:(?!failure:).)*",
)
def _save(reader: Reader, found: Found) -> None:
    if reader.move.save:
        raise Unread
    reader.move.save = Save(ability_of(found["ability"]), int(found["dc"]))
    if other := found.groupdict().get("other"):
        reader.save.or_ability = ability_of(other)
    reader.save.most_hp, reader.most_hp = reader.most_hp, None
    reader.outcome, reader.opened, reader.is_bound = reader.save.failure, None, False
    reader.awaits = None if found.groupdict().get("or") else "failure"


@_clause(
    rf"(?:taking|takes) ({DAMAGE}) on a fail(?:ed save|ure|ed saving throw)"
    r"(,? (?:or|and) half(?: as much| that| the)?(?: damage)? on a success(?:ful (?:one|save|saving throw))?)?"
)
def _damage_on_a_failure(reader: Reader, found: Found) -> None:
    if reader.awaits != "failure":
        raise Unread
    reader.awaits, reader.save.failure.damage, reader.save.is_halved = None, damage_in(found[1]), bool(found[2])


@_clause(r"failure or success(?!: (?:being underwater|[\w -]{1,40} gains the target's memories))")
def _either_way(reader: Reader, found: Found) -> None:
    if _HAS_A_RULE.search(found.string, found.end()):
        raise Unread


@_clause(
    rf"if (?:the|its) (?:saving throw|save) fails by (?P<by>\d+) or more|failure by (?P<by2>\d+) or more"
    rf"|(?:if {TARGET}|{TARGET} that) fails (?:the (?:saving throw|save) )?by (?P<by3>\d+) or more"
    r"|if its saving throw result is (?P<total>\d+) or lower"
)
def _bad_failure(reader: Reader, found: Found) -> None:
    save, by = reader.save, found["by"] or found["by2"] or found["by3"]
    if save.worse or reader.awaits:
        raise Unread
    reader.outcome = deepcopy(save.failure)
    save.worse = save.dc - int(by) if by else int(found["total"]), reader.outcome


@_clause(
    r"on a fail(?:ed save|ure|ed saving throw)|(?:first|second) failure|failure(?=:)"
    rf"|if {TARGET} fails(?: the (?:saving throw|save))?(?=,)|{TARGET} that fails(?: the (?:saving throw|save))?"
)
def _failure(reader: Reader, found: Found) -> None:
    if reader.awaits == "second failure" or found[0].lower().startswith("second"):
        if not (first := reader.lasting()).repeats:
            raise Unread
        reader.outcome = first.worsens = Outcome()
    elif any(each.repeats for each in reader.save.failure.afflictions):
        raise Unread
    else:
        reader.outcome = reader.save.failure
    reader.awaits = None


@_clause(
    r"(?:on a success|if (?:a creature's|the) saving throw is successful), the effect ends(?: on (?:it|the target))?$"
)
def _a_repeat_ends_it(reader: Reader, found: Found) -> None:
    if not (reader.lasting().repeats or reader.lasting().repeats_when):
        raise Unread


@_clause(
    rf"(?:(?:if (?:{ITS}|an? (?:creature|target)'?s|the) (?:saving throw|save) is successful"
    rf"|when it succeeds on a saving throw|if {TARGET} successfully saves"
    r"(?: against the effect)?)(?:,? or (?:if )?the effect (?:ends for it|on it ends))?, "
    rf"{TARGET}|{TARGET} that (?:succeeds on the saving throw|successfully saves)|success: {TARGET})"
    r" is immune to [^,]{1,90}? for (?:the next )?(\d+) hours?$"
)
def _immunity(reader: Reader, found: Found) -> None:
    reader.save.immune_hours = int(found[1]) or None


@_clause(
    r"on a success(?:ful save|ful saving throw)?|success(?=:)|if the (?:saving throw|save) is successful"
    rf"|{TARGET} that succeeds(?: on the (?:saving throw|save))?"
)
def _success(reader: Reader, found: Found) -> None:
    if reader.awaits or not reader.save:
        raise Unread
    reader.outcome = None


@_clause(r"(?:takes )?(?:only )?half (?:as much |the |that )?(?:(\w+) )?damage(?: only)?")
def _half(reader: Reader, found: Found) -> None:
    kinds = {kind for kind, _ in reader.save.failure.damage}
    if reader.outcome is not None or not kinds or (found[1] and kinds != {found[1].lower()}):
        raise Unread
    reader.save.is_halved = True


@_clause(rf"(?:but )?(?:isn't|is not|aren't) (?:(?:knocked |flung away|pushed|pulled|{CONDITION})(?: or )?)+")
def _spared(reader: Reader, found: Found) -> None:
    if reader.outcome is not None:
        raise Unread


@_clause(rf"if {TARGET} (?:is a creature that )?has (\d+) hit points or fewer(?=, it must succeed)")
def _only_the_weak(reader: Reader, found: Found) -> None:
    reader.most_hp = int(found[1])


# What is suffered


@_clause(r"(?<= or )die$")
def _death(reader: Reader, found: Found) -> None:
    """Give the conditions slain and unconscious. No death is automatic, so this tells the game master to declare it."""
    reader.affliction().names += ["slain", "unconscious"]


@_clause(r"can't regain hit points(?=$|,| and| until| for)")
def _no_healing(reader: Reader, found: Found) -> None:
    _change(reader, "immune", ["healing"])


@_clause(
    rf"takes? (?P<damage>{DAMAGE}) at the (?P<when>start|end) of each of (?:{ITS}|(?P<own>{MONSTER}'s)) turns",
    rf"at the (?P<when>start|end) of each of (?:{ITS}|(?P<own>{MONSTER}'s)) turns, "
    rf"(?:{TARGET}|each target grappled by it) takes (?P<damage>{DAMAGE})",
)
def _ongoing_damage(reader: Reader, found: Found) -> None:
    if (affliction := reader.lasting()).ongoing or (reader.outcome is None and "grappled by" not in found[0]):
        raise Unread
    affliction.ongoing = f"{'source_' if found['own'] else ''}turn_{found['when'].lower()}", damage_in(found["damage"])


@_clause(rf"(?:takes? |(?<=failure: ))({DAMAGE})")
def _damage(reader: Reader, found: Found) -> None:
    # Damage in a sentence about a state, or about a later save, isn't dealt now.
    if not reader.move.save or reader.suffered is not reader.save.failure or _IS_BOUND.match(found.string):
        raise Unread
    if reader.save.is_halved or reader.suffered.damage:
        raise Unread
    reader.suffered.damage += damage_in(found[1])


@_clause(
    _BOUND,
    r"until (?:a creature|a target|someone) takes an action to douse the fire",
    r"begins to turn to stone",
    r"this effect lasts(?= until the (?:start|end) of)",
)
def _goes_on(reader: Reader, found: Found) -> None:
    """Accept clauses that only tie one clause to another."""


@_clause(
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


@_clause(rf"instead of the ({CONDITION}) condition")
def _instead(reader: Reader, found: Found) -> None:
    """Accept "instead of" after a second failure, whose condition always replaces that of the first anyway."""
    afflictions = reader.save.failure.afflictions
    if not any(each.worsens is reader.suffered and each.names == [found[1].lower()] for each in afflictions):
        raise Unread


@_clause(r"(?:the grapple|the grappled condition) ends|(?:is )?no longer grappled")
def _let_go(reader: Reader, found: Found) -> None:
    reader.suffered.cures = ["grappled"]


@_clause(
    rf"if {MONSTER} takes \d+ damage or more on a single turn from [\w ]{{1,30}}, {MONSTER} must succeed on a "
    r"DC (\d\d?) Constitution saving throw at the end of that turn or regurgitate [\w ]{1,30}, (?:each of )?which "
    rf"falls? (?:prone )?in a space within \d+ feet of {MONSTER}(?: and has the prone condition)?"
)
def _regurgitation(reader: Reader, found: Found) -> None:
    reader.lasting().release_dc = int(found[1])


@_clause(r"ignites|catches fire")
def _burning(reader: Reader, found: Found) -> None:
    reader.affliction().names.append("burning")


@_clause(r"\(escape DC ?(\d\d?)\)(?: from [\w' ]{1,40}?(?=,|$| and))?")
def _escape(reader: Reader, found: Found) -> None:
    if "grappled" not in (held := reader.lasting()).names:
        raise Unread
    held.escape = int(found[1]), "max(@athletics,@acrobatics)"


@_clause(
    rf"as an action, {TARGET} can make a DC (\d\d?) ({ABILITY})(?: \(([\w ]+)\))? check, "
    r"(?:bursting|escaping|breaking|freeing)[\w ]{0,30} on a success"
)
def _break_free(reader: Reader, found: Found) -> None:
    skill = (found[3] or "").lower().replace(" ", "_")
    reader.lasting().escape = int(found[1]), f"@{skill}" if skill in SKILL_NAMES else f"@{found[2][:3].lower()}_mod"


def _change(reader: Reader, key: str, value: list[object] | dict[str, object]) -> None:
    changes = reader.affliction().changes
    changes[key] = [*changes.get(key, ()), *value] if isinstance(value, list) else value


@_clause(r"can't (?:use|take) reactions")
def _no_reactions(reader: Reader, found: Found) -> None:
    _change(reader, "forbids", ["reaction"])


@_clause(rf"{ITS} speed is halved|ha(?:s|ve) {ITS} speed halved")
def _half_speed(reader: Reader, found: Found) -> None:
    _change(reader, "set", {"speed": "@speed/2*(1-@immobile)"})


@_clause(rf"{ITS} speed (?:is|becomes|is reduced to) 0")
def _no_speed(reader: Reader, found: Found) -> None:
    _change(reader, "set", {"speed": 0, "immobile": 1})


@_clause(rf"{ITS} speed (?:decreases|is reduced) by (\d\d?)(?: feet)?")
def _less_speed(reader: Reader, found: Found) -> None:
    _change(reader, "set", {"speed": f"max(0,@speed-{found[1]})*(1-@immobile)"})


@_clause(r"takes a (-\d) penalty to AC(?= until| for)")
def _less_armor(reader: Reader, found: Found) -> None:
    _change(reader, "add", {"AC": int(found[1])})


@_clause(r"has disadvantage on the next attack roll it makes before the end of its next turn")
def _next_attack(reader: Reader, found: Found) -> None:
    _change(reader, "rolls", [{"tags": ["attack"], "disadvantage": True, "once": True}])
    _lasts(reader, until="turn_end")


@_clause(r"has disadvantage on saving throws to maintain concentration")
def _distracted(reader: Reader, found: Found) -> None:
    _change(reader, "rolls", [{"tags": ["concentration"], "disadvantage": True}])


@_clause(r"subtracts \d\d? \((\d\d?d\d\d?)\) from its damage rolls")
def _weakened(reader: Reader, found: Found) -> None:
    _change(reader, "rolls", [{"damage": {"same": f"-{found[1]}"}}])


@_clause(
    r"until the end of its next turn, the target rolls (\dd\d\d?) whenever it makes an ability check or attack roll "
    r"and subtracts the number rolled from the D20 Test",
)
def _a_die_less(reader: Reader, found: Found) -> None:
    _change(reader, "rolls", [{"tags": ["attack", "check"], "add": f"-{found[1]}"}])
    _lasts(reader, until="turn_end")


_ROLLS = rf"(?:all )?(?:({ABILITY})(?:-based)? )?(attack rolls|(?:ability )?checks|saving throws|d20 tests)"


@_clause(rf"ha(?:s|ve) disadvantage on {_ROLLS}(?:(?:, and|,| and) {_ROLLS}){{0,3}}")
def _disadvantage(reader: Reader, found: Found) -> None:
    tags, listed = list[str](), re.findall(_ROLLS, found[0].lower())
    if listed[0][0] and not all(ability for ability, _ in listed) and " all " not in found[0]:
        # The ability of the first kind of roll may be meant for them all.
        raise Unread
    for ability, rolls in listed:
        kinds = [kind for kind in ("attack", "check", "sav") if kind in rolls or "d20" in rolls]
        if not ability:
            tags += ["save" if kind == "sav" else kind for kind in kinds]
            continue
        skills = SKILLS_BY_ABILITY[ability[:3]]
        read = {"attack": [f"{ability[:3]}_mod"], "check": [ability[:3], *skills], "sav": [f"{ability[:3]}_save"]}
        tags += [f"@{name}" for kind in kinds for name in read[kind]]
    _change(reader, "rolls", [{"tags": tags, "disadvantage": True}])


@_clause(
    rf"{MONSTER} can (?P<hits>automatically hit) the target with its \w+(?: \w+)?(?=,|$)",
    rf"{MONSTER} can \w+ only the grappled creature and has advantage on attack rolls to do so",
)
def _easy_prey(reader: Reader, found: Found) -> None:
    reader.lasting().hit_again = {"result": "hit"} if found.groupdict().get("hits") else {"advantage": True}


@_clause(
    rf"if the poison damage reduces {TARGET} to 0 hit points, {TARGET} is stable but poisoned for 1 hour, "
    r"even after regaining hit points, and (?:is )?paralyzed while poisoned in this way",
    r"a creature reduced to 0 hit points by [\w ]{1,40} is stable but poisoned for 1 hour, "
    r"even after regaining hit points, and paralyzed while poisoned in this way",
)
def _paralysis_at_0(reader: Reader, found: Found) -> None:
    reader.move.when_down = Outcome([], [Affliction(["stable"]), Affliction(["poisoned", "paralyzed"], {"hours": 1})])


@_clause(
    rf"(?:{ITS} hit point maximum (?:is reduced|decreases)|have its hit point maximum reduced) by an amount equal to "
    rf"the (?:({TYPE}) )?damage taken(, and {MONSTER} regains hit points equal to that amount)?"
)
def _drained(reader: Reader, found: Found) -> None:
    save, outcome = reader.move.save, reader.suffered
    if save and save.is_halved and not found.start():
        outcome = save.always
    if (found[2] and (save or outcome.afflictions)) or (save and save.worse) or reader.move.when_down:
        raise Unread
    outcome.afflictions.append(Affliction(["drained"], saps=(found[1] or "all").lower()))
    reader.move.drains = bool(found[2])


# How it ends


def _lasts(reader: Reader, **duration: int | str) -> None:
    if (affliction := reader.lasting()).duration or reader.outcome is None:
        raise Unread
    affliction.duration = duration


@_clause(
    rf"(?:(?:these effects last|this effect lasts) )?for ({COUNT}) (round|minute|hour|day)s?",
    rf"otherwise, the effect lasts (\d+) (hour)s or until {MONSTER} (?:dies|is destroyed), [\w ,]+$",
    r"after (1) (minute), it succeeds automatically",
)
def _for_a_time(reader: Reader, found: Found) -> None:
    count, unit = count_of(found[1]), found[2].lower()
    _lasts(reader, **({"hours": count * 24} if unit == "day" else {f"{unit}s": count}))


@_clause(r"(?:this|the) reduction lasts until removed by [\w ]+$")
def _until_restored(reader: Reader, found: Found) -> None:
    if not (drain := reader.lasting()).saps:
        raise Unread
    drain.names = ["withered"]


@_clause(r"until the end of its turn")
def _until_this_turn_ends(reader: Reader, found: Found) -> None:
    _lasts(reader, until="this_turn_end")


@_clause(r"until the end of its next turn, at which point it repeats the save")
def _until_a_second_save(reader: Reader, found: Found) -> None:
    reader.lasting().repeats, reader.awaits = True, "second failure"


@_clause(rf"until the (start|beginning|end) of {ITS} next turn")
def _until_its_turn(reader: Reader, found: Found) -> None:
    _lasts(reader, until="turn_end" if found[1].lower() == "end" else "turn_start")


@_clause(rf"until the (start|beginning|end) of {MONSTER}(?:'s|'|s) next turn")
def _until_the_monsters_turn(reader: Reader, found: Found) -> None:
    _lasts(reader, until="source_turn_end" if found[1].lower() == "end" else "source_turn_start")


_ENDING = (
    rf"(?:, with disadvantage if {MONSTER} is within line of sight)?"
    r"(?:,? ending (?:the |this )?(?:\w+ )?(?:effect|condition)s?(?: on itself)?"
    r" (?:on a success(?:ful save)?|with a success(?:ful save)?))?"
)


@_clause(
    rf"(?:can |must )?(?:also )?repeats? the (?:saving throw|save) at (?:the )?end of "
    rf"(?:(?:each of )?{ITS} turns|(?P<once>its next turn)(?: if it is still \w+)?){_ENDING}",
    rf"at the end of each of its turns, {TARGET} (?:can )?repeats? the (?:saving throw|save){_ENDING}",
)
def _repeated_save(reader: Reader, found: Found) -> None:
    save = reader.save
    for reader.outcome in (save.failure, *(save.worse[1:] if save.worse else ())):
        if (affliction := reader.lasting()).ongoing and affliction.ongoing[0] == "turn_end":
            raise Unread
        affliction.repeats = True
    if found.groupdict().get("once"):
        reader.awaits = "second failure"


@_clause(
    rf"(?:(?P<damaged>(?:whenever|each time) {TARGET} takes damage)|if {TARGET} suffers any harm[\w ]{{0,40}}"
    r"|no more than once every \d+ hours"
    r"|each time [\w' ]{1,60} do(?:es)? anything harmful to the target), "
    rf"{TARGET} (?:can )?(?:also )?repeats? the (?:saving throw|save)(?: when it is [\w ]+$)?{_ENDING}"
)
def _save_when_harmed(reader: Reader, found: Found) -> None:
    if not reader.save or reader.lasting().ends_on_damage:
        raise Unread
    reader.lasting().repeats_when.add("damaged" if found["damaged"] else "asked")


@_clause(
    rf"repeats the save whenever it takes damage as well as after every \d+ hours it spends [\w ]{{1,60}}{_ENDING}$"
)
def _save_when_harmed_or_far_away(reader: Reader, found: Found) -> None:
    if not reader.save or reader.lasting().ends_on_damage:
        raise Unread
    reader.lasting().repeats_when |= {"damaged", "asked"}


_SHAKEN = (
    r"(?:if )?(?:someone|another creature|a creature within 5 feet of it) (?:uses|takes) an action to "
    r"(?:wake it|shake (?:it|the target) awake)"
)


@_clause(
    rf"(?:(?:this effect ends for {TARGET}|which ends early) if {TARGET}|wakes up if it|or until it) "
    rf"takes (?:any )?damage(?: or {_SHAKEN})?"
)
def _wakes(reader: Reader, found: Found) -> None:
    affliction = reader.lasting()
    if sum(each.names[:1] == affliction.names[:1] for each in reader.suffered.afflictions) > 1:
        raise Unread
    if affliction.names[1:] == ["unconscious"] and not affliction.repeats:
        # They wake, and stay poisoned.
        affliction = Affliction([affliction.names.pop()], affliction.duration)
        reader.suffered.afflictions.append(affliction)
    if len(affliction.names) != 1:
        raise Unread
    affliction.ends_on_damage = True


@_clause(
    # Who it can be done to. A sheet has no size or type, and there is no map.
    rf"if {TARGET} is (?:{_SIZE}|an? (?:{_SIZE} |non-undead )?(?:creature|humanoid)(?: or a flammable object)?"
    r"(?: other than an? (?:undead|construct)(?: or (?:an? )?(?:undead|construct))?)?)"
    rf"(?: grappled by {MONSTER})?(?: and {MONSTER} (?:doesn't have|isn't already) [\w ]{{1,40}})?(?=,|$| it\b)",
    rf"if {MONSTER} isn't already (?:grappling|constricting) (?:a|another) (?:creature|target)",
    rf"if {TARGET} is a flammable object[^,]*, it (?:also catches fire|starts burning)$",
    r"has total cover against attacks and other effects outside (?:the )?[\w-]+(?: [\w-]+)?(?=,)",
    rf"can't be targeted by {MONSTER}'s \w+$",
    r"is subjected to the following effect$|must make the following saving throw$",
    r"if no unoccupied space is within range, [\w' ]+$",
    # A sheet has no age.
    rf"(?:if the save fails by \d+ or more, {TARGET} also )?ages [\dd ×x]+ years$",
    r"the aging effect can be reversed [\w, ]+$",
    # How the charmed behave, and how many a monster keeps
    r"the charmed (?:target|creature) (?:regards|obeys) [\w' ]+$",
    rf"is under {MONSTER}'s control",
    rf"acts as an ally to {MONSTER} and is under its control while within \d+ feet of it",
    rf"{MONSTER} and the target can communicate telepathically [\w ]+$",
    rf"until {MONSTER} dies,? or (?:until it )?is on a different plane of existence from the target",
    r"although the target isn't under [\w' ]+ control, [\w', ]+$",
    rf"{MONSTER} can (?:have|grapple) (?:only|no more than|one) [\w ]+ at (?:a|one) time$",
    r"an? \w+ can have only one [\w ]+$",
    r"if it charms another, the effect on the previous target ends",
    # A long rest ends the condition `drained`.
    rf"(?:this|the) reduction lasts until {TARGET} finishes a long rest",
    # A death is the game master's to declare, and so is what rises afterwards.
    rf"{TARGET} dies if this (?:effect|attack) reduces its hit point maximum to 0",
    r"a humanoid slain (?:by this attack|in this way) [\w ]*rises [\w', ]+$",
    rf"{MONSTER} can have no more than \w+ \w+ under its control at one time",
    rf"if {TARGET} is killed by this damage, it is absorbed into {MONSTER}",
    rf"if {MONSTER} dies, an? (?:swallowed|engulfed) creature (?:is )?no longer [\w ]+ corpse [\w ]+, exiting prone",
    # Movement
    r"can't teleport",
    rf"(?:(?:is|be) )?(?:pushed|pulled|flung|thrown)(?: back| away)? (?:up (?:to )?)?\d+ feet(?! out of)"
    r"(?: straight| directly)?"
    rf"(?: back| away(?: from (?:it|{MONSTER}))?| towards? (?:it|{MONSTER}))?(?: in a random direction)?",
    rf"(?:is )?pushed (?:\d+ feet )?out of {MONSTER}'s space(?: into an unoccupied space[\w' ]*)?",
    rf"{MONSTER} (?:pulls|pushes) the target (?:up to )?\d+ feet straight (?:toward|away from) itself",
    r"hit or miss: the \w+ magically returns [\w' -]+$",
    rf"{MONSTER} (?:can then|then|can) (?:fly|flies|moves?|swims?) up to (?:half )?its (?:\w+ )?speed"
    r"(?: without provoking opportunity attacks)?$",
    # Breath is held for minutes, which is longer than a fight.
    r"(?:is )?(?:unable to breathe|at risk of suffocating|can't breathe)(?: unless it can breathe water)?",
    # How many it can hold
    rf"{MONSTER} can't (?:\w+|use (?:its|the same|this) [\w ]{{1,20}}? (?:on|against)|make \w+ attacks against)"
    r" (?:another|other|a different) (?:target|creature)s?",
    rf"{MONSTER} has \w+ \w+, each of which can grapple (?:only )?one (?:target|creature)",
    # The table counts what is done in a turn.
    r"can't make more than one attack on its turn",
    r"can (?:use|take) either an action or a bonus action on its turn,(?: but)? not both",
    # Other ways for it to end, which are all by someone's doing
    r"the web(?:bing)? (?:has AC|can also be attacked).*|the effect ends if the webbing is destroyed",
    r"(?:the (?:poison|curse) lasts )?until (?:it is |magic such as )?(?:removed|freed|lifted|the)[\w ]{0,20}"
    r" (?:restoration|remove curse) spell[\w ]*$",
    r"until the web is destroyed \(AC \d+[^()]*\)$",
    r"another creature can use an action to shake the target awake",
    r"a strong (?:current|wind) disperses the cloud.*",
    r"emptying a (?:vial|flask) of holy water on the target (?:also )?ends the effect (?:on it|early)",
    rf"(?:failure or success: )?being underwater doesn't grant resistance (?:against|to) this (?:{TYPE} )?damage",
    rf"failure or success: {MONSTER} gains the target's memories if [\w ]+$",
)
def _the_tables_call(reader: Reader, found: Found) -> None:
    """Accept clauses that change nothing that a sheet holds."""


@_clause(
    rf"if {TARGET} is a creature other than [\w ]{{1,40}}(?=,)",
    r"until the disease is cured",
)
def _by_hand(reader: Reader, found: Found) -> None:
    reader.move.by_hand.append(found[0])
