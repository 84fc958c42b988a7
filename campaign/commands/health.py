"""Healing, rest, death and funerals."""

from collections.abc import Iterable, Sequence
from typing import Annotated, NamedTuple

from campaign.commands.calendar import time_the_rest
from campaign.engine.command import Command, Telling, command
from campaign.engine.extensions import Hooked
from campaign.engine.scene import Scene, living
from campaign.problems import Invalid, Refused
from campaign.prose import agreeing, counted, listed, sentence, sentences, tallied
from campaign.wire.fields import (
    Amount,
    CharacterId,
    Distinct,
    ItemId,
    Living,
    LivingAlly,
    Name,
    Positive,
    Several,
    Text,
    among,
)
from campaign.wire.names import as_known, one_of
from events.gear import ItemDestroyed
from events.health import CharacterDied, CharacterResurrected, FuneralHeld, Healed, Rested, TempHpGranted
from events.ids import is_secret, name_in
from events.sheet import ResourcesRefilled
from projections.character import Party
from projections.house import House, KindOfRest
from projections.resources import holder, resources_of
from projections.state import Character, Item
from projections.views.audience import Audience


class Healing(NamedTuple):
    amount: int
    gained: int
    """The hit points that there was room for."""

    def told(self, to: Audience, patient: Character, form: str = "{}") -> str:
        """The amount healed, in words. An audience that can't see the sheet gets "up to", to hide the hit points."""
        if not to.sees_sheet(patient.id):
            return form.format(f"up to {self.amount}" if self.amount else 0)
        spare = self.amount - self.gained
        return form.format(self.gained) + (f" ({spare} to spare)" if spare else "")


def heal(scene: Scene, patient: Character, amount: int) -> Healing:
    before = scene.state.characters[patient.id].hp
    scene.record(Healed(character=patient.id, amount=amount))
    return Healing(amount, scene.state.characters[patient.id].hp - before)


@command("heal", sent_by="player")
class Heal(Command):
    """Restore hit points, up to the maximum. A player may heal an ally too."""

    character: LivingAlly
    amount: Amount

    def decide(self, scene: Scene) -> Telling:
        patient = living(scene.own_or_ally(self.character), "be healed")
        healing = heal(scene, patient, self.amount)
        return lambda to: f"{to.who(patient)} is healed for {healing.told(to, patient)}."


@command("grant_temp_hp", label="Grant temporary hit points", sent_by="player")
class GrantTempHp(Command):
    """Give temporary hit points, which wounds take first. They don't add up: the larger number stays."""

    character: Annotated[CharacterId, among("ally", "sheet", "living")]
    amount: Positive

    def decide(self, scene: Scene) -> Telling:
        whose = scene.own_or_ally if scene.sight.sees_sheet(self.character) else scene.own_sheet
        shielded = living(whose(self.character), "gain hit points")
        scene.record(TempHpGranted(character=shielded.id, amount=self.amount))
        return lambda to: f"{to.who(shielded)} is granted {counted(self.amount, 'temporary hit point')}."


@command("rest")
class Rest(Command):
    """Rest the party's members, or the `characters` named, for whole `hours` or for a `kind` of rest."""

    hours: Positive | None = None
    kind: Name | None = None
    characters: Several[Living] | None = None

    class Hooks(Hooked):
        __slots__ = ()

        def on_rest(self, scene: Scene, rested: Rested) -> None:
            """Record a part of one character's `Rested`, which has just been recorded."""

        def after_rest(self, scene: Scene, resting: Sequence[Character], kind: str | None) -> None:
            """Called once every character has rested and their resources are refilled."""

        def known_resources(self, scene: Scene) -> Iterable[str]:
            """Resources that only some characters have, so that a rest which refills nobody's isn't a typo."""
            return ()

    def decide(self, scene: Scene) -> Telling:
        name = one_of(self.kind, scene.state.get(House).rests, "kind") if self.kind else None
        kind = scene.state.get(House).rests[name] if name else KindOfRest(hours=0)
        if not (hours := self.hours or kind.hours):
            raise Invalid("`hours` is missing. Add it, or name a `kind` of rest.", field="hours")
        resting = [living(scene.character(id), "rest") for id in self.characters or scene.state.get(Party).members]
        if not resting:
            raise Refused("The party has no living members. Name who rests in `characters`.")
        extensions = self.extensions(Rest.Hooks, scene.rules)
        for character in resting:
            scene.record(rested := Rested(character=character.id, hours=hours, heals=kind.heals))
            for extension in extensions:
                extension.on_rest(scene, rested)
        wearing_off = time_the_rest(scene, resting, hours)
        holders = (self.characters or [*scene.state.get(Party).members, None]) if kind.resources else ()
        refilled = {typed for id in holders for typed in _refill(scene, id, kind.resources)}
        for extension in extensions:
            extension.after_rest(scene, resting, name)
        known = [name for each in extensions for name in each.known_resources(scene)]
        unknown = [
            typed.strip() for typed in kind.resources if typed not in refilled and as_known(typed, known) not in known
        ]
        length = f"for {counted(hours, 'hour')}" + (f" ({_as_a_rest(name)})" if name else "")

        def tell(to: Audience) -> str:
            who = "The party rests" if self.characters is None else agreeing(to.who_all(resting), "rests", "rest")
            lacking = f"No {listed(unknown, 'or')} was refilled: nobody who rested has it with a maximum"
            return sentences(f"{who} {length}", wearing_off(to), to.is_gm and unknown and lacking)

        return tell


def _as_a_rest(kind: str) -> str:
    """Name a kind of rest: "long" becomes "long rest", and "Long rest" stays as it is."""
    return kind if "rest" in kind.casefold().split() else f"{kind} rest"


def _refill(scene: Scene, character: str | None, wanted: Iterable[str]) -> list[str]:
    """Refill a holder's resources however the rest spells them, and return the spellings that matched."""
    held = resources_of(scene.state, holder(scene.state, character))
    capped = [id for id, each in held.items() if each.max is not None]
    names = {typed: as_known(typed, [id for id in capped if not is_secret(id)]) for typed in wanted}
    scene.record(ResourcesRefilled(character=character, resources=tuple(names.values())))
    return [typed for typed, name in names.items() if name.casefold() in {name_in(id).casefold() for id in capped}]


@command("declare_death")
class DeclareDeath(Command):
    """Declare a character dead. Until then, one with no hit points is only down."""

    character: Living
    cause: Text | None = None

    def decide(self, scene: Scene) -> Telling:
        fallen = scene.character(self.character)
        if fallen.fate:
            raise Refused(f"{fallen.name} is already dead.")
        scene.record(CharacterDied(character=fallen.id, name=fallen.name, party=fallen.party, cause=self.cause))
        return lambda to: sentence(f"{to.who(fallen)} dies" + (f": {self.cause}" if self.cause else ""))


@command("resurrect")
class Resurrect(Command):
    """Bring one of the dead back to life. After their funeral it is too late, unless a house rule allows it."""

    character: Annotated[CharacterId, among("raisable")]

    def decide(self, scene: Scene) -> Telling:
        risen, is_allowed = scene.character(self.character), scene.house.resurrection_after_funeral
        if risen.fate != "at_rest":
            _awaiting_funeral(risen)
        elif not scene.has_trait(risen.id, "raisable"):
            raise Refused(f"{risen.name} has had their funeral. Undo it, or allow this in the house rules.")
        scene.record(CharacterResurrected(character=risen.id, hp=scene.house.resurrection_hp, after_funeral=is_allowed))
        return lambda to: f"{to.who(risen)} returns from the dead."


@command("hold_funeral", label="Hold a funeral")
class HoldFuneral(Command):
    """Lay one or more of the dead to rest. `grave_goods` are belongings of theirs, destroyed with the body."""

    characters: Several[Annotated[CharacterId, among("dead")]]
    rites: Name = "a pyre"
    officiant: Living | None = None
    mourners: Distinct[Living] = ()
    offerings: Text | None = None
    eulogy: Text | None = None
    grave_goods: Distinct[ItemId] = ()

    def decide(self, scene: Scene) -> Telling:
        honored = [_awaiting_funeral(scene.character(id)) for id in self.characters]
        officiant = living(scene.character(self.officiant), "officiate") if self.officiant else None
        mourners = [living(scene.character(id), "mourn") for id in self.mourners]
        goods = [self._grave_good(scene, id) for id in self.grave_goods]
        scene.record(
            FuneralHeld(
                characters=self.characters,
                rites=self.rites,
                officiant=self.officiant,
                mourners=self.mourners,
                offerings=self.offerings,
                eulogy=self.eulogy,
                grave_goods=self.grave_goods,
            )
        )
        for item in goods:
            scene.record(ItemDestroyed(item=item.id))

        def tell(to: Audience) -> str:
            seen_mourners, seen_goods = to.who_all(mourners), to.what_all(goods)
            parts = [
                f"{agreeing(to.who_all(honored), 'is', 'are')} laid to rest with {self.rites}",
                officiant and to.sees(officiant.id) and f"{to.who(officiant)} officiates",
                seen_mourners and f"Mourners: {listed(seen_mourners)}",
                self.offerings and f"Offerings: {self.offerings}",
                seen_goods and f"Grave goods: {tallied(seen_goods)}",
                self.eulogy and f"“{self.eulogy}”",
            ]
            return sentences(*parts)

        return tell

    def _grave_good(self, scene: Scene, id: str) -> Item:
        item = scene.item(id)
        if item.owner not in self.characters:
            raise Refused(f"{item.name} belongs to {scene.owner(item).name}. Hand it to one of the dead first.")
        return item


def _awaiting_funeral(character: Character) -> Character:
    if character.fate == "at_rest":
        raise Refused(f"{character.name} has had their funeral. Undo it to hold another.")
    if character.fate is None:
        raise Refused(f"{character.name} is not dead. Use `declare_death` if they should be.")
    return character
