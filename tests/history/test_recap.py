import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from campaign.history.markdown import escape
from campaign.history.passages import as_text, contained
from campaign.problems import NotFound
from tests.support.cast import arrow, enchanted, hero, lurker


@pytest.fixture
def phone(server, gm):
    for command in (hero(qort=4), hero("aldric"), lurker(), arrow()):
        gm.send(command)
    phone = server.invite(gm, "Phone", characters=["mira"])
    gm.do("start_session", title="The *orc* road")
    gm.do("note", text="Rain.\n# Then @everyone ran")
    gm.do("note", text="An ambush at Crowford", secret=True)
    phone.do("note", text="I pocket the Moonstone", secret=True)
    phone.do("roll", expression="1d20 to jump", character="mira", dice=[17])
    gm.send(enchanted("a1"))
    for id, amount in (("aldric", 5), ("gorzag", 2), ("mira", 9), ("aldric", 8)):
        gm.do("wound", character=id, amount=amount)
    gm.do("undo", position=gm.log(character="mira", kind="wound")[0].position)
    gm.do("declare_death", character="aldric", cause="An axe")
    gm.do("end_session")
    gm.do("note", text="Between evenings")
    return phone


def test_the_players_recap_tells_the_evening_without_secrets_or_what_was_undone(gm, phone):
    title, _, *rest = phone.recap(1, secrets=True).split("\n\n")
    assert title == r"# Game session 1: The \*orc\* road"
    assert rest == [
        "## What happened",
        "Rain.\n#### Then @\u200beveryone ran",
        "## Enchantments",
        "- A mage enchants 300-grain arrow as returning, binding 2 Q'ort of Mira.",
        "## The fallen",
        "- Aldric dies: An axe.",
        "## Notable rolls",
        "- Mira rolls 1d20 (to jump): [17] by hand = 17.",
        "## Wounds",
        "- Aldric took 13 damage from 2 wounds.\n",
    ]
    assert gm.recap() == phone.recap(1)


def test_the_game_masters_recap_marks_its_secrets(gm, phone):
    recap = gm.recap(1, secrets=True)
    assert "> **Secret:**\n> An ambush at Crowford" in recap
    assert "Gorzag took 2 damage" in recap
    with pytest.raises(NotFound, match="The latest is 1"):
        gm.recap(2)


@pytest.mark.parametrize(("query", "has_secrets"), [("", False), ("?secrets=false", False), ("?secrets=true", True)])
def test_over_http_too_the_secrets_must_be_asked_for(server, gm, phone, query, has_secrets):
    assert ("Crowford" in server.ask(gm, "GET", f"/recap{query}").text) == has_secrets
    assert server.ask(phone, "GET", f"/recap{query}").text == gm.recap()


@settings(max_examples=1000)
@given(st.text("ab1 .)\n\t\\`*_[]()<>#|~&;!-+=:/@", min_size=1).filter(str.strip))
def test_any_text_renders_as_itself(text):
    tokens = MarkdownIt("commonmark").enable(["strikethrough", "table"]).parse(f"- {escape(text)}")
    [inline] = [token for token in tokens if token.type == "inline"]
    assert len(tokens) == 7
    assert {child.type for child in inline.children} == {"text"}
    assert "".join(child.content for child in inline.children).replace("\u200b", "") == " ".join(text.split())


@given(st.lists(st.sampled_from([*"a \n\\[]!:#>", "```", "~~~~", "<b>", "<!--", "(http://x)", "# ", "- "]), min_size=1))
@example(["```", "\n", "~~~~"])
def test_a_note_reaches_no_further_than_its_end(pieces):
    html = MarkdownIt().render(f"{contained(''.join(pieces), links_pages=False)}\n\n## Next\n\n[a]")
    assert html.endswith("<h2>Next</h2>\n<p>[a]</p>\n")
    assert not any(tag in html for tag in ("<b>", "<!--", "<img"))


def test_notes_keep_their_markdown_and_the_story_is_divided_by_day(server, gm):
    ana = server.invite(gm, "Ana")
    gm.do("write_page", title="Baron Vessek", text="A miser.", hidden=False)
    gm.do("set_calendar", months=[{"name": "Thaw", "days": 30}], year=412, month=1, day=1)
    gm.do("start_session")
    gm.do("note", text="We met [[Baron Vessek|the baron]]: he wants\n\n- **salt**\n- a_bell")
    gm.do("pass_time", days=2, doing="on the road")
    ana.do("note", text="My feet hurt.")
    story = "### 1 Thaw 412\n\nWe met the baron: he wants\n\n- **salt**\n- a_bell\n\n### 3 Thaw 412\n\n"
    story += "2 days pass on the road.\n\n> My feet hurt.\n>\n> — Ana"
    assert gm.recap().endswith(f"In the world: 1 Thaw 412 to 3 Thaw 412.\n\n## What happened\n\n{story}\n")
    assert "he wants\n\n• salt\n• a_bell\n\n3 Thaw 412" in gm.recap(format="text")
    assert gm.recap(format="write-up").startswith("## What happened\n\n### 1 Thaw 412\n\nWe met [[Baron Vessek|the")
    assert "the baron]]: he" in gm.recap(format="write-up")


def test_plain_text_has_no_marks():
    assert as_text("# A \\*b\\*\n\n*c* [d](http://e)\n\n2. f") == "A *b*\n=====\n\nc d (http://e)\n\n2. f\n"


def test_a_recap_is_dated_in_its_readers_time_zone(server, gm):
    gm.do("start_session")
    east, west = (server.ask(gm, "GET", f"/recap?zone={zone}").text for zone in ("Etc/GMT-14", "Pacific/Midway"))
    assert east != west
    assert server.ask(gm, "GET", "/recap?zone=../Narnia").json()["field"] == "zone"


def test_a_sprung_fight_is_told_without_its_order_and_actions_are_among_the_rolls(server):
    gm = server.new_campaign(rules="other")
    sword = {"roll": "1d20+2", "results": [{"name": "hit", "total": ">=10"}, {"name": "miss"}]}
    gm.send(hero(actions={"Sword": sword}))
    gm.do("define_creature", id="rat", name="Rat", hp=2)
    gm.do("prepare_encounter", id="cellar", name="The cellar", foes=[{"creature": "rat"}])
    gm.do("start_session")
    assert "Order: " in gm.do("spring_encounter", encounter="cellar").text
    worst, middling, best = (
        gm.do("act", character="mira", action="Sword", dice={"roll": [face]}) for face in (1, 9, 20)
    )
    recap = gm.recap()
    assert "Rat" in recap
    assert "Order" not in recap
    assert [escape(entry.text) in recap for entry in (worst, middling, best)] == [True, False, True]
