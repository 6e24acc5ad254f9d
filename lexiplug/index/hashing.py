"""Finds strings by hash, so that a segment's ids and terms need not be in memory to be looked up.

A table is one sorted array. An entry has a string's CRC-32 in its high half, and its number in the low half.
"""

import zlib
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from lexiplug.arrays import Docs, Ints, ranges
from lexiplug.index.packing import pack_each

_LOW = np.uint64(0xFFFF_FFFF)


def hash_table(packed: Sequence[bytes]) -> NDArray[np.uint64]:
    table = np.fromiter(map(zlib.crc32, packed), np.uint64, len(packed)) << np.uint64(32)
    table |= np.arange(len(packed), dtype=np.uint64)
    table.sort()
    return table


def numbers_like(table: Ints, packed: bytes) -> Iterable[int]:
    """The numbers of the strings that have the hash of this one."""
    code = zlib.crc32(packed)
    place = int(table.searchsorted(np.uint64(code << 32)))
    while place < len(table) and (entry := table.item(place)) >> 32 == code:
        yield entry & 0xFFFF_FFFF
        place += 1


class Wanted:
    """Distinct strings to look for, hashed once for any number of tables."""

    def __init__(self, strings: Sequence[str]) -> None:
        self.strings = np.array(strings, object)
        table = hash_table(pack_each(strings))
        self._rows, self._lows, self._highs = (table & _LOW).astype(np.intp), table & ~_LOW, table | _LOW

    def candidates(self, table: Ints) -> tuple[Ints, Docs]:
        """Pairs of a place in `strings` and a number in the table that have the same hash."""
        starts = table.searchsorted(self._lows)
        counts = table.searchsorted(self._highs, "right") - starts
        rows = self._rows.repeat(counts)
        entries = table[ranges(starts, counts)] if len(rows) else table[:0]
        return rows, entries.astype(np.uint32).view(np.int32)
