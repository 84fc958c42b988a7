"""Files that go in and come out: rosters, exports, and paper."""

import json

from filelock import FileLock
from playwright.sync_api import expect

from tests.archive.test_deleting import large_campaign
from tests.browser.gestures import button, connection, dialog, pick, press, submit
from tests.faults.trial import tampering
from tests.games.heroes import beyond, fifth_edition

ROSTER = {"name": "party.csv", "mimeType": "text/csv", "buffer": b"Name,HP,Party\nMira,12,yes\nBrand,18,yes\n"}


def download(page, *steps):
    with page.expect_download() as started:
        for step in steps:
            press(page, step)
    return started.value.path()


def test_a_roster_is_previewed_then_imported_and_comes_out_as_csv(gm, sit):
    page = sit(gm.link)
    press(page, "Import a roster")
    page.get_by_label("Choose a file").set_input_files(ROSTER)
    expect(dialog(page)).to_contain_text("Mira, Brand")
    assert gm.state().state["characters"] == {}
    submit(page, "Import")
    expect(page.locator(".card h3")).to_have_text(["Mira", "Brand"])
    gm.do("roll", expression="1d20 to parley")
    assert "Brand" in download(page, "Menu", "Export the roster as CSV").read_text("utf-8")
    assert "to parley" in download(page, "Menu", "Export the rolls as CSV").read_text("utf-8")


def test_a_roster_imported_again_shows_who_is_renamed_and_who_stays_retired(gm, sit):
    gm.import_roster(b"Name,HP,Party,Roster id\nMira,12,yes,mira\nBrand,9,yes,brand\n")
    edited = gm.roster_csv().replace(b"Mira", b"Mirabel")
    gm.do("retire", characters=["brand"])
    page = sit(gm.link)
    press(page, "Menu")
    press(page, "Import a roster")
    page.get_by_label("Choose a file").set_input_files(ROSTER | {"buffer": edited})
    expect(dialog(page)).to_contain_text("Updated (1)MirabelRetired, and left out (1)Brand")
    expect(dialog(page)).to_contain_text("Mira → Mirabel")
    submit(page, "Import")
    expect(page.locator(".card h3")).to_have_text(["Mirabel"])


def test_a_roster_that_leaves_the_party_and_the_encoding_open_is_asked_about(gm, sit):
    page = sit(gm.link)
    press(page, "Import a roster")
    page.get_by_label("Choose a file").set_input_files(ROSTER | {"buffer": b"Name,HP\nMira,lots\nBrand,\n"})
    expect(dialog(page).get_by_role("alert").locator("p")).to_have_count(2)
    page.get_by_label("Choose a file").set_input_files(ROSTER | {"buffer": "NPC,HP\nŁucja,9\n".encode("cp1250")})
    pick(page.get_by_label("Encoding"), "Central European (cp1250)")
    expect(dialog(page)).to_contain_text("Łucja")
    expect(dialog(page).get_by_role("button", name="Import", exact=True)).to_be_disabled()
    press(page, "Hidden foes")
    submit(page, "Import")
    [sheet] = gm.state().state["characters"].values()
    assert (sheet["name"], sheet["hidden"]) == ("Łucja", True)


def test_the_owner_exports_archives_imports_and_opens_a_campaign(server, sit):
    server.new_campaign("Salt Marsh").do("create_character", name="Mira", hp=12, party=True)
    page = sit(server.owner_link)
    export = download(page, "More for Salt Marsh", "Export")
    press(page, "More for Salt Marsh")
    press(page, "Archive")
    expect(page.locator(".archived", has_text="Salt Marsh")).to_be_visible()
    page.get_by_label("Import").set_input_files(export)
    press(page, "Close")
    page.locator(".campaign-row:not(.archived)").get_by_role("link", name="Salt Marsh").click()
    expect(button(page, "Wound or heal Mira")).to_be_enabled()


def test_the_owner_is_asked_before_a_deletion_and_can_import_the_export_that_it_names(server, sit):
    table = sit(server.new_campaign("False Start").link)
    page = sit(server.owner_link)
    listed = page.locator(".campaign-row", has_text="False Start")
    for step in ("More for False Start", "Delete", "Close"):
        press(page, step)
    expect(connection(table)).to_have_text("Live · saved")
    for step in ("More for False Start", "Delete", "Delete"):
        press(page, step)
    export = dialog(page).locator("code").text_content()
    expect(listed).to_have_count(0)
    expect(table.get_by_role("heading", name="This link doesn't open the table")).to_be_visible()
    press(page, "Close")
    page.get_by_label("Import").set_input_files(export)
    expect(listed).to_be_visible()


def test_a_printed_sheet_holds_the_character_and_no_secret(gm, sit):
    gear = [
        {"name": "Ring", "kind": "gear", "true_name": "Doom"},
        {"name": "Cursed coin", "kind": "gear", "hidden": True},
        {"name": "Old bow", "kind": "bow", "draw": 30, "aim_bonus": 3, "true_name": "Heartseeker"},
    ]
    gm.do("create_character", name="Mira", hp=12, party=True, gm_notes="A changeling.", gear=gear)
    page = sit(gm.link)
    page.evaluate("window.print = () => {}; 0")
    for step in ("Mira", "More for Mira", "Print the sheet"):
        press(page, step)
    page.emulate_media(media="print")
    expect(page.get_by_role("article", include_hidden=True)).to_be_visible()
    printed = page.locator("body").inner_text()
    assert all(word in printed for word in ("Mira", "12 / 12", "Ring", "30 lb"))
    assert not any(word in printed for word in ("Doom", "Cursed", "changeling", "aim", "Heartseeker", "Live"))


def test_the_owner_sees_that_backups_fail(own_server, sit):
    gm, page = own_server.new_campaign(), sit(own_server.owner_link)
    (own_server.data / "backups" / "campaigns.lock").mkdir(parents=True)
    gm.do("start_session")
    gm.do("end_session")
    expect(page.get_by_role("alert")).to_contain_text("The latest automatic backup failed.")


def test_the_owner_sees_damage_as_it_is_found_and_a_deletion_as_it_goes_on(own_server, sit):
    large, hurt = large_campaign(own_server), own_server.new_campaign("The Hurt One")
    page = sit(own_server.owner_link)
    expect(page.locator(".campaign-row")).to_have_count(2)
    with tampering(own_server) as run:
        run("UPDATE entries SET at = at + 1 WHERE campaign = :id", id=hurt.link.campaign)
    assert own_server.ask(hurt, "GET", "/log").status_code == 503
    expect(page.get_by_role("alert")).to_contain_text("The Hurt One is damaged. The entry at position 1")

    # The deletion waits for this lock, so it is still going on when the page looks.
    with FileLock(own_server.data / "backups" / f"deleting-{large.link.campaign}.lock"):
        for step in ("More for The Orc Road", "Delete", "Delete"):
            press(page, step)
        expect(dialog(page)).to_contain_text("is being written")
        press(page, "Close")
        expect(page.get_by_role("progressbar", name="Finishing a deletion")).to_be_visible()
    expect(page.get_by_role("progressbar")).to_have_count(0, timeout=60_000)


def test_a_character_from_another_tool_is_previewed_imported_and_exported(server, sit):
    gm = fifth_edition(server)
    page = sit(gm.link)
    press(page, "Import a roster")
    file = {"name": "hedda.json", "mimeType": "application/json", "buffer": json.dumps(beyond()).encode()}
    page.get_by_label("Choose a file").set_input_files(file)
    expect(dialog(page)).to_contain_text("Kept as text (2)Mountain Dwarf, Salt Domain")
    submit(page, "Import")
    press(page, "Hedda")
    assert json.loads(download(page, "More for Hedda", "Export the character").read_bytes())["classes"] == {"Cleric": 3}
