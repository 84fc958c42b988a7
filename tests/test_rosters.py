import csv
import io
import zipfile
from contextlib import suppress
from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign.csv_files import guarded, unguarded
from campaign.problems import Forbidden, Invalid, Problem, TooLarge
from campaign.rosters.reading import read_roster
from tests.support.cast import arrow, enchanted, hero, lurker

ROWS = [
    ["Name", "HP", "Stamina", "Q’ort", "Armor", "STR", "Dodge", "Party"],
    ["Íñigo Montañés", 12, 6, 7, "Leather", 14, "Expert", "yes"],
    ["Aldric, the Bold", 14, 10, 3, "Full plate", -1, 2, "yes"],
    ["Müller", 12, 0, 2, "", 10, "", "no"],
]


def as_csv(rows=ROWS, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(*sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def changed(row, column, cell):
    return as_csv(
        [[cell if (r, c) == (row, column) else old for c, old in enumerate(cells)] for r, cells in enumerate(ROWS)]
    )


def characters(content, encoding=None):
    roster = read_roster(content, encoding)
    assert not roster.faults
    return [{name: value for name, value in row.items() if name != "row"} for row in roster.rows]


def by_name(seat):
    return {sheet["name"]: sheet for sheet in seat.state().state["characters"].values()}


OTHER_HEADINGS = [" CHARACTER ", "Hit Points (max)", "stam.", "Mana", "Armour", "Strength", "dodge", "In party?"]
SAVED = {
    "semicolons and a mark": as_csv(encoding="utf-8-sig", delimiter=";"),
    "fenced in a chat": b"```csv\n" + as_csv() + b"```\n",
    "tabs in UTF-16": as_csv(encoding="utf-16", delimiter="\t"),
    "Windows-1252": as_csv(encoding="cp1252"),
    "old Mac lines": as_csv(lineterminator="\r"),
    "all quoted": as_csv(quoting=csv.QUOTE_ALL),
    "a title and gaps": as_csv([["Our party, at last"], [], ROWS[0], [""] * 8, *ROWS[1:], []], delimiter=";"),
    "Excel's separator line": b"sep=;\r\n" + as_csv(delimiter=";"),
    "other headings": as_csv([OTHER_HEADINGS, *ROWS[1:]]),
    "a margin, headings again and totals": as_csv(
        [["", *row] for row in [*ROWS[:2], ROWS[0], *ROWS[2:], ["Total", 38]]]
    ),
    "numbers as a spreadsheet prints them": as_csv(
        [ROWS[0], [ROWS[1][0], "1.2E+01", "6.0", "7,00", *ROWS[1][4:]], *ROWS[2:]]
    ),
    "decomposed accents and hard spaces": changed(1, 0, "I\u0301n\u0303igo\xa0Montan\u0303e\u0301s "),
    "a pasted minus": changed(2, 5, "−1"),
    "a remark beside the table in a workbook": as_xlsx([ROWS[0], [*ROWS[1], None, "ask Ana"], *ROWS[2:]]),
    "a pasted line break in a workbook": as_xlsx([["Name", "Hit_x000D_\npoints", *ROWS[0][2:]], *ROWS[1:]]),
    "totals, and spare rows with a checkbox": as_xlsx([*ROWS, ["Total", 38], *[[None, 0, *[None] * 5, False]] * 3]),
    "numbered spare rows": as_csv([["No.", *ROWS[0]], *([n, *row] for n, row in enumerate([*ROWS[1:], [], []], 1))]),
    "modifiers and tallies in columns of their own": as_csv(
        [[*ROWS[0], "STR (mod)", "HP (temp)", "Q'ort [spent]"], *([*row, 2, 0, 1] for row in ROWS[1:])]
    ),
    "the second sheet of a workbook": as_xlsx([["Notes"]], [["Our party"], [], *ROWS]),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_reads_as_a_clean_one(content):
    assert characters(content) == characters(as_csv())


def test_a_column_of_level_names_is_a_skill_even_if_someone_lacks_it():
    assert [row["levels"] for row in characters(b"Name,HP,Guns\nMira,12,Expert\nBran,9,-")] == [{"guns": "Expert"}, {}]


def test_an_import_is_one_entry_that_can_be_undone(server, gm):
    entry = gm.import_roster(as_xlsx([[*ROWS[0], "Player"], *([*row, "Ana"] for row in ROWS[1:])]))
    assert (entry.position, entry.outcome["unused_columns"]) == (2, ["Player"])
    inigo, miller = by_name(gm)["Íñigo Montañés"], by_name(gm)["Müller"]
    assert (inigo["hp"]["max"], inigo["stamina"]["max"], inigo["qort"]["total"]) == (12, 6, 7)
    assert (inigo["armor"], inigo["attributes"], inigo["levels"]) == ("leather", {"STR": 14}, {"dodge": 5})
    assert (miller["party"], miller["hidden"]) == (False, True)
    phone = server.invite(gm, "Ana")
    assert "Müller" not in str(phone.log())
    with pytest.raises(Forbidden):
        phone.import_roster(as_csv())
    gm.do("undo")
    assert by_name(gm) == {}


def test_importing_again_updates_by_name_and_keeps_wounds_and_bound_qort(gm):
    for command in (hero(qort=6), arrow(), enchanted("a1"), {"type": "wound", "character": "mira", "amount": 3}):
        gm.send(command)
    roster, before = b"name,hp,qort,armor\nMIRA,14,8,chain mail\nBran,9/12,,\n", gm.state()
    preview = gm.preview_roster(roster, party=True)
    assert (preview.added, preview.updated, gm.state()) == (["Bran"], ["Mira"], before)
    assert "Mira, maximum hit points: 12 → 14" in [change.text for change in preview.changes]
    gm.import_roster(roster, party=True)
    assert gm.import_roster(roster).outcome["unchanged"] == ["Mira", "Bran"]
    mira, bran = by_name(gm).values()
    assert (mira["hp"], mira["qort"]["available"], mira["armor"]) == ({"current": 11, "max": 14}, 6, "chain")
    assert (bran["party"], bran["hp"]["current"]) == (True, 9)


BAD = [
    (changed(2, 1, "lots"), "Row 3, column B (HP) holds “lots”"),
    (changed(2, 1, ""), "Row 3, column B (HP) holds nothing"),
    (changed(2, 1, "0"), "Row 3, column B (HP)"),
    (changed(2, 2, "2.5"), "Row 3, column C (Stamina)"),
    (changed(2, 1, "1,200"), "plain digits"),
    (changed(3, 4, "mithril"), "Row 4, column armor"),
    (changed(3, 6, "9"), "Row 4, column G (Dodge)"),
    (changed(3, 7, "maybe"), "Row 4, column H (Party)"),
    (changed(3, 0, "aldric, the bold"), "is in rows 3, 4"),
    (changed(0, 2, "Health"), "“HP” and “Health” mean the same"),
    (changed(0, 1, "Age"), "HP beside Name"),
    (changed(1, 0, "Mi\0ra"), "NUL"),
    (b"Name,HP\nMira,12\nBran,9,5\n", "Row 3 has more cells"),
    (b'Name,HP,Notes\nMira,12,"likes cats\nBran,9,\n', "Row 2 has a quote that is never closed"),
    (changed(2, 0, ""), "Row 3, column A (Name) holds nothing"),
    (changed(2, 1, "12-Sep"), "write 9 of 12"),
    (as_xlsx([["Name", "HP"], ["Mira", date(2026, 9, 12)]]), "write 9 of 12"),
    (changed(2, 1, "2d6"), "holds “2d6”"),
    (b"Name,HP,AC\nOrc,9,1d6", "holds “1d6”"),
    (b"Name,HP\n", "no character below"),
    (b"", "Name and HP"),
    (as_xlsx(ROWS)[:900], "not a whole .xlsx"),
    (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old .xls"),
]


@pytest.mark.parametrize(("content", "cause"), BAD, ids=[cause for _, cause in BAD])
def test_a_bad_file_names_the_cause_and_imports_nothing(gm, content, cause):
    with pytest.raises(Invalid) as refusal:
        gm.import_roster(content)
    assert cause in refusal.value.detail and gm.state().position == 1


def test_a_file_past_a_limit_is_refused():
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        file.writestr("xl/sharedStrings.xml", bytes(101 * 1024**2))
    for content in (bomb.getvalue(), b"Name,HP\n" + b"Orc,1\n" * 5001, b"Name,HP" + b",x" * 1000):
        with pytest.raises(TooLarge):
            read_roster(content)


def test_a_small_workbook_that_stands_for_endless_empty_cells_is_refused():
    rows = "".join(f'<row r="{number}"><c r="XFD{number}"/></row>' for number in range(5, 7000)).encode()
    sparse = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(as_xlsx(ROWS))) as whole, zipfile.ZipFile(sparse, "w") as file:
        for name in whole.namelist():
            file.writestr(name, whole.read(name).replace(b"</row></sheetData>", b"</row>" + rows + b"</sheetData>"))
    with pytest.raises(TooLarge):
        read_roster(sparse.getvalue())


@given(st.text('Name,HP;\t"\\\r\n 1/é\0\x0b', max_size=60))
def test_any_text_gives_characters_or_a_refusal(text):
    with suppress(Problem):
        roster = read_roster(f"Name,HP\n{text}".encode())
        assert roster.faults or all(row["name"] and row["hp"] > 0 for row in roster.rows)


@given(st.text("'=+-@ \ta1/", max_size=5))
def test_text_is_never_a_formula_and_comes_back_as_it_was(text):
    assert not guarded(text).lstrip().startswith(("=", "+", "-", "@")) and unguarded(guarded(text)) == text


def test_the_exports_hold_no_formula_and_no_secret(server, gm):
    gm.send(hero(name="=HYPERLINK(1)", attributes={"@luck": -2}, levels={"guns": 5}, current_hp=7, gm_notes="A spy"))
    gm.send(lurker())
    gm.do("roll", character="mira", expression="-1d4 # +cmd", dice=[3])
    gm.do("roll", expression="1d6 ambush", secret=True)
    phone = server.invite(gm, "@Ana")
    [sheet], [roll] = (
        csv.DictReader(io.StringIO(file.decode("utf-8-sig"))) for file in (phone.roster_csv(), phone.rolls_csv())
    )
    assert (sheet["Name"], sheet["Attribute: @luck"], sheet["Level: guns"]) == ("'=HYPERLINK(1)", "-2", "Expert")
    assert [roll[name] for name in ("Character", "Roll", "Label", "Total")] == [
        "'=HYPERLINK(1)",
        "'-1d4",
        "'+cmd",
        "-3",
    ]
    assert not {"Notes", "Hidden"} & sheet.keys()
    other = server.new_campaign()
    other.import_roster(gm.roster_csv())
    assert by_name(other) == by_name(gm)


STAT_BLOCKS = """Type,Creature,Armor Class,Hit Points,Speed,STR,Skills,Caster level,Status,Notes
Beast,Reed cat,13 (thick fur),9 (2d6 + 2),30 ft.,8 (−1),"Stealth +6, Sleight of Hand +2",9,Hungry,"Fears fire.

Purrs."
Giant,Weir troll,"14 (hide), 11 while prone",8d10+24 (68),"40 ft., swim 20 ft.",19 (+4),—,,,
"""


def test_a_bestiary_is_read_as_its_stat_blocks_are_printed():
    cat = {"AC": 13, "speed": 30, "STR": 8, "Stealth": 6, "Sleight of Hand": 2}
    assert characters(STAT_BLOCKS.encode()) == [
        {"name": "Reed cat", "hp": 9, "attributes": cat, "gm_notes": "Fears fire.\n\nPurrs."},
        {"name": "Weir troll", "hp": 68, "attributes": {"AC": 14, "speed": 40, "STR": 19}},
    ]
    assert read_roster(STAT_BLOCKS.encode()).unused_columns == ["Type", "Caster level", "Status"]


@pytest.mark.parametrize(
    ("heading", "cell", "value"),
    [
        ("AC", "15 w/ shield", 15),
        ("AC", "7 [12]", 7),
        ("DEX", "14/+2", 14),
        ("speed", "walk 30", 30),
        ("level", "3rd", 3),
    ],
)
def test_a_number_is_read_without_what_stands_beside_it(heading, cell, value):
    assert characters(f"Name,HP,{heading}\nOrc,9,{cell}".encode())[0]["attributes"] == {heading: value}


def test_the_preview_shows_a_note_that_would_be_replaced(gm):
    gm.send(hero(gm_notes="A spy"))
    [change] = gm.preview_roster(b"Name,HP,Notes\nMira,12,A friend").changes
    assert "A spy" in change.text and "A friend" in change.text


@pytest.mark.parametrize("headings", ["Monster,Name", "Player,PC", "NPC,Character name", "Player,Monster"])
def test_the_surest_heading_gives_the_name(headings):
    assert characters(f"{headings},HP\nyes,Mira,12".encode()) == [{"name": "Mira", "hp": 12}]


@pytest.mark.parametrize(
    ("skills", "read"),
    [("Guns 2", {"levels": {"guns": 2}}), ("Guns +2", {"attributes": {"Guns": 2}}), ("Guns and knots", {})],
)
def test_a_list_of_skills_holds_levels_or_bonuses_or_is_left_alone(skills, read):
    assert characters(f"Name,HP,Skills\nMira,12,{skills}".encode()) == [{"name": "Mira", "hp": 12, **read}]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8", ["Mira", "Gorzag"]),
        ("utf-8", ["Rat №7"]),
        ("cp1251", ["Святослав", "Людмила"]),
        ("cp932", ["魔法使い", "ゴブリン"]),
        ("cp949", ["고블린", "전사"]),
        ("cp1252", ["Zoë", "Søren"]),
        ("cp1252", ["Lúthien", "Ångström", "Éowyn", "Théoden"]),
        ("cp1252", ["Éowyn", "Íñigo", "Müller", "Chloé"]),
        ("cp1252", ["Þóra", "Dáin", "Nazgûl", "Fëanor", "Jürgen", "João"]),
        ("cp1250", ["Łukasz", "Małgorzata", "Świętosław", "Błażej"]),
        ("cp1253", ["Νίκος", "Ελένη", "Οδυσσέας"]),
    ],
)
def test_the_encoding_is_found_and_named(encoding, names):
    roster = read_roster(as_csv([["Name", "HP"], *([name, 5] for name in names)], encoding))
    assert (roster.encoding, [row["name"] for row in roster.rows]) == (encoding, names)


def test_another_encoding_can_be_chosen(gm):
    polish = "Name,HP,Party\nŁucja,9,yes\n".encode("cp1250")
    preview = gm.preview_roster(polish, encoding="Windows-1250")
    assert (preview.added, preview.encoding) == (["Łucja"], "cp1250")
    for wrong in ("utf-8", "zip", "klingon"):
        with pytest.raises(Invalid, match="encoding"):
            gm.import_roster(polish, encoding=wrong)
    assert gm.import_roster(polish, encoding="cp1250").outcome["added"] == ["Łucja"]


@pytest.mark.parametrize(("hp", "rows"), [("lots", [2, 2, 3, 4]), ("9", [2, 3])])
def test_all_bad_cells_are_reported_at_once(gm, hp, rows):
    with pytest.raises(Invalid) as refusal:
        gm.import_roster(f"Name,HP,Armor\nA,{hp},mithril\nB,3,bark\nC,{hp},\n".encode(), party=True)
    assert [fault["row"] for fault in refusal.value.extra["faults"]] == rows
    assert len(refusal.value.detail.splitlines()) == len(rows)


@pytest.mark.parametrize("party", [True, False])
def test_nobody_is_added_until_it_is_said_who_is_in_the_party(gm, party):
    roster = b"Name,HP\nWight,20\n"
    assert gm.preview_roster(roster).needs_party
    for unsaid in (lambda: gm.import_roster(roster), lambda: gm.do("import_roster", rows=[{"name": "Wight", "hp": 2}])):
        with pytest.raises(Invalid) as refusal:
            unsaid()
        assert (refusal.value.extra["field"], by_name(gm)) == ("party", {})
    gm.import_roster(roster, party=party)
    assert not gm.preview_roster(roster).needs_party
    assert gm.import_roster(b"Name,HP\nWight,22\n").outcome["updated"] == ["Wight"]
    assert gm.import_roster(b"Name,HP\nWight,22\n", party=not party).outcome["unchanged"] == ["Wight"]
    assert (by_name(gm)["Wight"]["party"], by_name(gm)["Wight"]["hidden"]) == (party, not party)


def test_foes_of_one_name_are_added_once_and_updated_in_order(gm):
    gm.import_roster(b"Name,HP\nRat,2\nRat,3\n", party=False)
    gm.import_roster(b"Name,HP\nRat,2\nRat,4\n", party=False)
    assert [sheet["hp"]["max"] for sheet in gm.state().state["characters"].values()] == [2, 4]


def test_an_export_brings_everyone_as_they_are_to_a_new_campaign_and_changes_nothing_in_its_own(server, gm):
    named = {"attributes": {"Strength": 3, "STR": 4}, "levels": {"Guns": 2}, "resources": {"slots; 1st": 12}}
    gm.send(hero(**named, conditions=["prone", "sad"], gm_notes="- a spy\n- 9/12", current_hp=9))
    gm.do("spend", character="mira", resource="slots; 1st", amount=3)
    gm.do("set_resource", character="mira", resource="gold", current=15)
    for name, party, hidden in (("3/4", True, True), ("# 1", False, False), ("Total", False, True)):
        gm.do("create_character", id=f"c{len(name)}{party}", name=name, hp=5, party=party, hidden=hidden)
    gm.do("declare_death", character="c3False")
    gm.do("declare_death", character="c5False")
    gm.do("hold_funeral", characters=["c5False"])
    export, other = gm.roster_csv(), server.new_campaign()
    assert b'"9 of 12"' in export and b'"\'3/4"' in export
    other.import_roster(export)
    assert other.state().state["characters"] == gm.state().state["characters"]
    gm.do("hide", character="c3False")
    gm.do("spend", character="mira", resource="gold")
    assert len(gm.import_roster(export).outcome["unchanged"]) == 4
    other.do("undo")
    assert by_name(other) == {}


def test_an_id_is_exported_so_that_a_spreadsheet_leaves_it_alone(gm):
    ids = ["012345678901", "1234567e8901", "na"]
    for id in ids:
        gm.do("create_character", id=id, name=f"Orc {id}x", hp=5)
    assert all(f'"\'{id}"'.encode() in gm.roster_csv() for id in ids)
    assert [row["id"] for row in characters(gm.roster_csv())] == ids


@pytest.mark.parametrize("cell", ["At rest.", "at_rest", "ａｔ ｒｅｓｔ"])
def test_a_status_is_read_however_it_is_typed(cell):
    assert characters(f"Name,HP,Status\nMira,9,{cell}".encode())[0]["status"] == "at_rest"


def test_an_export_tells_namesakes_apart_in_any_order(server, gm):
    for id, hp in (("a", 5), ("b", 6)):
        gm.do("create_character", id=id, name="Orc", hp=hp)
    gm.do("create_character", name="Orc 2", hp=7)
    edited = b"Name,HP,Party,Roster id\nOrc,16,no,b\nOrc,15,no,a\nOgre,30,no,a\n"
    for seat in (gm, server.new_campaign()):
        seat.import_roster(edited)
        assert len(seat.import_roster(edited).outcome["unchanged"]) == 3
        assert [seat.state().state["characters"][id]["hp"]["max"] for id in "ab"] == [15, 16]
