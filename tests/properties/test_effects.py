"""Dense play with effects, reactions and asks: every undo is exact, and a foe's secrets make no difference."""

import json
import re
import shutil
from collections import Counter
from random import Random

import pytest

from campaign import clock
from campaign.engine.command import parse_command
from campaign.history.tries import earlier_tries, later_tries
from campaign.problems import Problem
from events.store.backends import open_database
from projections.views.sight import Sight
from projections.views.state import show
from tests.games.embers import EMBERS, embers, fight, scene_of
from tests.properties import reachable
from tests.support.cast import in_order
from tests.support.table import as_json

CAST = ("sela", "odo", "orc")
ACTIONS = ("sword", "sword", "sling", "blast", "hold", "torch", "darts", "bless", "swoop")
REACTIONS = ("parry", "brace", "shield", "smite", "luck")
NOTHING = {"type": "note", "text": "Nothing.", "secret": True}


def any_play(rng, table):
    someone, targets = rng.choice(CAST), rng.sample(CAST, rng.choice((1, 1, 2)))
    offered = table.state().get("reactions", {}).get("offers", {})
    reactions = [
        {"type": "react", "character": id, "action": action, "position": offer["position"]}
        for id, offers in offered.items()
        for offer in offers
        for action in offer["actions"]
    ]
    condition = {"character": someone, "condition": rng.choice(list(EMBERS["conditions"]))}
    return rng.choice(
        [
            *4 * [{"type": "act", "character": someone, "action": rng.choice(ACTIONS), "targets": targets}],
            *5 * rng.sample(reactions, min(1, len(reactions))),
            {"type": "react", "character": someone, "action": rng.choice(REACTIONS)},
            {"type": "add_condition", **condition, **rng.choice(({}, {"rounds": 1}, {"minutes": 1}))},
            *2 * [{"type": "remove_condition", **condition}],
            {"type": "ask", "characters": targets, "action": "blast"},
            {"type": "answer", "character": someone},
            {"type": "answer_all"},
            {"type": "heal", "character": someone, "amount": 20},
            {"type": "gain", "character": someone, "resource": "grit", "amount": 2},
            {"type": "wound", "character": someone, "amount": 3},
            {"type": "next_turn"},
        ]
    )


def any_move(rng, table):
    movers, parties = rng.sample(CAST, rng.choice((1, 2, 3))), table.loaded.state.parties
    return rng.choice(
        [
            *3 * [{"type": "join_party", "characters": movers, "to": "main"}],
            {"type": "form_party", "name": f"Party {table.position}", "characters": movers},
            {"type": "merge_party", "party": rng.choice(parties), "into": rng.choice(parties), "wrap_up": True},
            in_order(*movers),
            {"type": "pass_time", "hours": 1},
        ]
    )


def any_revision(rng, table, start):
    position = rng.randint(max(start + 1, table.position - 8), max(start + 1, table.position))
    return rng.choice(
        [
            *2 * [{"type": "undo", "position": position, "cascade": True}],
            {"type": "undo", "after": position},
            {"type": "redo"},
            {"type": "redo", "position": position},
            {"type": "retarget", "position": position, "target": rng.choice(CAST), "cascade": True},
            {"type": "overrule_result", "position": position, "force": "success"},
        ]
    )


def attempt(chair, command):
    try:
        return chair.send(command)
    except Problem as problem:
        assert problem.code != "unavailable", problem.__cause__
        return None


def no_try_stands_beside_another(log):
    for entry in log.entries():
        if entry.undone_by is None:
            for earlier in earlier_tries(log, entry):
                assert [earlier, *later_tries(log, earlier)][-1].position == entry.position


def everywhere(table):
    return {state.party: as_json(show(Sight(state, is_gm=True))) for state in table.loaded.state.everywhere()}


@pytest.mark.parametrize("seed", range(9))
def test_every_undo_is_exact(database, seed):
    """From seed 6 on, the party keeps splitting and coming together."""
    rng, table, played = Random(seed), embers(database, seed), Counter()
    table.do("set_house_rules", foes_answer=seed % 2 == 1)
    table.do("set_calendar", preset="gregorian", year=1, month=1, day=1)
    start = fight(table, *CAST).position
    for step in range(400):
        if step >= 150 and played["react"] > 5:
            break
        before = everywhere(table)
        is_revision = rng.random() < 0.25
        play = any_move if seed >= 6 and rng.random() < 0.15 else any_play
        if not (entry := attempt(table, any_revision(rng, table, start) if is_revision else play(rng, table))):
            continue
        played[entry.kind] += 1
        after = everywhere(table)
        if entry.kind == "undo" and rng.random() < 0.5:
            table.do("redo", position=entry.position)
            assert everywhere(table) == before
        elif not is_revision and rng.random() < 0.2:
            undo = table.do("undo", position=entry.position)
            assert everywhere(table) == before
            table.do("redo", position=undo.position)
            assert everywhere(table) == after
        if is_revision:
            table.read(no_try_stands_beside_another)
            reachable.check(table)
    assert played["react"] > 5 and played["undo"] > 3 and bool(played["form_party"]) == (seed >= 6), played


@pytest.mark.parametrize("seed", range(2))
def test_whatever_is_offered_goes_through(database, seed):
    rng, table, taken = Random(seed), embers(database, seed), 0
    player = table.invite("Both", characters=["sela", "odo"])
    for _ in range(40):
        for id in CAST:
            attempt(table, {"type": "heal", "character": id, "amount": 30})
            if id == "orc":
                table.do("set_resource", character=id, resource="grit", current=2)
            else:
                attempt(table, {"type": "gain", "character": id, "resource": "grit", "amount": 1})
            attempt(table, {"type": "add_condition", "character": id, "condition": "focused"})
        for command in (any_play(rng, table), any_play(rng, table), {"type": "answer", "character": rng.choice(CAST)}):
            attempt(table, command)
        if offered := list(table.state().get("reactions", {}).get("offers", {}).items()):
            id, offers = rng.choice(offered)
            offer, chair = rng.choice(offers), table if id == "orc" else player
            chair.do("react", character=id, action=rng.choice(offer["actions"]), position=offer["position"])
            taken += 1
    assert taken > 5
    reachable.check(table)


SECRETS = (
    {"rolls": [{"add": "1d4", "advantage": True, "damage": {"fire": "1d6"}}]},
    {"against": [{"disadvantage": True}, {"add": "-1d6"}, {"damage": {"cold": "1d4+@AC"}}]},
    {"against": [{"result": "miss"}], "rolls": [{"result": "saved"}]},
    {"against": [{"turns": {"critical": "hit", "hit": "critical"}}], "resistance": {"all": "@missing"}},
    {"add": {"AC": 7, "DEX": 3}, "includes": ["prone", "raging"], "immune": ["gloomy"]},
    {"on": {"damaged": "check", "turn_start": "keep focus", "turn_end": "missing"}},
    {"on": {"damaged": "keep focus"}, "rolls": [{"total": 3}]},
)


def as_a_player_knows_it(table, asked):
    known = [table.anna.heard, asked, table.anna.log(), table.anna.patched]
    return json.loads(re.sub(f"{table.anna.id}|{table.loaded.listing.epoch}", "", json.dumps(as_json(known))))


@pytest.mark.parametrize("secret", range(len(SECRETS)))
def test_with_the_same_results_a_foes_secret_effects_look_like_none(migrated_file, tmp_path, monkeypatch, secret):
    """The game master names each result and its damage, and the table's dice are given, so only a leak can differ."""
    monkeypatch.setattr(clock, "now", lambda: "2030-01-01T20:00:00.000Z")
    known = []
    for has_it in (False, True):
        database = open_database(shutil.copy(migrated_file, tmp_path / f"{has_it}.sqlite"))
        table, rng, asked = embers(database), Random(secret), []
        effect = {"type": "define_effect", "character": "orc", "name": "zzyx", "effect": SECRETS[secret]}
        hex = {"type": "add_condition", "character": "orc", "condition": "zzyx", "secret": True}
        table.given(
            *([effect | {"kind": "condition"}, hex] if secret % 2 else [effect, NOTHING]) if has_it else 2 * [NOTHING]
        )
        fight(table, *CAST)
        for _ in range(25):
            actor, target = rng.choice((("sela", "orc"), ("sela", "orc"), ("orc", "odo")))
            action = rng.choice(("sword", "sling", "blast") if actor == "sela" else ("sword", "sling"))
            command = {"type": "act", "character": actor, "action": action, "targets": [target]}
            if actor == "sela":
                asked.append(parse_command(command).question(scene_of(table.anna))())
                for dice in ({"roll": [21]}, {"roll": [5, 5, 5]}, {"damage": [1, 2, 3]}):
                    table.rng.seed(rng.random())
                    assert not attempt(table.anna, command | {"dice": dice})
            result = rng.choice(("saved", "failed") if action == "blast" else ("hit", "miss"))
            dice = {"roll": [rng.randint(2, 19)], "damage": [rng.randint(1, 6)]}
            table.send(command | {"force_result": result, "force_damage": 1, "dice": dice})
            table.do("next_turn")
        known.append(as_a_player_knows_it(table, asked))
        database.close()
    for plain, scheming in zip(*known, strict=True):
        for one, other in zip(plain, scheming, strict=True):
            assert one == other
