"""What holds of every state that play can reach, and so must hold whatever has been undone."""

from collections import Counter, defaultdict
from random import Random
from typing import get_type_hints

from campaign import dice
from campaign.history.fitting import try_folding
from campaign.problems import Invalid
from campaign.wire.names import as_known
from events.calendar import RestTimed, TimePassed
from events.ids import bearer_and_condition
from events.marks import mark_of
from events.parties import CharactersLeft
from events.turns import ConditionBegan, EncounterEnded, EncounterStarted
from projections.calendar import Calendar, Date
from projections.conditions import timed_among
from projections.era.qort import Enchantment, Qort
from projections.evolve import by_party
from projections.fold import FOLDS
from projections.games.asks import asks_of
from projections.games.effects import effects_record
from projections.gear import held_by
from projections.records import RECORDS
from projections.state import Character, Item, State
from projections.story import Complication, Goal
from projections.views.entry import renditions_of
from projections.views.sight import CLEARANCES, Sight
from projections.views.state import show
from tests.support.table import as_json

REFERENCES = [
    (kind, name, CLEARANCES[mark.clearance].record)
    for kind in RECORDS.values()
    for name, hint in get_type_hints(kind, include_extras=True).items()
    if (mark := mark_of(hint)) and mark.clearance
]
AT_ANY_DISTANCE = (Enchantment, Qort)


def check(table):
    world = table.loaded.state
    entries = [entry for entry in table.read(lambda log: list(log.entries())) if entry.undone_by is None]
    assert replayed_without_a_flaw(entries) == world
    durations_have_run_out(each for entry in entries for each in by_party(entry.events()))
    everything_is_with_one_party(world)
    for state in world.everywhere():
        every_reference_leads_somewhere(state)
        every_sheet_adds_up(state, as_json(show(Sight(state, is_gm=True))))


def everything_is_with_one_party(world):
    assert {party for party, _ in world.contents()} <= {*world.parties}
    for kind in (Character, Item, Goal, Complication):
        assert max(Counter(id for state in world.everywhere() for id in state[kind]).values(), default=1) == 1
    assert {state.find(Date) is None for state in world.everywhere()} == {world.find(Calendar) is None}


def every_sheet_adds_up(state, shown):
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
            assert try_folding(state, entry, renditions_of(entry)) == set(), entry
    return state


def fold(state, event):
    for each in FOLDS[type(event)]:
        each(state, event)


def durations_have_run_out(events):
    world, begun = State(), defaultdict(set)
    for party, event in events:
        fold(state := world.of(party), event)
        timed = {(character.id, id) for character, id, each in timed_among(state, None) if not each.outlasts}
        match event:
            case EncounterStarted():
                begun[party] = set()
            case ConditionBegan(rounds=rounds, until=until) if rounds or until:
                begun[party].add((event.character, event.id))
            case CharactersLeft():
                begun[party] = {each for each in begun[party] if each[0] not in event.characters}
            case EncounterEnded(spares_bystanders=False):
                assert timed.isdisjoint(begun[party])
            case RestTimed() | TimePassed():
                fold(state, next(events)[1])
                assert all(each.outlasts for _, _, each in timed_among(state, None))


def every_reference_leads_somewhere(state):
    for kind, field, named in REFERENCES:
        for record in state[kind].values():
            value = getattr(record, field)
            for id in [value] if isinstance(value, str) else value or ():
                assert state.holding(named, id) if kind in AT_ANY_DISTANCE else id in state[named], record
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
