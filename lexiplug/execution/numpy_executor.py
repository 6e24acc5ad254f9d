"""The built-in executor: MaxScore (Turtle and Flood, 1995) a term at a time, in numpy.

Rare terms are added up for all of their documents. That gives a threshold, and frequent terms whose maxima cannot
reach it together are only looked up, for the documents that still can.
"""

import itertools
from typing import Any, ClassVar, NamedTuple

import attrs
import numpy as np
from numpy.typing import NDArray

from lexiplug.arrays import NO_DOCS, NO_FLOATS, Docs, Floats, Mask
from lexiplug.execution.executor import Executor, ExhaustiveExecutor, Ranking, best, only_allowed
from lexiplug.scoring.sums import Sum, TermWeights

SMALL_CORPUS = 30_000
"""Up to this many documents, one pass over all postings beats the calls that pruning takes."""
DENSE_SHARE = 16
"""A term in more than one document in this many gets a row with an element for every document."""
_REST_SHARE = 0.6
"""The share of the threshold that the looked-up terms may reach. Nearer to 1, too many documents survive."""


@attrs.frozen
class NumpyExecutor(Executor):
    speed: ClassVar[int] = 1

    def top(self, plan: Sum, k: int, allowed: Mask | None) -> Ranking:
        pairs = [_Term(term, scale) for term, scale in zip(plan.terms, plan.scales, strict=True) if len(term.docs)]
        if not pairs:
            return NO_DOCS, NO_FLOATS
        size = len(plan.snapshot.lengths)
        if size <= SMALL_CORPUS:
            return _one_pass(plan, pairs, k, allowed)
        if sum(len(pair.term.docs) for pair in pairs) * 64 < size or len(pairs) == 1:
            return _merged(plan, pairs, k, allowed)
        docs = _Pruner(plan, pairs, k, allowed).survivors()
        if docs is None:
            return ExhaustiveExecutor().top(plan, k, allowed)
        return best(plan.snapshot, docs, plan.evaluate(docs), k)


class _Term(NamedTuple):
    term: TermWeights
    scale: float

    @property
    def weights(self) -> Floats:
        return self.term.weights if self.scale == 1 else self.scale * self.term.weights

    @property
    def reach(self) -> float:
        return self.scale * max(self.term.high, 0.0)


def _end_to_end(pairs: list[_Term]) -> tuple[Docs, Floats]:
    return np.concatenate([pair.term.docs for pair in pairs]), np.concatenate([pair.weights for pair in pairs])


def _one_pass(plan: Sum, pairs: list[_Term], k: int, allowed: Mask | None) -> Ranking:
    """Adding a row's zeros changes no bit, so frequent terms are added as whole rows."""
    size = len(plan.snapshot.lengths)
    totals = np.zeros(size)
    for term, scale in pairs:
        if len(term.docs) * 6 > size:
            row = _row(plan, term, np.float64)
            totals += row if scale == 1 else scale * row
        else:
            np.add.at(totals, term.docs, term.weights if scale == 1 else scale * term.weights)
    if allowed is None and not isinstance(plan.offset, np.ndarray) and not plan.offset:
        # A total above 0 is surely a match. The k-th best of every eighth document is a cheap floor.
        sample = totals[::8]
        if k <= len(sample) and (floor := np.partition(sample, -k)[-k]) > 0:
            docs = (totals >= floor).nonzero()[0].astype(np.int32)
            return best(plan.snapshot, docs, totals.take(docs), k)
    positive = all(scale * term.low > 0 for term, scale in pairs)
    docs = only_allowed((totals > 0).nonzero()[0].astype(np.int32) if positive else plan.holders(), allowed)
    return best(plan.snapshot, docs, totals.take(docs) + plan.offsets(docs), k)


def _merged(plan: Sum, pairs: list[_Term], k: int, allowed: Mask | None) -> Ranking:
    """For few postings: no array as long as the corpus. `bincount` adds in the order given, which is the plan's."""
    if len(pairs) == 1:
        docs, totals = pairs[0].term.docs, pairs[0].weights + 0.0
    else:
        every, weights = _end_to_end(pairs)
        order = every.argsort(kind="stable")
        every = every[order]
        opens = np.concatenate([[True], every[1:] != every[:-1]])
        docs, totals = every[opens], np.bincount(opens.cumsum() - 1, weights[order]).astype(np.float64, copy=False)
    if allowed is not None:
        kept = allowed.take(docs)
        docs, totals = docs[kept], totals[kept]
    return best(plan.snapshot, docs, totals + plan.offsets(docs), k)


def _row(plan: Sum, term: TermWeights, dtype: type[np.floating]) -> Floats:
    key = dtype.__name__
    if key not in term.derived:
        row = np.zeros(len(plan.snapshot.lengths), dtype)
        row[term.docs] = term.weights
        term.derived[key] = row
        plan.snapshot.cache.charge(row.nbytes)
    found: Floats = term.derived[key]
    return found


class _Pruner:
    """Narrows the field in float32, with a margin that covers its rounding."""

    def __init__(self, plan: Sum, pairs: list[_Term], k: int, allowed: Mask | None) -> None:
        self.plan, self.k, self.allowed = plan, k, allowed
        self.size = len(plan.snapshot.lengths)
        self.pairs = sorted(pairs, key=lambda pair: len(pair.term.docs))
        self.top_offset = float(np.max(plan.offset))
        self.magnitude = sum(pair.scale * max(pair.term.high, -pair.term.low) for pair in pairs)
        self.margin = self.magnitude * (len(pairs) + 4) * 2.0**-22 + float(np.abs(plan.offset).max()) * 1e-12

    def survivors(self) -> Docs | None:
        """Allowed matches that include the top k, or None if no positive threshold can be found."""
        if not all(
            _fits_float32(pair.scale) and _fits_float32(max(pair.term.high, -pair.term.low)) for pair in self.pairs
        ):
            return None
        if self.magnitude < 1e-20:
            return None
        rare = [pair for pair in self.pairs if len(pair.term.docs) * DENSE_SHARE <= self.size]
        frequent = sorted(self.pairs[len(rare) :], key=lambda pair: pair.reach)
        totals: NDArray[Any] = np.zeros(self.size, np.float32)
        if rare:
            docs, weights = _end_to_end(rare)
            np.add.at(totals, docs, weights.astype(np.float32))
        threshold = self._threshold(self._seeds(rare, totals), totals, frequent)
        while frequent and sum(pair.reach for pair in frequent) > _REST_SHARE * threshold:
            pair = frequent.pop()
            totals += self._row(pair) if pair.scale == 1 else np.float32(pair.scale) * self._row(pair)
            if not rare or threshold <= 0:
                threshold = max(threshold, self._threshold(self._spread_seeds(totals), totals, frequent))
        rests = [0.0, *itertools.accumulate(pair.reach for pair in frequent)]
        if threshold - rests[-1] <= self.margin:
            return None
        reaching: NDArray[Any] = (totals >= np.float32(threshold - rests.pop())).nonzero()[0]
        docs = only_allowed(reaching, self.allowed)
        partial = totals.take(docs)
        for pair in reversed(frequent):
            partial += np.float32(pair.scale) * self._row(pair).take(docs)
            rest = rests.pop()
            if len(docs) > 300:
                kept = (partial >= np.float32(threshold - rest)).nonzero()[0]
                docs, partial = docs.take(kept), partial.take(kept)
        kept = (partial >= np.float32(threshold)).nonzero()[0]
        docs, partial = docs[kept].astype(np.int32), partial[kept]
        scores = partial.astype(np.float64) + self.plan.offsets(docs)
        return docs.compress(scores >= np.partition(scores, -self.k)[-self.k] - 2 * self.margin)

    def _row(self, pair: _Term) -> Floats:
        return _row(self.plan, pair.term, np.float32)

    def _seeds(self, rare: list[_Term], totals: Floats) -> Docs:
        """The documents of the rarest terms that look best so far."""
        wanted = 3 * self.k + 30
        counts = itertools.accumulate(len(pair.term.docs) for pair in rare)
        lists = [
            pair.term.docs
            for pair, count in zip(rare, counts, strict=True)
            if count - len(pair.term.docs) < 60 * wanted
        ]
        docs = only_allowed(np.concatenate([NO_DOCS, *lists]), self.allowed)
        # A document stands once for each of its terms.
        wanted *= min(len(lists), 4)
        if len(docs) > wanted:
            docs = docs[np.argpartition(totals.take(docs), -wanted)[-wanted:]]
        docs.sort()
        return docs[np.concatenate([[True], docs[1:] != docs[:-1]])] if len(docs) else docs

    def _spread_seeds(self, totals: Floats) -> Docs:
        """The best allowed document of each of many blocks."""
        blocks = min(self.size, 8 * self.k + 100)
        width = self.size // blocks
        totals = totals if self.allowed is None else totals * self.allowed
        docs = totals[: blocks * width].reshape(blocks, width).argmax(axis=1) + np.arange(blocks) * width
        seeds: Docs = docs[totals.take(docs) > 0].astype(np.int32)
        return seeds

    def _threshold(self, seeds: Docs, totals: Floats, frequent: list[_Term]) -> float:
        """A sum of term weights that every one of the top k reaches."""
        if len(seeds) < self.k:
            return 0.0
        scores = totals.take(seeds).astype(np.float64)
        for pair in frequent:
            row = self._row(pair).take(seeds)
            scores += row if pair.scale == 1 else np.float32(pair.scale) * row
        scores += self.plan.offsets(seeds)
        return float(np.partition(scores, -self.k)[-self.k]) - self.top_offset - 3 * self.margin


def _fits_float32(value: float) -> bool:
    return value == 0 or 1e-15 < value < 1e15
