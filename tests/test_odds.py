import pytest

from campaign.problems import Invalid, NotFound, Refused
from tests.support.cast import arrow, bow, hero, lurker, stranger

SHOT = {"character": "mira", "target": "knight", "yards": 30, "grains": 500}


@pytest.fixture
def phone(server, gm):
    cast = hero(attributes={"STR": 18}), stranger("knight", hp=9, stamina=2, armor="full_plate"), lurker()
    for command in (
        *cast,
        bow(draw=100),
        arrow("a", grains=500, count=3),
        arrow("b", grains=600),
        arrow("c", grains=800),
    ):
        gm.send(command)
    return server.invite(gm, "Ana", characters=["mira"])


@pytest.mark.parametrize(
    ("query", "mean"),
    [
        ({"roll": "4d6kh3"}, 12.2446),
        ({"roll": "500d6"}, 1750),
        ({"damage": "2d8+1"}, 11),
        ({"damage": "2d12", "armor": "full_plate"}, 7.3652),
        ({"damage": "2d8-2", "soak": "3d6"}, 1.7399),
    ],
)
def test_odds_need_no_campaign(server, query, mean):
    odds = server.request("GET", "/api/odds", params=query).json()
    assert (odds["mean"], sum(odds["distribution"].values())) == pytest.approx((mean, 1), abs=1e-4)


@pytest.mark.parametrize(
    "query",
    [{}, {"roll": "2d"}, {"roll": "1d6", "armor": "plate"}, {"damage": "1d6", "armor": "x"}, {"roll": "1000d100kh500"}],
)
def test_a_question_that_has_no_answer_is_refused(server, query):
    assert server.request("GET", "/api/odds", params=query).json()["code"] == "invalid"


def test_the_game_master_gets_the_chance_to_hit_the_damage_and_the_drop(gm, phone):
    before, odds = gm.state(), gm.odds("shoot", **SHOT)
    assert (odds.chance, odds.on_hit.mean) == pytest.approx((0.5995, 4.2526), abs=1e-4)
    at_least_eleven = sum(chance for damage, chance in odds.distribution.distribution.items() if damage >= 11)
    assert odds.drop == pytest.approx(at_least_eleven) and gm.state() == before


def test_a_players_odds_are_the_same_whatever_the_foe_wears(gm, phone):
    odds = phone.odds("shoot", **SHOT)
    assert (odds.on_hit.mean, odds.drop) == (11, None) and "no armor" in odds.assumes
    gm.do("edit_character", character="knight", armor="leather", hp=50)
    gm.do("edit_item", item="bow", true_name="Starfall", aim_bonus=5, range_bonus=2)
    assert phone.odds("shoot", **SHOT) == odds != gm.odds("shoot", **SHOT)
    with pytest.raises(NotFound):
        phone.odds("shoot", **SHOT | {"target": "gorzag"})


def test_checks_and_rolls_have_odds_and_other_commands_do_not(phone):
    assert phone.odds("check", character="mira").chance == pytest.approx(0.4665)
    assert phone.odds("dog_throw", character="mira", skill=14, difficulty=15).chance == pytest.approx(15 / 81)
    assert phone.odds("level_check", character="mira", skill="swim", level="Trained", beat=4).chance == pytest.approx(
        1 / 3
    )
    assert phone.odds("roll", character="mira", expression="1d4+@STR").distribution.mean == 20.5
    with pytest.raises(Invalid, match="has no odds"):
        phone.odds("wound", character="mira", amount=1)
    with pytest.raises(Refused, match="too heavy"):
        phone.odds("shoot", **SHOT | {"grains": 800})


def test_the_best_arrow_depends_on_the_armor(gm, phone):
    bare = phone.best_arrow("mira", 30, target="knight")
    assert (bare.armor, [(row.arrow, row.count) for row in bare.arrows]) == ("none", [("a-1", 3), ("b", 1), ("c", 1)])
    assert "too heavy" in bare.arrows[-1].refusal
    assert gm.best_arrow("mira", 30, target="knight") == phone.best_arrow("mira", 30, armor="full plate")
    assert phone.best_arrow("mira", 200).arrows[0].arrow == "b"


def test_damage_by_range_lists_only_the_armors_that_a_seat_knows(server, gm, phone):
    gm.do("define_armor", name="wyrmscale", soak="3d12")
    charts = [server.ask(seat, "GET", "/damage-by-range", params={"arrow": "a-1"}).json() for seat in (gm, phone)]
    assert charts[0]["armors"].keys() - charts[1]["armors"].keys() == {"wyrmscale"}
    assert (charts[1]["yards"][0], charts[1]["armors"]["none"]) == (30, [11, 9, 7, 5.25, None])


def test_several_odds_are_answered_as_each_would_be_alone(server, gm, phone):
    commands = [{"type": "shoot", **SHOT}, {"type": "shoot", **SHOT, "target": "nobody"}, {"type": "juggle"}]
    commands.append({"type": "roll", "expression": "2d6"})
    for seat, lens in [(gm, {}), (phone, {}), (gm, {"as_seat": phone.seats().you.id})]:
        alone = [server.ask(seat, "POST", "/odds", params=lens, json=each).json() for each in commands]
        together = server.ask(seat, "POST", "/odds/each", params=lens, json={"commands": commands}).json()
        assert together["answers"] == [{"odds": alone[0]}, *({"problem": it} for it in alone[1:3]), {"odds": alone[3]}]
    for many, code in [(commands * 13, "invalid"), ([{"type": "roll", "expression": "d20000"}] * 50, "too_large")]:
        assert server.ask(phone, "POST", "/odds/each", json={"commands": many}).json()["code"] == code


def test_a_game_master_can_ask_for_the_odds_as_another_seat(server, gm, phone):
    gm.do("define_armor", name="wyrmscale", soak="3d12")
    for method, path, query, body in [
        ("POST", "/odds", {}, {"type": "shoot", **SHOT}),
        ("GET", "/best-arrow", {"character": "mira", "yards": 30, "target": "knight"}, None),
        ("GET", "/damage-by-range", {"arrow": "a-1"}, None),
    ]:
        own, as_player, players = (
            server.ask(seat, method, path, params=query | lens, json=body).json()
            for seat, lens in [(gm, {}), (gm, {"as_seat": phone.seats().you.id}), (phone, {})]
        )
        assert own != as_player == players
        assert (
            server.ask(phone, method, path, params=query | {"as_seat": gm.seats().you.id}, json=body).status_code == 403
        )
