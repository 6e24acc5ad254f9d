"""The short route for text: keeps a table of words for the kernel to read queries through."""

import os
import struct
import threading
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from lexiplug import Ranking, Rankings, Snapshot, Tallier, TermWeights
from lexiplug.arrays import Floats, Mask
from lexiplug_numba.driver import NO_OFFSET, Driver
from lexiplug_numba.words import DESK, END, PLANS

_END = bytes([END])
_HEADER, _TERM = struct.Struct("2i").pack, struct.Struct("qd").pack


class _Desks(threading.local):
    def __init__(self) -> None:
        self.memory = np.empty(DESK, np.int64)
        self.view = self.memory.data


_desks = _Desks()


class WordTable(Tallier):
    def __init__(self, driver: Driver) -> None:
        self._driver, self._read = driver, driver.kernels.read_texts
        self._entries = bytearray(8)  # No entry is at 0, so that a slot in use is never 0.
        self._slots = np.zeros(256, np.int64)
        self._count = 0
        self._seed = int.from_bytes(os.urandom(7))  # Nobody can choose words that collide.
        self._learning = threading.Lock()

    def learn(self, snapshot: Snapshot, words: Mapping[bytes, Sequence[TermWeights]]) -> None:
        parts = []
        for word, terms in words.items():
            parts.append(_HEADER(len(word), len(terms)))
            parts += [_TERM(self._driver.block_of(term, snapshot), term.absent) for term in terms]
            parts.append(word + bytes(-len(word) % 8))
        added = b"".join(parts)
        with self._learning:
            slots, start = self._slots, len(self._entries)
            self._count += len(words)
            self._entries += added
            if 2 * self._count > len(slots):
                slots, start = np.zeros(2 << self._count.bit_length(), np.int64), 8
            self._driver.kernels.index_entries(self._entries, slots, self._seed, start)
            self._slots = slots

    def top(
        self,
        snapshot: Snapshot,
        text: bytes,
        k: int,
        allowed: Mask | None,
        offset: Callable[[int], float | Floats] | None,
    ) -> Ranking | None:
        desk, driver = _desks, self._driver
        end = self._read(self._entries, self._slots, self._seed, text + _END, desk.memory)
        if not end:
            return None
        plan = desk.view[PLANS:end].tobytes()
        if offset is not None:
            plan = driver.pack_offset(offset(desk.view[0]), snapshot) + plan[len(NO_OFFSET) :]
        return driver.rank(snapshot, plan, k, allowed)

    def top_many(self, snapshot: Snapshot, texts: Sequence[bytes], k: int, allowed: Mask | None) -> Rankings | None:
        desk = _desks
        end = self._read(self._entries, self._slots, self._seed, _END.join([*texts, b""]), desk.memory)
        return self._driver.rank_many(snapshot, desk.view[PLANS:end].tobytes(), len(texts), k, allowed) if end else None
