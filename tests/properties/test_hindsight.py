"""Whatever is undone or redone, no entry is left that names a thing which the table then has no way of knowing.

Every name that play gives is a mark of its own. An entry may hold the marks that it brought to light itself, and those
that the table could see just before or after it, in the history as it now stands.
"""

import json
import re
from collections import Counter
from contextlib import suppress
from itertools import count
from random import Random

import pytest

from campaign.engine.schemas import command_schemas
from campaign.problems import Problem
from projections.evolve import evolve
from projections.state import State
from projections.views.sight import Sight
from projections.views.state import show
from projections.world import Page
from tests.properties import reachable
from tests.properties.improviser import Improviser, references, related_commands
from tests.properties.stage import AUDIO, staged
from tests.support.effort import scaled
from tests.support.table import as_json

SEEDS = scaled(3)
NAMES = ("name", "title", "true_name", "resource", "condition")
FOR_THE_PARTY = {"split": True, "amount": 1, "characters": None}
REVISIONS = ("undo", "redo", "retarget", "overrule_result")
CAN_KEEP_A_SECRET = sorted(
    type for type, schema in command_schemas().items() if re.search("'(secret|hidden|true_name)'", str(schema))
)


def marks_in(value):
    return set(re.findall(r"zq\d+", json.dumps(as_json(value)).lower()))


class Evening:
    def __init__(self, table, rng):
        self.table, self.rng, self.numbers = table, rng, count()
        self.viewer, self.start = table.display, table.position
        self.brought_to_light, self.kept_secret, self.played = {}, set(), Counter()

    def in_sight(self, state):
        titles = [page.name for page in state[Page].values() if page.is_read_by(self.viewer.seat)]
        return marks_in([show(Sight(state, is_gm=False)), titles])

    def improvise(self, type, *, in_secret=False):
        state, pages = self.table.state(), self.table.loaded.state[Page]
        sheets = {None: state["party"], **state["characters"]}
        holders = {
            field: {name: id for id, sheet in sheets.items() for name in sheet.get(f"{field}s", ()) if marks_in(name)}
            for field in ("resource", "condition")
        }
        held = {field: list(names) for field, names in holders.items()}
        # What is defined belongs to the rules, on which nothing rests.
        new = {} if type.startswith("define_") else {name: [f"Zq{next(self.numbers)}"] for name in NAMES}
        words = new | {name: new.get(name, []) + 3 * them[-2:] for name, them in held.items() if them and not in_secret}
        words["text"] = ["Rain.", *(f"See [[{page.name}|this]]." for page in pages.values() if marks_in(page.name))]
        known = references(state) | {"page": sorted(pages), "position": [self.table.position]}
        newest = {kind: [id for id in ids if len(str(id)) == 1] for kind, ids in known.items()}
        known = {kind: ids + 4 * len(ids) * newest[kind] for kind, ids in known.items()}
        known["character"] += 6 * ["mira"]
        command = Improviser(self.rng, known, audio=AUDIO.id, words=words).command(type)
        fields = command_schemas()[type]["properties"]
        # A mark stands for one thing, so a command that repeats it goes to the same holder.
        for field, names in holders.items():
            if command.get(field) in names:
                command |= {"character": names[command[field]]} if "character" in fields else FOR_THE_PARTY
        flags = {flag: True for flag in ("secret", "hidden") if in_secret and flag in fields}
        return command | flags | ({"id": self.rng.choice("abcdefgh")} if "id" in fields else {})

    def play(self, type, **how):
        before, in_use = self.in_sight(self.table.loaded.state), marks_in(self.table.state())
        for _ in range(12):
            with suppress(Problem):
                command = self.improvise(type, **how)
                entry, after = self.table.send(command), self.in_sight(self.table.loaded.state)
                told = marks_in(self.viewer.log(after=entry.position - 1))
                # A thing can be revealed where the table doesn't see it yet.
                told |= marks_in(entry) if type.startswith("reveal") else set()
                self.brought_to_light[entry.position] = (told | after) - before
                if command.get("secret") or command.get("hidden"):
                    self.kept_secret |= marks_in(command) - before - after - told
                    assert not how or marks_in(command) <= self.kept_secret, entry
                if type.startswith("identify"):
                    # The cover name that this drops was meant for the table, which reads it if this is undone.
                    self.kept_secret -= in_use - marks_in(self.table.state())
                self.played[type] += 1
                return

    def check(self):
        state, seen = State(), {entry.position: entry for entry in self.viewer.log(after=self.start)}
        after, to_light = set(), set()
        for position, events in self.table.read(lambda log: list(log.facts(0, log.head()))):
            evolve(state, events)
            if position > self.start:
                own = self.brought_to_light.get(position, set())
                before, after, to_light = after, self.in_sight(state), to_light | own
                assert marks_in(seen.get(position)) <= before | after | own, seen[position]
                assert after & self.kept_secret <= to_light, position
        reachable.check(self.table)


def evening(migrated_file, folder, seed, opening):
    rng = Random(seed)
    played = Evening(staged(migrated_file, folder), rng)
    related = [type for type in related_commands(rng, opening) if type not in REVISIONS]
    played.play(opening, in_secret=True)
    revealing = [type for type in related if type.startswith(("reveal", "identify"))]
    editing = [type for type in related if type.startswith("edit")][:2]
    using = rng.sample([*2 * related, "next_turn", "rest"], k=min(10, 2 * len(related) + 2))
    for type in (*rng.choices(related, k=1), *revealing, *2 * editing, "note", "note", "note", *using):
        played.play(type)
    actions = range(played.start + 1, played.table.position + 1)
    for position in actions:
        with suppress(Problem):
            played.table.do("undo", position=position, cascade=True)
            played.check()
            if rng.random() < 0.8:
                played.table.do("redo")
    for undo in played.table.log(kind="undo"):
        with suppress(Problem):
            played.table.do("redo", position=undo.position)
            played.check()
    played.table.database.close()
    return played


@pytest.mark.parametrize("opening", CAN_KEEP_A_SECRET[: scaled(len(CAN_KEEP_A_SECRET))])
def test_an_undo_leaves_no_name_that_the_table_has_no_way_of_knowing(migrated_file, tmp_path_factory, opening):
    evenings = [evening(migrated_file, tmp_path_factory.mktemp("evening"), seed, opening) for seed in range(SEEDS)]
    assert sum(each.played.total() for each in evenings) > 5
