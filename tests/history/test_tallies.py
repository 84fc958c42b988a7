"""Luck and the rolls from the index are what the log gives, whatever has happened since the index was filled."""

from collections import Counter
from contextlib import suppress
from csv import reader
from random import Random

import pytest
from msgspec.structs import replace
from sqlalchemy import delete, update

from campaign.archive.transfer.forks import fork
from campaign.dice.sizes import dice_behind
from campaign.history import rolls as csv
from campaign.history import tallies
from campaign.history.luck import luck
from campaign.history.tallies import die_of, thrown
from campaign.history.throwers import seat_of
from campaign.history.tries import replaced_tries
from campaign.problems import Problem
from campaign.wire.campaigns import NewFork
from events.seat import Standpoint, Stay, at_the_table, table_of, viewer
from events.store import seats
from events.store.schema import postings
from projections.views.entry import seen_by
from tests.games.embers import act, embers
from tests.history.test_index import fill, play, run
from tests.support.cast import hero, note
from tests.support.rolls import rolls_listed
from tests.support.table import InProcess, Table


def by_reading(log, entries, table):
    def throws(entry):
        seen = seen_by(entry, table)
        return [(seen.by, each) for each in seen.events if each["type"] == "dice_rolled"] if seen else []

    faces = Counter()
    for entry in entries:
        kept = [(each["label"], each["faces"]) for former in replaced_tries(log, entry) for _, each in throws(former)]
        for by, each in throws(entry):
            if (each["label"], each["faces"]) not in kept:
                dice = dice_behind(each["expression"], each["faces"])
                faces.update((seat_of(entry, by), *it, each["by_hand"]) for it in zip(dice, each["faces"], strict=True))
    return faces


def by_tallies(log, table, after, until):
    return {
        (seat, die_of(key)[0], face, die_of(key)[1]): times
        for seat, dice in thrown(log, table.standpoint, after, until).items()
        for key, faces in dice.fallen.items()
        for face, times in faces.items()
    }


def check(gm, rng):
    rolls = gm.read(lambda log: [entry for entry in log.entries() if "dice_rolled" in entry.types])
    tables = [table_of("main"), table_of("scouts"), *(at_the_table(chair.seat, None) for chair in gm.chairs)]
    # Someone who came between two tries of one action has seen only the second.
    retried = [entry.position for entry in rolls if entry.types.startswith("undone")]
    tables += [viewer(Standpoint(stays=(Stay(None, position),))) for position in retried[:4]]
    tables.append(viewer(Standpoint(head=rng.choice(rolls).position)))
    for table in tables:
        for after, until in ((0, gm.position), sorted(rng.sample(range(gm.position), 2))):
            within = [entry for entry in rolls if after < entry.position <= until]
            assert gm.read(by_tallies, table, after, until) == gm.read(by_reading, within, table)


def improvise(gm, rng, steps):
    """Say which kinds of step were taken."""

    def roll(**fields):
        return rng.choice([gm, gm.anna, gm.bo]).do("roll", expression=rng.choice(["1d20", "2d6+1d4", "4dF"]), **fields)

    def rename():
        with gm.database.writing() as connection:
            seats.save(connection, replace(gm.bo.stored, name=rng.choice(["Anna", "Bob"])))
            gm.loaded.catch_up(connection)
        gm.hand_out(None)

    def blow(then, **fields):
        act(gm, "orc", "axe", "sela")
        gm.do(then, **fields)

    moves = {
        "roll": roll,
        "real dice": lambda: gm.anna.do("roll", expression="1d6", dice=[rng.randint(1, 6)]),
        "secret": lambda: gm.do("reveal_roll", position=roll(secret=True).position),
        "reaction": lambda: blow("react", character="orc", action="luck"),
        "correction": lambda: blow("overrule_result", force_damage=0),
        "move": lambda: gm.do("join_party", characters=["pip"], to=rng.choice(["main", "scouts"])),
        "undo": lambda: gm.do("undo", position=rng.choice(made), cascade=True),
        "redo": lambda: (gm.do("undo", position=rng.choice(made), cascade=True), gm.do("redo")),
        "rename": rename,
        "new name": lambda: gm.do("edit_character", character="sela", name=f"Sela {gm.position}"),
        "whisper": lambda: gm.anna.do("roll", expression="1d12", character="sela", secret=True),
    }
    taken, made = set(), gm.made
    for name in rng.choices(list(moves), [6, 1, 2, 2, 2, 2, 2, 1, 1, 1, 1], k=steps):
        with suppress(Problem):
            moves[name]()
            taken.add(name)
            made.append(gm.position)
        play(gm, *[note()] * rng.randint(1, 40))
    return moves.keys() - taken


@pytest.mark.parametrize("seed", [0, 1])
def test_the_tallies_are_what_the_log_gives(database, seed):
    gm, rng = embers(database), Random(seed)
    gm.do("create_character", id="pip", name="Pip", hp=9, party=True)
    gm.do("form_party", id="scouts", name="Scouts", characters=["pip"])
    gm.bo, gm.made = gm.invite("Bo", characters=["pip"]), [gm.do("roll", expression="1d8").position]
    untried = improvise(gm, rng, 55)
    assert gm.position > 1000
    fill(gm)
    untried &= improvise(gm, rng, 20)
    assert not untried
    check(gm, rng)
    seat, _ = fork(database, InProcess(database.location), gm.seat, NewFork("If", at=1010))
    copy = Table(database, campaign=seat.campaign)
    copy.invite("Anna", characters=["sela"]).do("roll", expression="1d20")
    check(copy, rng)

    def answers():
        listed = [rolls_listed(each, chair.seat) for each in (gm, copy) for chair in (each, *each.chairs)]
        return listed, [each.read(luck, table_of(None), 0, each.position) for each in (gm, copy)]

    aided = answers()
    run(gm, update(postings).values(terms=b"ruin"))
    assert answers() == aided
    run(gm, delete(postings))
    assert answers() == aided


def test_only_what_is_past_the_index_is_read(table, monkeypatch):
    def spy(log, seat, positions, read=tallies._read):
        asked.extend(positions)
        return read(log, seat, positions)

    asked, roll = [], {"type": "roll", "expression": "1d6"}
    play(table, roll, roll, *[note()] * 1000, roll)
    fill(table)
    table.do("undo", position=2)
    monkeypatch.setattr(tallies, "_read", spy)
    [player] = table.read(luck, table_of(None), 0, table.position).players
    assert (player.dice[0].count, asked) == (3, [1004])


def test_the_csv_reads_only_what_an_undo_has_changed_since_it_was_indexed(table, monkeypatch):
    def spy(entry, seat):
        read.append(entry.position)
        return seen_by(entry, seat)

    read, roll = [], {"type": "roll", "expression": "1d6", "character": "mira"}
    play(table, hero(), roll, {"type": "edit_character", "character": "mira", "name": "Myra"}, roll, roll)
    play(table, *[note()] * 1000)
    fill(table)
    monkeypatch.setattr(csv, "seen_by", spy)

    def listed():
        read.clear()
        return [(row[4], row[-1]) for row in reader(rolls_listed(table, table.seat)[1:])], read

    assert listed() == ([("Mira", "no"), ("Myra", "no"), ("Myra", "no")], [])
    table.do("undo", position=3)
    assert listed() == ([("Mira", "yes"), ("Myra", "no"), ("Myra", "no")], [3])
    table.do("redo")
    table.do("undo", position=4)
    assert listed() == ([("Mira", "no")] * 3, [5, 6])
