"""The README and the manual are current, and their examples run."""

import json
import os
import re
import subprocess
import sys
import tomllib
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import pytest
from markdown_it import MarkdownIt

from campaign.cli.group import cli
from campaign.rulesets.games.files import shipped_file
from events.catalog import import_features
from events.house import SETTINGS
from events.rulesets import load_rule_sets
from tests.docs import reference
from tests.support.server import Server, clean_environment
from tests.support.table import Table

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]


class Example(NamedTuple):
    language: str
    code: str
    prints: list[str]
    """The lines of a `text` block that follows it directly."""


def examples(page, *languages):
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    return [
        Example(token.info, token.content, after.content.splitlines() if after and after.info == "text" else [])
        for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False)
        if token.type == "fence" and token.info in languages and "not run" not in before.content
    ]


def pages_with(*languages):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if examples(page, *languages)], ids=lambda page: page.name
    )


def assert_printed(example, output):
    for line in example.prints:
        assert " ".join(line.split()) in " ".join(output.split())


@pages_with("jsonl")
def test_the_commands_on_a_page_are_played(page, database):
    rules = {"levels.md": "levels", "other-games.md": "other", "fifth-edition.md": "other"}
    table = Table(database, rules=rules.get(page.name, "era"))
    if page.name == "fifth-edition.md":
        table.do("set_game", source=shipped_file("d20"))
    for example in examples(page, "jsonl"):
        entries = table.given(*map(json.loads, example.code.splitlines()))
        assert_printed(example, " ".join(entry.text for entry in [*entries, *table.display.log()]))


@pages_with("sh", "python")
def test_the_programs_on_a_page_run(page, tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = clean_environment(CAMPAIGN_DATA=str(tmp_path / "data"), PATH=path, NO_PROXY="127.0.0.1")
    with ExitStack() as stack:
        if any("CAMPAIGN_LINK" in example.code for example in examples(page, "sh", "python")):
            environment["CAMPAIGN_LINK"] = str(stack.enter_context(Server(tmp_path)).new_campaign().link)
        for example in examples(page, "sh", "python"):
            program = ["sh", "-ec"] if example.language == "sh" else [sys.executable, "-c"]
            run = subprocess.run(
                [*program, example.code], env=environment, cwd=tmp_path, capture_output=True, text=True
            )
            assert run.returncode == 0, f"{example.code}\n{run.stdout}{run.stderr}"
            assert_printed(example, run.stdout)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_generated_pages_are_current():
    for path, text in reference.pages().items():
        assert path.read_text(encoding="utf-8") == text, "Run `python -m tests.docs.reference`."


def test_the_changelog_begins_with_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    assert re.findall(r"^## (.+)", changelog, re.MULTILINE)[0] == version


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []


def test_every_house_rule_is_documented_with_its_default():
    page = (ROOT / "docs/house-rules.md").read_text(encoding="utf-8")
    load_rule_sets()
    for name, default in (each for kind in SETTINGS for each in kind().shown().items()):
        assert f"| `{name}` | `{json.dumps(default).strip(chr(34))}` |" in page


def test_every_verb_is_documented():
    import_features("campaign.cli.verbs")
    page = (ROOT / "docs/command-line.md").read_text(encoding="utf-8")
    assert [verb for verb in cli.list_commands(None) if f"`{verb}`" not in page] == []
