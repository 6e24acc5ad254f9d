"""Hands plans to the kernel. The kernel reads by address, so all that a request names is kept alive from here."""

import functools
import struct
import threading
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

import lexiplug
from lexiplug import Ranking, Snapshot, Sum, TermWeights
from lexiplug.arrays import Mask
from lexiplug_numba.kernel import Kernels
from lexiplug_numba.state import MAX_TERMS

_HEAD = struct.Struct("9q").pack
_INT32 = np.dtype(np.int32)
_ADDRESS, _BLOCK = "numba address", "numba block"


@functools.cache
def _packer(length: int) -> Callable[..., bytes]:
    return struct.Struct(f"qd{length}q{length}d").pack


class _Scratch(threading.local):
    memory: NDArray[np.uint8]
    address = 0
    size = 0


class Driver:
    def __init__(self, kernels: Kernels) -> None:
        self._kernels = kernels
        self._search = kernels.search
        self._scratch = _Scratch()

    def top(self, plan: Sum, k: int, allowed: Mask | None) -> Ranking:
        if len(plan.terms) > MAX_TERMS:
            return lexiplug.default_registry().create("executor", "numpy").top(plan, k, allowed)
        docs, scores = np.empty(k, _INT32), np.empty(k)
        snapshot, offset = plan.snapshot, plan.offset
        if type(offset) is np.ndarray:
            classes = snapshot.length_classes
            if len(offset) != len(classes.lengths):
                raise lexiplug.PluginError("a sum needs an offset for each length class")
            offsets = np.ascontiguousarray(offset, np.float64)
            head = self._head(snapshot, 1, k, allowed, self._address(classes.of_doc), self._address(offsets))
            request = head + self._pack(plan, offsets.max(initial=-1e300))
        else:
            request = self._head(snapshot, 1, k, allowed) + self._pack(plan, offset)
        found = self._search(request, docs, scores)
        return (docs, scores) if found == k else (docs[:found], scores[:found])

    def top_many(self, plans: Sequence[Sum], k: int, allowed: Mask | None) -> list[Ranking]:
        count = len(plans)
        if count < 2 or any(type(plan.offset) is np.ndarray or len(plan.terms) > MAX_TERMS for plan in plans):
            return [self.top(plan, k, allowed) for plan in plans]
        docs, scores = np.empty(count * (k + 1), _INT32), np.empty(count * k)
        head = self._head(plans[0].snapshot, count, k, allowed)
        self._search(b"".join([head, *[self._pack(plan, plan.offset) for plan in plans]]), docs, scores)
        spans = zip(range(0, count * k, k), docs[count * k :].tolist(), strict=True)
        return [(docs[start : start + found], scores[start : start + found]) for start, found in spans]

    def _head(
        self, snapshot: Snapshot, plans: int, k: int, allowed: Mask | None, classes: int = 0, offsets: int = 0
    ) -> bytes:
        order, scratch = snapshot.id_order, self._scratch
        size = len(order)
        if size > scratch.size:
            scratch.size = size + size // 4
            scratch.memory = np.zeros(self._kernels.scratch_bytes(scratch.size), np.uint8)
            scratch.address = self._address(scratch.memory)
        mask = 0 if allowed is None else self._address(allowed)
        return _HEAD(plans, k, scratch.address, scratch.size, size, self._address(order), mask, classes, offsets)

    def _address(self, array: NDArray[Any]) -> int:
        return self._kernels.address_of(array.view(np.uint8))

    def _pack(self, plan: Sum, offset: Any) -> bytes:
        try:
            blocks = [term.derived[_ADDRESS] for term in plan.terms]
        except KeyError:
            blocks = [term.derived.get(_ADDRESS) or self._lay_out(term, plan.snapshot) for term in plan.terms]
        return _packer(len(blocks))(len(blocks), offset, *blocks, *plan.scales)

    def _lay_out(self, term: TermWeights, snapshot: Snapshot) -> int:
        docs, weights = np.ascontiguousarray(term.docs, _INT32), np.ascontiguousarray(term.weights, np.float64)
        block, address = self._kernels.lay_out(docs, weights, term.high, len(snapshot.lengths))
        if not address:
            raise lexiplug.PluginError("the index gave postings whose document numbers do not ascend within its size")
        # Of two threads that lay out one term, both go on with the block that is kept.
        address = term.derived[_ADDRESS] = term.derived.setdefault(_BLOCK, (address, block, docs, weights))[0]
        snapshot.cache.charge(block.nbytes)
        return address
