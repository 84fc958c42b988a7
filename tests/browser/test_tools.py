"""The rarer tools: each sends a command that the server takes."""

from functools import reduce

from playwright.sync_api import Locator, expect

from tests.browser.gestures import dialog, fill, go_to, pick, press, submit, type_in, within_reach
from tests.browser.staging import stage

FIELD_ROLES = ("textbox", "spinbutton", "combobox")

# A string presses a button, and a pair fills a field.
ON_THE_TABLE = {
    "strike": ["Attack with Mira", "Strike", "Modifier plus 1", "Roll"],
    "maneuver": ["Attack with Ysolde", "Maneuver", ("Target", "Gorzag (hidden)"), "Roll"],
    "move_in_order": ["More for the encounter", "Move someone in the order", ("Character", "Ysolde"), "Move in order"],
    "spend": ["More for Silver", "Spend or gain several", ("Amount", "30"), "Spend"],
    "rest": ["Rest", "Rest"],
}
ON_A_SHEET = {
    "dog_throw": ["Check", "Dog throw", ("Skill", "14"), ("Difficulty", "tough"), "Roll"],
    "add_condition": ["Condition", ("Rounds", "2"), "Prone"],
    "set_values": ["More for Mira", "Attributes and values", ("STR", "17"), "Remove CON", "Save"],
    "overrule": ["More for Mira", "Overrule current values", ("Hit points", "3"), "Save"],
    "edit_item": ["More for Dagger", "Edit", ("Name", "Misericorde"), "Save"],
    "move_item": ["More for Bodkin", "Give it to someone", ("Owner", "Ysolde"), "Give"],
    "identify_item": ["More for Tarnished ring", "Identify it"],
    "collect_arrows": ["Pick up loosed arrows"],
    "dispel": ["More for Wren", "Dispel", "Dispel"],
}
ELSEWHERE = {
    "Goals": {
        "spring_complication": ["Spring", "Spring it"],
        "settle_goal": ["More for Find the miller's daughter", "It is lost"],
    },
    "Music": {
        "edit_track": ["More for Drums at the ford", "Name, group, cue and scene", ("Cue note", ""), "Save"],
        "save_playlist": ["More for On the road", "Edit", "Add to: Tracks", ("Tracks 2", "War horn"), "Save"],
    },
    "Rules": {
        "set_house_rules": ["Change: Pain threshold", ("Pain threshold", "6"), "Save"],
        "define_spell": ["Change: Teleporting", ("Recall cost", "2"), "Save"],
    },
}


def take_step(page, step):
    """By the keyboard, which has no pointer to wait for."""
    if isinstance(step, str):
        within_reach(page).get_by_role("button", name=step, exact=True).first.press("Enter")
        return
    label, value = step
    roles = (within_reach(page).get_by_role(role, name=label, exact=True) for role in FIELD_ROLES)
    field = reduce(Locator.or_, roles)
    if field.evaluate("field => field.tagName") == "SELECT":
        pick(field, value)
    else:
        type_in(field, value)


def test_the_rarer_tools_work_from_the_keyboard(server, sit):
    gm = stage(server).gm
    page = sit(gm.link)

    def use(tools, dialogs=0):
        for kind, steps in tools.items():
            for step in steps:
                take_step(page, step)
            expect(page.locator(".rail .entry").first).to_contain_class(f"kind-{kind}")
            expect(page.locator("dialog")).to_have_count(dialogs)

    use(ON_THE_TABLE)
    take_step(page, "Mira")
    use(ON_A_SHEET, dialogs=1)
    page.keyboard.press("Escape")
    for view, tools in ELSEWHERE.items():
        go_to(page, view)
        use(tools)
    state = gm.state().state
    assert state["characters"]["mira"]["attributes"] == {"STR": 17, "DEX": 15}
    assert state["party"]["resources"]["Silver"] == {"current": 90}
    assert (state["house"]["pain_threshold"], state["house"]["spells"]["teleporting"]["recall_cost"]) == (6, 2)
    assert [len(playlist["tracks"]) for playlist in state["playlists"].values()] == [2]
    assert not any("cue" in track for track in state["tracks"].values())


def test_initiative_takes_real_dice_face_by_face(gm, sit):
    for name in ("Mira", "Brand", "Tam"):
        gm.do("create_character", id=name.lower(), name=name, hp=12, party=True)
    page = sit(gm.link)
    press(page, "Initiative")
    dialog(page).get_by_label("Real dice").check()
    fill(page, "Initiative of Brand", "3d6+1")
    fill(page, "Initiative of Tam", "2")
    for name, faces in {"Mira": [9, 4], "Brand": [6, 5, 4]}.items():
        for die, face in enumerate(faces, 1):
            fill(page, f"Faces for {name}, die {die}", face)
    submit(page, "Roll for 3")
    assert gm.state().state["encounter"]["initiative"] == {"brand": 16, "mira": 13, "tam": 2}
