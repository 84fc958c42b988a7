"""Every spell of the d20 game is sound, and plays through on friend and foe."""

from collections import Counter

import pytest

from campaign.rulesets.games.actions.plans import action_named
from campaign.rulesets.games.compendium.definitions import check_entry
from campaign.rulesets.games.compendium.spells import castings
from projections.games.asks import asks_of
from projections.games.effects import effects_on
from projections.games.sheet import game_in
from tests.games.embers import fight
from tests.games.shipped.playing import odds
from tests.games.shipped.spellcasting import SPELLS, casting


def action_of(table, id, name):
    state = table.loaded.state
    return action_named(state, state.characters[id], name)[1].action


def take(table, id, name, target, **more):
    """With the result that gives a condition, if there is one, so that what follows from it is tried too."""
    action = action_of(table, id, name)
    if action.reaction:
        if action.reaction == "acting":
            table.do("act", character=id, action="skill check", value="persuasion")
        else:
            table.do("act", character="imp", action="Shocking Grasp", targets=[id], force="success")
        return table.do("react", character=id, action=name, **more)
    request = {"character": id, "action": name, "targets": [] if action.only_self else [target], **more}
    assert odds(table, **request)
    giving = [each.name for each in action.results if each.condition or each.then]
    return table.do("act", **request, force_result=giving[-1] if giving else None)


def granted(table, id):
    state = table.loaded.state
    return [name for each in effects_on(state, state.characters[id]) for name in each.changes.grants]


def follow_up(table, target):
    """Take all that was granted, and let a round go by."""
    taken = set()
    while left := [(id, name) for id in (target, "ada") for name in granted(table, id) if name not in taken]:
        taken.add(left[0][1])
        take(table, *left[0], target)
    state = table.loaded.state
    if any(
        each.changes.on
        for id in (target, "ada")
        for each in effects_on(state, state.characters[id])
        if is_the_spells(each)
    ):
        fight(table, "ada", target)
        table.do("wound", character=target, amount=1)
        for _ in range(2):
            table.do("next_turn")
        if any(asks_of(table.loaded.state, id) for id in (target, "ada")):
            table.do("answer_all")


def is_the_spells(borne):
    """What the game's own conditions set off is tried elsewhere."""
    return borne.level < 0


def test_there_are_as_many_of_each_level_as_the_reference_document_has():
    assert Counter(each.level for each in SPELLS.values()) == dict(enumerate((24, 49, 54, 42, 31, 37, 31, 20, 16, 15)))


@pytest.mark.parametrize("level", range(10))
@pytest.mark.slow
def test_each_spell_plays_and_can_be_undone(database, level):
    table = casting(database)
    table.do("create_character", id="imp", name="Imp", hp=500, hidden=False, spells=["Shocking Grasp"])
    # Following every seat's patches would take most of the time, and other tests do it.
    table.chairs.clear()
    for spell in (each for each in SPELLS.values() if each.level == level):
        check_entry(spell, game_in(table.loaded.state), f"{spell.name}.")
        table.player.do("add_to_sheet", character="ada", entries=[spell.name], kind="spell")
        before = table.state()
        tries = [(spell.name, "bo", level or None), *((name, "ogre", 9 if level else None) for name in castings(spell))]
        tries += [(name, "ogre", None) for name, it in spell.actions.items() if not (it.template or it.level)]
        tries += [(f"{spell.name} (ritual)", "bo", None)] * spell.ritual
        for name, target, at in tries:
            start = table.position
            take(table, "ada", name, target, level=at)
            follow_up(table, target)
            assert not [entry.text for entry in table.log(after=start) if "passed over" in entry.text]
            table.do("undo", after=start)
        assert table.state() | {"position": 0} == before | {"position": 0}, spell.name
        table.do("remove_from_sheet", character="ada", entry=spell.name, kind="spell")
