"""Permanent Q'ort: what each character has, has spent, and has bound in arrows."""

from collections.abc import Iterable

from msgspec import Struct, field

from events.character import CharacterRetired
from events.era.qort import (
    ArrowDispelled,
    ArrowEnchanted,
    ArrowRecalled,
    EnchantmentWitnessed,
    QortRecovered,
    QortTrained,
    SpellDefined,
)
from events.era.sheet import EraSheetBegun, EraSheetEdited, EraValuesOverruled
from events.gear import ItemGiven, ItemVeiled
from events.marks import Internal, Named, OnSheet, Public
from events.sheet import SheetEdited
from projections.character import Party
from projections.fold import character_lives, fit, fold, premise, rests_on_nothing
from projections.house import House
from projections.records import Record, record, shown
from projections.state import Character, Item, State
from projections.views.marked import Json
from projections.views.sight import Sight, clearance, is_sheet_seen


class Spell(Struct, frozen=True, kw_only=True):
    bound: int
    recall_cost: int
    past_obstacles: bool = False


def _published_spells() -> dict[str, Spell]:
    return {
        "returning": Spell(bound=2, recall_cost=1),
        "teleporting": Spell(bound=3, recall_cost=4, past_obstacles=True),
    }


@record("spellbook", of=House, always=True, words={"spells.*": "spell “{}”"})
class Spellbook(Record, kw_only=True):
    spells: Public[dict[str, Spell]] = field(default_factory=_published_spells)


@record("qort", of=Character, always=True)
class Qort(Record, kw_only=True):
    total: Internal[int] = 0
    spent: Internal[int] = 0
    bound_in: Internal[dict[str, int]] = {}
    qort_recovery: OnSheet[int | None] = None
    qort_progression: OnSheet[int] = 1

    @property
    def bound(self) -> int:
        return sum(self.bound_in.values())

    @property
    def available(self) -> int:
        return max(0, self.total - self.bound - self.spent)


@record(
    "enchantments",
    of=Item,
    under="enchantment",
    clearance="spell",
    words={"str_bonus": "STR bonus"},
    phrases={"enchantment.source": "characters"},
)
class Enchantment(Record, kw_only=True):
    spell: Public[str]
    source: Named[str]
    points: Public[int]
    recall_cost: Internal[int]
    past_obstacles: Internal[bool] = False
    phrase: Public[str]
    witnessed: Internal[bool] = False
    """Whether the table knows of the enchantment even though the arrow is unidentified."""
    was_seen: Internal[bool] = False
    """Whether the table has had the arrow, so that its source can still feel it in a foe's hands."""

    def dropped(self, state: State) -> None:
        """Free the Q'ort that the source had bound, at any distance, even if they are with another party."""
        del (state.holding(Character, self.source) or state).change(Qort, self.source).bound_in[self.id]


@clearance("spell", of=Item)
def _is_spell_known(sight: Sight, id: str) -> bool:
    enchantment = sight.find(Enchantment, id)
    return sight.sees_item(id) and (bool(enchantment and enchantment.witnessed) or sight.knows("magic", id))


@clearance("felt", of=Item)
def is_felt(sight: Sight, arrow: str) -> bool:
    """Whether a source feels an enchanted arrow. They feel one that the table knew, even unseen in a foe's hands."""
    item, enchantment = sight.find(Item, arrow), sight.find(Enchantment, arrow)
    if item is None or enchantment is None:
        return False
    is_open = not item.hidden and (item.true_name is None or enchantment.witnessed)
    return sight.knows("spell", arrow) or (is_open and enchantment.was_seen)


_WORDS = {f"qort.{part}": f"{part} Q'ort" for part in ("total", "bound", "spent", "available")}


@shown(
    Qort,
    words={
        **_WORDS,
        "qort.bound_in": None,
        "qort.away": None,
        "qort_recovery": "Q'ort recovery",
        "qort_progression": "Q'ort progression",
    },
)
def qort(sight: Sight, own: Qort) -> OnSheet[Json]:
    bound_in = {item: points for item, points in own.bound_in.items() if sight.knows("spell", item)}
    away = {item: points for item, points in own.bound_in.items() if item not in bound_in and sight.ask(is_felt, item)}
    return _summed([own]) | {"bound_in": bound_in} | ({"away": away} if away else {})


@shown(Party, spread=True, words={"qort": None})
def party_qort(sight: Sight, party: Party) -> Public[Json]:
    return {"qort": _summed(sight.get(Qort, id) for id in party.members if sight.sees(id))}


def _summed(records: Iterable[Qort]) -> Json:
    """The sum of some characters' Q'ort. What was spent beyond a lowered total is remembered, but not shown."""
    total = bound = spent = available = 0
    for each in records:
        total += each.total
        bound += each.bound
        spent += min(each.spent, max(0, each.total - each.bound))
        available += each.available
    return {"total": total, "bound": bound, "spent": spent, "available": available}


rests_on_nothing(SpellDefined)


@fold(SpellDefined)
def define_spell(state: State, event: SpellDefined) -> None:
    spell = Spell(bound=event.bound, recall_cost=event.recall_cost, past_obstacles=event.past_obstacles)
    state.change(Spellbook).spells[event.name] = spell


@fit(ArrowEnchanted)
def can_enchant(state: State, event: ArrowEnchanted) -> bool:
    return (
        event.item in state.items
        and state.items[event.item].place != "lost"
        and event.item not in state[Enchantment]
        and (event.enchanter is None or state.is_living(event.enchanter))
        and _can_pay(state, event.source, event.points)
    )


@fold(ArrowEnchanted)
def enchant(state: State, event: ArrowEnchanted) -> None:
    enchantment = Enchantment(
        id=event.item,
        spell=event.spell,
        source=event.source,
        points=event.points,
        recall_cost=event.recall_cost,
        past_obstacles=event.past_obstacles,
        phrase=event.phrase,
        was_seen=Sight(state, is_gm=False).sees_item(event.item),
    )
    state.put(enchantment)
    state.change(Qort, event.source).bound_in[event.item] = event.points


@fit(EnchantmentWitnessed)
def is_enchanted(state: State, event: EnchantmentWitnessed) -> bool:
    return event.item in state[Enchantment]


@fold(EnchantmentWitnessed, ItemVeiled)
def witness_or_veil(state: State, event: EnchantmentWitnessed | ItemVeiled) -> None:
    if enchantment := state[Enchantment].get(event.item):
        state.edit(enchantment).witnessed = isinstance(event, EnchantmentWitnessed)


@fold(ItemGiven)
def change_hands(state: State, event: ItemGiven) -> None:
    enchantment = state[Enchantment].get(event.item)
    was_the_partys = event.giver is None or is_sheet_seen(state.characters[event.giver])
    if enchantment and not state.items[event.item].hidden and was_the_partys:
        state.edit(enchantment).was_seen = True


@fit(ArrowRecalled)
def can_recall(state: State, event: ArrowRecalled) -> bool:
    if event.item not in state[Enchantment]:
        return False
    arrow = state.items[event.item]
    return arrow.place == "loosed" and arrow.owner == event.character and _can_pay(state, event.character, event.cost)


@fold(ArrowRecalled)
def recall(state: State, event: ArrowRecalled) -> None:
    if event.returned:
        state.change(Item, event.item).place = "carried"
    state.change(Qort, event.character).spent += event.cost


@fit(ArrowDispelled)
def can_dispel(state: State, event: ArrowDispelled) -> bool:
    enchantment = state[Enchantment].get(event.item)
    if enchantment is None or enchantment.source != event.character:
        return False
    return _can_pay(state, event.character, event.cost - enchantment.points)


@fold(ArrowDispelled)
def pay_for_dispelling(state: State, event: ArrowDispelled) -> None:
    state.change(Qort, event.character).spent += event.cost


fit(QortTrained)(character_lives)


@fold(QortTrained)
def train(state: State, event: QortTrained) -> None:
    state.change(Qort, event.character).total += event.points


@fold(QortRecovered)
def recover(state: State, event: QortRecovered) -> None:
    own = state.change(Qort, event.character)
    own.spent = max(0, own.spent - event.allowance)


@premise(EraSheetEdited)
def holds_what_is_bound(state: State, event: EraSheetEdited) -> bool:
    return event.qort is None or event.qort >= state.get(Qort, event.character).bound


@fold(EraSheetBegun, EraSheetEdited)
def edit(state: State, event: EraSheetBegun | EraSheetEdited) -> None:
    own = state.change(Qort, event.character)
    if event.qort is not None:
        own.total = event.qort
    if event.qort_recovery is not None:
        own.qort_recovery = event.qort_recovery
    if event.qort_progression is not None:
        own.qort_progression = event.qort_progression


@fold(SheetEdited)
def clear(state: State, event: SheetEdited) -> None:
    if "qort_recovery" in event.cleared:
        state.change(Qort, event.character).qort_recovery = None


@premise(EraValuesOverruled)
def has_that_much(state: State, event: EraValuesOverruled) -> bool:
    own = state.get(Qort, event.character)
    return not event.spent_qort or event.spent_qort <= own.total - own.bound


@fold(EraValuesOverruled)
def overrule(state: State, event: EraValuesOverruled) -> None:
    if event.spent_qort is not None:
        state.change(Qort, event.character).spent = event.spent_qort


@fit(CharacterRetired)
def has_none_bound(state: State, event: CharacterRetired) -> bool:
    return not state.get(Qort, event.character).bound_in


def _can_pay(state: State, character: str, points: int) -> bool:
    return state.is_living(character) and state.get(Qort, character).available >= points
