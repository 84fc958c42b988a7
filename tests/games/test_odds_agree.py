"""An action's odds are the frequencies with which it is settled, over every way that its dice can fall."""

from collections import Counter
from random import Random

import pytest

from campaign.engine.command import parse_command
from campaign.engine.scene import Scene
from campaign.engine.throws import Throws
from campaign.rulesets.games.actions.dice import Cup
from campaign.rulesets.games.actions.participants import Cast
from campaign.rulesets.games.actions.resolution import Calculation, Reading
from tests.games import generating
from tests.games.shipped.playing import AT_THE_OGRE, odds, playing

MOST_THROWS = 1500


class Odometer(Random):
    """Gives each sequence of faces in turn, however many dice the earlier ones call for."""

    def __init__(self):
        super().__init__()
        self.wheels, self.at, self.chance = [], 0, 1.0

    def choice(self, faces):
        if self.at == len(self.wheels):
            self.wheels.append(list(faces))
        self.at, self.chance = self.at + 1, self.chance / len(faces)
        return self.wheels[self.at - 1][-1]

    def turn(self):
        self.at, self.chance = 0, 1.0
        while self.wheels and len(self.wheels[-1]) == 1:
            self.wheels.pop()
        return bool(self.wheels) and self.wheels[-1].pop() is not None


def frequencies(gm, request):
    """Of results and of damage, or None if there are too many throws to try."""
    scene = Scene(gm.loaded.state, gm.seat, gm.loaded.seats, dice := Odometer(), "")
    attempt, targets = parse_command({"type": "act", **request}).set_up(scene, Cast(scene), None)
    results, damage = Counter(), Counter()
    for _ in range(MOST_THROWS):
        calculation = Calculation(Cup(Throws(scene, {}), {}), lambda id: True, Reading(), is_gm=True)
        [outcome] = calculation.settle(attempt, targets).outcomes
        results[outcome.result.name] += dice.chance
        damage[outcome.damage + (outcome.sequel.outcomes[0].damage if outcome.sequel else 0)] += dice.chance
        if not dice.turn():
            return results, damage
    return None


@pytest.mark.parametrize("seed", range(3))
def test_odds_are_the_frequencies_of_every_throw(database, seed):
    gm, rng, compared = playing(database, "2d6", {"hp": 9}, {"hp": 9}), Random(seed), 0
    gm.do("add_condition", character="ada", condition="mine")
    gm.do("add_condition", character="ogre", condition="theirs")
    for _ in range(40):
        gm.do("set_game", game=(game := generating.game(rng)))
        how = rng.choice(({}, {}, {"advantage": True}, {"disadvantage": True}, {"modifiers": [-1]}))
        if settled := frequencies(gm, request := {**AT_THE_OGRE, "action": "try", **how}):
            given, compared = odds(gm, **request), compared + 1
            assert given.results == pytest.approx(dict(settled[0])), (game, how)
            assert given.distribution.distribution == pytest.approx(dict(settled[1])), (game, how)
    assert compared >= 30
