"""An evening of the d20 demo, by taps alone, on four phones and a laptop. Real dice settle what matters."""

import re

from playwright.sync_api import expect

from campaign.rulesets.games.files import shipped_file
from tests.browser.conftest import PHONE
from tests.browser.gestures import button, choose, dialog, fill, go_to, press, settle, submit, tick
from tests.support.server import Server

WARDEN = "Shape in the water"


def aim(page, *names):
    settle(page)
    for name in names:
        dialog(page).locator(".target", has_text=name).click()


def throw(page, **handfuls):
    tick(page, "Real dice")
    for handful, faces in handfuls.items():
        for number, face in enumerate(faces, 1):
            fill(page, f"{handful.capitalize()}, die {number}", face)


def use(page, action, *targets, **handfuls):
    press(page, action)
    throw(page, **handfuls)
    aim(page, *targets)
    submit(page, "Roll")


def slots(page, level):
    return page.locator(".spell-level", has_text=f"Level {level}").get_by_role("img")


def end_the_fight(laptop, *ticks):
    press(laptop, "More for the encounter")
    press(laptop, "End the encounter")
    for each in ticks:
        dialog(laptop).get_by_role("checkbox", name=each).check()
    submit(laptop, "End it")


def test_a_party_of_level_five_plays_an_evening(tmp_path, sit):
    with Server(tmp_path, "--demo") as server:
        # The links are printed once the demo has been played, and a stop waits for that.
        server.stop()
        server.start()
        link, *links = re.findall(r"http\S+/c/\S+", server.output.read_text())[3:8]
        gm, laptop = server.client(link), sit(link)
        sela, torvin, ilse, brannoc = (sit(each, PHONE) for each in links)

        def sheet(name):
            return next(each for each in gm.state().state["characters"].values() if each["name"] == name)

        def hp(name):
            return sheet(name)["hp"]["current"]

        def told(words):
            expect(laptop.locator(".entry").first).to_contain_text(words)

        end_the_fight(laptop)
        go_to(laptop, "Bestiary")
        press(laptop, "Spring The cistern")
        told("An encounter begins")

        # Spells, one of them kept up.
        press(torvin, "Bless")
        aim(torvin, "Sela", "Torvin", "Brannoc")
        submit(torvin, "Roll")
        assert set(sheet("Torvin")["conditions"]) == {"blessed", "concentrating"}
        use(ilse, "Fireball", WARDEN, "Sluice eel 1", damage=[6, 6, 6, 6, 4, 4, 4, 4])
        assert (scorched := hp(WARDEN)) in (114 - 20, 114 - 40)
        expect(slots(ilse, 3)).to_have_accessible_name("1 of 2")

        # A hit that its maker adds to.
        use(sela, "Rapier", WARDEN, roll=[15, 1], damage=[6])
        sela.get_by_role("group", name="React").get_by_role("button", name="Sneak Attack").click()
        told("reacts with Sneak Attack")
        assert hp(WARDEN) <= scorched - 10 - 3

        # The warden's two attacks: one is turned aside, and the other breaks Torvin's concentration.
        press(laptop, f"Act with {WARDEN}")
        throw(laptop, roll=[8], damage=[6, 6])
        aim(laptop, "Ilse")
        press(laptop, "Roll")
        expect(dialog(laptop).locator(".told")).to_contain_text("hit, 16 damage")
        press(ilse, "Shield, level 1")
        told("Shield")
        throw(laptop, roll=[19], damage=[8])
        aim(laptop, "Torvin")
        submit(laptop, "Roll")
        assert (hp("Ilse"), hp("Torvin")) == (25, 36)
        press(torvin, "More for concentration for 12 damage")
        throw(torvin, roll=[1, 1])
        submit(torvin, "Roll")
        assert sheet("Torvin")["conditions"] == sheet("Brannoc")["conditions"] == {}

        # Ilse goes down, and is raised.
        press(laptop, f"Act with {WARDEN}")
        press(laptop, "Undertow")
        throw(laptop, roll=[1], damage=[8, 8, 8, 8])
        aim(laptop, "Ilse")
        submit(laptop, "Roll")
        use(ilse, "Death save", roll=[5])
        assert sheet("Ilse")["resources"]["death failures"]["current"] == 1
        use(torvin, "Healing Word", "Ilse", healing=[4])
        assert (hp("Ilse"), sheet("Ilse")["resources"]["death failures"]["current"]) == (11, 0)

        # A champion's 19 is critical, and a half-orc adds a die.
        before = hp(WARDEN)
        use(brannoc, "Longsword", WARDEN, roll=[19], damage=[8, 8, 5])
        assert before - hp(WARDEN) == 16 + 5 + 4 + 2
        end_the_fight(laptop, "loot")

        use(torvin, "Spend a hit die", healing=[5])
        assert hp("Torvin") == 36 + 5 + 3
        press(laptop, "Rest")
        choose(laptop, "Kind", "Long")
        submit(laptop, "Rest")
        expect(slots(ilse, 3)).to_have_accessible_name("2 of 2")

        # The fight's experience is enough for a level.
        press(brannoc, "Can advance")
        settle(brannoc)
        press(brannoc, "STR")
        press(brannoc, "DEX")
        submit(brannoc, "Advance")
        fighter = sheet("Brannoc")
        assert (fighter["classes"], fighter["hp"], fighter["derived"]["STR"]) == (
            {"Fighter": 6},
            {"current": 58, "max": 58},
            19,
        )
        expect(button(brannoc, "Can advance")).to_have_count(0)


def test_a_second_attack_is_offered_beside_a_smite_and_an_ask_has_a_difficulty(server, sit):
    gm = server.new_campaign(rules="other")
    gm.do("set_game", source=shipped_file("d20"))
    gm.do("create_character", id="ada", name="Ada", party=True, classes={"Paladin": 5}, equipment=["Mace"])
    gm.do("create_character", id="ogre", name="Ogre", hp=90, hidden=False)
    order = [{"character": "ada", "initiative": "20"}, {"character": "ogre", "initiative": "1"}]
    gm.do("start_encounter", participants=order)
    phone = sit(server.invite(gm, "Ana", characters=["ada"]).link, PHONE)
    expect(phone.get_by_text("Ada").first).to_be_visible()
    use(phone, "Mace", "Ogre", roll=[15], damage=[1])
    press(phone, "Divine Smite, level 1")
    expect(phone.get_by_role("group", name="Again")).to_contain_text("1 of 2")
    use(phone, "Mace again", "Ogre", roll=[2])
    expect(phone.get_by_role("group", name="Again")).to_have_count(0)

    laptop = sit(server.invite(gm, "Gus", role="gm").link)
    press(laptop, "Ask for a roll")
    fill(laptop, "Difficulty", 30)
    press(laptop, "Ask for DEX ability check")
    press(phone, "Roll DEX ability check against 30")
    expect(laptop.locator(".entry").first).to_contain_text("failure")
