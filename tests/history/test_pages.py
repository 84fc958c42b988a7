import pytest

from campaign.problems import NotFound
from tests.support.cast import gear, hero, lurker


def positions(entries):
    return [entry.position for entry in entries]


def test_the_log_pages_in_both_directions_and_is_always_oldest_first(table):
    for number in range(9):
        table.do("note", text=f"Note {number}")
    assert positions(table.log(after=3, limit=2)) == [4, 5]
    assert positions(table.log(before=8, limit=2)) == [6, 7]
    assert positions(table.log(after=3, before=6)) == [4, 5]
    assert table.log(after=10) == table.log(before=1) == []


def test_a_players_page_is_empty_only_at_the_end_however_many_secrets_lie_between(table):
    other = table.invite("Other")
    for _ in range(30):
        other.do("note", text="Psst", secret=True)
    last = table.do("note", text="Dawn").position
    assert positions(table.display.log(after=1, limit=1)) == [last]
    assert positions(table.display.log(before=last, limit=1)) == [1]


def test_filters_by_character_kind_and_game_session(table):
    table.given(hero(), hero("mir"), hero("MIRA"))
    table.do("start_session")
    wound = table.do("wound", character="mira", amount=1).position
    rope = table.send(gear()).position
    table.do("end_session")
    heal = table.do("heal", character="mira", amount=1).position
    for seat in (table, table.display):
        assert positions(seat.log(character="mira")) == [2, wound, rope, heal]
        assert positions(seat.log(kind="wound,heal")) == [wound, heal]
        assert positions(seat.log(session=1, character="mira")) == [wound, rope]
    with pytest.raises(NotFound):
        table.log(session=2)


@pytest.mark.parametrize("search", ["inigo", "ÍÑIGO", "qort", "q'ort", "Q’ORT inigo", "100%"])
def test_search_ignores_case_accents_and_apostrophes(table, search):
    table.do("note", text="100 goats")
    found = table.do("note", text="Íñigo gave 100% of his Q’ort").position
    assert positions(table.display.log(search=search)) == [found]


def test_a_search_finds_only_what_the_seat_was_told(table):
    table.given(hero(), lurker(), gear())
    gift = table.do("move_item", item="rope", owner="gorzag").position
    assert gift in positions(table.log(search="gorzag"))
    assert table.display.log(search="gorzag") == table.display.log(character="gorzag") == []
    assert positions(table.display.log(search="unseen")) == [gift]
