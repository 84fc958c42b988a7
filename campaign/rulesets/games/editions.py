"""The editions of each shipped game, and the command that updates a campaign to the newest, with a preview."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from hashlib import sha256
from itertools import chain
from typing import NamedTuple

from msgspec import structs

from campaign.rulesets.games.actions.plans import in_full
from campaign.rulesets.games.files import read_game, shipped_file
from campaign.rulesets.games.values import worked_sheet
from campaign.rulesets.kit import (
    Character,
    Command,
    Refused,
    Scene,
    Secret,
    Sight,
    State,
    Telling,
    as_known,
    command,
    listed,
    sentence,
    shown,
)
from campaign.rulesets.kit.common import (
    DefineRest,
    House,
    KindOfRest,
    Resource,
    ResourceChanged,
    provisions,
    resources_of,
)
from campaign.rulesets.kit.effects import name_in
from campaign.wire.games import GameUpdate, SheetChanges
from events.games.game import Action, Effect, Game
from events.games.play import GameSet
from projections.games.effects import conditions_of, definition_of, effects_on
from projections.games.sheet import GameInPlay, sheet_of


class Edition(NamedTuple):
    digest: str
    news: tuple[str, ...] = ()
    """What this edition changed, for a game master who is offered it."""


# Oldest first. After a change to a file, add an edition. Only one that no release has had may be replaced.
EDITIONS = {
    "d20": (
        Edition("984f9bc1d296c231"),
        Edition(
            "fc61279b9d479e88",
            (
                "Conditions change rolls, speed and what someone can do. Exhaustion comes in levels.",
                "Spells can be cast with higher slots. A blessing lasts a minute, and takes concentration.",
                "Whoever is down is easier to hit. Three successful death saves make them stable.",
                "Damage at 0 hit points marks a death failure, a critical two, and massive damage all three.",
                "Hit dice heal only their owner, and not in an encounter or at 0 hit points. A long rest returns half.",
                "A compendium brings classes, ancestries, spells and gear. Pact slots pay for spells.",
                "A sheet with no AC of its own has 10 plus Dexterity. Anyone can dodge, help or take cover.",
                "Coins change into each other, in a shop and in a split.",
                "Sheets and the log name values in words, training is ticked, and cards show armor class.",
            ),
        ),
    ),
    "percentile": (
        Edition("b635f35bb0e9b9ef"),
        Edition(
            "6fb43c7a5bf7e0ee",
            (
                "Sanity and luck can rise above where they start, up to 99.",
                "An extreme hit deals the most that it can.",
                "After a failure, a player can push the roll or spend luck.",
            ),
        ),
    ),
    "2d6": (
        Edition("f55f9c5875191379"),
        Edition(
            "4d9eb570626f0d16", ("Conditions change the moves that they name, and help is used up by the next move.",)
        ),
    ),
    "pool": (
        Edition("eef8e0e192c9b0b4"),
        Edition(
            "1e0c804d5f2a5fa9",
            (
                "Pushing and assisting add their die, and need room for their stress.",
                "Downtime asks for a roll, and clears that much stress in place of all of it.",
            ),
        ),
    ),
    "degrees": (Edition("dd64f795e25c6f0c"),),
    "wild-die": (Edition("15973c10e2dfe9e9"),),
    "push": (Edition("6de0fe01546b3a65"),),
    "momentum": (Edition("a8157f207faa376c"),),
    "hope-and-fear": (Edition("8b451d2d3b4e9e67"),),
}


def digest_of(source: str) -> str:
    """Hash a game's file, ignoring how an editor or a checkout saved its line endings."""
    text = source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\n")
    return sha256(text.encode(errors="replace")).hexdigest()[:16]


@lru_cache(maxsize=32)
def later_editions(source: str) -> tuple[str, tuple[Edition, ...]] | None:
    """If `source` is an unedited older edition of a shipped game, return the game's name and the later editions."""
    digest = digest_of(source)
    for name, editions in EDITIONS.items():
        digests = [each.digest for each in editions]
        if digest in digests and digest != digests[-1]:
            return name, editions[digests.index(digest) + 1 :]
    return None


@shown(GameInPlay, words={"newer_edition": None})
def newer_edition(sight: Sight, held: GameInPlay) -> Secret[str | None]:
    """Return the digest of the game's newest edition, if the campaign plays an older one."""
    found = later_editions(held.source or "")
    return found[1][-1].digest if found else None


class Update:
    """Compares a campaign under its edition and the newer one. The two states share records, so it only reads."""

    def __init__(self, state: State) -> None:
        held = state.find(GameInPlay)
        if not (held and (found := later_editions(held.source or ""))):
            raise Refused("There is no newer edition. Only a game that came with the server, unedited, gets one.")
        self._news = [line for each in found[1] for line in each.news]
        self.source = shipped_file(found[0])
        self._old, self.game = held.game, read_game(self.source)
        # Every party's sheets, side by side.
        self._before, self._after = State(), State()
        for record in chain.from_iterable(collection.values() for collection in state.contents().values()):
            self._before.put(record)
            self._after.put(GameInPlay(game=self.game, source=self.source) if record is held else record)

    def own_rests(self) -> list[str]:
        """Return the game's rests that the game master has changed, removed or defined. The update leaves them so."""
        held = self._before.get(House).rests
        given = {
            name: KindOfRest(hours=each.hours, heals=each.heals, resources=list(each.resources))
            for name, each in self._old.rests.items()
        }
        return [name for name in self.game.rests if held.get(as_known(name, held)) != given.get(name)]

    def _resources(self, character: Character) -> tuple[dict[str, Resource], dict[str, Resource]]:
        return resources_of(self._before, character), resources_of(self._after, character)

    def corrections(self, character: Character) -> dict[str, int]:
        """Return the changes that keep each resource with a `start` where it is, if it followed a maximum before."""
        (before, after), given = self._resources(character), provisions(self._after, character)
        stands = {
            id: max(now.min, before[id].current if now.max is None else min(before[id].current, now.max))
            for id, now in after.items()
            if id in before and id in given and given[id].start is not None
        }
        return {id: current - after[id].current for id, current in stands.items() if current != after[id].current}

    def preview(self) -> GameUpdate:
        """Describe what the update changes. A foe is listed only with a condition, and otherwise follows the game."""
        cast = [each for each in self._before.characters.values() if not each.fate and (each.party or each.conditions)]
        sheets = [
            SheetChanges(each.id, each.name, changes)
            for each in sorted(cast, key=lambda each: (not each.party, each.name))
            if (changes := [sentence(line) for line in self._on_the_sheet(each)])
        ]
        kept = [f"The {name} rest stays as you have it." for name in self.own_rests()]
        return GameUpdate(self.game.name, [*self._news, *kept], list(_details(self._old, self.game)), sheets)

    def _on_the_sheet(self, character: Character) -> Iterator[str]:
        yield from self._of_values(character)
        yield from self._of_resources(character)
        for name in dict.fromkeys(map(name_in, character.conditions)):
            was, now = (definition_of(state, character.id, name) for state in (self._before, self._after))
            if now and _rules_of(now) != _rules_of(was):
                how = "works differently" if _rules_of(was) else "starts to apply"
                yield f"Being {name} {how}. {now.text or ''}".strip()
        own = sheet_of(self._before, character.id).actions
        if names := [name for name, it in own.items() if _in_play(it, self._old) != _in_play(it, self.game)]:
            yield f"Actions that change with the game's: {listed(names)}"

    def _of_values(self, character: Character) -> Iterator[str]:
        sheets = (
            worked_sheet(game, character, effects_on(state, character))
            for game, state in ((self._old, self._before), (self.game, self._after))
        )
        before, after = (each.attributes | each.derived for each in sheets)
        for name, was in before.items():
            if name not in after:
                yield f"They no longer have {name}, which was {was}"
            elif after[name] != was:
                yield f"Their {name} goes from {was} to {after[name]}"

    def _of_resources(self, character: Character) -> Iterator[str]:
        (before, after), corrections = self._resources(character), self.corrections(character)
        given = [provisions(state, character) for state in (self._before, self._after)]
        for id in before | after:
            was, now, name = before.get(id), after.get(id), name_in(id)
            now = now and structs.replace(now, current=now.current + corrections.get(id, 0))
            if not (was and now):
                yield f"They get {name}: {_count(now)}" if now else f"They no longer have {name}"
            elif _count(was) != _count(now):
                yield f"Their {name} goes from {_count(was)} to {_count(now)}"
            elif now.basis == "own" and given[0].get(id) != given[1].get(id):
                yield f"Their {name} stays at {_count(now)}, since that maximum is the sheet's own"


def _count(resource: Resource) -> str:
    return str(resource.current) if resource.max is None else f"{resource.current} of {resource.max}"


def _rules_of(effect: Effect | None) -> Effect | None:
    """Return an effect without its text, or None if it is only a reminder."""
    rules = effect and structs.replace(effect, text=None)
    return None if rules == Effect() else rules


def _in_play(action: Action, game: Game) -> Action | None:
    """Return an action in full, for comparison: without its words, and its tags, which matter only to conditions."""
    if action.like and as_known(action.like, game.actions) not in game.actions:
        return None
    return structs.replace(in_full(action, game), tags=(), text=None, told=None)


def _tables_of(game: Game) -> dict[str, Mapping[str, object]]:
    return {
        "values": {**game.values, **game.derived},
        "resources": {**game.resources, **game.tracks},
        "conditions": {name: _rules_of(each) for name, each in conditions_of(game).items()},
        "features": {name: _rules_of(each) for name, each in game.features.items()},
        "rests": game.rests,
        "actions": {name: _in_play(each, game) for name, each in game.actions.items()},
    }


def _details(old: Game, new: Game) -> Iterator[str]:
    for (what, before), after in zip(_tables_of(old).items(), _tables_of(new).values(), strict=True):
        sorts = {
            "New": [name for name in after if name not in before],
            "Changed": [name for name in after if name in before and before[name] != after[name]],
            "Removed": [name for name in before if name not in after],
        }
        yield from (f"{sort} {what}: {listed(names)}." for sort, names in sorts.items() if names)


@command("update_game", label="Update the game", runs_alone=True)
class UpdateGame(Command):
    """Play by the newer edition of a game that came with the server. One that was edited has none.

    What was spent or lost stays so, and so does a kind of rest that you have changed.
    """

    def decide(self, scene: Scene) -> Telling:
        update = Update(scene.state)
        game, own_rests = update.game, update.own_rests()
        corrections = {id: update.corrections(each) for id, each in scene.state.everyone().items()}
        scene.record(GameSet(name=game.name, game=game, source=update.source))
        for name, rest in game.rests.items():
            if name not in own_rests:
                DefineRest(name=name, hours=rest.hours, heals=rest.heals, resources=rest.resources).decide(scene)
        for party in scene.everywhere():
            for id in party.characters:
                for resource, by in corrections[id].items():
                    scene.record(ResourceChanged(character=id, resource=resource, by=by))
        return lambda to: f"The game is now the newer edition of {game.name}."
