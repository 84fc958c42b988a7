"""Parsing actions that are made of others: a multiattack, or a legendary action that is one attack."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product

from campaign.rosters.monsters.moves import Unparsed
from campaign.rosters.monsters.phrases import COUNT, count_of, in_one_line, pattern, sentences_in

Routine = Counter[str]
"""One way to take a multiattack: how many times each action is taken."""
Slot = tuple[int, Sequence[str]]
"""A count, and the actions of which any one is taken that many times."""

_MOST_ROUTINES = 6
_LONGEST = 1000
_ITS = r"(?:(?:its|his|her|their|an?|the) )?"
_NAMES = rf"<\d+>(?:(?:,? or| and(?= <\d+> in any)|,(?= <\d+>,? (?:or|<))) (?:with )?{_ITS}<\d+>)*"
_SORT = r"(?:(?P<sort>melee|ranged) )?(?:weapon )?"
_SUBJECT = pattern(
    r"(?:(?:in|while in) [\w ]{1,30} form, |alternatively, |or )?[\w' -]{1,40}? "
    r"(?=(?:then |can |also )*(?:makes?|uses?|attacks)\b)"
)
_NO_SUBJECT = pattern(rf"(?:{COUNT} |<|can |uses? |makes? )(?!\w+ (?:makes|can|attacks)\b)")
_TIMES = rf"(?P<count>once|twice|{COUNT})(?: times)?"
_GLUE = pattern(r"[,:; —-]+|(?:and|then|also|can|either|makes?|it|he|she|if (?:available|able|it can))\b")
_OR = pattern(rf",? or (?=(?:it |he |she )?(?:can )?makes? |uses |{COUNT} )")
_NAMED = tuple(
    map(
        pattern,
        (
            rf"(?P<count>{COUNT}) {_SORT}(?:attacks?,? )?(?:either )?(?:with|using) {_ITS}(?P<names>{_NAMES})"
            r"(?P<mixed> in any combination)?",
            rf"(?P<count>{COUNT}) (?P<names>{_NAMES})(?: attacks?)?",
            rf"(?:attacks )?{_TIMES} with {_ITS}(?P<names>{_NAMES})",
            r"(?P<names><\d+>)(?P<count>)(?= then)",
            rf"(?P<count>{COUNT}) to (?P<names><\d+>)",
            rf"(?:uses?|attacks with) (?:either )?{_ITS}(?P<names>{_NAMES})"
            rf"(?: {_TIMES})?",
        ),
    )
)
_PROVISO = pattern(r", (?=(?:only one|each) of which|each one with)")
_TOTAL = pattern(rf"(?P<count>{COUNT}) {_SORT}attacks?\b|attacks (?P<times>twice|{COUNT}(?= times))(?: times)?")


def routines_in(words: str, actions: Mapping[str, Sequence[str]]) -> tuple[list[Routine], list[str]]:
    """Parse a multiattack into each way to take it, and the sentences that weren't understood.

    `actions` has the tags of each action that it can name.
    """
    names, routines, lead = list(actions), list[Routine](), Routine()
    sentences = sentences_in(in_one_line(words))
    if len(words) > _LONGEST:
        raise Unparsed
    for at, sentence in enumerate(sentences):
        sentence, *proviso = _PROVISO.split(sentence, 1)
        sentences[at + 1 : at + 1] = proviso
        try:
            found = _alternatives(_marked(sentence, names), names, actions)
        except Unparsed:
            if not routines:
                raise
            return _few(routines), sentences[at:]
        has_attacks = any("attack" in actions[name] for name in found[0])
        if not routines and not has_attacks and len(found) == 1 and at < len(sentences) - 1:
            lead += found[0]
        elif not routines or re.match(r"(?:alternatively|or|in [\w ]+ form)\b", sentence, re.I):
            routines += [lead + each for each in found]
        elif re.search(r"\b(?:then|also)\b", sentence) or not has_attacks:
            routines = [before + each for before in _few(routines) for each in found]
        else:
            return _few(routines), sentences[at:]
    return _few(routines), []


def _few(routines: list[Routine]) -> list[Routine]:
    distinct = list({tuple(each.items()): each for each in routines}.values())
    if not 0 < len(distinct) <= _MOST_ROUTINES or any(len(each) > 20 for each in distinct):
        raise Unparsed
    return distinct


def _stem(name: str) -> str:
    return re.sub(r"(?:ves|f|e?s|e)$", "", name.partition(" (")[0].lower())


def _marked(sentence: str, names: list[str]) -> str:
    """Replace each action's name, singular or plural, with its index, such as "<2>" for the third."""
    text = sentence.lower().replace("<", "")
    for at, stem in sorted(enumerate(map(_stem, names)), key=lambda each: -len(each[1])):
        if len(stem) > 1 and stem in text:
            text = re.sub(rf"(?<![\w<]){re.escape(stem)}(?:ves|f|e?s|e)?(?![\w>])", f"<{at}>", text)
    return text


def _alternatives(sentence: str, names: list[str], actions: Mapping[str, Sequence[str]]) -> list[Routine]:
    subject = None if _NO_SUBJECT.match(sentence) else _SUBJECT.match(sentence)
    parts, routines = _OR.split(sentence[subject.end() if subject else 0 :], _MOST_ROUTINES), list[Routine]()
    for at, part in enumerate(parts):
        slots = _slots(part, names, actions)
        # In "one bite and two claws or two swords", nothing says what the swords take the place of.
        is_clear = re.match(r"(?:it |he |she )?(?:can )?makes? ", parts[min(at + 1, len(parts) - 1)])
        if at < len(parts) - 1 and len(slots) > 1 and not is_clear and not _TOTAL.match(parts[at + 1]):
            raise Unparsed
        if at and len(_slots(parts[0], names, actions)) > 1 and not re.search("attack|uses", part):
            raise Unparsed
        if sum(len(choices) > 1 for _, choices in slots) > 2:
            raise Unparsed
        for picks in product(*(choices for _, choices in slots)):
            routines.append(sum((Routine({name: slots[at][0]}) for at, name in enumerate(picks)), Routine()))
    return routines


def _times(said: str | None) -> int:
    return 1 if said in (None, "", "once") else 2 if said == "twice" else count_of(said or "")


def _slots(text: str, names: list[str], actions: Mapping[str, Sequence[str]]) -> list[Slot]:
    slots, at, total, before = list[Slot](), 0, None, 0
    while at < len(text):
        if found := next(filter(None, (each.match(text, at) for each in _NAMED)), None):
            count = _times(found["count"])
            slots.append((count, [names[int(each)] for each in re.findall(r"<(\d+)>", found["names"])]))
        elif not total and (found := _TOTAL.match(text, at)):
            total, before = found, len(slots)
        elif not (found := _GLUE.match(text, at)):
            raise Unparsed
        at = found.end()
    if total:
        count, listed = _times(total["count"] or total["times"]), slots[before:]
        attacks = sum(times for times, choices in listed if "attack" in actions[choices[0]])
        if not attacks:
            fitting = [name for name, tags in actions.items() if {"attack", total["sort"] or "attack"} <= set(tags)]
            slots.append((count, fitting))
        elif count not in (attacks, sum(times for times, _ in listed)):
            raise Unparsed
    if not slots or not all(choices for _, choices in slots):
        raise Unparsed
    return slots
