from tests.support.cast import hero, stranger


def test_a_resource_stays_between_nothing_and_its_maximum(table):
    table.given(hero(), {"type": "set_resource", "character": "mira", "resource": "Sanity", "max": 60})
    sanity = {"character": "mira", "resource": "sanity"}
    table.do("spend", **sanity, amount=15)
    assert "Only 45 Sanity" in table.is_refused("refused", "spend", **sanity, amount=46).detail
    table.do("gain", **sanity, amount=99)
    table.do("set_resource", **sanity, max=50)
    assert table.character("mira")["resources"] == {"Sanity": {"current": 50, "max": 50}}
    assert "Did you mean `Sanity`" in table.is_refused("not_found", "gain", character="mira", resource="sanit").detail
    table.do("remove_resource", **sanity)
    assert table.character("mira")["resources"] == {}


def test_any_player_uses_the_partys_purse_and_no_foes(table):
    table.given(stranger(resources={"rubies": 7}), {"type": "set_resource", "resource": "gold", "current": 10})
    phone = table.invite("Ana", characters=["miller"])
    assert phone.do("gain", resource="gold", amount=5).text == "The party gains 5 gold."
    assert phone.state()["party"]["resources"] == {"gold": {"current": 15}}
    phone.is_refused("forbidden", "spend", character="miller", resource="anything")
    assert not phone.knows("rubies")
