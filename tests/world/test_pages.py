"""Pages, on a real server."""

import json

import pytest

from campaign.problems import Problem
from tests.archive.home import unzipped
from tests.support.cast import hero, lurker, stranger
from tests.support.pictures import PAINTING

BARON = (
    "He owns [[reed ford]], and sleeps [[Zzyxcrypt|somewhere cold]]. %%Zzyxvampire%%\n\n"
    "> [!secret]\n> Zzyxweakness\n\nHe pays in silver."
)


def write(seat, id, text, title=None, **fields):
    return seat.do("write_page", id=id, title=title or id.title(), text=text, **fields)


def refusal(call, *args, **fields):
    with pytest.raises(Problem) as raised:
        call(*args, **fields)
    return raised.value.code


def titles(seat, search=None, **entry_filter):
    return [each.title for each in seat.pages(search, **entry_filter)]


@pytest.fixture
def anna(server, gm):
    return server.invite(gm, "Anna")


@pytest.fixture
def ben(server, gm):
    return server.invite(gm, "Ben")


@pytest.fixture
def baron(gm):
    write(gm, "crypt", "The lair of [[Baron Vessek]].", "Zzyxcrypt", kind="place")
    write(gm, "ford", "A toll bridge.", "Reed Ford", kind="place", hidden=False)
    return write(gm, "baron", BARON, "Baron Vessek", kind="person").position


def test_a_game_masters_page_starts_hidden(gm, anna, baron):
    assert refusal(anna.page, "baron") == refusal(anna.page, "nothing") == "not_found"
    assert (titles(anna), anna.page("ford").backlinks) == (["Reed Ford"], [])
    assert (gm.page("baron").text, gm.page("baron").backlinks, gm.page("baron").revision) == (BARON, ["crypt"], baron)


def test_the_table_reads_a_revealed_page_without_its_secrets(server, gm, anna, baron):
    gm.do("reveal_page", page="baron")
    read = anna.page("baron")
    assert read.text == "He owns [[reed ford]], and sleeps somewhere cold.\n\nHe pays in silver."
    assert (read.links, read.backlinks) == (["ford"], [])
    assert (titles(anna, "silver"), titles(anna, "zzyx"), titles(gm, "zzyxvampire")) == ([read.title], [], [read.title])
    ways = ("/pages", "/pages/baron", "/pages?search=baron", "/versions/baron", "/contents", "/log", "/state")
    everything = (
        [server.ask(anna, "GET", way).json() for way in ways],
        unzipped(server.ask(anna, "GET", "/vault").content),
    )
    assert "zzyx" not in repr(everything).lower()


def test_no_text_is_in_the_state_or_the_log(server, gm, baron):
    assert "silver" not in json.dumps([server.ask(gm, "GET", way).json() for way in ("/state", "/log")])


def test_two_editors_dont_erase_each_other(gm, anna, baron):
    gm.do("reveal_page", page="baron")
    second = write(gm, "baron", "He has fled.", revision=baron).position
    assert refusal(write, gm, "baron", "He is dead.", revision=baron) == "refused"
    assert (anna.page("baron").text, anna.page("baron").kind) == ("He has fled.", "person")
    assert refusal(anna.page, "baron", at=baron) == "not_found"
    assert gm.page("baron", at=baron).text == BARON
    gm.do("undo", position=second)
    assert gm.page("ford").backlinks == ["baron"]


def test_players_write_their_own_pages_and_those_opened_to_them(gm, anna, ben, baron):
    gm.do("reveal_page", page="baron")
    write(anna, "diary", "We distrust [[Baron Vessek]].")
    assert ben.page("baron").backlinks == ["diary"]
    assert refusal(write, ben, "diary", "No.") == refusal(write, anna, "baron", "No.") == "forbidden"
    opened = gm.do("open_page", page="baron").position
    seen = ben.page("baron")
    write(ben, "baron", seen.text.replace("silver", "gold"), seen.title, revision=seen.revision)
    assert gm.page("baron").text == BARON.replace("silver", "gold")
    assert refusal(gm.do, "undo", position=opened) == "has_dependents"


def test_a_players_page_never_takes_the_place_of_a_hidden_one(gm, anna, baron):
    made = write(anna, "crypt", "Mine.").outcome["id"]
    assert (anna.page(made).text, gm.page("crypt").title) == ("Mine.", "Zzyxcrypt")


def test_a_page_can_be_shown_to_named_seats(gm, anna, ben, baron):
    gm.do("reveal_page", page="crypt", to=["Anna"])
    write(gm, "crypt", "Damp.", "Zzyxcrypt")
    assert (anna.page("crypt").text, refusal(ben.page, "crypt")) == ("Damp.", "not_found")
    assert ("Zzyx" in repr(anna.log()), "Zzyx" in repr(ben.log())) == (True, False)


def test_an_undone_reveal_leaves_no_trace(gm, anna, baron):
    before = anna.pages()
    revealed = gm.do("reveal_page", page="crypt").position
    write(gm, "crypt", "Damp.", "Zzyxcrypt")
    assert refusal(gm.do, "undo", position=revealed) == "has_dependents"
    gm.do("undo", position=revealed, cascade=True)
    assert (anna.pages(), "Zzyx" in repr(anna.log())) == (before, False)


def test_a_sentence_follows_a_title_that_was_undone(gm, anna):
    write(gm, "him", "Tall.", "A stranger")
    renamed = write(gm, "him", "Tall.", "Zzyx the king").position
    gm.do("reveal_page", page="him")
    gm.do("undo", position=renamed)
    assert [entry.text for entry in anna.log(kind="reveal_page")] == ["A page is revealed: A stranger."]


def test_one_tap_reveals_a_passage_and_an_undo_takes_it_back(gm, anna, baron):
    gm.do("reveal_page", page="baron")
    assert '<aside class="secret" data-passage="1"><p>Zzyxweakness</p>\n</aside>' in gm.page("baron").html
    revealed = gm.do("reveal_passage", page="baron", passage=1, revision=baron).position
    assert anna.page("baron").text.endswith("cold.\n\nZzyxweakness\n\nHe pays in silver.")
    gm.do("undo", position=revealed)
    assert "Zzyx" not in repr([anna.page("baron"), anna.page_history("baron"), anna.page("baron", at=revealed)])


@pytest.mark.parametrize("mended", ["Tall. %%He is a Zzyx.%%", "Tall. He is a %%Zzyx%%.", "%%He is a Zzyx.%%\n\nTall."])
def test_words_made_secret_afterwards_leave_the_old_versions(gm, anna, mended):
    slip = write(gm, "him", "Tall. He is a Zzyx.", hidden=False).position
    write(gm, "him", mended)
    assert refusal(anna.page, "him", at=slip) == "not_found"
    assert "Zzyx" not in repr(anna.page_history("him"))


def test_history_is_differences_between_the_versions_that_a_seat_could_read(gm, anna):
    write(gm, "him", "He is a Zzyx.")
    write(gm, "him", "He is a tall man.")
    gm.do("reveal_page", page="him")
    write(gm, "him", "He is a short man.")
    changes = [[(part.change, part.text) for part in each.differences] for each in anna.page_history("him").versions]
    assert changes == [
        [("same", "He is a "), ("removed", "tall"), ("added", "short"), ("same", " man.")],
        [("added", "He is a tall man.")],
    ]
    assert len(gm.page_history("him").versions) == 3


def test_a_link_survives_a_rename_even_when_another_page_takes_the_name(gm, anna):
    write(gm, "him", "", "Zzyx")
    write(gm, "tale", "Of [[Zzyx]], or [[Zzyx|him]].", hidden=False)
    write(gm, "him", "", "The stranger", hidden=False)
    write(gm, "other", "", "Zzyx")
    for seat in (gm, anna):
        assert (seat.page("tale").links, seat.page("him").backlinks) == (["him"], ["tale"])
        assert seat.page("tale").text == "Of [[The stranger]], or [[The stranger|him]]."


def test_a_player_cant_find_out_an_alias_by_trying_it(gm, anna):
    write(gm, "him", "---\naliases: [Zzyx]\ntags: [zzyxtag]\n---\nTall.", hidden=False)
    write(gm, "tale", "Of [[Zzyx|a man]].", hidden=False)
    write(anna, "guess", "[[Zzyx]]")
    assert (anna.page("tale").text, anna.page("guess").links) == ("Of [[Him|a man]].", [])
    assert (titles(gm, tag="zzyxtag"), titles(anna, tag="zzyxtag")) == (["Him"], [])


def test_a_page_tells_meetings_from_mentions_by_game_session(server, gm, anna):
    gm.send(stranger("baron", name="Baron"))
    write(gm, "baron", "", character="baron", hidden=False)
    gm.do("start_session")
    met = gm.do("wound", character="baron", amount=1).position
    gm.do("end_session")
    gm.do("start_session")
    named = anna.do("note", text="Where is the Baron?").position
    gm.do("edit_character", character="baron", hp=40)
    gm.do("set_portrait", character="baron", picture=server.ask(gm, "POST", "/pictures", content=PAINTING).json()["id"])
    anna.do("note", text="A baronet is no matter.")
    gm.do("note", text="The Baron is near.", secret=True)
    found = [
        (each.session, [entry.position for entry in each.meetings], [entry.position for entry in each.mentions])
        for each in anna.appearances("baron").sessions
    ]
    assert found[:2] == [(2, [], [named]), (1, [met], [])]


def test_a_link_that_the_table_read_is_a_meeting_and_a_past_session_has_its_own_date(gm, anna):
    write(gm, "inn", "", hidden=False)
    gm.do("start_session", number=5)
    gm.do("note", text="Dinner at the [[Inn]].")
    gm.do("end_session")
    gm.do("start_session")
    gm.do("note", text="Rain. %%They are watched from the [[Inn]].%%")
    gm.do("end_session")
    gm.do("start_session", number=2, date="2024-03-09")
    write(gm, "diary", "We slept at the [[Inn]].", kind="write-up", session=2, hidden=False)

    def found(seat):
        return [(it.session, it.date, len(it.meetings), len(it.mentions)) for it in seat.appearances("inn").sessions]

    assert found(anna) == [(5, None, 1, 0), (2, "2024-03-09", 1, 0)]
    assert found(gm) == [(6, None, 0, 1), *found(anna)]


def test_a_page_keeps_quiet_about_a_hidden_character_and_outlives_a_retired_one(gm, anna):
    gm.send(lurker("wraith"))
    gm.send(hero())
    write(gm, "rumour", "", character="wraith", hidden=False)
    write(gm, "mira", "", character="mira", hidden=False)
    gm.do("retire", characters=["wraith", "mira"])
    assert [seat.page(id).character for seat in (gm, anna) for id in ("rumour", "mira")] == [
        "wraith",
        "mira",
        None,
        "mira",
    ]


def test_search_covers_notes_and_the_game_masters_notes(gm, anna):
    gm.send(hero(gm_notes="She has the élan of a changeling."))
    anna.do("note", text="Such ELAN!")
    assert [each.name for each in gm.search_notes("elan")] == ["Mira", "Anna"]
    assert [each.excerpt for each in anna.search_notes("elan")] == ["Such ELAN!"]


def test_a_page_may_have_500_000_characters(gm, anna):
    write(anna, "long", "🐉" * 500_000)
    assert len(gm.page("long").text) == 500_000
    assert refusal(write, gm, "long", "x" * 500_001) == "invalid"


@pytest.mark.parametrize("id", ["a/b", "..", "é ?#%"])
def test_any_id_can_be_read_back(gm, id):
    write(gm, id, "Here.", "A page")
    assert gm.page(id).text == "Here."


def test_a_page_written_on_one_node_is_read_on_the_other(nodes):
    near, far = nodes
    gm = near.new_campaign()
    there = far.client(str(gm.link).replace(near.url, far.url))
    first = write(gm, "him", "Tall.").position
    assert there.page("him").text == "Tall."
    write(there, "him", "Short.", revision=first)
    assert (refusal(write, gm, "him", "Wide.", revision=first), titles(gm, "short")) == ("refused", ["Him"])
    gm.do("undo")
    assert (there.page("him").text, titles(there, "short")) == ("Tall.", [])


def test_a_retired_character_comes_back_as_they_left(gm, anna):
    gm.send(hero(qort=5, attributes={"STR": 14}, resources={"gold": 3}, gm_notes="Zzyx"))
    gm.do("wound", character="mira", amount=2)
    before = gm.state().state
    retired = gm.do("retire", characters=["mira"]).position
    assert gm.do("bring_back", character="MIRA").text == "Mira returns to the story."
    assert (gm.state().state, "Zzyx" in repr(anna.log())) == (before, False)
    assert refusal(gm.do, "bring_back", character="mira") == "not_found"
    assert refusal(gm.do, "undo", position=retired) == "has_dependents"


def test_one_who_comes_back_needs_a_name_of_their_own(gm):
    gm.send(hero())
    gm.do("retire", characters=["mira"])
    gm.send(hero("other", name="Mira"))
    assert refusal(gm.do, "bring_back", character="mira") == "refused"
    gm.do("bring_back", character="mira", name="Old Mira")
    assert gm.state().state["party"]["members"] == ["mira", "other"]


def test_a_note_links_to_pages_and_keeps_a_game_masters_secrets(server, gm, anna, baron):
    note = gm.do("note", text="*From* [[reed ford]] to [[Zzyxcrypt|the dark]]. %%Zzyxtrap%%").position
    html = [server.ask(seat, "GET", f"/notes/html?positions={note}").json()["html"][str(note)] for seat in (anna, gm)]
    assert html[0] == '<p><em>From</em> <a data-page="ford">reed ford</a> to the dark.</p>\n'
    assert ('data-page="crypt"' in html[1], "Zzyxtrap" in html[1], "Zzyx" in repr(anna.log())) == (True, True, False)


def test_a_player_gets_back_the_links_that_they_typed(anna):
    write(anna, "diary", text := "[[Nowhere|There]] we rolled [[1d20/2]], see [1](2).")
    assert anna.page("diary").text == text


def test_saving_a_page_doesnt_spell_out_the_new_title_of_a_hidden_one(gm, anna):
    write(gm, "him", "", "The stranger")
    write(gm, "tale", "Of [[The stranger]].", hidden=False)
    write(gm, "him", "", "Zzyx the king")
    write(gm, "tale", gm.page("tale").text + " The end.")
    assert (anna.page("tale").text, gm.page("tale").links) == ("Of [[The stranger]]. The end.", ["him"])


def test_in_a_campaign_without_pages_a_note_is_heard_as_it_was_typed(gm, anna):
    gm.do("note", text=(text := "100%% sure of [[1d20/2]], [1](2) and <!-- this -->"))
    assert anna.log(kind="note")[0].text == text


OPENERS = [
    "I am 100%% sure. Kept.",
    "---\nDay 1: kept.",
    "---\nKept.\n---\n%%%",
    "<!-- Kept %\\%",
    "> [!secret]\n> Kept.",
]


def test_a_players_words_are_never_taken_for_a_secret(server, gm, anna):
    write(gm, "ours", "One. %%Zzyx%%", hidden=False)
    gm.do("open_page", page="ours")
    for number, text in enumerate(OPENERS):
        own = write(anna, f"diary-{number}", text).outcome["id"]
        write(anna, "ours", text)
        write(gm, own, gm.page(own).text)
        preview = server.ask(anna, "POST", "/page-preview", json={"text": text}).json()["html"]
        assert (anna.page(own).text, anna.page("ours").text.strip(), anna.page(own).html) == (text, text, preview)
        assert "kept" in preview.lower()
        assert "Zzyx" in gm.page("ours").text
    assert len(titles(anna, "kept")) == len(OPENERS) + 1


def test_a_page_thick_with_links_is_read_whole(gm, anna, baron):
    write(anna, "index", "- [[Reed Ford]]\n" * 5_000 + "\n`[[Baron Vessek]]`")
    read = gm.page("index")
    assert (read.html.count('<li><a data-page="ford">'), read.links) == (5_000, ["ford"])
    assert ("index" in gm.page("ford").backlinks, "index" in gm.page("baron").backlinks) == (True, False)


def test_a_link_to_a_file_keeps_its_name_from_players(gm, anna):
    note = gm.do("note", text="See [[Zzyx.png]] this.").position
    write(gm, "tale", "See [[Zzyx.png]], [Zzyx.pdf](Zzyx.pdf) and [the map](map.png).", hidden=False)
    assert (anna.page("tale").text, titles(anna, "zzyx")) == ("See ,  and the map.", [])
    assert "Zzyx" not in repr([anna.page("tale"), anna.pages("see"), anna.log(after=note - 1)])


def test_hiding_a_players_page_leaves_it_to_them(gm, anna, ben):
    write(anna, "diary", "Mine.")
    write(anna, "letter", "Mine.")
    gm.do("hide_page", page="diary")
    write(gm, "letter", "Mine.", hidden=True)
    write(anna, "diary", "Still mine.")
    assert (titles(anna), titles(ben)) == (["Diary", "Letter"], [])
    assert refusal(gm.do, "hide_page", page="diary") == "refused"


def test_the_past_has_the_pages_that_there_were(server, gm, anna):
    write(gm, "gone", "Old bones.", hidden=False)
    write(gm, "late", "Old news.")
    then = write(gm, "him", "Old and tall.", "A stranger", hidden=False).position
    write(gm, "him", "Young.", "The king", kind="person")
    write(gm, "new", "Old too.", hidden=False)
    gm.do("reveal_page", page="late")
    gm.do("remove_page", page="gone")
    gm.do("note", text="Old talk.")

    def ask(seat, path):
        return server.ask(seat, "GET", f"{path}at={then}").json()

    listed = [[each["title"] for each in ask(seat, "/pages?search=old&")["pages"]] for seat in (gm, anna)]
    assert listed == [["A stranger", "Gone", "Late"], ["A stranger"]]
    assert (ask(gm, "/contents?")["kinds"], ask(gm, "/notes?search=old&")["notes"]) == ({"lore": 3}, [])
    assert [each["title"] for each in ask(anna, "/versions/him?")["versions"]] == ["A stranger"]


def test_words_in_quotation_marks_are_found_together(gm, anna):
    for id, text in (
        ("one", "The *old*\n[[Zzyx|mill]] burns."),
        ("two", "The mill is old."),
        ("three", "Old %%mill%%"),
    ):
        write(gm, id, text, hidden=False)
        gm.do("note", text=text)
    for search in ('"old mill"', "“Old mill” the", "'old mill'", "„old mill“", '"old mi'):
        assert (titles(anna, search), len(anna.search_notes(search)), len(anna.log(search=search))) == (["One"], 1, 1)
    assert (titles(gm, '"old mill"'), titles(anna, "old mill"), titles(anna, '""')) == (
        ["One", "Three"],
        ["One", "Two"],
        [],
    )


def test_a_game_master_is_told_which_hidden_pages_the_links_name(server, gm, anna, baron):
    text = "[[Zzyxcrypt]] [[Baron Vessek|a man]] [[Reed Ford]] ![[Baron Vessek]] %%[[Baron Vessek]]%%"
    write(gm, "tale", text, hidden=False)
    assert [(each.page, each.passage) for each in gm.page("tale").names_hidden] == [("crypt", None), ("baron", 0)]
    assert anna.page("tale").names_hidden == ()


def test_a_link_means_the_nearest_of_many_pages_of_one_name(gm):
    for folder in ("a/b", "b", "c/d", "c/d/e"):
        write(gm, folder, "", "index", folder=folder)
    write(gm, "tale", "[[index]] [[a/b/index]] [up](e/index.md) [[nowhere/index]]", folder="c/d")
    assert gm.page("tale").links == ["c/d", "a/b", "c/d/e", "b"]
