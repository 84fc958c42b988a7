from playwright.sync_api import expect

from tests.browser.conftest import PHONE


def test_a_link_shows_the_party_and_the_log_live(gm, sit):
    gm.do("create_character", id="mira", name="Mira", hp=12, party=True)
    phone = sit(gm.invite("Ann", "player", ["mira"]).link, PHONE)
    expect(phone.get_by_text("12 / 12")).to_be_visible()
    gm.do("wound", character="mira", amount=5)
    expect(phone.get_by_text("7 / 12")).to_be_visible()
    expect(phone.get_by_label("Latest entries")).to_contain_text("Mira takes 5 damage.")
