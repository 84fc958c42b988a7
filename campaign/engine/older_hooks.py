"""Support for extensions written before each command had its own hooks, with only `check`, `decide` and `finish`."""

from collections.abc import Callable
from typing import Any

_OLDER_NAMES = {
    "on_create": "decide",
    "after_create": "finish",
    "before_edit": "check",
    "on_edit": "decide",
    "after_edit": "finish",
    "on_overrule": "decide",
    "on_rest": "decide",
    "check_traits": "check",
}


def with_hooks(extension: type, hooks: type) -> type:
    """Make a plain `Extension` a subclass of its command's hooks, each of which calls the method of its older name."""
    written = {older for older in _OLDER_NAMES.values() if hasattr(extension, older)}
    called = {name: older for name, older in _OLDER_NAMES.items() if older in written and hasattr(hooks, name)}
    if uncalled := written - set(called.values()):
        raise TypeError(f"Nothing calls {extension.__name__}.{min(uncalled)}. Subclass {hooks.__qualname__} instead.")
    methods = {name: _calling(older) for name, older in called.items()}
    return type(extension.__name__, (extension, hooks), {"__module__": extension.__module__, **methods})


def _calling(older: str) -> Callable[..., Any]:
    return lambda self, scene, subject: getattr(self, older)(scene, subject) or {}
