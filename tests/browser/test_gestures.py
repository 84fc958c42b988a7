"""Shortcuts that set a control's value skip the events of a real hand, and so pass where a person would fail."""

import re
from pathlib import Path

import pytest

# An event on the document is a stand-in for the device, such as a phone's waking, and works no control.
SHORTCUT = re.compile(
    r"\.(fill|select_option|dispatch_event|insert_text)\(|(?<!document)\.dispatchEvent\(|\.(value|checked) = "
)


@pytest.mark.parametrize(
    "line",
    ['box.fill("7")', 'box.select_option("a")', 'box.dispatch_event("click")', "box.dispatchEvent(e)", "box.value = 7"],
)
def test_a_shortcut_is_known(line):
    assert SHORTCUT.search(line)


def test_controls_are_worked_only_by_clicks_and_keys():
    here = Path(__file__)
    found = [
        f"{file.name}:{number}"
        for file in here.parent.rglob("*.py")
        if file != here
        for number, line in enumerate(file.read_text("utf-8").splitlines(), 1)
        if SHORTCUT.search(line)
    ]
    assert found == [], "Use what gestures.py has."
