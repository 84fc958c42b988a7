from campaign.fields import Amount, CharacterId, Positive, Several
from campaign.play.command import Command, Telling, command
from campaign.play.scene import Scene, living
from campaign.problems import Refused
from campaign.prose import agreeing, counted
from events.health import Healed, Rested, Wounded
from projections.state import Character


def inflict(scene: Scene, target: Character, amount: int, *, direct: bool = False) -> None:
    threshold = scene.house.pain_threshold if target.pain_threshold is None else target.pain_threshold
    scene.record(Wounded(character=target.id, amount=amount, threshold=0 if direct else threshold))


@command("wound", sent_by="player")
class Wound(Command):
    """Deal damage. Stamina takes its share first, unless the wound is `direct`."""

    character: CharacterId
    amount: Amount
    direct: bool = False

    def decide(self, scene: Scene) -> Telling:
        target = living(scene.own_character(self.character), "be wounded")
        inflict(scene, target, self.amount, direct=self.direct)
        return lambda to: f"{to.who(target)} takes {self.amount} {'direct ' if self.direct else ''}damage."


@command("heal", sent_by="player")
class Heal(Command):
    """Restore hit points, up to the maximum."""

    character: CharacterId
    amount: Amount

    def decide(self, scene: Scene) -> Telling:
        patient = living(scene.own_character(self.character), "be healed")
        scene.record(Healed(character=patient.id, amount=self.amount))
        return lambda to: f"{to.who(patient)} is healed for {self.amount}."


@command("rest")
class Rest(Command):
    """Rest the party's members, or the `characters` named, for whole hours."""

    hours: Positive
    characters: Several[CharacterId] | None = None

    def decide(self, scene: Scene) -> Telling:
        resting = [living(scene.character(id), "rest") for id in self.characters or scene.state.party.members]
        if not resting:
            raise Refused("The party has no living members. Name who rests in `characters`.")
        for character in resting:
            recovery = scene.state.qort[character.id].recovery
            hourly = scene.house.qort_recovery if recovery is None else recovery
            scene.record(Rested(character=character.id, hours=self.hours, allowance=hourly * self.hours))

        length = counted(self.hours, "hour")
        if self.characters is None:
            return lambda to: f"The party rests for {length}."
        return lambda to: f"{agreeing(to.who_all(resting), 'rests', 'rest')} for {length}."
