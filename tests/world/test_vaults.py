"""Vaults in and out, on both kinds of database."""
# ruff: noqa: F811  (Fixtures are imported.)

import json
import unicodedata

import pytest

from campaign.archive.jobs import unwatched
from campaign.archive.restore.backup_file import check_database
from tests.archive.conftest import home, laptop, server  # noqa: F401
from tests.archive.home import unzipped
from tests.support.table import Table
from tests.support.world import all_of_the_world, import_notes, page, zipped
from tests.world.test_pages import anna, refusal, titles  # noqa: F401

VAULT = {
    "People/Baron Vessek.md": b"---\r\naliases:\r\n- Zzyxleech\r\n---\r\nOwns [[South/Inn#Ale|an inn]]. %%Z%%\r\n",
    "People/Zzyxmaster.md": "\ufeffServed by [[Zzyxleech]], at [the inn](../North/Inn.md).".encode(),
    "North/Inn.md": "Café crème, déjà vu, and a naïve fiancée.".encode("cp1252"),
    "South/Inn.md": b"> [!tip] Ale\n> Good.",
    "South/Road.md": b"To the [[Inn]], by [a path](Old%20Path.md).",
    "South/Old Path.md": b"",
}
CLUTTER = {".obsidian/app.json": b"{}", ".trash/Old.md": b"Old.", "__MACOSX/._a.md": b"\0", "Rules.pdf": b"%PDF"}


def send(server, gm, notes, query=""):
    return server.ask(gm, "POST", f"/vault{query}", content=zipped(notes)).json()


def exported(server, seat):
    return unzipped(server.ask(seat, "GET", "/vault").content)


def ids(gm):
    return {f"{each.folder}/{each.title}": each.id for each in gm.pages()}


def test_a_vault_comes_in_hidden_as_one_entry_and_goes_out_unchanged(server, gm, anna):
    entry = send(server, gm, VAULT | CLUTTER)
    assert (entry["position"], entry["text"]) == (2, "A vault is imported: 6 pages added, and hidden.")
    left_out = {each["path"] for each in entry["outcome"]["report"]["left_out"]}
    assert left_out == {".obsidian/", ".trash/", "__MACOSX/", "Rules.pdf"}
    assert (exported(server, gm), exported(server, anna), anna.log(after=1)) == (VAULT, {}, [])
    gm.do("undo")
    assert gm.pages() == []


def test_links_lead_where_obsidians_do(server, gm):
    send(server, gm, VAULT)
    id = ids(gm)
    assert gm.page(id["People/Baron Vessek"]).links == [id["South/Inn"]]
    assert gm.page(id["People/Zzyxmaster"]).links == [id["People/Baron Vessek"], id["North/Inn"]]
    assert gm.page(id["South/Road"]).links == [id["South/Inn"], id["South/Old Path"]]
    assert (titles(gm, "fiancee"), titles(gm, kind="person")) == (["Inn"], ["Baron Vessek", "Zzyxmaster"])


def test_a_players_vault_has_no_folders_front_matter_or_secrets(server, gm, anna):
    send(server, gm, VAULT)
    gm.do("reveal_page", page=ids(gm)["People/Baron Vessek"])
    assert exported(server, anna) == {"Baron Vessek.md": b"Owns an inn.\n"}


def test_importing_again_updates_adds_nothing_twice_and_keeps_an_edit(server, gm):
    send(server, gm, VAULT)
    id = ids(gm)
    gm.do("write_page", id=id["South/Road"], title="Road", text="Washed out.")
    changed = VAULT | {"South/Road.md": b"Paved.", "South/Inn.md": b"Burned.", "New.md": b"New."}
    would = send(server, gm, changed, "?preview=true")
    assert would == {
        "pictures": 0,
        "added": ["New.md"],
        "updated": ["South/Inn.md"],
        "unchanged": 4,
        "kept": ["South/Road.md"],
        "left_out": [],
    }
    assert len(gm.pages()) == 6
    assert send(server, gm, changed)["outcome"]["report"] == would
    assert exported(server, gm) == changed | {"South/Road.md": b"Washed out."}


def test_a_vault_zipped_from_further_out_or_on_a_mac_is_the_same_vault(server, gm):
    send(server, gm, {"Café.md": b"One.", "Inn.md": b"Two."})
    again = {unicodedata.normalize("NFD", "Notes/Café.md"): b"One.", "Notes/Inn.md": b"Three."}
    assert send(server, gm, again)["text"] == "A vault is imported: 1 page updated and 1 page unchanged."


def test_an_exported_vault_adds_nothing_when_it_comes_back(server, gm):
    for _ in range(2):
        gm.do("write_page", title="What: now/then?", text="Twice.", folder="Odd")
    files = exported(server, gm)
    assert sorted(files) == ["Odd/What now then 2.md", "Odd/What now then.md"]
    assert send(server, gm, files)["outcome"]["unchanged"] == 2


def test_a_retry_imports_once(server, gm):
    for _ in range(2):
        reply = server.ask(gm, "POST", "/vault", content=zipped(VAULT), headers={"Idempotency-Key": "once"})
    assert (reply.json()["position"], gm.info().position) == (2, 2)


@pytest.mark.parametrize(
    "content", [b"", b"# Not a zip", zipped(CLUTTER), zipped(VAULT)[:-30], zipped({"../Up.md": b"x"})]
)
def test_what_is_no_vault_is_refused(server, gm, content):
    assert server.ask(gm, "POST", "/vault", content=content).json()["code"] == "invalid"


def test_a_note_past_the_limit_is_left_out_by_name(server, gm):
    [left_out] = send(server, gm, {"Long.md": b"x" * 500_001, "Short.md": b"x"})["outcome"]["report"]["left_out"]
    assert (left_out["path"], "500,000" in left_out["reason"]) == ("Long.md", True)


def test_forks_and_exports_carry_pages(server, gm):
    send(server, gm, VAULT)
    gm.do("write_page", title="Later", text="Written here.")
    fork = server.client(gm.fork("Before", at=2).link)
    copy = server.request("POST", "/api/imports", content=server.ask(gm, "GET", "/export").content).json()
    assert exported(server, fork) == VAULT
    assert exported(server, server.client(copy["link"])) == VAULT | {"Later.md": b"Written here."}


def test_a_backup_carries_pages(home, laptop):
    table = home.table()
    import_notes(table, {"Inn.md": b"Ale. %%Rats.%%"})
    before = all_of_the_world(table)
    laptop.restore(home.back_up())
    assert all_of_the_world(Table(laptop.database, campaign=table.campaign))["pages"] == before["pages"]
    laptop.campaign("rebuild")
    laptop.campaign("verify")


def test_the_terminal_imports_a_folder_or_a_note_and_exports_them(laptop, tmp_path):
    laptop.campaign("new", "The Orc Road")
    for path, content in (VAULT | CLUTTER).items():
        (file := tmp_path / "notes" / path).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
    assert "South/Road.md" in laptop.campaign("import-vault", tmp_path / "notes", "--preview")
    assert ".obsidian/" in laptop.campaign("import-vault", tmp_path / "notes")
    (tmp_path / "notes/South/Road.md").write_bytes(b"Paved.")
    assert "1 page updated" in laptop.campaign("import-vault", tmp_path / "notes/South/Road.md")
    assert "{+Paved+}" in laptop.campaign("page", "road", "--history")
    laptop.campaign("do", "reveal_page", "baron vessek")
    assert [each["title"] for each in json.loads(laptop.campaign("pages", "paved", "--json"))["pages"]] == ["Road"]
    laptop.campaign("export-vault", tmp_path / "out.zip")
    assert unzipped((tmp_path / "out.zip").read_bytes())["North/Inn.md"] == VAULT["North/Inn.md"]


@pytest.mark.parametrize("tables", [["audio_parts"], ["audio_parts", "audio"]])
def test_lost_texts_are_found_spare_the_other_pages_and_are_mended_by_importing_again(laptop, tables):
    table = laptop.table()
    import_notes(table, {"Inn.md": b"Ale."})
    table.do("write_page", id="road", title="Road", text="To the [[Inn]].")
    for name in tables:
        laptop.run(f"DELETE FROM {name}")
    [inn] = page(table, "road").links
    assert refusal(page, table, inn) == "unavailable"
    [verdict] = check_database(laptop.settings, None, unwatched)
    assert ["Import that vault again" in fault for fault in verdict.faults] == [True]
    import_notes(table, {"Inn.md": b"Ale."})
    assert page(table, inn).text == "Ale."
