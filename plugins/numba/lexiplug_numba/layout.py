"""One term's weights as a block of memory: coarse upper bounds to narrow the field, and a way back to the weights.

A weight's *level* is its share of the term's ceiling, rounded up, out of `TOP`. The corpus is cut into windows that
fit the first-level cache, and the block holds each window's highest level. A sparse term then lists its postings, each
a level and the end of a document's number. A dense term has a row with the top byte of a level for every document,
and a bitmap with running counts that leads from a document to its weight.
"""

from typing import NamedTuple

import numpy as np

from lexiplug_numba.machine import LANES, Pointer, bit_count, compiled, pointer, signed

WINDOW_BITS = 13
WINDOW = 1 << WINDOW_BITS
PLACE = 0xFFFF
"""The bits of its document's number that a posting keeps, below its level."""
TOP = 255 << 8
DENSE_SHARE = 16
"""A term in more than one document in this many is dense."""

_HEADER = 32


class Term(NamedTuple):
    length: int
    dense: bool
    ceiling: float
    docs: Pointer
    weights: int
    """An address."""
    peaks: Pointer
    starts: Pointer
    """Sparse: where each window's postings start."""
    postings: Pointer
    row: Pointer
    """Dense. It shares its memory with `starts` and `postings`."""
    ranks: Pointer
    """Dense: for each 32 documents, a bit for each holder, below the count of earlier holders."""


@compiled
def windows_in(size: int) -> int:
    return (size + WINDOW - 1) >> WINDOW_BITS


@compiled
def padded(count: int) -> int:
    return (count + 63) & -64


@compiled
def units(level: int, factor: int) -> int:
    """What a level adds to a document's bound: level · factor / 2^16, rounded up, so every holder's is positive."""
    return (level * factor + 0xFFFF) >> 16


@compiled
def _body_offset(size: int) -> int:
    return padded(_HEADER + 2 * windows_in(size))


@compiled
def block_bytes(length: int, size: int) -> int:
    dense = length * DENSE_SHARE > size
    return _body_offset(size) + (padded(size) * 5 // 4 if dense else 4 * (windows_in(size) + length + 1 + LANES))


@compiled
def term_at(block: int, size: int) -> Term:
    header, body = pointer(block, np.int64), block + _body_offset(size)
    return Term(
        header[0],
        header[0] * DENSE_SHARE > size,
        pointer(block, np.float64)[1],
        pointer(header[2], np.uint32),
        header[3],
        pointer(block + _HEADER, np.uint16),
        pointer(body, np.uint32),
        pointer(body + 4 * (windows_in(size) + 1), np.uint32),
        pointer(body, np.uint8),
        pointer(body + padded(size), np.int64),
    )


@compiled
def ascend_below(docs: Pointer, length: int, size: int) -> bool:
    """Every unchecked access of the kernel rests on this."""
    faults = 0
    for row in range(1, length):
        faults += docs[row] <= docs[row - 1]
    return length == 0 or (faults == 0 and docs[0] >= 0 and docs[length - 1] < size)


@compiled
def fill(block: int, docs: int, weights: int, length: int, high: float, size: int) -> None:
    """Lay a term out in zeroed memory, given the addresses of its arrays, which have to outlive the block."""
    header = pointer(block, np.int64)
    header[0], header[2], header[3] = length, docs, weights
    pointer(block, np.float64)[1] = max(high, 1e-290)
    term = term_at(block, size)
    if term.dense:
        _fill_dense(term, size)
    else:
        _fill_sparse(term, size)


@compiled
def _level(weight: float, steps_per_weight: float, steps: int) -> int:
    return min(int(max(weight, 0.0) * steps_per_weight) + 1, steps)


@compiled
def _fill_sparse(term: Term, size: int) -> None:
    rate, row = TOP / term.ceiling, 0
    for window in range(windows_in(size)):
        peak, stop = 0, (window + 1) << WINDOW_BITS
        while row < term.length and signed(term.docs[row]) < stop:
            level = _level(pointer(term.weights, np.float64)[row], rate, TOP)
            term.postings[row] = level << 16 | signed(term.docs[row]) & PLACE
            peak = max(peak, level)
            row += 1
        term.peaks[window], term.starts[window + 1] = peak, row


@compiled
def _fill_dense(term: Term, size: int) -> None:
    rate = (TOP >> 8) / term.ceiling
    for row in range(term.length):
        term.row[term.docs[row]] = _level(pointer(term.weights, np.float64)[row], rate, TOP >> 8)
    earlier = 0
    for word in range(padded(size) >> 5):
        bits, peak = signed(0), np.uint8(0)
        for bit in range(32):
            level = term.row[(word << 5) + bit]
            bits |= signed(level > 0) << bit
            peak = max(peak, level)
        term.ranks[word] = earlier << 32 | bits
        earlier += bit_count(bits)
        window = word >> (WINDOW_BITS - 5)
        term.peaks[window] = max(signed(term.peaks[window]), signed(peak) << 8)
