"""Importing a roster again makes no duplicate and revives nobody, and an export always imports with no change."""

from contextlib import suppress
from random import Random

import pytest

from campaign.engine.command import Told
from campaign.problems import Problem
from campaign.rosters.reading import read_roster
from campaign.rosters.writing import roster_csv
from tests.support.cast import hero
from tests.support.table import Table

GUARDS = "Name,HP,Party\nGuard,5,no\nGuard,6,no\nGuard,7,no\n"


def load(table, file):
    roster = read_roster(file if isinstance(file, bytes) else file.encode())
    assert not roster.faults
    return table.do("import_roster", rows=roster.rows, party=False).outcome


def sheets(table):
    return table.state()["characters"]


def hit_points(table):
    return {sheet["name"]: sheet["hp"]["max"] for sheet in sheets(table).values()}


def id_of(table, name):
    return next(id for id, sheet in sheets(table).items() if sheet["name"] == name)


@pytest.mark.parametrize("gone", ["Guard", "Guard 2", "Guard 3"])
def test_each_guard_keeps_their_row_when_one_has_retired(table, gone):
    load(table, GUARDS)
    table.do("retire", characters=[id_of(table, gone)])
    for _ in range(2):
        assert load(table, GUARDS.replace(",no", "0,no"))["retired"] == [gone]
        left = {name: hp for name, hp in {"Guard": 50, "Guard 2": 60, "Guard 3": 70}.items() if name != gone}
        assert hit_points(table) == left
    assert len(load(table, GUARDS + "Guard,8,no\n")["added"]) == 1


def test_an_import_from_before_rows_were_noted_is_still_remembered(table, monkeypatch):
    with monkeypatch.context() as earlier_release:
        names_only = ("added", "updated", "unchanged")
        earlier_release.setattr(
            "campaign.commands.roster.Told", lambda text, all: Told(text, {how: all[how] for how in names_only if all})
        )
        assert "rows" not in load(table, GUARDS)
    table.do("retire", characters=[id_of(table, "Guard")])
    table.do("edit_character", character=id_of(table, "Guard 3"), name="Captain")
    assert load(table, GUARDS.replace(",no", "0,no"))["retired"] == ["Guard"]
    assert hit_points(table) == {"Guard 2": 60, "Captain": 70}


def test_the_buried_stay_retired_until_they_are_brought_back(gm):
    gm.send(hero())
    files = gm.roster_csv(), b"Name,HP,Party\nMira,12,yes\n"
    gm.do("declare_death", character="mira")
    gm.do("hold_funeral", characters=["mira"])
    gm.do("retire", characters=["mira"])
    for file in files:
        preview, entry = gm.preview_roster(file), gm.import_roster(file)
        assert (preview.added, preview.retired, gm.state().state["characters"]) == ([], ["Mira"], {})
        assert entry.text == "A roster is imported. Retired, and left out: Mira."
    gm.do("bring_back", character="mira")
    assert gm.import_roster(files[1]).outcome["unchanged"] == ["Mira"]
    assert gm.state().state["characters"]["mira"]["status"] == "at_rest"


def test_an_undone_import_and_a_foe_who_was_in_no_roster_are_forgotten(table):
    table.do("create_character", id="old", name="Guard", hp=3)
    table.do("retire", characters=["old"])
    load(table, GUARDS)
    table.do("undo")
    assert load(table, GUARDS)["added"] == ["Guard", "Guard 2", "Guard 3"]


def test_a_name_changed_in_play_stays_and_one_changed_in_the_file_is_taken(table):
    table.given(hero(), hero(id="bran", name="Bran"))
    export = roster_csv(table.state())
    table.do("edit_character", character="mira", name="Mirabel")
    assert load(table, export)["unchanged"] == ["Mirabel", "Bran"]
    assert load(table, export.replace(b'"Bran"', b'"Brandon"'))["updated"] == ["Brandon"]
    load(table, "Name,HP,Roster id\nBrandon,12,mira\nAsh,12,bran\n")
    assert {id: sheet["name"] for id, sheet in sheets(table).items()} == {"mira": "Brandon", "bran": "Ash"}


def test_another_campaigns_id_goes_on_meaning_whom_its_name_first_found(table):
    table.given(hero())
    load(table, "Name,HP,Roster id\nMira,12,abroad\n")
    load(table, "Name,HP,Roster id\nMirabel,14,abroad\n")
    assert hit_points(table) == {"Mirabel": 14}


def test_a_row_follows_its_foe_who_was_renumbered_to_make_room(table):
    load(table, "Name,HP\nOrc,5\n")
    table.do("create_character", name="Orc", hp=9, hidden=False)
    load(table, "Name,HP\nOrc,6\n")
    assert hit_points(table) == {"Orc 2": 6, "Orc": 9}


def test_a_file_that_follows_a_rename_may_give_the_old_name_to_someone_new(table):
    load(table, "Name,HP\nMira,5\n")
    table.do("edit_character", character=id_of(table, "Mira"), name="Mirabel")
    load(table, "Name,HP\nMira,6\nMirabel,7\n")
    assert hit_points(table) == {"Mirabel": 7, "Mira": 6}


def test_someone_inept_goes_through_a_roster_on_the_ladder_of_five(table, database):
    table.given(hero(levels={"guns": "Inept", "dodge": "Master"}))
    other = Table(database)
    for each in (table, other):
        each.do("set_house_rules", ladder=5)
    export = roster_csv(table.state())
    table.do("set_values", character="mira", levels={"guns": 3})
    for each in (table, other):
        load(each, export)
        assert each.character("mira")["levels"] == {"guns": 0, "dodge": 5}
    table.is_refused("invalid", "set_values", character="mira", levels={"guns": "Inept"})


NAMES = ["Guard", "Guard", "Guard", "Guard 2", "Guard 3", "Mira", "mira 2", "Bran", "Orc", "Orc 7", "Total", "=1", "-"]
ODD = [
    "a  b",
    " lead",
    "e\u0301",
    "zero\u200bwidth",
    "no\xa0break",
    "x, y; z",
    '"q"',
    "'=q",
    "(aside)",
    "9/12",
    "n/a",
    "#",
]


def play(table, rng):
    """One thing that might happen to someone between two imports."""
    id = rng.choice([*sheets(table), "nobody"])
    name, word, level = rng.choice(NAMES + ODD), rng.choice([*ODD, "luck", "Strength"]), rng.randint(1, 6)
    notes = rng.choice([*ODD, "one\r\ntwo\rthree\n", "\tx\u2028y"])
    command = rng.choice(
        [
            *[{"type": "retire", "characters": [id]}, {"type": "edit_character", "character": id, "name": name}] * 3,
            *[{"type": "create_character", "name": name, "hp": 99, "hidden": rng.random() < 0.5}] * 2,
            {"type": "create_character", "id": word, "name": name, "hp": 99, "party": True, "conditions": [word]},
            {"type": "declare_death", "character": id},
            {"type": "hold_funeral", "characters": [id]},
            {"type": "bring_back", "character": name},
            {"type": rng.choice(["reveal", "hide"]), "character": id},
            {"type": "set_values", "character": id, "levels": {word: level}, "attributes": {word: level}},
            {"type": "set_resource", "character": id, "resource": word, "current": level},
            {"type": "edit_character", "character": id, "gm_notes": notes},
            {"type": "set_house_rules", "ladder": rng.choice([5, 6])},
        ]
    )
    with suppress(Problem):
        table.send(command)
        if rng.random() < 0.1:
            table.do("undo")


def fates(table):
    return {id: sheet["status"] in ("dead", "at_rest") and sheet["status"] for id, sheet in sheets(table).items()}


@pytest.mark.parametrize("seed", [*range(12), 80])
def test_no_file_adds_or_revives_anyone_a_second_time(table, seed):
    rng = Random(seed)
    rows = (f"{name},{hp},{rng.choice(['Inept', 'Expert'])}\n" for hp, name in enumerate(rng.sample(NAMES, 7), 1))
    files = ["Name,HP,Dodge\n" + "".join(rows)]
    load(table, files[0])
    for _ in range(6):
        for _ in range(6):
            play(table, rng)
        if before := sheets(table):
            files.append(export := roster_csv(table.state()))
            unchanged = load(table, export)["unchanged"]
            assert [event for event in table.log()[-1].events if event["type"] != "roster_imported"] == []
            assert len(unchanged) == len(before)
            files.append(export.replace(b'\n"Guard', b'\n"Warden').replace(b'\n"Orc 7', b'\n"Orc 9'))
        for file in (files[0], rng.choice(files)):
            before = fates(table)
            assert (load(table, file)["added"], fates(table)) == ([], before)
            assert load(table, file)["updated"] == []
