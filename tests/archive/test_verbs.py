import json

import pytest

from campaign.archive.jobs import unwatched
from campaign.archive.rebuild import rebuild
from campaign.archive.restore.backup_file import check_database
from campaign.history.replay import pack, state_at
from campaign.problems import Refused
from events.store import campaigns
from tests.support.sound import noise


def faults(home):
    return " ".join(fault for verdict in check_database(home.settings, None, unwatched) for fault in verdict.faults)


@pytest.fixture
def long_table(home):
    table = home.table()
    table.given({"type": "wound", "character": "mira", "amount": 1}, {"type": "undo"})
    table.given(*[{"type": "note", "text": "On we go."}] * 100)
    return table


def test_verify_finds_all_that_the_log_disagrees_with_and_rebuild_mends_it(home, long_table):
    expected, epoch = home.contents(), long_table.loaded.listing.epoch
    assert faults(home) == ""
    assert not rebuild(home.database, long_table.workers, long_table.campaign).changed
    assert home.read(campaigns.find, long_table.campaign).epoch == epoch

    long_table.loaded.state.characters["mira"].hp = 1
    home.run("UPDATE snapshots SET state = :state", state=pack(long_table.loaded.state, 100))
    home.run("DELETE FROM struck")
    home.run("UPDATE campaigns SET name = 'Another'")
    for fault in ("1 snapshot, first at position 100", "what is undone", "the name"):
        assert fault in faults(home)
    assert "campaign rebuild" in home.campaign("verify", fails=True)
    assert "1 snapshot from 105 entries. Its state was wrong" in home.campaign("rebuild")
    assert (faults(home), home.contents()) == ("", expected)
    assert home.read(campaigns.find, long_table.campaign).epoch != epoch


def test_a_rebuild_that_is_stopped_part_of_the_way_is_finished_by_the_next(home, long_table, monkeypatch):
    long_table.given(*[{"type": "note", "text": "And on."}] * 300)
    (state := long_table.read(state_at, 100)).characters["mira"].hp = 1
    for position in (100, 200, 300, 400):
        wrong = pack(state, position)
        home.run("UPDATE snapshots SET state = :state WHERE position = :at", state=wrong, at=position)
    monkeypatch.setattr("campaign.archive.rebuild._SNAPSHOTS_A_STEP", 1)
    with monkeypatch.context() as meanwhile:
        meanwhile.setattr("campaign.archive.rebuild.make_way", lambda: long_table.do("rename_campaign", name="Another"))
        with pytest.raises(Refused, match="changed this campaign's history meanwhile"):
            rebuild(home.database, long_table.workers, long_table.campaign)
    assert "3 snapshots, first at position 200" in faults(home)
    assert rebuild(home.database, long_table.workers, long_table.campaign).changed
    assert faults(home) == ""


def test_verify_reads_what_loading_never_does(home, long_table):
    sound = home.upload(long_table, noise())
    home.run("UPDATE audio_parts SET content = :content", content=noise(seed=1))
    assert sound.id in faults(home)
    home.upload(long_table, noise())
    assert faults(home) == ""
    home.damage(long_table, position=4)
    assert "position 4 can't be read" in faults(home)
    home.run("DELETE FROM entries WHERE position = 4")
    assert "position 4 can't be read: it is missing" in faults(home)


def test_fork_export_delete_and_import(laptop, tmp_path):
    laptop.table("Íñigo’s Road")
    assert "Forked as What if." in laptop.campaign("fork", "What if", "--at", "2")
    file = json.loads(laptop.campaign("export", "-c", "inigos road", "--json", cwd=tmp_path))["file"]
    assert file.startswith("inigos-road-")
    assert "already exists" in laptop.campaign("export", "-c", "what if", tmp_path / file, fails=True)
    assert "with its 3 entries" in laptop.campaign("delete", "inigos road", input="n\n", fails=True)
    assert "`campaign import` brings it back" in laptop.campaign("delete", "inigos road", input="y\n")
    assert list(laptop.contents()) == ["What if"]
    laptop.campaign("import", tmp_path / file)
    assert list(laptop.contents()) == ["What if", "Íñigo’s Road"]


def test_backup_backups_and_verify(laptop):
    assert "no campaigns in" in laptop.campaign("backup", fails=True)
    laptop.upload(laptop.table(), noise())
    laptop.campaign("backup")
    name = laptop.campaign("backups").splitlines()[-1].split()[0]
    assert laptop.campaign("verify", name) == "The Orc Road: 3 entries, all sound.\n"
