"""Conditions, and how turns, rounds and time wear them off."""

from collections.abc import Callable, Container, Iterable
from operator import attrgetter

from msgspec.structs import replace

from events.health import CharacterDied
from events.ids import bearer_and_condition, borne_by, id_for, is_secret
from events.marks import Public
from events.turns import (
    ConditionBegan,
    ConditionsEnded,
    DurationsRanDown,
    RestRanDurationsDown,
    TimeRanDurationsDown,
    Until,
    UntilWhose,
    holder_of,
)
from projections.encounter import Encounter
from projections.fold import AboutSomeone, character_lives, fit, fold
from projections.records import shown
from projections.state import Character, Condition, State
from projections.views.marked import Json
from projections.views.sight import Sight, clearance

ROUNDS_A_MINUTE = 10
_conditions_of = attrgetter("conditions")

Borne = tuple[Character, str, Condition]
"""A condition, with its bearer and its id."""

WHEN_ENDED: list[Callable[[State, str, str], None]] = []
"""Hooks that a rule set adds, called as a condition ends with the state, the bearer's id and the condition's id."""


@clearance("condition", of=Character)
def _is_open(sight: Sight, id: str) -> bool:
    bearer, condition = bearer_and_condition(id)
    sheets = () if is_secret(condition) else sight.glimpses(Character, bearer)
    return any(sheet and condition in sheet.conditions for sheet in sheets)


@shown(
    Character,
    words={
        "conditions.*": "{}",
        "conditions.*.rounds": "rounds left of {}",
        "conditions.*.minutes": "minutes left of {}",
        "conditions.*.until": "{} until",
        "conditions.*.level": "level of {}",
        "conditions.*.source": None,
        "conditions.*.sustained": None,
        "conditions.*.secret": "{} in secret",
    },
    phrases={
        "conditions.*.until": {
            "turn_start": "their turn starts",
            "turn_end": "their turn ends",
            "source_turn_start": "its giver's turn starts",
            "source_turn_end": "its giver's turn ends",
        }
    },
)
def conditions(sight: Sight, character: Character) -> Public[Json]:
    borne = character.conditions
    return {name: _details(sight, id, borne[id]) for name, id in sight.by_name(borne).items()} if borne else {}


def _details(sight: Sight, id: str, condition: Condition) -> Json:
    left = condition.rounds or 0
    details: Json = {"minutes": -(-left // ROUNDS_A_MINUTE)} if condition.outlasts else {"rounds": left}
    details |= {"until": condition.until, "level": condition.level, "secret": is_secret(id)}
    if condition.sustainers and condition.source and sight.sees(condition.source):
        details |= {"sustained": True, "source": condition.source}
    return {name: value for name, value in details.items() if value}


@fit(ConditionBegan)
def can_begin(state: State, event: ConditionBegan) -> bool:
    continued = event.continues and id_for(event.condition, secret=event.continues == "secret")
    return character_lives(state, event) and (
        not continued or continued in state.characters[event.character].conditions
    )


@fold(ConditionBegan)
def afflict(state: State, event: ConditionBegan) -> None:
    character = state.edit(state.characters[event.character])
    had = character.conditions.get(event.id)
    was_for_good = had is not None and not (had.is_timed or had.sustainers)
    _add_with_duration(state, character, event)
    if (condition := character.conditions.get(event.id)) is None:
        return
    condition.level, condition.source = event.level or condition.level, event.source or condition.source
    source = state.characters.get(event.source or "")
    if source and (sustainer := source.conditions.get(event.sustained_by or "")):
        if not was_for_good:
            state.edit(source)
            sustainer.sustains = (*sustainer.sustains, event.borne)
            condition.sustainers = (*condition.sustainers, borne_by(source.id, event.sustained_by or ""))
    elif not (event.rounds or event.minutes or event.until or event.level or event.continues == "secret"):
        condition.sustainers = ()


def _add_with_duration(state: State, character: Character, event: ConditionBegan) -> None:
    """Add a condition and set its duration. If it is there, the longer stays, and a new level alone changes neither."""
    borne, encounter = character.conditions, state.find(Encounter)
    if event.is_alone and event.secret and event.condition in borne and not event.shortens:
        return
    reveals = event.continues == "secret" or (event.is_alone and not event.secret)
    revealed = borne.pop(id_for(event.condition, secret=True), None) if reveals else None
    rounds = event.minutes * ROUNDS_A_MINUTE if event.minutes else event.rounds
    is_timed, had = rounds or event.until, borne.get(event.id)
    if revealed and not (had or event.is_alone):
        had = borne[event.id] = replace(revealed, was_secret=True)
        if not (is_timed and had.is_timed):
            return
    elif had and event.level and not is_timed:
        return
    elif had is None or event.shortens or not is_timed:
        had = borne[event.id] = _untimed(had, was_secret=bool(revealed or (had and had.was_secret)))
    elif not had.is_timed:
        return
    if event.until and _length(1, event.until) >= _length(had.turns_off, had.until):
        had.until, had.turns_off = event.until, 1
    had.outlasts |= bool(event.minutes)
    if rounds and rounds >= (had.rounds or 0):
        had.rounds, had.place, had.since, had.counted = rounds, None, None, 0
        if encounter and encounter.turn:
            had.place, had.since, had.counted = encounter.turn, encounter.turn, encounter.round
    if encounter and is_timed:
        note_bystander(state, encounter, character)


def _untimed(had: Condition | None, *, was_secret: bool) -> Condition:
    if had is None:
        return Condition(was_secret=was_secret)
    kept = {name: getattr(had, name) for name in ("level", "source", "sustainers", "sustains")}
    return Condition(was_secret=was_secret, **kept)


def end_condition(state: State, character: Character, id: str) -> None:
    """End a condition, and every condition that it alone sustained. This is the only way that one ends."""
    ending = [(character, id)]
    while ending:
        character, id = ending.pop()
        if (ended := state.edit(character).conditions.pop(id, None)) is not None:
            for goes_with in WHEN_ENDED:
                goes_with(state, character.id, id)
            ending += _let_go(state, borne_by(character.id, id), ended)


def _let_go(state: State, sustainer: str, condition: Condition) -> list[tuple[Character, str]]:
    """Remove a sustainer from the conditions that it sustained, and return those that nothing else sustains."""
    unsustained = []
    for bearer, id in map(bearer_and_condition, condition.sustains):
        character = state.characters.get(bearer)
        if character and (each := character.conditions.get(id)) and sustainer in each.sustainers:
            if others := tuple(other for other in each.sustainers if other != sustainer):
                state.edit(character)
                each.sustainers = others
            else:
                unsustained.append((character, id))
    return unsustained


@fold(CharacterDied)
def stop_sustaining(state: State, event: AboutSomeone) -> None:
    character = state.characters[event.character]
    for id in [id for id, each in character.conditions.items() if each.sustains]:
        end_condition(state, character, id)


def end_sustained(state: State, character: Character) -> None:
    """End the conditions that a character sustains or has sustained on them, as they leave the story."""
    for id in [id for id, each in character.conditions.items() if each.sustainers or each.sustains]:
        end_condition(state, character, id)


def part_from_sources(state: State, leaving: Container[str]) -> None:
    """Stop the sustaining of conditions between those who are `leaving` and those who stay. The rest goes on."""
    parted = [
        (source, id, borne)
        for source in state.characters.values()
        for id, condition in source.conditions.items()
        for borne in condition.sustains
        if (bearer_and_condition(borne)[0] in leaving) != (source.id in leaving)
    ]
    for source, id, borne in parted:
        if sustainer := state.edit(source).conditions.get(id):
            sustainer.sustains = tuple(each for each in sustainer.sustains if each != borne)
            for bearer, unsustained in _let_go(state, borne_by(source.id, id), Condition(sustains=(borne,))):
                end_condition(state, bearer, unsustained)


def _length(turns_off: int, until: UntilWhose | None) -> tuple[int, bool]:
    return turns_off, until in ("turn_end", "source_turn_end")


@fit(ConditionsEnded)
def has_any(state: State, event: ConditionsEnded) -> bool:
    character = state.characters.get(event.character)
    return character is not None and not character.conditions.keys().isdisjoint(event.ids)


@fold(ConditionsEnded)
def lift(state: State, event: ConditionsEnded) -> None:
    for id in event.ids:
        end_condition(state, state.characters[event.character], id)


@fold(RestRanDurationsDown, TimeRanDurationsDown)
def run_down(state: State, event: DurationsRanDown) -> None:
    for character, id, condition in timed_among(state, event.characters):
        state.edit(character)
        condition.rounds = max(0, (condition.rounds or 0) - (60 * event.hours + event.minutes) * ROUNDS_A_MINUTE)
        condition.until, condition.turns_off = None, 0
        if not condition.rounds:
            end_condition(state, character, id)


def note_bystander(state: State, encounter: Encounter, character: Character) -> None:
    """Have an encounter count down the conditions of a character who is outside its order."""
    if character.id not in encounter.initiative and character.id not in encounter.bystanders:
        state.edit(encounter).bystanders.append(character.id)


def count_down(state: State, encounter: Encounter, reached: Container[str] | None) -> None:
    """Take a round off conditions that count at the slots `reached`, or with None, off all not counted this round."""
    for character, name, condition in timed_conditions(state, encounter):
        is_due = condition.counted < encounter.round and (reached is None or condition.place in reached)
        if condition.rounds and is_due:
            lose_a_round(state, character, name)
            condition.counted = encounter.round


def lose_a_round(state: State, character: Character, name: str) -> None:
    """Take a round off a condition, unless it has already ended with one that sustained it."""
    if condition := state.edit(character).conditions.get(name):
        condition.rounds = (condition.rounds or 0) - 1
        if not condition.rounds and not condition.until:
            end_condition(state, character, name)


def mark_turn(state: State, slot: str, moment: Until) -> None:
    """Count the start or the end of a slot's turn, and end the conditions that lasted until then."""
    for character, name, condition in bound_to_turns(state, slot):
        condition.turns_off = max(0, condition.turns_off - (moment == "turn_start"))
        if condition.until in (moment, f"source_{moment}") and not condition.turns_off:
            condition.until = None
            if not condition.rounds:
                end_condition(state, character, name)


def bound_to_turns(state: State, slot: str) -> list[Borne]:
    """The conditions that count a slot's turns. One counts its bearer's if its source isn't in the order."""
    if not (timed := timed_conditions(state, encounter := state.get(Encounter))):
        return []
    taker = holder_of(slot)

    def whose_turn(bearer: Character, condition: Condition) -> str | None:
        is_the_sources = condition.until not in ("turn_start", "turn_end") and condition.source in encounter.initiative
        return condition.source if is_the_sources else bearer.id

    return [(state.edit(it), id, each) for it, id, each in timed if each.until and whose_turn(it, each) == taker]


def vacate(state: State, encounter: Encounter, leaving: str) -> None:
    """Move the conditions that count down at the slot that is `leaving` to the slot that follows it."""
    following = encounter.order[encounter.order.index(leaving) + 1 :]
    for character, _, condition in timed_conditions(state, encounter):
        if condition.place == leaving:
            state.edit(character)
            condition.place = next(iter(following), None)


def timed_conditions(state: State, encounter: Encounter) -> list[Borne]:
    """The timed conditions of an encounter's characters. Each comes once: a further slot's id is no character's."""
    return timed_among(state, (*encounter.order, *encounter.bystanders))


def timed_among(state: State, ids: Iterable[str] | None) -> list[Borne]:
    """The conditions that count rounds or turns, on whichever of these characters exist, or with None on everyone."""
    bearers = state.characters.values() if ids is None else filter(None, map(state.characters.get, ids))
    afflicted = filter(_conditions_of, bearers)
    return [(each, id, it) for each in afflicted for id, it in each.conditions.items() if it.rounds or it.until]
