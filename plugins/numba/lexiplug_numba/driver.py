"""Hands plans to the kernel, as one string of bytes: a head for the corpus, and then each plan.

The kernel reads arrays by address and checks nothing, so their types and sizes are checked here. The caller's plans
and mask keep them alive.
"""

import contextlib
import functools
import os
import struct
import threading
import weakref
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from lexiplug import PluginError, Ranking, Rankings, Snapshot, Sum, TermWeights, default_registry
from lexiplug.arrays import Docs, Floats, Mask
from lexiplug_numba.kernel import Kernels
from lexiplug_numba.state import MAX_TERMS

_INT32, _FLOAT64, _BOOL = np.dtype(np.int32), np.dtype(np.float64), np.dtype(np.bool_)
_ADDRESS, _BLOCK = "numba address", "numba block"
_ONE_OFFSET = struct.Struct("2qd").pack
"""For the count of offsets, the address of the length classes, and the offset."""
NO_OFFSET = _ONE_OFFSET(1, 0, 0.0)


@functools.lru_cache(maxsize=1024)
def _packer(terms: int) -> Callable[..., bytes]:
    """For the count of terms, the floor, their blocks and their scales."""
    return struct.Struct(f"qd{terms}q{terms}d").pack


class _Memory:
    """Scratch memory for `capacity` documents. It outlives its thread, for fresh pages cost more than a search."""

    spare: ClassVar[deque[tuple[int, int, NDArray[np.uint8]]]] = deque(maxlen=os.cpu_count() or 1)

    def __init__(self, size: int, kernels: Kernels) -> None:
        process, self.capacity, array = 0, 0, None
        with contextlib.suppress(IndexError):
            process, self.capacity, array = self.spare.pop()
        # A thread that a fork left behind may have been in the middle of a search.
        if array is None or self.capacity < size or process != os.getpid():
            self.capacity = size + size // 4
            array = np.zeros(kernels.scratch_bytes(self.capacity), np.uint8)
        self.address = kernels.address_of(array)
        weakref.finalize(self, self.spare.append, (os.getpid(), self.capacity, array)).atexit = False


class _Workspace(threading.local):
    """A thread's scratch memory, and the head of its last request."""

    memory: _Memory | None = None
    order: Docs | None = None
    allowed: Mask | None = None
    head = b""


class Driver:
    def __init__(self, kernels: Kernels) -> None:
        self.kernels = kernels
        self._search = kernels.search
        self._workspace = _Workspace()

    def top(self, plan: Sum, k: int, allowed: Mask | None) -> Ranking:
        if len(plan.terms) > MAX_TERMS:
            ranking: Ranking = default_registry().create("executor", "numpy").top(plan, k, allowed)
            return ranking
        return self.rank(plan.snapshot, self._pack(plan), k, allowed)

    def top_many(self, plans: Sequence[Sum], k: int, allowed: Mask | None) -> list[Ranking]:
        if not plans or max([len(plan.terms) for plan in plans]) > MAX_TERMS:
            return [self.top(plan, k, allowed) for plan in plans]
        return self.rank_many(plans[0].snapshot, b"".join(map(self._pack, plans)), len(plans), k, allowed).each()

    def rank(self, snapshot: Snapshot, plan: bytes, k: int, allowed: Mask | None) -> Ranking:
        docs, scores = np.empty(k, _INT32), np.empty(k)
        found = self._search(self._head(snapshot, allowed) + plan, k, docs, scores)
        return (docs, scores) if found == k else (docs[:found], scores[:found])

    def rank_many(self, snapshot: Snapshot, plans: bytes, count: int, k: int, allowed: Mask | None) -> Rankings:
        docs, scores = np.empty(count * (k + 1), _INT32), np.empty(count * k)
        self._search(self._head(snapshot, allowed) + plans, k, docs, scores)
        return Rankings(docs[: count * k].reshape(count, k), scores.reshape(count, k), docs[count * k :].tolist())

    def block_of(self, term: TermWeights, snapshot: Snapshot) -> int:
        return term.derived.get(_ADDRESS) or self._lay_out(term, snapshot)

    def _head(self, snapshot: Snapshot, allowed: Mask | None) -> bytes:
        work, order = self._workspace, snapshot.id_order
        if order is not work.order or allowed is not work.allowed:
            size = len(snapshot.lengths)
            arrays = self._address(order, _INT32, size), 0 if allowed is None else self._address(allowed, _BOOL, size)
            if work.memory is None or size > work.memory.capacity:
                work.memory = _Memory(size, self.kernels)
            work.head = struct.pack("5q", work.memory.address, work.memory.capacity, size, *arrays)
            work.order, work.allowed = order, allowed
        return work.head

    def _address(self, array: NDArray[Any], dtype: np.dtype[Any], size: int) -> int:
        if array.dtype != dtype or array.shape != (size,) or not array.flags.c_contiguous:
            raise PluginError(f"expected one contiguous {dtype} for each document, not {array.shape} of {array.dtype}")
        return self.kernels.address_of(array.view(np.uint8))

    def _pack(self, plan: Sum) -> bytes:
        try:
            blocks = [term.derived[_ADDRESS] for term in plan.terms]
        except KeyError:
            blocks = [self.block_of(term, plan.snapshot) for term in plan.terms]
        terms = _packer(len(blocks))(len(blocks), 0.0, *blocks, *plan.scales)
        return self.pack_offset(plan.offset, plan.snapshot) + terms

    def pack_offset(self, offset: float | Floats, snapshot: Snapshot) -> bytes:
        if not isinstance(offset, np.ndarray):
            return _ONE_OFFSET(1, 0, offset) if offset else NO_OFFSET
        lengths, of_doc = snapshot.length_classes
        if offset.shape != lengths.shape:
            raise PluginError("a sum's offset is one number, or one for each length class")
        if not len(offset):
            return NO_OFFSET
        start = struct.pack("2q", len(offset), self._address(of_doc, _INT32, len(snapshot.lengths)))
        return start + offset.astype(_FLOAT64, copy=False).tobytes()

    def _lay_out(self, term: TermWeights, snapshot: Snapshot) -> int:
        docs, weights = np.ascontiguousarray(term.docs, _INT32), np.ascontiguousarray(term.weights, _FLOAT64)
        block, address = self.kernels.lay_out(docs, weights, term.high, len(snapshot.lengths))
        if not address:
            raise PluginError("the index gave postings whose document numbers do not ascend within its size")
        # Of two threads that lay out one term, both go on with the block that is kept.
        kept: int = term.derived.setdefault(_BLOCK, (address, block, docs, weights))[0]
        term.derived[_ADDRESS] = kept
        snapshot.cache.charge(block.nbytes)
        return kept
