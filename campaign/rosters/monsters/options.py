"""Splitting a feature that holds several actions, such as a choice of breaths, into the words of each."""

import re
from collections.abc import Mapping

from campaign.rosters.monsters.draft import letters
from campaign.rosters.monsters.phrases import DAMAGE, MONSTER, PRINTS_A_ROLL, TARGET, in_one_line, pattern

_OPTION = re.compile(r"(?:^|\n|(?<=[.:] ))(?:- |\d\. )?([A-Z][\w'-]+(?: [A-Z][\w'-]+){0,3})[.:] (?=[A-Z])")
_OF_OPTIONS = pattern(r"(?:uses|exhales|chooses) one of the following")
_HIT = pattern(rf".{{0,300}}?{DAMAGE}(?=\.|$|, and (?:the|it))")
_WITH_A_RUN = pattern(
    rf"\. if (?:the )?target is [\w ]{{1,30}} and {MONSTER} moved \d+\+ feet straight toward it immediately before "
    rf"the hit, the target (?:takes an extra (?P<extra>{DAMAGE})(?: and)?)?(?P<rest>[^.]*)\.?$"
)
_OR_A_GRAPPLE = pattern(
    rf"{DAMAGE}\. instead of dealing damage, {MONSTER} can grapple the target (\(escape DC \d+\))\.?$"
)
_ANOTHER_ATTACK = pattern(
    rf"{MONSTER} makes (?:one|a) (?P<attack>\w+) attack against an? [\w ]{{1,40}} it is grappling\. "
    rf"if the attack hits, (?:{TARGET} takes the \w+'s damage(?:,| and) )?(?P<rest>.*)"
)
CHARGE = pattern(
    r"if [\w' -]{1,40} moves at least \d+ (?:feet|ft\.?) straight toward a (?:target|creature) and then hits it with "
    r"(?:an?|its) (?P<attack>[\w ]{1,30}?)(?: attack)? on the same turn, (?:the target takes an extra "
    r"(?P<extra>[^.]{1,40} damage)\.)?(?P<rest>.*)"
)


def options_in(name: str, words: str, attacks: Mapping[str, str]) -> dict[str, str]:
    """Return the words of each action in a feature, by name. `attacks` has those of the monster's earlier actions."""
    lead, *rest = _OPTION.split(words)
    is_a_choice = _OF_OPTIONS.search(lead) and not PRINTS_A_ROLL.search(lead) and 2 < len(rest) <= 20
    if is_a_choice and not any(re.search("Saving Throw|Failure|Success|Attack|Hit", each) for each in rest[::2]):
        return dict(zip(rest[::2], rest[1::2], strict=True))
    text = in_one_line(words)
    if (run := _WITH_A_RUN.search(text)) and (hit := text[: run.start()]).endswith("damage"):
        more = run["rest"] and f"It {run['rest'].strip()}."
        return {name: f"{hit}.", f"{name} (charge)": _with_more(hit, run["extra"], more)}
    if grapple := _OR_A_GRAPPLE.search(text):
        held = f"{text[: grapple.start()]}The target is grappled {grapple[1]}."
        return {name: re.split("(?i) instead of dealing", text)[0], f"{name} (grapple)": held}
    if (other := _ANOTHER_ATTACK.match(text)) and (found := _hit_of(other["attack"], attacks)):
        return {name: _with_more(found[1], None, other["rest"])}
    return {name: words}


def charge_in(name: str, words: str, attacks: Mapping[str, str]) -> tuple[str, str] | None:
    """Rewrite a charge trait, such as a boar's, as the name and words of another way to make its attack."""
    charge = CHARGE.match(words)
    if not charge or not (found := _hit_of(charge["attack"], attacks)):
        return None
    attack, hit = found
    if in_one_line(attacks[attack]).rstrip(".") != hit:
        return None
    return f"{attack} ({name.lower()})", _with_more(hit, charge["extra"], charge["rest"])


def _hit_of(said: str, attacks: Mapping[str, str]) -> tuple[str, str] | None:
    """Find the attack that `said` names. Return its name, and its words as far as its damage."""
    sought = letters(said).removesuffix("s")
    name = next((each for each in attacks if letters(each.partition("(")[0]).removesuffix("s") == sought), None)
    hit = _HIT.match(in_one_line(attacks[name])) if name else None
    return (name, hit[0]) if name and hit else None


def _with_more(hit: str, extra: str | None, rest: str) -> str:
    rest = rest.strip()
    return f"{hit}{f' plus {extra}' if extra else ''}. {rest[:1].upper()}{rest[1:]}".strip()
