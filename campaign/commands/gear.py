"""Adding, editing, revealing, moving and destroying items."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal

import attrs
from attrs import frozen
from msgspec import Meta, json

from campaign import limits
from campaign.commands.stacks import StackCommand
from campaign.commands.wearing import wear
from campaign.engine.command import Command, Telling, Told, command, own_fields_first
from campaign.engine.extensions import Added, Extensible, Hooked, choices
from campaign.engine.permissions import STASH, holds
from campaign.engine.rulesets import ItemKind, kept_in, rule_set_named
from campaign.engine.scene import Scene, living
from campaign.problems import Forbidden, Invalid, Refused
from campaign.prose import sentences, tallied
from campaign.wire.fields import (
    CharacterId,
    Count,
    Distinct,
    Expression,
    ItemId,
    Name,
    NewId,
    Reach,
    Text,
    among,
    gm_only,
)
from campaign.wire.validation import about_field
from events.gear import (
    ItemAdded,
    ItemAnnotated,
    ItemDestroyed,
    ItemEdited,
    ItemGiven,
    ItemHidden,
    ItemIdentified,
    ItemMoved,
    ItemRevealed,
    ItemVeiled,
    Place,
)
from events.wording import called
from projections.gear import MAGIC, held_by
from projections.state import Character, Item
from projections.views.audience import Audience
from projections.views.state import show_part

_COMMON_KINDS = (ItemKind("gear"), ItemKind("weapon", ("damage",), needs="damage"))
_TOO_LONG_TO_TELL = {"description", "effect", "actions"}
Particular = Literal["description", "value", "weight"]
Stack = Annotated[int, Meta(ge=1, le=limits.ITEMS_CARRIED, description="How many: this one, and others just like it.")]


def _declarations(kind: str, rules: str) -> list[ItemKind]:
    every = (*_COMMON_KINDS, *(each for rule_set in kept_in(rules) for each in rule_set.item_kinds))
    if not (found := [each for each in every if each.name == kind]):
        raise Invalid(f"`kind`: this campaign's rules have no `{kind}`. Add it as `gear`.", field="kind")
    return found


_SECRETS = gm_only("give an item secrets")


@frozen(kw_only=True)
class Particulars:
    """The traits that any item may have. Each table has its own units."""

    description: Text | None = None
    value: Annotated[Reach, Meta(description="What one is worth.")] | None = None
    weight: Annotated[Reach, Meta(description="What one weighs.")] | None = None

    def particulars(self) -> dict[str, Any]:
        given = {name: getattr(self, name) for name in attrs.fields_dict(Particulars)}
        return {name: _plainly(value) for name, value in given.items() if value is not None}


def _plainly(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


@frozen(kw_only=True)
class Traits(Particulars, Extensible):
    """The base of commands that give an item's traits. A rule set extends it with the traits of its `ItemKind`s."""

    damage: Expression | None = None

    class Hooks(Hooked):
        __slots__ = ()

        def check_traits(self, scene: Scene, kind: str) -> None:
            """Raise a refusal if this extension's fields are wrong for a new or an edited item of this kind."""

    def traits(self, scene: Scene, kind: str) -> dict[str, Any]:
        """Check the given traits against an item's kind, and return them as they will be stored."""
        extensions = self.extensions(Traits.Hooks, scene.rules)
        given: dict[str, Any] = {"damage": self.damage} if self.damage else {}
        given |= {name: value for each in extensions for name, value in each.given().items()}
        for name in given.keys() - {trait for each in _declarations(kind, scene.rules) for trait in each.traits}:
            raise Invalid(f"`{name}` doesn't apply to the kind `{kind}`. Leave it out.", field=name)
        if self.damage:
            with about_field("damage"):
                rule_set_named(scene.rules).read_damage(scene, self.damage)
        for extension in extensions:
            extension.check_traits(scene, kind)
        if given.keys() & MAGIC:
            scene.require_gm("add magic gear")
        # As the log will give them back, with lists for tuples.
        return dict(json.decode(json.encode(given))) | self.particulars()


def _apart(traits: dict[str, Any], *, unidentified: bool) -> tuple[dict[str, Any], dict[str, Any]]:
    """Split traits into those that the table sees, and the magic that an unidentified item keeps secret."""
    secret = {name: value for name, value in traits.items() if unidentified and name in MAGIC}
    return {name: value for name, value in traits.items() if name not in secret}, secret


@frozen(kw_only=True, field_transformer=own_fields_first)
class NewItem(Traits):
    id: NewId | None = None
    name: Name
    kind: str
    count: Annotated[Count, called("How many")] = 1
    place: Place = "carried"
    worn: bool = False
    hidden: Annotated[bool, _SECRETS] = False
    true_name: Annotated[Name | None, _SECRETS] = None
    gm_notes: Annotated[Text | None, called("Game master's notes"), _SECRETS] = None

    class Hooks(Hooked):
        __slots__ = ()

        def after_add(self, scene: Scene, items: Sequence[Item]) -> None:
            """Called once the items exist, before they are moved to their `place`."""

    @classmethod
    def added_fields(cls) -> Iterator[tuple[str, Added]]:
        common: dict[str, str | None] = {kind.name: None for kind in _COMMON_KINDS}
        theirs = {kind.name: each.name for each in kept_in(None) for kind in each.item_kinds}
        yield from super().added_fields()
        yield "kind", Added(choices(common | theirs | common), attrs.NOTHING)

    def give(self, scene: Scene, owner: Character | None, suffix: str = "") -> list[Item]:
        """Record the new items for `owner`, or with None for the party's stash, and return them."""
        holder, traits = owner.id if owner else None, self.traits(scene, self.kind)
        for needed in {each.needs for each in _declarations(self.kind, scene.rules) if each.needs} - traits.keys():
            raise Invalid(f"The kind `{self.kind}` needs `{needed}`. Add it.", field=needed)
        scene.require_room_for_items(holder, self.count)
        numbers = [f"-{number}" for number in range(1, self.count + 1)] if self.count > 1 else [""]
        ids = tuple(self._add(scene, holder, self.id and self.id + suffix + number, traits) for number in numbers)
        items = [scene.state.items[id] for id in ids]
        for extension in self.extensions(NewItem.Hooks, scene.rules):
            extension.after_add(scene, items)
        for id in ids if self.place != "carried" else ():
            scene.record(ItemMoved(item=id, place=self.place))
        for item in items if self.worn else ():
            wear(scene, item)
        return [scene.state.items[id] for id in ids]

    def _add(self, scene: Scene, owner: str | None, wanted: str | None, traits: dict[str, Any]) -> str:
        id = scene.fresh_id(wanted, Item)
        plain, magic = _apart(traits, unidentified=bool(self.true_name))
        scene.record(
            ItemAdded(
                item=id,
                owner=owner,
                name=self.name,
                kind=self.kind,
                traits=plain,
                hidden=self.hidden,
                gm_notes=self.gm_notes,
            )
        )
        if self.true_name:
            scene.record(ItemVeiled(item=id, true_name=self.true_name, traits=magic))
        return id


@command("add_item", sent_by="player")
class AddItem(NewItem, Command):
    """Give a character something new, or a `count` of them: plain `gear`, a `weapon`, or another `kind`.

    The table doesn't see a `hidden` item. One with a `true_name` is unidentified: it sees neither that nor its magic.
    """

    owner: Annotated[CharacterId, among("gear")]

    def decide(self, scene: Scene) -> Telling:
        owner = scene.own_character(self.owner)
        if not scene.has_trait(owner.id, "gear"):
            living(owner, "take up gear")
        items = self.give(scene, owner)
        outcome = {"id": items[0].id, "ids": [item.id for item in items]}
        return lambda to: Told(f"{to.who(owner)} gains {tallied(map(to.what, items))}.", outcome)


@command("add_loot", sent_by="player")
class AddLoot(NewItem, Command):
    """Put something new in the party's stash, or a `count` of them. The other fields are those of `add_item`."""

    def decide(self, scene: Scene) -> Telling:
        require_a_hand_in_the_stash(scene)
        items = self.give(scene, None)
        outcome = {"id": items[0].id, "ids": [item.id for item in items]}
        return lambda to: Told(f"The stash gains {tallied(map(to.what, items))}.", outcome)


def require_a_hand_in_the_stash(scene: Scene) -> None:
    """Refuse unless the sender may use the stash: a game master, or a seat that plays a living party member."""
    if not holds(STASH, scene.actor, scene.state):
        raise Forbidden("The stash is for the party's living members, and this seat plays none. Ask the game master.")


def stack_of(scene: Scene, id: str, count: int, doing: str | None = None) -> list[Item]:
    """`count` items that the sender may handle: item `id`, and others of its holder's that look the same to them."""
    item, sight = scene.item(id), scene.sight
    if item.owner is None:
        require_a_hand_in_the_stash(scene)
    elif scene.own_item(id) and doing and not scene.has_trait(item.owner, "gear"):
        living(scene.owner(item), doing)
    if count == 1:
        return [item]
    looks = show_part(sight, (Item.collection, id))
    namesakes = (each for each in held_by(scene.state, item.owner) if scene.state.items[each].name == item.name)
    alike = [each for each in namesakes if each != id and show_part(sight, (Item.collection, each)) == looks]
    if len(alike) + 1 < count:
        raise Refused(f"There is only {item.name} ×{len(alike) + 1} just like that. Take fewer.")
    return [item, *(scene.state.items[each] for each in alike[: count - 1])]


def whose(scene: Scene, to: Audience, item: Item) -> str:
    """An item's owner as a possessive, such as "Mira's" or "The party's"."""
    return "The party's" if item.owner is None else f"{to.who(scene.owner(item))}'s"


def called_together(to: Audience, stack: list[Item]) -> str:
    """A stack's name for an audience, with its count if it has several, such as "Arrow ×3"."""
    return to.what(stack[0]) + (f" ×{len(stack)}" if len(stack) > 1 else "")


@command("edit_item", sent_by="player")
class EditItem(Traits, StackCommand):
    """Rename or describe an item. The game master may also change its other traits and its secrets, or hide it."""

    item: ItemId
    count: Annotated[Stack, called("How many")] = 1
    name: Name | None = None
    true_name: Annotated[Name | None, _SECRETS] = None
    hidden: Annotated[Literal[True] | None, _SECRETS] = None
    gm_notes: Annotated[Text | None, called("Game master's notes"), _SECRETS] = None
    clear: Annotated[Distinct[Literal["gm_notes", Particular]], called("Leave empty")] = ()

    def decide(self, scene: Scene) -> Telling:
        item, *_ = stack = stack_of(scene, self.meant(scene, self.item), self.count)
        if {*self.given(), *self.clear} - {"item", "count", "name", "clear", *attrs.fields_dict(Particulars)}:
            scene.require_gm("change more of an item than its name, description, value and weight")
        true_name, clears_notes = self.true_name or item.true_name, "gm_notes" in self.clear
        plain, magic = _apart(self.traits(scene, item.kind), unidentified=bool(true_name))
        plain = {name: None for name in self.clear if name != "gm_notes"} | plain
        if self.hidden:
            scene.whisper()
        for each in stack:
            if self.hidden:
                scene.record(ItemHidden(item=each.id))
            if self.name or plain:
                scene.record(ItemEdited(item=each.id, name=self.name, traits=plain))
            if true_name and (self.true_name or magic):
                scene.record(ItemVeiled(item=each.id, true_name=true_name, traits=magic))
            if self.gm_notes or clears_notes:
                scene.record(ItemAnnotated(item=each.id, gm_notes=self.gm_notes))
        if not scene.events:
            raise Invalid("Say what changes, such as `name`.")

        def tell(to: Audience) -> str:
            changes: dict[str, object] = {"name": to.what(item)} if self.name else {}
            changes |= {name: value for name, value in plain.items() if name not in MAGIC or to.knows("magic", item.id)}
            changes |= dict.fromkeys(changes.keys() & _TOO_LONG_TO_TELL, "changed")
            changes |= {name: "cleared" for name, value in plain.items() if value is None}
            if to.is_gm:
                secrets = {"true_name": self.true_name, "hidden": self.hidden, "notes": self.gm_notes and "changed"}
                changes |= {name: "changed" if name in _TOO_LONG_TO_TELL else value for name, value in magic.items()}
                changes |= {name: value for name, value in secrets.items() if value}
                changes |= {"notes": "cleared"} if clears_notes and not self.gm_notes else {}
            what = to.formerly(item) + (f" ×{self.count}" if self.count > 1 else "")
            return sentences(f"{whose(scene, to, item)} {what} is edited: {self.listed(changes)}")

        return tell


@command("reveal_item")
class RevealItem(StackCommand):
    """Let the table see a hidden item, if it is in the stash or the table sees its owner's gear."""

    item: ItemId
    count: Annotated[Stack, called("How many")] = 1

    def decide(self, scene: Scene) -> Telling:
        item, *_ = stack = stack_of(scene, self.meant(scene, self.item), self.count)
        if not item.hidden:
            raise Refused(f"{item.name} is not hidden. To tell what it really is, use `identify_item`.")
        for each in stack:
            scene.record(ItemRevealed(item=each.id))
        holder = scene.state.characters.get(item.owner or "")
        return lambda to: f"{to.who(holder) if holder else 'The party'} turns out to have {called_together(to, stack)}."


@command("identify_item")
class IdentifyItem(StackCommand):
    """Give an unidentified item its true name, and let the table see its magic."""

    item: ItemId

    def decide(self, scene: Scene) -> Telling:
        item = scene.item(self.meant(scene, self.item))
        if item.true_name is None:
            raise Refused(f"{item.name} is just what it seems. To give it a `true_name`, use `edit_item`.")
        scene.record(ItemIdentified(item=item.id, name=item.true_name))
        return lambda to: f"{whose(scene, to, item)} {to.formerly(item)} turns out to be {to.what(item)}."


_ARRIVAL = {"carried": "is carried again", "loosed": "is loosed", "lost": "is lost"}


@command("move_item", sent_by="player")
class MoveItem(StackCommand):
    """Put an item, or a `count` of them, in another `place`, or hand it to another `owner`.

    Any of the party's players may hand out what is in the stash.
    """

    item: ItemId
    place: Place | None = None
    owner: CharacterId | None = None
    count: Annotated[Stack, called("How many")] = 1

    def decide(self, scene: Scene) -> Telling:
        if self.place is None and self.owner is None:
            raise Invalid("Say where the item goes, with `place` or `owner`.", field="place")
        item, *_ = stack = stack_of(scene, self.meant(scene, self.item), self.count, "move their gear")
        giver = scene.state.characters.get(item.owner or "")
        if item.place == "lost":
            scene.require_gm("find a lost item")
        receiver = scene.character(self.owner) if self.owner else giver
        if giver and receiver is giver and self.place is None:
            raise Refused(f"{giver.name} already has {item.name}. Name another owner.")
        for each in stack:
            if receiver is not giver:
                scene.record(ItemGiven(item=each.id, giver=each.owner, owner=self.owner))
            if self.place:
                scene.record(ItemMoved(item=each.id, place=self.place))

        def tell(to: Audience) -> str:
            arrival = _ARRIVAL[item.place]
            if receiver is giver or receiver is None:
                return f"{whose(scene, to, item)} {called_together(to, stack)} {arrival}."
            then = f", and it {arrival}" if self.place not in (None, "carried") else ""
            source = to.who(giver) if giver else "the stash"
            return f"{called_together(to, stack)} passes from {source} to {to.who(receiver)}{then}."

        return tell


@command("stash_item", sent_by="player")
class StashItem(StackCommand):
    """Put an item, or a `count` of them, in the party's stash. `move_item` takes it out again."""

    item: ItemId
    count: Annotated[Stack, called("How many")] = 1

    def decide(self, scene: Scene) -> Telling:
        item, *_ = stack = stack_of(scene, self.meant(scene, self.item), self.count, "move their gear")
        if item.owner is None:
            raise Refused(f"{item.name} is in the stash already.")
        if item.place != "carried":
            raise Refused(f"{item.name} is {item.place}. Have it carried again first.")
        giver = scene.owner(item)
        for each in stack:
            scene.record(ItemGiven(item=each.id, giver=giver.id, owner=None))

        def tell(to: Audience) -> str:
            how = f"passes from {to.who(giver)} to" if to.sees(giver.id) else "goes in"
            return f"{called_together(to, stack)} {how} the stash."

        return tell


@command("destroy_item", sent_by="player")
class DestroyItem(StackCommand):
    """Destroy an item, or a `count` of them, for good."""

    item: ItemId
    count: Annotated[Stack, called("How many")] = 1

    def decide(self, scene: Scene) -> Telling:
        item, *_ = stack = stack_of(scene, self.meant(scene, self.item), self.count, "destroy their gear")
        if item.place == "lost":
            scene.require_gm("destroy a lost item")
        for each in stack:
            scene.record(ItemDestroyed(item=each.id, used_by=each.owner))
        return lambda to: f"{whose(scene, to, item)} {called_together(to, stack)} is destroyed."
