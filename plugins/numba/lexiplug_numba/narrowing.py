"""Finds every allowed match whose bound reaches a cut, while the cut rises towards the k-th best bound.

In each window, sparse terms are scattered into 16-bit totals and dense ones are added as rows. The dense terms that
weigh least are put off, as in MaxScore (Turtle and Flood, 1995): they are looked up only for the documents that could
still reach the cut with their help.
"""

from typing import NamedTuple

from lexiplug_numba.bounds import Scale
from lexiplug_numba.layout import WINDOW, WINDOW_BITS, padded, term_at, units, windows_in
from lexiplug_numba.machine import LANES, add_lanes, clear_lanes, compiled, lanes_at_least, lowest_bit, prefetch, signed
from lexiplug_numba.state import BINS, Corpus, Plan, Scratch

_FEW_POSTINGS = 96
"""Up to this many in a window, walking them again beats sweeping it."""
_LOOKUPS = 24
"""Looking up this many documents of a window costs about as much as adding one more row."""
_BATCH = 48
"""The cut is raised after about this many candidates."""
_LINES_AHEAD = 6
"""How many cache lines of a term's postings in the next window are asked for early."""
_BIN_BITS = 6
_BIN_WIDTH = 1 << _BIN_BITS


class Search(NamedTuple):
    plan: Plan
    scale: Scale
    corpus: Corpus
    scratch: Scratch
    k: int
    """The cut rises while this many candidates are well above it."""


class Pool(NamedTuple):
    length: int
    cut: int
    bin: int
    above: int
    """The candidates in `bin` of the histogram or a higher one."""
    share: float
    """How much of the cut the terms that are put off may supply. It falls when too many documents are looked up."""


@compiled
def narrow(search: Search, cut: int) -> tuple[int, int]:
    """Leaves the candidates in `scratch.docs`, and returns their count and the final cut."""
    scratch, size = search.scratch, search.corpus.size
    for place in range(BINS):
        scratch.histogram[place] = 0
    pool, windows = Pool(0, cut, 0, 0, 0.4), windows_in(size)
    for visit in range(windows):
        window = signed(scratch.window_order[visit])
        if scratch.window_bounds[window] >= pool.cut:
            pool = _search_window(search, pool, window, signed(scratch.window_order[min(visit + 1, windows - 1)]))
    cut, kept = max(pool.cut, _kth_bound(search, pool) - search.scale.margin), 0
    for row in range(pool.length):
        scratch.docs[kept] = scratch.docs[row]
        kept += scratch.bounds[row] >= cut
    return kept, cut


@compiled
def _kth_bound(search: Search, pool: Pool) -> int:
    """It lies in the lowest bin, so count that bin's bounds one by one. 0 if there are fewer than k."""
    counts, bounds, first = search.scratch.histogram, search.scratch.bounds, pool.bin << _BIN_BITS
    for place in range(_BIN_WIDTH):
        counts[place] = 0
    for row in range(pool.length):
        counts[bounds[row] & (_BIN_WIDTH - 1)] += bounds[row] >> _BIN_BITS == pool.bin
    place, above = 0, pool.above
    while place < _BIN_WIDTH and above - counts[place] >= search.k:
        above -= counts[place]
        place += 1
    return first + place


@compiled
def _search_window(search: Search, pool: Pool, window: int, following: int) -> Pool:
    postings = _scatter(search, window, following)
    deferred = _defer(search, pool, window, postings)
    base, rest = window << WINDOW_BITS, search.scratch.rests[deferred]
    width = min(WINDOW, padded(search.corpus.size) - base)
    _add_rows(search, deferred, base, width, following << WINDOW_BITS)
    walk = deferred == search.scale.dense and postings <= _FEW_POSTINGS
    place = seen = 0
    while place < width:
        if walk:
            found, place = _walk(search, window, pool.cut - rest), width
        else:
            found, place = _sweep(search.scratch, place, width, pool.cut - rest)
        if found:
            pool = _admit(search, pool, base, _look_up(search, deferred, base, found, pool.cut))
        seen += found
    if walk or not search.scale.dense:
        return pool
    share = pool.share * 0.8 if deferred and seen > _LOOKUPS else min(pool.share * 1.1, 0.9)
    return Pool(pool.length, pool.cut, pool.bin, pool.above, max(share, 0.02))


@compiled
def _scatter(search: Search, window: int, following: int) -> int:
    pairs, totals, count = search.scratch.sparse, search.scratch.totals, 0
    for row in range(search.scale.sparse):
        term, factor = term_at(pairs[2 * row], search.corpus.size), pairs[2 * row + 1]
        start, stop = signed(term.starts[window]), signed(term.starts[window + 1])
        for line in range(_LINES_AHEAD):
            prefetch(term.postings, signed(term.starts[following]) + 16 * line)
        for place in range(start, stop):
            posting = signed(term.postings[place])
            totals[posting & (WINDOW - 1)] += units(posting >> 16, factor)
        count += stop - start
    return count


@compiled
def _defer(search: Search, pool: Pool, window: int, postings: int) -> int:
    """How many dense terms to put off. `rests[n]` becomes the most that the first n can add in this window."""
    pairs, rests, dense = search.scratch.dense, search.scratch.rests, search.scale.dense
    limit, deferred = int(pool.cut * pool.share), 0
    rests[0] = 0
    for row in range(dense):
        peak = signed(term_at(pairs[2 * row], search.corpus.size).peaks[window])
        rests[row + 1] = rests[row] + units(peak, pairs[2 * row + 1])
        deferred += rests[row + 1] <= limit
    return dense if postings <= _FEW_POSTINGS and rests[dense] < pool.cut else deferred


@compiled
def _add_rows(search: Search, first: int, base: int, width: int, following: int) -> None:
    pairs = search.scratch.dense
    for row in range(first, search.scale.dense):
        levels, factor = term_at(pairs[2 * row], search.corpus.size).row, pairs[2 * row + 1]
        last = row + 1 == search.scale.dense
        coming = term_at(pairs[2 * (first if last else row + 1)], search.corpus.size).row
        start = following if last else base
        for place in range(0, width, LANES):
            prefetch(coming, start + place)
            add_lanes(search.scratch.totals, place, levels, base + place, factor)


@compiled
def _sweep(scratch: Scratch, place: int, width: int, level: int) -> tuple[int, int]:
    """Collect a batch of the totals that reach a level, clearing all that it passes, and tell where it stopped."""
    found = 0
    while place < width and found < _BATCH:
        reaching = lanes_at_least(scratch.totals, place, level)
        while reaching:
            here = place + lowest_bit(reaching)
            scratch.places[found], scratch.partials[found] = here, scratch.totals[here]
            found += 1
            reaching &= reaching - 1
        clear_lanes(scratch.totals, place)
        place += LANES
    return found, place


@compiled
def _walk(search: Search, window: int, level: int) -> int:
    """As a whole sweep, for a window in which only sparse terms were added."""
    scratch, found = search.scratch, 0
    for row in range(search.scale.sparse):
        term = term_at(scratch.sparse[2 * row], search.corpus.size)
        for place in range(signed(term.starts[window]), signed(term.starts[window + 1])):
            here = signed(term.postings[place]) & (WINDOW - 1)
            total = scratch.totals[here]
            scratch.places[found], scratch.partials[found], scratch.totals[here] = here, total, 0
            found += total >= level
    return found


@compiled
def _look_up(search: Search, deferred: int, base: int, found: int, cut: int) -> int:
    """Add the terms that were put off, the heaviest first, and drop each document as soon as it is out of reach."""
    scratch = search.scratch
    while deferred and found:
        deferred -= 1
        levels, factor = term_at(scratch.dense[2 * deferred], search.corpus.size).row, scratch.dense[2 * deferred + 1]
        level, kept = cut - scratch.rests[deferred], 0
        for row in range(found):
            scratch.partials[row] += units(signed(levels[base + scratch.places[row]]) << 8, factor)
        for row in range(found):
            partial = scratch.partials[row]
            scratch.places[kept], scratch.partials[kept] = scratch.places[row], partial
            kept += partial >= level
        found = kept
    return found


@compiled
def _admit(search: Search, pool: Pool, base: int, found: int) -> Pool:
    scratch, corpus, plan = search.scratch, search.corpus, search.plan
    length, cut, lowest, above, share = pool
    for row in range(found):
        doc, bound = base + scratch.places[row], signed(scratch.partials[row])
        if plan.by_length:
            shortfall = plan.offset - (plan.offsets[plan.length_class[doc]] + plan.floor)
            bound = max(1, bound - int(min(shortfall / search.scale.unit, 65536.0)))
        kept = (bound >= cut) & (not corpus.filtered or corpus.allowed[doc] != 0)
        scratch.docs[length], scratch.bounds[length] = doc, bound
        scratch.histogram[bound >> _BIN_BITS] += kept
        above += kept & (bound >> _BIN_BITS >= lowest)
        length += kept
    while above - scratch.histogram[lowest] >= search.k:
        above -= scratch.histogram[lowest]
        lowest += 1
    return Pool(length, max(cut, (lowest << _BIN_BITS) - search.scale.margin), lowest, above, share)
