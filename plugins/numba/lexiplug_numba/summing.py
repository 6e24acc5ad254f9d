"""The candidates' exact scores: float64 sums in the plan's order, so with the bits of `Sum.evaluate`."""

from lexiplug_numba.layout import WINDOW, WINDOW_BITS, Term, term_at
from lexiplug_numba.machine import LANES, bit_count, compiled, lanes_ending_in, lowest_bit, signed
from lexiplug_numba.state import Corpus, Plan, Scratch

_SEARCH_COST = 6
"""A binary search in a window costs as much as passing this many postings."""


@compiled
def sum_exactly(plan: Plan, corpus: Corpus, scratch: Scratch, count: int) -> None:
    for row in range(count):
        doc = signed(scratch.docs[row])
        scratch.marks[doc >> 6] |= 1 << (doc & 63)
        scratch.slots[doc], scratch.scores[row], scratch.ties[row] = row, 0.0, corpus.id_order[doc]
    for row in range(plan.length):
        term, scale = term_at(plan.blocks[row], corpus.size), plan.scales[row]
        if term.dense:
            _add_by_rank(term, scale, scratch, count)
        elif term.length > count * _SEARCH_COST:
            _add_by_search(term, scale, scratch, count)
        else:
            _add_by_passing(term, scale, scratch)
    for row in range(count):
        doc = signed(scratch.docs[row])
        scratch.marks[doc >> 6] = 0
        scratch.scores[row] += plan.offsets[plan.length_class[doc]] + plan.floor if plan.by_length else plan.offset


@compiled
def _add_if(held: int, term: Term, place: int, scale: float, scratch: Scratch, row: int) -> None:
    """With no branch to mispredict: a sum that starts at 0.0 is not changed by adding 0.0 or -0.0."""
    scratch.scores[row] += scale * term.weights[place * held] * held


@compiled
def _add_by_rank(term: Term, scale: float, scratch: Scratch, count: int) -> None:
    for row in range(count):
        doc = signed(scratch.docs[row])
        word, bit = term.ranks[doc >> 5], doc & 31
        _add_if(word >> bit & 1, term, (word >> 32) + bit_count(word & ((1 << bit) - 1)), scale, scratch, row)


@compiled
def _add_by_search(term: Term, scale: float, scratch: Scratch, count: int) -> None:
    """Halves the window's postings until one vector holds them."""
    places = scratch.bounds
    for row in range(count):
        doc = signed(scratch.docs[row])
        window, wanted = doc >> WINDOW_BITS, doc & (WINDOW - 1)
        place = signed(term.starts[window])
        span = signed(term.starts[window + 1]) - place
        while span > LANES:
            half = span >> 1
            place += half * (signed(term.postings[place + half]) & 0xFFFF <= wanted)
            span -= half
        lane = lowest_bit(lanes_ending_in(term.postings, place, wanted))
        places[row] = (place + lane + 1) * (lane < span)
    # A loop of its own, so that the cache misses overlap.
    for row in range(count):
        _add_if(signed(places[row] > 0), term, places[row] - 1, scale, scratch, row)


@compiled
def _add_by_passing(term: Term, scale: float, scratch: Scratch) -> None:
    places, found = scratch.bounds, 0
    for place in range(term.length):
        doc = signed(term.docs[place])
        places[found] = place
        found += scratch.marks[doc >> 6] >> (doc & 63) & 1
    for row in range(found):
        scratch.scores[scratch.slots[term.docs[places[row]]]] += scale * term.weights[places[row]]
