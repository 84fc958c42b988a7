"""Add the pins that are missing, and change none: `python -m tests.archive.freeze`.

Each numbered folder in `frozen` holds a database, an export and a backup as one release wrote them. When an event is
in none of them, `story.jsonl` is played into a new one.
"""

import hashlib
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from msgspec import inspect

from campaign.archive.transfer.exports import write_export
from events import codec
from events.catalog import catalog
from projections.evolve import VERSION, evolve
from projections.records import RECORDS
from projections.state import State
from projections.timeline import revise
from tests.archive.home import Home, unzipped
from tests.support.pictures import PAINTING, PICTURE
from tests.support.sound import noise
from tests.support.table import Table
from tests.support.world import import_notes

FROZEN = Path(__file__).parent / "frozen"
SHAPES = FROZEN / "shapes.json"


def folders():
    return sorted(FROZEN.glob("[0-9]*"), key=lambda folder: int(folder.name))


def read(file):
    return json.loads(file.read_text("utf-8")) if file.exists() else {}


def write(file, value):
    file.write_text(json.dumps(value, indent=1, ensure_ascii=False, sort_keys=True) + "\n", "utf-8")


def shape_of(kind):
    return _shape(inspect.type_info(kind))


def _shape(info):
    """Names, types and defaults, whatever the order of fields and the names of classes."""
    match info:
        case inspect.Metadata():
            return _shape(info.type)
        case inspect.DataclassType() | inspect.StructType():
            return "{" + ", ".join(sorted(map(_field, info.fields))) + "}"
        case inspect.UnionType():
            return " | ".join(sorted(map(_shape, info.types)))
        case inspect.LiteralType():
            return " | ".join(sorted(map(repr, info.values)))
        case inspect.CollectionType():
            return f"[{_shape(info.item_type)}, ...]"
        case inspect.TupleType():
            return f"[{', '.join(map(_shape, info.item_types))}]"
        case inspect.DictType():
            return f"{{{_shape(info.key_type)}: {_shape(info.value_type)}}}"
    return type(info).__name__.removesuffix("Type").lower()


def _field(field):
    default = field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
    given = "" if field.required else f" = {msgspec.json.encode(default).decode()}"
    return f"{field.encode_name}: {_shape(field.type)}{given}"


def lines_of(folder):
    return [json.loads(line) for line in unzipped((folder / "export.zip").read_bytes())["log.jsonl"].splitlines()]


def unfrozen_events():
    return catalog().keys() - {name for folder in folders() for line in lines_of(folder) for name in line["types"]}


def own_records():
    return [(collection, kind) for collection, kind in RECORDS.items() if kind.__module__.startswith("projections.")]


def digest_of_folds(folder):
    """Of the records' shapes, and of the whole state after each entry."""
    log = {
        line["position"]: codec.decode(line["position"], " ".join(line["types"]), json.dumps(line["payloads"]).encode())
        for line in lines_of(folder)
    }
    state, struck, digest = (
        State(),
        {},
        hashlib.sha256(str(sorted((collection, shape_of(kind)) for collection, kind in own_records())).encode()),
    )
    for position, events in log.items():
        revise(struck, position, events)
    for position in sorted(log.keys() - struck.keys()):
        evolve(state, log[position])
        digest.update(msgspec.json.encode(sorted(state.contents().items()), order="sorted"))
    return digest.hexdigest()[:32]


def play_the_story(folder):
    with TemporaryDirectory() as scratch, Home(Path(scratch)) as home:
        table = Table(home.database)
        ana, sound = table.invite("Ana", characters=["mira"]), home.upload(table, noise())
        home.upload(table, PAINTING)
        for line in (FROZEN / "story.jsonl").read_text("utf-8").splitlines():
            line = line.replace("AUDIO", sound.id).replace("PICTURE", PICTURE.id)
            command = json.loads(line.replace('"LATEST"', str(table.position)))
            (ana if command.pop("as", None) else table).send(command, key=str(table.position))
        note = "---\naliases: [Hob]\n---\nOf [[Reed Ford]]. %%A spy.%% ![[hob.png]]"
        import_notes(table, {"People/The miller.md": note, "hob.png": PAINTING})
        held = {name for entry in table.read(lambda log: list(log.entries())) for name in entry.types.split()}
        if missing := unfrozen_events() - held:
            raise SystemExit(f"Add commands to {FROZEN / 'story.jsonl'} that record {', '.join(sorted(missing))}.")
        folder.mkdir()
        write(folder / "state.json", {"gm": table.state(), "table": ana.state()})
        table.read(write_export, folder / "export.zip")
        shutil.copy(home.back_up(), folder / "backup.zip")
        with closing(sqlite3.connect(home.settings.location)) as database:
            database.execute("VACUUM INTO ?", [str(folder / "campaigns.sqlite")])


if __name__ == "__main__":
    if unfrozen_events():
        play_the_story(FROZEN / str(len(folders()) + 1))
    write(SHAPES, {name: shape_of(kind) for name, kind in catalog().items()} | read(SHAPES))
    for folder in folders():
        write(folder / "folds.json", {str(VERSION): digest_of_folds(folder)} | read(folder / "folds.json"))
