"""The commands for shooting a bow and for collecting loosed arrows."""

from typing import Annotated

from campaign.rulesets.combat.blow import AttackDice, Blow
from campaign.rulesets.combat.footing import free_to_shoot, rely_on_being_free, round_taken
from campaign.rulesets.combat.house import house
from campaign.rulesets.combat.weapons import carried, gear_of, in_hand, the_only, wielded
from campaign.rulesets.era import odds
from campaign.rulesets.era.contest import OpposedContest
from campaign.rulesets.era.gear import plan_shot, sorts_of_arrows, traits_known
from campaign.rulesets.kit import (
    Audience,
    Character,
    Command,
    Distinct,
    ForcedDamage,
    Item,
    ItemId,
    Opponent,
    OwnLiving,
    OwnStanding,
    Positive,
    Reach,
    Refused,
    Scene,
    Several,
    StackCommand,
    Telling,
    Throws,
    Told,
    called,
    command,
    counted,
    listed,
    living,
    opponent,
    standing,
    tallied,
)
from campaign.rulesets.kit.common import ItemMoved, Party
from campaign.rulesets.kit.odds import Question
from events.era.sheet import EffortSpent, Fatigued
from projections.era.sheet import effort_of, is_within_the_round


@command("shoot", sent_by="player")
class Shoot(OpposedContest, StackCommand):
    """Loose an arrow. `bow` and `arrow` can be left out if there is only one sort, or one sort of `grains`."""

    stack_field = "arrow"

    character: OwnStanding
    target: Opponent
    yards: Reach
    bow: ItemId | None = None
    arrow: ItemId | None = None
    grains: Positive | None = None
    ceiling_feet: Annotated[Reach | None, called("Ceiling (feet)")] = None
    dice: Annotated[AttackDice | None, called("Real dice")] = None
    force_damage: ForcedDamage = None

    def resolve(self, scene: Scene, throws: Throws) -> Telling:
        archer, target, bow, arrow = self._cast(scene)
        shot, to_hit = plan_shot(scene, archer, bow.true_traits | arrow.true_traits, self.yards, self.ceiling_feet)
        effort = _effort(scene, archer, shot.dyne)
        clash = self.opposition(scene, archer, target, to_hit, bow).throw(throws)
        hit = self.verdict(clash.succeeds, throws, is_in_view=clash.is_in_view)
        self.record(scene, archer, target, hit, bow=bow, arrow=arrow)
        harm = Blow(archer, target, shot.damage, (bow, arrow)).land(throws, hit, self.force_damage)
        scene.record(ItemMoved(item=arrow.id, place="loosed"))
        scene.record(Fatigued(character=archer.id, dyne=shot.dyne))
        rely_on_being_free(scene, archer)
        if effort:
            scene.record(effort)

        def tell(to: Audience) -> Told:
            what = f" {to.what(arrow)}" if to.sees_item(arrow.id) else ""
            result = f"{to.who(archer)} shoots{what} at {to.who(target)}, and {harm.result(to)}{clash.typed(to)}"
            outcome = {"hit": hit, **clash.modifier(to), **harm.outcome(to)}
            pull = {"weight": shot.weight, "dyne": shot.dyne} if to.sees_item(bow.id) and what else {}
            return Told(self.told(to, result, clash.working(to), harm.working(to)), {**outcome, **pull})

        return tell

    def question(self, scene: Scene) -> Question:
        archer, target, bow, arrow = self._cast(scene)
        shot, to_hit = plan_shot(scene, archer, traits_known(scene, bow, arrow), self.yards, self.ceiling_feet)
        check = self.opposition(scene, archer, target, to_hit).as_known(scene.sight)
        return Blow(archer, target, shot.damage).question(scene, odds.of_check(check))

    def _cast(self, scene: Scene) -> tuple[Character, Character, Item, Item]:
        archer = free_to_shoot(scene, standing(scene.own_character(self.character), "shoot"))
        target, bow = opponent(scene, self.target, archer, "be shot"), wielded(scene, archer, self.bow, "bow")
        if self.arrow:
            return archer, target, bow, in_hand(scene, archer, self.meant(scene, self.arrow), "arrow")
        quiver = (each for each in carried(scene, archer, "arrow") if self.grains in (None, each.traits["grains"]))
        return archer, target, bow, the_only(archer, sorts_of_arrows(scene, quiver), "arrow")


def _effort(scene: Scene, archer: Character, dyne: int) -> EffortSpent | None:
    if (round := round_taken(scene, EffortSpent)) is None:
        return None
    effort = EffortSpent(character=archer.id, dyne=dyne, round=round, most=house(scene).effort_per_round)
    if not is_within_the_round(scene.state, effort):
        spent = effort_of(scene.state, archer.id)
        why = f"has spent {spent} of this round's {effort.most} DynE, and this arrow takes {dyne}"
        raise Refused(f"{archer.name} {why}. Wait for the next round.")
    return effort


@command("collect_arrows", label="Collect the arrows", sent_by="player", offered=("party",))
class CollectArrows(Command):
    """Pick up the loosed arrows of the party, or of the `characters` named. Those in `lost` are not found."""

    characters: Several[OwnLiving] | None = None
    lost: Distinct[ItemId] = ()

    def decide(self, scene: Scene) -> Telling:
        arrows = {item.id: item for owner in self._owners(scene) for item in gear_of(scene, owner, "arrow", "loosed")}
        for item in map(scene.item, self.lost):
            if item.id not in arrows:
                raise Refused(f"{item.name} is not among the loosed arrows. Leave it out of `lost`.")
        if not arrows:
            raise Refused("There is no loosed arrow to collect. A lost one is found with `move_item`.")
        not_found = set(self.lost)
        for id in arrows:
            scene.record(ItemMoved(item=id, place="lost" if id in not_found else "carried"))

        def tell(to: Audience) -> Told:
            found = [arrow for arrow in arrows.values() if arrow.place == "carried" and to.sees_item(arrow.id)]
            owners = listed(dict.fromkeys(to.who(scene.owner(arrow)) for arrow in found))
            lost = to.what_all(arrows[id] for id in self.lost)
            text = f"{counted(len(found), 'arrow')} collected for {owners}." + (f" Lost: {tallied(lost)}." * bool(lost))
            return Told(text, {"collected": [arrow.id for arrow in found]})

        return tell

    def _owners(self, scene: Scene) -> list[Character]:
        if self.characters:
            return [living(scene.own_character(id), "collect arrows") for id in self.characters]
        return [
            scene.character(id) for id in scene.state.get(Party).members if scene.controls(id) and scene.sight.sees(id)
        ]
