"""A game master takes the newer edition of their game."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.gestures import button, dialog, go_to, press, submit
from tests.games.test_editions import released


@pytest.fixture
def gm(server):
    gm = server.new_campaign(rules="other")
    gm.set_game(released("percentile").encode())
    gm.do("start_session")
    gm.do("create_character", id="ada", name="Ada", hp=12, party=True, attributes={"POW": 60})
    gm.do("spend", character="ada", resource="sanity", amount=13)
    return gm


@pytest.mark.parametrize("screen", [(PHONE,), ()], ids=["phone", "laptop"])
def test_it_is_offered_on_the_table_previewed_and_taken(server, sit, gm, screen):
    page, position = sit(gm.link, *screen), gm.state().position
    press(page, "See what changes")
    expect(dialog(page)).to_contain_text("An extreme hit deals the most that it can.")
    expect(dialog(page)).to_contain_text("Their sanity goes from 47 of 60 to 47 of 99.")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    submit(page, "Update the game")
    expect(button(page, "See what changes")).to_have_count(0)
    assert [entry.kind for entry in gm.log(after=position)] == ["update_game"]
    gm.do("undo")
    expect(button(page, "See what changes")).to_be_visible()


def test_an_offer_that_is_put_off_stays_under_rules(sit, gm):
    page = sit(gm.link)
    press(page, "Leave it under Rules")
    page.reload()
    expect(button(page, "Award")).to_be_visible()
    expect(button(page, "See what changes")).to_have_count(0)
    go_to(page, "Rules")
    press(page, "See what changes")
    submit(page, "Update the game")
    assert gm.state().state["characters"]["ada"]["resources"]["sanity"] == {"current": 47, "max": 99}
