from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.gestures import button, dialog, fill, go_to, press, settle, slide, submit
from tests.browser.staging import add_track
from tests.support.sound import noise

UNTIL_BLOCKED = """new Promise((resolve) => {
  setInterval(() => document.querySelector("[aria-label='Sound is off']") && resolve(), 50);
})"""
WHERE_IT_RETURNS_TO = """(audio) => new Promise((resolve) => {
  audio.currentTime = 280;
  audio.addEventListener("seeked", () => audio.currentTime < 280 && resolve(audio.currentTime));
})"""


def expect_sound(page, speaker="music", playing=True):
    expect(page.locator(f"#{speaker}")).to_have_js_property("paused", not playing)


def wav(name, content):
    return {"name": name, "mimeType": "audio/wav", "buffer": content}


def test_an_uploaded_track_plays_at_every_table_with_an_effect_over_it(server, gm, sit):
    add_track(server, gm, "War horn", 60, group="effects")
    page, phone = sit(gm.link), sit(gm.invite("Ann", "player").link, PHONE)
    press(phone, "Sound")
    go_to(page, "Music")
    page.get_by_label("Add audio").set_input_files([wav("Notes.wav", b"No sound"), wav("Ambush.wav", noise(60))])
    fill(page, "Group", "battle")
    press(page, "Add")
    expect(page.get_by_role("alert")).to_contain_text("Notes.wav was left out")
    submit(page, "Add")
    press(page, "Loop Ambush")
    press(page, "Sound War horn")
    for table in (page, phone):
        expect_sound(table)
        expect_sound(table, "effect")
    assert "Ambush" not in phone.content()

    slide(phone, "Volume on this device", 0.2)
    expect(phone.locator("#music")).to_have_js_property("volume", 0.2)
    dialog(phone).get_by_label("Mute").check()
    expect_sound(phone, playing=False)
    expect_sound(page)

    press(page, "Stop")
    expect_sound(page, playing=False)
    go_to(page, "History")
    slide(page, "Position in the log", gm.log(kind="play_effect")[0].position)
    go_to(page, "Music")
    expect(page.get_by_role("heading", name="Ambush")).to_be_visible()
    expect_sound(page, playing=False)
    expect_sound(page, "effect", playing=False)


def test_a_late_table_with_a_wrong_clock_is_asked_to_tap_and_comes_in_at_the_right_track(server, gm, sit):
    tracks = [add_track(server, gm, "Sting", 0.1), add_track(server, gm, "March", 300)]
    gm.do("play_music", playlist=gm.do("save_playlist", name="Road", tracks=tracks).outcome["id"], loop=True)
    music = gm.state().state["music"]
    display = sit("about:blank")
    display.clock.set_system_time(datetime.now(UTC) + timedelta(seconds=150))
    display.goto(gm.invite("Television", "viewer").link)
    # Playwright's own ways of looking count as a tap, which would allow the sound.
    watcher = display.context.new_cdp_session(display)
    watcher.send("Runtime.evaluate", {"expression": UNTIL_BLOCKED, "awaitPromise": True})
    display.mouse.click(5, 400)
    expect_sound(display)
    expect(display.get_by_label("Sound is off")).to_have_count(0)
    speaker = display.locator("#music")
    assert speaker.get_attribute("src").endswith(music["queue"][1]["audio"])

    def elapsed():
        return (datetime.now(UTC) - datetime.fromisoformat(music["started_at"])).total_seconds()

    before, position, after = elapsed(), speaker.evaluate(WHERE_IT_RETURNS_TO), elapsed()
    assert before - 5 < position < after + 5


def test_only_what_has_not_ended_is_shown_as_playing(server, gm, sit):
    sting, horn = add_track(server, gm, "Sting", 0.01), add_track(server, gm, "War horn", 300, group="effects")
    gm.do("play_music", track=sting)
    gm.do("play_effect", track=sting)
    page = sit(gm.link)
    go_to(page, "Music")
    playing = page.locator(".turn-bar h2")
    expect(playing).to_have_text("Silence")
    expect(button(page, "Stop")).to_be_disabled()

    afterwards = gm.do("note", text="All is quiet.").position
    gm.do("play_effect", track=horn)
    expect(playing).to_have_text("War horn")
    press(page, "Stop")
    expect(playing).to_have_text("Silence")

    go_to(page, "History")
    slide(page, "Position in the log", afterwards)
    go_to(page, "Music")
    settle(page)
    expect(playing).to_have_text("Silence")
