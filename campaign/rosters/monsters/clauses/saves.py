"""Clauses that call for a saving throw, or say which of its results is meant."""

from copy import deepcopy

from campaign.rosters.monsters.clauses.reader import HAS_A_RULE, Clauses, Found, Reader
from campaign.rosters.monsters.moves import Outcome, Save, Unparsed
from campaign.rosters.monsters.phrases import (
    ABILITY,
    CONDITION,
    DAMAGE,
    ITS,
    TARGET,
    ability_of,
    damage_in,
)

clause = Clauses()


@clause(
    rf"(?:must )?(?:succeeds? on|makes?(?: on)?) an? DC ?(?P<dc>\d\d?) (?P<ability>{ABILITY})"
    rf"(?: or (?P<other>{ABILITY}))? (?:saving throw|save)(?: \(target's choice\))?"
    rf"(?: against (?:this |the )?(?:magic|disease|poison|being (?:magically )?{CONDITION}))?(?P<or>,? or)?",
    rf"(?P<ability>{ABILITY}) saving throw: DC ?(?P<dc>\d\d?)(?:(?!failure:).)*",
)
def _save(reader: Reader, found: Found) -> None:
    if reader.move.save:
        raise Unparsed
    reader.move.save = Save(ability_of(found["ability"]), int(found["dc"]))
    if other := found.groupdict().get("other"):
        reader.save.or_ability = ability_of(other)
    reader.save.most_hp, reader.most_hp = reader.most_hp, None
    reader.outcome, reader.opened, reader.is_bound = reader.save.failure, None, False
    reader.awaits = None if found.groupdict().get("or") else "failure"


@clause(
    rf"(?:taking|takes) ({DAMAGE}) on a fail(?:ed save|ure|ed saving throw)"
    r"(,? (?:or|and) half(?: as much| that| the)?(?: damage)? on a success(?:ful (?:one|save|saving throw))?)?"
)
def _damage_on_a_failure(reader: Reader, found: Found) -> None:
    if reader.awaits != "failure":
        raise Unparsed
    reader.awaits, reader.save.failure.damage, reader.save.is_halved = None, damage_in(found[1]), bool(found[2])


@clause(r"failure or success(?!: (?:being underwater|[\w -]{1,40} gains the target's memories))")
def _either_way(reader: Reader, found: Found) -> None:
    if HAS_A_RULE.search(found.string, found.end()):
        raise Unparsed


@clause(
    rf"if (?:the|its) (?:saving throw|save) fails by (?P<by>\d+) or more|failure by (?P<by2>\d+) or more"
    rf"|(?:if {TARGET}|{TARGET} that) fails (?:the (?:saving throw|save) )?by (?P<by3>\d+) or more"
    r"|if its saving throw result is (?P<total>\d+) or lower"
)
def _bad_failure(reader: Reader, found: Found) -> None:
    save, by = reader.save, found["by"] or found["by2"] or found["by3"]
    if save.worse or reader.awaits:
        raise Unparsed
    reader.outcome = deepcopy(save.failure)
    save.worse = save.dc - int(by) if by else int(found["total"]), reader.outcome


@clause(
    r"on a fail(?:ed save|ure|ed saving throw)|(?:first|second) failure|failure(?=:)"
    rf"|if {TARGET} fails(?: the (?:saving throw|save))?(?=,)|{TARGET} that fails(?: the (?:saving throw|save))?"
)
def _failure(reader: Reader, found: Found) -> None:
    if reader.awaits == "second failure" or found[0].lower().startswith("second"):
        if not (first := reader.lasting()).repeats:
            raise Unparsed
        reader.outcome = first.worsens = Outcome()
    elif any(each.repeats for each in reader.save.failure.afflictions):
        raise Unparsed
    else:
        reader.outcome = reader.save.failure
    reader.awaits = None


@clause(
    r"(?:on a success|if (?:a creature's|the) saving throw is successful), the effect ends(?: on (?:it|the target))?$"
)
def _a_repeat_ends_it(reader: Reader, found: Found) -> None:
    if not (reader.lasting().repeats or reader.lasting().repeats_when):
        raise Unparsed


@clause(
    rf"(?:(?:if (?:{ITS}|an? (?:creature|target)'?s|the) (?:saving throw|save) is successful"
    rf"|when it succeeds on a saving throw|if {TARGET} successfully saves"
    r"(?: against the effect)?)(?:,? or (?:if )?the effect (?:ends for it|on it ends))?, "
    rf"{TARGET}|{TARGET} that (?:succeeds on the saving throw|successfully saves)|success: {TARGET})"
    r" is immune to [^,]{1,90}? for (?:the next )?(\d+) hours?$"
)
def _immunity(reader: Reader, found: Found) -> None:
    reader.save.immune_hours = int(found[1]) or None


@clause(
    r"on a success(?:ful save|ful saving throw)?|success(?=:)|if the (?:saving throw|save) is successful"
    rf"|{TARGET} that succeeds(?: on the (?:saving throw|save))?"
)
def _success(reader: Reader, found: Found) -> None:
    if reader.awaits or not reader.save:
        raise Unparsed
    reader.outcome = None


@clause(r"(?:takes )?(?:only )?half (?:as much |the |that )?(?:(\w+) )?damage(?: only)?")
def _half(reader: Reader, found: Found) -> None:
    kinds = {kind for kind, _ in reader.save.failure.damage}
    if reader.outcome is not None or not kinds or (found[1] and kinds != {found[1].lower()}):
        raise Unparsed
    reader.save.is_halved = True


@clause(rf"(?:but )?(?:isn't|is not|aren't) (?:(?:knocked |flung away|pushed|pulled|{CONDITION})(?: or )?)+")
def _spared(reader: Reader, found: Found) -> None:
    if reader.outcome is not None:
        raise Unparsed


@clause(rf"if {TARGET} (?:is a creature that )?has (\d+) hit points or fewer(?=, it must succeed)")
def _only_the_weak(reader: Reader, found: Found) -> None:
    reader.most_hp = int(found[1])
