"""What Era adds to a character's sheet and to the house rules, and the armors of one campaign."""

import re
from collections.abc import Mapping
from operator import itemgetter
from typing import Annotated, Any

from msgspec import Meta

from campaign.rulesets.combat.armor import armors
from campaign.rulesets.combat.house import house
from campaign.rulesets.era import rules as era
from campaign.rulesets.kit import (
    Amount,
    Changes,
    Character,
    Column,
    Command,
    CreateCharacter,
    EditCharacter,
    Expression,
    Invalid,
    Json,
    Name,
    Overrule,
    Pool,
    Refused,
    Replace,
    Scene,
    SetHouseRules,
    Telling,
    as_known,
    called,
    cells,
    command,
    edits,
    extends,
    name_to_define,
    one_of,
    require_at_most,
    require_room,
)
from events.era.sheet import ArmorDefined, EraSheetBegun, EraSheetEdited, EraValuesOverruled
from projections.era.qort import Qort

ALSO_PLAYED_IN = ("levels",)
_PLAYED_IN = ("era", *ALSO_PLAYED_IN)
_MOST_SOAK_DICE = 20
Armor = Annotated[Name, Meta(examples=list(era.ARMORS))]


def armor_named(scene: Scene, typed: str) -> str:
    """Resolve a typed armor name. An unknown one is refused, except in other games, where armor is only a word."""
    known = armors(scene)
    return one_of(typed, known, "armor") if scene.rules in _PLAYED_IN else as_known(typed, known)


@extends(CreateCharacter)
class NewSheet(CreateCharacter.Hooks):
    qort: Annotated[Amount, called("Q'ort")] = 0
    qort_recovery: Annotated[Amount | None, called("Q'ort recovery")] = None
    qort_progression: Annotated[Amount | None, called("Q'ort progression")] = None
    magic_user: bool = False
    armor: Armor = "none"
    spent_qort: Annotated[Amount | None, called("Spent Q'ort")] = None
    fatigue: Amount | None = None

    def on_create(self, scene: Scene, character: Character) -> None:
        usual = house(scene).qort_progression
        begun = EraSheetBegun(
            character=character.id,
            qort=self.qort,
            qort_recovery=self.qort_recovery,
            qort_progression=usual if self.qort_progression is None else self.qort_progression,
            magic_user=self.magic_user,
            armor=armor_named(scene, self.armor),
        )
        scene.record(begun)

    def after_create(self, scene: Scene, character: Character) -> None:
        if worn := {name: value for name, value in self.given().items() if name in ("spent_qort", "fatigue")}:
            Overrule.with_fields(character=character.id, **worn).decide(scene)


@extends(EditCharacter)
class SheetEdit(EditCharacter.Hooks):
    clearable = ("qort_recovery",)

    qort: Annotated[Annotated[Amount, Meta(description="The total. What is bound stays.")] | None, called("Q'ort")] = (
        None
    )
    qort_recovery: Annotated[Amount | None, called("Q'ort recovery")] = None
    qort_progression: Annotated[Amount | None, called("Q'ort progression")] = None
    magic_user: bool | None = None
    armor: Armor | None = None

    def before_edit(self, scene: Scene, character: Character) -> None:
        if self.qort is not None and self.qort < (bound := scene.state.get(Qort, character.id).bound):
            raise Refused(f"{character.name} has {bound} Q'ort bound. Destroy some of those arrows first.")

    def on_edit(self, scene: Scene, character: Character) -> Changes:
        changes = self.given()
        if self.armor:
            changes["armor"] = armor_named(scene, self.armor)
        if changes:
            scene.record(EraSheetEdited(character=character.id, **changes))
        return changes | ({"armor": changes["armor"].replace("_", " ")} if self.armor else {})


@extends(Overrule)
class Ruling(Overrule.Hooks):
    fatigue: Amount | None = None
    spent_qort: Annotated[Amount | None, called("Spent Q'ort")] = None

    def on_overrule(self, scene: Scene, character: Character) -> Changes:
        qort = scene.state.get(Qort, character.id)
        require_at_most(character, "spent_qort", self.spent_qort, max(0, qort.total - qort.bound))
        if values := self.given():
            scene.record(EraValuesOverruled(character=character.id, **values))
        return values


@extends(SetHouseRules)
class Fists(SetHouseRules.Hooks):
    def as_recorded(self, scene: Scene, changes: Mapping[str, Any]) -> Changes:
        return {name: Pool.parse(changes[name]).notation for name in ("bare_fist", "armored_fist") if name in changes}


@command("use_suggested_numbers", label="Use the suggested numbers", offered=("rules",))
class UseSuggestedNumbers(Command):
    """Switch on the effects that the sources name without numbers, such as fatigue, each at our suggested number."""

    def decide(self, scene: Scene) -> Telling:
        return SetHouseRules.suggested(scene).decide(scene)


@command("define_armor", offered=("rules",))
class DefineArmor(Command):
    """Add an armor with its `soak` dice, such as `3d8`, or change one's."""

    name: Name
    soak: Expression
    replace: Replace = True

    def decide(self, scene: Scene) -> Telling:
        name, soak = as_known(self.name, armors(scene)), Pool.parse(self.soak)
        if era.ARMORS.get(name) is era.NO_SOAK:
            raise Invalid(f"`{name}` means no armor. Choose another name.", field="name")
        name, _ = name_to_define(name, armors(scene), "an armor", None, self.replace)
        if soak.count > _MOST_SOAK_DICE:
            raise Invalid(f"Armor has {_MOST_SOAK_DICE} soak dice at most. Use larger dice.", field="soak")
        scene.record(ArmorDefined(name=name, soak=soak.notation))
        require_room(len(armors(scene).keys() - era.ARMORS.keys()), "armors")
        return lambda to: f"The armor {name} soaks with {soak}."


def _has_magic(state: Json) -> bool:
    return state["rules"] in _PLAYED_IN


def _armor(scene: Scene, typed: str) -> str:
    """Resolve the armor in a roster's cell, where people write "Chain mail" and "no armour"."""
    known, bare = armors(scene), re.sub(r"[ -]?(armou?r|mail)$", "", typed, flags=re.IGNORECASE)
    meant = (as_known(text, known) for text in (typed, bare, "none" if bare.lower() in ("no", "unarmored") else ""))
    return next((name for name in meant if name in known), None) or armor_named(scene, typed)


_ARMOR = Column(
    field="armor",
    kind=Name,
    title="Armor",
    headings="armor, armour, armor type, armour type, armor worn, armour worn",
    read=lambda text: ("none" if cells.is_blank(text) else cells.name(text)) if text else None,
    held=itemgetter("armor"),
    settle=_armor,
    change=edits("armor"),
)

_QORT = Column(
    field="qort",
    kind=Amount,
    title="Q'ort",
    headings="qort, qort points, mana, mana points, qort mana",
    read=cells.optional(lambda text: cells.meter(text)[1]),
    held=lambda sheet: sheet["qort"]["total"],
    change=edits("qort"),
    is_exported=_has_magic,
)

_MAGIC_USER = Column(
    field="magic_user",
    kind=bool,
    title="Magic user",
    headings="magic user",
    guesses="mage, caster, spellcaster",
    read=cells.truth,
    held=itemgetter("magic_user"),
    change=edits("magic_user"),
    is_exported=_has_magic,
)


COLUMNS = (_ARMOR, _QORT, _MAGIC_USER)
