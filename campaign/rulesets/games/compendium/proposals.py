"""A player makes a character, and the game master accepts or declines it."""

from typing import Annotated

from attrs import Factory, evolve
from msgspec import Meta, convert, to_builtins

from campaign.rulesets.games.compendium.sheets import Choices, Levels, Names
from campaign.rulesets.kit import (
    ByName,
    Character,
    Command,
    CreateCharacter,
    Forbidden,
    Name,
    NewId,
    Number,
    ProposalId,
    Scene,
    Telling,
    Text,
    Told,
    called,
    command,
    find,
    listed,
)
from events.games.proposals import CharacterProposed, Draft, ProposalClosed
from projections.games.proposals import Proposal


def make(scene: Scene, draft: Draft, id: str | None = None) -> Telling:
    """Create a party member from a draft."""
    return CreateCharacter.with_fields(**to_builtins(draft), id=id, party=True).decide(scene)


@command("propose_character", label="Make a character", sent_by="player", runs_alone=True, offered=("party",))
class ProposeCharacter(Command):
    """Make a character from the compendium, for the game master to accept.

    It takes the place of any that this seat has waiting. The fields are those of `create_character`.
    """

    id: NewId | None = None
    name: Name
    classes: Annotated[ByName[Levels], Meta(min_length=1, description="The level in each, the first class first.")]
    ancestry: Name | None = None
    attributes: ByName[Number] = Factory(dict)
    choices: Choices = Factory(dict)
    spells: Names = ()
    equipment: Annotated[Names, called("Gear from the compendium")] = ()
    text: ByName[Text] = Factory(dict)

    @property
    def draft(self) -> Draft:
        return convert(self.given(), Draft)

    def decide(self, scene: Scene) -> Telling:
        # Create the character and roll back, so that a mistake is refused while its author is there to mend it.
        make(evolve(scene, events=[], payloads=[], sequels=[], concealed=set()), draft := self.draft)
        scene.state.roll_back()
        for earlier in [each for each in scene.state[Proposal].values() if each.seat == scene.actor.id]:
            scene.record(ProposalClosed(proposal=earlier.id, accepted=False))
        id = scene.fresh_id(self.id, Proposal, Character)
        scene.record(CharacterProposed(proposal=id, seat=scene.actor.id, draft=draft))
        classes = listed(f"{name} {level}" for name, level in self.classes.items())
        return lambda to: Told(f"{self.name} ({classes}) asks to join the party.", {"id": id})


@command("accept_character", label="Accept a character", runs_alone=True)
class AcceptCharacter(Command):
    """Put a proposed character in the party, and give it to the seat that made it."""

    proposal: ProposalId

    def decide(self, scene: Scene) -> Telling:
        proposal = find(scene.state[Proposal], self.proposal, "proposal")
        scene.record(ProposalClosed(proposal=proposal.id, accepted=True))
        # The id is the same after an undo, so that the seat doesn't gather those of characters who never were.
        telling = make(scene, proposal.fields, proposal.id)
        if (seat := scene.seats.get(proposal.seat)) and seat.role == "player":
            scene.handed_over.append((seat.id, proposal.id))
        return telling


@command("decline_character", label="Decline a character", sent_by="player")
class DeclineCharacter(Command):
    """Turn a proposed character down. A player may withdraw their own."""

    proposal: ProposalId

    def decide(self, scene: Scene) -> Telling:
        proposal = find(scene.state[Proposal], self.proposal, "proposal")
        is_own = proposal.seat == scene.actor.id
        if not (is_own or scene.actor.is_gm):
            raise Forbidden(f"{proposal.name} is another seat's. Only the game master may decline them.")
        scene.record(ProposalClosed(proposal=proposal.id, accepted=False))
        return lambda to: f"{proposal.name} is {'withdrawn' if is_own else 'declined'}."
