"""An undo that fast-forwards comes to what one that reads every entry does."""

from collections import Counter
from random import Random

import pytest

from campaign.history import replay, revision
from campaign.history.fast_forward import FastForward
from tests.properties.test_history import Campaign


def outcome(log, position):
    undone = revision.undo(log, position, position, log.head(), None)
    renamed = undone.replay.renamed | log.renamed(undone.end + 1)
    return undone.positions, undone.swapped, renamed, undone.replay.state.contents()


@pytest.mark.parametrize("seed", range(4))
def test_skipping_sentences_changes_no_undo(migrated_file, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(replay, "_SNAPSHOT_EVERY", 5)
    monkeypatch.setattr(replay, "_BYTES_AN_ENTRY", 1000)
    ids, skipped, fold_until = Random(seed), Counter(), FastForward.fold_until
    monkeypatch.setattr("campaign.engine.scene.new_id", lambda: ids.randbytes(6).hex())
    played = Campaign(migrated_file, tmp_path, Counter(), is_parted=seed % 2)
    for step in range(6):
        played.play(f"{seed} {step}", by_player=step % 3 == 2)
        played.build_on_one_thing_and_take_a_step_of_it_back(f"{seed} {step}")
    positions = range(2, played.table.position)
    read_in_full = [played.table.read(outcome, position) for position in positions]

    def counted(*arguments):
        skipped[has_arrived := fold_until(*arguments)] += 1
        return has_arrived

    monkeypatch.setattr(FastForward, "fold_until", counted)
    monkeypatch.setattr(revision, "_LEG", 2)
    monkeypatch.setattr(revision, "SEGMENT", 1)
    for position, expected in zip(positions, read_in_full, strict=True):
        assert played.table.read(outcome, position) == expected, position
    assert skipped[True] > 20 and skipped[False]
    played.table.database.close()
