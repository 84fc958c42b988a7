"""What any sheet can hold beside its numbers: actions, text, the damage that it takes, and saved rolls."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated

from msgspec import Meta

from campaign.rulesets.games.actions import costs
from campaign.rulesets.games.labels import value_in_words
from campaign.rulesets.games.play.triggers import take_or_ask
from campaign.rulesets.games.validation.checks import check_actions
from campaign.rulesets.games.values import can_advance, follow_hit_points, when_full, worked_sheet
from campaign.rulesets.kit import (
    Award,
    ByName,
    Changes,
    Character,
    Command,
    CreateCharacter,
    Distinct,
    Expression,
    Gain,
    Invalid,
    Name,
    OwnSheet,
    Rest,
    Rested,
    Scene,
    SetValues,
    Telling,
    Text,
    about_field,
    as_known,
    called,
    command,
    extends,
    listed,
    one_of,
    require_room,
    sentences,
)
from campaign.rulesets.kit.common import Healed
from events.games.game import Action, Multiplier
from events.games.play import ActionsDefined, DamageTakenSet, RollsSaved, TextSet
from projections.games.asks import Ask
from projections.games.effects import effects_on
from projections.games.sheet import game_in, sheet_of

_MOST_TEXT = 100_000
DamageTaken = Annotated[ByName[Multiplier], Meta(description="By type of damage: 0.5 resists it, and 0 is immune.")]


def give_actions(
    scene: Scene, character: Character, actions: Mapping[str, Action], *, are_vetted: bool = False
) -> list[str]:
    """Put actions on a sheet, replacing any of the same name. Return the names as the sheet spells them."""
    known = sheet_of(scene.state, character.id).actions
    named = {as_known(name, known): action for name, action in actions.items()}
    scene.record(ActionsDefined(character=character.id, actions=named, are_vetted=are_vetted or scene.actor.is_gm))
    _require_room_on_sheet(scene, character)
    return list(named)


def _write(scene: Scene, character: Character, text: Mapping[str, str], remove: tuple[str, ...] = ()) -> list[str]:
    held = sheet_of(scene.state, character.id).text
    known = [*held, *game_in(scene.state).text]
    named = {as_known(name, known): words for name, words in text.items()}
    removed = tuple(one_of(name, held, "remove_text") for name in remove)
    scene.record(TextSet(character=character.id, text=named, removed=removed))
    _require_room_on_sheet(scene, character)
    return [*named, *removed]


def _set_damage_taken(scene: Scene, character: Character, multipliers: Mapping[str, float]) -> None:
    by_type = {kind.strip().lower(): by for kind, by in multipliers.items()}
    scene.record(DamageTakenSet(character=character.id, damage_taken=by_type))
    _require_room_on_sheet(scene, character)


def _require_room_on_sheet(scene: Scene, character: Character) -> None:
    sheet = sheet_of(scene.state, character.id)
    for what in ("actions", "text", "damage_taken", "saved_rolls"):
        require_room(len(getattr(sheet, what)), f"entries of `{what}` on a sheet")
    require_room(sum(map(len, sheet.text.values())), "characters of text on a sheet", _MOST_TEXT)


@extends(CreateCharacter)
class NewSheet(CreateCharacter.Hooks):
    text: ByName[Text] | None = None
    damage_taken: DamageTaken | None = None
    actions: ByName[Action] | None = None

    def after_create(self, scene: Scene, character: Character) -> None:
        if self.text:
            _write(scene, character, self.text)
        if self.damage_taken:
            _set_damage_taken(scene, character, self.damage_taken)
        if self.actions:
            if not scene.is_from_storage:
                check_actions(self.actions, game_in(scene.state), {}, "actions.")
            give_actions(scene, character, self.actions)


@extends(SetValues)
class Writing(SetValues.Hooks):
    text: ByName[Text] | None = None
    remove_text: Annotated[Distinct[Name], called("Text to remove")] = ()
    damage_taken: DamageTaken | None = None

    def after_set(self, scene: Scene, character: Character) -> Changes:
        told: dict[str, object] = {}
        if self.text or self.remove_text:
            told["new text for"] = listed(_write(scene, character, self.text or {}, self.remove_text))
        if self.damage_taken:
            _set_damage_taken(scene, character, self.damage_taken)
            told |= {f"{kind} damage": f"×{by:g}" for kind, by in self.damage_taken.items()}
        return told

    def in_words(self, scene: Scene, name: str, value: int) -> str:
        return value_in_words(game_in(scene.state), name, value)

    def left_in_words(self, scene: Scene, character: Character, name: str) -> str | None:
        game, now = game_in(scene.state), scene.state.characters[character.id]
        in_view = [each for each in effects_on(scene.state, now) if each.is_seen]
        value = worked_sheet(game, now, in_view).values.get(name.casefold())
        return None if value is None else value_in_words(game, name, value)


@extends(Rest)
class Resting(Rest.Hooks):
    def after_rest(self, scene: Scene, resting: Sequence[Character], kind: str | None) -> None:
        for character in resting if kind else ():
            costs.refill(scene, character, costs.restored_by(scene, character, kind or ""))
        rests = game_in(scene.state).rests
        if kind and (rest := rests.get(as_known(kind, rests))) and rest.then:
            healed = {each.character for each in scene.events if isinstance(each, Rested) and each.heals}
            for character in resting:
                was_whole = character.id in healed and character.hp == character.max_hp
                take_or_ask(scene, character, Ask("", rest.then, is_set_off=True))
                if was_whole and character.max_hp_sapped:
                    # A rest that restores a sapped maximum also heals up to the new one.
                    follow_hit_points(scene, character)
                    if room := character.max_hp - character.hp:
                        scene.record(Healed(character=character.id, amount=room))

    def known_resources(self, scene: Scene) -> Iterable[str]:
        """Return the game's tracks and its resources with a maximum, whether or not anyone has them yet."""
        game = game_in(scene.state)
        return [*(name for name, each in game.resources.items() if each.max is not None), *game.tracks]


@extends(Gain)
class FillingATrack(Gain.Hooks):
    def when_full(self, scene: Scene, track: str) -> str | None:
        return when_full(scene, track)


@extends(Award)
class Advancing(FillingATrack, Award.Hooks):
    def newly_able_to(self, scene: Scene, character: Character) -> str | None:
        game, before = game_in(scene.state), scene.state.before(Character, character.id)
        is_new = can_advance(game, scene.state.characters[character.id]) and not (before and can_advance(game, before))
        return "advance" if is_new else None


@command("save_rolls", sent_by="player")
class SaveRolls(Command):
    """Keep `rolls` on a sheet, for any device to roll with one tap. Or `remove` some."""

    character: OwnSheet
    rolls: Distinct[Expression] = ()
    remove: Distinct[Expression] = ()

    def decide(self, scene: Scene) -> Telling:
        character = scene.own_sheet(self.character)
        if not (self.rolls or self.remove):
            raise Invalid("Give `rolls` to save, or some to `remove`.", field="rolls")
        require_room(len(self.rolls), "entries of `saved_rolls` on a sheet")
        with about_field("rolls"):
            for roll in self.rolls:
                scene.parse(roll)
        scene.record(RollsSaved(character=character.id, rolls=self.rolls, removed=self.remove))
        _require_room_on_sheet(scene, character)
        return lambda to: sentences(
            self.rolls and f"{to.who(character)} saves {listed(self.rolls)}",
            self.remove and f"{to.who(character)} no longer saves {listed(self.remove)}",
        )
