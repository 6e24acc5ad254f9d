"""Metadata as sorted columns, in which equality, one-of and ranges are all slices."""

import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from lexiplug.arrays import Docs, offsets_of

Key: TypeAlias = tuple[Any, ...]
_RANKS = {type(None): 0, bool: 1, int: 2, float: 2, str: 3}


class Span(NamedTuple):
    """The values from `low` up to, but not including, `high`."""

    low: Key
    high: Key


def key_of(value: object) -> Key | None:
    """What a value sorts by: its type first, so that 1 is neither True nor "1". None for what cannot be compared."""
    rank = _RANKS.get(type(value))
    return None if rank is None or value != value else (rank, 0 if value is None else value)


def after(key: Key) -> Key:
    """The least key above this one."""
    return (*key, 0)


class Column:
    """The documents that hold each value of one metadata key. A list holds each of its items."""

    def __init__(self, rows: Iterable[Mapping[str, Any] | None], name: str) -> None:
        holders: defaultdict[Key, list[int]] = defaultdict(list)
        for number, row in enumerate(rows):
            for value in _values(row, name) if row else ():
                if (key := key_of(value)) is not None:
                    holders[key].append(number)
        self._keys = sorted(holders)
        self._offsets = offsets_of(np.array([len(holders[key]) for key in self._keys], np.int64))
        self._docs = np.array([number for key in self._keys for number in holders[key]], np.int32)

    def holders(self, span: Span) -> Docs:
        start, stop = (self._offsets[bisect.bisect_left(self._keys, end)] for end in span)
        return self._docs[start:stop]


def _values(row: Mapping[str, Any], name: str) -> Iterator[object]:
    """The values under a key, or under a dotted path if no key has that very name."""
    head, _, rest = (name, "", "") if name in row else name.partition(".")
    if head in row:
        for value in row[head] if isinstance(row[head], list) else (row[head],):
            if not rest:
                yield value
            elif isinstance(value, dict):
                yield from _values(value, rest)
