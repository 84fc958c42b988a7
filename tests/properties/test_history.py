"""However a campaign is played, undone and restarted, every way of arriving at its state gives the same one.

And that is a state which play could have reached with no undo.
"""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from campaign.archive.exports import write_export
from campaign.archive.imports import import_export
from campaign.engine.command import commands
from campaign.history import replay
from campaign.problems import NotFound, Problem, Refused
from tests.properties import reachable
from tests.properties.improviser import Improviser, references, related_commands
from tests.properties.stage import AUDIO, staged
from tests.support.table import InProcess, Table

seeds = st.integers(0, 2**32)
ATTEMPTS = 25


class Campaign(RuleBasedStateMachine):
    """The table itself checks, after every command, that each seat's patched state is the live one."""

    def __init__(self, migrated_file, folder, played):
        super().__init__()
        self.folder, self.played = folder, played
        self.table = staged(migrated_file, folder)
        self.phone = self.table.invite("Ana", characters=["mira"])

    def attempt(self, seat, type, rng):
        last = self.table.position
        known = references(self.table.state()) | {
            "seat": [self.phone.id],
            "position": range(max(1, last - 12), last + 1),
        }
        for _ in range(ATTEMPTS):
            try:
                seat.send(Improviser(rng, known, audio=AUDIO.id).command(type))
            except Problem as problem:
                assert problem.code != "unavailable", problem.__cause__
            else:
                self.played[type] += 1
                return

    @rule(seed=seeds, by_player=st.booleans())
    def play(self, seed, by_player):
        rng = Random(f"{seed} {self.table.position}")
        for type in rng.sample(sorted(commands()), 10):
            self.attempt(self.phone if by_player and commands()[type].sent_by == "player" else self.table, type, rng)

    @rule(seed=seeds)
    def build_on_one_thing_and_take_a_step_of_it_back(self, seed):
        rng, start = Random(f"{seed} {self.table.position}"), self.table.position
        for type in rng.choices(related_commands(rng, rng.choice(sorted(commands()))), k=8):
            self.attempt(self.table, type, rng)
        with suppress(Refused, NotFound):
            self.table.do("undo", position=rng.randint(start, self.table.position), cascade=True)

    @rule(seed=seeds, type=st.sampled_from(["undo", "undo", "redo"]))
    def revise(self, seed, type):
        self.attempt(self.table, type, Random(seed))

    @rule(back=st.integers(0, 40))
    def undo_and_redo_changes_nothing(self, back):
        before = self.table.state()
        try:
            self.table.do("undo", position=max(1, self.table.position - back), cascade=True)
        except Problem as problem:
            assert problem.code == "refused"
        else:
            self.table.do("redo")
        assert self.table.state() == before

    @rule()
    def restart(self):
        live = self.table.book.state
        self.table.restart()
        assert self.table.book.state == live

    @invariant()
    def the_log_alone_gives_the_live_state_and_play_could_reach_it(self):
        reachable.check(self.table)

    @invariant()
    def a_snapshot_and_its_tail_give_it_too(self):
        assert self.table.read(replay.state_at, self.table.position) == self.table.book.state

    def teardown(self):
        table = self.table
        table.read(write_export, self.folder / "export.zip")
        seat, _ = import_export(
            table.database, InProcess(table.database.location), self.folder / "export.zip", self.folder
        )
        copy = Table(table.database, campaign=seat.campaign)
        assert (copy.book.state, copy.log(), copy.display.log()) == (table.book.state, table.log(), table.display.log())
        table.database.close()


def test_every_way_to_the_state_agrees(migrated_file, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(replay, "_SNAPSHOT_EVERY", 5)
    played = Counter()

    def start():
        ids = Random(0)
        monkeypatch.setattr("campaign.engine.scene.new_id", lambda: ids.randbytes(6).hex())
        return Campaign(migrated_file, tmp_path_factory.mktemp("machine"), played)

    run_state_machine_as_test(start, settings=settings(max_examples=12, stateful_step_count=30))
    # A command that needs much to be in place, such as a correction, may not have come up by chance.
    for seed in range(100):
        if not (missing := sorted(set(commands()) - set(+played))):
            return
        machine = start()
        for step in range(5):
            machine.play(f"{seed} {step}", by_player=False)
            for type in missing:
                machine.attempt(machine.table, type, Random(f"{seed} {step}"))
            machine.the_log_alone_gives_the_live_state_and_play_could_reach_it()
        machine.teardown()
    pytest.fail(f"The improviser never got these accepted: {missing}. Teach it their words.")
