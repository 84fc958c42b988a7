"""Every copy of a campaign holds the whole world, and each player knows in it what they knew."""

import pytest

from campaign.archive.jobs import unwatched
from campaign.archive.rebuild import rebuild
from campaign.archive.restore.backup_file import check_database
from campaign.archive.transfer.exports import write_export
from campaign.archive.transfer.forks import fork
from campaign.history.replay import pack
from campaign.wire.campaigns import NewFork
from events.store import campaigns, seats, snapshots
from events.store.log import Log
from events.store.snapshots import Snapshot
from projections.evolve import VERSION
from tests.archive import freeze
from tests.archive.test_repairing import change, struck
from tests.support.cast import note
from tests.support.parties import split_in_three
from tests.support.table import InProcess, Table, as_json

WHO = ("nia", "ned", "sol", "tam")


def played(home):
    """Ned goes from the north to the south, which then comes home. `at` has the positions that tests need."""
    table = split_in_three(Table(home.database))
    north, south = table.north, table.south
    table.at = {"split": table.position}
    north.do("start_session", title="Ice")
    north.do("create_character", id="lich", name="Lich", hp=9, hidden=False)
    north.do("write_page", id="tomb", title="Tomb", text="Cold.", hidden=False)
    table.at["wound"] = north.do("wound", character="lich", amount=2).position
    table.at["crown"] = north.do("add_item", id="crown", name="Crown", kind="gear", owner="nia").position
    north.do("edit_item", item="crown", name="Crown of frost")
    south.do("pass_time", days=3)
    table.at["note"] = table.send(note("Ale in town.")).position
    table.at["move"] = north.do("join_party", characters=["ned"], to="s").position
    south.do("wound", character="ned", amount=1)
    north.send(note("Alone in the snow."))
    north.do("wound", character="nia", amount=5)
    table.at["undo"] = north.do("undo").position
    table.at["merge"] = table.do("merge_party", party="s", into="main").position
    table.send(note("Together again."))
    return table


def reopened(home, campaign):
    """With a new player for each hero, and a viewer for the north, since a fork and an export hold no seats."""
    table = Table(home.database, campaign=campaign)
    table.players = {id: table.invite(id, characters=[id]) for id in WHO}
    table.players["north"] = table.invite("North", "viewer", in_party="n")
    return table


def known(table):
    def of(chair):
        return as_json([chair.log(), chair.sessions(), [chair.state(at) for at in range(1, table.position + 1)]])

    return {id: of(chair) for id, chair in table.players.items()}


def faults(home):
    return [fault for verdict in check_database(home.settings, None, unwatched) for fault in verdict.faults]


def test_an_export_holds_the_world_and_who_knows_what(laptop, home, tmp_path):
    original = reopened(laptop, played(laptop).campaign)
    original.read(write_export, tmp_path / "road.zip")
    copy = reopened(home, home.bring_in(tmp_path / "road.zip").campaign)
    assert (copy.loaded.state, known(copy), faults(home)) == (original.loaded.state, known(original), [])
    assert [chair.knows("Lich") for chair in copy.players.values()] == [True, True, False, False, True]


def test_a_backup_holds_them_and_where_each_seat_sits(laptop, home):
    table = played(laptop)
    home.restore(laptop.back_up())
    assert home.contents() == laptop.contents()
    assert home.read(seats.of_campaign, table.campaign)[table.south.id].in_party == "s"
    assert known(reopened(home, table.campaign)) == known(reopened(laptop, table.campaign))


@pytest.mark.parametrize("format", ["1", "2"])
def test_seats_of_an_older_backup_sit_with_the_first_party_and_todays_stay_where_they_are(laptop, format):
    laptop.restore(backup := freeze.FROZEN / format / "backup.zip")
    [listing] = laptop.read(campaigns.every)
    assert {seat.in_party for seat in laptop.read(seats.of_campaign, listing.id).values()} == {"main"}
    table = Table(laptop.database, campaign=listing.id)
    table.do("form_party", id="n", name="North")
    screen = table.invite("Screen", "viewer", in_party="n")
    later = laptop.back_up()
    for file, party in ((backup, "main"), (later, "n")):
        laptop.restore(file)
        table = Table(laptop.database, campaign=listing.id)
        seat = table.loaded.current(table.loaded.seats[screen.id])
        assert (seat.in_party, seat.party) == ("n", party)


@pytest.mark.parametrize("moment", ["before", "split", "note", "move", "merge"])
def test_a_fork_holds_the_world_as_it_stood(laptop, moment):
    table = played(laptop)
    at = table.at.get(moment, table.at["split"] - 2)
    seat, _ = fork(laptop.database, InProcess(laptop.database.location), table.north.seat, NewFork("What if", at))
    original, copy = reopened(laptop, table.campaign), reopened(laptop, seat.campaign)
    for id, player in copy.players.items():
        if id != "north" or moment != "before":
            *before, parting = player.log()
            assert player.state() == original.players[id].state(at) | {"name": "What if"}, id
            assert before == original.players[id].log(before=at + 1), id
            assert parting.text == "The story parts from The Orc Road, and goes on as What if."
    assert len(copy.loaded.state.parties) == {"before": 1, "merge": 2}.get(moment, 3)
    assert faults(laptop) == []


def test_a_fork_from_before_another_partys_undo_tells_nobody_of_it(laptop):
    table = played(laptop)
    new = NewFork("What if", table.at["undo"] - 1)
    copy = reopened(laptop, fork(laptop.database, InProcess(laptop.database.location), table.seat, new)[0].campaign)
    assert copy.players["nia"].character("nia")["hp"]["current"] == 12
    assert [event["type"] for event in copy.players["tam"].log()[-1].events] == ["campaign_renamed"]


def test_a_snapshot_that_is_wrong_about_another_party_is_found_and_rebuilt(laptop):
    table = played(laptop)
    expected = known(reopened(laptop, table.campaign))
    table.loaded.state.of("n").characters["lich"].hp = 1
    with laptop.database.writing() as connection:
        snapshots.add(
            Log(connection, table.campaign),
            [Snapshot(VERSION, table.position, pack(table.loaded.state, table.position))],
        )
    assert "campaign rebuild" in faults(laptop)[0]
    assert rebuild(laptop.database, InProcess(laptop.database.location), table.campaign).changed
    assert (faults(laptop), known(reopened(laptop, table.campaign))) == ([], expected)


def test_a_repair_in_one_party_tells_the_others_nothing(laptop, tmp_path):
    table = played(laptop)
    before = reopened(laptop, table.campaign).players
    before = {id: (chair.log(), chair.state()) for id, chair in before.items()}
    laptop.damage(table, table.at["crown"])
    losses, state = struck(laptop, tmp_path)
    assert ([each.position for each in losses.dependents], state.of("n").items) == ([table.at["crown"] + 1], {})
    after = reopened(laptop, table.campaign).players
    for id in ("sol", "tam"):
        assert (after[id].log(), after[id].state()) == before[id]
    assert after["nia"].log()[-1].outcome == {"undone": [table.at["crown"] + 1]}
    assert not after["nia"].knows("Crown")


def test_a_lost_move_counts_for_nothing(laptop, tmp_path):
    table = played(laptop)
    laptop.damage(table, table.at["move"])
    losses, state = struck(laptop, tmp_path)
    assert [each.position for each in losses.dependents] == [table.at["move"] + 1, table.at["merge"]]
    assert [sorted(each.characters) for each in state.everywhere()] == [["tam"], ["lich", "ned", "nia"], ["sol"]]
    players = reopened(laptop, table.campaign).players
    assert [id for id in WHO if players[id].knows("Together again")] == ["tam"]
    assert [id for id in WHO if players[id].knows("Ned takes 1")] == []
    assert [id for id in WHO if players[id].knows("Alone in the snow")] == ["nia", "ned"]


@pytest.mark.parametrize("after_the_split", [-1, 0, 1, 2], ids=["north", "south", "game session", "lich"])
def test_no_secret_of_the_north_reaches_the_town_whatever_is_lost(laptop, tmp_path, after_the_split):
    table = played(laptop)
    laptop.damage(table, table.at["split"] + after_the_split)
    struck(laptop, tmp_path)
    tam = reopened(laptop, table.campaign).players["tam"]
    assert not any(map(tam.knows, ("Lich", "Tomb", "Crown", "snow")))
    readable = {entry.position for entry in reopened(laptop, table.campaign).log() if entry.party != "n"}
    assert all(readable.issuperset(entry.outcome.get("undone", ())) for entry in tam.log())


@pytest.mark.parametrize("which", ["split", "wound", "move", "undo", "merge"])
def test_an_entry_whose_events_are_intact_stays_in_its_party(laptop, tmp_path, which):
    table = played(laptop)
    was = table.log()[(position := table.at[which]) - 1]
    change(laptop, position, details=b"ruin")
    losses, state = struck(laptop, tmp_path)
    assert (losses.retold, losses.dependents, state) == ([position], [], table.loaded.state)
    after = reopened(laptop, table.campaign)
    marker = after.log()[position - 1]
    assert (marker.party, marker.other_parties) == (was.party, was.other_parties)
    assert marker.kind == ("undo" if which == "undo" else "lost")
    assert all(position not in [entry.position for entry in chair.log()] for chair in after.players.values())
