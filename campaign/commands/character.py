"""Creating, revealing, hiding, identifying, retiring and bringing back characters."""

from collections.abc import Callable
from typing import Annotated, Any

from attrs import Factory
from msgspec import Meta

from campaign import limits
from campaign.commands.conditions import afflict
from campaign.commands.gear import NewItem
from campaign.commands.resources import begin
from campaign.commands.sheet import Overrule
from campaign.engine.command import Command, Telling, Told, command
from campaign.engine.extensions import Hooked
from campaign.engine.naming import in_the_way, make_room, new_names, renumbering
from campaign.engine.rulesets import rule_set_named
from campaign.engine.scene import Scene, require_room
from campaign.history.retired import retired, sheet_on_leaving
from campaign.problems import Invalid, NotFound, Refused
from campaign.prose import agreeing, sentences, tallied
from campaign.wire.fields import (
    Amount,
    ByName,
    CharacterId,
    Count,
    Distinct,
    Name,
    NewId,
    Number,
    Positive,
    Several,
    Text,
    among,
)
from events.character import (
    CharacterCreated,
    CharacterHidden,
    CharacterIdentified,
    CharacterRenamed,
    CharacterRetired,
    CharacterReturned,
    CharacterRevealed,
    CharacterVeiled,
)
from events.gear import ItemDestroyed
from events.parties import StayBegan, StayEnded
from events.wording import called
from projections.encounter import Encounter
from projections.gear import Belongings
from projections.namesakes import split_name
from projections.parties import Itinerary
from projections.state import Character
from projections.views.audience import Audience

_MOST_PARTS = 5_000
_USUALLY_GIVEN = Meta(description="Needed, unless the game has a usual number.", extra_json_schema={"x-leading": True})


@command("create_character", label="Add a character")
class CreateCharacter(Command):
    """Add a character, or a `count` of numbered ones. One outside the `party` starts hidden, unless `hidden` is false.

    A name that is taken gets the next number.
    Each gets the `gear`, `conditions` and `resources` (by their maximums). To start in mid-story, give `current_hp` or
    `current_stamina`, and a `place` for any of the gear.
    """

    id: NewId | None = None
    name: Name
    hp: Annotated[Positive | None, _USUALLY_GIVEN, called("Hit points")] = None
    party: Annotated[bool, called("In the party")] = False
    hidden: bool | None = None
    count: Annotated[Count, called("How many")] = 1
    stamina: Amount = 0
    pain_threshold: Amount | None = None
    attributes: ByName[Number] = Factory(dict)
    resources: ByName[Amount] = Factory(dict)
    conditions: Distinct[Name] = ()
    gear: Annotated[tuple[NewItem, ...], Meta(max_length=limits.AT_ONCE)] = ()
    current_hp: Annotated[Amount | None, called("Current hit points")] = None
    current_stamina: Amount | None = None
    true_name: Annotated[Name, Meta(description="Who they are, until `identify` tells the table.")] | None = None
    gm_notes: Annotated[Text | None, called("Game master's notes")] = None

    class Hooks(Hooked):
        __slots__ = ()

        @property
        def reads_the_past(self) -> bool:
            return False

        @classmethod
        def to_copy(cls, scene: Scene, character: Character) -> dict[str, Any]:
            """This extension's field values for a copy of a character, where they differ from what the sheet shows."""
            return {}

        def usual_hp(self, scene: Scene) -> int | None:
            """The default hit points, for a character who is given none."""
            return None

        def before_outfitting(self, scene: Scene, character: Character, *, is_hp_given: bool) -> None:
            """Called before the new character gets their gear, conditions, resources and wounds."""

        def on_create(self, scene: Scene, character: Character) -> None:
            """Record a part of the `CharacterCreated` that has just been recorded."""

        def after_create(self, scene: Scene, character: Character) -> None:
            """Called once the new character has their gear, conditions and resources."""

    @property
    def reads_the_past(self) -> bool:
        return any(each.reads_the_past for each in self.extensions(CreateCharacter.Hooks, None))

    def decide(self, scene: Scene) -> Telling:
        usual = (each.usual_hp(scene) for each in self.extensions(CreateCharacter.Hooks, scene.rules))
        if (hp := self.hp or next(filter(None, usual), None) or rule_set_named(scene.rules).usual_hp(scene)) is None:
            raise Invalid("`hp` is missing. Add it.", field="hp")
        return self.create(scene, lambda: hp)[1]

    def create(self, scene: Scene, hp: Callable[[], int]) -> tuple[list[Character], Telling]:
        """Create the characters, calling `hp` once for each, and return them with the telling."""
        require_room(len(scene.state.characters) + self.count, "characters in a campaign", limits.CHARACTERS)
        parts = len(self.resources) + len(self.conditions) + sum(item.count for item in self.gear)
        if self.count * parts > _MOST_PARTS:
            raise Invalid(f"One command adds {_MOST_PARTS:,} items, conditions and resources at most. Split it.")
        hidden = not self.party if self.hidden is None else self.hidden
        names = new_names(scene, self.name, self.count, hidden=hidden)
        moved = make_room(scene, names)
        created = [self._create(scene, name, hp(), hidden) for name in names]
        verbs = ("joins the party", "join the party") if self.party else ("appears", "appear")
        verbs = ("waits unseen", "wait unseen") if hidden else verbs
        outcome = {"id": created[0].id, "ids": [character.id for character in created]}

        def tell(to: Audience) -> Told:
            seen = to.who_all(created)
            return Told(sentences(seen and agreeing(seen, *verbs), renumbering(to, moved)), outcome)

        return created, tell

    def _id(self, scene: Scene, suffix: str, hidden: bool) -> str:
        """The id for one new character.

        If a hidden character or another party holds the numbered id, one is generated: a later number would count them.
        """
        party = scene.state.holding(Character, id := f"{self.id}{suffix}")
        is_held_unseen = suffix and party and (party is not scene.state or (party.characters[id].hidden and not hidden))
        return scene.fresh_id(None if is_held_unseen else self.id and self.id + suffix, Character)

    def _create(self, scene: Scene, name: str, hp: int, hidden: bool) -> Character:
        suffix = f"-{split_name(name)[1]}" if self.count > 1 else ""
        event = CharacterCreated(
            character=self._id(scene, suffix, hidden),
            name=name,
            party=self.party,
            hidden=hidden,
            hp=hp,
            stamina=self.stamina,
            pain_threshold=self.pain_threshold,
            attributes=self.attributes,
            gm_notes=self.gm_notes,
        )
        scene.record(event)
        character = scene.character(event.character)
        extensions = self.extensions(CreateCharacter.Hooks, scene.rules)
        for extension in extensions:
            extension.on_create(scene, character)
        if self.true_name:
            scene.record(CharacterVeiled(character=character.id, true_name=self.true_name))
        for extension in extensions:
            extension.before_outfitting(scene, character, is_hp_given=self.hp is not None)
        self._bring_up_to_date(scene, character, suffix)
        for extension in extensions:
            extension.after_create(scene, character)
        return character

    def _bring_up_to_date(self, scene: Scene, character: Character, suffix: str) -> None:
        for item in self.gear:
            item.give(scene, character, suffix and f"-{character.id.rpartition('-')[2]}")
        for condition in self.conditions:
            afflict(scene, character, condition)
        for resource, most in self.resources.items():
            begin(scene, character, resource, most=most)
        if self.current_hp is not None or self.current_stamina is not None:
            Overrule(character=character.id, hp=self.current_hp, stamina=self.current_stamina).decide(scene)


@command("reveal")
class Reveal(Command):
    """Let the table see a hidden `character`, and any `others` with them."""

    character: Annotated[CharacterId, among("hidden")]
    others: Distinct[Annotated[CharacterId, among("hidden", "other")]] = ()

    def decide(self, scene: Scene) -> Telling:
        revealed = [scene.character(id) for id in dict.fromkeys((self.character, *self.others))]
        for character in revealed:
            if not character.hidden:
                raise Refused(f"{character.name} is already in plain sight.")
            scene.record(CharacterRevealed(character=character.id))
        return lambda to: f"{agreeing(to.who_all(revealed), 'is', 'are')} revealed."


@command("identify")
class Identify(Command):
    """Give characters who go by another name their `true_name`. Shape 2 becomes Troll 2, if that name is free."""

    characters: Several[CharacterId]

    def decide(self, scene: Scene) -> Telling:
        known, moved = [scene.character(id) for id in self.characters], list[Character]()
        for character in known:
            if character.true_name is None:
                raise Refused(f"{character.name} is just who they seem.")
            number = split_name(character.name)[1]
            wanted = f"{character.true_name} {number}" if number else character.true_name
            [name] = [wanted] if wanted == character.name else new_names(scene, wanted, 1, hidden=character.hidden)
            moved += [] if character.hidden else make_room(scene, [name])
            scene.record(CharacterIdentified(character=character.id))
            scene.record(CharacterRenamed(character=character.id, name=name))

        def tell(to: Audience) -> str:
            told = (f"{to.formerly(each)} turns out to be {to.who(each)}" for each in known if to.sees(each.id))
            return sentences(*told, renumbering(to, moved))

        return tell


@command("hide")
class Hide(Command):
    """Take a character out of the table's sight. What it has already read stays in its log."""

    character: Annotated[CharacterId, among("seen")]

    def decide(self, scene: Scene) -> Telling:
        character = scene.character(self.character)
        if character.hidden:
            raise Refused(f"{character.name} is already hidden.")
        scene.record(CharacterHidden(character=character.id))
        return lambda to: f"{to.who(character)} is hidden."


@command("retire")
class Retire(Command):
    """Take finished characters out of the state. The log and the memorial keep them.

    Their gear must be handed on first, unless they go `with_gear`, which destroys it.
    """

    characters: Several[CharacterId]
    with_gear: Annotated[bool, called("Destroy their gear too")] = False

    class Hooks(Hooked):
        __slots__ = ()

        def before_retire(self, scene: Scene, character: Character) -> None:
            """Raise a refusal if something still needs the character."""

    def decide(self, scene: Scene) -> Telling:
        leaving = [scene.character(id) for id in self.characters]
        for character in leaving if self.with_gear else ():
            for item in tuple(scene.state.get(Belongings, character.id).items):
                scene.record(ItemDestroyed(item=item))
        for character in leaving:
            self._require_free_to_go(scene, character)
            scene.record(CharacterRetired(character=character.id))
            if _may_have_a_player(scene, character):
                scene.record(StayEnded(character=character.id, position=scene.position))

        def tell(to: Audience) -> str:
            return f"{agreeing(to.who_all(leaving), 'leaves', 'leave')} the story."

        return tell

    def _require_free_to_go(self, scene: Scene, character: Character) -> None:
        state, name = scene.state, character.name
        if gear := [state.items[id].name for id in state.get(Belongings, character.id).items]:
            raise Refused(f"{name} still has {tallied(gear)}. Hand it on, or retire them `with_gear`.")
        for extension in self.extensions(Retire.Hooks, scene.rules):
            extension.before_retire(scene, character)
        if character.id in state.get(Encounter).initiative:
            raise Refused(f"{name} is in the encounter. End it, or use `leave_encounter` first.")


def _may_have_a_player(scene: Scene, character: Character) -> bool:
    """Whether a seat may play this character in a split campaign. Only then are their stays in parties recorded."""
    return scene.state.is_split and (
        character.party
        or character.id in scene.state[Itinerary]
        or any(character.id in seat.characters for seat in scene.seats.values())
    )


@command("bring_back", runs_alone=True)
class BringBack(Command):
    """Bring a retired `character` back as they left, without gear. Give a `name` if theirs is taken."""

    character: CharacterId
    name: Name | None = None

    def decide(self, scene: Scene) -> Telling:
        meant = (self.character, self.character.casefold())
        gone = retired(scene.past.log, scene.state.everyone(), scene.actor)
        if (found := next((each for each in gone if each.id in meant or each.name.casefold() in meant), None)) is None:
            raise NotFound("No such character has retired, or another has taken their place. Check the name.")
        require_room(len(scene.state.characters) + 1, "characters in a campaign", limits.CHARACTERS)
        then = scene.past.state_before(scene.past.entry(found.position))
        character = then.characters[found.id]
        if in_the_way(scene, name := self.name or character.name, hidden=character.hidden):
            raise Refused(f"Someone else is called {name} now. Give another `name`.")
        moved = make_room(scene, [name])
        scene.record(CharacterReturned(character=found.id, name=name, sheet=sheet_on_leaving(then, found.id)))
        if _may_have_a_player(scene, back := scene.character(found.id)):
            scene.record(StayBegan(character=back.id, position=scene.position))
        return lambda to: Told(
            sentences(f"{to.who(back)} returns to the story", renumbering(to, moved)), {"id": back.id}
        )
