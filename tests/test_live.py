import pytest

from tests.support.cast import arrow, enchanted, hero, moved

pytestmark = pytest.mark.core


def test_a_wound_a_recall_and_a_funeral_arrive_at_every_table(server, gm):
    for command in (hero(qort=4), hero("aldric"), arrow(), enchanted("a1"), moved("a1", "loosed")):
        gm.send(command)
    seats = [gm, server.invite(gm, "Phone", characters=["mira"]), server.invite(gm, "Display", "viewer")]
    tables = [server.sit(seat) for seat in seats]
    first = gm.do("wound", character="aldric", amount=20).position
    seats[1].do("recall", items=["a1"])
    gm.do("declare_death", character="aldric")
    last = gm.do("hold_funeral", characters=["aldric"]).position
    for seat, table in zip(seats, tables, strict=True):
        table.reach(last)
        assert table.positions() == list(range(first, last + 1))
        assert table.state == seat.state().state
        assert table.state["party"]["fallen"] == ["aldric"]
