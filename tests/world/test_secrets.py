"""What is secret in a text, and that no way of writing around it gets it out."""

import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign.world.front_matter import properties_of
from campaign.world.link_parser import links_in
from campaign.world.page_index import LinkResolver, PageIndex, Source
from campaign.world.player_edits import weave
from campaign.world.rendering import Renderer
from campaign.world.secrets import marks_unescaped, split_secrets, with_revealed
from events.seat import Seat
from tests.support.effort import scaled

PLAYER, GM = (LinkResolver(PageIndex({}, {}), Seat("", "", "", role)) for role in ("player", "gm"))
SOURCE = Source(1)

FOR_THE_TABLE = {
    "One %%zzyx%% two.": "One two.",
    "One %%zzyx%%, two.": "One, two.",
    "One.\n\n%%\nzzyx\n\nzzyx\n%%\n\nTwo.": "One.\n\nTwo.",
    "One.\r\n\r\n> [!secret]\r\n> zzyx\r\n\r\nTwo.": "One.\n\nTwo.",
    "One. %%zzyx\n\nzzyx": "One.",
    "One.\n\n> [!SECRET]- zzyx\n> zzyx\nzzyx\n\nTwo.": "One.\n\nTwo.",
    ">[!secret]\n>\n> zzyx\n>\n> > zzyx\n\nOne.": "One.",
    "> One.\n> > [!secret]\n> > zzyx\n>\n> Two.": "> One.\n>\n> Two.",
    "- One\n- > [!secret]\n  > zzyx\n\nTwo.": "- One\n\nTwo.",
    "> [!secret]\n> %%zzyx\n\nzzyx%%\n> zzyx": "",
    "> [!secret]\n> 50%% zzyx\n\n%%zzyx%%": "",
    "> %%zzyx%%[!secret]\n> zzyx": "",
    "Write `%%` so: %%zzyx%% one.": "Write `%%` so: one.",
    "One.\n\n```\n%% a diagram\n```\n\n%%zzyx%%": "One.\n\n```",
    "One \\%% and %%zzyx%%": "One \\",
    "One <!-- zzyx --> two <!-- zzyx": "One two",
    "---\ntags: [zzyx]\n---\nOne.": "One.",
    "\ufeff\n---\r\nzzyx: 50%%\r\n...\r\nOne.": "One.",
    "---\nzzyx: never closed\n\nzzyx": "",
    "One.\n\n---\n\nTwo.\n\n---": "One.\n\n---\n\nTwo.\n\n---",
    "[[Zzyx|One]], [two](Zzyx.md), [three](<a/Zzyx b.md#zzyx> 'zzyx')": "One, two, three",
    "[One](obsidian://open?file=Zzyx), [two](Zzyx (old).md)": "One, two",
    "[One][z] and [z].\n\n[z]: Zzyx.md": "One and z.\n\n",
    "![[Zzyx]]![zzyx](Zzyx.png)![[Zzyx.png|300]]One": "One",
    "[![](Zzyx.png)](https://example.invalid)": "[](https://example.invalid)",
    "[[Zzyx/One#zzyx]] | [[Zzyx\\|two]] |": "[[One]] | two |",
    "[One\ntwo](Zzyx.md) `[[Zzyx|three]]` `a[0](b)`": "One\ntwo `three` `a[0](b)`",
    "\\[One](Zzyx) [two\n# three](Zzyx)\n\n    [four](Zzyx)": "\\One two\n# three\n\n    four",
    "[One [two [three]]](Zzyx(a(b)).md) [four](Zzyx.md ':(')": "One [two [three]] four",
    "> [!tip]\n> ```\n\nOne <!-- zzyx -->": "> [!tip]\n> ```\n\nOne",
    "> [!gm] zzyx\n\n> [!DM-note]- zzyx\n\n> [!gmonly] zzyx\n\n> [!info|for-gm] zzyx\n\n> [!dmg] One": "> [!dmg] One",
    "One.\n```ad-secret\ntitle: zzyx\n\nzzyx\n```\nTwo.": "One.\nTwo.",
    "~~~ ad-GM\nzzyx\n```\nzzyx\n> ~~~\nzzyx\n    ~~~\nzzyx": "",
    "```ad-secret\n```statblock\nzzyx\n```\nzzyx\n```\n\nOne.": "One.",
    "````ad-secret\n```\nzzyx\n```\nzzyx\n````\n\nOne.": "One.",
    "```ad-secret\n%%\n```\nzzyx%%\nzzyx": "",
    "> One.\n> ```ad-secret\n> zzyx\n>\n> zzyx\n\nTwo.": "> One.\n\nTwo.",
    "- One\n\n  ```ad-dm\n  zzyx\n\n  zzyx\n  ```\n- Two": "- One\n\n- Two",
    "- One\n  > [!GM] zzyx\n  > - zzyx\n  - zzyx\nzzyx\n- Two": "- One\n- Two",
    "1. One\n\t- Two\n\t\t> [!dm] zzyx\n\t- Three\n2. Four": "1. One\n\t- Two\n\t- Three\n2. Four",
    "> [!gm] zzyx\n> # zzyx\n#zzyx\n    # zzyx\n## One\nTwo.": "## One\nTwo.",
    "- One\n\n> [!gm] zzyx\n- zzyx": "- One",
    "- One\n  > [!secret] zzyx\n- zzyx\n# zzyx\n\nTwo.": "- One\n\nTwo.",
    "One.\n\n!!! ad-secret zzyx\n    zzyx\n\n    zzyx\nzzyx\n\nTwo.": "One.\n\nTwo.",
    "One.\n\n???+ ad-gm\n\nzzyx\n!!! ad-tip\nzzyx\n--- admonition\nzzyx\n--- admonition\n\nTwo.": "One.\n\nTwo.",
    "One.\n\n!!! ad-secret\nzzyx\n\nzzyx": "One.",
    "- One\n  !!! ad-secret\n      zzyx\n\n- Two": "- One\n\n- Two",
    "```ad-tip\nOne <!-- zzyx -->\n```": "```ad-tip\nOne\n```",
    "One.[^1] %%Two.[^z]%%\n\n[^1]: Three.\n[^Z]: zzyx\nzzyx\n\n    zzyx\n\nFour.": "One.[^1]\n\n[^1]: Three.\n\nFour.",
    "One[^zzyx] two.\n\n> [!secret]\n> [^zzyx]: zzyx": "One two.",
    "One[^zzyx] two.\n\n[^zzyx]: %%zzyx%%": "One two.",
    "One.[^1]\n\n[^1]: Two. %%zzyx%%": "One.[^1]\n\n[^1]: Two.",
    "One.[^a] %%[^a]%%\n\n[^b]: zzyx %%c\n\nd%% zzyx\n\n%%e%% [^a]: zzyx[^b]": "One.",
    "- One\n%%zzyx%%\n\n<!-- zzyx -->\n%%zzyx%%\nTwo.": "- One\n\nTwo.",
    "`[^a-z]` %%`[^a-z]`%%": "`[^a-z]`",
    "One.\n\n> [!secret]\n> zzyx\n\n^zzyx\n\n%%zzyx%% ^zzyx\n\nTwo. %%zzyx%% ^two": "One.\n\nTwo. ^two",
    "One[[Zzyx.png]][Zzyx.pdf](a/Zzyx.pdf)[[Zzyx.png|Zzyx.png]], [two](Zzyx.docx)": "One, two",
}


def as_read(text, source=SOURCE):
    return PLAYER.spell(split_secrets(text).table, source)


@pytest.mark.parametrize("text", FOR_THE_TABLE)
def test_the_tables_version(text):
    assert as_read(text) == FOR_THE_TABLE[text]
    assert "zzyx" not in Renderer(PLAYER, SOURCE).page(split_secrets(text)).lower()


@pytest.mark.parametrize(
    ("text", "revealed"),
    [
        ("One %% two %% %%zzyx%%", "One two %%zzyx%%"),
        ("> [!secret] Two\n> - three\n\n%%zzyx%%", "Two\n- three\n\n%%zzyx%%"),
        ("> One\n> > [!secret]\n> > two\n> > three", "> One\n> two\n> three"),
        ("> [!secret]\n> One %%zzyx%%\n> > [!secret]\n> > zzyx", "One %%zzyx%%\n> [!secret]\n> zzyx"),
        ("```ad-secret\ntitle: One\ncollapse: true\n- two %%zzyx%%\n```", "One\n- two %%zzyx%%"),
        ("> One\n> ```ad-gm\n> two\n> three\n> ```\n> four", "> One\n> two\n> three\n> four"),
        ("!!! ad-secret One\n    two\n\n    - three %%zzyx%%", "One\ntwo\n\n- three %%zzyx%%"),
        ("> !!! ad-gm\n> one\n> two\n> --- admonition\n> three", "> one\n> two\n> three"),
        ("%%One\n\n> [!secret]\n> zzyx%%", "One\n\n> [!secret]\n> zzyx"),
    ],
)
def test_revealing_a_passage_reveals_no_other(text, revealed):
    parts = split_secrets(text)
    assert with_revealed(parts, parts.passages[0]) == revealed


@pytest.mark.parametrize(
    ("text", "live"),
    [
        ("> [!tip]\n> ```\n> [[a]]\n\n[[b]]", "b"),
        ("- ~~~\n  [[a]]\n\n[b](b.md)", "b"),
        ("````\n```\n[[a]]\n````\n[[b]] ````[[c]]```` \\[[d]] \\`[[e]]`", "be"),
        ("[[a]]\n\n    [[b]]\n\n- c\n\n    [[d]]", "ad"),
        ("| a | b |\n|-|-|\n| [[a|one]] | [[b\\|two]] `[[c]]` |", "ab"),
        ("> [one\n> two](a.md) `\n\n[[b]] `", "ab"),
        ("".join("  " * depth + "- x\n" for depth in range(30)) + "\n[[a]]", "a"),
    ],
)
def test_a_link_is_what_the_parser_takes_for_one(text, live):
    assert "".join(link.target for link in links_in(text) if link.is_live) == live
    assert "".join(re.findall(r'data-title="(\w)"', Renderer(GM, SOURCE).page(split_secrets(text)))) == live


@pytest.mark.parametrize(
    "text",
    [
        "[x]: https://a.invalid/" + "a" * 5_000 + "\n\n" + "[x] ![x] " * 500,
        ("|a" * 200 + "\n" + "|-" * 200 + "\n" + "a\n" * 200 + "\n") * 8,
        "[x]: " + "a" * 5_000 + ".md\n\n" + "[x] " * 1_000,
        "[" * 2_000 + "a" + "](b)" * 2_000,
    ],
    ids=["addresses", "short rows", "targets", "nested words"],
)
def test_html_stays_in_proportion_to_its_text(text):
    assert len(Renderer(GM, SOURCE).page(split_secrets(text))) < 50 * len(text)


@pytest.mark.parametrize("nesting", ["[", "{a: ", "- ", "? "])
def test_front_matter_that_nests_without_end_says_nothing(nesting):
    assert properties_of(f"---\ntags: [a]\ntype:\n {nesting * 4_000}\n---") == {"tags": ["a"]}


@pytest.mark.parametrize(
    "leftover",
    [
        "created: {{date}}",
        "on: {{date:YYYY}} {{time}}",
        "<%* const a = {b: 1}\n-%>",
        "by: @Ann: 'x",
        "kind: <% a: b %>",
    ],
)
def test_what_a_template_left_in_front_matter_costs_no_other_field(leftover):
    read = properties_of(f"---\ntags: [a, {{{{b}}}}]\n{leftover}\nAliases:\n- C\n- {{{{title}}}}\ntype: npc\n---")
    assert {name: values for name, values in read.items() if values} == {
        "tags": ["a"],
        "aliases": ["C"],
        "type": ["npc"],
    }


def test_a_players_edit_leaves_each_secret_where_it_was():
    old = "One %%a%% two.\n\n> [!secret]\n> b\n\nThree [[C|four]].\n\n%%d%%"
    typed = as_read(old).replace("two.", "two and more.").replace("Three", "Five")
    assert weave(split_secrets(old), typed, PLAYER, SOURCE).text == old.replace("two.", "two and more.").replace(
        "Three", "Five"
    )


MARKUP = ["%%", "%", "`", "```", "\n", "\n\n", " ", "> ", "[!secret]", "[[", "]]", "[", "]", "(", ")", "|", "!", "\\"]
MARKUP += ["---\n", "a: b", "<!--", "-->", "word", "- ", '"', "<b>", "[x]: ", "https://a.invalid/", "\ufdd00\ufdd2"]
MARKUP += [
    "!!! ",
    "???+",
    "--- admonition",
    "# ",
    "[!gm]",
    "ad-secret",
    "ad-tip",
    "[^1]",
    "[^1]: ",
    "^[",
    "^id",
    "==",
    "#tag",
    "<br>",
]
scribbles = st.lists(st.sampled_from(MARKUP), max_size=12).map("".join)
SECRETS = ["%%zzyx{}%%", "\n\n> [!secret]\n> zzyx{}\n\n", "<!-- zzyx{} -->", "[[Zzyx|there]]", "[there](Zzyx.md)"]
SECRETS += ["\n\n```ad-gm\nzzyx{}\n```\n\n", "%%[^1]%%\n\n[^1]: zzyx{}\n\nFive.", "\n\n%%zzyx{}%%\n\n^zzyx\n\n"]
SECRETS += ["\n\n!!! ad-secret\n    zzyx{}\n\n", "\n\n- six\n  > [!gm] zzyx{}\n- seven"]
pieces = st.lists(st.sampled_from([*SECRETS, " One two.", "\n\nThree.", "\n- four "]), max_size=6)


@settings(max_examples=scaled(1000))
@given(st.booleans(), pieces, st.lists(st.tuples(st.floats(0, 1), st.integers(0, 6), scribbles), max_size=3))
def test_no_edit_by_a_player_shows_a_secret_or_loses_one(has_front_matter, pieces, edits):
    old = "---\nzzyx9: x\n---\n" * has_front_matter + "".join(each.format(at) for at, each in enumerate(pieces))
    typed = as_read(old)
    for share, length, scribble in edits:
        at = int(share * len(typed))
        typed = typed[:at] + scribble + typed[at + length :]
    woven = weave(split_secrets(old), typed, PLAYER, SOURCE)
    source = SOURCE._replace(trusted_links=woven.trusted_links)
    assert (
        "zzyx" not in (as_read(woven.text, source) + Renderer(PLAYER, source).page(split_secrets(woven.text))).lower()
    )
    assert set(re.findall(r"zzyx\d", old)) <= set(re.findall(r"zzyx\d", woven.text))
    as_typed = PLAYER.spell(typed, source._replace(trusted_links=()))
    assert marks_unescaped(as_read(woven.text, source)).strip() == as_typed.strip(), (old, typed, woven)


class Tags(HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert tag not in ("b", "img", "script")
        for name, value in attributes:
            assert name in ("class", "href", "target", "rel", "start", "open") or name.startswith("data-")
            assert name != "href" or value.startswith("https://")


@settings(max_examples=scaled(500))
@given(st.lists(scribbles, max_size=3).map("".join))
def test_any_text_renders_as_harmless_html(text):
    for guide in (PLAYER, GM):
        Tags().feed(Renderer(guide, SOURCE).page(split_secrets(text)))
