"""The `react` command, which settles a recorded action again, with the same dice and on the sheets as they were."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, pairwise
from typing import Annotated, Any, NamedTuple

from attrs import evolve
from msgspec import structs

from campaign.rulesets.games.actions import costs
from campaign.rulesets.games.actions.participants import Cast, follow_ups_of
from campaign.rulesets.games.actions.plans import Plan, action_named, level_of
from campaign.rulesets.games.play.act import Act
from campaign.rulesets.games.play.asks import as_answered
from campaign.rulesets.games.play.tries import ActionDice, Try
from campaign.rulesets.games.reactions import eligibility, resolution
from campaign.rulesets.games.reactions.eligibility import has_answered
from campaign.rulesets.games.reactions.later_play import carry_health_on, changes_to_resources, paying_as_then
from campaign.rulesets.kit import (
    Audience,
    CharacterId,
    Command,
    Event,
    Name,
    NotFound,
    Positive,
    Problem,
    Refused,
    Rested,
    Scene,
    Telling,
    Throws,
    Told,
    among,
    called,
    command,
    is_seen,
    is_sheet_seen,
    living,
    parse_command,
)
from campaign.rulesets.kit.common import (
    CharacterRetired,
    CharactersLeft,
    Contested,
    EncounterEnded,
    EncounterStarted,
    SessionEnded,
    SessionStarted,
    TimePassed,
    TurnPassed,
    Wounded,
)
from campaign.rulesets.kit.past import (
    CarriedOver,
    Entry,
    Position,
    ReliedOn,
    Resettled,
    Revision,
    at_the_table,
    by_party,
    earlier_tries,
    later_tries,
    replaces,
    request_of,
    ruling_of,
    seen_by,
)
from events.games.effects import AskClosed, RollAsked
from events.games.game import Action
from events.games.play import Acted, ActionDiceKept
from events.games.reactions import Reacted

MOVES_ON = (TurnPassed, EncounterStarted, EncounterEnded, Rested, TimePassed, SessionStarted, SessionEnded)
"""The events after which no earlier action can be answered."""
_MOVES_ON = {kind.type for kind in MOVES_ON}
_ANSWERED = {"acting": "their own actions", "targeted": "what is aimed at them", "rolling": "their own rolls"}
_TOO_LATE = "A turn, time or a game session has passed since, so it is too late to react."
_BUILT_ON = "Later play rests on how that turned out, so it is too late to react."


class _Step(NamedTuple):
    tags: frozenset[str] | None
    """The tags of a follow-up action, or None for the action itself."""
    results: list[str | None]


@command("react", sent_by="player", runs_alone=True)
class React(Command):
    """Answer an action that has landed with a reaction, such as a parry. It is settled again with the same dice.

    `position` names any try of the action. Without it, the latest is meant that the character took or was a target
    of, as the reaction requires. `dice` holds only what the reaction adds. Only a game master can undo it, which
    brings back the try before it.
    """

    character: Annotated[CharacterId, among("own", "sheet", "living")]
    action: Annotated[Name, called("Reaction")]
    position: Annotated[Position | None, called("Entry")] = None
    level: Positive | None = None
    dice: Annotated[ActionDice | None, called("Real dice")] = None

    def revise(self, scene: Scene) -> Revision:
        name, plan = self._reaction(scene)
        entry = self._named(scene, name, plan) if self.position else self._latest(scene, plan)
        if has_answered(Try.of(entry).reactions, self.character, name):
            raise Refused(f"{scene.character(self.character).name} has answered that with {name} already.")
        self._require_in_time(scene, entry)
        made = _rolls_made(scene, entry)
        # A player is refused before any dice fall, or the refusal would tell how they fell.
        rollers, actor = {each.character for _, each in made}, request_of(entry)["character"]
        if not (scene.actor.is_gm or eligibility.spares_the_others(plan.action, self.character, actor, rollers)):
            raise Refused(_BUILT_ON)
        revision = scene.past.without(entry.position, entry.position, _carried_over(scene, entry, made))
        if revision.dependents:
            raise Refused(_BUILT_ON)
        return revision

    def _reaction(self, scene: Scene) -> tuple[str, Plan]:
        name, plan = action_named(scene.state, living(scene.own_sheet(self.character), "react"), self.action)
        if not plan.action.reaction:
            raise Refused(f"{name} is no reaction. Use `act`.")
        level_of(name, plan.action, self.level)
        return name, plan

    def _is_theirs(self, scene: Scene, entry: Entry, plan: Plan) -> bool:
        return any(self._steps(scene, entry, plan))

    def _steps(self, scene: Scene, entry: Entry, reaction: Plan) -> Iterator[_Step]:
        """Yield the entry's action and its follow-ups, as far as this character may answer them."""
        request = request_of(entry)
        for index, (plan, results) in enumerate(_as_recorded(scene, entry)):
            if index and not (plan and eligibility.answers_a_sequel(reaction.action, plan)):
                continue
            side = eligibility.side_of(reaction.action, is_rolled_by_target=bool(plan and plan.is_rolled_by_target))
            tags = plan.tags if plan and index else None
            if side == "acting" and request["character"] == self.character:
                yield _Step(tags, list(results.values()))
            elif side == "targeted" and self.character in request.get("targets", ()) and self.character in results:
                yield _Step(tags, [results[self.character]])

    def _latest(self, scene: Scene, plan: Plan) -> Entry:
        for entry in scene.past.latest_first(in_force=True):
            if _is_an_action(scene, entry) and self._is_theirs(scene, entry, plan):
                return entry
            if _moves_on(scene, entry):
                break
        raise Refused("There is nothing to answer since the last turn passed.")

    def _named(self, scene: Scene, name: str, plan: Plan) -> Entry:
        """Return the latest try of the action at `position`. A hidden entry gets the same refusal as a missing one."""
        log = scene.past.log
        named = log.entry(self.position) if self.position and self.position <= scene.past.head else None
        entry = named and [named, *later_tries(log, named)][-1]
        if not (named and entry and _is_an_action(scene, structs.replace(named, undone_by=None))):
            raise NotFound("There is no action to answer at that position. Look for it in the log.")
        if not scene.past.is_here(entry):
            raise Refused("That happened in another party, so it is too late to react.")
        if entry.undone_by is not None or not _is_an_action(scene, entry):
            raise Refused("That action was undone, so there is nothing to answer.")
        if not self._is_theirs(scene, entry, plan):
            raise Refused(f"With {name}, a character answers only {_ANSWERED[plan.action.reaction or '']}.")
        return entry

    def _require_in_time(self, scene: Scene, entry: Entry) -> None:
        """Refuse a reaction if play has moved on since the action. A player is held only to what they have seen."""
        first, request = _first_try(scene, entry).position, request_of(entry)
        involved = {self.character, request["character"]}
        for later in scene.past.since(first):
            if _moves_on(scene, later):
                raise Refused(_TOO_LATE)
            if not _leavers(later).isdisjoint((*involved, *request.get("targets", ()))):
                raise Refused("Someone who had a part in that has left since, so it is too late to react.")
            if not scene.actor.is_gm and _has_acted(scene, later) in involved and _began(scene, later) > first:
                raise Refused("One of the two has acted again since, so only the game master can still react to that.")

    def decide(self, scene: Scene) -> Telling:
        revision = scene.revision
        assert revision
        entry, (name, plan) = scene.past.entry(revision.chosen[0]), self._reaction(scene)
        first = _first_try(scene, entry)
        then = Scene(
            scene.past.state_at(first.position - 1), structs.replace(scene.actor, role="gm"), {}, scene.rng, scene.now
        )
        act, earlier = parse_command(request_of(entry) | ruling_of(entry)), Try.of(entry)
        assert isinstance(act, Act)
        with self._discreetly(scene, act):
            answered, _ = act.set_up(
                then,
                Cast(then, act.ignore, ignores_unseen=earlier.ignores_unseen),
                act.ask_in(then, earlier.ask),
                is_first=False,
            )
        eligibility.require_able(Cast(then)[self.character], name, plan)
        _require_one_fitting(name, plan, answered.tags, list(self._steps(scene, entry, plan)))
        eligibility.require_some_use(Cast(then)[self.character], name, plan.action, answered.tags)
        scene.record(Resettled(position=entry.position))
        made = _rolls_made(scene, entry)
        if positions := _carried_over(scene, entry, made):
            scene.record(CarriedOver(positions=positions))
        if positions := tuple(dict.fromkeys(position for position, _ in made)):
            scene.record(ReliedOn(positions=positions))
        asked = [each for _, each in made]
        reacted = Reacted(character=self.character, action=name, level=self.level)
        this = structs.replace(
            earlier,
            reactions=[*earlier.reactions, reacted],
            sheets=then,
            is_open=_chances_left(scene, first.position, act.character, asked),
        )
        # Checked outside `_discreetly`, so that a player is told plainly what they lack, whoever's action it is.
        costs.require_affordable(
            scene, resolution.attempt_of(scene.state, Cast(then)[self.character], name, self.level)
        )
        with paying_as_then(scene, then.state, first.position, entry), self._discreetly(scene, act), as_answered(asked):
            telling = act.settle(scene, Throws.holding(scene, self.dice), this)
        if any(_wounds(entry.events(), each.character) != _wounds(scene.events, each.character) for each in asked):
            raise Refused(_BUILT_ON)
        carry_health_on(scene, then.state, first.position, entry.position)

        def tell(to: Audience) -> Told:
            text, outcome = Told.of(telling(to))
            return Told(text, outcome | {"undone": [each for each in revision.positions if to.sees_entry(each)]})

        return tell

    @contextmanager
    def _discreetly(self, scene: Scene, act: Act) -> Iterator[None]:
        """Hide the details of a problem with a foe's action from anyone who can't see the foe's sheet."""
        try:
            yield
        except Problem as problem:
            is_about_their_dice = str(problem.extra.get("field")).startswith("dice") or problem.code == "forbidden"
            if is_about_their_dice or scene.sight.sees_sheet(act.character):
                raise
            raise Refused("That can't be settled again as things stand. Ask the game master.") from None


def _as_recorded(scene: Scene, entry: Entry) -> Iterator[tuple[Plan | None, Mapping[str, str | None]]]:
    """Yield the plan of an entry's action and then those of its follow-ups, each with its results by target."""
    events, plan, sequels = entry.events(), None, dict[str, Plan]()
    acted = [each for each in events if isinstance(each, Acted)]
    settled = (it for it, part in pairwise(events) if isinstance(it, Acted) and isinstance(part, ActionDiceKept))
    first = next(chain(settled, acted))
    if actor := scene.state.characters.get(first.character):
        # The action may have gone with the condition that lent it.
        with suppress(Problem):
            plan = action_named(scene.state, actor, first.action)[1]
            sequels = dict(follow_ups_of(scene.state, actor, plan).values())
    yield plan, first.results
    for each in acted[acted.index(first) + 1 :]:
        if each.character == first.character and each.action in sequels:
            yield sequels[each.action], each.results


def _require_one_fitting(name: str, reaction: Plan, tags: frozenset[str], steps: Sequence[_Step]) -> None:
    for step in steps[1:]:
        with suppress(Refused):
            return eligibility.require_fitting(name, reaction.action, step.tags or frozenset(), step.results)
    own, results = steps[0]
    return eligibility.require_fitting(name, reaction.action, tags if own is None else own, results)


def _rolls_made(scene: Scene, entry: Entry) -> list[tuple[int, RollAsked]]:
    """Return the closed asks that the action's damage caused in any try, each with the position that closed it."""
    tries = [entry, *earlier_tries(scene.past.log, entry)]
    events = (event for each in tries if RollAsked.type in each.types for event in each.events())
    asked = {(it.character, it.ask): it for it in events if isinstance(it, RollAsked) and "damage" in it.numbers}
    later = (each for each in scene.past.since(tries[-1].position) if AskClosed.type in each.types) if asked else ()
    return [
        (each.position, asked[event.character, event.ask])
        for each in later
        for event in each.events()
        if isinstance(event, AskClosed) and (event.character, event.ask) in asked
    ]


def _carried_over(scene: Scene, entry: Entry, made: Sequence[tuple[int, RollAsked]]) -> tuple[int, ...]:
    """Return the later entries that rest on a try, and will rest on the next: rolls, and changes to foes' resources."""
    changes = changes_to_resources(scene, entry.events(), _first_try(scene, entry).position, entry.position)
    return tuple(sorted({*(position for position, _ in made), *changes}))


def _wounds(events: Sequence[Event], character: str) -> list[int]:
    return [each.amount for each in events if isinstance(each, Wounded) and each.character == character]


def _chances_left(scene: Scene, first: int, actor: str, made: Sequence[RollAsked]) -> Callable[[str, Action], bool]:
    """Return a test of whether a character may still use a reaction, so that a new try offers none that has lapsed.

    Play that the table didn't see takes no chance from the party.
    """
    table = evolve(scene, actor=at_the_table(scene.actor, scene.party))
    later = [it for it in scene.past.since(first) if Contested.type in it.types and _began(scene, it) > first]
    have_acted = {event.character for it in later for event in it.events() if isinstance(event, Contested)}
    were_seen_to = {_has_acted(table, each) for each in later}
    characters = scene.state.characters
    in_sight = {it.character for it in made if not it.is_unseen and is_seen(characters.get(it.character))}

    def is_open(user: str, reaction: Action) -> bool:
        is_a_member = is_sheet_seen(characters[user])
        rollers = in_sight if is_a_member else {each.character for each in made}
        is_in_time = {user, actor}.isdisjoint(were_seen_to if is_a_member else have_acted)
        return is_in_time and eligibility.spares_the_others(reaction, user, actor, rollers)

    return is_open


def _first_try(scene: Scene, entry: Entry) -> Entry:
    return [entry, *earlier_tries(scene.past.log, entry)][-1]


def _began(scene: Scene, entry: Entry) -> int:
    """Return the position at which an action was first taken, before any reaction or correction."""
    while (position := replaces(entry)) is not None:
        entry = scene.past.entry(position)
    return entry.position


def _seen_events(scene: Scene, entry: Entry) -> list[dict[str, Any]]:
    return seen.events if (seen := seen_by(entry, scene.actor)) else []


def _moves_on(scene: Scene, entry: Entry) -> bool:
    if not any(f"{type}." in entry.types for type in _MOVES_ON):
        return False
    here = {event.type for party, event in by_party(entry.events()) if party == scene.party} & _MOVES_ON
    return any(event["type"] in here for event in _seen_events(scene, entry))


def _leavers(entry: Entry) -> set[str]:
    events = entry.events() if CharactersLeft.type in entry.types or CharacterRetired.type in entry.types else ()
    retired = {event.character for event in events if isinstance(event, CharacterRetired)}
    return retired | {id for event in events if isinstance(event, CharactersLeft) for id in event.characters}


def _contest_seen(scene: Scene, entry: Entry) -> Contested | None:
    if Contested.type not in entry.types or all(it["type"] != Contested.type for it in _seen_events(scene, entry)):
        return None
    return next(event for event in entry.events() if isinstance(event, Contested))


def _has_acted(scene: Scene, entry: Entry) -> str | None:
    return contest.character if (contest := _contest_seen(scene, entry)) else None


def _is_an_action(scene: Scene, entry: Entry) -> bool:
    """Whether the entry is an action that this seat saw. A hidden foe's on several targets shows only as results."""
    if f"{Act.type}_requested." not in entry.types or not (seen := seen_by(entry, scene.actor)):
        return False
    return "results" in seen.outcome or any(event["type"] == Contested.type for event in seen.events)
