"""A form sends what it shows: every form that a seat is offered, in every game, with no list of them to keep up."""

from functools import partial

import pytest

from tests.browser.conftest import LAPTOP, PHONE
from tests.browser.every_form import hands
from tests.browser.every_form.survey import Survey
from tests.browser.every_form.tables import set_table, set_world
from tests.browser.every_form.trial import Trial
from tests.browser.every_form.walker import Walker

# A phone's browser keeps some of the screen for itself.
DEVICES = {"player": PHONE | {"viewport": {"width": 390, "height": 664}}, "game master": LAPTOP}
FAULTY = """<div id="page"><nav></nav><main><form>
  <label>Sound <input name="sound" value="so"></label>
  <label>Lost <input></label>
  <label>Twin <input name="twin"></label> <label>Twin <input name="twin"></label>
  <label>Dead <input type="checkbox"></label>
  <label>Stuck <input type="checkbox" name="stuck" onclick="return false"></label>
  <label>Contrary <input type="checkbox" id="contrary"></label>
  <label>Far <input type="checkbox" onchange="far.hidden = false"></label>
  <button type="button">Idle</button> <button>Save</button>
  <label id="far" hidden style="position: absolute; top: 200vh">Dice <input name="dice"></label>
</form></main></div>
<script>
  document.forms[0].onsubmit = (event) => {
    event.preventDefault();
    const body = JSON.stringify({ ...Object.fromEntries(new FormData(event.target)), on: !contrary.checked });
    fetch("/save", { method: "POST", body });
  };
</script>"""

pytestmark = pytest.mark.timeout(2400)


@pytest.fixture(scope="module")
def offered(server, browser):
    """The forms of each seat, but for those that an earlier one has too."""
    tables = [set_table(server, rules, is_whole=rules == "era") for rules in ("era", "levels", "other")]
    tables.append(set_world(server))
    survey = Survey()
    with hands.chromium(browser) as take_up:
        for seat, device in DEVICES.items():
            hand = take_up(device)
            for links in tables:
                survey.walk(hand, links[seat])
    assert survey.errors == set()
    return {
        seat: [each for each in survey.found.values() if any(each.link == links[seat] for links in tables)]
        for seat in DEVICES
    }


def by_name(found, control):
    """A control is tried once in its family of forms, in whichever game and seat has it first."""
    return found.family, control["kind"], control["name"]


def by_shape(found, control):
    """What differs between browsers is how a control is built, and not what it is called."""
    return control["shape"]


def try_forms(hand, forms, key, tried):
    """Yields each form that has a control which is not yet `tried`, with its faults."""

    def is_new(found, control):
        return key(found, control) not in tried

    walker = None
    for found in forms:
        if not any(is_new(found, each) for each in found.form["controls"]):
            continue
        if not walker or walker.link != found.link:
            walker = Walker(hand, found.link)
        try:
            walker.go(found.route)
            assert walker.screen["forms"][found.place]["verb"] == found.form["verb"], "A hand finds another form."
            trial = Trial(walker, found.place, partial(is_new, found), partial(walker.go, found.route))
            yield found, trial.run()
            tried |= {key(found, each) for each in [*trial.tried, *found.form["controls"]]}
        except AssertionError as dead_end:
            yield found, {str(dead_end)}
            walker = None
        if not found.is_in_dialog:
            # A form of the page keeps what was typed.
            walker = None


@pytest.mark.parametrize("engine", ["chromium", "firefox", "webkit"])
def test_every_form_sends_what_it_shows(offered, browser, engine, tmp_path, pytestconfig):
    key = by_name if engine == "chromium" or pytestconfig.getoption("--every-control") else by_shape
    faults, tried = [], set()
    with getattr(hands, engine)(browser if engine == "chromium" else tmp_path) as take_up:
        for seat, forms in offered.items():
            trials = list(try_forms(take_up(DEVICES[seat]), forms, key, tried))
            assert trials
            for found, its_faults in trials:
                faults += (f"{seat}: {' > '.join(step.name for step in found.route)}: {each}" for each in its_faults)
    assert not faults, "\n".join(faults)


def test_the_trial_finds_each_kind_of_fault(server, browser):
    with hands.chromium(browser) as take_up:
        hand = take_up(LAPTOP)
        hand.page.route("**/faulty", lambda route: route.fulfill(body=FAULTY, content_type="text/html"))
        walker = Walker(hand, f"{server.url}/faulty")
        walker.go(())
        assert Trial(walker, 0).run() == {
            "“Lost” is not sent",
            "“Twin” is there twice",
            "“Twin” is not sent",
            "“Dead” makes no difference to what is sent",
            "“Stuck” goes back to what it was",
            "“Stuck” makes no difference to what is sent",
            "“Contrary” shows true and sends false",
            "“Far” brings up “Dice” out of sight",
            "“Idle” does nothing",
        }
