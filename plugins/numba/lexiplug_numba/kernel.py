"""The compiled entry points, and the argument that makes them exact.

A bound is never below a document's sum of weights. So when the k-th exact score is above what a bound just under the
cut allows, no document that was left out can beat it or tie with it. The kernel checks that, and otherwise searches
again with a lower cut. Everything that chooses the cut affects speed alone.
"""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types

from lexiplug_numba.bounds import order_windows, scale_terms
from lexiplug_numba.layout import ascend_below, block_bytes, fill
from lexiplug_numba.machine import Pointer, address_of, compiled, pointer
from lexiplug_numba.narrowing import Search, narrow
from lexiplug_numba.ordering import write_best
from lexiplug_numba.state import Corpus, Plan, Scratch, read_head, read_plan, scratch_bytes
from lexiplug_numba.summing import sum_exactly
from lexiplug_numba.words import Table, index_entries, read_texts


@compiled
def _top(plan: Plan, corpus: Corpus, scratch: Scratch, k: int, docs: Pointer, scores: Pointer) -> int:
    scale = scale_terms(plan, corpus.size, scratch)
    order_windows(scale, corpus.size, scratch)
    cut, rises_after = 1, k
    while True:
        count, cut = narrow(Search(plan, scale, corpus, scratch, rises_after), cut)
        sum_exactly(plan, corpus, scratch, count)
        write_best(scratch, count, k, docs, scores)
        # Half a unit covers every rounding in the bounds, and adding the offset never reverses an order.
        if cut == 1 or (count >= k and scores[k - 1] > (cut - 0.5) * scale.unit + plan.offset):
            return min(k, count)
        reached = min(max((scores[k - 1] - plan.offset) / scale.unit, 1.0), cut)
        cut, rises_after = int(reached) if rises_after == k else 1, corpus.size + 1


@compiled
def _table(entries: bytearray, slots: Any, seed: int) -> Table:
    return Table(address_of(entries), pointer(address_of(slots), np.int64), len(slots) - 1, seed)


class Kernels(NamedTuple):
    """They check no types. The driver passes each argument as the signature has it."""

    scratch_bytes: Callable[[int], int]
    address_of: Callable[[Any], int]
    lay_out: Callable[..., tuple[Any, int]]
    search: Callable[..., int]
    index_entries: Callable[..., int]
    read_texts: Callable[..., int]


def build() -> Kernels:
    """Load the kernels from numba's cache, or compile them."""
    # numba watches only this file, but it keys its cache on a closure's variables too.
    sources = sorted(Path(__file__).parent.glob("*.py"))
    digest = int(hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:15], 16)

    def size_of_scratch(size: int) -> int:
        return scratch_bytes(size) + 0 * digest

    def address(array: Any) -> int:
        return int(address_of(array) + 0 * digest)

    def lay_out(docs: Any, weights: Any, high: float, size: int) -> tuple[Any, int]:
        """A term's block and its address, which is 0 if the postings are malformed."""
        block = np.zeros(block_bytes(len(docs), size), np.uint8)
        if len(docs) != len(weights) or not ascend_below(pointer(address_of(docs), np.int32), len(docs), size):
            return block, 0 * digest
        fill(address_of(block), address_of(docs), address_of(weights), len(docs), high, size)
        return block, address_of(block)

    def search(request: bytes, k: int, docs: Any, scores: Any) -> int:
        """Fills k places a plan, and returns the last count of hits. All counts go at the end of `docs`, given room."""
        corpus, scratch, at = read_head(address_of(request) + 0 * digest)
        plans, found = len(scores) // k, 0
        for row in range(plans):
            plan, at = read_plan(at)
            best_docs = pointer(address_of(docs) + 4 * k * row, np.int32)
            found = _top(plan, corpus, scratch, k, best_docs, pointer(address_of(scores) + 8 * k * row, np.float64))
            if len(docs) > len(scores):
                docs[plans * k + row] = found
        return found

    def index(entries: bytearray, slots: Any, seed: int, start: int) -> int:
        index_entries(_table(entries, slots, seed), start, len(entries))
        return 0 * digest

    def read(entries: bytearray, slots: Any, seed: int, texts: bytes, desk: Any) -> int:
        at = address_of(texts) + 0 * digest
        return read_texts(_table(entries, slots, seed), at, at + len(texts), address_of(desk))

    int32s, floats = types.int32[::1], types.float64[::1]
    table = numba.typeof(bytearray()), types.int64[::1], types.int64
    return Kernels(
        _entry(size_of_scratch, (types.int64,)),
        _entry(address, (types.uint8[::1],)),
        _entry(lay_out, (int32s, floats, types.float64, types.int64)),
        _entry(search, (numba.typeof(b""), types.int64, int32s, floats), nogil=True),
        _entry(index, (*table, types.int64)),
        _entry(read, (*table, numba.typeof(b""), types.int64[::1])),
    )


def _entry(function: Callable[..., Any], signature: tuple[Any, ...], nogil: bool = False) -> Any:
    """The machine code's own entry point, which spares each call numba's dispatch on types."""
    dispatcher = numba.njit(cache=True, nogil=nogil, error_model="numpy", no_cfunc_wrapper=True)(function)
    _dispatchers.append(dispatcher)
    return dispatcher.compile(signature)


_dispatchers: list[Any] = []
"""They own the machine code."""
