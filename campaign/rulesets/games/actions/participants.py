"""The participants in an action, with their effects and values at one moment."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from functools import partial

from campaign.rulesets.games.actions.attempt import Participant
from campaign.rulesets.games.actions.effects import has_any
from campaign.rulesets.games.actions.plans import Plan, Plans, action_named, follow_ups
from campaign.rulesets.games.actions.traversal import in_effect, levels_of, names_of
from campaign.rulesets.games.formulas import SOURCE
from campaign.rulesets.games.values import as_it_begins, changed_values
from campaign.rulesets.kit import Character, Invalid, Problem, Refused, Scene, State, as_known, suggestion
from campaign.rulesets.kit.common import Encounter, Party
from campaign.rulesets.kit.effects import unchanged_values
from events.games.game import BaseEffect, Game
from projections.games.compendium import unprepared_spell
from projections.games.effects import Borne, cache_by_identity, conditions_of, effects_on
from projections.games.sheet import game_in, sheet_of

REACTION = "reaction"
"""The tag that every reaction has."""
IN_ENCOUNTER = "in_encounter"


class Cast:
    """Builds and caches a `Participant` for each character id.

    `ignore` names effects to leave out. `also` holds extra effects that count for this one action, by bearer.
    """

    def __init__(
        self,
        scene: Scene,
        ignore: Collection[str] = (),
        also: Mapping[str, Sequence[Borne]] | None = None,
        *,
        ignores_unseen: bool = False,
    ) -> None:
        self._scene, self._ignore, self._also, self._ignores_unseen = scene, ignore, also or {}, ignores_unseen
        self._known: dict[str, Participant] = {}
        self.left_out: list[tuple[Character, Borne]] = []

    def __getitem__(self, id: str) -> Participant:
        if id not in self._known:
            self._known[id] = self._participant(self._scene.state.characters[id])
        return self._known[id]

    def _participant(self, character: Character) -> Participant:
        def is_left_out(borne: Borne) -> bool:
            is_named = as_known(borne.name, self._ignore) in self._ignore and (borne.is_seen or self._ignores_unseen)
            if is_named and (character, borne) not in self.left_out:
                self.left_out.append((character, borne))
            return is_named

        state, game = self._scene.state, game_in(self._scene.state)
        effects = effects_on(state, character, self._also.get(character.id, ()), is_left_out if self._ignore else None)
        values = unchanged_values(self._scene, character)
        values.update(changed_values(game, character, effects))
        for name in shared_in(game):
            held = state.get(Party).resources.get(name) or as_it_begins(game.resources[name]).untouched
            values.setdefault(name.casefold(), held.current)
        values.setdefault(IN_ENCOUNTER, int(state.find(Encounter) is not None))
        taken = sheet_of(state, character.id).damage_taken
        return Participant(character, values, effects, taken, is_standing=character.status == "alive")

    def require_all_left_out(self) -> None:
        """Refuse a name in `ignore` that matched no effect. A secret effect gets the same refusal as a missing one."""
        names = [borne.name for _, borne in self.left_out]
        for typed in self._ignore:
            if as_known(typed, names) not in names:
                seen = {
                    it.name
                    for each in self._known.values()
                    for it in each.effects
                    if it.is_seen or self._ignores_unseen
                }
                fix = suggestion(typed, seen) if seen else "Leave it out."
                raise Invalid(f"`ignore`: nobody here has an effect called {typed!r}. {fix}", field="ignore")


def detached(participant: Participant) -> Participant:
    """Return a copy that later play can't change, for odds that are worked out in another thread."""
    return Participant(
        copy(participant.character), participant.values, participant.effects, dict(participant.damage_taken)
    )


@cache_by_identity
def shared_in(game: Game) -> list[str]:
    """Return the names of the resources that the party has in common."""
    return [name for name, each in game.resources.items() if each.shared]


def forbidding(actor: Participant, tags: frozenset[str]) -> Borne | None:
    """Return the actor's first effect that forbids actions with these tags, if any."""
    return next((each for each in actor.effects if has_any(tags, each.changes.forbids)), None)


def require_allowed(actor: Participant, deed: str, tags: frozenset[str]) -> None:
    if borne := forbidding(actor, tags):
        who = actor.character.name
        cause = f"{who} is {borne.root}" if borne.kind == "condition" else f"{who} has {borne.root}"
        raise Refused(f"{cause}, and can't {deed}. To allow it this once, `ignore` that.", effect=borne.root)


def require_prepared(state: State, character: Character, action: str) -> None:
    if spell := unprepared_spell(state, character.id, action):
        raise Refused(f"{character.name} hasn't prepared {spell}. Use `prepare_spells` first.")


def granting(actor: Participant, name: str) -> Borne | None:
    """Return the actor's first effect that grants the named action, if any."""
    return next(
        (
            each
            for each in actor.effects
            if each.changes.grants and as_known(name, each.changes.grants) in each.changes.grants
        ),
        None,
    )


@cache_by_identity
def granted_in(game: Game) -> list[str]:
    """Return the names of the game's actions that only an effect gives."""
    effects = (*conditions_of(game).values(), *game.features.values())
    names = {
        as_known(name, game.actions) for effect in effects for _, each in levels_of(effect) for name in each.grants
    }
    return [name for name in names if name in game.actions and game.actions[name].template]


def read_from_its_source(state: State, source: Character, effects: Iterable[BaseEffect | None]) -> set[str]:
    """Return the `source.` names that the effects read, including in their included conditions and their actions."""
    every = _with_included(game_in(state), effects)
    names = set[str]().union(*(names_of(in_effect(each)) for each in every))
    for _, plan in actions_behind(state, source, every):
        names |= plan.names
        if plan.action.reaction and plan.action.effect:
            names |= names_of(in_effect(plan.action.effect))
    return {name for name in names if name.startswith(SOURCE)}


def _with_included(game: Game, effects: Iterable[BaseEffect | None]) -> list[BaseEffect]:
    conditions, found, met = conditions_of(game), [each for each in effects if each], set[str]()
    for effect in found:
        included = {name.lower() for _, each in levels_of(effect) for name in each.includes} - met
        found += [conditions[name] for name in sorted(included) if name in conditions]
        met |= included
    return found


def actions_behind(state: State, source: Character, effects: Iterable[BaseEffect | None]) -> Iterator[tuple[str, Plan]]:
    """Yield the actions that the effects trigger or grant, and their follow-ups, as the effects' source has them."""
    levels = (each for effect in effects if effect for _, each in levels_of(effect))
    for typed in dict.fromkeys(name for each in levels for name in (*each.on.values(), *each.grants)):
        with suppress(Problem):
            yield (found := action_named(state, source, typed))
            yield from follow_ups_of(state, source, found[1]).values()


def follow_ups_of(state: State, actor: Character, plan: Plan, *, is_foreign: bool = False) -> Plans:
    return follow_ups(plan, partial(action_named, state, actor, is_foreign=is_foreign))
