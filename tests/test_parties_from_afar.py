"""Several parties, through the Python clients and the command line."""

import asyncio
import json

import pytest

from campaign.client import AsyncClient, Client
from campaign.problems import NotFound
from tests.support.cast import hero
from tests.support.discord import Discord
from tests.test_command_line import run

pytestmark = pytest.mark.core


@pytest.fixture
def gm(gm):
    """Nia is in the north and Sol in the south, each with a goblin. Tam stays in town."""
    for id in ("nia", "sol", "tam"):
        gm.send(hero(id))
    gm.do("start_session", title="The fork")
    for id, name, who in (("n", "The North", "nia"), ("s", "South", "sol")):
        gm.do("create_character", id=f"goblin-{id}", name="Goblin", hp=9)
        gm.do("form_party", id=id, name=name, characters=[who, f"goblin-{id}"], with_session=True)
    return gm


def said(seat, *words):
    result = run(seat, *words)
    assert result.exit_code == 0, result.output
    return result.output


def test_a_client_plays_reads_and_follows_the_party_that_it_names(server, gm):
    with Client(str(gm.link), in_party="n") as north:
        updates = north.follow()
        assert set(next(updates).state["characters"]) == {"nia", "goblin-n"}
        assert north.do("note", text="Snow.").party == "n"
        gm.do("note", text="Rain.")
        assert [north.log(here=here)[-1].text for here in (True, False)] == ["Snow.", "Rain."]
        assert "Snow." in north.recap() and "sol" in north.state(in_party="s").state["characters"]
        assert [each.name for each in north.parties().parties] == ["Main party", "The North", "South"]
        gm.do("merge_party", party="n", into="s", wrap_up=True)
        assert next(each for each in updates if each.state["party"]["id"] != "n").state["party"]["id"] == "s"


def test_a_player_names_only_a_party_that_a_character_of_theirs_is_with(server, gm):
    link = str(server.invite(gm, "Ana", characters=["nia", "sol"]).link)

    async def first_states(party):
        async with AsyncClient(link, in_party=party) as ana, asyncio.timeout(20):
            return (await anext(ana.follow())).state, (await ana.state()).state

    assert [state["party"]["name"] for state in asyncio.run(first_states("s"))] == ["South"] * 2
    with pytest.raises(NotFound, match="in_party"):
        asyncio.run(first_states("main"))


def test_a_game_masters_names_reach_every_party(server, gm):
    def where(*words):
        return json.loads(said(gm, "do", *words, "--json")).get("party", "main")

    assert where("wound", "Nia", "1") == "n"
    assert "goblin-n or goblin-s" in run(gm, "do", "wound", "Goblin", "1").output
    assert where("wound", "Goblin", "1", "--in-party", "south") == "s"
    gm.do("create_character", name="Goblin", hp=9)
    gm.do("create_character", name="Nia", hp=9)
    assert [where("wound", name, "1") for name in ("Goblin", "Nia", "nia")] == ["main", "main", "n"]
    said(gm, "do", "join_party", "Sol,Goblin", "the north")
    assert "goblin-s" in gm.state(in_party="n").state["characters"]
    tam = server.invite(gm, "Dev", characters=["tam"])
    assert "no party called 'South'" in run(tam, "state", "--in-party", "South").output


def test_seats_sit_in_the_party_that_is_named(gm):
    link = json.loads(said(gm, "invite", "TV", "--role", "viewer", "--in-party", "the north", "--json"))["link"]
    said(gm, "invite", "Cleo", "--character", "Sol")
    with Client(link) as tv:
        assert said(tv, "state").startswith("The Orc Road: The North, at")
        said(gm, "seat", "TV", "--in-party", "s")
        assert tv.seats().you.party == "s"
    assert said(gm, "seats").splitlines()[-1].split()[-2:] == ["Sol", "South"]


def test_the_log_marks_other_parties_even_once_they_have_merged(gm):
    said(gm, "do", "note", "Snow.", "--in-party", "n")
    gm.do("wound", character="sol", amount=2)
    gm.do("wound", character="tam", amount=1)
    assert "  [The North] Snow." in said(gm, "log") and "  Tam takes" in said(gm, "log")
    assert "Snow" not in said(gm, "log", "--here")
    steps = said(gm, "replay", "--pace", "0", "--in-party", "s")
    assert "Sol takes 2" in steps and "12 → 10" in steps and "Tam" not in steps and "Snow" not in steps
    assert steps == said(gm, "replay", "3", "--pace", "0")
    gm.do("merge_party", party="n", into="s", wrap_up=True)
    assert "[The North] Snow." in said(gm, "log") and "The North" in said(gm, "sessions")


def test_the_world_at_a_glance(server, gm):
    gm.do("wound", character="sol", amount=2)
    south = said(gm, "parties").split("\n\n")[2]
    assert south.startswith("South (s): Sol\n        With them: Goblin. Game session 3 is open.")
    assert "Sol takes 2 damage." in south
    assert run(server.invite(gm, "Dev", characters=["tam"]), "parties").exit_code == 1


def test_a_partys_chat_is_connected_by_its_name(server, gm):
    words = "-c", gm.link.campaign, "--in-party", "the north"
    with Discord() as chat:
        assert server.run("webhook", chat.url, *words)["connected"]
        owner = server.owner()
        assert [owner.webhook(gm.link.campaign, in_party=id).connected for id in ("main", "n")] == [False, True]
        assert not server.run("webhook", "--remove", *words)["connected"]
