"""What holds of every state that play can reach, and so must hold whatever has been undone."""

from random import Random
from typing import get_type_hints

from campaign import dice
from campaign.history.fitting import try_folding
from campaign.problems import Invalid
from campaign.wire.validation import as_known
from events.calendar import RestTimed, TimePassed
from events.ids import bearer_and_condition
from events.marks import mark_of
from events.turns import ConditionBegan, EncounterEnded, EncounterStarted
from projections.conditions import timed_among
from projections.evolve import evolve
from projections.games.asks import asks_of
from projections.games.effects import effects_record
from projections.gear import held_by
from projections.records import RECORDS
from projections.state import State
from projections.views.entry import forms_of
from projections.views.sight import CLEARANCES

REFERENCES = [
    (kind, name, CLEARANCES[mark.clearance].record)
    for kind in RECORDS.values()
    for name, hint in get_type_hints(kind, include_extras=True).items()
    if (mark := mark_of(hint)) and mark.clearance
]


def check(table):
    state, shown = table.book.state, table.state()
    entries = [entry for entry in table.read(lambda log: list(log.entries())) if entry.undone_by is None]
    assert replayed_without_a_flaw(entries) == state
    durations_have_run_out(event for entry in entries for event in entry.events())
    every_reference_leads_somewhere(state)
    names = [" ".join(each.name.casefold().split()) for each in state.characters.values()]
    assert len(set(names)) == len(names), names
    for id, sheet in shown["characters"].items():
        for meter in (sheet["hp"], sheet["stamina"], *sheet["resources"].values()):
            assert meter.get("min", 0) <= meter["current"] <= meter.get("max", meter["current"]), sheet
        assert (id in shown["party"]["members"] + shown["party"]["fallen"]) == sheet["party"]
        if sheet["party"] and "game" in shown:
            has_what_the_game_gives(shown["game"], sheet, state.characters[id].resources)


def replayed_without_a_flaw(entries):
    state = State()
    for entry in entries:
        with state.journaling():
            assert try_folding(state, entry, forms_of(entry)) == set(), entry
    return state


def durations_have_run_out(events):
    state, begun = State(), set()
    for event in events:
        evolve(state, [event])
        timed = {(character.id, id) for character, id, each in timed_among(state, None) if not each.outlasts}
        match event:
            case EncounterStarted():
                begun = set()
            case ConditionBegan(rounds=rounds, until=until) if rounds or until:
                begun.add((event.character, event.id))
            case EncounterEnded():
                assert timed.isdisjoint(begun)
            case RestTimed() | TimePassed():
                evolve(state, [next(events)])
                assert all(each.outlasts for _, _, each in timed_among(state, None))


def every_reference_leads_somewhere(state):
    for kind, field, named in REFERENCES:
        for record in state[kind].values():
            value = getattr(record, field)
            assert set([value] if isinstance(value, str) else value or ()) <= state[named].keys(), record
    for kind in RECORDS.values():
        if kind.of and not kind.of.always:
            assert state[kind].keys() <= state[kind.of].keys(), kind
    for character in state.characters.values():
        for sustainer, id in (
            bearer_and_condition(it) for each in character.conditions.values() for it in each.sustainers
        ):
            assert id in state.characters[sustainer].conditions, character
        assert {ask.condition for ask in asks_of(state, character.id)} <= {None, *character.conditions}, character
        assert effects_record(state, character.id).fixed.keys() <= character.conditions.keys(), character
    for id, item in state.items.items():
        assert id in held_by(state, item.owner)


def has_what_the_game_gives(game, sheet, written):
    """Each formula is rolled as any table could roll it, from what the sheet shows."""
    formulas = {name: each.get("max") for name, each in game.get("resources", {}).items()}
    for name, formula in (formulas | {name: each["boxes"] for name, each in game.get("tracks", {}).items()}).items():
        name = as_known(name, written)
        if name in written and written[name].basis in ("own", "removed"):
            continue
        if formula is None:
            assert name in sheet["resources"]
            continue
        try:
            values = sheet["attributes"] | sheet["derived"]
            most = max(0, dice.roll(dice.parse(str(formula)), values=values, rng=Random()).total)
        except Invalid:
            continue
        assert sheet["resources"].get(name, {"max": 0})["max"] == most, (name, sheet)
