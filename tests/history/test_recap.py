import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from campaign.history.markdown import escape
from campaign.history.passages import as_text, contained
from campaign.problems import NotFound
from tests.support.cast import arrow, enchanted, hero, lurker, stranger, wounded
from tests.support.effort import scaled
from tests.support.table import Table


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


@settings(max_examples=scaled(1000))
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


@pytest.fixture
def fight(database):
    """Two heroes against two orcs, with an archer whom they never see."""
    table = Table(database, "other")
    cure = {"heals": "10", "results": [{"name": "healed"}]}
    table.do("start_session")
    table.given(hero(actions={"Sword": {"damage": {"cut": "7"}}, "Cure": cure}), hero("bran", hp=8))
    table.given(stranger("orc", hp=5, count=2, actions={"Axe": {"damage": {"cut": "9"}}}), lurker())
    order = ("orc-1", "mira", "bran", "orc-2", "gorzag")
    rolls = [{"character": id, "initiative": str(20 - place)} for place, id in enumerate(order)]
    table.do("start_encounter", participants=rolls, purpose="Hold the ford")
    table.do("act", character="orc-1", action="Axe", targets=["bran"])
    table.do("act", character="mira", action="Sword", targets=["orc-1"])
    while table.state()["encounter"]["round"] == 1:
        table.do("next_turn")
    table.do("act", character="mira", action="Cure", targets=["bran"])
    return table


def story(table, **options):
    return table.recap(**options).partition("## What happened\n\n")[2].partition("\n\n## ")[0].strip().split("\n\n")


def test_a_fight_is_one_passage(fight):
    fight.do("act", character="mira", action="Sword", targets=["orc-2"])
    fight.do("end_encounter", retire_fallen=True, led_to="The road is open")
    fight.do("award", resource="xp", amount=50)
    fight.do("add_loot", name="Key", kind="gear")
    fight.do("rest", hours=8)
    fight.do("add_loot", name="Breakfast", kind="gear")
    passage = (
        "Mira and Bran fight Orc ×2: Hold the ford. Orc 1 fells Bran in round 1. Mira has Bran up again in round 2. "
        "Mira ends it, felling Orc 2 with Sword, for 7 damage. It is over in 2 rounds: The road is open. "
        "They win 100 xp and Key."
    )
    assert story(fight) == ["Mira joins the party. Bran joins the party.", passage]
    assert story(fight, secrets=True)[1:] == [passage, "**Secret:** Gorzag takes part unseen."]


def test_a_potion_follows_its_fight_without_its_working(fight):
    drink = {"Drink": {"heals": "1d4", "only_self": True, "uses_up": True}}
    fight.do("add_item", owner="mira", name="Potion", kind="gear", actions=drink)
    fight.do("wound", character="mira", amount=4)
    fight.do("act", character="mira", action="Drink", dice={"heals": [3]})
    fight.do("end_encounter")
    opening, passage, potion = story(fight)
    assert opening == "Mira joins the party. Bran joins the party." and passage.startswith("Mira and Bran fight")
    assert potion == "Mira uses Drink: 3 healed. Used up: Potion."


def test_a_fight_that_goes_on_says_so_and_an_undone_fall_is_gone(fight):
    fight.do("undo", position=fight.log(kind="act")[0].position)
    assert story(fight)[1] == (
        "Mira and Bran fight Orc ×2: Hold the ford. Orc 1 goes down. It is still going on in round 2."
    )


def test_a_recap_tells_what_was_really_healed_but_not_of_a_foe(fight):
    fight.send(wounded("orc-2", 1))
    fight.do("heal", character="orc-2", amount=40)
    assert "- Bran took 9 damage from 1 wound, and was healed for 8." in fight.recap()
    assert "- Orc ×2 took 8 damage from 2 wounds.\n" in fight.recap()
    assert "- Orc ×2 took 8 damage from 2 wounds, and were healed for 1." in fight.recap(secrets=True)


def test_a_recap_uses_todays_names_as_far_as_the_table_knows_them(fight):
    fight.do("end_encounter")
    fight.do("end_session")
    fight.do("edit_character", character="bran", name="Sir Bran")
    fight.do("hide", character="orc-1")
    fight.do("edit_character", character="orc-1", name="Zzyx")
    fight.do("retire", characters=["orc-2"])
    fight.send(stranger("orc-2", name="Miller"))
    assert story(fight)[0] == "Mira joins the party. Sir Bran joins the party."
    assert story(fight)[1].startswith("Mira and Sir Bran fight Orc ×2: Hold the ford. Orc 1 fells Sir Bran")


def test_whoever_is_up_again_at_once_stayed_up(fight):
    fight.do("define_action", character="mira", name="Endure", template=True, heals=1, while_down=True)
    fight.do("define_effect", character="mira", kind="feature", name="Grit", effect={"on": {"down": "Endure"}})
    while fight.character("mira")["hp"]["current"] > 1:
        fight.do("act", character="orc-2", action="Axe", targets=["mira"])
    assert "in round 2. Mira stays up through a felling blow from Orc 2 in round 2. Orc 1 goes down." in story(fight)[1]


def test_a_split_is_recapped_as_what_was_won_and_shopping_as_a_line(fight):
    fight.do("set_game", game={"name": "Coins", "coins": {"gp": {"worth": 1}, "sp": {"worth": 0.1}}})
    fight.do("act", character="mira", action="Sword", targets=["orc-2"])
    fight.do("end_encounter")
    fight.do("award", resource="gp", amount=101, split=True)
    fight.do("open_shop", name="The Anvil")
    fight.do("stock_shop", wares=[{"name": name, "price": 1} for name in ("Chalk", "Candle")])
    for ware in ("Candle", "Chalk", "Candle"):
        fight.do("buy", character="mira", ware=ware)
    assert story(fight)[-1].endswith("They win 101 gp.")
    assert [line for line in fight.recap().splitlines() if "buys" in line] == ["- Mira buys Candle ×2 and Chalk."]
    assert "\n- Orc ×2 took 14 damage from 2 wounds.\n" in fight.recap()


def test_a_game_session_with_nothing_in_the_log_is_told_by_the_write_ups_that_the_table_reads(server, gm):
    ana = server.invite(gm, "Ana")
    gm.do("start_session", number=7, date="2024-03-09")
    gm.do("end_session")
    its = {"kind": "write-up", "session": 7}
    gm.do("write_page", title="Notes", text="zzyx", **its)
    ana.do("write_page", title="Diary", text="zzyx", hidden=True, **its)
    assert "Nothing of note" in ana.recap(7)
    gm.do("write_page", title="The ford", text="It rained %%zzyx%% on [[Notes|us]].", hidden=False, **its)
    assert ana.recap(7) == gm.recap(7) == "# Game session 7\n\n*9 March 2024*\n\n## The ford\n\nIt rained on us.\n"
