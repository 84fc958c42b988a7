import re

from tests.support.cast import hero, lurker
from tests.support.pictures import painted


def test_the_book_holds_all_that_the_table_knows_and_needs_nothing_else(server, gm, tmp_path):
    face, view, fangs = (
        server.ask(gm, "POST", "/pictures", content=painted(color)).json() for color in ("red", "green", "blue")
    )
    server.invite(gm, "Ana")
    for command in (hero(), hero("bran", name="<i>Bran</i>"), lurker()):
        gm.send(command)
    gm.do("set_portrait", character="bran", picture=face["id"])
    gm.do("set_portrait", character="gorzag", picture=fangs["id"])
    gm.do("write_page", id="lair", title="Zzyxlair", text="Cold.")
    gm.do("show", page="lair", to=["Ana"])
    text = f"Of [[Zzyxlair|the north]]. {view['embed']} %%Zzyxvampire {fangs['embed']}%% <script>x</script>"
    gm.do("write_page", title="The Baron", kind="person", character="gorzag", text=text, hidden=False)
    gm.do("start_session", number=2, title="The ford")
    gm.do("note", text="We saw [[The Baron]], and ![a map](https://example.com/map.png).")
    gm.do("note", text="Zzyxambush", secret=True)
    gm.do("declare_death", character="bran", cause="an axe")
    gm.do("end_session")
    gm.do("start_session", number=1, date="2024-03-09")
    gm.do("write_page", title="Setting out", kind="write-up", session=1, text="It rained.", hidden=False)
    gm.export_book(file := tmp_path / "book.html")
    book = file.read_text("utf-8")
    story = ["9 March 2024", "It rained.", "We saw", "Of the north.", "The memorial</h2>", "An axe"]
    assert sorted(story, key=book.index) == story
    assert not re.search("Zzyx|Gorzag|<script>x|<i>", book)
    assert [source[:11] for source in re.findall('src="([^"]*)', book)] == ["data:image/"] * 2
    assert set(re.findall('href="#([^"]*)', book)) <= set(re.findall(' id="([^"]*)', book))


def test_a_recap_that_is_longer_than_any_page_keeps_its_links(server, gm):
    gm.do("write_page", id="ford", title="Reed Ford", text="", hidden=False)
    gm.do("start_session")
    for _ in range(27):
        gm.do("note", text="At [[Reed Ford]]. " + "On and on " * 1_900)
    assert server.ask(gm, "GET", "/recap?format=html").text.count('<a data-page="ford">') == 27


def test_a_players_write_up_stands_beside_the_chapter_with_what_passed_between(server, gm, tmp_path):
    ana = server.invite(gm, "Ana")
    gm.do("note", text="Long ago.")
    gm.do("start_session")
    gm.do("note", text="We crossed the ford.")
    gm.do("end_session")
    gm.do("note", text="Winter passes.")
    ana.do("write_page", title="My diary", kind="write-up", session=1, text="It was wet.")
    gm.do("write_page", title="Zzyxdraft", kind="write-up", session=1, text="Not yet.")
    gm.do("start_session")
    gm.do("end_session")
    gm.export_book(file := tmp_path / "book.html")
    book = file.read_text("utf-8")
    story = ["Before it began", "Long ago.", "We crossed the ford.", "By Ana", "It was wet.", "Winter passes."]
    assert sorted(story, key=book.index) == story
    assert not re.search("Zzyx|Game session 2", book)


def test_a_game_masters_book_holds_the_parties_that_merged_and_a_players_only_what_they_were_there_for(
    server, gm, tmp_path
):
    for id in ("mira", "nia", "sol"):
        gm.send(hero(id))
    player = server.invite(gm, "Ana", characters=["mira"])
    gm.do("start_session")
    for party, name, id in (("n", "North", "nia"), ("s", "South", "sol")):
        gm.do("form_party", id=party, name=name, characters=[id], with_session=True)
        theirs = server.client(gm.invite(name, "gm", in_party=party).link)
        theirs.do("note", text=f"{name} by day.")
        theirs.do("note", text="Zzyxambush", secret=True)
        theirs.do("end_session")
        theirs.do("note", text=f"{name} by night.")
        theirs.do("write_page", title=f"{name} inn", text="Warm.", hidden=False)
    gm.do("merge_party", party="n", into="main")

    def told(seat, **options):
        seat.export_book(file := tmp_path / "book.html", **options)
        book = file.read_text("utf-8")
        words = ("{} by day.", "{} by night.", "<h3>{} inn", '"dates">{} ·')
        assert "zzyx" not in book.lower()
        return [[book.count(each.format(name)) for each in words] for name in ("North", "South")], "<h3>Sol" in book

    assert told(gm) == ([[1] * 4, [0] * 4], False)
    assert told(gm, world=True) == ([[1] * 4, [1] * 4], True)
    assert told(player) == ([[0] * 4, [0] * 4], False)
    assert server.ask(player, "GET", "/book", params={"world": True}).status_code == 403
    assert [page.title for page in gm.pages() if page.elsewhere] == ["South inn"]
