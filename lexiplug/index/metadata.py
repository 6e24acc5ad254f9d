"""Metadata as sorted columns, in which equality, one-of and ranges are all slices."""

import bisect
import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from lexiplug.arrays import NO_DOCS, Docs, narrowed, offsets_of

Key: TypeAlias = tuple[Any, ...]
_RANKS = {type(None): 0, bool: 1, int: 2, float: 2, str: 3}
_ABSENT = object()


class Span(NamedTuple):
    """The values from `low` up to, but not including, `high`."""

    low: Key
    high: Key


def key_of(value: object) -> Key | None:
    """What a value sorts by: its type first, so that 1 is neither True nor "1". None for what cannot be compared."""
    rank = _RANKS.get(type(value))
    return None if rank is None or value != value else (rank, value)


def after(key: Key) -> Key:
    """The least key above this one."""
    return (*key, 0)


class Column:
    """The documents that hold each value of one metadata key. A list holds each of its items."""

    def __init__(self, rows: Iterable[Mapping[str, Any] | None], name: str) -> None:
        values, docs = _gather(list(rows), name)
        ranks = np.fromiter(map(_RANKS.get, map(type, values), itertools.repeat(-1)), np.int8, len(values))
        self._by_rank = {
            rank: _Sorted(list(itertools.compress(values, (ranks == rank).tolist())), docs[ranks == rank])
            for rank in set(_RANKS.values())
            if rank in ranks
        }

    def holders(self, span: Span) -> Docs:
        """A span never holds values of two types."""
        rank = span.low[0]
        if rank not in self._by_rank:
            return NO_DOCS
        held = self._by_rank[rank]
        start, stop = (bisect.bisect_left(held.values, end, key=lambda value: (rank, value)) for end in span)
        return held.docs[held.offsets[start] : held.offsets[stop]]


class _Sorted:
    """The distinct values of one type, and the documents that hold each."""

    def __init__(self, values: list[Any], docs: Docs) -> None:
        self.values = sorted(value for value in set(values) if value == value)
        places = dict(zip(self.values, itertools.count()))
        # NaN equals nothing, so it goes past the last offset.
        codes = np.fromiter(map(places.get, values, itertools.repeat(len(places))), np.int32, len(values))
        self.docs = docs[narrowed(codes).argsort(kind="stable")]
        self.offsets = offsets_of(np.bincount(codes, minlength=len(places)))


def _gather(rows: list[Mapping[str, Any] | None], name: str) -> tuple[list[Any], Docs]:
    """Every value under a key, each with its document."""
    values = [row.get(name, _ABSENT) if row else _ABSENT for row in rows]
    if "." not in name and list not in set(map(type, values)):
        return values, np.arange(len(rows), dtype=np.int32)
    found = [list(values_of(row, name)) if row else [] for row in rows]
    docs = np.arange(len(rows), dtype=np.int32).repeat(np.fromiter(map(len, found), np.intp, len(found)))
    return list(itertools.chain.from_iterable(found)), docs


def values_of(row: Mapping[str, Any], name: str) -> Iterator[object]:
    """The values under a key, or under a dotted path if no key has that very name."""
    head, _, rest = (name, "", "") if name in row else name.partition(".")
    if head in row:
        for value in row[head] if isinstance(row[head], list) else (row[head],):
            if not rest:
                yield value
            elif isinstance(value, dict):
                yield from values_of(value, rest)
