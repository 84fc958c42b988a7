"""Foundry's active effects, which a file holds unapplied, and the formulas that they and its items use."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from campaign.rulesets.games.heroes.hero import dice_and_rest
from campaign.rulesets.games.heroes.readers.lenient import at, each, number
from campaign.rulesets.kit import Problem

_MODES = {1: "multiply", 2: "add", 3: "downgrade", 4: "upgrade", 5: "override"}
_LONGEST_FORMULA = 500


def system_of(document: Any) -> Any:
    """Return a document's `system` data, which was called `data` before Foundry 10."""
    return document.get("system") or document.get("data") or {}


def changes_in(effects: Iterable[Any]) -> list[Any]:
    working = (it for it in effects if not it.get("disabled"))
    return [change for it in working for change in each(it.get("changes") or at(it, "system.changes"))]


def path_of(change: Any) -> str:
    return re.sub(r"^(system|data)\.", "", str(change.get("key")))


def mode_of(change: Any) -> str:
    return str(change.get("type") or _MODES.get(change.get("mode"), "override"))


def apply(system: Any, changes: Iterable[Any]) -> None:
    """Apply effects' changes to `system` in place. A sum stays a formula until all that it reads is known."""
    for change in sorted(changes, key=lambda it: number(it.get("priority") or 10 * number(it.get("mode")))):
        *steps, last = path_of(change).split(".")
        holder = system
        for step in steps:
            holder = holder.setdefault(step, {}) if isinstance(holder, dict) else None
        if not isinstance(holder, dict):
            continue
        old, new, mode = holder.get(last), str(change.get("value")).strip('"'), mode_of(change)
        if isinstance(old, list):
            holder[last] = [it for it in old if f"-{it}" != new] + [new]
        elif new in ("true", "false"):
            holder[last] = new == "true"
        elif mode == "override" or old in (None, ""):
            holder[last] = new
        elif form := {"add": "{}+{}", "multiply": "({})*{}", "upgrade": "max({},{})", "downgrade": "min({},{})"}.get(
            mode
        ):
            holder[last] = form.format(old, new.removeprefix("+"))[:_LONGEST_FORMULA]


def rolled(formula: Any, names: Mapping[str, object]) -> tuple[str, int]:
    """Split a formula into its dice and the value of the rest. What can't be worked out counts as 0, as in Foundry."""
    text = re.sub(r"\[[^\[\]]*\]|\s", "", "" if formula is None else str(formula)[:_LONGEST_FORMULA])
    text = re.sub(r"@([\w.]+(?:-[a-z][\w.]*)*)", lambda found: str(names.get(found[1], 0)), text)
    # Rerolls and least faces, as in 2d6min3, are left to the table.
    text = re.sub(r"(?<=\d)(d\d+)(?:(?:min|max|rr?|xo?)[<>=]*\d*)+", r"\1", text)
    try:
        return dice_and_rest(re.sub(r"\+(?=[-+])", "", text).removeprefix("+") or "0", {})
    except Problem:
        return "", 0
