"""A game master opens a shop, and a player buys and sells there."""

from playwright.sync_api import expect

from campaign.rulesets.games.files import shipped_file
from tests.browser.conftest import PHONE
from tests.browser.gestures import dialog, fill, go_to, press, submit
from tests.support.cast import hero


def test_a_shop_is_stocked_from_the_compendium_and_gives_change(server, sit):
    gm = server.new_campaign(rules="other")
    gm.do("set_game", source=shipped_file("d20"))
    gm.send(hero())
    gm.do("set_resource", character="mira", resource="gp", current=3)
    screen, phone = sit(gm.link), sit(server.invite(gm, "Ann", characters=["mira"]).link, PHONE)
    press(screen, "More for the party")
    press(screen, "Open a shop")
    fill(screen, "Name", "The Anvil")
    submit(screen, "Open a shop")
    press(screen, "From the compendium")
    fill(screen, "Find in the compendium", "quarterstaff")
    press(screen, "Quarterstaff")
    fill(screen, "Find in the compendium", "ring of protection")
    press(screen, "Ring of Protection")
    press(screen, "Add")
    expect(dialog(screen).get_by_role("alert")).to_contain_text("Give it a price.")
    fill(screen, "Price of Ring of Protection, in gp", "1037.5")
    submit(screen, "Add")
    press(phone, "Browse")
    expect(phone.get_by_role("listitem").filter(has_text="Ring of Protection")).to_contain_text("1,037 gp 5 sp")
    expect(phone.get_by_role("listitem").filter(has_text="Quarterstaff")).to_contain_text("2 sp")
    expect(phone.get_by_role("main")).to_contain_text("Mira has 3 gp. The purse has no money.")
    press(phone, "Buy Quarterstaff")
    expect(dialog(phone)).to_contain_text("Mira has 3 gp.")
    fill(phone, "How many", 2)
    submit(phone, "Buy")
    expect(dialog(phone)).to_have_count(0)
    go_to(phone, "Sheet")
    gm.do("add_item", owner="mira", name="Chalk", kind="gear", value=0.07)
    chalk, staff = (phone.get_by_role("listitem").filter(has_text=name) for name in ("Chalk", "worth 2 sp"))
    expect(chalk).to_contain_text("worth 7 cp")
    expect(chalk.get_by_role("button", name="Wear")).to_have_count(0)
    expect(staff).to_contain_text("Wear it to add to the sheet's actions: Quarterstaff")
    press(phone, "More for Quarterstaff")
    press(phone, "Sell it to The Anvil")
    submit(phone, "Sell")
    expect(screen.get_by_label("The log", exact=True)).to_contain_text("Mira sells Quarterstaff for 1 sp.")
    coins = gm.state().state["characters"]["mira"]["resources"]
    assert (coins["gp"]["current"], coins["sp"]["current"]) == (2, 7)
