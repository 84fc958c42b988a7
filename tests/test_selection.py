"""Which tests run, with `--all`, with paths, and with neither."""

import re
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

CONFTEST = """
import pytest

pytest_plugins = ["tests.support.selection"]
Server = dict

@pytest.fixture
def server():
    return Server()

@pytest.fixture
def gm(server):
    pass
"""
RULES = """
import subprocess
import pytest
from hypothesis import given, strategies as st
from tests.support.effort import is_full_run, scaled

def test_plain(): pass
def test_served(gm): pass
def test_with_a_process(): subprocess.PIPE

@pytest.mark.core
def test_served_in_the_core(gm): pass

@pytest.mark.slow
def test_slow(): pass

@pytest.mark.core
@pytest.mark.parametrize("kind", ["sqlite", "postgres", "postgresql"])
def test_stored(kind): pass

@pytest.mark.parametrize("seed", range(2))
def test_seeded(seed): pass

def test_examples():
    tried = []
    given(st.integers())(lambda number: tried.append(number))()
    print(f"Tried {len(tried)} and {scaled(15)}: {is_full_run()}.")
"""
OVERRIDING = """
import pytest

@pytest.fixture
def gm(): pass

def test_with_no_server_after_all(gm): pass
"""
CORE = {"plain", "served_in_the_core", "stored[sqlite]", "seeded[0]", "examples", "with_no_server_after_all"}
REST = {"served", "with_a_process", "slow", "stored[postgres]", "stored[postgresql]", "seeded[1]", "page"}
NOTICE = "For every test: make test PYTEST_ARGS=--all"


@pytest.fixture
def run(pytester, monkeypatch):
    """Runs pytest on a small suite, and returns the names of the tests that passed, and all that it printed."""
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]))
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    pytester.makeini("[pytest]\ntestpaths = tests\naddopts = -rA --strict-markers")
    pytester.makeconftest(CONFTEST)
    page = "open('imported', 'w').close()\ndef test_page(): pass"
    pytester.makepyfile(**{"tests/test_rules": RULES, "tests/test_own": OVERRIDING, "tests/browser/test_page": page})

    def run(*words):
        result = pytester.runpytest_subprocess(*words)
        printed = result.stdout.str()
        assert result.ret == 0 and "skipped" not in printed
        return set(re.findall(r"^PASSED .*::test_(.*)", printed, re.MULTILINE)), printed

    return run


@pytest.mark.parametrize("words", [(), ("-p", "xdist", "-n", "1")], ids=["alone", "with workers"])
def test_the_core_runs_by_default_and_says_that_there_is_more(run, pytester, words):
    passed, printed = run(*words)
    assert passed == CORE and "Tried 10 and 2: False." in printed and NOTICE in printed
    assert not (pytester.path / "imported").exists()


@pytest.mark.parametrize("words", [("--all",), ("--all", "-p", "xdist", "-n", "1"), ("tests",)], ids=" ".join)
def test_everything_runs_in_full_when_asked_for(run, words):
    passed, printed = run(*words)
    assert passed == CORE | REST and "Tried 100 and 15: True." in printed and NOTICE not in printed


@pytest.mark.parametrize("words", [(), ("-p", "xdist", "-n", "1")], ids=["alone", "with workers"])
def test_what_is_named_runs_though_it_is_not_in_the_core(run, words):
    passed, _ = run("tests/browser/test_page.py", "tests/test_rules.py::test_slow", *words)
    assert passed == {"page", "slow"}
