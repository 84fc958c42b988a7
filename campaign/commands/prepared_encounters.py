"""Preparing an encounter ahead, springing it as one entry, and ending any encounter."""

from itertools import chain, repeat
from typing import Annotated

import msgspec
from attrs import asdict, frozen
from msgspec import Meta

from campaign import limits
from campaign.commands.bestiary import Spawn, find_creature
from campaign.commands.character import Retire
from campaign.commands.goals import NewReward, hand_out
from campaign.commands.initiative import FurtherInitiative, Initiative, Participant, StartEncounter, Turns
from campaign.commands.music import PlayMusic
from campaign.commands.turns import under_way
from campaign.engine.command import Command, Telling, Told, command
from campaign.engine.scene import Scene, find, require_room
from campaign.history.bestiary import plan_of
from campaign.problems import Invalid, NotFound, Refused
from campaign.prose import counted, sentences
from campaign.wire.fields import Count, CreatureId, EncounterId, Faces, Name, NewId, PlaylistId, Positive, Text, TrackId
from events.bestiary import EncounterPrepared, EncounterSprung, Plan, PreparedEncounterRemoved
from events.turns import EncounterEnded
from events.wording import called
from projections.bestiary import PreparedEncounter, Sprung
from projections.character import Party
from projections.encounter import Encounter
from projections.music import Playlist, Track
from projections.views.audience import Audience

TOPIC = "prepared"

_MOST_FOES = 500


@frozen(kw_only=True)
class NewFoes:
    creature: CreatureId
    count: Annotated[Count, called("How many")] = 1
    name: Annotated[Name, Meta(description="What the table knows them as, until they are identified.")] | None = None
    hidden: Annotated[bool, Meta(description="They take their turns unseen.")] = False


@command("prepare_encounter", label="Prepare an encounter", runs_alone=True)
class PrepareEncounter(Command):
    """Plan a fight in secret, or replace the plan with this `id`. The table only ever reads its `purpose`."""

    id: NewId | None = None
    name: Name
    foes: Annotated[tuple[NewFoes, ...], Meta(min_length=1, max_length=50)]
    purpose: Text | None = None
    notes: Text | None = None
    loot: NewReward | None = None
    track: TrackId | None = None
    playlist: PlaylistId | None = None
    roll_hp: Annotated[bool | None, called("Roll hit points")] = None

    def decide(self, scene: Scene) -> Telling:
        for foes in self.foes:
            find_creature(scene, foes.creature)
        require_room(sum(foes.count for foes in self.foes), "foes in a prepared encounter", _MOST_FOES)
        if self.track and self.playlist:
            raise Invalid("Give a `track` or a `playlist`, and not both.", field="playlist")
        if self.track:
            find(scene.state[Track], self.track, "track")
        if self.playlist:
            find(scene.state[Playlist], self.playlist, "playlist")
        id, plan = scene.fresh_id(self.id), msgspec.convert(self, Plan, from_attributes=True)
        scene.record(EncounterPrepared(encounter=id, position=scene.past.head + 1, plan=plan))
        require_room(len(scene.state[PreparedEncounter]), "prepared encounters", limits.RECORDS_OF_A_KIND)
        return lambda to: Told(sentences(f"An encounter is prepared: {self.name}"), {"id": id})


@command("remove_encounter", label="Discard a prepared encounter")
class RemoveEncounter(Command):
    """Discard a prepared encounter."""

    encounter: EncounterId

    def decide(self, scene: Scene) -> Telling:
        prepared = _prepared(scene, self.encounter)
        scene.record(PreparedEncounterRemoved(encounter=prepared.id))
        return lambda to: sentences(f"A prepared encounter is discarded: {prepared.name}")


def _prepared(scene: Scene, id: str) -> PreparedEncounter:
    if id not in scene.state[PreparedEncounter]:
        raise NotFound("There is no such prepared encounter. Choose one from the campaign's list.")
    return scene.state[PreparedEncounter][id]


@frozen(kw_only=True)
class FoesRoll:
    initiative: Initiative | None = None
    dice: Annotated[Faces | None, called("Real dice")] = None
    turns: Turns = 1
    further_initiative: Annotated[FurtherInitiative | None, called("Initiative of further turns")] = None


@command("spring_encounter", label="Spring an encounter", runs_alone=True)
class SpringEncounter(Command):
    """Begin a prepared encounter: its foes appear, initiative is rolled with the party, and its music starts.

    The plan stays, to be used again. It rolls as `start_encounter` does. `participants`, if given, take the party's
    place. Each of `foe_rolls` is for the foes on that line of the plan, and its `dice` give them all one roll.
    """

    encounter: EncounterId
    share_rolls: Annotated[bool, called("Like foes share a roll")] = False
    players_roll: Annotated[bool, called("Players roll their own")] = False
    ties: Annotated[Name | None, called("Break ties by")] = None
    participants: Annotated[tuple[Participant, ...], Meta(max_length=limits.CHARACTERS)] | None = None
    foe_rolls: Annotated[tuple[FoesRoll, ...], Meta(max_length=50), called("Rolls of the foes")] = ()

    def decide(self, scene: Scene) -> Telling:
        plan = plan_of(scene.past.log, _prepared(scene, self.encounter))
        if scene.state.find(Encounter):
            raise Refused("An encounter is under way. End it first.")
        if len(self.foe_rolls) > len(plan.foes):
            raise Invalid(f"The plan has {counted(len(plan.foes), 'line')} of foes. Give no more.", field="foe_rolls")
        spawns = [Spawn(**msgspec.structs.asdict(foes), roll_hp=plan.roll_hp).spawn(scene) for foes in plan.foes]
        foes = [foe.id for spawned, _ in spawns for foe in spawned]
        party = (Participant(character=id) for id in scene.state.get(Party).members)
        their_rolls = (
            Participant(character=foe.id, **asdict(roll, recurse=False))
            for (spawned, _), roll in zip(spawns, chain(self.foe_rolls, repeat(FoesRoll())), strict=False)
            for foe in spawned
        )
        start = StartEncounter(
            participants=(*(party if self.participants is None else self.participants), *their_rolls),
            ties=self.ties,
            purpose=plan.purpose,
            share_rolls=self.share_rolls,
            players_roll=self.players_roll,
        )
        tellings = [*(telling for _, telling in spawns), start.decide(scene)]
        scene.record(EncounterSprung(encounter=self.encounter, name=plan.name, notes=plan.notes, loot=plan.loot))
        playlist = scene.state[Playlist].get(plan.playlist or "")
        # Music that has since left the jukebox is no reason to hold up a fight.
        if plan.track in scene.state[Track] or (playlist and playlist.tracks):
            tellings.append(PlayMusic(track=plan.track, playlist=plan.playlist, loop=True).decide(scene))

        def tell(to: Audience) -> Told:
            text = sentences(*(Told.of(telling(to)).text for telling in tellings))
            return Told(text, {"ids": list(filter(to.sees, foes))})

        return tell


@command("end_encounter", label="End the encounter")
class EndEncounter(Command):
    """End the encounter, and the conditions that count its rounds or turns. The recap tells what it `led_to`.

    With a `round`, it is refused if the encounter is in another.
    """

    led_to: Annotated[Text | None, called("What it led to")] = None
    round: Positive | None = None
    retire_fallen: Annotated[
        bool, Meta(description="Retire the foes who are down or dead, and their gear."), called("Retire the fallen")
    ] = False
    hand_out_loot: Annotated[
        bool, Meta(description="The loot that the encounter was prepared with."), called("Hand out the loot")
    ] = False

    def decide(self, scene: Scene) -> Telling:
        encounter, sprung = under_way(scene, self.round), scene.state.find(Sprung)
        if self.hand_out_loot and not (sprung and sprung.reward):
            raise Refused("This encounter was prepared with no loot. Use `award` or `add_loot`.")
        scene.record(EncounterEnded(led_to=self.led_to))
        present = (each for id, each in scene.state.characters.items() if id in encounter.initiative)
        fallen = [each for each in present if self.retire_fallen and not each.party and each.status != "alive"]
        retiring = (
            Retire(characters=tuple(each.id for each in fallen), with_gear=True).decide(scene) if fallen else None
        )
        looting = hand_out(scene, sprung.reward) if self.hand_out_loot and sprung and sprung.reward else None
        return lambda to: sentences(
            f"The encounter ends: {self.led_to}" if self.led_to else "The encounter ends",
            retiring and to.who_all(fallen) and retiring(to),
            looting and looting(to),
        )
