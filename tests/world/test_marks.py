"""What Obsidian adds to Markdown, and links to a part of a page."""

import re
from html import unescape
from random import Random

import pytest

from campaign.history.markdown import escape
from campaign.problems import Problem
from campaign.world.markdown_html import plain_html
from campaign.world.page_index import LinkResolver, PageIndex, Source
from campaign.world.rendering import Renderer
from campaign.world.secrets import split_secrets
from events.seat import Seat

PLAYER, GM = (LinkResolver(PageIndex({}, {}), Seat("", "", "", role)) for role in ("player", "gm"))


def html_of(text, guide=PLAYER):
    html = Renderer(guide, Source(1)).page(split_secrets(text))
    return re.sub(r'\n| target="_blank" rel="noopener noreferrer"', "", html)


def callout(look, title, rest=""):
    return f'<blockquote class="callout callout-{look}"><p class="callout-title">{title}</p>{rest}</blockquote>'


SHOWN = {
    "==a *b*== c == d `==e==` ===f===": "<p><mark>a <em>b</em></mark> c == d <code>==e==</code> ===f===</p>",
    "a<br>b<BR />c `<br>` <br x>": "<p>a<br>b<br>c <code>&lt;br&gt;</code> &lt;br x&gt;</p>",
    "(https://a.invalid/_b_?c==d==e)": '<p>(<a href="https://a.invalid/_b_?c==d==e">https://a.invalid/_b_?c==d==e</a>)</p>',
    "_https://a.invalid/b_": '<p><em><a href="https://a.invalid/b">https://a.invalid/b</a></em></p>',
    "https://a.invalid/b[[C|d]]": '<p><a href="https://a.invalid/b">https://a.invalid/b</a>d</p>',
    "www.example.com, Crypt.md ftp://a.invalid": (
        '<p><a href="http://www.example.com">www.example.com</a>, Crypt.md ftp://a.invalid</p>'
    ),
    "#a/b, #1 c#d `#e` \\#f": '<p><span class="inline-tag">#a/b</span>, #1 c#d <code>#e</code> #f</p>',
    "[^y]: Unused.\n[^x]: *Two*\n\nA^[One] b[^x][^none]": (
        '<p>A<sup class="footnote">1</sup> b<sup class="footnote">2</sup>[^none]</p><ol class="footnotes">'
        "<li><p>One</p></li><li><p><em>Two</em></p></li><li><p>Unused.</p></li></ol>"
    ),
    "[^x]: a\n\n[^x]: b": '<p><sup class="footnote">1</sup>: b</p><ol class="footnotes"><li><p>a</p></li></ol>',
    "[^x]: - [^y]: a": '<ol class="footnotes"><li><ul><li>[^y]: a</li></ul></li></ol>',
    "> [!WARNING|wide] *Ice*\n> Thin.": callout("warning", "<em>Ice</em>", "<p>Thin.</p>"),
    "> [!faq]": callout("question", "Faq"),
    "> [!lore]- A\n> > [!tip]+ B": (
        '<details class="callout callout-note"><summary class="callout-title">A</summary>'
        '<details class="callout callout-tip" open=""><summary class="callout-title">B</summary></details></details>'
    ),
    "```ad-danger\ntitle: Ice\n- *Thin*\n```\nA": callout("danger", "Ice", "<ul><li><em>Thin</em></li></ul>")
    + "<p>A</p>",
    "> ```ad-tip\n> A\n\nB": f"<blockquote>{callout('tip', 'Tip', '<p>A</p>')}</blockquote><p>B</p>",
    "| a |\n|-|\n^b": '<table data-block="b"><thead><tr><th>a</th></tr></thead></table>',
}


@pytest.mark.parametrize("text", SHOWN)
def test_how_a_mark_is_shown(text):
    assert html_of(text) == SHOWN[text]


def test_a_footnote_works_among_many_brackets():
    assert html_of("[a] " * 30 + "b[^1]\n\n[^1]: c").count('<sup class="footnote">') == 1


@pytest.mark.parametrize("name", ["A ==b== c", "A ^2", "A^[b] c", "[^1]: A", "A<br>b"])
def test_a_name_in_a_recap_is_only_its_words(name):
    assert unescape(html_of(escape(name))) == f"<p>{name}</p>"


def write(seat, id, text, **fields):
    return seat.do("write_page", id=id, title=id.title(), text=text, hidden=False, **fields)


@pytest.fixture
def anna(server, gm):
    return server.invite(gm, "Anna")


def test_a_plug_ins_comments_are_hidden_and_are_nothing_to_reveal(gm, anna):
    text = (
        "%% DATAVIEW_PUBLISHER: start\n```dataview\nLIST FROM #zzyx\n```\n%%\n- One\n%% DATAVIEW_PUBLISHER: end %%\n\n"
        "<!-- QueryToSerialize: LIST -->\nTwo <!-- IQ: =this.a -->3<!-- /IQ --> %%IQ: 3%%"
    )
    revision = write(gm, "list", text).position
    assert anna.page("list").text == "- One\n\nTwo 3"
    assert re.findall('<[^<]*"secret".*?</', gm.page("list").html) == ['<span class="secret" data-passage="5">IQ: 3</']
    assert not gm.pages(tag="zzyx")
    with pytest.raises(Problem, match="no such secret passage"):
        gm.do("reveal_passage", page="list", passage=0, revision=revision)


def test_tags_in_the_text_are_the_pages_own_unless_they_are_secret(gm, anna):
    write(gm, "baron", "#noble `#code` [[Crypt #lair|him]] %%#undead%%\n\n> [!gm]\n> #villain")
    write(gm, "abbey", "A noble house.")
    for seat, tags in ((anna, ["noble"]), (gm, ["noble", "undead", "villain"])):
        assert [tag for tag in ("noble", "code", "lair", "undead", "villain") if seat.pages(tag=tag)] == tags
        assert [each.id for each in seat.pages("noble")] == ["baron", "abbey"]


def test_a_search_shows_no_sign_of_a_secret_edit_after_a_rename(gm, anna):
    write(gm, "ford", "Wet.")
    write(gm, "town", "Near [[Ford]].")
    gm.do("write_page", id="ford", title="Bridge", text="Wet.")
    for _ in range(2):
        assert [each.excerpt for each in anna.pages("near bridge")] == ["Near Bridge."]
        assert not anna.pages("ford")
        write(gm, "town", f"{gm.page('town').text} %%Zzyx%%")


def test_a_secret_footnote_is_revealed_with_its_passage_and_not_by_a_player(gm, anna):
    gm.do("write_page", id="crypt", title="Crypt", text="")
    write(gm, "baron", "Rich. %%Pale.[^1]%%\n\n[^1]: Zzyx, of the [[Crypt]].")
    gm.do("open_page", page="baron")
    assert [(each.page, each.passage) for each in gm.page("baron").names_hidden] == [("crypt", 0)]
    write(anna, "baron", typed := "Rich. Why?[^1]\n\n[^1]: Tolls.")
    assert anna.page("baron").text == typed
    gm.do("reveal_passage", page="baron", passage=0, revision=gm.page("baron").revision)
    assert re.findall(r"<li><p>(\w+)", anna.page("baron").html) == ["Tolls", "Zzyx"]


def test_the_new_marks_are_secret_in_a_game_masters_note_and_only_words_in_a_players_page(gm, anna):
    text = "One.\n\n```ad-secret\nZzyx\n```\n\n> [!dm] Zzyx"
    gm.do("note", text=text.partition("\n\n>")[0])
    assert "Zzyx" not in str(anna.log())
    write(anna, "diary", text)
    assert anna.page("diary").text == text
    assert "data-passage" not in gm.page("diary").html


INN = """## Upstairs
### Beds
Four.[^1] See [the map][Zzyxmap].

## Down: the cellar
### Beds
Straw.

- Ale
  - Dark ^dark

| Wine |
|-|
| Red |
^wine

%%
## Zzyxtunnel
Long. ^zzyxlong
%%

[^1]: Lumpy.

[Zzyxmap]: Zzyxcrypt.md
"""


@pytest.mark.parametrize(
    ("part", "words"),
    [
        ("Beds", "Beds Four. 1 See the map . Lumpy."),
        ("down-the-cellar#beds", "Beds Straw. Ale Dark Wine Red"),
        ("^dark", "Dark"),
        ("^Wine", "Wine Red"),
    ],
)
def test_an_embed_holds_only_the_part_that_it_names(gm, anna, part, words):
    write(gm, "inn", INN.replace("[^1]: Lumpy.", "# End\n[^1]: Lumpy."))
    write(gm, "town", f"![[Inn#{part}]]")
    read = anna.page("town")
    assert read.text == f"![[Inn#{part}]]"
    shown = re.sub("<.*?>", " ", read.html.partition("</header>")[2])
    assert "".join(shown.split()) == words.replace(" ", "")


@pytest.mark.parametrize("part", ["Zzyxtunnel", "^zzyxlong", "Zzyxnothing", "Upstairs#Down the cellar"])
def test_an_embed_of_a_secret_or_missing_part_leaves_no_trace(gm, anna, part):
    write(gm, "inn", INN)
    write(gm, "town", f"![[Inn#{part}]]\n\nOne![[Inn#{part}]].")
    read = anna.page("town")
    assert (read.text.strip(), read.html, read.links, anna.page("inn").backlinks) == ("One.", "<p>One.</p>\n", [], [])
    assert "Four" not in gm.page("town").html
    assert gm.page("town").links == ["inn"]


def test_a_link_keeps_a_heading_for_those_who_can_read_it(gm, anna, tmp_path):
    write(gm, "inn", INN)
    write(gm, "town", text := "[[Inn#Upstairs#Beds]], [wine](Inn.md#^wine), [[Inn#Zzyxtunnel]]")
    read = anna.page("town")
    assert read.text == "[[Inn#Upstairs#Beds]], [[Inn#^wine|wine]], [[Inn]]"
    assert re.findall('"inn"(.*?)</a>', read.html) == [
        ' data-heading="Upstairs#Beds">Inn › Upstairs › Beds',
        ' data-heading="^wine">wine',
        ">Inn",
    ]
    gm.do("open_page", page="town")
    write(anna, "town", f"{read.text} too")
    assert gm.page("town").text == f"{text} too"
    gm.do("note", text=text)
    assert anna.log()[-1].text == read.text
    gm.export_book(file := tmp_path / "book.html")
    book = file.read_text("utf-8")
    for words, target in (("Inn › Upstairs › Beds", "<h3 id={}>Beds</h3>\n<p>Four"), ("wine", "<table id={}>")):
        assert target.format('"' + re.search(f'href="#([^"]*)">{words}<', book)[1] + '"') in book


@pytest.mark.parametrize(
    ("text", "around"),
    [
        ("> [!tip] Hint\n> ![[Inn]]\n> After.", r"<blockquote.*Hint</p>EMBED<p>After.</p></blockquote>"),
        ("- Before\n- ![[Inn]]\n- After", r"<ul><li>.*Before.*</li><li>EMBED</li><li>.*After.*</li></ul>"),
    ],
)
def test_an_embed_stays_in_its_callout_or_list(gm, anna, text, around):
    gm.do("write_page", title="Inn", text="Ale. %%zzyx%%", hidden=False)
    gm.do("write_page", id="town", title="Town", text=text, hidden=False)
    embed = '<section class="embed"><header>.*</header><p>Ale.</p></section>'
    assert re.fullmatch(around.replace("EMBED", embed), anna.page("town").html.replace("\n", ""))


def test_blocks_that_are_spared_the_parser_come_out_the_same():
    rng, renderer = Random(0), Renderer(PLAYER, Source(1))
    pieces = [*["Mira", " wins", "é", "12", " "] * 4, *",.:;!?'’“()×+-_*#<&\"@/=^|\n", "\n- ", "www.a.com", "a.md"]
    blocks = [rng.choice(["", "## ", "- "]) + "".join(rng.choices(pieces, k=rng.randint(1, 6))) for _ in range(3000)]
    assert sum(plain_html(block) is not None for block in blocks) > 300
    for block in blocks:
        assert renderer.blocks([block]) == renderer.text(block), block
