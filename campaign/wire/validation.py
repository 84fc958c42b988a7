"""Turning JSON into a typed request, or into a refusal that names the field and the fix.

msgspec checks types and ranges. It lets unknown fields through on attrs classes, and a mistyped `secret` would be
a leak, so the checks here go first.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from campaign.problems import Invalid
from campaign.prose import listed
from campaign.wire.names import suggestion

T = TypeVar("T")
Check = Callable[[Any, str], None]

_FORBIDDEN = {"line": re.compile("[\0-\x1f\x7f\ud800-\udfff]"), "prose": re.compile("[\0\ud800-\udfff]")}
_HALF_A_PAIR = re.compile(rb"(?i)\\ud[89ab]..(?!\\ud[c-f])|(?<!\\ud[89ab]..)\\ud[c-f]")
_BLANK = re.compile(r"[\s\u00ad\u200b-\u200f\u2060\ufeff]*")
_TYPE_WORDS = {
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "an object",
    "null": "null",
}
_LIMIT_WORDS = {
    r"text of length >= 1$": "some text",
    r"a list of length >= 1$": "at least one",
    r"text of length ([<>]= \d+)": r"text \1 characters",
    r"(?:a list|an object) of length ([<>]= \d+)": r"a list \1",
    ">=": "of at least",
    "<=": "of at most",
}


def _number(text: str) -> int | float:
    """Decode a JSON float, as an int if it is whole. Some programs write twelve as 12.0."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


_json = msgspec.json.Decoder(float_hook=_number)


def read_json(content: bytes | str) -> Any:
    try:
        return _json.decode(content)
    except (ValueError, RecursionError) as error:
        if _HALF_A_PAIR.search(content.encode(errors="replace") if isinstance(content, str) else content):
            raise Invalid("Some text here holds half of a character, as when an emoji is cut. Remove it.") from None
        raise Invalid(f"This is not valid JSON in UTF-8 ({error}). Send one JSON object.") from None


def without_remarks(text: str) -> list[str]:
    """Split a JSON file into lines, blanking comments and the code fences that come with a copy from a chat."""
    # Not splitlines, which also breaks at separators that a JSON string may hold.
    lines = (line.strip() for line in re.split("\r\n?|\n", text))
    return ["" if line.startswith(("#", "//", "```")) else line for line in lines]


def read_json_file(lines: list[str]) -> Any:
    """Decode one JSON value that is written over these lines. A refusal names the line of the mistake."""
    content = "\n".join(lines).encode(errors="replace")
    try:
        return _json.decode(content)
    except (ValueError, RecursionError) as error:
        found = re.fullmatch(r"JSON is malformed: (.+) \(byte (\d+)\)", str(error))
        if not found:
            raise Invalid(f"This is not valid JSON ({error}). Check that the file is whole.") from None
    place = int(found[2])
    line, near = content.count(b"\n", 0, place) + 1, content[max(place - 20, 0) : place + 20].decode(errors="ignore")
    raise Invalid(f"Line {line} is not valid JSON ({found[1]}), near {' '.join(near.split())!r}. Mend it.")


def validate(raw: object, kind: type[T], *, from_text: bool = False) -> T:
    """Convert decoded JSON to `kind`, or raise `Invalid`. `from_text` is for a query string, whose numbers are text."""
    request: type = kind
    _checker(request)(raw, "")
    try:
        return msgspec.convert(raw, kind, strict=not from_text, str_keys=True)
    except msgspec.ValidationError as error:
        raise _in_plain_words(_with_keys(str(error), raw, kind, strict=not from_text)) from None


def _with_keys(message: str, raw: Any, kind: type, *, strict: bool) -> str:
    """Put the real mapping key where msgspec's error has [...]. It is the first that gives the same error by itself."""
    if "[...]" not in message.rpartition(" - at ")[2]:
        return message
    named = message
    part = raw = msgspec.to_builtins(raw)
    for name, index in re.findall(r"\.(\w+)|\[(\d+)\]|\[\.\.\.\]", message.rpartition("`$")[2]):
        if not (name or index):
            entries = dict(part)
            for name in entries:
                part.clear()
                part[name] = entries[name]
                if _refusal(raw, kind, strict) == message:
                    break
            named = named.replace("[...]", f".{_shortened(name)}", 1)
        part = part[int(index) if index else name]
    return named


def _refusal(raw: object, kind: type, strict: bool) -> str | None:
    try:
        msgspec.convert(raw, kind, strict=strict, str_keys=True)
    except msgspec.ValidationError as error:
        return str(error)
    return None


def _in_plain_words(message: str) -> Invalid:
    message, _, place = message.partition(" - at ")
    path = place.rpartition("$")[2].strip("`.")
    if missing := re.fullmatch("Object missing required field `(.+)`", message):
        field = _inside(path, missing[1])
        return Invalid(f"`{field}` is missing. Add it.", field=field)
    message = re.sub("`([a-z |]+)`", lambda match: _type_words(match[1]), message)
    for symbols, words in _LIMIT_WORDS.items():
        message = re.sub(symbols, words, message)
    return Invalid(f"`{path}`: {message}." if path else f"{message}.", field=path)


def _type_words(names: str) -> str:
    kinds = names.replace(" | null", "").split(" | ")
    return listed((_TYPE_WORDS.get(kind, kind) for kind in kinds), "or")


def _inside(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name


def _shortened(text: object) -> str:
    """Shorten and escape a text, so that it is safe to repeat in a refusal whatever was sent."""
    return repr(str(text)[:60])[1:-1]


@cache
def _checker(kind: type) -> Check:
    return _check_for(inspect.type_info(kind)) or (lambda value, path: None)


def _check_for(info: inspect.Type) -> Check | None:
    """Build the check for a type, if it needs one. It passes over a value of the wrong type, which msgspec reports."""
    match info:
        case inspect.Metadata(extra={"text": str(form), **more}):
            return _text_check(_FORBIDDEN[form], may_be_blank="may_be_blank" in more)
        case inspect.Metadata(extra_json_schema={"uniqueItems": True}):
            return _all_of(_check_for(info.type), _check_distinct)
        case inspect.Metadata():
            return _check_for(info.type)
        case inspect.UnionType():
            return _all_of(*map(_check_for, info.types))
        case inspect.LiteralType():
            return _choice_check(info.values)
        case inspect.DataclassType() | inspect.StructType():
            return _fields_check({field.encode_name: _check_for(field.type) for field in info.fields})
        case inspect.CollectionType():
            return _items_check(_check_for(info.item_type))
        case inspect.DictType():
            return _mapping_check(_check_for(info.key_type), _check_for(info.value_type))
    return None


def _all_of(*checks: Check | None) -> Check | None:
    given = [check for check in checks if check]

    def check_all(value: Any, path: str) -> None:
        for check in given:
            check(value, path)

    return check_all if len(given) > 1 else next(iter(given), None)


def _text_check(forbidden: re.Pattern[str], *, may_be_blank: bool) -> Check:
    def check(value: Any, path: str) -> None:
        if not isinstance(value, str):
            return
        if not may_be_blank and _BLANK.fullmatch(value):
            raise Invalid(f"`{path}` is blank. Give it some text.", field=path)
        if found := forbidden.search(value):
            raise Invalid(f"`{path}` holds the character U+{ord(found[0]):04X}, which it can't. Remove it.", field=path)

    return check


def _choice_check(choices: tuple[Any, ...]) -> Check:
    def check(value: Any, path: str) -> None:
        if isinstance(value, str) and value not in choices:
            fix = suggestion(value, map(str, choices))
            raise Invalid(f"`{path}` can't be `{_shortened(value)}`. {fix}", field=path)

    return check


def _check_distinct(value: Any, path: str) -> None:
    if isinstance(value, list) and len(set(map(str, value))) < len(value):
        raise Invalid(f"`{path}` names something twice. Name each once.", field=path)


def _fields_check(fields: dict[str, Check | None]) -> Check:
    def check(value: Any, path: str) -> None:
        if not isinstance(value, dict):
            return
        for name, part in value.items():
            if name not in fields:
                field = _inside(path, _shortened(name))
                raise Invalid(f"There is no field `{field}`. {suggestion(str(name), fields)}", field=field)
            if check_part := fields[name]:
                check_part(part, _inside(path, name))

    return check


def _items_check(check_item: Check | None) -> Check | None:
    if check_item is None:
        return None

    def check(value: Any, path: str) -> None:
        if isinstance(value, list):
            for index, item in enumerate(value):
                check_item(item, f"{path}[{index}]")

    return check


def _mapping_check(check_name: Check | None, check_value: Check | None) -> Check:
    def check(value: Any, path: str) -> None:
        if isinstance(value, dict):
            for name, part in value.items():
                if check_name:
                    check_name(name, _inside(path, "(a name)"))
                if check_value:
                    check_value(part, _inside(path, _shortened(name)))

    return check


@contextmanager
def about_field(name: str) -> Iterator[None]:
    """Put a field's name on whatever is found invalid inside the block."""
    try:
        yield
    except Invalid as problem:
        raise Invalid(f"`{name}`: {problem.detail}", field=name) from None
