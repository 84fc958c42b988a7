"""What is new for a player who comes back, and what their device is given to keep."""

import pytest

from tests.support.cast import hero, lurker


@pytest.fixture
def anna(server, gm):
    gm.send(hero("mira"))
    gm.send(hero("brand"))
    gm.invite("Ben", "player", ["brand"])
    return server.invite(gm, "Anna", characters=["mira"])


def write(seat, id, text="Plain.", **fields):
    return seat.do("write_page", id=id, title=id.title(), text=text, **fields)


def ids(pages):
    return [page["id"] for page in pages]


def test_the_news_is_what_the_seat_may_know_and_follows_an_undo(server, gm, anna):
    for id in ("inn", "mill", "ford"):
        write(gm, id, hidden=False)
    write(gm, "crypt", hidden=True)
    gm.do("start_session", title="The ford")
    left = gm.do("note", text="Old news.").position
    gm.do("note", text="The bridge burns.")
    gm.send(lurker())
    gm.do("note", text="SECRET plans.", secret=True)
    gm.do("note", text="SECRET of Ben's.", secret=True, to=["Ben"])
    whisper = gm.do("note", text="The ferryman *lies*.", secret=True, to=["Anna"])
    anna.do("note", text="My own aside.", secret=True)
    gm.do("end_session")
    gm.do("note", text="A week passes.")
    write(gm, "inn", "Burnt down.")
    write(gm, "mill", "Plain.%%SECRET%%")
    write(gm, "lair", "SECRET", hidden=True)
    write(anna, "diary")
    reveal = gm.do("reveal_page", page="crypt")

    answer = server.ask(anna, "GET", f"/news?after={left}")
    news = answer.json()
    assert not any(word in answer.text for word in ("SECRET", "Gorzag", "Lair", "Old news", "aside"))
    told = ["Game session 1: The ford", "The bridge burns.", "Between game sessions", "A week passes.", "Crypt"]
    assert sorted(told, key=news["story"].index) == told
    assert [each["html"].strip() for each in news["whispers"]] == ["<p>The ferryman <em>lies</em>.</p>"]
    assert (ids(news["revealed"]), ids(news["changed"])) == (["crypt"], ["inn"])
    assert [each["number"] for each in news["recaps"]] == [1]

    gm.do("undo", position=reveal.position)
    gm.do("undo", position=whisper.position)
    later = server.ask(anna, "GET", f"/news?after={left}").text
    assert "Crypt" not in later and "ferryman" not in later
    nothing = {"story": "", "whispers": [], "revealed": [], "changed": [], "more_pages": 0, "recaps": []}
    assert server.ask(anna, "GET", "/news?after=9999").json() == nothing


def test_the_news_goes_with_the_players_party(server, gm, anna):
    left = gm.do("note", text="Old news.").position
    gm.do("note", text="Together.")
    gm.do("form_party", id="n", name="North", characters=["mira"])
    server.client(gm.link, in_party="n").do("note", text="Snow falls.")
    gm.do("start_session", title="ELSEWHERE")
    gm.do("note", text="ELSEWHERE it rains.")
    write(gm, "cellar", "ELSEWHERE", hidden=True)
    gm.do("reveal_page", page="cellar")
    gm.do("end_session")
    gm.do("merge_party", party="n", into="main")
    gm.do("note", text="Met again.")
    answer = server.ask(anna, "GET", f"/news?after={left}")
    told = ["Together.", "Snow falls.", "Met again."]
    assert sorted(told, key=answer.json()["story"].index) == told
    assert "ELSEWHERE" not in answer.text and "Cellar" not in answer.text


def test_a_copy_holds_only_what_may_still_be_read(server, gm, anna):
    def copy(**body):
        return server.ask(anna, "POST", "/copy", json={"pages": ["inn", "crypt", "none"], **body})

    write(gm, "crypt", "Bones.", hidden=False)
    write(gm, "inn", "![[Crypt]] %%SECRET%%", hidden=False)
    assert "recap" not in copy().json()
    gm.do("start_session")
    note = gm.do("note", text="The bridge burns.")
    first = copy().json()
    assert ids(first["pages"]) == ["crypt", "inn"] and "Bones." in first["pages"][1]["html"]
    assert "The bridge burns." in first["recap"] and "SECRET" not in str(first)
    assert copy(digest=first["digest"]).json() == {"digest": first["digest"], "unchanged": True}
    gm.do("hide_page", page="crypt")
    gm.do("undo", position=note.position)
    later = copy(digest=first["digest"])
    assert ids(later.json()["pages"]) == ["inn"] and "Bones" not in later.text and "bridge" not in later.text


def test_a_copy_has_room_for_the_pages_that_were_read_last(server, gm, anna):
    read = [write(gm, f"tome{n}", "Word. " * 15_000, hidden=False) and f"tome{n}" for n in range(6)][::-1]
    answer = server.ask(anna, "POST", "/copy", json={"pages": read})
    assert ids(answer.json()["pages"]) == ["tome2", "tome3", "tome4", "tome5"]


def test_a_fight_that_ends_while_a_player_is_away_is_told_with_those_who_fought(server, gm, anna):
    gm.send(hero("orc", party=False, hidden=False))
    gm.send(lurker("spy"))
    order = [{"character": id, "initiative": str(20 - at)} for at, id in enumerate(("mira", "orc", "spy"))]
    left = gm.do("start_encounter", participants=order).position
    gm.do("end_encounter")
    story = server.ask(anna, "GET", f"/news?after={left}").json()["story"]
    assert "Mira meets Orc. It is over in 1 round." in story
