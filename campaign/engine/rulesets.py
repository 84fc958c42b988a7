"""The `RuleSet` class, and finding the installed rule sets. docs/rule-sets.md walks through writing one."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from attrs import Factory, frozen

from campaign.engine.columns import Column
from campaign.engine.money import Coin
from campaign.engine.scene import Scene
from campaign.problems import Refused
from campaign.wire.query import Query
from events.catalog import import_features
from events.rulesets import load_rule_sets
from events.turns import ConditionBegan, Until
from projections.fold import require_fits
from projections.state import Character, State


class ItemKind(NamedTuple):
    """A kind of item, or more traits for one that is already known."""

    name: str
    traits: tuple[str, ...] = ()
    needs: str | None = None


class Shipped(NamedTuple):
    """A game that a new campaign can start with, and the command that sets it up."""

    title: str
    about: str
    command: Mapping[str, object]


class CharacterFiles(NamedTuple):
    """How a rule set reads and writes the file of one character, which a roster's import also takes."""

    read: Callable[[bytes, str | None, str], tuple[Mapping[str, object], bytes | None]]
    """Turns a file, its encoding and the campaign's rules into a command and a portrait. It may run in a worker."""
    write: Callable[[State, Character, bool], object]
    """Gives a sheet's file as JSON: the game master's if the last argument is true, and else the table's."""


class EffectHooks:
    """How a rule set's effects bear on the commands that every game has. Each method does nothing until overridden.

    What is set off is recorded at once, in the same entry, and told through `scene.sequels`.
    """

    def changed_values(self, scene: Scene, character: Character) -> Mapping[str, int]:
        """Return the character's values that effects have changed, which win over the sheet's own."""
        return {}

    def damage_felt(self, scene: Scene, character: Character, amount: int, damage_type: str | None) -> int:
        """Return how much damage the character takes from a wound that is dealt by hand."""
        return amount

    def level_of(self, scene: Scene, character: Character, condition: str, level: int | None) -> int | None:
        """Return the level at which a condition is added by hand. Refuse one that the character can't have."""
        return level

    def on_condition(self, scene: Scene, began: ConditionBegan) -> None: ...

    def on_damage(
        self,
        scene: Scene,
        character: Character,
        amount: int,
        hp_before: int,
        is_doubled: bool,
        types: Collection[str],
    ) -> None:
        """React to damage. `hp_before` is 0 for someone who was down, and else includes temporary hit points."""

    def on_turn(self, scene: Scene, character: Character, moment: Until) -> None: ...

    def on_round(self, scene: Scene) -> None:
        """React to the start of any round after the first."""

    def after_command(self, scene: Scene) -> None: ...


@frozen(kw_only=True)
class RuleSet:
    """A rule set's declaration: the object that an entry point in the group `campaign.rulesets` names."""

    name: str
    title: str
    about: str
    packages: Sequence[str]
    """Its modules, or packages of them. Each event, record, setting, command and extension in them is its own."""

    plays_in: Sequence[str] = ()
    """The other rule sets whose campaigns accept its commands."""
    plays_anywhere: bool = False
    kept_in: Sequence[str] = ()
    """Further rule sets, whose campaigns keep its values on their sheets but don't accept its commands."""
    borrows: Sequence[str] = ()
    """Other rule sets' commands and fields that the pages offer in its campaigns."""

    item_kinds: Sequence[ItemKind] = ()
    columns: Sequence[Column] = ()
    """The columns that it adds to a roster."""
    usual_hp: Callable[[Scene], int | None] = lambda scene: None
    """Gives the hit points of a new character who is given none."""
    coins: Callable[[Scene], Mapping[str, Coin]] = lambda scene: {}
    """The resources that change into each other, for a shop and a split."""
    initiative: Callable[[Scene, Character], str] = lambda scene, character: "1d20"
    named_values: Callable[[Scene, Character], Mapping[str, int]] = lambda scene, character: {}
    """Gives the values that a roll can read as `@name` from this rule set's part of a sheet."""
    prepare_sheet: Callable[[Scene, Character], object] = lambda scene, character: None
    """Works out and caches whatever is slow to show of a sheet that a command has changed."""
    warm_up: Callable[[State], Callable[[], object] | None] | None = None
    """Returns a function for any slow loading that a campaign will need. A node calls each once, in the background."""
    effects: EffectHooks | None = None
    read_damage: Callable[[Scene, str], object] = lambda scene, damage: scene.parse(damage)
    """Refuses a weapon's `damage` if its attacks couldn't throw that."""
    questions: Mapping[str | type[Query[Any]], Callable[[Scene, Any], Callable[[], Any]]] = Factory(dict)
    """Reads, by `Query` or by path under the campaign's. Each turns its query into a calculation to run elsewhere."""
    routes: str | None = None
    """A package of other HTTP endpoints, which only the server imports."""
    character_files: CharacterFiles | None = None
    for_creatures: Callable[[State], tuple[Mapping[str, Any], Sequence[str]]] = lambda state: ({}, ())
    """Gives the actions, as JSON by name, and the names of the spells that imported creatures are matched against."""
    games: Callable[[], Mapping[str, Shipped]] = dict
    """Gives the games that it ships, by the name that a new campaign's `game` takes."""
    pages: Path | None = None
    """A folder of page modules and styles. The pages import its `index.js`."""

    def __attrs_post_init__(self) -> None:
        for package in self.packages:
            import_features(package)
        require_fits(lambda module: any(f"{module}.".startswith(f"{name}.") for name in self.packages))

    def is_played_in(self, rules: str) -> bool:
        return self.plays_anywhere or rules == self.name or rules in self.plays_in

    def is_kept_in(self, rules: str) -> bool:
        return self.is_played_in(rules) or rules in self.kept_in


@cache
def installed() -> dict[str, RuleSet]:
    found: dict[str, RuleSet] = {}
    for each in load_rule_sets():
        if not isinstance(each, RuleSet) or found.setdefault(each.name, each) is not each:
            raise TypeError(f"Each entry point in campaign.rulesets must be a RuleSet with a name of its own: {each}.")
    return found


def rule_set_named(rules: str) -> RuleSet:
    if rules not in installed():
        raise Refused(
            f"This campaign needs the rule set `{rules}`, which isn't installed. Install it beside the server, and "
            "start that again. Meanwhile the campaign can be backed up, exported and deleted.",
            rule_set=rules,
        )
    return installed()[rules]


def shipped_games() -> dict[str, tuple[str, Shipped]]:
    """Return each shipped game by name, with the name of the rule set that it is played under."""
    return {name: (rules, game) for rules, each in installed().items() for name, game in each.games().items()}


@cache
def kept_in(rules: str | None) -> Sequence[RuleSet]:
    """The rule sets whose values a campaign keeps, or with None, all of them."""
    return [each for each in installed().values() if rules is None or each.is_kept_in(rules)]


def coins_in(scene: Scene) -> dict[str, Coin]:
    """Return the coins of every rule set that the campaign keeps, so that a game's coins count under any rules."""
    return {name: coin for each in kept_in(scene.rules) for name, coin in each.coins(scene).items()}


@cache
def effects_in(rules: str) -> Sequence[EffectHooks]:
    """Return the effect hooks of the rule sets whose values a campaign keeps."""
    return [each.effects for each in kept_in(rules) if each.effects]
