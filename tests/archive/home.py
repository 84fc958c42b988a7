"""One installation, worked on without a server."""

import io
import json
import subprocess
from contextlib import closing
from zipfile import ZipFile

from msgspec import structs
from sqlalchemy import delete, text

from campaign.archive.backups.writing import back_up
from campaign.archive.media import identify, parts_of, stored_parts, storing
from campaign.archive.opening import connect, prepare
from campaign.archive.restore.procedure import restore
from campaign.archive.scratch_space import scratch_folder
from campaign.archive.transfer.imports import import_export
from campaign.files import make_private_folder
from campaign.history.replay import state_at
from campaign.settings import Settings
from events.store import campaigns, media, seats
from events.store.database import in_turns
from events.store.log import Log, append
from events.store.rows import Row
from events.store.schema import entries
from tests.support.cast import hero
from tests.support.server import CAMPAIGN, clean_environment
from tests.support.table import InProcess, Table


class Home:
    def __init__(self, data, database_url=None):
        self.settings = Settings(data=data, database_url=database_url)
        self.backup_folder, self._database = self.settings.backup_folder, None

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    @property
    def database(self):
        if self._database is None:
            make_private_folder(self.settings.data)
            self._database = connect(self.settings)
            prepare(self._database, self.settings)
        return self._database

    def close(self):
        if self._database:
            self._database.close()
        self._database = None

    def table(self, name="The Orc Road"):
        """A new campaign, with Mira in it."""
        table = Table(self.database)
        table.given({"type": "rename_campaign", "name": name}, hero())
        return table

    def bring_in(self, export, workers=InProcess):
        """Return the seat of the new campaign's game master."""
        with closing(workers(self.database.location)) as pool, scratch_folder(self.settings) as scratch:
            return import_export(self.database, pool, export, scratch)[0]

    def read(self, job, *args):
        with self.database.reading() as connection:
            return job(connection, *args)

    def run(self, statement, **parameters):
        with self.database.writing() as connection:
            connection.execute(text(statement), parameters)

    def damage(self, table, position=3):
        statement = "UPDATE entries SET payloads = :junk WHERE campaign = :id AND position = :position"
        self.run(statement, junk=b"[{", id=table.campaign, position=position)

    def rewrite_latest(self, table, **fields):
        """With sound checksums, as if it had been saved so."""
        with self.database.writing() as connection:
            [row] = Log(connection, table.campaign).rows(table.position - 1)
            connection.execute(delete(entries).filter_by(campaign=row.campaign, position=row.position))
            append(connection, [Row.of(row.campaign, structs.replace(row.entry(), **fields), row.previous)])

    def upload(self, table, content):
        file = identify(parts_of(io.BytesIO(content)))
        in_turns(self.database, storing(table.campaign, file, parts_of(io.BytesIO(content))))
        return file

    def contents(self):
        """All that a backup must bring back, by each campaign's name."""

        def of(connection, id, head):
            log = Log(connection, id)
            return {
                "entries": list(log.entries()),
                "state": state_at(log, head),
                "seats": seats.of_campaign(connection, id),
                "audio": [b"".join(stored_parts(connection, id, file)) for file in media.every(connection, id)],
            }

        return {each.name: self.read(of, each.id, each.head) for each in self.read(campaigns.every)}

    def back_up(self, reason="manual"):
        return back_up(self.database, self.settings, reason).file

    def back_up_with_audio_beside(self, reason):
        """As release 0.1.0 did when there was much audio."""
        file = self.back_up(reason)
        files = unzipped(file.read_bytes())
        beside = [name for name in files if name.startswith("audio/")]
        (self.backup_folder / "audio").mkdir(exist_ok=True)
        for name in beside:
            (self.backup_folder / name).write_bytes(files.pop(name))
        files["backup.json"] = json.dumps(json.loads(files["backup.json"]) | {"audio_beside": beside})
        file.write_bytes(zipped(files))
        return file

    def restore(self, file, name=None):
        self.close()
        return restore(self.settings, file, name and (lambda found: next(each for each in found if each.name == name)))

    def campaign(self, *words, fails=False, **details):
        """What the command line prints."""
        self.close()
        places = {"CAMPAIGN_DATA": str(self.settings.data), "CAMPAIGN_DATABASE_URL": self.settings.database_url or ""}
        done = subprocess.run(
            [*CAMPAIGN, *map(str, words)], env=clean_environment(**places), capture_output=True, text=True, **details
        )
        assert done.returncode == int(fails), done.stderr
        return done.stdout + done.stderr


def unzipped(content):
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files, **options):
    content = io.BytesIO()
    with ZipFile(content, "w", **options) as archive:
        for name, member in files.items():
            archive.writestr(name, member)
    return content.getvalue()
