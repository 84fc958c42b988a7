"""The `set_game` command, and what the game says of initiative, hit points and coins."""

from contextlib import suppress
from typing import Annotated

from msgspec import Meta, json

from campaign.rulesets.games.actions.effects import applies_to, counted
from campaign.rulesets.games.actions.participants import Cast
from campaign.rulesets.games.files import by_line, read_game
from campaign.rulesets.games.formulas import parse_formula
from campaign.rulesets.games.validation.checks import check_game
from campaign.rulesets.games.validation.warnings import Findings, undeclared_in
from campaign.rulesets.kit import (
    Audience,
    Character,
    Command,
    Invalid,
    Scene,
    Telling,
    Told,
    command,
    limits,
    sentences,
)
from campaign.rulesets.kit.common import Coin, DefineRest, exact
from campaign.rulesets.kit.files import byte_size
from events.games.game import Game
from events.games.play import GameSet
from projections.games.sheet import game_in

Source = Annotated[str, Meta(min_length=1, max_length=limits.GAME_BYTES, extra={"text": "prose"})]


@command("set_game", runs_alone=True)
class SetGame(Command):
    """Play by a `game`, given field by field or as the `source` of its file. What has already happened stays as it was.

    Its rests become the campaign's, and the party gets its resources and tracks.
    """

    game: Game | None = None
    source: Source | None = None

    def decide(self, scene: Scene) -> Telling:
        game, found = self.checked()
        scene.record(GameSet(name=game.name, game=game, source=self.source))
        # Define even the rests that the campaign has already, or an undo of an earlier game would take them away.
        for name, rest in game.rests.items():
            DefineRest(name=name, hours=rest.hours, heals=rest.heals, resources=rest.resources).decide(scene)

        def tell(to: Audience) -> Told:
            text = sentences(f"The game is now {game.name}", *(found.in_words() if to.is_gm else ()))
            return Told(text, found.as_an_outcome() if to.is_gm else {})

        return tell

    def checked(self) -> tuple[Game, Findings]:
        """Validate the game, and return it with the names that it uses without declaring them."""
        match self.game, self.source:
            case None, str(source):
                with by_line(source):
                    game = read_game(source)
                    check_game(game)
                    return game, undeclared_in(game, source)
            case Game() as game, None:
                if len(json.encode(game)) > limits.GAME_BYTES:
                    raise Invalid(f"A game may be {byte_size(limits.GAME_BYTES)} at most.", field="game")
                check_game(game)
                return game, undeclared_in(game)
        raise Invalid("Give a `game` or its `source`, but not both.", field="game")


def initiative(scene: Scene, character: Character) -> str:
    """Return a character's initiative roll, with any advantage or disadvantage that lasting effects give its tags."""
    game = game_in(scene.state)
    roll, tags = game.initiative or "1d20", frozenset(map(str.lower, game.initiative_tags))
    if not tags:
        return roll
    bearer = Cast(scene)[character.id]
    changes = [
        change
        for borne in bearer.effects
        for change in borne.changes.rolls
        if applies_to(change, tags) and not (change.once or change.from_source) and counted(bearer, borne, change)
    ]
    if edge := any(each.advantage for each in changes) - any(each.disadvantage for each in changes):
        # Only a roll of one die can be thrown twice in this way.
        with suppress(Invalid):
            parse_formula(twice := f"{roll} {'adv' if edge > 0 else 'dis'}")
            return twice
    return roll


def usual_hp(scene: Scene) -> int | None:
    return wounds.boxes if (wounds := game_in(scene.state).wounds) else None


def coins(scene: Scene) -> dict[str, Coin]:
    return {name: Coin(exact(each.worth), each.change) for name, each in game_in(scene.state).coins.items()}
