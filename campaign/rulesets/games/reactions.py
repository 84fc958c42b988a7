"""Reacting: an action that has landed is settled again, with the same dice and on the sheets as they were."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, pairwise
from typing import Annotated, Any

from msgspec import structs

from campaign.rulesets.games import answering, counters
from campaign.rulesets.games.act import Act, ActionDice, Try
from campaign.rulesets.games.answering import has_answered
from campaign.rulesets.games.cast import Cast
from campaign.rulesets.games.plans import Plan, action_named, level_of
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
    SheetEdited,
    State,
    Telling,
    Throws,
    Told,
    ValuesOverruled,
    among,
    called,
    command,
    living,
    parse_command,
)
from campaign.rulesets.kit.common import (
    CharactersLeft,
    Contested,
    EncounterEnded,
    EncounterStarted,
    Healed,
    SessionEnded,
    SessionStarted,
    TempHpGranted,
    TimePassed,
    TurnPassed,
    Winded,
    Wounded,
)
from campaign.rulesets.kit.past import (
    Entry,
    Position,
    ReliedOn,
    Resettled,
    Revision,
    by_party,
    earlier_tries,
    fold_if_it_fits,
    later_tries,
    replaces,
    request_of,
    ruling_of,
    seen_by,
)
from events.games.play import Acted, ActionDiceKept
from events.games.reactions import HealthCarriedOn, Reacted
from projections.games.reactions import health_of

MOVES_ON = (TurnPassed, EncounterStarted, EncounterEnded, Rested, TimePassed, SessionStarted, SessionEnded)
"""After any of these, what came before can no longer be answered."""
_MOVES_ON = {kind.type for kind in MOVES_ON}
_OF_HEALTH = (Wounded, Healed, TempHpGranted, Winded, ValuesOverruled, SheetEdited)
_ANSWERED = {"acting": "their own actions", "targeted": "what is aimed at them", "rolling": "their own rolls"}
_TOO_LATE = "A turn, time or a game session has passed since, so it is too late to react."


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
        revision = scene.past.without(entry.position, entry.position)
        if revision.misfits:
            raise Refused("Later play rests on how that turned out, so it is too late to react.")
        return revision

    def _reaction(self, scene: Scene) -> tuple[str, Plan]:
        name, plan = action_named(scene.state, living(scene.own_sheet(self.character), "react"), self.action)
        if not plan.action.reaction:
            raise Refused(f"{name} is no reaction. Use `act`.")
        level_of(name, plan.action, self.level)
        return name, plan

    def _is_theirs(self, scene: Scene, entry: Entry, plan: Plan) -> bool:
        request = request_of(entry)
        if _is_the_actors(scene, entry, plan):
            return bool(request["character"] == self.character)
        return self.character in request.get("targets", ())

    def _latest(self, scene: Scene, plan: Plan) -> Entry:
        for entry in scene.past.latest_first(in_force=True):
            if _is_an_action(scene, entry) and self._is_theirs(scene, entry, plan):
                return entry
            if _moves_on(scene, entry):
                break
        raise Refused("There is nothing to answer since the last turn passed.")

    def _named(self, scene: Scene, name: str, plan: Plan) -> Entry:
        """The answer is the same for an entry that the seat can't see and for one that isn't there."""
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
        """A player is held only to what they have seen."""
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
        answering.require_able(Cast(then)[self.character], name, plan)
        answering.require_fitting(name, plan.action, answered.tags, self._results(scene, entry, plan))
        scene.record(Resettled(position=entry.position))
        reacted = Reacted(character=self.character, action=name, level=self.level)
        this = structs.replace(earlier, reactions=[*earlier.reactions, reacted], sheets=then)
        # Asked here, so that a player is told of their own lack in plain words, whoever's action it answers.
        counters.require_affordable(
            scene, answering.attempt_of(scene.state, Cast(then)[self.character], name, self.level)
        )
        with self._discreetly(scene, act):
            telling = act.settle(scene, Throws.holding(scene, self.dice), this)
        _carry_health_on(scene, then.state, first.position, entry.position)

        def tell(to: Audience) -> Told:
            text, outcome = Told.of(telling(to))
            return Told(text, outcome | {"undone": [each for each in revision.positions if to.sees_entry(each)]})

        return tell

    def _results(self, scene: Scene, entry: Entry, plan: Plan) -> list[str | None]:
        events = entry.events()
        settled = (
            each for each, part in pairwise(events) if isinstance(each, Acted) and isinstance(part, ActionDiceKept)
        )
        results = next(chain(settled, (each for each in events if isinstance(each, Acted)))).results
        is_acting = _is_the_actors(scene, entry, plan)
        return [result for id, result in results.items() if is_acting or id == self.character]

    @contextmanager
    def _discreetly(self, scene: Scene, act: Act) -> Iterator[None]:
        """What goes wrong with a foe's action is for the game master to read."""
        try:
            yield
        except Problem as problem:
            is_about_their_dice = str(problem.extra.get("field")).startswith("dice") or problem.code == "forbidden"
            if is_about_their_dice or scene.sight.sees_sheet(act.character):
                raise
            raise Refused("That can't be settled again as things stand. Ask the game master.") from None


def _is_the_actors(scene: Scene, entry: Entry, reaction: Plan) -> bool:
    """Whether it is for whoever acted to answer with this reaction, and not for a target."""
    request, is_rolled_by_target = request_of(entry), False
    if actor := scene.state.characters.get(request["character"]):
        # The action may have gone with the condition that lent it.
        with suppress(Problem):
            is_rolled_by_target = action_named(scene.state, actor, request["action"])[1].is_rolled_by_target
    return answering.side_of(reaction.action, is_rolled_by_target=is_rolled_by_target) == "acting"


def _first_try(scene: Scene, entry: Entry) -> Entry:
    return [entry, *earlier_tries(scene.past.log, entry)][-1]


def _began(scene: Scene, entry: Entry) -> int:
    """Where an action was first taken, before any reaction or correction."""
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
    events = entry.events() if CharactersLeft.type in entry.types else ()
    return {id for event in events if isinstance(event, CharactersLeft) for id in event.characters}


def _contest_seen(scene: Scene, entry: Entry) -> Contested | None:
    if Contested.type not in entry.types or all(it["type"] != Contested.type for it in _seen_events(scene, entry)):
        return None
    return next(event for event in entry.events() if isinstance(event, Contested))


def _has_acted(scene: Scene, entry: Entry) -> str | None:
    return contest.character if (contest := _contest_seen(scene, entry)) else None


def _is_an_action(scene: Scene, entry: Entry) -> bool:
    """One that this seat saw. A hidden foe's, on several targets, shows in its results alone."""
    if f"{Act.type}_requested." not in entry.types or not (seen := seen_by(entry, scene.actor)):
        return False
    return "results" in seen.outcome or any(event["type"] == Contested.type for event in seen.events)


def _carry_health_on(scene: Scene, then: State, first: int, struck: int) -> None:
    """Healing that came in between may have been cut short by a maximum, or a wound by there being nothing left."""
    concerned = {event.character for event in scene.events if isinstance(event, _OF_HEALTH)}

    def of_their_health(events: Sequence[Event]) -> list[Event]:
        return [event for event in events if isinstance(event, _OF_HEALTH) and event.character in concerned]

    later = scene.past.since(first)
    between = {
        it.position: events for it in later if it.position != struck and (events := of_their_health(it.events()))
    }
    if not between:
        return
    for event in chain(of_their_health(scene.events), *between.values()):
        fold_if_it_fits(then, event)
    healths = ((id, health_of(scene.state.characters[id]), health_of(then.characters[id])) for id in sorted(concerned))
    if carried := [HealthCarriedOn(character=id, was=was, now=now) for id, was, now in healths if was != now]:
        for event in (*carried, ReliedOn(positions=tuple(between))):
            scene.record(event)
