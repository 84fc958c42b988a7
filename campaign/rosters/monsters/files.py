"""Reading a file of monsters: detecting its format, and converting each monster to a creature."""

from collections.abc import Mapping, Set
from typing import Any, NamedTuple

from campaign import limits
from campaign.problems import Invalid
from campaign.rosters.monsters.copies import Bases
from campaign.rosters.monsters.creatures import creature_from
from campaign.rosters.monsters.draft import Remark, Rules
from campaign.rosters.monsters.formats import database, five_tools, foundry, improved_initiative, notes, open5e, pasted
from campaign.rosters.monsters.stat_block import MISSHAPEN, StatBlock, Unusable
from campaign.rosters.monsters.to_stat_block import needs_the_game, plain_copy
from campaign.rosters.past_characters import name_key
from projections.views.state import Json

_FORMATS = (pasted, notes, foundry, improved_initiative, five_tools, open5e, database)
_LISTS = ("monster", "monsters", "results", "actors")
_MOST_FIELDS_TRIED = 200


class Imported(NamedTuple):
    creatures: list[Any]
    report: list[Remark]
    lacking: Set[str] = frozenset()
    """The `name_key` of each missing base: a creature that one in the file is written as changes to."""


def listed_in(file: Any) -> list[Any]:
    """The monsters in a file of JSON, which may be one alone, or wrap a list of them."""
    if isinstance(file, dict):
        wrapped = next((file[key] for key in _LISTS if isinstance(file.get(key), list)), None)
        try:
            file = wrapped if wrapped is not None else improved_initiative.in_export(file) or [file.get("actor", file)]
        except MISSHAPEN:
            raise Invalid("A creature in this export isn't valid JSON. Export it again.") from None
    return open5e.gathered(file) if isinstance(file, list) else [file]


def written_in(text: str) -> list[Json]:
    """The monsters in a note, or in pasted text."""
    return list(notes.in_note(text)) or list(pasted.in_text(text))


def in_vault(content: bytes) -> list[Json] | None:
    """Return the monsters in a zipped Obsidian vault, or None if the file is no zip of notes."""
    if (held := notes.notes_in_vault(content)) is None:
        return None
    if not (found := [each for title, text in held for each in notes.in_note(text, title)]):
        raise Invalid("No note in this vault has a `statblock`. Check that it is the right zip.")
    return found


def creatures_from(listed: list[Any], rules: Rules, bestiary: Mapping[str, Json] | None = None) -> Imported:
    """Convert monsters to creatures. One that is in no other tool's format is taken to be in ours.

    `bestiary` has the bases that copies may build on, by their `name_key`.
    """
    if len(listed) > limits.CREATURES:
        raise Invalid(f"A bestiary may hold {limits.CREATURES:,} creatures at most. Split it.")
    creatures, report, names = list[Any](), list[Remark](), set[str]()
    bases = Bases(listed, _block_of, bestiary or {}, rules)
    for number, monster in enumerate(listed, 1):
        try:
            if (block := bases.block_of(monster)) is None:
                creature, remarks = plain_copy(monster, rules) if needs_the_game(monster, rules) else (monster, [])
                creatures.append(creature)
                report += remarks
                continue
            if not block.id and name_key(block.name) in names:
                raise Unusable("An earlier one has its name.")
            creature, remarks = creature_from(block, rules)
        except Unusable as why:
            report.append(Remark(called("Monster", number, monster), None, False, str(why)))
        except MISSHAPEN:
            raise Invalid(
                f"{called('Monster', number, monster)}: {_fault_in(monster)}. Mend it, or take the monster out."
            ) from None
        else:
            names.add(name_key(block.name))
            creatures.append(creature)
            report += remarks
    if report and not creatures and not (bases.lacking and bestiary is None):
        raise Invalid(f"{report[0].creature}: {report[0].by_hand}")
    return Imported(creatures, report, bases.lacking)


def _block_of(monster: Any) -> StatBlock | None:
    format = next((each for each in _FORMATS if isinstance(monster, dict) and each.fits(monster)), None)
    block: StatBlock | None = format.block_of(monster) if format else None
    return block


def _fault_in(monster: Json) -> str:
    """Say why a monster can't be read, by finding the first field that it can be read without."""
    if not monster.keys() & {"name", "Name"}:
        return "`name` is missing"
    for field in list(monster)[:_MOST_FIELDS_TRIED]:
        try:
            if _block_of({name: value for name, value in monster.items() if name != field}):
                return f"`{field:.60}` isn't in the shape that its format gives it"
        except (*MISSHAPEN, Unusable):
            continue
    return "it isn't in the shape that its format gives them"


def called(kind: str, number: int, listed: Json) -> str:
    """Return a label for a message, such as "Monster 3, Goblin", without the name if that is unfit to show."""
    name = listed.get("name", listed.get("Name"))
    is_fit_to_show = isinstance(name, str) and name.strip() and name.isprintable()
    return f"{kind} {number}, {name:.60}" if is_fit_to_show else f"{kind} {number}"
