"""Finds, in one pass over a query's postings, the few documents that matter at any point of a grid.

Take one point's weights as the base, and sort the postings into classes by frequency. Among the postings of one class
and one document length, another point's weights lie between a least and a greatest multiple of the base. So a
document's base score, split by class, bounds its score at every point from both sides. That holds for any formula
with positive weights, and is tight for one that is an idf times a function of frequency and length.
"""

import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from lexiplug.arrays import Floats, Ints, offsets_of
from lexiplug.documents import BODY
from lexiplug.index.store import Snapshot
from lexiplug.scoring.scorer import Scorer
from lexiplug.tuning.pools import Pools, UnfitError

_CLASS_STARTS = (2, 3, 4, 6, 10)
_MOST_MULTIPLES = 4_000_000
"""Every query reads them all."""
_SLACK = 1e-6
"""Covers rounding, and ties between scores that are equal only in float32."""
_SEEDS = 4
"""This many times k documents, the best by base score, set the floor."""


class Shortlist(NamedTuple):
    """Some documents, and an entry for each posting of the query in them, in the order in which scores are summed."""

    docs: Ints
    place: Ints
    """Each entry's place in `docs`."""
    posting: Ints
    scale: Floats


class Bounds:
    def __init__(self, snapshot: Snapshot, pools: Pools, base: Scorer, points: int) -> None:
        self._pools, self._base, self._size = pools, pools.weigh(base), len(snapshot.lengths)
        lengths, self._length_of = snapshot.length_classes
        classes = np.concatenate([*_classes(pools, "fields" in base.needs)])
        self._classes = int(classes.max()) + 1
        self._slots = classes * self._size + pools.docs
        self._cells = self._length_of.take(pools.docs) * self._classes + classes
        shape = len(lengths), self._classes, points
        if math.prod(shape) > _MOST_MULTIPLES:
            raise UnfitError
        self._least, self._greatest = np.zeros(shape), np.zeros(shape)

    def learn(self, place: int, point: Scorer) -> None:
        ratios, shape = self._pools.weigh(point) / self._base, self._least.shape[:2]
        least, greatest = np.full(shape, ratios.max()), np.zeros(shape)
        np.minimum.at(least.reshape(-1), self._cells, ratios)
        np.maximum.at(greatest.reshape(-1), self._cells, ratios)
        self._least[..., place], self._greatest[..., place] = least, greatest

    def shortlist(self, query: Mapping[str, float], relevant: Ints, dropped: Ints, k: int) -> Shortlist | None:
        """The relevant documents that can reach the top k, and all that can then stand above one; None if none can."""
        held = [(span, scale) for term, scale in query.items() if (span := self._pools.spans.get(term))]
        if not held:
            return None
        slots = np.concatenate([self._slots[span] for span, _ in held])
        weights = np.concatenate([self._base[span] if by == 1 else by * self._base[span] for span, by in held])
        parts: Any = np.bincount(slots, weights, self._classes * self._size).reshape(self._classes, -1)
        parts[:, dropped] = 0
        docs = self._contenders(parts, relevant, k)
        if docs is None:
            return None
        wanted = np.zeros(parts.shape, np.bool_)
        wanted[:, docs] = True
        entries = wanted.take(slots).nonzero()[0]
        offsets = offsets_of(np.array([span.stop - span.start for span, _ in held]))
        counts = np.diff(entries.searchsorted(offsets))
        postings = entries + ([span.start for span, _ in held] - offsets[:-1]).repeat(counts)
        scales = np.array([scale for _, scale in held], np.float64).repeat(counts)
        return Shortlist(docs, docs.searchsorted(self._pools.docs.take(postings)), postings, scales)

    def _contenders(self, parts: Floats, relevant: Ints, k: int) -> Ints | None:
        """At each point, no document matters that is surely below the k-th, or below every relevant one."""
        totals = parts.sum(axis=0)
        relevant = relevant[totals[relevant] > 0]
        floor = np.zeros(self._least.shape[2])
        if k <= self._size:
            count = min(_SEEDS * k, self._size)
            seeds = np.argpartition(totals, -count)[-count:]
            floor = np.partition(self._scores(self._least, parts, seeds), -k, axis=0)[-k] * (1 - _SLACK)
        relevant = relevant[(self._scores(self._greatest, parts, relevant) >= floor).any(axis=1)]
        if not len(relevant):
            return None
        floor = np.maximum(floor, self._scores(self._least, parts, relevant).min(axis=0) * (1 - _SLACK))
        # First by each class's most favourable point, which costs one bound a document and not one a point.
        reach = (self._greatest * (1 / floor)).max(axis=2)
        docs = np.flatnonzero(np.einsum("dc,cd->d", reach.take(self._length_of, axis=0), parts) >= 1)
        return docs.compress((self._scores(self._greatest, parts, docs) >= floor).any(axis=1))

    def _scores(self, multiples: Floats, parts: Floats, docs: Ints) -> Floats:
        """A bound for each document at each point."""
        bounds: Floats = np.einsum("dcp,cd->dp", multiples.take(self._length_of[docs], axis=0), parts[:, docs])
        return bounds


def _classes(pools: Pools, by_field: bool) -> Iterator[Ints]:
    for pool in pools.pools:
        classes = np.searchsorted(_CLASS_STARTS, pool.tf, side="right")
        yield 2 * classes + (pool.fields[BODY].tf < pool.tf) if by_field else classes
