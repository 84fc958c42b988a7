"""Parsing the words of an attack or a save into a `Move`, in the phrasing of 2014 or of 2024."""

import re

from attrs import evolve

from campaign.rosters.monsters.clauses import reader_of
from campaign.rosters.monsters.moves import Attack, Damage, Move, Unparsed
from campaign.rosters.monsters.phrases import (
    ABILITY,
    AMOUNT,
    CONDITION,
    COUNT,
    DAMAGE,
    MONSTER,
    PART,
    TARGET,
    TYPE,
    damage_in,
    formula_of,
    in_one_line,
    pattern,
    sentences_in,
)

_ATTACK = pattern(
    r"(?:(?:melee|ranged) (?:weapon |spell )?attack(?: roll)?: (?=melee|ranged))?"
    r"(?:(?P<sort>(?:(?:melee|ranged|or|weapon|spell|magic|magical) ){0,6})attack(?: roll)?[:.]? ?)?"
    r"(?P<bonus>[+-] ?\d\d?)(?: to hit)?(?![\dd])"
    r"(?: \((?P<other>[+-]\d\d?) to hit (?P<when>[^)]{1,40})\))?"
    rf"(?P<aim>(?:(?!\bhit:|{AMOUNT} {TYPE})[^.]){{0,200}})[.,]? ?(?:hit: ?)?"
)
_FIRST_DAMAGE = pattern(rf"(?:the target takes )?({PART})(?: in melee)?")
_WHEN = r"(?:if|when|while|with|in|at|against) (?:(?!,|\.| plus | or \d| and (?:the target|it) (?:must|is|has)).){1,90}"
_MORE_DAMAGE = pattern(rf",? (?:plus|and|\+) (?:an (?:extra|additional) )?({PART})(?: ({_WHEN}))?")
_EITHER_TYPE = pattern(rf",? plus ({AMOUNT}) ({TYPE}) or ({TYPE}) damage(?: \([\w' ]+ choice\))?")
_OTHER_DAMAGE = pattern(rf"(?:,? or|,|—or) ({DAMAGE}) ({_WHEN})")
_BLOODIED = pattern(r"if (?:the [\w ]+|it) (?:has half (?:of )?its (?:hit points|hp) or (?:fewer|less)|is bloodied)$")
_SAVE = pattern(
    rf"(?:must |(?<!can )(?<!to ))\b(?:succeeds? on|makes?) an? DC ?\d+ {ABILITY}(?: or \w+)? sav"
    rf"|\b{ABILITY} saving throw: DC"
)
_RULE_BEFORE_A_SAVE = pattern(
    rf"\d+d\d|\bDC\b|\d \w+ damage|hit points|(?:dis)?advantage|attacks? hits?\b"
    rf"|\bmakes {COUNT} [\w -]{{0,30}}attacks?\b"
    rf"|(?<!that )(?<!who )\b(?:is|are|becomes?) (?:knocked )?{CONDITION}"
)
_CHANGES_A_HIT = pattern(
    r"\binstead\b[^.]*damage|damage[^.]*\binstead\b|\b(?:extra|additional) \d|critical"
    r"|\bmiss\b(?!: the \w+ magically returns)"
)
_CHANGES_A_SAVE = pattern(
    r"\bhalf (?:\w+ ){0,3}damage|\bhalf as much|\binstead\b|\b(?:extra|additional) \d|automatically"
    r"|(?:dis)?advantage on (?:the|this|its) sav|(?:sav\w+|throw) with (?:dis)?advantage|success[^.]*\d \w+ damage"
)
_HARM_AT_ONCE = pattern(rf"{PART}(?! (?:at|for|every|each)\b)")
_HALF_ON_A_SUCCESS = pattern(
    rf"success: half damage(?: only)?|(?:on a success(?:ful save)?|if the saving throw is successful), {TARGET} takes "
    r"(?:only )?half (?:as much |the )?damage(?:,? (?:and|but) (?:isn't|is not|doesn't) [\w ]+)?"
)
_AFTER_THE_DAMAGE = pattern(rf"((?:failure:|on a fail(?:ed save|ure), {TARGET} takes) {DAMAGE}),? and (?!\d)")
_ADVANTAGE = pattern(r"\((with advantage [^()]*)\)")
_MAY_BE_DAMAGE = pattern(r"damage|\dd\d|^\d")
_THRICE = pattern(rf"if {MONSTER} scores a critical hit, it rolls damage dice three times, instead of twice")
_MOST_SENTENCES = 30
_MOST_WAYS = 6


def read_move(words: str) -> Move:
    """Parse an attack or a save. Raise Unparsed unless the roll, and the damage that it decides, are certain."""
    text = in_one_line(words)
    if (head := _ATTACK.match(text)) and (head["sort"] is not None or "to hit" in head[0]):
        return _attack(head, text)
    if not (found := _SAVE.search(text)) or re.search(r"\d to hit|attack roll: ", text, re.I):
        raise Unparsed
    if _RULE_BEFORE_A_SAVE.search(text, 0, found.start()):
        raise Unparsed
    move, left = _with_clauses([], sentences_in(_AFTER_THE_DAMAGE.sub(r"\1. ", text[found.start() :])))
    if move.save and move.save.failure.damage and (halves := list(filter(_HALF_ON_A_SUCCESS.fullmatch, left))):
        move.save.is_halved = True
        left.remove(halves[0])
    if move.save is None:
        # The roll is certain, and all that comes of it is the game master's to play.
        head = re.match(r".*?(?:saving throw|save)\b(?:: DC ?\d+)?", text[found.start() :], re.I)
        rest = text[found.start() + (head.end() if head else 0) :]
        if not head or not re.match(r",? (?:or|against)\b", rest):
            raise Unparsed
        move = _with_clauses([], [head[0], "Failure:"])[0]
    if move.save is None or _is_in_doubt(move, left):
        raise Unparsed
    move.by_hand += left
    move.is_magical = bool(re.search(r"(?<!non)(?<!or other )\bmagic(?:al|ally)?\b", text[: found.end() + 60], re.I))
    return move


def _is_in_doubt(move: Move, left: list[str]) -> bool:
    """Whether words that weren't read could change what the save was read to do."""
    rest = ". ".join(left)
    is_harmless = move.save is not None and not move.save.failure.damage
    return bool(_CHANGES_A_SAVE.search(rest) or (is_harmless and _HARM_AT_ONCE.search(rest)))


def _with_clauses(attacks: list[Attack], sentences: list[str]) -> tuple[Move, list[str]]:
    """Parse sentences into a move, and return it with the sentences left over.

    Parsing stops at the first sentence that isn't understood, since later ones may rest on it.
    """
    count = min(len(sentences), _MOST_SENTENCES)
    # A lowered hit point maximum that ends in some other way is left for the game master to play.
    if any(
        re.search(r"reduction lasts until (?!(?:the \w+|it) finishes a long rest|removed by)", each)
        for each in sentences
    ):
        count = next((at for at, each in enumerate(sentences[:count]) if "point maximum" in each), count)
    while True:
        reader, at = reader_of(Move(attacks)), 0
        try:
            for at in range(count):
                reader.read(sentences[at])
        except Unparsed as unparsed:
            if unparsed.args:
                raise
            count = at
            continue
        if reader.awaits == "second failure" or (reader.awaits and (attacks or count == len(sentences))):
            count -= 1
            continue
        return reader.move, sentences[count:]


def _attack(head: re.Match[str], text: str) -> Move:
    sort, aim = (head["sort"] or "").lower(), _ADVANTAGE.sub("", head["aim"]).lower()
    if re.search(r"advantage|[+-]\d|\bDC\b|\dd\d", aim):
        raise Unparsed
    is_ranged = "ranged" in sort or ("melee" not in sort and "range" in aim)
    is_melee = "melee" in sort or not is_ranged
    usual = Attack(int(head["bonus"].replace(" ", "")), "melee" if is_melee else "ranged", "spell" in sort, [])
    ways, at = _ways_to_harm(usual, text, head.end())
    rest = text[at:]
    if usual.damage and not re.match(r"$|[.;]|,? and (?!\d)", rest):
        raise Unparsed
    if head["other"]:
        if not (meant := [each for each in ways if each.label == head["when"].lower()]):
            raise Unparsed
        meant[0].bonus = int(head["other"])
    if is_melee and is_ranged and all(each.reach == "melee" for each in ways):
        ways.append(evolve(usual, reach="ranged", label="ranged"))
    sentences = sentences_in(rest)
    if thrice := [each for each in sentences if _THRICE.fullmatch(each)]:
        sentences.remove(thrice[0])
        for way in ways:
            way.critical = [(kind, "+".join(re.findall(r"\d+d\d+", each)) or "0") for kind, each in way.damage]
    move, left = _with_clauses(ways, sentences)
    if move.save and _is_in_doubt(move, left):
        first = next(at for at, each in enumerate(sentences) if _SAVE.search(each) or at == len(sentences) - 1)
        move, left = _with_clauses(ways, sentences[:first])[0], sentences[first:]
    # Whatever follows a save is about that save.
    unparsed = _SAVE.split(". ".join(left))[0] if not move.save else ""
    if (
        _CHANGES_A_HIT.search(unparsed)
        or _HARM_AT_ONCE.search(unparsed)
        or (not usual.damage and _MAY_BE_DAMAGE.search(unparsed[:80]))
    ):
        raise Unparsed
    move.by_hand += [*_ADVANTAGE.findall(head["aim"]), *(each.removeprefix("and ") for each in left)]
    return move


def _ways_to_harm(usual: Attack, text: str, at: int) -> tuple[list[Attack], int]:
    """Parse a hit's damage. Return each way of making the attack, and where in `text` the damage ends."""
    ways = [usual]
    if not (found := _FIRST_DAMAGE.match(text, at)):
        return ways, at
    usual.damage, at = damage_in(found[1]), found.end()
    for _ in range(_MOST_WAYS):
        if found := _EITHER_TYPE.match(text, at):
            first, second = ([(kind.lower(), formula_of(found[1]))] for kind in found.group(2, 3))
            if len(ways) > 1:
                raise Unparsed
            ways.append(evolve(usual, damage=usual.damage + second, label=found[3].lower()))
            usual.damage = usual.damage + first
        elif found := _MORE_DAMAGE.match(text, at):
            if found[2] and len(ways) > 1:
                raise Unparsed
            if found[2]:
                ways.append(_another_way(usual, usual.damage + damage_in(found[1]), found[2]))
            for each in () if found[2] else ways:
                each.damage = each.damage + damage_in(found[1])
        elif found := _OTHER_DAMAGE.match(text, at):
            other = damage_in(found[1])
            if len(other) < len(usual.damage):
                # It could take the place of all of it, or of any one part.
                raise Unparsed
            if _BLOODIED.match(found[2]):
                usual.damage = _less_when_bloodied(usual.damage, other)
            else:
                ways.append(_another_way(usual, other, found[2]))
        else:
            break
        at = found.end()
    if len({each.label for each in ways}) < len(ways):
        raise Unparsed
    return ways, at


def _another_way(usual: Attack, damage: Damage, when: str) -> Attack:
    if re.search(r"\bDC\b|\dd\d|at the (?:start|end)", when):
        raise Unparsed
    if re.search(r"(?:two|both) hands|two-handed", when, re.I):
        return evolve(usual, damage=damage, label="two handed")
    if when.lower() == "at range":
        return evolve(usual, damage=damage, label="ranged", reach="ranged")
    if re.match(rf"if {MONSTER} moved \d+\+? feet", when, re.I):
        return evolve(usual, damage=damage, label="charge")
    return evolve(usual, damage=damage, label=when.lower()[:60].strip())


def _less_when_bloodied(whole: Damage, less: Damage) -> Damage:
    """Combine a swarm's full and bloodied damage into formulas that read its hit points."""
    if [kind for kind, _ in whole] != [kind for kind, _ in less]:
        raise Unparsed
    return [(kind, _by_hit_points(more, fewer)) for (kind, more), (_, fewer) in zip(whole, less, strict=True)]


def _by_hit_points(more: str, fewer: str) -> str:
    first, second = (re.fullmatch(r"(\d+)d(\d+)([+-]\d+)?", each) for each in (more, fewer))
    if not (first and second):
        raise Unparsed

    def either(high: int, low: int) -> str:
        return str(high) if high == low else f"({high}{low - high:+}*((2*@hp)<=@max_hp))"

    count, faces, flat = (either(int(first[at] or 0), int(second[at] or 0)) for at in (1, 2, 3))
    return f"{count}d{faces}" + ("" if flat == "0" else flat if flat.startswith("-") else f"+{flat}")
