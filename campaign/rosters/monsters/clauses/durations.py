"""Clauses that say how long an affliction lasts, and what ends it."""

from campaign.rosters.monsters.clauses.reader import Clauses, Found, Reader
from campaign.rosters.monsters.moves import Affliction, Unparsed
from campaign.rosters.monsters.phrases import (
    COUNT,
    ITS,
    MONSTER,
    TARGET,
    count_of,
)

clause = Clauses()


def lasts(reader: Reader, **duration: int | str) -> None:
    if (affliction := reader.lasting()).duration or reader.outcome is None:
        raise Unparsed
    affliction.duration = duration


@clause(
    rf"(?:(?:these effects last|this effect lasts) )?for ({COUNT}) (round|minute|hour|day)s?",
    rf"otherwise, the effect lasts (\d+) (hour)s or until {MONSTER} (?:dies|is destroyed), [\w ,]+$",
    r"after (1) (minute), it succeeds automatically",
)
def _for_a_time(reader: Reader, found: Found) -> None:
    count, unit = count_of(found[1]), found[2].lower()
    lasts(reader, **({"hours": count * 24} if unit == "day" else {f"{unit}s": count}))


@clause(r"(?:this|the) reduction lasts until removed by [\w ]+$")
def _until_restored(reader: Reader, found: Found) -> None:
    if not (drain := reader.lasting()).saps:
        raise Unparsed
    drain.names = ["withered"]


@clause(r"until the end of its turn")
def _until_this_turn_ends(reader: Reader, found: Found) -> None:
    lasts(reader, until="this_turn_end")


@clause(r"until the end of its next turn, at which point it repeats the save")
def _until_a_second_save(reader: Reader, found: Found) -> None:
    reader.lasting().repeats, reader.awaits = True, "second failure"


@clause(rf"until the (start|beginning|end) of {ITS} next turn")
def _until_its_turn(reader: Reader, found: Found) -> None:
    lasts(reader, until="turn_end" if found[1].lower() == "end" else "turn_start")


@clause(rf"until the (start|beginning|end) of {MONSTER}(?:'s|'|s) next turn")
def _until_the_monsters_turn(reader: Reader, found: Found) -> None:
    lasts(reader, until="source_turn_end" if found[1].lower() == "end" else "source_turn_start")


_ENDING = (
    rf"(?:, with disadvantage if {MONSTER} is within line of sight)?"
    r"(?:,? ending (?:the |this )?(?:\w+ )?(?:effect|condition)s?(?: on itself)?"
    r" (?:on a success(?:ful save)?|with a success(?:ful save)?))?"
)


@clause(
    rf"(?:can |must )?(?:also )?repeats? the (?:saving throw|save) at (?:the )?end of "
    rf"(?:(?:each of )?{ITS} turns|(?P<once>its next turn)(?: if it is still \w+)?){_ENDING}",
    rf"at the end of each of its turns, {TARGET} (?:can )?repeats? the (?:saving throw|save){_ENDING}",
)
def _repeated_save(reader: Reader, found: Found) -> None:
    save = reader.save
    for reader.outcome in (save.failure, *(save.worse[1:] if save.worse else ())):
        if (affliction := reader.lasting()).ongoing and affliction.ongoing[0] == "turn_end":
            raise Unparsed
        affliction.repeats = True
    if found.groupdict().get("once"):
        reader.awaits = "second failure"


@clause(
    rf"(?:(?P<damaged>(?:whenever|each time) {TARGET} takes damage)|if {TARGET} suffers any harm[\w ]{{0,40}}"
    r"|no more than once every \d+ hours"
    r"|each time [\w' ]{1,60} do(?:es)? anything harmful to the target), "
    rf"{TARGET} (?:can )?(?:also )?repeats? the (?:saving throw|save)(?: when it is [\w ]+$)?{_ENDING}"
)
def _save_when_harmed(reader: Reader, found: Found) -> None:
    if not reader.save or reader.lasting().ends_on_damage:
        raise Unparsed
    reader.lasting().repeats_when.add("damaged" if found["damaged"] else "asked")


@clause(
    rf"repeats the save whenever it takes damage as well as after every \d+ hours it spends [\w ]{{1,60}}{_ENDING}$"
)
def _save_when_harmed_or_far_away(reader: Reader, found: Found) -> None:
    if not reader.save or reader.lasting().ends_on_damage:
        raise Unparsed
    reader.lasting().repeats_when |= {"damaged", "asked"}


_SHAKEN = (
    r"(?:if )?(?:someone|another creature|a creature within 5 feet of it) (?:uses|takes) an action to "
    r"(?:wake it|shake (?:it|the target) awake)"
)


@clause(
    rf"(?:(?:this effect ends for {TARGET}|which ends early) if {TARGET}|wakes up if it|or until it) "
    rf"takes (?:any )?damage(?: or {_SHAKEN})?"
)
def _wakes(reader: Reader, found: Found) -> None:
    affliction = reader.lasting()
    if sum(each.names[:1] == affliction.names[:1] for each in reader.suffered.afflictions) > 1:
        raise Unparsed
    if affliction.names[1:] == ["unconscious"] and not affliction.repeats:
        # They wake, and stay poisoned.
        affliction = Affliction([affliction.names.pop()], affliction.duration)
        reader.suffered.afflictions.append(affliction)
    if len(affliction.names) != 1:
        raise Unparsed
    affliction.ends_on_damage = True
