"""A campaign that format 2 played, with the sheets and names that its undos left wrong. The positions are its log's."""

import pytest

from campaign.archive.jobs import unwatched
from campaign.archive.restore.backup_file import check_database
from events.store import campaigns
from tests.archive.freeze import FROZEN
from tests.support.table import Table

FIRST_LEVEL_GAINED, SECRET_CLOCK, CLOCK_SHOWN, CURSE_SHOWN = 6, 13, 16, 19


@pytest.fixture
def gm(laptop):
    laptop.bring_in(FROZEN / "left-wrong-2" / "export.zip")
    [listing] = laptop.read(campaigns.every)
    yield Table(laptop.database, campaign=listing.id)
    assert [verdict.faults for verdict in check_database(laptop.settings, None, unwatched)] == [[]]


def meters(gm, id):
    return {name: (each["current"], each["max"]) for name, each in gm.character(id)["resources"].items()}


def test_sound_sheets_stay_and_one_that_an_undo_left_wrong_is_put_right(gm):
    assert meters(gm, "mira") == {"luck": (5, 6), "feats": (1, 1), "grit": (2, 5)}
    assert meters(gm, "bran") == {"luck": (6, 6), "feats": (1, 1), "grit": (2, 2)}


def test_the_games_maximums_follow_it_and_a_sheets_own_stay(gm):
    gm.do("undo", position=FIRST_LEVEL_GAINED)
    for id in ("mira", "odo"):
        gm.do("set_values", character=id, attributes={"level": 3})
    assert meters(gm, "mira") == {"luck": (2, 3), "grit": (2, 5)}
    assert meters(gm, "odo") == {"luck": (7, 7), "grit": (2, 2)}


@pytest.mark.parametrize(("position", "dependents"), [(SECRET_CLOCK, [14]), (CLOCK_SHOWN, [17]), (CURSE_SHOWN, [20])])
def test_its_entries_rest_on_their_secrets_too(gm, position, dependents):
    assert gm.is_refused("has_dependents", "undo", position=position).extra["dependents"] == dependents


def test_no_new_undo_is_blamed_for_two_who_have_one_name(gm):
    before = gm.state()
    assert [before["characters"][id]["name"] for id in ("bran", "odo")] == ["Odo", "Odo"]
    gm.do("undo", position=CURSE_SHOWN + 1)
    gm.do("undo", after=1)
    gm.do("redo")
    gm.do("redo")
    assert gm.state() == before
