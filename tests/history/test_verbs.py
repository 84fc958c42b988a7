import subprocess

import pytest

from tests.support.cast import hero
from tests.support.server import CAMPAIGN, clean_environment


@pytest.fixture
def campaign(gm):
    gm.send(hero())
    gm.do("start_session", title="The orc road")
    gm.do("wound", character="mira", amount=5)

    def run(*words):
        environment = clean_environment(CAMPAIGN_LINK=str(gm.link))
        return subprocess.run([*CAMPAIGN, *words], env=environment, capture_output=True, text=True, check=True).stdout

    return run


def test_preview_undo_and_redo(gm, campaign):
    assert "Mira, hit points: 7 → 12" in campaign("undo", "--preview")
    assert "undoes entry 4" in campaign("undo")
    assert "Mira, hit points: 12 → 7" in campaign("redo", "--preview")
    assert "redoes entry 4" in campaign("redo")
    assert gm.state().position == 6


def test_a_preview_sums_up_and_warns_of_a_death_once(gm, campaign):
    blow = gm.do("wound", character="mira", amount=7).position
    gm.do("declare_death", character="mira")
    death = gm.state().position
    assert campaign("undo", str(blow), "--preview").count("Mira would still be dead") == 1
    gm.do("write_page", title="The barrow", text="Here she lies.")
    gm.do("roll", expression="1d6")
    told = campaign("undo", "--after", str(death), "--preview")
    assert "1 page would be removed: The barrow\nBy kind: Write page ×1, Roll ×1" in told


def test_replay_shows_each_entry_with_what_it_changed(campaign):
    lines = [line.strip() for line in campaign("replay", "1").splitlines()]
    assert lines[0].startswith("3  Game session 1 begins: The orc road.")
    assert lines[-2].startswith("4  Mira takes 5 damage.")
    assert lines[-1] == "Mira, hit points: 12 → 7"


def test_replay_for_everyone_reaches_the_tables_and_leaves_the_log_alone(server, gm, campaign):
    table = server.sit(server.invite(gm, "Display", "viewer"))
    campaign("replay", "--everyone", "--pace", "0.05")
    steps = [table.wait_for("playback") for _ in range(3)]
    assert [step["state"]["characters"]["mira"]["hp"]["current"] for step in steps[:2]] == [12, 7]
    assert "entry" not in steps[2]
    assert gm.state().position == 4


def test_why_sessions_recap_and_memorial(gm, campaign):
    gm.do("declare_death", character="mira", cause="A fall")
    assert campaign("why", "Mira", "hp.current").splitlines()[-1].split()[:3] == ["4", "12", "7"]
    assert "The orc road" in campaign("sessions")
    assert "- Mira took 5 damage from 1 wound." in campaign("recap")
    assert campaign("memorial") == "Mira died in game session 1: A fall\n"
