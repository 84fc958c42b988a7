"""Whatever the checker accepts can be played. `GAME_SEEDS=100-2000` makes it run longer."""

import os
from collections import Counter
from random import Random

import pytest
import tomli_w

from campaign import clock
from campaign.engine.command import parse_command
from campaign.engine.scene import Scene
from campaign.problems import Invalid, Problem
from campaign.rulesets.games.game import SetGame
from tests.games.made_up import CONDITIONS, VALUES, Maker
from tests.support.table import Table, as_json

FIRST, LAST = map(int, os.environ.get("GAME_SEEDS", "1-6").split("-"))
REFUSALS = ("invalid", "refused", "not_found", "forbidden", "has_dependents")
FAULTS = ("doesn't fit the campaign", "Write it there first")
"""Refusals that blame the sender for what the server got wrong."""


def is_accepted(source):
    try:
        SetGame(source=source).checked()
    except Invalid as refusal:
        problem = refusal
    else:
        return True
    assert problem.detail.startswith(f"Line {problem.extra['line']}: `{problem.extra['field']}`")
    return False


class Evening:
    def __init__(self, database, maker, game):
        self.gm = gm = Table(database, rules="other", seed=maker.rng.random())
        self.maker, self.game, self.done = maker, game, Counter()
        gm.do("set_game", source=tomli_w.dumps(game))
        for id in ("sela", "odo"):
            gm.do("create_character", id=id, name=id, hp=30, party=True, resources={"arrows": 9})
        for id in ("orc", "imp"):
            gm.do("create_character", id=id, name=id, hp=30, hidden=id == "imp", resources={"luck": 9, "grit": 9})
        self.anna = gm.invite("Anna", characters=["sela"])
        self.attempt(gm, "define_effect", character="orc", name="hide", effect=maker.effect(VALUES))
        if self.attempt(gm, "add_item", owner="odo", id="ring", name="Ring", kind="gear", effect=maker.effect(VALUES)):
            gm.do("wear", item="ring")
        gm.do("set_house_rules", foes_answer=maker.chance(0.3))

    def clearly(self, what, run):
        """It works, or is refused in whole sentences."""
        try:
            answer = run()
        except Problem as refusal:
            problem = refusal
        else:
            self.done[what] += 1
            return answer
        assert not any(each in problem.detail for each in FAULTS), problem.detail
        assert (problem.code in REFUSALS, problem.detail[-1] in ".?") == (True, True), problem.detail
        return None

    def attempt(self, chair, type, **fields):
        return self.clearly(type, lambda: chair.do(type, **fields))

    def odds(self, chair, type, **fields):
        loaded, command = self.gm.loaded, parse_command({"type": type, **fields})
        scene = Scene(loaded.state, chair.seat, loaded.seats, Random(0), clock.now())
        self.clearly("odds", lambda: as_json(command.question(scene)()))

    def chair_of(self, character):
        return self.anna if character == "sela" else self.gm

    def react_and_answer(self):
        gm, tried = self.gm, set()
        while untried := sorted(self.offers() - tried):
            tried.add(offer := untried[0])
            self.attempt(self.chair_of(offer[0]), "react", character=offer[0], action=offer[1], position=offer[2])
        for id, sheet in gm.patched["characters"].items():
            for _ in sheet.get("asks", ())[:2]:
                self.odds(self.chair_of(id), "answer", character=id)
                self.attempt(self.chair_of(id), "answer", character=id)
        if any(sheet.get("asks") for sheet in gm.patched["characters"].values()):
            self.attempt(gm, "answer_all")

    def offers(self):
        offers = self.gm.patched.get("reactions", {}).get("offers", {})
        return {(id, name, each["position"]) for id in offers for each in offers[id] for name in each["actions"]}

    def act(self, character, action, targets):
        maker, gm = self.maker, self.gm
        fields = {"character": character, "action": action, "value": None if action == "poke" else "DEX"}
        if "roll" in self.game["actions"][action]:
            ways = dict.fromkeys(("advantage", "disadvantage"), lambda: True)
            fields |= maker.keys(0.2, modifiers=lambda: [maker.pick(2, "1d4")], **ways)
        for chair in dict.fromkeys((gm, self.chair_of(character))) if len(targets) < 2 else ():
            self.odds(chair, "act", targets=targets, **fields)
        if entry := self.attempt(self.chair_of(character), "act", targets=targets, **fields):
            if maker.chance(0.1):
                self.attempt(gm, "overrule_result", position=entry.position, force="success")
            self.react_and_answer()
            if maker.chance(0.3):
                self.undo_and_redo()
        for id, sheet in gm.patched["characters"].items():
            if sheet["hp"]["current"] <= 0 and maker.chance(0.7):
                gm.do("heal", character=id, amount=30)

    def undo_and_redo(self):
        before = self.gm.patched["characters"]
        if self.attempt(self.gm, "undo") and self.attempt(self.gm, "redo"):
            assert self.gm.patched["characters"] == before

    def bear(self, condition):
        gm = self.gm
        for id in ("sela", "orc"):
            self.attempt(gm, "add_condition", character=id, condition=condition, secret=self.maker.chance(0.2))
            gm.do("wound", character=id, amount=self.maker.pick(1, 3, 30), damage_type="fire")
            gm.do("heal", character=id, amount=30)
        for _ in range(3):
            gm.do("next_turn")
        self.react_and_answer()
        self.undo_and_redo()

    def play(self):
        gm, pick = self.gm, self.maker.pick
        gm.do("start_encounter", participants=[{"character": id} for id in ("sela", "orc", "odo")])
        steps = [(self.bear, each) for each in CONDITIONS[:3]]
        for name in (name for name, action in self.game["actions"].items() if "reaction" not in action):
            for who, one, several in (("sela", "orc", ["odo", "orc"]), ("orc", "sela", ["sela", "imp", "odo"])):
                steps += [(self.act, who, name, targets) for targets in ([one], several, pick([], [who]))]
            steps.append((lambda name: self.attempt(gm, "ask", characters=["sela", "orc"], action=name), name))
        self.maker.rng.shuffle(steps)
        for step, *args in steps:
            step(*args)
        gm.do("end_encounter")
        gm.do("rest", kind="night")
        self.react_and_answer()
        assert gm.replayed() == gm.loaded.state
        gm.workers.close()


def test_many_are_refused_clearly_and_many_accepted():
    verdicts = Counter(is_accepted(tomli_w.dumps(Maker(seed).game())) for seed in range(100))
    assert min(verdicts[True], verdicts[False]) > 20


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_a_game_that_is_accepted_plays(database, seed):
    maker = Maker(seed)
    while not is_accepted(tomli_w.dumps(game := maker.game())):
        pass
    (evening := Evening(database, maker, game)).play()
    assert evening.done["act"]
