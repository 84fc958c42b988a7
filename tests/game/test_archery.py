import pytest

from tests.support.cast import HIT, MISS, arrow, bow, enchanted, hero, lurker, moved, stranger


@pytest.fixture
def butts(table):
    table.given(hero(qort=4, attributes={"STR": 14, "DEX": 15}), bow(), stranger("knight", hp=200, armor="plate"))
    table.given(stranger("straw", hp=200))
    return table


def shoot(seat, target="straw", yards=30, **fields):
    return seat.do("shoot", **{"character": "mira", "target": target, "yards": yards, **fields})


def test_the_game_master_reads_the_whole_working(butts):
    butts.given(arrow(grains=200), bow("fine", aim_bonus=1, thresholds={"DEX": 13, "CON": 12}))
    dice = {"attack": [5, 5], "defense": [6, 5], "damage": [4, 6], "soak": [5, 4]}
    entry = shoot(butts, "knight", bow="fine", modifiers=[8], against_modifiers=[3], dice=dice)
    assert entry.outcome == {"hit": True, "modifier": 7, "weight": "light", "dyne": 8, "damage": 6}
    assert entry.text == (
        "Mira shoots 200-grain arrow at Knight, and hits for 6. Rolled [5, 5] by hand (+2 light arrow at 30 yd, "
        "+1 aim, +1 DEX 13, +8 given, capped at +10) against [6, 5] by hand (+3 given), net +7: 17 to 11. "
        "Damage 2d6: [4, 6] by hand, against soak 2d10: [5, 4] by hand: 6 past 5, 4 stopped by 4."
    )
    assert (butts.character("knight")["hp"]["current"], butts.character("mira")["fatigue"]) == (194, 8)


def test_the_table_reads_its_own_working_and_the_result(butts):
    butts.given(arrow(grains=200))
    shoot(butts, "knight", against_modifiers=[-3], dice={**HIT, "damage": [4, 6], "soak": [5, 4]})
    seen = butts.display.log()[-1]
    assert seen.text == (
        "Mira shoots 200-grain arrow at Knight, and hits for 6. "
        "Rolled [10, 10] by hand (+2 light arrow at 30 yd) = 22. Damage 2d6: [4, 6] by hand."
    )
    assert seen.outcome["modifier"] == 2
    assert [event["label"] for event in seen.events if event["type"] == "dice_rolled"] == ["attack", "damage"]
    assert not butts.display.knows("plate")


def test_an_arrow_comes_from_someone_unseen(butts):
    butts.given(lurker(attributes={"STR": 14}), bow("horn", "gorzag"), arrow("black", "gorzag"))
    butts.do("shoot", character="gorzag", target="mira", yards=30, modifiers=[7], dice={**HIT, "damage": [2, 3]})
    seen = butts.display.log()[-1]
    assert seen.text == "Someone unseen shoots at Mira, and hits for 7. Defended with [1, 1] by hand."
    assert seen.outcome == {"hit": True, "damage": 7}
    assert not any(map(butts.display.knows, ("gorzag", "horn", "black")))


@pytest.mark.parametrize(
    ("gear", "yards", "damage", "outcome"),
    [
        ([arrow()], 30, [3, 4], {"weight": "heavy", "modifier": 0, "dyne": 10, "damage": 9}),
        ([arrow(grains=200)], 100, [1, 6], {"modifier": 0, "damage": 4}),
        ([arrow(grains=200, acts_as_grains=800)], 200, [12, 5], {"weight": "light", "dyne": 8, "damage": 9}),
        ([arrow(grains=200), bow("b", range_bonus=1)], 150, [6, 6], {"modifier": 0, "damage": 8}),
        ([arrow(grains=500), bow("b", acts_as_draw=80, str_bonus=2)], 60, [8, 8], {"dyne": 10, "damage": 16}),
    ],
)
def test_bows_and_arrows_plain_and_magic(butts, gear, yards, damage, outcome):
    butts.given(*gear)
    entry = shoot(butts, yards=yards, bow="b" if len(gear) > 1 else "bow", dice={**HIT, "damage": damage})
    assert outcome.items() <= entry.outcome.items()


@pytest.mark.parametrize(
    ("grains", "fields", "detail"),
    [(400, {}, "too heavy"), (200, {"yards": 101}, "reaches 100"), (200, {"yards": 31, "ceiling_feet": 8}, "ceiling")],
)
def test_a_shot_that_cannot_be_made_costs_nothing(butts, grains, fields, detail):
    butts.given(arrow(grains=grains))
    assert (
        detail
        in butts.is_refused("refused", "shoot", **{"character": "mira", "target": "straw", "yards": 30} | fields).detail
    )


def test_identical_arrows_need_no_naming_and_different_ones_do(butts):
    butts.given(arrow("a", grains=200, count=3), arrow("h"))
    assert (
        "more than one sort" in butts.is_refused("refused", "shoot", character="mira", target="straw", yards=5).detail
    )
    shoot(butts, grains=200, dice=MISS)
    butts.given(enchanted("a-2"))
    butts.is_refused("refused", "shoot", character="mira", target="straw", yards=5, grains=200)
    butts.is_refused("refused", "shoot", character="mira", target="straw", yards=5, arrow="a-1")
    assert [item["place"] for id, item in butts.state()["items"].items() if id != "bow"] == ["loosed", *["carried"] * 3]


def test_a_player_throws_only_their_own_dice(butts):
    butts.given(arrow(count=2))
    phone, strict = butts.invite("Ana", characters=["mira"]), butts.invite("Bo", characters=["mira"], real_dice=False)
    shot = {"character": "mira", "target": "straw", "yards": 30}
    for fields in (
        {"dice": HIT},
        {"dice": {"soak": [1]}},
        {"against_modifiers": [-5]},
        {"force": "success"},
        {"force_damage": 9},
    ):
        phone.is_refused("forbidden", "shoot", **shot, **fields)
    strict.is_refused("forbidden", "shoot", **shot, dice={"attack": [10, 10]})
    assert phone.is_refused("invalid", "shoot", **shot, dice={"attack": [11, 1]}).extra["field"] == "dice.attack"
    shoot(phone, dice={"attack": [10, 10]})
    phone.is_refused("forbidden", "undo")


def test_dice_that_turn_out_not_to_be_needed_are_ignored(butts):
    butts.given(arrow())
    assert shoot(butts, dice={**MISS, "damage": [99], "soak": [99]}).outcome["damage"] == 0


def test_a_shot_rests_on_its_arrow_being_in_the_quiver(butts):
    *_, fetched = butts.given(arrow(), moved("a1", "loosed"), moved("a1", "carried"))
    shot = shoot(butts)
    assert butts.is_refused("has_dependents", "undo", position=fetched.position).extra["dependents"] == [shot.position]


def test_collecting_arrows_after_a_fight(butts):
    butts.given(hero("bran"), arrow("a", count=3, place="loosed"), arrow("b", "bran", place="loosed"))
    butts.given(arrow("k", "knight", place="loosed"), arrow("gone", place="lost"))
    phone = butts.invite("Ana", characters=["mira"])
    assert phone.do("collect_arrows", lost=["a-3"]).outcome == {"collected": ["a-1", "a-2"]}
    assert butts.do("collect_arrows").text == "1 arrow collected for Bran."
    assert [butts.item(id)["place"] for id in ("a-3", "b", "k", "gone")] == ["lost", "carried", "loosed", "lost"]
    butts.is_refused("refused", "collect_arrows")


def test_a_description_a_value_and_a_weight_make_no_difference_to_a_shot(butts):
    butts.given(arrow(grains=200, description="Grey feathers.", weight=0.1), bow("fine", value=30))
    assert shoot(butts, bow="fine", dice=HIT).outcome["hit"]
