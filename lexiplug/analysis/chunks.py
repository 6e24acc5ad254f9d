"""Cuts text into chunks at separator bytes and numbers the distinct chunks, with no Python loop over them."""

import functools
import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from lexiplug.analysis.analyzer import lengths_of
from lexiplug.arrays import Ints, offsets_of

MOST_SLOT_BITS = 21

_SPACE = 32
_PROBES = 2
_FEW = 48
_KEY_BYTES = 16
_KEY = np.dtype(f"V{_KEY_BYTES}")
_KEEP = np.array([b"\xff" * size for size in range(_KEY_BYTES + 1)], f"S{_KEY_BYTES}").view(_KEY)
_MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)


@functools.cache
def separator_table(separators: str) -> bytes:
    """A table for `bytes.translate` that lowers ASCII letters, and blanks the separators, white space and NUL."""
    blanked = separators + " \t\n\r\v\f\0"
    return bytes(_SPACE if chr(byte) in blanked else byte for byte in bytes(range(256)).lower())


class Growing:
    """An array that is appended to. `values` holds zeros past `size`."""

    def __init__(self, dtype: DTypeLike = np.int32) -> None:
        self.values: NDArray[Any] = np.zeros(0, dtype)
        self.size = 0

    def extend(self, more: NDArray[Any]) -> None:
        start, self.size = self.size, self.size + len(more)
        if self.size > len(self.values):
            before, self.values = self.values, np.zeros(2 * self.size, self.values.dtype)
            self.values[:start] = before[:start]
        self.values[start : self.size] = more


class ChunkNumberer:
    """A hash table that numpy reads in bulk. A slot belongs for good to the first chunk that lands on it.

    A dict takes the chunks that find their `_PROBES` slots taken, are too long for a key, or are too `_FEW` to be
    worth a probe. So a chunk may get a number from each, but two chunks never share one: keys are their own bytes.
    """

    def __init__(self, separators: str, characters: int) -> None:
        self._table = separator_table(separators)
        bits = min(MOST_SLOT_BITS, max(8, characters.bit_length() - 2))
        self._shift = 64 - bits
        self._slots = np.full(1 << bits, -1, np.int32)
        # In order of number, so the frequent chunks, which come early, share few cache lines. Zeros match no chunk.
        self._keys = Growing(_KEY)
        self._keys.values = np.zeros(1, _KEY)
        self._others: dict[bytes, int] = {}

    def number(self, texts: Sequence[str], lengths: Ints) -> tuple[Ints, Ints, list[str]]:
        """Each chunk's number, where each text's chunks start and the last one's stop, and the new chunks."""
        data, starts, sizes, bounds = self._cut(texts, lengths)
        keys = np.ndarray(len(data) - _KEY_BYTES + 1, _KEY, data, strides=(1,))[starts]
        halves = keys.view(np.uint64)
        halves &= _KEEP.take(sizes, mode="clip").view(np.uint64)
        mixed = halves[::2] * _MIXERS[0]
        mixed += halves[1::2] * _MIXERS[1]
        mixed >>= self._shift
        slots = mixed.view(np.int64)

        numbers = self._slots.take(slots).astype(np.int64)
        left = self._differing(keys, numbers)
        fresh = b""
        for probe in range(_PROBES):
            if len(left) < _FEW:
                break
            wanted, tried = keys.take(left), slots.take(left) ^ probe
            vacant = (self._slots.take(tried) < 0) & (sizes.take(left) < _KEY_BYTES)
            fresh += self._claim(wanted.compress(vacant), tried[vacant])
            numbers[left] = found = self._slots.take(tried)
            left = left.take(self._differing(wanted, found))
        if len(left):
            spans = zip(starts[left].tolist(), (starts[left] + sizes[left]).tolist(), strict=True)
            numbers[left], more = self._number_others([data[start:end] for start, end in spans])
            fresh += more
        return numbers, bounds, fresh.decode("utf-8", "surrogatepass").split(" ")[:-1]

    def _cut(self, texts: Sequence[str], lengths: Ints) -> tuple[bytes, Ints, Ints, Ints]:
        """The texts as one lowered string of bytes, its chunks' starts and sizes, and each text's first chunk."""
        if all(map(str.isascii, texts)):
            data = " ".join(["", *texts, " " * _KEY_BYTES]).encode()
        else:
            encoded = [text.encode("utf-8", "surrogatepass") for text in texts]
            data, lengths = b" ".join([b"", *encoded, b" " * _KEY_BYTES]), lengths_of(encoded)
        data = data.translate(self._table)
        inside = np.frombuffer(data, np.uint8) != _SPACE
        edges = (inside[1:] != inside[:-1]).nonzero()[0]
        starts = edges[::2] + 1
        return data, starts, edges[1::2] - edges[::2], starts.searchsorted(offsets_of(lengths + 1))

    def _number_others(self, chunks: list[bytes]) -> tuple[Ints, bytes]:
        fresh = [chunk for chunk in dict.fromkeys(chunks) if chunk not in self._others]
        self._others.update(zip(fresh, itertools.count(self._keys.size)))
        self._keys.extend(np.zeros(len(fresh), _KEY))
        return np.fromiter(map(self._others.__getitem__, chunks), np.int64, len(chunks)), b" ".join([*fresh, b""])

    def _differing(self, keys: NDArray[np.void], numbers: Ints) -> Ints:
        differs = self._keys.values.take(numbers, mode="wrap").view(np.uint64) != keys.view(np.uint64)
        rows: Ints = (differs.view(np.uint16) != 0).nonzero()[0]
        return rows

    def _claim(self, keys: NDArray[np.void], slots: Ints) -> bytes:
        """Give each of these vacant slots to one of its chunks, and return those, each followed by a space."""
        order = np.arange(len(slots), dtype=np.int32)
        self._slots[slots] = order
        winners = (self._slots[slots] == order).nonzero()[0]
        self._slots[slots[winners]] = order[: len(winners)] + self._keys.size
        won: NDArray[np.void] = keys.take(winners)
        self._keys.extend(won)
        won.view(np.uint8)[_KEY_BYTES - 1 :: _KEY_BYTES] = _SPACE
        return won.tobytes().translate(None, b"\0")
