"""What the product relies on from a database, whichever one it is."""

import pytest
from msgspec import structs
from sqlalchemy.exc import DBAPIError, IntegrityError

from events import codec
from events.entry import Entry, id_lines
from events.seat import Seat
from events.store import campaigns, log, seats, settings, snapshots
from events.store.campaigns import Listing
from events.store.log import EntryFilter, Log
from events.store.rows import Row
from events.store.snapshots import Snapshot
from events.timeline import Undone

NOW = "2031-05-04T19:30:00.000Z"


def entry(position, **columns):
    types, payloads = codec.encode([Undone(positions=(position,))])
    return structs.replace(Entry(position, NOW, "seat", "note", types, payloads, b"{}", "", None), **columns)


def row(entry, to="road"):
    return Row.of(to, entry, b"")


def append(database, *entries, to="road"):
    with database.locking([to]) as writes:
        previous = writes.log(to).checksum_at(writes.log(to).head())
        for each in entries:
            writes.append(stored := Row.of(to, each, previous))
            previous = stored.checksum


def positions(entries):
    return [each.position for each in entries]


@pytest.fixture(autouse=True)
def two_campaigns(database):
    with database.writing() as connection:
        for id in ("road", "sea"):
            campaigns.add(connection, Listing(id, id.title(), "era", "epoch", NOW))


@pytest.fixture
def road(database):
    """Its log. Like any reader, it keeps to the moment of its first read."""
    with database.reading() as connection:
        yield Log(connection, "road")


def test_an_entry_comes_back_exactly(database, road):
    odd = entry(1, renditions=bytes(range(256)), about="q’ort 🎲 '; -- \\ %s", shown="\n", key=b"\0k", digest=b"\xff")
    append(database, odd)
    assert road.entry(1) == odd
    assert [(at, list(events)) for at, events in road.facts(0, 1)] == [(1, [Undone(positions=(1,))])]


def test_each_campaign_counts_its_own_positions(database, road):
    append(database, entry(1), entry(2))
    append(database, entry(1), to="sea")
    assert (road.head(), positions(road.entries()), road.entry(3)) == (2, [1, 2], None)
    assert [(listing.id, listing.head) for listing in campaigns.every(road.connection)] == [("road", 2), ("sea", 1)]


@pytest.mark.parametrize("clash", [entry(1), entry(3, key=b"used")], ids=["position", "key"])
def test_a_commit_that_repeats_a_position_or_a_key_saves_nothing(database, road, clash):
    append(database, entry(1, key=b"used"))
    with pytest.raises(IntegrityError), database.locking(["road"]) as writes:
        writes.also(lambda connection: campaigns.change(connection, "road", name="Changed"))
        writes.append(row(entry(2)))
        writes.append(row(clash))
    assert (road.head(), campaigns.find(road.connection, "road").name) == (1, "Road")


def test_a_hold_that_ends_in_an_error_saves_nothing(database, road):
    with pytest.raises(ZeroDivisionError), database.locking(["road"]) as writes:
        writes.append(row(entry(1)))
        raise ZeroDivisionError
    assert road.head() == 0


def test_an_entry_needs_its_campaign(database):
    with pytest.raises(IntegrityError):
        append(database, entry(1), to="nowhere")


def test_a_reader_sees_one_moment_and_keeps_no_writer_waiting(database, road):
    append(database, entry(1))
    assert road.head() == 1
    append(database, entry(2))
    assert positions(road.entries()) == [1]


def test_a_reader_sees_nothing_uncommitted(database, road):
    with database.writing() as connection:
        log.append(connection, [row(entry(1))])
        assert road.head() == 0


def test_a_reader_cannot_write(database):
    with pytest.raises(DBAPIError, match=r"read-?only"), database.reading() as connection:
        settings.write(connection, "address", "here")


def test_a_commit_waits_for_the_disk(database):
    setting, synced = ("SHOW synchronous_commit", "on") if database.is_shared else ("PRAGMA synchronous", 2)
    with database.writing() as connection:
        assert connection.exec_driver_sql(setting).scalar() == synced


def test_a_long_log_is_read_in_pages_either_way(database, road):
    append(database, *(entry(at, key=b"%d" % at) for at in range(1, 2101)))
    assert [at for at, _ in road.facts(5, 2100)] == list(range(6, 2101))
    assert positions(road.entries(5, 2050, page=3)) == list(range(6, 2051))
    assert positions(road.entries(5, 2050, page=3, newest_first=True)) == list(range(2050, 5, -1))
    found = log.find_keys(road.connection, [b"%d" % at for at in range(50, 3000)])
    assert {key: each.position for key, each in found.items()} == {b"%d" % at: at for at in range(50, 2101)}


@pytest.mark.parametrize(
    "stored",
    [[entry(1), entry(3)], [entry(1)], [entry(1), entry(2, payloads=b"[{")], [entry(1), entry(2, types="comet.1")]],
    ids=["missing", "missing at the end", "cut short", "unknown"],
)
def test_an_entry_that_cannot_be_read_is_named_and_never_skipped(database, road, stored):
    append(database, *stored)
    with pytest.raises(codec.DamagedLog) as damage:
        list(road.facts(0, 3))
    assert damage.value.position == 2


def test_struck_entries_leave_the_facts_and_stay_in_the_log(database, road):
    append(database, *map(entry, range(1, 8)))
    with database.writing() as connection:
        Log(connection, "road").strike({2: 5, 3: 5, 4: 6, 1: 7})
        Log(connection, "road").unstrike(7)
        Log(connection, "sea").unstrike(5)
    assert [at for at, _ in road.facts(0, 7)] == [1, 5, 6, 7]
    assert [each.undone_by for each in road.entries()] == [None, 5, 5, 6, None, None, None]
    assert (road.struck_by(5), road.latest_undo(), road.latest_undo(before=6)) == ([2, 3], 6, 5)
    assert positions(road.entries(entry_filter=EntryFilter(in_force=True))) == [1, 5, 6, 7]


def test_entries_are_found_by_landmark_and_by_whether_the_table_sees_them(database, road):
    append(database, entry(1, shown=id_lines([]), landmark="death"), entry(2))
    assert positions(road.entries(entry_filter=EntryFilter(shown_to_table=True))) == [1]
    assert positions(road.landmarks("death")) == [1]


def test_snapshots_are_found_by_version_and_dropped_from_a_position_on(database, road):
    with database.writing() as connection:
        taken = [Snapshot(version, at, b"\0old") for version in (1, 2) for at in (100, 200, 300)]
        snapshots.replace_from(Log(connection, "road"), 0, taken)
        snapshots.replace_from(Log(connection, "road"), 200, [Snapshot(2, 250, b"new")])
        snapshots.replace_from(Log(connection, "sea"), 0, [])
    assert snapshots.latest(road, 2, until=999) == (2, 250, b"new")
    assert snapshots.latest(road, 2, until=249) == (2, 100, b"\0old")
    assert snapshots.latest(road, 1, until=999).position == 100
    assert snapshots.latest(road, 3, until=999) is None


def test_seats_are_saved_replaced_and_removed(database, road):
    anna = Seat("anna", "road", "Anna 🎲", "player", ("mira", "the goat"), False, "new", NOW)
    with database.writing() as connection:
        seats.save(connection, structs.replace(anna, token_hash="old"))
        seats.save(connection, anna)
        seats.save(connection, Seat("ben", "road", "Ben", "viewer", token_hash="gone"))
        seats.save(connection, Seat("cleo", "sea", "Cleo", "gm", token_hash="other"))
        seats.remove(connection, "ben")
    assert seats.of_campaign(road.connection, "road") == {"anna": anna}
    assert [seats.find(road.connection, hash) for hash in ("new", "old", "gone")] == [anna, None, None]


def test_a_campaign_that_is_not_ready_is_as_good_as_absent(database, road):
    with database.writing() as connection:
        campaigns.change(connection, "sea", ready=False)
    assert campaigns.find(road.connection, "sea") is None
    assert [listing.id for listing in campaigns.every(road.connection)] == ["road"]


def test_the_first_to_add_a_setting_wins_and_writing_replaces_it(database):
    with database.writing() as connection:
        assert [settings.add(connection, "owner", value) for value in ("first", "second")] == [True, False]
        settings.write(connection, "owner", "third")
        assert (settings.read(connection, "owner"), settings.read(connection, "other")) == ("third", None)


def test_an_error_repeats_nothing_that_was_to_be_stored(database):
    with pytest.raises(IntegrityError) as error:
        append(database, entry(1, payloads=b"the miller did it"), entry(1, payloads=b"the miller did it"))
    assert "miller" not in str(error.value)
