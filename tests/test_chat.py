import asyncio
import io
import subprocess
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from campaign.chat.discord import Answer, checked_address, lines_that_fit, send, size
from campaign.client import Client
from campaign.history.markdown import escape
from campaign.problems import Invalid, NotFound
from campaign.wire.chat import ChatStatus
from tests.server.watching import eventually
from tests.support.cast import hero, lurker
from tests.support.discord import BAD_GATEWAY, INVALID_FORM, TOKEN, UNKNOWN_WEBHOOK, Discord, rate_limited
from tests.support.server import CAMPAIGN, Server

LINK = "https://maps.example/the_orc_road_(east)?a=1&b=~2#ford"
PIECES = ["a", "🐉", r"\*", "\\\\", " ", "\n", "ab "]


@pytest.fixture
def chat():
    with Discord() as chat:
        yield chat


def connect(server, gm, chat, **options):
    server.owner().set_webhook(gm.link.campaign, chat.url, **options)


def play_evening(gm, title, *notes):
    gm.do("start_session", title=title)
    written = [gm.do("note", text=text) for text in notes]
    gm.do("end_session")
    return written


def long_notes(count=8):
    return [f"Note{number}. {'Onward 🐉 ' * 60}End{number}." for number in range(count)]


@given(st.lists(st.tuples(st.sampled_from(PIECES), st.integers(1, 2100)), max_size=6))
def test_cutting_loses_nothing_but_spaces(runs):
    text = "".join(part * count for part, count in runs)
    lines = list(lines_that_fit(text))
    assert "".join("".join(lines).split()) == "".join(text.split())
    assert all(size(line) <= 2000 and not line.replace("\\\\", "").endswith("\\") for line in lines)


@pytest.mark.parametrize("text", [f"See {LINK}.", f"*({LINK})*", f"[map]({LINK})", f"{'word ' * 395}{LINK} and on"])
def test_a_link_stays_whole_and_all_else_stays_text(text):
    assert any(LINK in line for line in lines_that_fit(escape(text)))
    tokens = MarkdownIt().parseInline(escape(text))[0].children
    assert [token.attrs["href"] for token in tokens if token.type == "link_open"] == [LINK]
    assert "".join(token.content for token in tokens) == text


@pytest.mark.parametrize(
    "address",
    ["", "{}", "ftp://127.0.0.1/{}", "http:///{}", "http://127.0.0.1:99999/{}", "http://[/{}", "http://127.0.0.1/a {}"],
)
def test_a_bad_address_is_refused_without_being_repeated(server, gm, address):
    answer = server.request("PUT", f"/api/campaigns/{gm.link.campaign}/webhook", json={"url": address.format(TOKEN)})
    assert answer.status_code == 422 and TOKEN not in answer.text


def test_a_channels_link_is_told_from_its_webhook():
    assert checked_address(" https://discord.com/api/webhooks/1/a-_b\n") == "https://discord.com/api/webhooks/1/a-_b"
    with pytest.raises(Invalid, match="Copy Webhook URL"):
        checked_address("https://discord.com/channels/1/2")


@pytest.mark.core
def test_the_tables_recap_is_posted_whole_and_rings_nobody(server, gm, chat):
    play_evening(gm, "Before")
    server.owner().set_webhook(gm.link.campaign, f"{chat.url}?thread_id=7")
    gm.do("start_session", title="The ford")
    gm.send(lurker())
    gm.do("note", text="The ferryman lies.", secret=True)
    for text in (f"@everyone {LINK}", "Ha " * 1500, *long_notes()):
        gm.do("note", text=text)
    gm.do("end_session")
    recap = gm.recap()
    play_evening(gm, "After")
    posted = chat.heard("After")
    assert "\n".join(chat.messages[:-1]).split() == recap.split()
    assert LINK in posted and not any(word in posted for word in ("ferryman", "Gorzag", "@everyone", "Before"))
    assert chat.queries[0] == {"thread_id": ["7"], "wait": ["true"]}


def test_rolls_are_posted_if_chosen_and_public_and_not_undone(server, gm, chat):
    owner, ana = server.owner(), server.invite(gm, "Ana")
    connect(server, gm, chat)
    ana.do("roll", expression="1d1 unasked")
    chat.usual_answer = BAD_GATEWAY
    owner.change_webhook(gm.link.campaign, rolls=True)
    ana.do("roll", expression="1d1 first")
    gm.send(lurker())
    gm.do("roll", expression="1d1 lurking", character="gorzag")
    ana.do("roll", expression="1d1 whispered", secret=True)
    gm.do("note", text="No dice.")
    gm.do("undo", position=ana.do("roll", expression="1d1 mistaken").position)
    ana.do("roll", expression="1d1 last")
    tried = len(chat.tries)
    eventually(lambda: len(chat.tries) > tried + 1)
    assert "502" in owner.webhook(gm.link.campaign).problem
    chat.usual_answer = None
    public = [entry for entry in server.invite(gm, "TV", "viewer").log() if entry.kind == "roll" and not entry.undone]
    assert chat.heard("last").splitlines() == [escape(entry.text) for entry in public[1:]]
    eventually(lambda: owner.webhook(gm.link.campaign) == ChatStatus(True, True))


def test_it_waits_as_long_as_it_is_asked_to(server, gm, chat):
    connect(server, gm, chat)
    chat.next_answers += [rate_limited(1.6), (429, {"Retry-After": 2}, "<html>")]
    play_evening(gm, "The ford")
    chat.heard("The ford")
    first, second, third = chat.tries
    assert second - first >= 1.6 and third - second >= 2


@pytest.mark.parametrize("version", ["", "/v6", "/v10"])
def test_any_address_is_posted_to_in_version_10(chat, version):
    chat.next_answers.append(rate_limited(1.4))
    assert asyncio.run(send(chat.url.replace("/api", f"/api{version}"), "Hello")) == Answer("busy", 1.4)
    assert chat.versions == [10]


def test_a_service_without_versions_gets_the_address_as_it_was_given(chat):
    chat.has_versions = False
    assert (asyncio.run(send(chat.url, "Hello")).result, chat.messages) == ("taken", ["Hello"])


@pytest.mark.parametrize(("in_the_body", "pause"), [(1.4, 1.4), (0, 0), (-1, 1400), ("soon", 1400), (None, 1400)])
def test_the_wait_is_the_bodys_unless_that_has_none(chat, in_the_body, pause):
    chat.next_answers.append(rate_limited(in_the_body, header=1400))
    assert asyncio.run(send(chat.url, "Hello")) == Answer("busy", pause)


@pytest.mark.parametrize(
    ("answer", "words", "stopped"),
    [(rate_limited(1370), "within 23 minutes", False), (UNKNOWN_WEBHOOK, "stopped", True)],
)
def test_a_silent_chat_shows_in_the_owners_list_alone(server, gm, chat, answer, words, stopped):
    owner, id = server.owner(), gm.link.campaign
    connect(server, gm, chat)
    chat.usual_answer = answer
    play_evening(gm, "The ford")
    eventually(lambda: owner.webhook(id).problem)
    [listed] = (each for each in owner.campaigns() if each.id == id)
    assert words in listed.chat_problem and gm.info().chat_problem is None
    assert owner.webhook(id) == ChatStatus(True, False, listed.chat_problem, stopped)
    listing = subprocess.run([*CAMPAIGN, "list"], env=server.environment, capture_output=True, text=True)
    assert words in " ".join(listing.stdout.split())
    owner.remove_webhook(id)


def test_a_past_game_session_is_posted_only_if_there_is_something_to_tell(server, gm, chat):
    connect(server, gm, chat)
    for number, notes in ((7, []), (3, ["We met at the inn."]), (4, [])):
        gm.do("start_session", number=number, date="2019-03-01")
        for text in notes:
            gm.do("note", text=text)
        gm.do("end_session")
    play_evening(gm, "Tonight", "We go on.")
    posted = chat.heard("Tonight")
    assert len(chat.messages) == 2 and "the inn" in posted and "Nothing of note" not in posted


def test_a_half_posted_recap_goes_on_after_a_crash_without_what_was_undone(own_server, chat):
    gm = own_server.new_campaign()
    connect(own_server, gm, chat)
    chat.next_answers.append(None)
    chat.usual_answer = BAD_GATEWAY
    notes = play_evening(gm, "The ford", *long_notes())
    eventually(lambda: len(chat.tries) > 1)
    for note in (notes[0], notes[5]):
        gm.do("undo", position=note.position)
    own_server.kill()
    chat.usual_answer = None
    own_server.start()
    posted = chat.heard("End7")
    assert [posted.count(f"Note{number}.") for number in range(8)] == [1, 1, 1, 1, 1, 0, 1, 1]
    assert "502" in own_server.output.read_text() and TOKEN not in own_server.output.read_text()


def test_an_undone_end_is_posted_once_it_is_redone_and_only_once(server, gm, chat):
    owner = server.owner()
    connect(server, gm, chat, rolls=True)
    chat.usual_answer = UNKNOWN_WEBHOOK
    play_evening(gm, "The ford")
    eventually(lambda: "stopped" in (owner.webhook(gm.link.campaign).problem or ""))
    undo = gm.do("undo")
    with Discord() as another:
        connect(server, gm, another, rolls=True)
        gm.do("roll", expression="1d1 meanwhile")
        assert "The ford" not in another.heard("meanwhile")
        gm.do("redo", position=undo.position)
        another.heard("The ford")
        gm.do("undo", position=undo.position - 1)
        gm.do("redo")
        gm.do("roll", expression="1d1 later")
        assert another.heard("later").count("The ford") == 1
    assert len(chat.tries) == 1


def test_a_message_that_is_never_taken_holds_back_no_other(server, gm, chat):
    connect(server, gm, chat)
    chat.next_answers += [INVALID_FORM] * 5
    play_evening(gm, "First")
    play_evening(gm, "Second")
    assert "First" not in chat.heard("Second")


def test_of_two_nodes_one_posts_and_the_other_takes_over(postgres, tmp_path, chat):
    with (
        Server(tmp_path / "near", CAMPAIGN_DATABASE_URL=postgres) as near,
        Server(tmp_path / "far", CAMPAIGN_DATABASE_URL=postgres) as far,
    ):
        gm = near.new_campaign()
        connect(far, gm, chat, rolls=True)
        chat.may_answer.clear()
        gm.do("roll", expression="1d1 unanswered")
        eventually(lambda: chat.tries)
        play_evening(gm, "The ford", *long_notes())
        chat.next_answers += [None, BAD_GATEWAY, None, rate_limited(0.2)]
        chat.may_answer.set()
        chat.heard("End7")
        owner = far.owner()
        eventually(lambda: owner.webhook(gm.link.campaign).problem is None)
        chat.usual_answer = BAD_GATEWAY
        play_evening(gm, "The hills")
        eventually(lambda: owner.webhook(gm.link.campaign).problem)
        near.kill()
        chat.usual_answer = None
        posted = chat.heard("The hills")
    assert [posted.count(words) for words in ("unanswered", "The ford", "Note0", "End7", "The hills")] == [1] * 5


def test_no_copy_holds_the_address_and_a_restore_keeps_it(own_server, chat, tmp_path):
    gm, owner = own_server.new_campaign(), own_server.owner()
    command = [*CAMPAIGN, "webhook", "-", "--rolls"]
    said = subprocess.run(command, env=own_server.environment, input=f"{chat.url}\n", capture_output=True, text=True)
    assert "rolls are posted" in said.stdout
    play_evening(gm, "The ford")
    chat.heard("The ford")
    own_server.run("backup", str(backup := tmp_path / "backup.zip"))
    for copy in (ZipFile(backup), ZipFile(io.BytesIO(own_server.ask(gm, "GET", "/export").content))):
        assert not any(TOKEN.encode() in copy.read(name) for name in copy.namelist())
    assert not owner.webhook(gm.fork("What if").id).connected
    play_evening(gm, "Lost", "One.", "Two.")
    chat.heard("Lost")
    own_server.stop()
    own_server.run("restore", str(backup))
    own_server.start()
    play_evening(gm, "The hills")
    assert chat.heard("The hills").count("The ford") == 1
    assert own_server.run("webhook", "--remove", "-c", "The Orc Road")["connected"] is False


def test_the_address_moves_to_postgresql_with_its_campaign(own_server, postgres, chat):
    gm = own_server.new_campaign()
    connect(own_server, gm, chat, rolls=True)
    own_server.stop()
    own_server.environment["CAMPAIGN_DATABASE_URL"] = postgres
    own_server.run("move-to-postgres")
    own_server.start()
    gm.do("roll", expression="1d6 for luck")
    chat.heard("for luck")


def split(server, gm):
    """Nia goes north in the middle of a game session. Return a game master who goes with her."""
    for id in ("nia", "tam"):
        gm.send(hero(id))
    gm.do("start_session", title="The fork")
    gm.do("roll", expression="1d1 together")
    gm.do("form_party", id="n", name="North", characters=["nia"], with_session=True)
    seat = {"name": "Nora", "role": "gm", "in_party": "n"}
    return Client(server.ask(gm, "POST", "/seats", json=seat).json()["link"])


def test_each_party_has_its_own_chat_until_it_merges(server, gm, chat):
    owner, id = server.owner(), gm.link.campaign
    connect(server, gm, chat, rolls=True)
    with split(server, gm) as north, Discord() as northern:
        assert not owner.webhook(id, in_party="n").connected
        connect(server, gm, northern, rolls=True, in_party="n")
        for master, words in ((north, "ice"), (gm, "ale")):
            master.do("roll", expression=f"1d1 {words}roll")
            master.do("note", text=f"{words}note")
        gm.do("merge_party", party="n", into="main", wrap_up=True)
        northern.heard("icenote")
        north.do("roll", expression="1d1 reunited")
        gm.do("end_session")
        posted = chat.heard("alenote")
        assert "ice" not in posted.replace("dice", "") and "reunited" in posted
        assert sum("together" in message for message in chat.messages if "# Game" not in message) == 1
        assert owner.webhook(id, in_party="n").connected
        gm.do("undo", after=gm.log(kind="merge_party")[0].position - 1)
        north.do("roll", expression="1d1 apart")
        posted = northern.heard("apart")
        assert "iceroll" in northern.messages[0]
        assert not any(words in posted for words in ("together", "aleroll", "alenote", "reunited"))


def test_the_recap_of_a_half_without_a_chat_goes_nowhere(server, gm, chat):
    connect(server, gm, chat)
    with split(server, gm) as north:
        north.do("note", text="We find the crown.")
    gm.do("merge_party", party="n", into="main", wrap_up=True)
    gm.do("end_session")
    assert "crown" not in chat.heard("The fork") and len(chat.messages) == 1
    for party in ("n", "nowhere"):
        with pytest.raises(NotFound, match="in_party"):
            connect(server, gm, chat, in_party=party)
        with pytest.raises(NotFound, match="in_party"):
            server.owner().remove_webhook(gm.link.campaign, in_party=party)


def test_an_undone_partys_chat_does_not_pass_to_a_namesake(server, gm, chat):
    owner, id = server.owner(), gm.link.campaign
    with split(server, gm) as north, Discord() as another:
        connect(server, gm, chat, rolls=True, in_party="n")
        gm.do("undo")
        gm.do("form_party", id="n", name="Nomads", characters=["tam"])
        north.do("roll", expression="1d1 theirs")
        # By the time that another chat has had two turns, this one would have had its own.
        connect(server, gm, another, rolls=True)
        for words in ("once", "twice"):
            gm.do("roll", expression=f"1d1 {words}")
            another.heard(words)
        assert not owner.webhook(id, in_party="n").connected
        connect(server, gm, another, rolls=True, in_party="n")
        north.do("roll", expression="1d1 later")
        assert "theirs" not in another.heard("later") and not chat.tries


def test_the_owners_list_says_which_partys_chat_has_stopped(server, gm, chat):
    owner, id = server.owner(), gm.link.campaign

    def listed():
        return next(each.chat_problem for each in owner.campaigns() if each.id == id)

    with split(server, gm) as north:
        chat.usual_answer = UNKNOWN_WEBHOOK
        connect(server, gm, chat, in_party="n")
        north.do("end_session")
    eventually(listed)
    assert listed().startswith("North: ") and owner.webhook(id) == ChatStatus(False)
    gm.do("merge_party", party="n", into="main")
    assert listed() is None and owner.webhook(id, in_party="n").stopped
    owner.remove_webhook(id, in_party="n")
