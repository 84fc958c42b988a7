import re
import unicodedata
from collections import defaultdict
from typing import Annotated, Any

import attrs
from attrs import Factory, frozen
from msgspec import Meta

from campaign import limits
from campaign.commands.character import CreateCharacter, Reveal
from campaign.commands.sheet import EditCharacter, SetValues, levels_of
from campaign.fields import Amount, ByName, Level, Name, Number, Positive
from campaign.fights.armor import armor_named, armors
from campaign.play.command import Command, Telling, Told, command
from campaign.play.scene import Scene
from campaign.problems import Invalid, Problem
from campaign.prose import counted, listed, sentences
from campaign.spelling import as_known
from events.roster import RosterImported
from projections.state import Character
from projections.views.audience import Audience
from projections.views.sight import is_sheet_seen

_NAMED_AT_MOST = 12
_AROUND_AN_ARMOR = re.compile(r"[ -]?(armou?r|mail)$", re.IGNORECASE)


@frozen(kw_only=True)
class RosterRow:
    """`row` is its number in the spreadsheet, for a refusal to name."""

    name: Name
    hp: Positive
    party: bool | None = None
    stamina: Amount | None = None
    qort: Amount | None = None
    armor: Name | None = None
    magic_user: bool | None = None
    attributes: ByName[Number] = Factory(dict)
    levels: ByName[Level] = Factory(dict)
    current_hp: Amount | None = None
    current_stamina: Amount | None = None
    row: Positive | None = None

    def create(self, scene: Scene) -> Character:
        fields = attrs.asdict(self, filter=lambda field, value: value is not None and field.name != "row")
        fields |= {"armor": self._armor(scene) or "none", "party": self.party is not False}
        id = scene.fresh_id(None, ())
        CreateCharacter(id=id, **fields).decide(scene)
        return scene.character(id)

    def update(self, scene: Scene, character: Character) -> None:
        """Only what differs is recorded. What is left of hit points is the campaign's to know, and not the file's."""
        id = character.id
        sheet: dict[str, tuple[Any, Any]] = {
            "party": (self.party, character.party),
            "hp": (self.hp, character.max_hp),
            "stamina": (self.stamina, character.max_stamina),
            "qort": (self.qort, scene.state.qort[id].total),
            "armor": (self._armor(scene), character.armor),
            "magic_user": (self.magic_user, character.magic_user),
        }
        if edits := {name: new for name, (new, old) in sheet.items() if new not in (None, old)}:
            if edits.get("party") and character.hidden:
                Reveal(character=id).decide(scene)
            EditCharacter(character=id, **edits).decide(scene)
        attributes = _differing(self.attributes, character.attributes)
        skills = {skill: self.levels[skill] for skill in _differing(levels_of(scene, self.levels), character.levels)}
        if attributes or skills:
            SetValues(character=id, attributes=attributes, levels=skills).decide(scene)

    def _armor(self, scene: Scene) -> str | None:
        """People write "Chain mail" and "no armour"."""
        if self.armor is None:
            return None
        known, bare = armors(scene.house), _AROUND_AN_ARMOR.sub("", self.armor)
        meant = (
            as_known(text, known) for text in (self.armor, bare, "none" if bare.lower() in ("no", "unarmored") else "")
        )
        return next((name for name in meant if name in known), None) or armor_named(scene, self.armor)


def _differing(new: dict[str, int], old: dict[str, int]) -> dict[str, int]:
    return {name: value for name, value in new.items() if old.get(as_known(name, old)) != value}


@command("import_roster", runs_alone=True)
class ImportRoster(Command):
    """Add characters, and update those of the same name, keeping their wounds and bound Q'ort.

    This is the command that an uploaded spreadsheet becomes. A new character joins the party unless `party` is false.
    """

    rows: Annotated[tuple[RosterRow, ...], Meta(min_length=1, max_length=limits.CHARACTERS)]

    def decide(self, scene: Scene) -> Telling:
        known = defaultdict[str, list[Character]](list)
        for character in scene.state.characters.values():
            known[_key(character.name)].append(character)
        scene.record(RosterImported(rows=len(self.rows)))
        done: dict[str, list[Character]] = {"added": [], "updated": [], "unchanged": []}
        met: dict[str, int] = {}
        for place, row in enumerate(self.rows, 1):
            number, key, recorded = row.row or place, _key(row.name), len(scene.events)
            try:
                if key in met:
                    raise Invalid(f"`name`: {row.name} is also in row {met[key]}. Give each a name of their own.")
                met[key] = number
                if namesake := _the_one(known[key]):
                    row.update(scene, namesake)
                    done["updated" if len(scene.events) > recorded else "unchanged"].append(namesake)
                else:
                    done["added"].append(row.create(scene))
            except Problem as problem:
                detail = re.sub(r"^`(\w+)`:?", r"column \1:", problem.detail)
                raise type(problem)(f"Row {number}, {detail}", **problem.extra, row=number) from None

        def tell(to: Audience) -> Told:
            seen = {how: [each for each in all if to.is_gm or is_sheet_seen(each)] for how, all in done.items()}
            outcome = {how: to.who_all(characters) for how, characters in seen.items()}
            changes = (outcome[how] and f"{how.capitalize()}: {_named(outcome[how])}" for how in ("added", "updated"))
            return Told(sentences("A roster is imported", *changes), outcome)

        return tell


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("’", "'").split())


def _the_one(namesakes: list[Character]) -> Character | None:
    """Of several with one name, a roster means the one who is alive."""
    meant = [each for each in namesakes if not each.fate] or namesakes
    if len(meant) > 1:
        raise Invalid(f"`name`: the campaign has {len(meant)} characters called {meant[0].name}. Rename all but one.")
    return next(iter(meant), None)


def _named(names: list[str]) -> str:
    return listed(names) if len(names) <= _NAMED_AT_MOST else counted(len(names), "character")
