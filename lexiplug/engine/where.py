"""`where`: conditions on metadata, checked once and then run on any snapshot."""

from collections.abc import Mapping, Set
from typing import Any, Literal, TypeAlias

import attrs
import numpy as np

from lexiplug import limits
from lexiplug.arrays import Mask
from lexiplug.errors import UsageError
from lexiplug.index.metadata import Key, Span, after, key_of
from lexiplug.index.store import Snapshot

Where: TypeAlias = Mapping[str, Any]


@attrs.frozen
class _Holds:
    key: str
    spans: tuple[Span, ...]

    def mask(self, snapshot: Snapshot) -> Mask:
        return snapshot.select(self.key, self.spans)


@attrs.frozen
class Condition:
    operator: Literal["$and", "$or", "$not"]
    parts: tuple["Condition | _Holds", ...]

    def mask(self, snapshot: Snapshot) -> Mask:
        mask = np.full(len(snapshot.lengths), self.operator != "$or")
        for part in self.parts:
            if self.operator == "$or":
                mask |= part.mask(snapshot)
            else:
                mask &= part.mask(snapshot)
        return ~mask if self.operator == "$not" else mask


def parse_where(where: object, depth: int = 1) -> Condition:
    """Every entry must hold: `key: value`, `key: [one, of, these]`, `key: {"gte": low, "lt": high}`, or
    `"$or": [where, …]`, `"$and": [where, …]`, `"$not": where`.
    """
    if not isinstance(where, Mapping):
        raise UsageError(f"where is a dict of conditions on metadata, not {type(where).__name__}; allow ids with ids=")
    if depth > limits.METADATA_DEPTH:
        raise UsageError(f"where is nested deeper than the limit of {limits.METADATA_DEPTH} levels")
    parts: list[Condition | _Holds] = []
    for key, value in where.items():
        if not isinstance(key, str):
            raise UsageError(f"the keys of where are strings, not {key!r}")
        if key == "$not":
            parts.append(Condition("$not", (parse_where(value, depth + 1),)))
        elif key in ("$and", "$or"):
            if not isinstance(value, list | tuple):
                raise UsageError(f"{key} takes a list of conditions, not {value!r}")
            inner = tuple(parse_where(item, depth + 1) for item in value)
            parts.append(Condition("$or" if key == "$or" else "$and", inner))
        elif isinstance(value, list | tuple | Set) or (isinstance(value, np.ndarray) and value.ndim):
            parts.append(_Holds(key, tuple(dict.fromkeys(_exactly(key, item) for item in value))))
        else:
            parts.append(_Holds(key, (_range(key, value) if isinstance(value, Mapping) else _exactly(key, value),)))
    return Condition("$and", tuple(parts))


def _key(name: str, value: object) -> Key:
    key = key_of(value.item() if isinstance(value, np.number | np.bool_ | np.str_) else value)
    if key is None:
        raise UsageError(f"where cannot compare {name!r} with {value!r}: use a string, a number, a boolean or None")
    return key


def _exactly(name: str, value: object) -> Span:
    key = _key(name, value)
    return Span(key, after(key))


def _range(name: str, ends: Mapping[Any, object]) -> Span:
    if not ends or not ends.keys() <= {"gt", "gte", "lt", "lte"}:
        raise UsageError(f"a range on {name!r} takes gt, gte, lt and lte; got {list(ends)}")
    keys = {end: _key(name, value) for end, value in ends.items()}
    ranks = {key[0] for key in keys.values()}
    if len(ranks) > 1 or any(value is None or isinstance(value, bool) for value in ends.values()):
        raise UsageError(f"the ends of a range on {name!r} must be all numbers or all strings; got {dict(ends)}")
    rank = ranks.pop()
    keys = {end: after(key) if end in ("gt", "lte") else key for end, key in keys.items()}
    lows, highs = ([key for end, key in keys.items() if end.startswith(side)] for side in ("gt", "lt"))
    return Span(max(lows, default=(rank,)), min(highs, default=(rank + 1,)))
