"""However a campaign is played, undone and restarted, every way of arriving at its state gives the same one.

And that is a state which play could have reached with no undo.
"""

from collections import Counter
from contextlib import suppress
from copy import deepcopy
from itertools import cycle
from random import Random

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from campaign.archive.transfer.exports import write_export
from campaign.archive.transfer.imports import import_export
from campaign.engine.command import commands
from campaign.history import replay
from campaign.problems import NotFound, Problem, Refused
from projections.views.sight import Sight
from projections.views.state import show
from tests.games.test_editions import released
from tests.properties import reachable
from tests.properties.improviser import Improviser, references, related_commands
from tests.properties.stage import AUDIO, parted, staged
from tests.support.effort import scaled
from tests.support.table import InProcess, Table, as_json

seeds = st.integers(0, 2**32)
ATTEMPTS = 25
GLOW = {"type": "add_to_sheet", "character": "mira", "entries": ["Glow"]}
PROPOSAL = {"type": "propose_character", "name": "Wren", "classes": {"Mage": 1}}
SHOP = [{"type": "open_shop", "name": "The Anvil"}, {"type": "stock_shop", "wares": [{"name": "Rain.", "price": 0}]}]
FIRST = {
    "update_game": [{"type": "set_game", "source": released("2d6")}],
    "react": [{"type": "act", "character": "miller", "action": "jab", "targets": ["mira"]}],
    "answer": [{"type": "ask", "characters": ["mira"], "action": "brace"}],
    "remove_condition": [{"type": "add_condition", "character": "mira", "condition": "prone"}],
    "reveal_roll": [{"type": "roll", "expression": "1d6", "secret": True}],
    "reveal_passage": [{"type": "write_page", "id": "letter", "title": "A letter", "text": "Come. %%It is a trap.%%"}],
    "roll_initiative": [
        {"type": "end_encounter"},
        {"type": "start_encounter", "participants": [{"character": "mira"}], "players_roll": True},
    ],
    **{type: [GLOW] for type in ("choose", "prepare_spells", "remove_from_sheet")},
    **{type: [PROPOSAL] for type in ("accept_character", "decline_character")},
    **dict.fromkeys(("stock_shop", "buy", "sell", "close_shop"), SHOP),
}
"""What must come before a command, and hardly would by chance."""


class Campaign(RuleBasedStateMachine):
    """The table itself checks, after every command, that each seat's patched state is the live one."""

    def __init__(self, migrated_file, folder, played, is_parted):
        super().__init__()
        self.folder, self.played = folder, played
        self.table = table = staged(migrated_file, folder)
        self.gms, self.phones = [table], [table.invite("Ana", characters=["mira"])]
        if is_parted:
            self.gms += [parted(table).north, table.south]
            self.phones.append(table.invite("Ben", characters=["nia", "sol"]))

    def attempt(self, seat, type, rng):
        last = self.table.position
        known = references(as_json(show(Sight(self.table.loaded.state_for(seat.seat), is_gm=True)))) | {
            "seat": [phone.id for phone in self.phones],
            "position": range(max(1, last - 12), last + 1),
        }
        known["character"] += rng.sample(everyone := sorted(self.table.loaded.state.everyone()), min(1, len(everyone)))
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
            seats = self.phones if by_player and commands()[type].sent_by == "player" else self.gms
            self.attempt(rng.choice(seats), type, rng)

    @rule(seed=seeds)
    def move(self, seed):
        rng = Random(f"{seed} {self.table.position}")
        for type in rng.choices(["join_party", "form_party", "merge_party"], [4, 1, 1], k=2):
            self.attempt(rng.choice(self.gms), type, rng)

    @rule(seed=seeds)
    def build_on_one_thing_and_take_a_step_of_it_back(self, seed):
        rng, start = Random(f"{seed} {self.table.position}"), self.table.position
        gm = rng.choice(self.gms)
        for type in rng.choices(related_commands(rng, rng.choice(sorted(commands()))), k=8):
            self.attempt(gm, type, rng)
        with suppress(Refused, NotFound):
            self.table.do("undo", position=rng.randint(start, self.table.position), cascade=True)

    @rule(seed=seeds, type=st.sampled_from(["undo", "undo", "redo"]))
    def revise(self, seed, type):
        rng = Random(seed)
        self.attempt(rng.choice(self.gms), type, rng)

    @rule(back=st.integers(0, 40))
    def undo_and_redo_changes_nothing(self, back):
        before = deepcopy(self.table.loaded.state.contents())
        try:
            undo = self.table.do("undo", position=max(1, self.table.position - back), cascade=True)
        except Problem as problem:
            assert problem.code == "refused"
        else:
            self.table.do("redo", position=undo.position)
        assert self.table.loaded.state.contents() == before

    @rule()
    def restart(self):
        live = self.table.loaded.state
        self.table.restart()
        assert self.table.loaded.state == live

    @invariant()
    def the_log_alone_gives_the_live_state_and_play_could_reach_it(self):
        reachable.check(self.table)

    @invariant()
    def a_snapshot_and_its_tail_give_it_too(self):
        assert self.table.read(replay.state_at, self.table.position) == self.table.loaded.state

    def teardown(self):
        table = self.table
        table.read(write_export, self.folder / "export.zip")
        seat, _ = import_export(
            table.database, InProcess(table.database.location), self.folder / "export.zip", self.folder
        )
        copy = Table(table.database, campaign=seat.campaign)
        assert (copy.loaded.state, copy.log(), copy.display.log()) == (
            table.loaded.state,
            table.log(),
            table.display.log(),
        )
        table.database.close()


def test_every_way_to_the_state_agrees(migrated_file, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(replay, "_SNAPSHOT_EVERY", 5)
    played, is_parted = Counter(), cycle([False, True])

    def start():
        ids = Random(0)
        monkeypatch.setattr("campaign.engine.scene.new_id", lambda: ids.randbytes(6).hex())
        return Campaign(migrated_file, tmp_path_factory.mktemp("machine"), played, next(is_parted))

    run_state_machine_as_test(start, settings=settings(max_examples=scaled(12), stateful_step_count=30))
    # A command that needs much to be in place, such as a correction, may not have come up by chance.
    for seed in range(100):
        if not (missing := sorted(set(commands()) - set(+played))):
            return
        machine = start()
        for step in range(5):
            machine.play(f"{seed} {step}", by_player=False)
            for type in (each for each in missing if not played[each]):
                for first in FIRST.get(type, ()):
                    with suppress(Problem):
                        machine.table.send(first)
                machine.attempt(machine.table, type, Random(f"{seed} {step}"))
            machine.the_log_alone_gives_the_live_state_and_play_could_reach_it()
        machine.teardown()
    pytest.fail(f"The improviser never got these accepted: {missing}. Teach it their words.")
