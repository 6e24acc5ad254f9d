"""MaxScore (Turtle and Flood, 1995) a term at a time, in numpy.

Rare terms are added up for all of their documents. That gives a threshold, and frequent terms whose maxima cannot
reach it together are only looked up, for the documents that still can. This is done in float32, with a margin that
covers its rounding, and the few that survive are summed exactly.
"""

import itertools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexiplug.arrays import Docs, Floats, Ints, Mask, offsets_of
from lexiplug.execution.executor import Ranking, kth_best
from lexiplug.scoring.sums import Sum, TermWeights

DENSE_SHARE = 20
"""A term in more than one document in this many gets a row with an element for every document."""
_REST_SHARE = 0.5
"""The share of the threshold that the looked-up terms may reach. Nearer to 1, too many documents survive."""


def dense_row(plan: Sum, term: TermWeights, dtype: type[np.floating]) -> NDArray[Any]:
    """A term's weight in every document, or 0."""
    row: NDArray[Any] | None = term.derived.get(dtype)
    if row is None:
        row = np.zeros(len(plan.snapshot.lengths), dtype)
        row[term.docs] = term.weights
        term.derived[dtype] = row
        plan.snapshot.cache.charge(row.nbytes)
    return row


class _Frequent(NamedTuple):
    reach: float
    scale: np.float32
    row: NDArray[np.float32]

    def at(self, docs: Ints) -> NDArray[np.float32]:
        return self.row.take(docs) if self.scale == 1 else self.scale * self.row.take(docs)


class Pruner:
    def __init__(self, plan: Sum, k: int, allowed: Mask | None) -> None:
        self.plan, self.k, self.allowed = plan, k, allowed
        self.size = len(plan.snapshot.lengths)
        self.dense = [len(term.docs) * DENSE_SHARE > self.size for term in plan.terms]
        rare = [row for row, dense in enumerate(self.dense) if not dense]
        terms, scales = [plan.terms[row] for row in rare], [plan.scales[row] for row in rare]
        self.rare = Sum(plan.snapshot, terms, scales, 0.0, None, True)
        self.docs, self.weights = self.rare.end_to_end(np.intp)

    def survivors(self) -> Ranking | None:
        """Allowed matches that include the top k, with their scores, or None if no positive threshold can be found."""
        plan = self.plan
        sizes = [max(term.high, -term.low) for term in plan.terms]
        magnitude = sum([scale * size for scale, size in zip(plan.scales, sizes, strict=True)])
        if magnitude < 1e-20 or not all(value == 0 or 1e-15 < value < 1e15 for value in (*sizes, *plan.scales)):
            return None
        offsets = plan.offset
        low, high = (offsets.min(), offsets.max()) if isinstance(offsets, np.ndarray) else (offsets, offsets)
        margin = magnitude * (len(sizes) + 4) * 2.0**-22 + float(max(high, -low)) * 1e-12
        docs = self._narrow(float(high) + 3 * margin, margin)
        return None if docs is None else (docs, self._exact(docs))

    def _narrow(self, allowance: float, margin: float) -> Docs | None:
        pairs = itertools.compress(zip(self.plan.terms, self.plan.scales, strict=True), self.dense)
        frequent = [
            _Frequent(scale * max(term.high, 0.0), np.float32(scale), dense_row(self.plan, term, np.float32))
            for term, scale in pairs
        ]
        frequent.sort(key=lambda term: term.reach)
        rests = [0.0, *itertools.accumulate(term.reach for term in frequent)]
        totals = np.zeros(self.size, np.float32)
        np.add.at(totals, self.docs, self.weights.astype(np.float32))
        # The threshold is a sum of term weights that every one of the top k reaches.
        threshold = self._kth_of_seeds(totals, frequent) - allowance
        while frequent and rests[len(frequent)] > _REST_SHARE * threshold:
            term = frequent.pop()
            totals += term.row if term.scale == 1 else term.scale * term.row
            if threshold <= 0:
                threshold = self._kth_of_seeds(totals, frequent) - allowance
        if threshold - rests[len(frequent)] <= margin:
            return None
        docs = (totals >= np.float32(threshold - rests[len(frequent)])).nonzero()[0]
        docs = docs if self.allowed is None else docs[self.allowed.take(docs)]
        partial = totals.take(docs)
        while frequent:
            partial += frequent.pop().at(docs)
            if len(docs) > 300:
                kept = (partial >= np.float32(threshold - rests[len(frequent)])).nonzero()[0]
                docs, partial = docs.take(kept), partial.take(kept)
        scores = partial.astype(np.float64) + self.plan.offsets(docs)
        return docs.compress(scores >= kth_best(scores, self.k) - 2 * margin).astype(np.int32)

    def _kth_of_seeds(self, totals: NDArray[np.float32], frequent: list[_Frequent]) -> float:
        """The k-th score among the allowed documents whose totals so far are best, going by a sample."""
        stride = 1 + self.size // 6000
        sample = totals[::stride] if self.allowed is None else totals[::stride] * self.allowed[::stride]
        sample, rank = sample[sample > 0], 3 * self.k // stride + 4
        floor = kth_best(sample.astype(np.float64), rank) if rank <= len(sample) else 1e-30
        seeds = (totals >= np.float32(floor)).nonzero()[0]
        seeds = seeds if self.allowed is None else seeds[self.allowed.take(seeds)]
        if len(seeds) < self.k:
            return -np.inf
        scores = totals.take(seeds)
        for term in frequent:
            scores += term.at(seeds)
        return kth_best(scores.astype(np.float64) + self.plan.offsets(seeds), self.k)

    def _exact(self, docs: Docs) -> Floats:
        """As `Sum.evaluate`, but the rare terms are found in one pass over their postings, if that is cheaper."""
        if len(self.rare.terms) * (len(docs) + 100) * 40 < len(self.docs) + 8000:
            return self.plan.evaluate(docs)
        marks = np.zeros(self.size, np.bool_)
        marks[docs] = True
        found = marks.take(self.docs).nonzero()[0]
        rows, weights = docs.searchsorted(self.docs.take(found).astype(np.int32)), self.weights.take(found)
        cuts = iter(found.searchsorted(offsets_of(np.array([len(term.docs) for term in self.rare.terms]))).tolist())
        totals, start = np.zeros(len(docs)), next(cuts)
        stop = start
        for term, scale, dense in zip(self.plan.terms, self.plan.scales, self.dense, strict=True):
            if dense:
                np.add.at(totals, rows[start:stop], weights[start:stop])
                term.add_to(totals, docs, scale)
                start = stop
            else:
                stop = next(cuts)
        np.add.at(totals, rows[start:], weights[start:])
        totals += self.plan.offsets(docs)
        return totals
