"""The commands for Q'ort: enchanting, recalling and dispelling arrows, training, spells, and recovery at rest."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

from attrs import frozen
from msgspec import Meta

from campaign.rulesets.combat.house import house
from campaign.rulesets.kit import (
    Amount,
    AnyLiving,
    Audience,
    Character,
    CharacterId,
    Command,
    Forbidden,
    Item,
    ItemId,
    Name,
    NewItem,
    OwnLiving,
    Refused,
    Replace,
    Rest,
    Rested,
    Retire,
    Scene,
    Several,
    StackCommand,
    Telling,
    Told,
    among,
    called,
    command,
    counted,
    extends,
    gm_only,
    listed,
    living,
    name_to_define,
    one_of,
    require_room,
    standing,
    tallied,
    whose,
)
from campaign.rulesets.kit.common import ItemDestroyed
from events.era.qort import (
    ArrowDispelled,
    ArrowEnchanted,
    ArrowRecalled,
    EnchantmentWitnessed,
    QortRecovered,
    QortTrained,
    SpellDefined,
)
from projections.combat.sheet import EraSheet
from projections.era.qort import Enchantment, Qort, Spellbook, is_felt

PHRASE = "revertetur ad me nunc"


def require_qort(scene: Scene, character: Character, points: int, need: str, fix: str) -> None:
    available = scene.state.get(Qort, character.id).available
    if available < points:
        amount = available if scene.sight.sees_sheet(character.id) else "too little"
        raise Refused(f"{character.name} has {amount} Q'ort available and {need} {points}. {fix}")


@command("enchant", sent_by="player", offered=("item",))
class Enchant(StackCommand):
    """Bind Q'ort into arrows, so that they can be recalled: all of them or none.

    The points come from each arrow's owner, or from the `source`, and return only when the arrow is destroyed.
    """

    stack_field = "items"

    items: Several[ItemId]
    spell: Name
    source: Annotated[OwnLiving, Meta(description="Whose Q'ort is bound, if not the owner's.")] | None = None
    enchanter: Annotated[CharacterId, among("any"), Meta(description="A magic user. Players must name one.")] | None = (
        None
    )
    phrase: Name = PHRASE

    def decide(self, scene: Scene) -> Telling:
        arrows = [scene.own_item(id) for id in self.all_meant(scene, self.items)]
        sources = [scene.own_character(self.source or scene.owner(arrow).id) for arrow in arrows]
        enchanter = self._enchanter(scene)
        name = one_of(self.spell, scene.state.get(Spellbook).spells, "spell")
        spell = scene.state.get(Spellbook).spells[name]
        for arrow in arrows:
            self._require_blank(scene, arrow)
        for id, count in Counter(source.id for source in sources).items():
            source = living(scene.character(id), "give Q'ort")
            need = f"{counted(count, f'{name} arrow')} would bind"
            require_qort(scene, source, count * spell.bound, need, "Rest, or name another source.")
        for arrow, source in zip(arrows, sources, strict=True):
            scene.record(
                ArrowEnchanted(
                    item=arrow.id,
                    spell=name,
                    source=source.id,
                    points=spell.bound,
                    recall_cost=spell.recall_cost,
                    past_obstacles=spell.past_obstacles,
                    phrase=self.phrase,
                    enchanter=self.enchanter,
                )
            )
            if arrow.true_name and not scene.actor.is_gm:
                scene.record(EnchantmentWitnessed(item=arrow.id))

        def tell(to: Audience) -> str:
            seen = {
                arrow.id: source for arrow, source in zip(arrows, sources, strict=True) if to.knows("spell", arrow.id)
            }
            mage = to.who(enchanter) if enchanter else "A mage"
            givers = listed(dict.fromkeys(to.who(source) for source in seen.values()))
            points = len(seen) * spell.bound
            names = tallied(to.what(arrow) for arrow in arrows if arrow.id in seen)
            return f"{mage} enchants {names} as {name}, binding {points} Q'ort of {givers}."

        return tell

    def _enchanter(self, scene: Scene) -> Character | None:
        if self.enchanter is None:
            scene.require_gm("leave out the `enchanter`")
            return None
        enchanter = scene.character(self.enchanter)
        if not scene.sight.sees_sheet(enchanter.id):
            raise Forbidden(f"{enchanter.name} is outside the party. Ask the game master.")
        if not scene.state.get(EraSheet, enchanter.id).magic_user:
            raise Refused(f"{enchanter.name} is not a magic user. Name an enchanter who is.")
        return standing(enchanter, "enchant")

    def _require_blank(self, scene: Scene, arrow: Item) -> None:
        if arrow.kind != "arrow":
            raise Refused(f"{arrow.name} is not an arrow, and only arrows hold these spells.")
        if arrow.id in scene.state[Enchantment] and not scene.sight.knows("spell", arrow.id):
            raise Refused(f"The spell doesn't take on {arrow.name}. Take another.")
        if arrow.id in scene.state[Enchantment]:
            raise Refused(f"{arrow.name} is already enchanted, and an arrow holds one spell. Take another.")
        if arrow.place == "lost":
            raise Refused(f"{arrow.name} is lost. It has to be found first.")


@command("recall", sent_by="player", offered=("item",))
class Recall(StackCommand):
    """Call loosed arrows back. Their owner spends Q'ort on all of them, or on none.

    If the way is `obstructed`, a returning arrow stays put and the point is still spent.
    """

    stack_field = "items"

    items: Several[ItemId]
    obstructed: Annotated[bool, called("The way is blocked")] = False

    def decide(self, scene: Scene) -> Telling:
        arrows = [scene.own_item(id) for id in self.all_meant(scene, self.items)]
        recalls = [self._recall(scene, arrow) for arrow in arrows]
        costs = Counter[str]()
        for recall in recalls:
            costs[recall.character] += recall.cost
        for id, cost in costs.items():
            owner = standing(scene.character(id), "recall an arrow")
            require_qort(scene, owner, cost, "this recall costs", "Rest, or recall fewer arrows.")
        for recall in recalls:
            scene.record(recall)

        def tell(to: Audience) -> Told:
            seen = [(arrow, recall) for arrow, recall in zip(arrows, recalls, strict=True) if to.sees_item(arrow.id)]
            callers = listed(dict.fromkeys(to.who(scene.owner(arrow)) for arrow, _ in seen))
            back = [arrow for arrow, recall in seen if recall.returned]
            stuck = [arrow for arrow, recall in seen if not recall.returned]
            text = f"{callers} spends {sum(recall.cost for _, recall in seen)} Q'ort"
            text += f" and recalls {tallied(to.what_all(back))}" if back else ""
            text += f", but the way is blocked for {tallied(to.what_all(stuck))}" if stuck else ""
            return Told(f"{text}.", {"returned": [arrow.id for arrow in back]})

        return tell

    def _recall(self, scene: Scene, arrow: Item) -> ArrowRecalled:
        enchantment = scene.state[Enchantment].get(arrow.id)
        if enchantment is None or not scene.sight.knows("spell", arrow.id):
            raise Refused(f"{arrow.name} is not enchanted. Go and pick it up.")
        if arrow.place == "carried":
            raise Refused(f"{arrow.name} is still in the quiver. Only a loosed arrow can be recalled.")
        if arrow.place == "lost":
            raise Refused(f"{arrow.name} is lost beyond recall. Have it found, or let its source dispel it.")
        # The spell's current definition sets the price. If it has none now, the terms stored on the arrow hold.
        terms = scene.state.get(Spellbook).spells.get(enchantment.spell) or enchantment
        returned = terms.past_obstacles or not self.obstructed
        return ArrowRecalled(item=arrow.id, character=scene.owner(arrow).id, cost=terms.recall_cost, returned=returned)


@command("dispel", sent_by="player", offered=("item",))
class Dispel(StackCommand):
    """Have an arrow's source destroy it from afar. That frees its points, and then spends some."""

    item: ItemId

    def decide(self, scene: Scene) -> Telling:
        id = self.meant(scene, self.item)
        enchantment = scene.state[Enchantment].get(id)
        if enchantment is None or not is_felt(scene.sight, id):
            raise Refused(f"{scene.item(id).name} is not enchanted. Use `destroy_item` to be rid of it.")
        if not (scene.controls(enchantment.source) and scene.sight.sees_sheet(enchantment.source)):
            name = scene.item(id).name
            raise Forbidden(f"Only the source of {name} can dispel it, and that is not this seat's character.")
        arrow = scene.state.items[id]
        source, cost = living(scene.character(enchantment.source), "dispel"), house(scene).dispel_cost
        require_qort(scene, source, cost - enchantment.points, "beyond the points freed, dispelling costs", "Rest.")
        scene.record(ArrowDispelled(character=source.id, item=arrow.id, cost=cost))
        scene.record(ItemDestroyed(item=arrow.id))

        def tell(to: Audience) -> str:
            if not (to.sees_sheet(source.id) and to.knows("felt", arrow.id)):
                return f"{whose(scene, to, arrow)} {to.what(arrow)} is destroyed."
            return f"{to.who(source)} dispels {to.what(arrow)}, freeing {enchantment.points} Q'ort and spending {cost}."

        return tell


@command("train_qort", label="Train Q'ort", offered=("character",))
class TrainQort(Command):
    """Raise a character's total Q'ort by their progression."""

    character: AnyLiving

    def decide(self, scene: Scene) -> Telling:
        pupil = living(scene.character(self.character), "train")
        points = scene.state.get(Qort, pupil.id).qort_progression
        scene.record(QortTrained(character=pupil.id, points=points))
        return lambda to: f"{to.who(pupil)} trains, and gains {points} Q'ort."


@command("define_spell", offered=("rules",))
class DefineSpell(Command):
    """Add a spell for arrows, or change one's costs. Arrows that already hold it keep their bound points."""

    name: Name
    bound: Amount
    recall_cost: Amount
    past_obstacles: bool = False
    replace: Replace = True

    def decide(self, scene: Scene) -> Telling:
        name, _ = name_to_define(self.name, scene.state.get(Spellbook).spells, "a spell", None, self.replace)
        scene.record(
            SpellDefined(name=name, bound=self.bound, recall_cost=self.recall_cost, past_obstacles=self.past_obstacles)
        )
        require_room(len(scene.state.get(Spellbook).spells), "spells")
        way = "past any obstacle" if self.past_obstacles else "in a line of sight"
        return lambda to: f"The spell {name} binds {self.bound} Q'ort, and recalls {way} for {self.recall_cost}."


@frozen(kw_only=True)
class OldEnchantment:
    spell: Name
    source: AnyLiving | None = None
    phrase: Name = PHRASE


@extends(NewItem)
class AlreadyEnchanted(NewItem.Hooks):
    enchantment: Annotated[OldEnchantment | None, gm_only("give an item an enchantment")] = None

    def after_add(self, scene: Scene, items: Sequence[Item]) -> None:
        if spell := self.enchantment:
            ids = tuple(item.id for item in items)
            Enchant(items=ids, spell=spell.spell, source=spell.source, phrase=spell.phrase).decide(scene)


@extends(Rest)
class Recovery(Rest.Hooks):
    def on_rest(self, scene: Scene, rested: Rested) -> None:
        own = scene.state.get(Qort, rested.character).qort_recovery
        hourly = house(scene).qort_recovery if own is None else own
        scene.record(QortRecovered(character=rested.character, allowance=hourly * rested.hours))


@extends(Retire)
class NothingBound(Retire.Hooks):
    def before_retire(self, scene: Scene, character: Character) -> None:
        holders = ((id, scene.state.holding(Item, id)) for id in scene.state.get(Qort, character.id).bound_in)
        if arrows := [party.items[id].name for id, party in holders if party]:
            raise Refused(f"{character.name}'s Q'ort is still bound in {tallied(arrows)}. Destroy that first.")
