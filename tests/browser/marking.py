"""A campaign in which every text that any command takes is a mark of its own, so that a leak names its source."""

import json
import re
from contextlib import suppress
from itertools import product
from random import Random

from campaign.engine.schemas import command_schemas
from campaign.problems import Problem
from tests.properties.improviser import Improviser, references
from tests.support.pictures import painted

MARK = re.compile(r"zq\d+z|\b[0-9a-f]{32}\b")
"""A word, or the id of a picture."""
SWITCHES = ("secret", "hidden", "blind", "to")
TRIES = 12


def _texts(schema):
    """The fields that take free words."""
    for name, field in schema["properties"].items():
        kinds = field.get("anyOf", [field])
        is_free = any(kind.get("maxLength") and "x-ref" not in kind for kind in kinds)
        if is_free and name not in ("id", "picture", "audio"):
            yield name


class Marker:
    def __init__(self, server, gm, confidant):
        self.server, self.gm, self.confidant, self.rng = server, gm, confidant, Random(3)
        self.sources = {}
        self.kept = set()
        """The marks that a command asked to keep from the table, whatever the server then does."""

    def word(self, source, *, kept=True):
        return self._note(f"zq{len(self.sources)}z", source, kept)

    def picture(self, source):
        content = painted(size=(9, 9 + len(self.sources)))
        return self._note(self.server.ask(self.gm, "POST", "/pictures", content=content).json()["id"], source, True)

    def _note(self, mark, source, kept):
        self.sources[mark] = source
        if kept:
            self.kept.add(mark)
        return mark

    def mark_every_command(self):
        """Each text of each command, in the open and behind each of its switches. Return the switches used."""
        used = set()
        self.gm.do("set_calendar", preset="gregorian", year=1, month=1, day=1)
        self.gm.do("import_creatures", creatures=[{"id": id, "name": id.title(), "hp": 2} for id in ("rat", "bat")])
        for type, schema in sorted(command_schemas().items()):
            switches = [name for name in SWITCHES if name in schema["properties"]]
            for text, switch in product(_texts(schema), [None, *switches]):
                if self._send_marked(type, text, switch) and switch:
                    used.add((type, switch))
        return used

    def _send_marked(self, type, text, switch):
        state = self.gm.state().state
        known = references(state) | {"seat": [self.confidant]}
        if not switch:
            known["character"] = ["mira", "orc", "gorzag"]
        mark = self.word(f"{type}.{text}, {switch or 'in the open'}", kept=False)
        words = f"1d6 # {mark}" if "examples" in str(command_schemas()[type]["properties"][text]) else mark
        audio = next(iter(state["tracks"].values()))["audio"]
        for _ in range(TRIES):
            command = Improviser(self.rng, known, fresh=f"n{len(self.sources)}", audio=audio).command(type)
            command = {name: value for name, value in command.items() if name not in SWITCHES} | {text: words}
            if switch:
                command[switch] = [self.confidant] if switch == "to" else True
            with suppress(Problem):
                entry = self.gm.send(command)
                if switch and entry.secret:
                    self.kept.add(mark)
                return True
        del self.sources[mark]
        return False

    def secrets_from(self, seat):
        """The marks that were to be kept, and all others that the seat's own link is given nowhere."""

        def read(path, **query):
            return self.server.ask(seat, "GET", path, params=query).json()

        log, pages = read("/log", limit=1000)["entries"], read("/pages")["pages"]
        past = [read("/state", at=entry["position"]) for entry in log[:: len(log) // 20]]
        told = [log, past, read("/state"), [read(f"/pages/{page['id']}") for page in pages]]
        return self.kept | self.sources.keys() - set(MARK.findall(json.dumps(told).lower()))
