"""Advantage never lowers the chance of whoever rolls, and disadvantage never raises it."""

from random import Random

import pytest
from msgspec.structs import replace

from campaign.engine.scene import Scene
from campaign.rulesets.games.actions.attempt import Attempt
from campaign.rulesets.games.actions.matchup import Matchup
from campaign.rulesets.games.actions.odds import Unknown, odds_of
from campaign.rulesets.games.actions.participants import Cast, follow_ups_of
from campaign.rulesets.games.actions.plans import planner
from campaign.rulesets.games.files import read_game, shipped, shipped_file
from tests.games import generating
from tests.games.shipped.playing import AT_THE_OGRE, odds, playing

LEFT_OUT = 1e-6
"""Of exploding dice."""
EDGES = ({"disadvantage": True}, {}, {"advantage": True})
BASES = (
    {"roll": "2d6", "with_advantage": "3d6kh2", "with_disadvantage": "3d6kl2", "total": ">=7"},
    {"roll": "2d6", "with_advantage": "3d6kl2", "with_disadvantage": "3d6kh2", "total": "<=7"},
    {"roll": "1d20", "total": ">=11"},
)
WINDOWS = (
    [{"name": "just so", "total": ">=10", "when": "@total<=12"}],
    [{"name": "too far", "total": ">=6", "success": False}, {"name": "near", "total": ">=3"}, {"name": "short"}],
    [{"name": "exact", "total": "=4"}],
    [{"name": "under", "total": "<=5"}],
    [{"name": "over", "total": ">=9"}],
    [{"name": "no ones", "shows": {"1": "=0"}}],
)


@pytest.mark.parametrize("name", shipped())
@pytest.mark.slow
def test_in_every_action_of_a_shipped_game(database, name):
    gm, moved = playing(database, name, {"hp": 4}, {"hp": 4}), 0
    for each, attempt, target in every_roll(gm, name):
        for modifier in (-2, 0, 2):
            worse, plain, better = (
                odds_of(Matchup(replace(attempt, modifier=modifier, **edge), target), None, Unknown(), []).chance
                for edge in EDGES
            )
            moved += require_in_order(worse, plain, better, attempt.plan.is_rolled_by_target, (each, modifier))
    assert moved


def every_roll(gm, name):
    """Templates and reactions too, so with a number for whatever an effect or an earlier action would hand them."""
    scene, game = Scene(gm.loaded.state, gm.seat, gm.loaded.seats, Random(), ""), read_game(shipped_file(name))
    actor, target = (Cast(scene)[id] for id in ("ada", "ogre"))
    for each, action in game.actions.items():
        plan = planner(game)(action)
        if plan.action.roll and plan.action.results:
            later = follow_ups_of(scene.state, actor.character, plan)
            names = plan.names.union(*(it.names for _, it in later.values())) - plan.facts
            given = {it: 4 for it in names if it not in actor.values and not it.startswith(("target.", "actor."))}
            yield each, Attempt(each, plan, actor, given, follow_ups=later), target


def require_in_order(worse, plain, better, is_the_targets, about):
    """Return whether it made a difference. A chance is that of whoever acts."""
    if is_the_targets:
        worse, better = better, worse
    assert worse - LEFT_OUT <= plain <= better + LEFT_OUT, about
    return worse < better


def tried(gm, game):
    gm.do("set_game", game=game)
    chances = (odds(gm, **AT_THE_OGRE, action="try", **edge).chance for edge in EDGES)
    return require_in_order(*chances, game["actions"]["try"].get("rolled_by") == "target", game)


def test_in_generated_actions_under_generated_effects(database):
    gm, rng = playing(database, "2d6", {"hp": 9}, {"hp": 9}), Random(0)
    gm.do("add_condition", character="ada", condition="mine")
    gm.do("add_condition", character="ogre", condition="theirs")
    assert sum(tried(gm, generating.game(rng)) for _ in range(120)) > 40


@pytest.mark.parametrize("base", BASES)
def test_in_an_action_that_is_like_another_but_for_its_roll_or_its_results(database, base):
    gm = playing(database, "2d6", {"hp": 9}, {"hp": 9})
    usual = {key: it for key, it in base.items() if key != "total"} | {
        "results": [{"name": "yes", "total": base["total"]}]
    }
    for own in ({}, {"roll": "3d6"}, {"roll": "1d12"}, {"roll": "1d6!"}, {"roll": "4d6>=3"}, {"rolled_by": "target"}):
        for results in ([], *WINDOWS):
            tried(gm, {"name": "Alike", "actions": {"base": usual, "try": {"like": "base", "results": results, **own}}})
