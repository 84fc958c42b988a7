import asyncio
import pydoc
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from zipfile import is_zipfile

import pytest

from campaign.client import AsyncClient, AsyncOwner, Client, Owner
from campaign.problems import HasDependents, Invalid, Unauthorized, Unavailable
from campaign.rulesets.era.wire import RangeQuery
from campaign.wire.history import RetiredQuery
from tests.support.cast import hero, lurker
from tests.support.sound import noise


@pytest.mark.parametrize(("blocking", "awaited"), [(Client, AsyncClient), (Owner, AsyncOwner)])
def test_the_blocking_client_has_all_that_the_async_one_has(blocking, awaited):
    assert {name for name in dir(blocking) if name[0] != "_"} == {name for name in dir(awaited) if name[0] != "_"}


@pytest.mark.parametrize("client", [Client, AsyncClient])
def test_help_shows_a_querys_fields_its_answer_and_its_description(client):
    shown = pydoc.plain(pydoc.render_doc(client))
    assert "sessions(self, /, here: bool = False) -> list[campaign.wire.history.GameSession]" in shown
    assert "The game sessions, with their dates, titles and bounds." in shown


def test_a_query_with_no_method_of_its_own_can_be_asked(gm):
    gm.send(hero())
    gm.do("retire", characters=["mira"])
    assert [each.name for each in gm.ask(RetiredQuery()).characters] == ["Mira"]


def test_a_rule_sets_read_is_a_method_of_both_clients(gm):
    async def ask():
        async with AsyncClient(str(gm.link)) as client:
            return await client.damage_by_range(grains=500)

    answer = gm.ask(RangeQuery(grains=500))
    assert answer.yards and gm.damage_by_range(grains=500) == asyncio.run(ask()) == answer
    assert not hasattr(gm, "worst_arrow")


def test_a_refusal_is_raised_with_all_its_fields(gm):
    created, wound = gm.send(hero()), gm.do("wound", character="mira", amount=1)
    with pytest.raises(HasDependents) as refusal:
        gm.do("undo", position=created.position)
    assert refusal.value.extra["dependents"] == [wound.position]


def test_a_key_of_your_own_acts_once(gm):
    first, again = (gm.send({"type": "roll", "expression": "9d100"}, key="clé") for _ in range(2))
    assert first == again and gm.state().position == 2


def test_a_link_is_checked_and_never_printed(server, gm):
    for text in (str(gm.link).partition("#")[0], server.owner_link):
        with pytest.raises(Invalid):
            Client(text)
    assert gm.link.token not in repr(gm.link)


def test_a_command_waits_for_a_server_that_is_away(own_server):
    gm = own_server.new_campaign()
    own_server.kill()
    with pytest.raises(Unavailable, match="can't be reached"):
        own_server.client(gm.link, patience=0).state()
    returning = threading.Thread(target=own_server.start)
    returning.start()
    assert gm.do("note", text="Still here.").position == 2
    returning.join()


def test_following_misses_nothing_across_a_restart_and_ends_when_revoked(own_server):
    gm = own_server.new_campaign()
    phone = own_server.invite(gm, "Ana")
    updates = phone.follow()
    assert next(updates).entry is None
    own_server.restart()
    for command in (hero(), lurker(), {"type": "wound", "character": "mira", "amount": 5}):
        gm.send(command)
    heard = (update for update in updates if update.entry)
    assert [next(heard).position, (last := next(heard)).position] == [2, 4]
    assert last.state == phone.state().state
    gm.revoke(phone.seats().you.id)
    with pytest.raises(Unauthorized):
        next(heard)


def test_another_run_goes_on_from_a_position_and_an_epoch(gm):
    async def first_update(**resume):
        async with AsyncClient(str(gm.link)) as client:
            async for update in client.follow(**resume):
                return update
        return None

    stopped = asyncio.run(first_update())
    gm.do("note", text="While you were out.")
    assert asyncio.run(first_update(since=stopped.position, epoch=stopped.epoch)).entry.text == "While you were out."


def test_closing_in_the_middle_of_following_is_quiet(gm, caplog):
    with Client(str(gm.link)) as client:
        updates = client.follow()
        next(updates)
    assert caplog.records == []


def test_a_script_that_closes_nothing_still_ends(gm, tmp_path):
    script = """
import sys
from campaign.client import Client
seat = Client(sys.argv[1])
seat.export(sys.argv[2])
updates = seat.follow()
print(next(updates).position, Client(sys.argv[1]).state().position)
"""
    command = [sys.executable, "-c", script, str(gm.link), tmp_path / "road.zip"]
    ran = subprocess.run(command, capture_output=True, text=True, timeout=25)
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "1 1\n", "")


def test_files_wait_for_a_server_that_is_away(own_server, tmp_path):
    gm, owner = own_server.new_campaign(), own_server.owner()
    gm.export(tmp_path / "before.zip")
    (tmp_path / "drums.wav").write_bytes(noise())
    own_server.kill()
    with ThreadPoolExecutor() as threads:
        waiting = [
            threads.submit(gm.export, tmp_path / "after.zip"),
            threads.submit(gm.upload_audio, tmp_path / "drums.wav"),
            threads.submit(owner.import_campaign, tmp_path / "before.zip"),
        ]
        own_server.start()
    _, audio, _ = (each.result() for each in waiting)
    assert is_zipfile(tmp_path / "after.zip") and gm.audio(audio.id) == noise() and len(owner.campaigns()) == 2
