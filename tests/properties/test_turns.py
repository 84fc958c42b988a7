"""No place in the order gets a second turn in a round, and none whose holder was there and alive misses its own."""

from collections import Counter
from contextlib import suppress
from itertools import groupby
from random import Random

import pytest

from campaign.problems import Problem
from events.turns import EncounterStarted, TurnDelayed, TurnPassed, holder_of
from projections.encounter import Encounter
from projections.evolve import evolve
from projections.state import State
from tests.support.cast import hero, stranger

CAST = "abcdef"


def any_command(rng, table):
    someone, other = rng.sample(CAST, 2)
    earlier = max(len(CAST) + 3, table.position - rng.randrange(12))
    return rng.choice(
        [
            *[{"type": "next_turn"}] * 8,
            {"type": "move_in_order", "character": someone, "before": other},
            {"type": "move_in_order", "character": someone, "nth": rng.choice((1, 2))},
            {"type": "next_turn", "whole_line": True},
            {"type": "delay_turn"},
            {"type": "delay_turn", "after": other},
            {"type": "join_encounter", "character": someone, "alongside": other},
            {"type": "join_encounter", "character": someone, "initiative": "92+1d10", "turns": 2},
            {"type": "roll_initiative", "character": someone},
            {"type": "join_encounter", "character": someone, "initiative": str(rng.randrange(94, 103))},
            {"type": "leave_encounter", "character": someone},
            {"type": "declare_death", "character": someone},
            {"type": "resurrect", "character": someone},
            {"type": "undo", "position": earlier, "cascade": True},
            {"type": "redo"},
        ]
    )


def moments(log):
    """The round, whose turn has just begun, and who is there and alive, after each event that is in force."""
    state = State()
    for _, events in log.facts(0, log.head()):
        for event in events:
            was = state.get(Encounter).turn
            evolve(state, [event])
            if fight := state.find(Encounter):
                begins = isinstance(event, TurnPassed | EncounterStarted) or fight.turn != was
                present = {slot for slot in fight.order if state.is_living(holder_of(slot))}
                yield fight.round, fight.turn if begins else None, present, event


@pytest.mark.parametrize("seed", range(12))
def test_everyone_gets_exactly_one_turn_in_a_round(table, seed):
    rng = Random(seed)
    table.given(*map(hero, CAST[:2]), *(stranger(id, name="Orc") for id in CAST[2:]))
    participants = [{"character": id, "initiative": "92+1d10", "turns": 1 + (id == "c")} for id in CAST[:5]]
    table.do("start_encounter", participants=participants, share_rolls=True, players_roll=seed % 2 == 1)
    for _ in range(150):
        with suppress(Problem):
            table.send(any_command(rng, table))
        story = table.read(lambda log: list(moments(log)))
        rounds = [list(each) for _, each in groupby(story, key=lambda moment: moment[0])]
        for round in rounds:
            turns = Counter(turn for _, turn, _, _ in round if turn)
            turns -= Counter(event.slot for _, _, _, event in round if isinstance(event, TurnDelayed))
            assert max(turns.values(), default=1) == 1
            if round is not rounds[-1]:
                throughout = set.intersection(*(present for _, _, present, _ in round))
                assert set(map(holder_of, throughout - turns.keys())) <= taken_back(table)
    assert len(rounds) > 2


def taken_back(table):
    """Those who were dead or gone when their turn came, though an undo or a redo has since changed that."""
    redone = {position for entry in table.log(kind="redo") for position in entry.outcome["redone"]}
    comings_and_goings = table.log(kind="declare_death,resurrect,leave_encounter,join_encounter,roll_initiative")
    revised = (entry for entry in comings_and_goings if entry.undone or entry.position in redone)
    return {event["character"] for entry in revised for event in entry.events if "character" in event}
