from attrs import Factory

from campaign import limits
from campaign.fields import Amount, ByName, CharacterId, Name, NewId, Number, Positive, Text
from campaign.play.command import Command, Telling, Told, command
from campaign.play.scene import Scene
from campaign.problems import Refused
from events.character import CharacterCreated, CharacterRevealed


@command("create_character")
class CreateCharacter(Command):
    """Add a character. One outside the `party` starts hidden, unless `hidden` is false."""

    id: NewId | None = None
    name: Name
    hp: Positive
    party: bool = False
    hidden: bool | None = None
    stamina: Amount = 0
    pain_threshold: Amount | None = None
    qort: Amount = 0
    qort_recovery: Amount | None = None
    qort_progression: Amount | None = None
    magic_user: bool = False
    armor: Name = "none"
    attributes: ByName[Number] = Factory(dict)
    levels: ByName[Positive] = Factory(dict)
    gm_notes: Text | None = None

    def decide(self, scene: Scene) -> Telling:
        if len(scene.state.characters) >= limits.CHARACTERS:
            raise Refused(f"A campaign holds {limits.CHARACTERS:,} characters at most. Retire some first.")
        event = CharacterCreated(
            character=scene.fresh_id(self.id, scene.state.characters),
            name=self.name,
            party=self.party,
            hidden=not self.party if self.hidden is None else self.hidden,
            hp=self.hp,
            stamina=self.stamina,
            pain_threshold=self.pain_threshold,
            qort=self.qort,
            qort_recovery=self.qort_recovery,
            qort_progression=scene.house.qort_progression if self.qort_progression is None else self.qort_progression,
            magic_user=self.magic_user,
            armor=self.armor,
            attributes=self.attributes,
            levels=self.levels,
            gm_notes=self.gm_notes,
        )
        scene.record(event)
        character = scene.character(event.character)
        arrival = "waits unseen" if event.hidden else "joins the party" if event.party else "appears"
        return lambda to: Told(f"{to.who(character)} {arrival}.", {"id": character.id})


@command("reveal")
class Reveal(Command):
    """Let the table see a hidden character."""

    character: CharacterId

    def decide(self, scene: Scene) -> Telling:
        character = scene.character(self.character)
        if not character.hidden:
            raise Refused(f"{character.name} is already in plain sight.")
        scene.record(CharacterRevealed(character=character.id))
        return lambda to: f"{to.who(character)} is revealed."
