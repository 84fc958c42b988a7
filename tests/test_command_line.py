import json
import subprocess
import sys
from importlib.metadata import version

import pytest
from click.testing import CliRunner

from campaign.cli.arguments import read_command
from campaign.cli.group import cli
from campaign.problems import Invalid
from campaign.wire.validation import read_json
from events.catalog import import_features
from tests.games.test_editions import released
from tests.support.cast import hero, lurker
from tests.support.server import CAMPAIGN, Server, clean_environment

import_features("campaign.cli.verbs")

SCRIPT = [hero(name="Íñigo"), {"type": "wound", "character": " inigo", "amount": 5.0}]
LINES = "\n".join(json.dumps(command, ensure_ascii=False) for command in SCRIPT)


def run(seat, *words, input=None):
    return CliRunner().invoke(cli, words, env={"CAMPAIGN_LINK": str(seat.link)} if seat else {}, input=input)


def test_it_works_with_no_server_and_through_one_that_starts_later(tmp_path):
    server = Server(tmp_path)

    def campaign(*words):
        environment = clean_environment(CAMPAIGN_DATA=str(server.data))
        return subprocess.run([*CAMPAIGN, *words], env=environment, capture_output=True, text=True, check=True).stdout

    assert "#" in campaign("new", "The Orc Road")
    campaign("do", "create_character", "Mira", "12", "party=yes")
    with server:
        campaign("do", "wound", "mira", "5")
    assert "7/12" in campaign("state") and "The Orc Road" in campaign("list")


def test_a_games_warnings_are_listed_apart_from_its_entry(server):
    source = 'name = "Ours"\nresources.luck = {}\nactions.a.cost.lcuk = 1\n'
    result = run(server.new_campaign(rules="other"), "game", "-", input=source)
    assert (result.exit_code, "The game is now Ours." in result.stdout) == (0, True)
    assert result.stderr == "Line 3: This game has no resource called “lcuk”. Did you mean “luck”?\n"


def test_a_newer_edition_is_previewed_and_taken(server):
    gm = server.new_campaign(rules="other")
    gm.set_game(released("percentile").encode())
    gm.do("create_character", name="Ada", hp=9, party=True)
    assert "\nAda\n  Their sanity goes from 50 of 50 to 50 of 99.\n" in run(gm, "update-game", "--preview").stdout
    assert "the newer edition of Percentile" in run(gm, "update-game").stdout
    assert "no newer edition" in run(gm, "update-game").stderr


NEEDED_BY_A_SERVER = {"asyncio", "anyio", "sqlalchemy", "starlette", "uvicorn", "websockets", "campaign.engine"}
NEEDED_FOR_DICE = {"lark", "icepool"}
SELDOM_NEEDED = {
    *("alembic", "chardet", "httpx2", "jinja2", "markdown_it", "openpyxl", "PIL", "prometheus_client", "rich.console"),
    *("segno", "sqlalchemy.dialects.postgresql", "yaml", "campaign.rosters.monsters"),
}


def imported_by(line, data):
    listing = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    command = [sys.executable, "-c", f"{listing}; from campaign.cli import main; main()", *line.split()]
    environment = clean_environment(CAMPAIGN_DATA=str(data))
    modules = set(subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stderr.split())
    assert "click" in modules
    return modules


def test_a_short_verb_imports_only_what_it_needs(own_server):
    own_server.new_campaign().send(hero())
    for line in ("--help", "state", "do wound Mira 1", "undo", "log", "why Mira hp.current"):
        unwanted = NEEDED_BY_A_SERVER | NEEDED_FOR_DICE | SELDOM_NEEDED | {"attrs", "campaign.dice"}
        assert not imported_by(line, own_server.data) & unwanted, line
    for line in ("roll 2d6", "odds 4d6kh3", "odds d20 + 3 --json"):
        unwanted = NEEDED_BY_A_SERVER | SELDOM_NEEDED | {"campaign.client", "filelock"}
        assert not imported_by(line, own_server.data) & unwanted, line
    own_server.stop()
    for line in ("state", "do wound Mira 1"):
        assert not imported_by(line, own_server.data) & (NEEDED_FOR_DICE | SELDOM_NEEDED), line


@pytest.mark.core
def test_a_players_link_does_what_the_player_may_and_no_more(server, gm):
    gm.send(hero())
    gm.send(lurker())
    phone = server.invite(gm, "Ana", characters=["mira"])
    assert "[4] + 1 by hand = 5" in run(phone, "do", "roll", "1d6+1", "character=Mira", "dice=4").output
    assert "Gorzag" in run(gm, "state").output + run(gm, "log").output
    assert "Gorzag" not in run(phone, "state").output + run(phone, "log").output + run(phone, "csv", "roster").output
    refused = run(phone, "do", "rest", "hours=8", "--json")
    assert (refused.exit_code, json.loads(refused.stdout)["code"]) == (1, "forbidden")


def test_a_roster_with_no_party_column_needs_an_answer(gm, tmp_path):
    (file := tmp_path / "foes.csv").write_text("Monster,HP\nWight,20\n")
    refused = run(gm, "roster", str(file))
    assert (refused.exit_code, "--party no" in refused.output) == (1, True)
    assert "Added: Wight" in run(gm, "roster", str(file), "--party", "no").output
    assert gm.state().state["party"]["members"] == []


def test_a_note_cannot_steer_the_terminal(gm):
    gm.do("note", text="\x1b[2Jgone\n     3  Mira dies.")
    output = run(gm, "log").output
    assert "\x1b" not in output and "\n     3" not in output


@pytest.mark.parametrize(
    "content",
    [
        LINES.encode(),
        f"# An evening\r\n\r\n{LINES}\r\n// ends\r\n".encode("utf-8-sig"),
        LINES.encode("utf-16"),
        LINES.encode("cp1252"),
        f"```json\n{LINES}\n```".encode(),
        json.dumps(SCRIPT, indent=2).encode(),
    ],
    ids=["clean", "remarks", "utf-16", "windows-1252", "fenced", "an array"],
)
def test_a_file_of_commands_as_people_save_it(gm, content):
    assert run(gm, "play", "-", input=content).exit_code == 0
    assert [entry.text for entry in gm.log(after=1)] == ["Íñigo joins the party.", "Íñigo takes 5 damage."]


@pytest.mark.parametrize(
    ("last", "said", "played"),
    [
        ('{"type": "heal"', "Nothing was played", 0),
        ('{"type": "note", "text": "x", "secrt": true}', "Did you mean `secret`?", 0),
        ('{"type": "end_session"}', "2 commands before it were played", 2),
    ],
)
def test_a_bad_line_is_named(gm, last, said, played):
    result = run(gm, "play", "-", input=f"{LINES}\n{last}".encode())
    assert (result.exit_code, gm.state().position) == (1, 1 + played)
    assert "Line 3: " in result.output and said in result.output


def test_dice_and_odds_need_no_campaign():
    assert json.loads(run(None, "roll", "2d1", "+", "3", "--json").output)["total"] == 5
    assert "    7   16.67%    58.33%  ████" in run(None, "odds", "2d6").output
    assert len(run(None, "odds", "200d6").output.splitlines()) < 45
    assert "Damage 2d6, against leather" in run(None, "odds", "2d6", "--armor=leather").output
    assert "--soak" in run(None, "odds", "-h").output
    refused = run(None, "roll", "2d6r1")
    assert refused.exit_code == 1 and "ro to reroll once" in refused.output


def test_every_verb_has_help_and_the_shell_completes_commands():
    assert version("campaign-server") in run(None, "--version").output
    assert all(len(run(None, verb, "--help").output) > 80 for verb in cli.commands)
    asking = {"_CAMPAIGN_COMPLETE": "bash_complete", "COMP_WORDS": "campaign do hold_", "COMP_CWORD": "2"}
    assert CliRunner().invoke(cli, env=asking, prog_name="campaign").output == "plain,hold_funeral\n"


def test_on_windows_a_star_in_a_roll_is_no_pattern_of_files(tmp_path):
    (tmp_path / "1d1+3").touch()
    as_on_windows = "import click, os, types; click.core.os = types.SimpleNamespace(**vars(os) | {'name': 'nt'})"
    script = f"{as_on_windows}; from campaign.cli import main; main()"
    printed = subprocess.check_output([sys.executable, "-c", script, "roll", "--json", "1d1*3"], cwd=tmp_path)
    assert json.loads(printed)["total"] == 3


@pytest.mark.parametrize("words", [["a=1", "a=2"], ["a=1", "a.b=2"], ["a=1", "a.b.c=2"]])
def test_a_field_that_is_given_twice_is_refused(words):
    with pytest.raises(Invalid, match="is given twice"):
        read_command("note", words, {})


def test_words_that_are_not_utf_8_are_refused_as_json():
    with pytest.raises(Invalid, match="not valid JSON in UTF-8"):
        read_json(b'{"text": "caf\xe9"}'.decode(errors="surrogateescape"))
