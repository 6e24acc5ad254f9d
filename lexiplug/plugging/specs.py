"""The grammar of specs, `name:key=value,…`. Values stay strings here; a parameter's type says what they mean.

bm25:k1=0.9,b=0.4                                a name and parameters
bm25:aggressive                                  a preset, short for preset=aggressive
window-bm25:widths=[64,256]                      a list
bm25f:weights.title=2                            an entry of a mapping
composite:parts=[(bm25:k1=1,b=0),length-ratio]   a spec inside a spec
boost-value:value="a, b"                         a JSON string, for values that hold punctuation
"""

import json
import re
from collections.abc import Iterator, Mapping
from typing import TypeAlias

from lexiplug import limits
from lexiplug.errors import UsageError

Value: TypeAlias = "str | list[Value] | dict[str, Value]"

_PIECES = re.compile(r'"(?:[^"\\]|\\.)*"|[^][(),="]+|.', re.DOTALL)
_PLAIN = re.compile(r"[\w+./-]+")
_CLOSERS = {"(": ")", "[": "]"}


class Nested(str):
    """A spec as the value of a parameter, which is written in parentheses."""


def parse_spec(spec: str) -> tuple[str, dict[str, Value]]:
    """The name in a spec, and its parameters."""
    if len(spec) > limits.SPEC_CHARACTERS:
        raise UsageError(f"a spec of {len(spec):,} characters is past the limit of {limits.SPEC_CHARACTERS:,}")
    name, _, rest = spec.partition(":")
    values: dict[str, Value] = {}
    try:
        for item in _split(rest, ",") if rest.strip() else ():
            path, *sides = _split(item, "=")
            if not path or len(sides) > 1:
                raise ValueError(f"expected key=value, not {item!r}")
            if sides:
                _assign(values, path, _value(sides[0]))
            else:
                _assign(values, "preset", path)
    except ValueError as error:
        raise UsageError(f"cannot read the spec {spec!r}: {error}") from None
    return name.strip(), values


def format_spec(name: str, values: Mapping[str, Value]) -> str:
    """The inverse of `parse_spec`."""
    items = []
    for key, value in values.items():
        if isinstance(value, dict):
            items += [f"{key}.{_text(entry)}={_text(inner)}" for entry, inner in value.items()]
        else:
            items.append(f"{key}={_text(value)}")
    return f"{name}:{','.join(items)}" if items else name


def _split(text: str, separator: str) -> Iterator[str]:
    """Cut at each separator that is outside brackets and quotes."""
    expected: list[str] = []
    start = 0
    for match in _PIECES.finditer(text):
        piece = match[0]
        if piece in _CLOSERS:
            expected.append(_CLOSERS[piece])
            if len(expected) > limits.SPEC_DEPTH:
                raise ValueError(f"brackets nest deeper than the limit of {limits.SPEC_DEPTH}")
        elif piece == '"' or (piece in (")", "]") and (not expected or expected.pop() != piece)):
            raise ValueError(f"unmatched {piece}")
        elif piece == separator and not expected:
            yield text[start : match.start()].strip()
            start = match.end()
    if expected:
        raise ValueError(f"missing {expected[-1]}")
    yield text[start:].strip()


def _value(text: str) -> Value:
    if text.startswith("[") and text.endswith("]"):
        return [_value(item) for item in _split(text[1:-1], ",")] if text[1:-1].strip() else []
    if text.startswith("(") and text.endswith(")"):
        return text[1:-1]
    return _unquoted(text)


def _unquoted(text: str) -> str:
    return str(json.loads(text)) if text.startswith('"') else text


def _assign(values: dict[str, Value], path: str, value: Value) -> None:
    key, dot, entry = path.partition(".")
    key = key.replace("-", "_")
    target, slot = (values.setdefault(key, {}), _unquoted(entry)) if dot else (values, key)
    if not isinstance(target, dict) or slot in target:
        raise ValueError(f"{path} is given twice")
    target[slot] = value


def _text(value: Value) -> str:
    if isinstance(value, list):
        return f"[{','.join(map(_text, value))}]"
    if isinstance(value, str) and _PLAIN.fullmatch(value):
        return value
    return f"({value})" if isinstance(value, Nested) else json.dumps(value, ensure_ascii=False)
