"""The rule set in examples/, installed as anyone's would be, with no edit to the product."""

import os
import re
import sqlite3
import subprocess
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from campaign.problems import Forbidden, HasDependents, Invalid, Refused
from campaign.rulesets.kit import (
    Event,
    Extension,
    Overrule,
    Record,
    Rest,
    RuleSet,
    event,
    extends,
    record,
    rests_on_nothing,
)
from events.catalog import catalog
from projections.records import RECORDS
from tests.support.cast import arrow, hero, stranger
from tests.support.server import CAMPAIGN, Server


@pytest.fixture
def server(tmp_path, with_stress):
    with Server(tmp_path, **with_stress) as server:
        yield server


@pytest.fixture
def gm(server):
    gm = server.new_campaign(rules="stress")
    for command in ({"type": "start_session"}, hero(), stranger()):
        gm.send(command)
    return gm


def nerves(seat, id="mira"):
    sheet = seat.state().state["characters"][id]
    return {name: sheet[name] for name in ("stress", "traumas", "haunted_by") if name in sheet}


def test_it_plays_over_http_the_socket_and_the_terminal(server, gm):
    ana = server.invite(gm, "Ana", characters=["mira"])
    phone = server.sit(ana)
    assert nerves(ana) == {"stress": 0, "traumas": 0}
    done = phone.command("1", {"type": "resist", "character": "mira", "dice": [2, 1]})
    assert done["entry"]["outcome"] == {"stress": 4}
    assert (done["entry"]["lead"], len(done["entry"]["working"])) == ("Mira resists, and takes 4 stress.", 1)
    assert server.run("do", "take_stress", "Mira", "amount=3")["text"] == "Mira takes 3 stress."
    phone.reach(rolled := ana.do("roll", character="mira", expression="@stress").position)
    assert (phone.state["characters"]["mira"]["stress"], ana.log(after=rolled - 1)[0].outcome["total"]) == (7, 7)
    printed = subprocess.check_output([*CAMPAIGN, "state"], env=server.environment, text=True)
    assert "stress 7" in printed


def test_it_has_a_setting_secrets_undo_why_and_a_recap(server, gm):
    ana = server.invite(gm, "Ana", characters=["mira"])
    gm.do("set_house_rules", breaking_point=5)
    first = gm.do("take_stress", character="mira", amount=3)
    trauma = gm.do("take_stress", character="mira", amount=2, secret_cause="Zzyx")
    gm.do("take_stress", character="miller", amount=4)
    assert (nerves(gm), nerves(ana, "miller")) == ({"stress": 0, "traumas": 1, "haunted_by": "Zzyx"}, {})
    assert "Zzyx" not in str([ana.state(), ana.log(), ana.recap()]) and "Miller takes" not in str(ana.log())
    assert "## Scars\n\n- Mira takes 2 stress, and breaks." in ana.recap()
    assert [(each.before, each.after) for each in ana.why("characters.mira.stress").changes][-2:] == [(0, 3), (3, 0)]
    with pytest.raises(HasDependents):
        gm.do("undo", position=first.position)
    assert "Mira, traumas: 1 → 0" in [each.text for each in gm.preview_undo(position=trauma.position).changes]
    gm.do("undo", position=trauma.position)
    assert nerves(gm) == {"stress": 3, "traumas": 0}


def test_a_player_resists_only_for_their_own_and_a_foe_in_secret(server, gm):
    ana = server.invite(gm, "Ana", characters=["mira"])
    with pytest.raises(Forbidden):
        ana.do("resist", character="miller")
    resisted = gm.do("resist", character="miller")
    assert resisted.working and not ana.log(after=resisted.position - 1)


def test_it_brings_a_route_of_its_own(server, gm):
    gm.do("take_stress", character="mira", amount=3)
    gm.do("take_stress", character="miller", amount=1)
    assert server.ask(gm, "GET", "/strained?least=2").json() == ["mira"]
    assert server.ask(gm, "GET", "/strained?least=many").json()["field"] == "least"
    assert server.ask(server.invite(gm, "Ana"), "GET", "/strained").status_code == 403


def test_the_manual_shows_the_example_as_it_is():
    root = Path(__file__).parents[1]
    source = "".join(file.read_text("utf-8") for file in (root / "examples/stress/campaign_stress").rglob("*.py"))
    blocks = re.findall(r"```python\n(.*?)```", (root / "docs/rule-sets.md").read_text("utf-8"), re.DOTALL)
    lines = [line for block in blocks for line in block.splitlines()]
    assert lines and [line for line in lines if line not in source.splitlines()] == []


def test_it_adds_a_field_and_a_part_to_a_common_command(gm):
    gm.do("take_stress", character="mira", amount=5)
    [rested] = gm.do("rest", hours=8, relief=3).events
    assert (rested["type"], rested["relief"], nerves(gm)["stress"]) == ("rested", 3, 2)


def test_its_records_are_in_snapshots_and_its_events_in_exports(server, gm, tmp_path):
    gm.do("set_house_rules", breaking_point=50)
    for _ in range(120):
        gm.do("take_stress", character="mira")
    server.restart()
    gm.export(tmp_path / "export.zip")
    copy = server.client(server.owner().import_campaign(tmp_path / "export.zip").link)
    assert nerves(gm) == nerves(copy) == {"stress": 20, "traumas": 2}
    with closing(sqlite3.connect(server.data / "campaigns.sqlite")) as database:
        assert database.execute("SELECT count(*) FROM snapshots").fetchone()[0] >= 2
    assert [verdict["faults"] for verdict in server.run("verify")] == [[], []]


def test_rule_sets_stay_out_of_each_others_campaigns(server, gm):
    era = server.new_campaign()
    era.send(hero())
    assert "qort" not in gm.state().state["characters"]["mira"] and nerves(era) == {}
    assert "breaking_point" not in era.state().state["house"]
    for seat, command, refusal in (
        (era, {"type": "take_stress", "character": "mira"}, Refused),
        (era, {"type": "set_house_rules", "breaking_point": 3}, Invalid),
        (gm, {"type": "check", "character": "mira"}, Refused),
        (gm, hero("bran", qort=3), Invalid),
        (gm, arrow(), Invalid),
    ):
        with pytest.raises(refusal):
            seat.send(command)


def test_a_campaign_says_which_rule_set_it_lacks_and_can_still_be_kept(server, gm, tmp_path):
    gm.do("take_stress", character="mira")
    server.stop()
    with_it, server.environment = server.environment, server.environment | {"PYTHONPATH": os.getenv("PYTHONPATH", "")}
    server.start()
    assert "needs the rule set `stress`" in server.ask(gm, "GET", "/state").json()["detail"]
    gm.export(tmp_path / "export.zip")
    server.run("backup")
    refusal = server.request("POST", "/api/imports", content=(tmp_path / "export.zip").read_bytes()).json()
    assert "needs the rule set `stress`" in refusal["detail"]
    server.owner().delete(gm.link.campaign)
    server.stop()
    server.environment = with_it
    server.start()
    assert nerves(server.client(server.owner().import_campaign(tmp_path / "export.zip").link))["stress"] == 1


def test_a_missing_piece_is_an_error_at_import():
    with pytest.raises(TypeError, match=r"Say who may see Purse\.coins"):

        @record("purses")
        class Purse(Record, kw_only=True):
            coins: int = 0

    with pytest.raises(TypeError, match="under which heading"):

        @event("paid")
        class Paid(Event):
            coins: int

    assert "purses" not in RECORDS


def test_a_hook_that_nothing_would_call_is_an_error_at_import():
    with pytest.raises(TypeError, match=r"must subclass Rest\.Hooks"):

        @extends(Rest)
        class Misplaced(Overrule.Hooks):
            pass

    with pytest.raises(TypeError, match=r"Nothing calls Idle\.check\. Subclass Rest\.Hooks"):

        @extends(Rest)
        class Idle(Extension):
            def check(self, scene, subject):
                pass


def test_an_event_must_say_what_it_rests_on():
    @event("omen_seen", recap=None)
    class OmenSeen(Event):
        pass

    declare = partial(RuleSet, name="omens", title="Omens", about="Signs.", packages=[__name__])
    try:
        with pytest.raises(TypeError, match="Say what omen_seen rests on"):
            declare()
        rests_on_nothing(OmenSeen)
        assert declare().name == "omens"
    finally:
        del catalog()["omen_seen.1"]
