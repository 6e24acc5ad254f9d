"""From tokens in document order to postings in term order, by one sort of packed integers.

Fresh memory costs more than arithmetic here. So tokens are packed as they arrive, sorted in place, and unpacked in
steps that stay in cache, with the documents written over the keys that they came from.
"""

import itertools
from collections import deque
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexiplug.arrays import Docs, Ints, narrowed

KEY_BITS = 64
_STEP = 1 << 15


class Tokens(NamedTuple):
    """Runs of tokens: `counts[i]` of them belong to `docs[i]`."""

    terms: Ints
    positions: Ints
    docs: Ints
    counts: Ints


class Inverted(NamedTuple):
    """Term t owns `docs` and `tf` from `term_starts[t]`, and `positions` from `position_starts[t]`."""

    term_starts: Ints
    position_starts: Ints
    docs: Docs
    tf: Ints
    positions: Ints


def invert(blocks: deque[Tokens], term_count: int, doc_count: int) -> Inverted:
    """Empties `blocks`, to keep the peak of memory down."""
    inverter = Inverter(doc_count)
    while blocks:
        inverter.add(blocks.popleft())
    return inverter.finish(term_count)


class Inverter:
    """Holds a key for each token: from the top bit down, its term, its document and its position."""

    def __init__(self, doc_count: int) -> None:
        self._doc_count, self._doc_bits = doc_count, doc_count.bit_length()
        self._last_position, self._position_bits = 0, KEY_BITS // 4
        self._last_term = 0
        # It is resized in place, so no view of it may outlive a method.
        self._keys = np.empty(0, np.uint64)
        self._size = 0
        self._unpacked: list[Tokens] = []

    def add(self, block: Tokens) -> None:
        self._last_term = max(self._last_term, int(block.terms.max(initial=0)))
        self._last_position = max(self._last_position, int(block.positions.max(initial=0)))
        position_bits = max(self._position_bits, self._last_position.bit_length())
        if self._last_term >> (KEY_BITS - self._doc_bits - position_bits):
            self._unpacked.append(block)
            return
        if position_bits > self._position_bits:
            self._widen(position_bits)
        start, self._size = self._size, self._size + len(block.terms)
        if self._size > len(self._keys):
            self._keys.resize(self._size + start // 32, refcheck=False)
        keys = self._keys[start : self._size]
        keys[:] = block.terms
        keys <<= self._doc_bits + position_bits
        keys |= (block.docs.astype(np.uint64) << position_bits).repeat(block.counts)
        keys |= block.positions.astype(np.uint64)

    def _widen(self, position_bits: int) -> None:
        for start in range(0, self._size, _STEP):
            keys = self._keys[start : start + _STEP]
            keys[:] = (keys >> self._position_bits << position_bits) | _low(keys, self._position_bits)
        self._position_bits = position_bits

    def finish(self, term_count: int) -> Inverted:
        if self._unpacked:
            return self._in_halves(term_count)
        self._keys[: self._size].sort()
        positions = np.empty(self._size, np.min_scalar_type(self._last_position))
        term_starts, position_starts = np.empty((2, term_count + 1), np.int64)
        tfs: list[Ints] = []
        term = count = 0
        for start, stop in itertools.pairwise(self._step_edges()):
            step = self._unpack(self._keys[start:stop], term)
            terms = slice(term, term := term + len(step.term_starts))
            term_starts[terms], position_starts[terms] = step.term_starts + count, step.position_starts + start
            positions[start:stop] = step.positions
            self._keys.view(np.int32)[count : (count := count + len(step.docs))] = step.docs
            tfs.append(step.tf)
        term_starts[term:], position_starts[term:] = count, self._size
        self._keys.resize((count + 1) // 2, refcheck=False)
        tf = np.concatenate(tfs) if tfs else np.empty(0, np.uint8)
        return Inverted(term_starts, position_starts, self._keys.view(np.int32)[:count], tf, positions)

    def _step_edges(self) -> list[int]:
        """No posting lies across an edge."""
        keys = self._keys[: self._size]
        if len(keys) <= _STEP:
            return sorted({0, len(keys)})
        firsts = keys[::_STEP] >> self._position_bits << self._position_bits
        return sorted({*keys.searchsorted(firsts).tolist(), len(keys)})

    def _unpack(self, keys: NDArray[np.uint64], first_term: int) -> Inverted:
        """Whole postings, with the starts of the terms from `first_term` to the last that they hold."""
        pairs = keys >> self._position_bits
        opens = np.empty(len(keys) + 1, np.bool_)
        opens[0] = opens[-1] = True
        np.not_equal(pairs[1:], pairs[:-1], out=opens[1:-1])
        firsts = opens.nonzero()[0]
        pairs = pairs.take(firsts[:-1])
        terms = np.arange(first_term, (int(pairs[-1]) >> self._doc_bits) + 1, dtype=np.uint64)
        term_starts = pairs.searchsorted(terms << self._doc_bits)
        docs, tf = _low(pairs, self._doc_bits).astype(np.int32), narrowed(firsts[1:] - firsts[:-1])
        return Inverted(term_starts, firsts[term_starts], docs, tf, _low(keys, self._position_bits))

    def _in_halves(self, term_count: int) -> Inverted:
        """For a vocabulary too large to share a key with the documents and positions."""
        keys, blocks = self._keys[: self._size], self._unpacked
        pairs = (keys >> self._position_bits).view(np.int64)
        terms = _int32([pairs >> self._doc_bits, *(block.terms for block in blocks)])
        docs = _int32([_low(pairs, self._doc_bits), *(block.docs.repeat(block.counts) for block in blocks)])
        positions = _int32([_low(keys, self._position_bits), *(block.positions for block in blocks)])
        self._keys, self._unpacked = keys[:0].copy(), []
        del keys, blocks, pairs

        def half(first: int, stop: int) -> Inverted:
            kept = np.flatnonzero((terms >= first) & (terms < stop))
            block = Tokens(terms[kept] - first, positions[kept], docs[kept], np.ones(len(kept), np.int8))
            return invert(deque([block]), stop - first, self._doc_count)

        low, high = half(0, term_count // 2), half(term_count // 2, term_count)
        return Inverted(
            np.concatenate([low.term_starts[:-1], high.term_starts + len(low.docs)]),
            np.concatenate([low.position_starts[:-1], high.position_starts + len(low.positions)]),
            np.concatenate([low.docs, high.docs]),
            np.concatenate([low.tf, high.tf]),
            np.concatenate([low.positions, high.positions]),
        )


def _low(values: Ints, bits: int) -> Ints:
    return values & ((1 << bits) - 1)


def _int32(arrays: list[Ints]) -> Ints:
    return np.concatenate(arrays, dtype=np.int32, casting="unsafe")
