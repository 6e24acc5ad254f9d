"""The candidates' exact scores: float64 sums in the plan's order, so with the bits of `Sum.evaluate`.

The time goes in cache misses on the weights. So each weight is first located and asked for, and added only when a
queue of them has built up.
"""

import numpy as np

from lexiplug_numba.layout import PLACE, WINDOW_BITS, Term, term_at
from lexiplug_numba.machine import (
    LANES,
    bit_count,
    compiled,
    lanes_ending_in,
    lowest_bit,
    pointer,
    prefetch,
    signed,
)
from lexiplug_numba.state import QUEUE, Corpus, Plan, Scratch

_SEARCH_COST = 6
"""A binary search in a window costs as much as passing this many postings."""


@compiled
def sum_exactly(plan: Plan, corpus: Corpus, scratch: Scratch, count: int) -> None:
    for row in range(count):
        doc = signed(scratch.docs[row])
        scratch.marks[doc >> 6] |= 1 << (doc & 63)
        scratch.slots[doc], scratch.scores[row], scratch.ties[row] = row, 0.0, corpus.id_order[doc]
    queued = 0
    for row in range(plan.length):
        term, first = term_at(plan.blocks[row], corpus.size), queued
        if term.dense:
            queued = _queue_by_rank(term, scratch, count, queued)
        elif term.length > count * _SEARCH_COST:
            queued = _queue_by_search(term, scratch, count, queued)
        else:
            queued = _queue_by_passing(term, scratch, corpus.size, queued)
        for entry in range(first, queued):
            address = term.weights + 8 * (scratch.queue[3 * entry] & 0xFFFFFFFF)
            prefetch(pointer(address, np.float64), 0)
            scratch.queue[3 * entry + 1], scratch.queue[3 * entry + 2] = address, row
        if queued >= QUEUE or row + 1 == plan.length:
            _add_queued(plan, scratch, queued)
            queued = 0
    for row in range(count):
        doc = signed(scratch.docs[row])
        scratch.marks[doc >> 6] = 0
        scratch.scores[row] += plan.offsets[plan.length_class[doc]] + plan.floor if plan.by_length else plan.offset


@compiled
def _add_queued(plan: Plan, scratch: Scratch, queued: int) -> None:
    queue = scratch.queue
    for entry in range(queued):
        weight = pointer(queue[3 * entry + 1], np.float64)[0]
        scratch.scores[queue[3 * entry] >> 32] += plan.scales[queue[3 * entry + 2]] * weight


@compiled
def _queue_by_rank(term: Term, scratch: Scratch, count: int, queued: int) -> int:
    for row in range(count):
        doc = signed(scratch.docs[row])
        word, bit = term.ranks[doc >> 5], doc & 31
        scratch.queue[3 * queued] = row << 32 | (word >> 32) + bit_count(word & ((1 << bit) - 1))
        queued += word >> bit & 1
    return queued


@compiled
def _queue_by_search(term: Term, scratch: Scratch, count: int, queued: int) -> int:
    """Halves the window's postings until one vector holds them."""
    for row in range(count):
        doc = signed(scratch.docs[row])
        window, wanted = doc >> WINDOW_BITS, doc & PLACE
        place = signed(term.starts[window])
        span = signed(term.starts[window + 1]) - place
        while span > LANES:
            half = span >> 1
            place += half * (signed(term.postings[place + half]) & PLACE <= wanted)
            span -= half
        lane = lowest_bit(lanes_ending_in(term.postings, place, wanted))
        scratch.queue[3 * queued] = row << 32 | place + lane
        queued += lane < span
    return queued


@compiled
def _queue_by_passing(term: Term, scratch: Scratch, size: int, queued: int) -> int:
    # In a small corpus a posting, which is still in the cache, holds the whole number of its document.
    docs, mask, first = term.postings if size <= PLACE else term.docs, PLACE if size <= PLACE else 0xFFFFFFFF, queued
    for place in range(term.length):
        doc = signed(docs[place]) & mask
        scratch.queue[3 * queued] = place
        queued += scratch.marks[doc >> 6] >> (doc & 63) & 1
    for entry in range(first, queued):
        scratch.queue[3 * entry] |= signed(scratch.slots[signed(docs[scratch.queue[3 * entry]]) & mask]) << 32
    return queued
