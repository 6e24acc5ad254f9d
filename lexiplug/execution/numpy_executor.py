"""The built-in executor. It picks the cheapest of three ways to the same sums."""

from typing import ClassVar

import attrs
import numpy as np

from lexiplug.arrays import NO_DOCS, NO_FLOATS, Mask
from lexiplug.execution.executor import Executor, ExhaustiveExecutor, Ranking, best, kth_best, only_allowed
from lexiplug.execution.pruning import Pruner, dense_row
from lexiplug.scoring.sums import Sum

SMALL_CORPUS = 30_000
"""Up to this many documents, one pass over all postings beats the calls that pruning takes."""


@attrs.frozen
class NumpyExecutor(Executor):
    """Prunes in numpy, with nothing to compile."""

    speed: ClassVar[int] = 1

    def top(self, plan: Sum, k: int, allowed: Mask | None) -> Ranking:
        size, postings = len(plan.snapshot.lengths), sum([len(term.docs) for term in plan.terms])
        if not postings:
            return NO_DOCS, NO_FLOATS
        if size <= SMALL_CORPUS:
            return _one_pass(plan, k, allowed, postings)
        if postings * 40 < size or len(plan.terms) == 1:
            return _merged(plan, k, allowed)
        found = Pruner(plan, k, allowed).survivors()
        return ExhaustiveExecutor().top(plan, k, allowed) if found is None else best(plan.snapshot, *found, k)


def _one_pass(plan: Sum, k: int, allowed: Mask | None, postings: int) -> Ranking:
    size = len(plan.snapshot.lengths)
    if postings < 600 * len(plan.terms):
        # `bincount` adds in the order given, which is the plan's.
        totals = np.bincount(*plan.end_to_end(), size).astype(np.float64, copy=False)
    else:
        totals = np.zeros(size)
        for term, scale in zip(plan.terms, plan.scales, strict=True):
            if len(term.docs) * 8 > size:  # Adding a row's zeros changes no bit.
                row = dense_row(plan, term, np.float64)
                totals += row if scale == 1 else scale * row
            else:
                np.add.at(totals, term.docs, term.weights if scale == 1 else scale * term.weights)
    if allowed is None and not isinstance(plan.offset, np.ndarray) and not plan.offset:
        # A total above 0 is surely a match. A floor from a sample is cheap, and good if k documents reach it.
        sample, rank = totals[::8], k // 6 + 4
        if rank <= len(sample) and (floor := kth_best(sample, rank)) > 0:
            docs = (totals >= floor).nonzero()[0]
            if len(docs) >= k:
                return best(plan.snapshot, docs.astype(np.int32), totals.take(docs), k)
    positive = all(scale * term.low > 0 for term, scale in zip(plan.terms, plan.scales, strict=True) if len(term.docs))
    matches = only_allowed((totals > 0).nonzero()[0].astype(np.int32) if positive else plan.holders(), allowed)
    return best(plan.snapshot, matches, totals.take(matches) + plan.offsets(matches), k)


def _merged(plan: Sum, k: int, allowed: Mask | None) -> Ranking:
    """For few postings: no array as long as the corpus."""
    docs, totals = plan.end_to_end()
    if len(plan.terms) > 1:
        order = docs.argsort(kind="stable")
        docs = docs.take(order)
        opens = np.concatenate([[True], docs[1:] != docs[:-1]])
        docs, totals = docs[opens], np.bincount(opens.cumsum(), totals.take(order))[1:].astype(np.float64, copy=False)
    if allowed is not None:
        kept = allowed.take(docs)
        docs, totals = docs[kept], totals[kept]
    return best(plan.snapshot, docs, totals + (0.0 + plan.offsets(docs)), k)
