"""Bundling JavaScript modules and style sheets, since a browser spends far more on a request than on a small file.

Each module becomes a function that is called once, after those that it imports. That keeps their meaning as long as
they have no circular imports and reassign no export, so only the plainest forms of import and export are accepted.
"""

import json
import posixpath
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

_FROM = re.compile(r'^(import|export) \{([^}]*)\} from "([^"]+)";', re.MULTILINE)
_DECLARED = re.compile(r"^export (?=(?:const|class|function|async function) ([\w$]+))", re.MULTILINE)
_DEFAULT = re.compile(r"^export default ", re.MULTILINE)
_ANY_OTHER = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)
_COMMENT = re.compile(r"^ *(?://.*|/\*\*(?s:(?!\*/).)*\*/)\n|/\*\* @[^\n]*?\*/ ?", re.MULTILINE)
_COMPILE_AHEAD = "//# allFunctionsCalledOnLoad"
"""Has V8 compile all functions on another thread as the script arrives, and not on the page's at their first call."""
_SHORT = 40
_SHARED = "$shared"


def data_module(name: str, value: Mapping[str, object]) -> bytes:
    """Return a JavaScript module that exports `value`, which is parsed when one of its members is first read.

    A part that occurs more than once is sent once and shared, so the page must not change it.
    """
    places, parts, uses = dict[str, int](), list[Any](), Counter[int]()

    def placed(part: Any) -> Any:
        """Intern a list or object, and return its index in a tuple. Its members are counted the first time only."""
        if not isinstance(part, dict | list | tuple):
            return part
        flat = {key: placed(it) for key, it in part.items()} if isinstance(part, dict) else [*map(placed, part)]
        if (place := places.setdefault(repr(flat), len(parts))) == len(parts):
            parts.append(flat)
            uses.update(it[0] for it in (flat.values() if isinstance(flat, dict) else flat) if isinstance(it, tuple))
        return (place,)

    def spelled(inner: Any) -> Any:
        return written[inner[0]] if isinstance(inner, tuple) else inner

    placed(dict(value))
    written, shared = list[object](), list[str]()
    for place, flat in enumerate(parts):
        body = {key: spelled(it) for key, it in flat.items()} if isinstance(flat, dict) else [*map(spelled, flat)]
        if uses[place] != 1 and (len(text := json.dumps(body, separators=(",", ":"))) > _SHORT or not uses[place]):
            body = {_SHARED: len(shared)}
            shared.append(text)
        written.append(body)
    # A browser parses JSON sooner than JavaScript. Each part names only earlier ones.
    return f"""let parts;
const join = (part) => {{
  for (const key in part) {{
    const inner = part[key];
    if (!inner || typeof inner !== "object") continue;
    if ("{_SHARED}" in inner) part[key] = parts[inner.{_SHARED}];
    else join(inner);
  }}
}};
const whole = () => {{
  if (!parts) (parts = JSON.parse({json.dumps(f"[{','.join(shared)}]")})).forEach(join);
  return parts.at(-1);
}};
export const {name} = {{}};
for (const key of {json.dumps([*value])})
  Object.defineProperty({name}, key, {{ enumerable: true, get: () => whole()[key] }});""".encode()


def without_comments(source: str) -> str:
    """Strip a module's comments, which are a fifth of the download.

    A module with a multi-line template string keeps them, since a line of the string may look like a comment.
    """
    bare = _COMMENT.sub("", source)
    return source if any(line.count("`") % 2 for line in bare.splitlines()) else bare


def bundled(files: Mapping[str, bytes], *entries: str) -> dict[str, bytes]:
    """Bundle files: the first entry becomes a module that runs and re-exports all entries, with one style sheet."""
    script = _Script(files)
    for entry in entries:
        script.add_entry(entry)
    together = {name: content for name, content in files.items() if not name.endswith((".js", ".css"))}
    together[entries[0]] = "\n".join([_COMPILE_AHEAD, *script.parts]).encode()
    if styles := [content for name, content in files.items() if name.endswith(".css")]:
        together[entries[0].removesuffix(".js") + ".css"] = b"\n".join(styles)
    return together


class _Script:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.parts: list[str] = []
        self._files = files
        self._exports: dict[str, list[str]] = {}

    def add_entry(self, name: str) -> None:
        module = self._variable(name)
        for export in self._exports[name]:
            declared = "default" if export == "default" else f"const {export} ="
            self.parts.append(f"export {declared} {module}.{export};")

    def _variable(self, name: str) -> str:
        """Return the variable that holds a module's exports, adding the module to the script if it is new."""
        if name not in self._exports:
            self._exports[name] = []
            self.parts.append(self._wrapped(name) if name.endswith(".js") else self._imported(name))
        return f"${list(self._exports).index(name)}"

    def _imported(self, name: str) -> str:
        return f'import * as {self._variable(name)} from "{name}";'

    def _wrapped(self, name: str) -> str:
        source, exports = without_comments(self._files[name].decode()), self._exports[name]

        def bound(statement: re.Match[str]) -> str:
            verb, names, origin = statement.groups()
            if origin.startswith("."):
                origin = posixpath.normpath(f"{name}/../{origin}")
            if verb == "export":
                exports.extend(re.findall(r"([\w$]+)\s*(?:,|$)", names))
            return f"const {{{names.replace(' as ', ': ')}}} = {self._variable(origin)};"

        body = _DEFAULT.sub("const $default = ", _DECLARED.sub("", _FROM.sub(bound, source)))
        if other := _ANY_OTHER.search(body):
            raise ValueError(f"{name} can't be bundled, because of: {other[0]}")
        exports += _DECLARED.findall(source) + ["default" for _ in _DEFAULT.findall(source)]
        members = ", ".join("default: $default" if export == "default" else export for export in exports)
        return f"// {name}\nconst {self._variable(name)} = (() => {{\n{body}\nreturn {{ {members} }};\n}})();"
