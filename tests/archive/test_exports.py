import json
import re
import struct
from pathlib import Path
from random import Random
from zipfile import ZIP_BZIP2, ZIP_DEFLATED

import msgspec
import pytest
from sqlalchemy import func, select
from websockets.exceptions import ConnectionClosed

from campaign.archive.jobs import unwatched
from campaign.archive.restore.backup_file import check_database
from campaign.archive.transfer.exports import Line, write_export
from campaign.archive.transfer.validation import validate_export
from campaign.problems import Forbidden, Invalid, NotFound, TooLarge, Unauthorized
from campaign.worker_pool import Workers
from events.store import campaigns
from events.store.schema import entries
from tests.archive.home import unzipped, zipped
from tests.support.cast import hero, lurker, note, wounded
from tests.support.sound import noise
from tests.support.table import Table


@pytest.fixture(scope="module")
def played(server):
    gm = server.new_campaign("Íñigo’s Road")
    server.invite(gm, "Ana")
    gm.send(hero(), key="a-key-of-mine")
    gm.send(lurker())
    gm.do("start_session", title="One")
    gm.do("note", text="Two lines,\r\nand a separator\u2028too.", secret=True, to=["Ana"])
    gm.do("roll", expression="3d6")
    gm.do("undo")
    gm.do("wound", character="mira", amount=5)
    return gm


@pytest.fixture(scope="module")
def export(server, played):
    return server.ask(played, "GET", "/export").content


def send(server, content):
    return server.request("POST", "/api/imports", content=content).json()


def with_log(change):
    return lambda files: zipped(files | {"log.jsonl": change(files["log.jsonl"])})


def with_lines(change):
    return with_log(lambda log: b"".join(change(log.splitlines(keepends=True))))


def with_sound_checksums(change):
    """As a faulty or a newer program would write it."""

    def signed(log):
        lines, previous = msgspec.json.Decoder(Line).decode_lines(change(log)), ""
        for line in lines:
            line.checksum = previous = line.checksum_after(previous)
        return msgspec.json.Encoder().encode_lines(lines)

    return with_log(signed)


def with_time(time):
    return with_sound_checksums(lambda log: re.sub(rb'"at":"[^"]+"', f'"at":"{time}"'.encode(), log, count=1))


def with_manifest(**fields):
    return lambda files: zipped(files | {"campaign.json": json.dumps(json.loads(files["campaign.json"]) | fields)})


def test_an_import_has_the_whole_history(server, played, tmp_path):
    played.export(tmp_path / "road.zip")
    copy = server.client(server.owner().import_campaign(tmp_path / "road.zip").link)
    assert copy.link.campaign != played.link.campaign
    assert (copy.state(), copy.log(), copy.sessions()) == (played.state(), played.log(), played.sessions())
    assert copy.log(search="separator") == played.log(search="separator") != []
    assert [seat.name for seat in copy.seats().seats] == ["Game master"]
    assert [entry.position for entry in server.invite(copy, "Ana").log()] == [1, 2, 4, 6, 7, 8]
    assert copy.do("redo").outcome == {"redone": [6]}


def test_an_export_holds_a_line_for_each_entry_and_no_credential(server, played, export):
    files = unzipped(export)
    lines = [json.loads(line) for line in files["log.jsonl"].splitlines()]
    assert [line["position"] for line in lines] == list(range(1, 9))
    assert set(lines[1]) == {"position", "at", "kind", "types", "payloads", "forms", "about", "shown", "checksum"}
    assert played.link.token.encode() not in b"".join(files.values())
    with pytest.raises(Forbidden):
        server.invite(played, "Bo").export(server.data / "theirs.zip")
    assert not list(server.data.glob("theirs*"))


RESAVED = {
    "in a folder": lambda files: zipped({f"My road/{name}": each for name, each in files.items()}),
    "on Windows": lambda files: zipped({f"road\\{name}": each for name, each in files.items()}),
    "on a Mac": lambda files: zipped(files | {"__MACOSX/._log.jsonl": b"\0\5", ".DS_Store": b"\0"}),
    "CRLF": lambda files: zipped({name: each.replace(b"\n", b"\r\n") for name, each in files.items()}),
    "CR": with_log(lambda log: log.replace(b"\n", b"\r")),
    "byte order mark": lambda files: zipped({name: b"\xef\xbb\xbf" + each for name, each in files.items()}),
    "blank lines": with_log(lambda log: log.replace(b"\n", b"\n\n").rstrip()),
    "formatted again": with_lines(lambda lines: [json.dumps(json.loads(line)).encode() + b"\n" for line in lines]),
}


@pytest.mark.parametrize("how", RESAVED)
def test_an_export_that_was_zipped_again_still_works(server, played, export, how):
    copy = server.client(send(server, RESAVED[how](unzipped(export)))["link"])
    assert (copy.state(), copy.log()) == (played.state(), played.log())


def claiming_gigabytes(files):
    content = bytearray(zipped(files | {"a": b"", "b": b""}))
    for name in (b"a", b"b"):
        header = next(
            at for at in range(len(content)) if content[at : at + 4] == b"PK\1\2" and content[at + 46] == name[0]
        )
        struct.pack_into("<I", content, header + 24, 3 * 1024**3)
    return bytes(content)


SPOILED = {
    "not a zip": lambda files: files["log.jsonl"],
    "was cut short, or its end": lambda files: zipped(files)[:-40],
    "is damaged (Bad CRC": lambda files: zipped(files).replace(b'"amount":5', b'"amount":6'),
    "not an export": lambda files: zipped({"word/document.xml": b"<xml/>"}),
    "is a backup": lambda files: zipped({"backup.json": b"{}"}),
    "has no campaign.json": lambda files: zipped({"log.jsonl": files["log.jsonl"]}),
    "has no log.jsonl": lambda files: zipped({"campaign.json": files["campaign.json"]}),
    "another program's": lambda files: zipped(files | {"campaign.json": b'{"title": "Mine"}'}),
    "more than one": lambda files: zipped(files | {"old/log.jsonl": b""}),
    "compression": lambda files: zipped(files, compression=ZIP_BZIP2),
    "written by a newer release": with_manifest(export_format=4, entries="any shape"),
    "4 GiB at most": claiming_gigabytes,
    "64 MiB at most": lambda files: zipped(files | {"log.jsonl": b"x" * 2**26}, compression=ZIP_DEFLATED),
    "has 7 entries, and not 8": with_lines(lambda lines: lines[:-1]),
    "has 0 entries": with_log(lambda log: b""),
    "position 8 can't be read: its line": with_log(lambda log: log[:-30]),
    "position 3 can't be read: it is missing": with_lines(lambda lines: lines[:2] + lines[3:]),
    "knows no event session_started.2": with_sound_checksums(
        lambda log: log.replace(b"session_started.1", b"session_started.2")
    ),
    "position 8 can't be read: Expected `int`": with_sound_checksums(
        lambda log: log.replace(b'"amount":5', b'"amount":"5"')
    ),
    "position 8 can't be read: it doesn't fit": with_sound_checksums(
        lambda log: log.replace(b'"amount":5,"character":"mira"', b'"amount":5,"character":"nobody"')
    ),
    "position 8 can't be read: its checksum": with_log(lambda log: log.replace(b'"amount":5', b'"amount":6')),
    "an entry that it can't have": with_sound_checksums(
        lambda log: log.replace(b'"positions":[6]', b'"positions":[1]')
    ),
    "position 1 can't be read: its line": with_sound_checksums(lambda log: log.replace(b'"at":"', b'"at":"about ', 1)),
    "out of range": with_time("0001-01-01T00:00:00+01:00"),
    "has no zone": with_time("2024-03-01T20:00:00"),
    "not UTF-8": with_log(lambda log: log.decode().encode("utf-16")),
    "has no audio/abc.wav": with_manifest(audio=[{"id": "abc", "media_type": "audio/wav", "size": 1}]),
}


@pytest.mark.parametrize("cause", SPOILED)
def test_a_spoiled_export_is_refused_with_the_cause_and_imports_nothing(server, export, cause):
    before = server.request("GET", "/api/campaigns").json()
    problem = send(server, SPOILED[cause](unzipped(export)))
    assert cause in problem["detail"]
    assert problem["code"] == ("too_large" if "at most" in cause else "invalid")
    assert server.request("GET", "/api/campaigns").json() == before


@pytest.mark.parametrize("field", [b'"kind":"', b'"about":["', b'"shown":["'])
def test_a_separator_in_a_word_is_refused(server, export, field):
    spoil = with_sound_checksums(lambda log: log.replace(field, field + b"\\u0000"))
    assert "matching regex" in send(server, spoil(unzipped(export)))["detail"]


@pytest.fixture
def long_log(home, tmp_path):
    """Its export is read in several pages, by two workers at once, and its last entry undoes one of the first."""
    table, rng = home.table(), Random(1)
    table.given(wounded(), *(note(rng.randbytes(5000).hex()) for _ in range(100)), {"type": "undo", "position": 4})
    table.read(write_export, tmp_path / "long.zip")
    return table, unzipped((tmp_path / "long.zip").read_bytes())


def test_a_long_export_is_imported_whole(home, long_log, tmp_path):
    table, _ = long_log
    copy = Table(home.database, campaign=home.bring_in(tmp_path / "long.zip", Workers).campaign)
    assert (copy.loaded.state, copy.log()) == (table.loaded.state, table.log())
    verdicts = check_database(home.settings, None, unwatched)
    assert [(each.name, each.faults) for each in verdicts] == [("The Orc Road", [])] * 2


def test_a_long_export_that_is_refused_late_leaves_no_row(home, long_log, tmp_path):
    _, files = long_log
    dependent = with_sound_checksums(lambda log: log.replace(b'"positions":[4]', b'"positions":[3]'))
    spoiled = {
        "position 4 can't be read: it doesn't fit": dependent(files),
        # The reader's refusal is given before the replay's, though that is of an earlier entry.
        "added to": with_manifest(entries=104)(unzipped(dependent(files))),
        "position 105 can't be read: its line": with_log(lambda log: log[:-30])(files),
    }
    for cause, content in spoiled.items():
        (tmp_path / "long.zip").write_bytes(content)
        for way in (home.bring_in, validate_export):
            with pytest.raises(Invalid, match=cause):
                way(tmp_path / "long.zip")
        assert (home.read(campaigns.hidden), len(home.read(campaigns.every))) == ([], 1)
        assert home.read(lambda connection: connection.scalar(select(func.count()).select_from(entries))) == 105


def test_a_time_in_another_zone_is_imported_as_utc(server, export):
    content = with_time("2024-03-01T20:00:00.1239+02:00")(unzipped(export))
    imported = send(server, content)
    first = server.request("GET", f"/api/campaigns/{imported['id']}/export").content
    assert json.loads(unzipped(first)["log.jsonl"].splitlines()[0])["at"] == "2024-03-01T18:00:00.123Z"


def test_only_the_owner_imports_and_deletes(server, played, export):
    assert server.request("POST", "/api/imports", played.link.token, content=export).status_code == 403
    assert server.ask(played, "DELETE", "").status_code == 403


def test_a_deleted_campaign_leaves_an_export_that_brings_it_back(server, gm):
    gm.send(hero())
    log, owner, table = gm.log(), server.owner(), server.sit(gm)
    left = owner.delete(gm.link.campaign)
    assert Path(left.export).parent == server.data / "backups" / "deleted"
    assert gm.link.campaign not in [each.id for each in owner.campaigns()]
    with pytest.raises(ConnectionClosed):
        table.wait_for("nothing")
    with pytest.raises(Unauthorized):
        gm.state()
    with pytest.raises(NotFound):
        owner.delete(gm.link.campaign)
    assert server.client(owner.import_campaign(left.export).link).log() == log


def test_a_changed_byte_is_either_refused_or_of_no_account(laptop, tmp_path):
    laptop.table().read(write_export, tmp_path / "road.zip")
    content = (tmp_path / "road.zip").read_bytes()
    refused = 0
    for at in [*range(0, len(content) - 160, 23), *range(len(content) - 160, len(content))]:
        (folder := tmp_path / str(at)).mkdir()
        (folder / "road.zip").write_bytes(content[:at] + bytes([content[at] ^ 0x81]) + content[at + 1 :])
        try:
            assert validate_export(folder / "road.zip").campaign.name == "The Orc Road"
        except (Invalid, TooLarge):
            refused += 1
    assert refused > 80


def test_any_changed_digit_of_the_log_is_refused(laptop, tmp_path):
    table = laptop.table()
    table.given(lurker(), {"type": "undo"}, lurker())
    table.read(write_export, tmp_path / "road.zip")
    files = unzipped((tmp_path / "road.zip").read_bytes())
    log = files["log.jsonl"]
    for at in (at for at in range(len(log)) if log[at : at + 1].isdigit()):
        (folder := tmp_path / str(at)).mkdir()
        changed = log[:at] + bytes([log[at] ^ 1]) + log[at + 1 :]
        (folder / "road.zip").write_bytes(zipped(files | {"log.jsonl": changed}))
        position = log.count(b"\n", 0, at) + 1
        with pytest.raises(Invalid, match=f"at position {position} "):
            validate_export(folder / "road.zip")


def test_damaged_audio_does_not_cost_an_export_its_history(laptop, tmp_path):
    table = laptop.table()
    sound = laptop.upload(table, noise())
    table.do("add_track", name="Rain", audio=sound.id, seconds=1)
    laptop.run("DELETE FROM audio_parts")
    assert table.read(write_export, tmp_path / "road.zip").damaged_audio == [sound.id]
    assert validate_export(tmp_path / "road.zip").audio == []


def test_a_deletion_on_one_node_sends_away_the_tables_of_another(nodes):
    here, there = nodes
    gm = here.new_campaign()
    table = there.sit(gm)
    here.owner().delete(gm.link.campaign)
    with pytest.raises(ConnectionClosed):
        table.wait_for("nothing")
