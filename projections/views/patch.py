"""RFC 7396 merge patches, which also keep keys in order: a patch that names all its target's keys sets their order."""

from typing import Any


def diff(old: Any, new: Any) -> Any:
    """The patch that turns one value into another."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    patch = {name: diff(old.get(name), value) for name, value in new.items() if old.get(name) != value}
    if not patch.keys() <= old.keys() and list(new) != [name for name in old | patch if name in new]:
        patch = {name: patch.get(name, {} if isinstance(value, dict) else value) for name, value in new.items()}
    return patch if old.keys() <= new.keys() else patch | dict.fromkeys(old.keys() - new.keys())


def merge(target: Any, patch: Any) -> Any:
    """Apply a patch, and leave the target as it was."""
    if not isinstance(patch, dict):
        return patch
    target = target if isinstance(target, dict) else {}
    merged = {} if target.keys() <= patch.keys() else dict(target)
    for name, value in patch.items():
        if value is None:
            merged.pop(name, None)
        else:
            merged[name] = merge(target.get(name), value)
    return merged
