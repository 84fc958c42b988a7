"""The group's chat calls a player to the table, and learns nothing else."""

import pytest

from tests.server.watching import eventually
from tests.support.cast import hero, lurker
from tests.support.discord import Discord

ANNA, BEN = "80351110224678912", "1234567890123456789"
CALL = "<@{}> Something is waiting for you at the table."


@pytest.fixture
def chat(server, gm):
    with Discord() as chat:
        server.owner().set_webhook(gm.link.campaign, chat.url)
        yield chat


def seated(server, gm, name, character, user, **options):
    gm.send(hero(character))
    player = server.invite(gm, name, characters=[character])
    assert server.ask(player, "PUT", "/mention", json={"user": user, **options}).status_code == 204
    return player


def rung(chat, *users):
    eventually(lambda: len(chat.rung) >= len(users))
    assert chat.rung == list(users)
    assert chat.messages == [CALL.format(user) for user in users]


def fight(gm, *ids):
    gm.do("start_encounter", participants=[{"character": id, "initiative": str(9 - n)} for n, id in enumerate(ids)])


def ask(gm, id):
    gm.do("define_action", character=id, name="dare", roll="1d6")
    gm.do("ask", characters=[id], action="dare")


def test_each_turn_rings_its_player_once(server, gm, chat):
    anna = seated(server, gm, "@everyone <@&1>", "mira", ANNA)
    seated(server, gm, "Ben", "brand", BEN)
    gm.send(lurker())
    fight(gm, "mira", "gorzag", "brand")
    rung(chat, ANNA)
    gm.do("wound", character="mira", amount=1)
    gm.do("next_turn")
    gm.do("next_turn")
    rung(chat, ANNA, BEN)
    server.ask(anna, "DELETE", "/mention")
    assert server.ask(anna, "GET", "/mention").json() == {"has_chat": True, "user": None, "whispers": False}
    gm.do("next_turn")
    gm.do("start_session")
    gm.do("end_session")
    chat.heard("Game session 1")
    ask(gm, "brand")
    eventually(lambda: len(chat.rung) > 2)
    assert chat.rung == [ANNA, BEN, BEN]


def test_a_whisper_rings_only_whoever_asked_for_that_and_only_while_it_stands(server, gm, chat):
    anna = seated(server, gm, "Anna", "mira", ANNA, whispers=True)
    seated(server, gm, "Ben", "brand", BEN)
    chat.may_answer.clear()
    fight(gm, "brand", "mira")
    eventually(lambda: chat.tries)
    anna.do("note", text="I pocket it.", secret=True)
    gm.do("note", text="A slip.", secret=True, to=["Anna"])
    gm.do("undo")
    gm.do("end_encounter")
    gm.do("note", text="Not for a ring.", secret=True, to=["Ben"])
    ask(gm, "brand")
    chat.may_answer.set()
    rung(chat, BEN, BEN)
    gm.do("note", text="The ferryman lies.", secret=True, to=["Anna", "Ben"])
    rung(chat, BEN, BEN, ANNA)


def test_a_player_is_called_in_the_chat_of_their_own_party(server, gm, chat):
    seated(server, gm, "Anna", "mira", ANNA, whispers=True)
    seated(server, gm, "Ben", "brand", BEN)
    gm.do("form_party", id="n", name="North", characters=["mira"])
    with Discord() as north:
        server.owner().set_webhook(gm.link.campaign, north.url, in_party="n")
        gm.do("note", text="From afar.", secret=True, to=["Anna"])
        rung(north, ANNA)
        fight(server.client(gm.link, in_party="n"), "mira")
        rung(north, ANNA, ANNA)
        fight(gm, "brand")
        rung(chat, BEN)


def test_only_a_players_seat_takes_an_id_and_only_a_users(server, gm):
    anna = server.invite(gm, "Anna")
    for user in ("everyone", f"&{ANNA}", f"{ANNA}> @here", "123", "9" * 19, "\N{ARABIC-INDIC DIGIT ONE}" * 18):
        assert server.ask(anna, "PUT", "/mention", json={"user": user}).json()["field"] == "user"
    assert server.ask(gm, "PUT", "/mention", json={"user": ANNA}).json()["code"] == "refused"
    server.ask(anna, "PUT", "/mention", json={"user": f" {ANNA}\n"})
    assert server.ask(anna, "GET", "/mention").json() == {"has_chat": False, "user": ANNA, "whispers": False}
