import pytest

from tests.support.cast import gear, hero, in_order, lurker, stranger


@pytest.fixture
def alley(table):
    table.given(hero(levels={"guns": "Expert"}), stranger("thug", count=4, levels={"dodge": 3}))
    return table


def burst(table, *targets, **fields):
    aimed = [
        {"character": f"thug-{n}", "dice": {"defense": faces}, **more} for n, (faces, more) in enumerate(targets, 1)
    ]
    return table.do("burst", **{"character": "mira", "rate": 10, "width_feet": 12, "targets": aimed, **fields})


def hits(entry):
    return list(entry.outcome["hits"].values())


def test_a_level_check_must_beat_a_number_or_another_die(alley):
    check = {"character": "mira", "skill": "Guns"}
    assert not alley.do("level_check", **check, beat=7, dice={"attack": [7]}).outcome["success"]
    entry = alley.do(
        "level_check", **check, against="thug-1", against_skill="dodge", dice={"attack": [7], "defense": [6]}
    )
    assert entry.text.endswith("Rolled [7] by hand (Expert d10) against [6] by hand (Trained d6).")
    assert (
        alley.display.log()[-1].text == "Mira passes a check of Guns against Thug 1. Rolled [7] by hand (Expert d10)."
    )
    assert (
        "Did you mean `guns`"
        in alley.is_refused("invalid", "level_check", character="mira", skill="gnus", beat=1).detail
    )


def test_the_older_ladder_has_the_same_dice_under_other_numbers(alley):
    alley.do("set_house_rules", ladder=5)
    assert alley.display.patched["characters"]["mira"]["levels"] == {"guns": 4}
    alley.do("set_values", character="mira", levels={"climb": 5})
    assert "Master d12" in alley.do("level_check", character="mira", skill="climb", beat=1).text
    alley.is_refused("invalid", "set_values", character="mira", levels={"climb": 6})


def test_levels_are_raised_up_to_master(alley):
    assert alley.do("raise_level", character="mira", skill="guns").text == "Mira advances in guns, to Master."
    alley.is_refused("refused", "raise_level", character="mira", skill="guns")
    alley.do("raise_level", character="mira", skill="swim")
    assert alley.character("mira")["levels"] == {"guns": 6, "swim": 4}


def test_defense_divides_the_concentration(alley):
    entry = burst(alley, *(([face], {}) for face in (4, 3, 2, 1)))
    assert (entry.outcome["concentration"], hits(entry)) == (4, [1, 1, 2, 4])
    assert not alley.display.knows("Trained")


def test_movement_exposure_and_freezing(alley):
    moving = ([5], {"moving": "toward"}), ([4], {"moving": "away"})
    assert hits(burst(alley, *moving, ([1], {"exposure": 0.5}), ([1], {"exposure": 0.1, "frozen": True}))) == [
        1,
        0,
        2,
        4,
    ]
    assert hits(burst(alley, ([1], {}), width_feet=3, height_feet=2, fraction=0.5)) == [3]
    assert hits(burst(alley, ([1], {"moving": "toward"}), width_feet=40)) == [0]


def test_each_volley_has_its_defense_and_each_hit_its_wound(table):
    table.given(hero(), stranger("thug", hp=30, stamina=20, armor="leather"))
    dice = {"defense": [4, 2], "damage": [6, 2, 5], "soak": [1, 1, 4, 4, 1, 1]}
    aimed = [{"character": "thug", "dice": dice}]
    entry = table.do("burst", character="mira", rate=10, width_feet=12, volleys=2, damage="1d6", targets=aimed)
    assert [event["amount"] for event in entry.events if event["type"] == "wounded"] == [6, 5]
    assert (hits(entry), table.character("thug")["hp"]["current"]) == ([3], 27)


def test_one_burst_a_round(alley):
    alley.given(in_order("mira"))
    burst(alley, ([6], {}))
    alley.is_refused("refused", "burst", character="mira", rate=9, width_feet=2, targets=[{"character": "thug-1"}])
    alley.do("next_turn")
    assert hits(burst(alley, ([4], {}), width_feet=2)) == [2]


def test_a_gun_too_small_for_a_burst_is_never_told_to_reload(alley):
    alley.given(gear("smg", kind="gun", rate=10, ammunition=15))
    aimed = {"character": "mira", "width_feet": 2, "targets": [{"character": "thug-1"}], "volleys": 2}
    for _ in ("full", "half empty"):
        assert alley.is_refused("refused", "burst", **aimed).detail.endswith(
            "15 rounds when it is full, and this takes 20. Fire fewer `volleys`, or for a `fraction` of the round."
        )
        alley.do("burst", **aimed, fraction=0.3)
    assert alley.is_refused("refused", "burst", **aimed, fraction=0.3).detail.endswith("takes 6. Reload it.")


def test_a_gun_runs_dry_and_is_reloaded(alley):
    alley.given(gear("smg", kind="gun", rate=10, damage="1d4", ammunition=11))
    burst(alley, ([6], {}), rate=None)
    shot = alley.do("fire", character="mira", target="thug-1", dice={"attack": [7], "defense": [6], "damage": [3]})
    assert (shot.outcome, alley.item("smg")["loaded"]) == ({"hit": True, "damage": 3}, 0)
    assert "Reload" in alley.is_refused("refused", "fire", character="mira", target="thug-1").detail
    alley.do("reload", item="smg")
    assert alley.item("smg")["loaded"] == 11


def test_a_burst_does_not_show_who_hides_in_its_path(alley):
    alley.given(lurker())
    aimed = [{"character": id, "dice": {"defense": [1]}} for id in ("thug-1", "gorzag")]
    alley.do("burst", character="mira", rate=3, width_feet=2, damage="1d4", targets=aimed)
    seen = alley.display.log()[-1]
    assert seen.outcome["hits"] == {"thug-1": 2} and not alley.display.knows("gorzag")
    assert [event["type"] for event in seen.events].count("dice_rolled") == 1


def test_a_burst_of_too_many_dice_is_refused_before_any_is_thrown(alley):
    aimed = [{"character": "thug-1"}]
    alley.is_refused("invalid", "burst", character="mira", rate=10_000, width_feet=2, damage="9d6", targets=aimed)
    alley.is_refused("invalid", "burst", character="mira", rate=10, width_feet=2, targets=aimed * 2)
