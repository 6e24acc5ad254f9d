"""Cuts text into chunks at separator bytes and numbers the distinct chunks, with no Python loop over them."""

import itertools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lexiplug.arrays import Ints

_KEY_BYTES = 16
_KEY = np.dtype(f"V{_KEY_BYTES}")
_KEEP = np.array([b"\xff" * size for size in range(_KEY_BYTES + 1)], f"S{_KEY_BYTES}").view(_KEY)
_MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)
_SMALL_BYTES = 30_000


def separator_table(separators: str) -> bytes:
    """A table for `bytes.translate` that lowers ASCII letters and turns the separators into spaces."""
    return bytes(32 if chr(byte) in separators else byte for byte in bytes(range(256)).lower())


class _Numbers(dict[bytes, int]):
    def __init__(self) -> None:
        self.fresh: list[bytes] = []

    def __missing__(self, chunk: bytes) -> int:
        self[chunk] = number = len(self)
        self.fresh.append(chunk)
        return number

    def of(self, chunks: list[bytes]) -> Ints:
        return np.fromiter(map(self.__getitem__, chunks), np.int32, len(chunks))


class ChunkNumberer:
    """A dict numbers the chunks. In front of it stands a direct-mapped cache that numpy reads in bulk.

    The cache is keyed by a chunk's own bytes, so a hash collision costs a dict lookup and never a wrong number.
    """

    def __init__(self, table: bytes, characters: int) -> None:
        self._table = table
        self._numbers = _Numbers()
        self._cached = characters > _SMALL_BYTES
        bits = min(21, max(1, characters.bit_length() - 3)) if self._cached else 1
        self._shift = np.uint64(64 - bits)
        self._keys = np.zeros(1 << bits, _KEY)
        self._values = np.zeros(1 << bits, np.int32)

    def number(self, texts: Sequence[str]) -> tuple[Ints, Ints, list[str]]:
        """Each chunk's number, each text's count of chunks, and the chunks that were seen for the first time."""
        encoded = [text.encode("utf-8", "surrogatepass") for text in texts]
        numbers, counts = self._in_bulk(encoded) if self._cached else self._one_by_one(encoded)
        fresh, self._numbers.fresh = self._numbers.fresh, []
        return numbers, counts, b" ".join(fresh).decode("utf-8", "surrogatepass").split(" ") if fresh else []

    def _one_by_one(self, encoded: list[bytes]) -> tuple[Ints, Ints]:
        chunks = [text.translate(self._table).split() for text in encoded]
        counts = np.fromiter(map(len, chunks), np.int64, len(chunks))
        return self._numbers.of(list(itertools.chain.from_iterable(chunks))), counts

    def _in_bulk(self, encoded: list[bytes]) -> tuple[Ints, Ints]:
        data = b" ".join([b"", *encoded, b" " * _KEY_BYTES]).translate(self._table)
        inside = np.frombuffer(data, np.uint8) != 32
        edges = np.flatnonzero(inside[1:] != inside[:-1])
        starts = edges[::2] + 1
        sizes = edges[1::2] - edges[::2]
        ends = (np.fromiter(map(len, encoded), np.int64, len(encoded)) + 1).cumsum()
        counts = np.diff(starts.searchsorted(ends), prepend=0)

        keys = np.ndarray(len(data) - _KEY_BYTES + 1, _KEY, data, strides=(1,))[starts]
        halves = keys.view(np.uint64)
        halves &= _KEEP.take(sizes, mode="clip").view(np.uint64)
        mixed = halves[::2] * _MIXERS[0]
        mixed += halves[1::2] * _MIXERS[1]
        mixed >>= self._shift
        slots = mixed.view(np.int64)

        numbers = self._values.take(slots)
        missed = self._misses(keys, slots)
        short = missed[sizes[missed] <= _KEY_BYTES]
        self._remember(keys[short], slots[short])
        numbers[short] = self._values[slots[short]]
        # What is left is too long for a key, or lost its slot to another chunk of this block.
        left = np.concatenate([np.flatnonzero(sizes > _KEY_BYTES), short[self._misses(keys[short], slots[short])]])
        spans = zip(starts[left].tolist(), (starts[left] + sizes[left]).tolist(), strict=True)
        numbers[left] = self._numbers.of([data[start:end] for start, end in spans])
        return numbers, counts

    def _misses(self, keys: NDArray[np.void], slots: Ints) -> Ints:
        differs = self._keys.take(slots).view(np.uint64) != keys.view(np.uint64)
        return np.flatnonzero(differs.view(np.uint16) != 0)

    def _remember(self, keys: NDArray[np.void], slots: Ints) -> None:
        order = np.arange(len(slots), dtype=np.int32)
        self._values[slots] = order
        winners = np.flatnonzero(self._values[slots] == order)
        keys, slots = keys[winners], slots[winners]
        self._keys[slots] = keys
        self._values[slots] = self._numbers.of(keys.view(f"S{_KEY_BYTES}").tolist())
