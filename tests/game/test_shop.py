"""A shop, and coins that change into each other."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign.engine.money import Coin, Money
from campaign.engine.rulesets import shipped_games
from tests.support.cast import gear, hero, lurker
from tests.support.table import Table

WORTH = {"pp": Fraction(10), "gp": Fraction(1), "ep": Fraction(1, 2), "sp": Fraction(1, 10), "cp": Fraction(1, 100)}
MONEY = Money({name: Coin(worth, name not in ("pp", "ep")) for name, worth in WORTH.items()})


@given(st.dictionaries(st.sampled_from(list(WORTH)), st.integers(0, 30)), st.integers(0, 5000))
def test_a_payment_takes_just_the_price_and_no_coin_that_isnt_there(purse, coppers):
    price = Fraction(coppers, 100)
    moves = MONEY.payment(price, purse)
    assert (moves is None) == (MONEY.worth(purse) < price)
    if moves is not None:
        assert MONEY.worth(moves) == -price
        assert all(purse.get(name, 0) + by >= 0 for name, by in moves.items())


@pytest.mark.parametrize(
    ("price", "purse", "moves"),
    [
        ("15", {"pp": 3, "gp": 20}, {"gp": -15}),
        ("15", {"pp": 3, "gp": 2}, {"pp": -2, "gp": 5}),
        ("0.5", {"gp": 1, "cp": 40}, {"gp": -1, "sp": 5}),
        ("0.23", {"gp": 1, "sp": 2, "cp": 3}, {"sp": -2, "cp": -3}),
    ],
)
def test_a_payment_breaks_no_more_than_it_must(price, purse, moves):
    assert MONEY.payment(Fraction(price), purse) == moves


def coins(table, character=None):
    held = (table.character(character) if character else table.state()["party"])["resources"]
    return {name: each["current"] for name, each in held.items() if name.lower() in (*WORTH, "gold")}


@pytest.fixture
def d20(database):
    table = Table(database, "other")
    table.send(dict(shipped_games()["d20"][1].command))
    table.given(hero(), hero("bran"))
    table.do("set_resource", character="mira", resource="gp", current=20)
    table.do("open_shop", name="The Anvil")
    table.ana = table.invite("Ana", characters=["mira"])
    yield table
    assert table.replayed() == table.loaded.state


def test_gear_from_the_compendium_is_bought_with_change_and_plays(d20):
    d20.do("stock_shop", lists=["simple weapon"], wares=[{"name": "longsword", "stock": 1}])
    assert d20.ana.state()["shop"]["wares"]["Longsword"].items() >= {"price": 15, "stock": 1}.items()
    sword = d20.ana.do("buy", character="mira", ware="longsword")
    assert d20.ana.do("buy", character="mira", ware="Dart", count=3).text == "Mira buys Dart ×3 for 1 sp and 5 cp."
    assert coins(d20, "mira") == {"gp": 4, "sp": 8, "cp": 5}
    assert "none of Longsword" in d20.ana.is_refused("refused", "buy", character="mira", ware="Longsword").detail
    refusal = d20.ana.is_refused("refused", "buy", character="mira", ware="Mace")
    assert refusal.detail == "That costs 5 gp. Mira has 4 gp, 8 sp and 5 cp."
    d20.ana.do("wear", item=sword.outcome["id"])
    assert d20.ana.do("act", character="mira", action="Longsword", targets=["bran"]).kind == "act"
    assert d20.ana.do("sell", item=sword.outcome["id"]).text == "Mira sells Longsword for 7 gp and 5 sp."


def test_a_split_changes_coins_and_gold_counts_as_they_spell_it(d20):
    d20.send(hero("pip"))
    told = d20.do("award", resource="gp", amount=100, split=True).text
    assert (coins(d20, "pip"), coins(d20)) == ({"gp": 33, "sp": 3, "cp": 3}, {"cp": 1})
    assert told.startswith("100 gp is split. Mira, Bran and Pip each gain 33 gp.")
    d20.do("set_resource", resource="Gold", current=9)
    d20.do("add_loot", id="ruby", name="Ruby", kind="gear", value=5)
    d20.ana.do("sell", item="ruby")
    assert coins(d20) == {"cp": 1, "Gold": 11, "sp": 5}


def test_a_deal_rests_on_the_coins_the_ware_and_its_price(table):
    table.send(hero())
    pay = table.do("award", resource="gold", amount=10)
    table.do("open_shop", name="The Anvil")
    stocked = table.do("stock_shop", wares=[{"name": "Rope", "price": 2.5}])
    bought = table.do("buy", character="mira", ware="Rope")
    assert bought.text == "Mira buys Rope for 3 gold."
    for earlier in (pay, stocked):
        assert table.is_refused("has_dependents", "undo", position=earlier.position).extra["dependents"] == [
            bought.position
        ]
    table.do("stock_shop", wares=[{"name": "rope", "price": 4}])
    table.is_refused("refused", "buy", character="mira", ware="Rope", price=2.5)
    table.do("undo", position=bought.position)
    assert (coins(table, "mira"), table.state()["items"]) == ({"gold": 10}, {})


def test_a_shop_keeps_secrets_and_players_keep_to_their_own(table):
    table.given(hero(), hero("bran"), lurker(name="Zzyx"), gear("odd", true_name="Zzyx", value=8))
    table.given(gear("gem", name="Zzyxgem", hidden=True, value=50), gear("rope", "bran", value=2))
    ana = table.invite("Ana", characters=["mira"])
    table.do("open_shop", name="The Anvil")
    table.is_refused("refused", "stock_shop", wares=[{"item": "odd"}])
    table.do("stock_shop", wares=[{"item": "rope"}, {"name": "Air", "price": 0}])
    table.do("buy", character="gorzag", ware="Air")
    table.do("sell", item="gem")
    ana.is_refused("forbidden", "sell", item="rope")
    ana.is_refused("forbidden", "sell", item="odd", price=1000)
    ana.is_refused("forbidden", "buy", character="bran", ware="Rope")
    assert ana.do("sell", item="odd").text == "Mira sells Odd for 4 gold."
    assert not ana.knows("zzyx")


def test_an_award_of_gold_goes_on_the_pile_that_each_has(d20):
    d20.send(hero("pip"))
    d20.do("set_resource", character="pip", resource="Gold", current=1)
    assert d20.do("award", resource="gold", amount=2).text == "Mira, Bran and Pip each gain 2 gp."
    assert [coins(d20, id) for id in ("mira", "bran", "pip")] == [{"gp": 22}, {"gp": 2}, {"Gold": 3}]
    d20.do("stock_shop", wares=[{"name": "Dagger"}])
    refusal = d20.is_refused("refused", "buy", character="pip", ware="Dagger", count=3)
    assert refusal.detail == "That costs 6 gp. Pip has 3 gp."
