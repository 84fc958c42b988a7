"""Years of play: game sessions of 500 entries, in each of which six characters come and go."""

from collections.abc import Iterator
from itertools import chain, islice
from random import Random
from typing import Any

from benchmarks.workload import PARTY, Command, Workload

SESSION_ENTRIES = 500
SESSIONS_AT_MOST = 1_000_000
HEROES = [f"hero-{number}" for number in range(PARTY)]
ARCHER = HEROES[0]
# Nobody may go down, however the dice fall, or a later command would be refused.
_HIT_POINTS = 900
_SHEET = {"hp": _HIT_POINTS, "stamina": 8, "attributes": {"STR": 14, "DEX": 13}, "levels": {"dodge": 3, "guns": 3}}


def do(type: str, **fields: Any) -> Command:
    return {"type": type, **fields}


CALENDAR = do("set_calendar", preset="gregorian", year=1204, month=3, day=1)


def saga(sessions: int, seed: int) -> Iterator[Command]:
    yield from outfitting()
    yield CALENDAR
    for number in range(1, sessions + 1):
        yield from Evening(number, seed).commands()


def outfitting() -> Iterator[Command]:
    for number, id in enumerate(HEROES):
        name = ("Mira", "Brand", "Oswin", "Tamsin", "Pip", "Aldric")[number]
        yield do("create_character", id=id, name=name, party=True, qort=12, magic_user=True, **_SHEET)
        for each in range(10):
            yield do("add_item", id=f"{id}-gear-{each}", owner=id, name=f"Keepsake {each}", kind="gear")
    yield do("add_item", id="bow", owner=ARCHER, name="Yew bow", kind="bow", draw=50)
    yield do("add_item", id="gun", owner=ARCHER, name="Old rifle", kind="gun", damage="1d6", rate=10, ammunition=30)
    for grains in (200, 300, 400):
        yield do("add_item", id=f"arrow-{grains}", owner=ARCHER, name=f"{grains}-grain", kind="arrow", grains=grains)


class Evening:
    def __init__(self, number: int, seed: int) -> None:
        """No evening of one seed is dealt like any of another."""
        self._number, self._seed = number, seed * SESSIONS_AT_MOST + number
        self._random = Random(self._seed)
        self._foes = [f"foe-{number}-{each}" for each in range(5)]
        self._hireling = f"hireling-{number}"

    def commands(self) -> list[Command]:
        before = [do("start_session", title=f"Night {self._number}"), *self._arrivals()]
        after = [*self._fight(), *self._bookkeeping(), *self._slips(), *self._farewells(), do("end_session")]
        return [*before, *islice(self._talk(), SESSION_ENTRIES - len(before) - len(after)), *after]

    def _arrivals(self) -> Iterator[Command]:
        yield do("add_goal", id="goal", title=f"Cross ford {self._number}")
        yield do("create_character", id=self._hireling, name=f"Porter {self._number}", party=True, **_SHEET)
        for foe in self._foes:
            yield do("create_character", id=foe, name=f"Orc {foe[4:]}", armor="leather", gm_notes="Hungry.", **_SHEET)
            yield do("add_item", id=f"{foe}-axe", owner=foe, name="Axe", kind="weapon", damage="2d6")

    def _talk(self) -> Iterator[Command]:
        """The usual workload's rolls, wounds and notes, with a tenth of the rolls behind the screen."""
        for command in chain.from_iterable(map(Workload(self._seed).deal, [SESSION_ENTRIES] * 2)):
            if command["type"] == "roll" and self._random.random() < 0.1:
                yield command | {"secret": True}
            elif command["type"] != "move_item":
                yield command

    def _fight(self) -> Iterator[Command]:
        pick, (chief, *_) = self._random.choice, self._foes
        yield do("plan_complication", id="ambush", text="Riders on the ridge.", goal="goal")
        yield do("spring_complication", complication="ambush")
        yield from (do("reveal", character=foe) for foe in self._foes)
        yield do("start_encounter", participants=[{"character": id, "initiative": "1d6"} for id in HEROES + self._foes])
        yield do("join_encounter", character=self._hireling, initiative="1d6")
        yield do("move_in_order", character=self._hireling, before=chief)
        yield do("add_item", id="charm", owner=ARCHER, name="Charmed arrow", kind="arrow", grains=200)
        yield do("enchant", items=["charm"], spell="returning")
        yield do("shoot", character=ARCHER, target=chief, bow="bow", arrow="charm", yards=30)
        yield do("recall", items=["charm"])
        yield do("fire", character=ARCHER, target=chief, gun="gun")
        for _ in range(20):
            foe, hero = pick(self._foes), pick(HEROES)
            yield do("shoot", character=ARCHER, target=foe, bow="bow", arrow="arrow-300", yards=pick((20, 30, 60)))
            yield do("collect_arrows")
            yield do("strike", character=foe, target=hero, weapon=f"{foe}-axe")
            yield do("check", character=hero, modifiers=[2])
            yield do("next_turn")
        yield do("burst", character=ARCHER, gun="gun", width_feet=10, targets=[{"character": id} for id in self._foes])
        yield do("reload", item="gun")
        yield do("maneuver", character=HEROES[1], target=chief, move="knock_down")
        yield do("dog_throw", character=HEROES[2], skill=14, difficulty=15)
        yield do("level_check", character=HEROES[3], skill="dodge", beat=4)
        yield do("wound_several", characters=self._foes, amount=3)
        yield do("add_condition", character=HEROES[4], condition="dazed", rounds=2)
        yield do("remove_condition", character=HEROES[4], condition="dazed")
        yield do("leave_encounter", character=self._hireling)
        yield do("end_encounter")

    def _bookkeeping(self) -> Iterator[Command]:
        hero, porter = self._random.choice(HEROES), self._hireling
        yield do("dispel", item="charm")
        yield do("add_item", id="ring", owner=porter, name="Ring", kind="gear", hidden=True, true_name="Ring of Salt")
        yield do("reveal_item", item="ring")
        yield do("identify_item", item="ring")
        yield do("edit_item", item="ring", gm_notes="Cursed.")
        yield do("destroy_item", item="ring")
        yield do("move_item", item=f"{self._foes[0]}-axe", owner=porter)
        yield do("set_resource", resource="silver", current=self._number + 20)
        yield do("spend", resource="silver", amount=5)
        yield do("gain", resource="silver", amount=9)
        yield do("set_resource", resource="luck", current=1, character=porter)
        yield do("remove_resource", resource="luck", character=porter)
        yield do("grant_temp_hp", character=hero, amount=3)
        yield do("edit_character", character=porter, qort=4)
        yield do("train_qort", character=porter)
        yield do("set_values", character=porter, attributes={"CON": 11})
        yield do("raise_level", character=porter, skill="dodge")
        yield do("hide", character=self._foes[1])
        yield do("plan_complication", id="flood", text="The river rises.")
        yield do("drop_complication", complication="flood")
        yield do("settle_goal", goal="goal", status="won")
        yield do("remove_goal", goal="goal")
        yield do("schedule_event", id="fair", title="The salt fair", in_days=2)
        yield from (do("reveal_event", event="fair"), do("pass_time", days=2), do("close_event", event="fair"))
        yield do("rest", hours=8)
        yield from (do("overrule", character=id, hp=_HIT_POINTS) for id in HEROES)

    def _slips(self) -> Iterator[Command]:
        yield do("wound", character=HEROES[1], amount=2)
        yield do("undo")
        yield do("redo")
        yield do("wound", character=HEROES[1], amount=2)
        yield do("retarget", target=HEROES[2])
        yield do("check", character=HEROES[3])
        yield do("overrule_result", force="success")

    def _farewells(self) -> Iterator[Command]:
        yield do("declare_death", character=self._hireling)
        yield do("resurrect", character=self._hireling)
        for id in (*self._foes, self._hireling):
            yield do("declare_death", character=id, cause="An arrow at the ford")
        yield do("hold_funeral", characters=[self._hireling], mourners=HEROES, eulogy="He carried more than his share.")
        yield do("retire", characters=[*self._foes, self._hireling], with_gear=True)
