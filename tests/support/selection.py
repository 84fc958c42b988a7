"""A pytest plugin that runs only the quick core, unless it is given `--all` or paths. CONTRIBUTING.md has the rule."""

import pytest
from hypothesis import settings

from tests.support import effort  # noqa: F401  (It registers the profiles.)

SLOW_FOLDERS = ("browser", "faults", "guards", "nodes", "server")
"""Nearly every test in these needs a browser or servers, so the core doesn't even import them."""
PROCESS_STARTERS = {"Server", "Cluster", "Home", "subprocess"}


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="Run every test in full, and not only the quick core.")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: leave this out of the quick core")
    config.addinivalue_line("markers", "core: keep this in the quick core, though it needs another process")
    settings.load_profile("quick" if runs_only_the_core(config) else "full")


def pytest_ignore_collect(collection_path, config):
    if runs_only_the_core(config) and collection_path in (config.rootpath / "tests" / each for each in SLOW_FOLDERS):
        return True
    return None


def pytest_collection_modifyitems(config, items):
    if runs_only_the_core(config):
        config.hook.pytest_deselected(items=[item for item in items if not is_in_the_core(item)])
        items[:] = filter(is_in_the_core, items)


def pytest_terminal_summary(terminalreporter, config):
    if runs_only_the_core(config):
        terminalreporter.write_line("This was only the quick core. For every test: make test PYTEST_ARGS=--all")


def runs_only_the_core(config):
    return config.args_source == pytest.Config.ArgsSource.TESTPATHS and not config.getoption("--all")


def is_in_the_core(item):
    case = item.callspec.params if hasattr(item, "callspec") else {}
    is_on_postgres = any(value in ("postgres", "postgresql") for value in case.values() if isinstance(value, str))
    if item.get_closest_marker("slow") or case.get("seed") or is_on_postgres:
        return False
    return bool(item.get_closest_marker("core")) or not starts_a_process(item)


def starts_a_process(item):
    """Whether the code of a test, or of one of its fixtures, names a way to start one."""
    fixtures = (each.func for overrides in item._fixtureinfo.name2fixturedefs.values() for each in overrides[-1:])
    return any(PROCESS_STARTERS.intersection(function.__code__.co_names) for function in (item.function, *fixtures))
