"""A repair keeps all play since the backup, and without one loses only what it showed."""

import json

import pytest
from sqlalchemy import delete, update

from campaign.archive.jobs import unwatched
from campaign.archive.repair.procedure import mend, strike_out
from campaign.archive.restore.backup_file import check_database
from campaign.archive.transfer.exports import write_export
from campaign.archive.transfer.validation import validate_export
from campaign.history.replay import state_at
from events.store import campaigns
from events.store.log import Log, append
from events.store.rows import ORIGIN, Row
from events.store.schema import entries
from tests.archive.test_damage import flips
from tests.support.cast import gear, hero, note, wounded
from tests.support.server import Server


@pytest.fixture
def table(home):
    """Entry 4 gives Mira a rope, and 5 wounds her."""
    table = home.table()
    table.send(gear(), key="once")
    table.send(wounded(amount=3), key="twice")
    return table


def change(home, position, /, **columns):
    with home.database.writing() as connection:
        connection.execute(update(entries).filter_by(position=position).values(columns))


def mended(home, file=None):
    [repair] = mend(home.settings, file, None, unwatched)
    return repair


def struck(home, tmp_path):
    """The losses and the state. Afterwards the log is sound, and its export can be imported."""
    repair = mended(home)
    home.close()
    strike_out(home.settings, [repair], unwatched, for_real=True)
    assert check_database(home.settings, None, unwatched)[0].faults == []
    home.read(lambda connection: write_export(Log(connection, repair.id), tmp_path / "road.zip"))
    validate_export(tmp_path / "road.zip")
    head = home.read(campaigns.find, repair.id).head
    return repair.losses, home.read(lambda connection: state_at(Log(connection, repair.id), head))


@pytest.mark.parametrize("position", [1, 4, 5])
def test_any_column_comes_back_from_a_backup(home, table, position):
    home.back_up()
    rows = table.read(Log.rows)
    for column in Row._fields[2:]:
        change(home, position, **{column: flips(getattr(rows[position - 1], column))[-1]})
        assert (mended(home).mended, table.read(Log.rows)) == ([position], rows), column


def test_play_since_is_kept_and_each_entry_comes_from_a_backup_that_has_it_whole(home, table):
    older = home.back_up()
    table.given(note(), note())
    rows = table.read(Log.rows)
    home.damage(table, 4)
    newer = home.back_up()
    table.send(note("Since"))
    home.run("DELETE FROM entries WHERE position IN (5, 6)")
    repair = mended(home)
    assert (repair.mended, repair.sources, repair.damaged) == ([4, 5, 6], [str(newer), str(older)], [])
    assert (table.read(Log.rows)[:7], table.log()[-1].text.endswith("Since")) == (rows, True)


@pytest.mark.parametrize("is_last", [False, True])
def test_a_backup_of_another_history_is_not_believed(home, table, is_last):
    before = home.back_up()
    table.send(wounded(amount=1))
    home.back_up()
    home.restore(before)
    home.campaign("do", "wound", "Mira", 2)
    if not is_last:
        home.campaign("do", "note", "Later")
    for stop in home.backup_folder.glob("*-stop*.zip"):
        stop.unlink()
    home.damage(table, 6)
    assert mended(home).damaged == [6]


def test_a_sound_row_from_another_history_is_replaced(home, table):
    home.back_up()
    rows = table.read(Log.rows)
    with home.database.writing() as connection:
        connection.execute(delete(entries).filter_by(position=4))
        append(connection, [Row.of(table.campaign, rows[3].entry(), ORIGIN)])
    assert (mended(home).damaged, table.read(Log.rows)) == ([], rows)


@pytest.mark.parametrize("position", [4, 5])
def test_a_row_whose_facts_are_intact_needs_no_backup(home, table, position):
    facts = [row[:10] for row in table.read(Log.rows)]
    for columns in ({"position": -4}, {"position": 6}, {"position": 2**20}, {"previous": b"x"}, {"key": b"x"}):
        change(home, position, **columns)
        assert (mended(home).mended, [row[:10] for row in table.read(Log.rows)]) == ([position], facts), columns


def test_a_bit_that_flips_in_the_file_and_upsets_an_index_is_repaired(laptop):
    table = laptop.table()
    table.send(note(), key="once")
    laptop.back_up()
    expected, row = laptop.contents(), table.read(Log.rows)[-1]
    laptop.close()
    file, stored = laptop.settings.location, row.key + row.receipt
    file.write_bytes(file.read_bytes().replace(stored, flips(stored)[0]))
    assert "campaign repair" in laptop.campaign("verify", fails=True)
    assert "Mended entry 4" in laptop.campaign("repair")
    assert laptop.contents() == expected


def test_without_a_backup_the_dependents_are_shown_before_anything_is_struck_out(home, table):
    table.given({"type": "move_item", "item": "rope", "place": "loosed"}, wounded())
    said = table.log()[5].text
    home.damage(table, 4)
    rows = table.read(Log.rows)
    for words, answer in ((["repair"], None), (["repair", "--strike"], "n\n")):
        shown = home.campaign(*words, input=answer, fails=True)
        assert ("loses entry 4" in shown, f"6  {said}" in shown) == (True, True)
    assert home.read(lambda connection: Log(connection, table.campaign).rows()) == rows
    assert "-repair.zip" in home.campaign("repair", "--strike", input="y\n")
    state = json.loads(home.campaign("state", "--json"))["state"]
    assert (state["items"], state["characters"]["mira"]["hp"]["current"]) == ({}, 8)
    assert "would not fit" in home.campaign("redo", fails=True)
    assert home.campaign("verify") == "The Orc Road: 8 entries, all sound.\n"


@pytest.mark.parametrize("position", range(1, 12))
def test_any_entry_can_be_struck_out(laptop, tmp_path, position):
    table = laptop.table()
    table.given(gear(), wounded(amount=3), {"type": "undo"}, {"type": "redo"}, hero("bo"), wounded(), {"type": "undo"})
    table.send(wounded("bo"))
    laptop.damage(table, position)
    losses, state = struck(laptop, tmp_path)
    assert [each.position for each in losses.dependents] == {3: [4, 5], 8: [11]}.get(position, [])
    assert losses.retold == ([position] if position in (1, 7, 10) else [])
    hit_points = {id: character.hp for id, character in state.characters.items()}
    usual = {"mira": 9, "bo": 11}
    unusual = {3: {"bo": 11}, 5: usual | {"mira": 12}, 8: {"mira": 9}, 11: usual | {"bo": 12}}
    assert hit_points == unusual.get(position, usual)


def test_an_entry_whose_events_are_intact_loses_only_its_words(home, table, tmp_path):
    change(home, 5, details=b"ruin")
    losses, state = struck(home, tmp_path)
    assert (losses.struck, losses.retold, state) == ([], [5], table.loaded.state)


def test_a_backup_with_a_damaged_entry_still_brings_back_the_rest(home, table, laptop):
    older = home.back_up()
    table.send(note("Since"))
    expected = home.contents()
    home.damage(table, 4)
    newer = home.back_up()
    assert "--even-damaged" in laptop.campaign("restore", newer, fails=True)
    laptop.campaign("restore", newer, "--even-damaged")
    laptop.campaign("repair", older)
    assert laptop.contents() == expected


@pytest.mark.parametrize("finder", ["a read", "a backup", "verify"])
def test_the_owner_is_told_as_soon_as_damage_is_found_until_it_is_mended_beside_the_server(laptop, finder):
    table = laptop.table()
    table.given(*[note()] * 110)
    laptop.back_up()
    laptop.damage(table, 4)
    with Server(laptop.settings.data.parent, CAMPAIGN_DATA=str(laptop.settings.data)) as server:
        owner = server.owner()
        gm = server.client(owner.link._replace(campaign=table.campaign))
        player = server.invite(gm, "Anna")
        assert gm.info().damage is None
        if finder == "a read":
            assert "campaign repair" in server.ask(player, "GET", "/log").json()["detail"]
        else:
            laptop.campaign(finder.split()[-1], fails=finder == "verify")
        assert ("position 4" in owner.campaigns()[0].damage, player.info().damage) == (True, None)
        gm.send(wounded())
        assert server.run("repair")[0]["mended"] == [4]
        assert (gm.info().damage, len(gm.log(limit=1000))) == (None, 114)


def test_a_campaign_whose_rule_set_is_missing_is_sound_and_is_backed_up_exported_and_deleted(
    laptop, tmp_path, with_stress
):
    with Server(tmp_path, CAMPAIGN_DATA=str(laptop.settings.data), **with_stress) as server:
        gm = server.new_campaign(rules="stress")
        gm.send(hero())
        gm.do("take_stress", character="mira", amount=1)
    assert "all sound" in laptop.campaign("verify")
    backup = json.loads(laptop.campaign("backup", "--json"))
    assert "damage" not in backup["campaigns"][0]
    laptop.campaign("export", tmp_path / "road.zip")
    left = json.loads(laptop.campaign("delete", "The Orc Road", "--yes", "--json"))
    laptop.campaign("restore", left["backup"])
    with Server(tmp_path, CAMPAIGN_DATA=str(laptop.settings.data), **with_stress) as server:
        server.owner().import_campaign(left["export"])
        assert [each.position for each in server.owner().campaigns()] == [3, 3]
