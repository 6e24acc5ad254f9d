"""From tokens in document order to postings in term order, by one sort of packed integers."""

from collections import deque
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexiplug.arrays import Docs, Ints, narrowed

KEY_BITS = 64
_STEP = 1 << 16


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
    last_position = max((int(block.positions.max(initial=0)) for block in blocks), default=0)
    position_bits, doc_bits = last_position.bit_length(), doc_count.bit_length()
    term_bits = KEY_BITS - position_bits - doc_bits
    if term_count >> term_bits:
        return _invert_in_halves(blocks, term_count, doc_count)

    keys = np.empty(sum(len(block.terms) for block in blocks), np.uint64)
    filled = 0
    while blocks:
        block = blocks.popleft()
        packed = keys[filled : filled + len(block.terms)]
        np.left_shift(block.terms, doc_bits + position_bits, out=packed, dtype=np.uint64, casting="unsafe")
        packed |= (block.docs.astype(np.uint64) << np.uint64(position_bits)).repeat(block.counts)
        np.bitwise_or(packed, block.positions, out=packed, dtype=np.uint64, casting="unsafe")
        filled += len(packed)
    keys.sort()

    position_starts = keys.searchsorted(np.arange(term_count + 1, dtype=np.uint64) << (doc_bits + position_bits))
    positions = np.empty(len(keys), np.min_scalar_type(last_position))
    docs, firsts = _unpack(keys, positions, position_bits, doc_bits)
    del keys
    term_starts = firsts.searchsorted(position_starts.astype(firsts.dtype))
    return Inverted(term_starts, position_starts, docs, narrowed(firsts[1:] - firsts[:-1]), positions)


def _unpack(keys: NDArray[np.uint64], positions: Ints, position_bits: int, doc_bits: int) -> tuple[Docs, Ints]:
    """Fill in the positions, and return each posting's document and the place of its first position."""
    docs, firsts = np.empty(len(keys), np.int32), np.empty(len(keys) + 1, np.min_scalar_type(len(keys)))
    count = 0
    for start in range(0, len(keys), _STEP):
        step = keys[start : start + _STEP]
        np.bitwise_and(step, (1 << position_bits) - 1, out=positions[start : start + _STEP], casting="unsafe")
        pairs = step >> np.uint64(position_bits)
        opens = np.empty(len(step), np.bool_)
        opens[0] = start == 0 or int(pairs[0]) != int(keys[start - 1]) >> position_bits
        np.not_equal(pairs[1:], pairs[:-1], out=opens[1:])
        places = opens.nonzero()[0]
        target = slice(count, count + len(places))
        np.bitwise_and(pairs.take(places), (1 << doc_bits) - 1, out=docs[target], casting="unsafe")
        np.add(places, start, out=firsts[target], casting="unsafe")
        count += len(places)
    firsts[count] = len(keys)
    docs.resize(count, refcheck=False)
    return docs, firsts[: count + 1]


def _invert_in_halves(blocks: deque[Tokens], term_count: int, doc_count: int) -> Inverted:
    """For a vocabulary too large to share a key with the documents and positions."""
    terms = np.concatenate([block.terms for block in blocks])
    positions = np.concatenate([block.positions for block in blocks])
    docs = np.concatenate([block.docs.repeat(block.counts) for block in blocks])
    blocks.clear()

    def half(first: int, stop: int) -> Inverted:
        kept = np.flatnonzero((terms >= first) & (terms < stop))
        block = Tokens(terms[kept] - first, positions[kept], docs[kept], np.ones(len(kept), np.int8))
        return invert(deque([block]), stop - first, doc_count)

    low, high = half(0, term_count // 2), half(term_count // 2, term_count)
    return Inverted(
        np.concatenate([low.term_starts[:-1], high.term_starts + len(low.docs)]),
        np.concatenate([low.position_starts[:-1], high.position_starts + len(low.positions)]),
        np.concatenate([low.docs, high.docs]),
        np.concatenate([low.tf, high.tf]),
        np.concatenate([low.positions, high.positions]),
    )
