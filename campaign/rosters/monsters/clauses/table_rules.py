"""Clauses that are left to the table: those that change nothing on a sheet, and those that are played by hand."""

from campaign.rosters.monsters.clauses.reader import Clauses, Found, Reader
from campaign.rosters.monsters.phrases import (
    MONSTER,
    TARGET,
    TYPE,
)

clause = Clauses()


_SIZE = r"(?:medium|large|huge|gargantuan) or smaller"


@clause(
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


@clause(
    rf"if {TARGET} is a creature other than [\w ]{{1,40}}(?=,)",
    r"until the disease is cured",
)
def _by_hand(reader: Reader, found: Found) -> None:
    reader.move.by_hand.append(found[0])
