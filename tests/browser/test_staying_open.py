"""A page that stayed open reads the same as one just loaded, whatever other seats did and whenever the server was away.

For a longer run, or another story: `PLAY_SEEDS=1,2,3 PLAY_STEPS=60 pytest tests/browser/test_staying_open.py`
"""

import os
import re
import time
from contextlib import suppress
from difflib import unified_diff
from itertools import cycle, islice
from random import Random

import pytest
from playwright.sync_api import expect

from campaign.problems import Problem
from tests.browser.conftest import LAPTOP, PHONE
from tests.browser.gestures import connection
from tests.browser.staging import stage
from tests.properties.improviser import Improviser, references
from tests.support.pictures import PAINTING
from tests.support.sound import noise

SEEDS = [int(seed) for seed in os.environ.get("PLAY_SEEDS", "0").split(",")]
STEPS = int(os.environ.get("PLAY_STEPS", "7"))
GAMES = ("d20", None, "pool", "percentile", "2d6")
ATTEMPTS = 12
PATIENCE_SECONDS = 10
UNWATCHED = {"reduced_motion": "reduce", "device_scale_factor": 0.25}
TABS, MENU, DOORS = "nav.tabs button", "dialog .menu button", "main button.name, main button.page-row"
DOOR_CLASSES = r"<button class=(name|page-row)\b"

COUNT_REQUESTS = """
window.requestsUnderWay = 0;
const ask = fetch;
window.fetch = async (...request) => {
  requestsUnderWay += 1;
  try {
    const response = await ask(...request);
    await response.clone().arrayBuffer();
    return response;
  } finally {
    setTimeout(() => (requestsUnderWay -= 1));
  }
};
"""
# All that can be seen or heard, but for the announcing of news, which a page that missed it has no reason to do.
READ = """async (parts) => {
  const rest = () => new Promise((resume) => setTimeout(resume, 5));
  do await rest(); while (requestsUnderWay);
  const told = /^(class|style|d|points|src|href|title|disabled|max|aria-(label|current|pressed))$/;
  const lines = (node) => {
    if (node instanceof Text) return [node.data];
    if (node.matches("[aria-live], .toasts")) return [];
    const marks = [...node.attributes].filter(({ name, value }) => value && told.test(name));
    const entered = node.matches("input, select, textarea") ? [node.value, node.checked] : [];
    const words = [...marks.map(({ name, value }) => `${name}=${value}`).sort(), ...entered];
    return [`<${node.localName} ${words.join(" ")}>`, ...[...node.childNodes].flatMap(lines)];
  };
  // Leaving a page, as a reload does, counts as having seen a whisper.
  const title = document.title.replace(/^● A whisper · |A whisper · /, "");
  return [title, ...[...document.querySelectorAll(parts)].flatMap(lines)].join("\\n");
}"""


class Screen:
    """A seat's page that stays open, and a copy that gets the same taps and is loaded afresh for each comparison."""

    def __init__(self, sit, link, device, rng):
        self.rng = rng
        self.pages = self.open, self.fresh = [sit("about:blank", device | UNWATCHED) for _ in "ab"]
        for page in self.pages:
            page.add_init_script(COUNT_REQUESTS)
            page.goto(str(link))

    def compare(self, story):
        """The view that was left open comes first, before any tap can bring it up to date."""
        self.fresh.reload()
        for page in self.pages:
            expect(connection(page)).to_contain_text("Live")
        # A new tab opens what is being shown, which the other may have closed long ago.
        self._compare(story, "the view left open", ".page")
        for page in self.pages:
            dismiss_dialogs(page)
        views = views_of(self.fresh)
        for view in self.rng.sample(sorted(views), len(views)):
            for page in self.pages:
                visit(page, views[view])
            if re.search(DOOR_CLASSES, self._compare(story, view)):
                self._look_inside(story, view)

    def _look_inside(self, story, view):
        """One of the sheets or pages that a view lists."""
        door = self.rng.randrange(self.fresh.locator(DOORS).count())
        for page in self.pages:
            page.locator(DOORS).nth(door).press("Enter")
        self._compare(story, f"what {view} opens")
        for page in self.pages:
            dismiss_dialogs(page)

    def _compare(self, story, where, parts=".page, dialog"):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (fresh := self.fresh.evaluate(READ, parts)) != (stayed := self.open.evaluate(READ, parts)):
            if time.monotonic() > deadline:
                lines = unified_diff(stayed.split("\n"), fresh.split("\n"), "stayed open", "just loaded", lineterm="")
                pytest.fail("\n".join([*story[-20:], f"{self.open.title()}, in {where}:", *lines]), pytrace=False)
            time.sleep(0.05)
        assert "class=loading" not in fresh
        return fresh

    def wander(self):
        """With the server away, whatever a view asks for fails."""
        expect(connection(self.open)).to_contain_text("Offline")
        views = list(views_of(self.open).values())
        for taps in views:
            visit(self.open, taps)
        for taps in views[-1:]:
            visit(self.fresh, taps)


def dismiss_dialogs(page):
    while page.locator("dialog").count():
        page.keyboard.press("Escape")


def views_of(page):
    """Each view that the page offers, with the buttons that lead to it."""
    views = {name: [f"{TABS} >> nth={n}"] for n, name in enumerate(page.locator(TABS).all_inner_texts())}
    if more := views.pop("More", None):
        visit(page, more)
        views |= {name: [*more, f"{MENU} >> nth={n}"] for n, name in enumerate(page.locator(MENU).all_inner_texts())}
        dismiss_dialogs(page)
    return views


def visit(page, taps):
    for selector in taps:
        page.press(selector, "Enter")


class Others:
    """Those who play from other seats. Each type of command has its turn before any has a second."""

    def __init__(self, server, gm, rng):
        self.gm, self.rng, self.story = gm, rng, []
        self.player = server.invite(gm, "Ben", characters=["brand", "ysolde"])
        self.schemas, self.deck = gm.commands(), []
        self.audio = server.ask(gm, "POST", "/audio", content=noise(0.01)).json()["id"]
        server.ask(gm, "POST", "/pictures", content=PAINTING).raise_for_status()

    def play(self):
        for _ in range(self.rng.randint(12, 28)):
            self.deck = self.deck or self.rng.sample(sorted(self.schemas), len(self.schemas))
            # An undo makes a page ask again for all that it shows, which would cover up for the commands before it.
            if (type := self.deck.pop()) not in ("undo", "redo"):
                by_player = self.schemas[type]["x-sent-by"] == "player" and self.rng.random() < 0.4
                self._attempt(self.player if by_player else self.gm, type)

    def undo(self):
        for _ in range(self.rng.randint(1, 3)):
            self._attempt(self.gm, "undo")

    def redo(self):
        self._attempt(self.gm, "redo")

    def _attempt(self, seat, type):
        now = self.gm.state()
        seats = [each.id for each in self.gm.seats().seats]
        known = references(now.state) | {"seat": seats, "position": range(max(2, now.position - 30), now.position + 1)}
        known["party"] = list(now.state.get("parties", ()))
        for _ in range(ATTEMPTS):
            with suppress(Problem):
                self.story.append(seat.send(Improviser(self.rng, known, audio=self.audio).command(type)).text)
                return


def furnished(server, game):
    gm, player, display = stage(server)
    if game:
        source = server.request("GET", f"/api/games/{game}").content
        server.ask(gm, "POST", "/game", content=source).raise_for_status()
    gm.do("set_calendar", preset="gregorian", year=1, month=1, day=1)
    gm.do("write_page", id="letter", title="A letter", text="Come at once. %%It is a trap.%%", hidden=False)
    gm.do("write_page", id="a", title="Rain.", text="See [[A letter]].", hidden=False)
    gm.do("note", text="It came with [[A letter]].")
    gm.do("import_creatures", creatures=[{"id": id, "name": id.title(), "hp": "1d4"} for id in ("rat", "bat")])
    gm.do("prepare_encounter", id="cellar", name="Cellar", foes=[{"creature": "rat", "name": "Shadow"}])
    gm.do("create_character", id="hermit", name="Hermit", hp=4, party=True)
    server.invite(gm, "Cleo", characters=["hermit"])
    gm.do("retire", characters=["hermit"])
    gm.change_seat(player.seats().you.id, characters=["mira", "brand"])
    return gm, player, display


class Wanderers(Others):
    """In a world of several parties, play goes on in each, and someone changes sides every time."""

    def __init__(self, server, gm, rng):
        super().__init__(server, gm, rng)
        gm.do("form_party", id="north", name="North", characters=["brand", "orc"], with_session=True)
        gm.do("form_party", id="south", name="South", characters=["ysolde"])
        self.gms = [gm, *(server.client(gm.invite(id.title(), "gm", in_party=id).link) for id in ("north", "south"))]

    def play(self):
        self.gm = self.rng.choice(self.gms)
        super().play()
        self.gm = self.rng.choice(self.gms)
        self._attempt(self.gm, self.rng.choice(["join_party", "join_party", "form_party", "merge_party"]))


@pytest.mark.parametrize("company", [Others, Wanderers], ids=["one party", "several"])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_page_that_stayed_open_equals_one_just_loaded(own_server, sit, seed, company):
    rng = Random(seed)
    gm, player, display = furnished(own_server, GAMES[seed % len(GAMES)])
    others = company(own_server, gm, rng)
    gm = others.gms[1] if company is Wanderers else gm
    screens = [Screen(sit, seat.link, PHONE if seat is player else LAPTOP, rng) for seat in (gm, player, display)]

    def outage():
        own_server.kill()
        for screen in screens:
            screen.wander()
            screen.open.context.set_offline(True)
        own_server.start()
        others.play()
        others.undo()
        for screen in screens:
            screen.open.context.set_offline(False)

    def compare():
        for screen in screens:
            screen.compare(others.story)

    compare()
    steps = [others.play, others.undo, others.play, others.redo, others.play, outage, others.play]
    if company is Wanderers:
        steps = [others.play, others.undo, outage, others.redo]
    for step in islice(cycle(steps), STEPS * len(steps) // 7):
        step()
        compare()
    assert len(others.story) > 3 * STEPS
