"""A linear combination of scorers, in one pass and on one scale.

Fox and Shaw, "Combination of Multiple Searches", TREC-2, 1994: CombSUM, with weights and with no normalisation.

    score = Σ wᵢ · scoreᵢ

The parts that are sums over terms are joined into one `Sum`, and every plan scores through that same sum. So all
plans agree bit for bit, and with the formula above to rounding.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple, Self

import attrs
import numpy as np

import lexiplug
from lexiplug import Query, Sum
from lexiplug.arrays import Docs, Floats, Mask
from lexiplug_composite.blend import Part, blended


class _Priors(NamedTuple):
    """What the priors come to in one snapshot. It holds no `Sum`, which would tie the snapshot to its own cache."""

    offset: Floats | float
    tame: bool
    others: tuple[Part, ...]
    """Those that are no sums."""


@attrs.frozen(cache_hash=True)
class Composite(lexiplug.Scorer):
    """A weighted sum of scorers. Its hits are the documents that some part matches, or all with `match_all`."""

    parts: tuple[lexiplug.Scorer, ...] = lexiplug.parameter()
    weights: tuple[float, ...] | None = lexiplug.parameter(None)
    """One for each part; by default all 1. A part of weight 0 is never called."""
    match_all: bool = lexiplug.parameter(False)

    def __attrs_post_init__(self) -> None:
        if not self.parts:
            raise lexiplug.UsageError("parts must hold at least one scorer")
        if self.weights is not None and len(self.weights) != len(self.parts):
            counts = f"{len(self.weights)} weight(s) for {len(self.parts)} part(s)"
            raise lexiplug.UsageError(f"weights must hold one number for each part; got {counts}")

    @classmethod
    def examples(cls) -> Sequence[Self]:
        bm25, flat = lexiplug.scorer("bm25"), lexiplug.scorer("bm25", k1=0.5, b=0)
        inner = cls((bm25, flat), (2.0, -1.5))
        return cls((bm25, flat), (1.0, 0.3)), cls((inner, flat), (-0.7, 1.0))

    def exemption(self, law: str) -> str | None:
        return "match_all returns every document" if law == "term-overlap" and self.match_all else None

    @functools.cached_property
    def active(self) -> tuple[Part, ...]:
        """The parts whose weight is not 0."""
        weights = self.weights or (1.0,) * len(self.parts)
        return tuple(Part(weight, scorer) for weight, scorer in zip(weights, self.parts, strict=True) if weight)

    @functools.cached_property
    def _matching(self) -> tuple[Part, ...]:
        return blended([part for part in self.active if not part.scorer.prior])

    @functools.cached_property
    def _priors(self) -> tuple[Part, ...]:
        return tuple(part for part in self.active if part.scorer.prior)

    @property
    def needs(self) -> frozenset[str]:  # type: ignore[override]
        return frozenset().union(*(scorer.needs for _, scorer in self.active))

    def check(self, corpus: lexiplug.CorpusStats) -> None:
        for _, scorer in self.active:
            scorer.check(corpus)

    def candidates(self, query: Query) -> Docs:
        if self.match_all:
            return query.snapshot.all_docs
        marks = np.zeros(len(query.snapshot.lengths), np.bool_)
        for _, scorer in self._matching:
            marks[scorer.candidates(query)] = True
        return marks.nonzero()[0].astype(np.int32)

    def matches(self, query: Query, docs: Docs) -> Mask:
        matched = np.full(len(docs), self.match_all and bool(self.active))
        for _, scorer in self._matching:
            if not matched.all():
                matched |= scorer.matches(query, docs)
        return matched

    def score(self, query: Query, docs: Docs) -> Floats:
        plan, others = self._split(query)
        total = plan.evaluate(docs)
        for weight, scorer in others:
            total += weight * np.asarray(scorer.score(query, docs), np.float64)
        return total

    def as_sum(self, query: Query) -> Sum | None:
        if self.match_all:
            return None
        plan, others = self._split(query)
        return None if others else plan

    def shortcut(self, query: Query, k: int, allowed: Mask | None, top: lexiplug.Top) -> lexiplug.Ranking | None:
        """With `match_all`: a document that holds no term scores only its offset, which is seldom enough."""
        if not self.match_all:
            return None
        plan, others = self._split(query)
        if others or not plan.tame:
            return None
        docs, scores = top(plan, k, allowed)
        return (docs, scores) if len(docs) == k and scores[-1] > np.max(plan.offset) else None

    def bound(self, query: Query) -> Sum | None:
        if self.match_all:
            return None
        total, others = self._split(query)
        for part in others:
            ceiling = _prior_ceiling(part, query.snapshot) if part.scorer.prior else _ceiling(part, query)
            if ceiling is None:
                return None
            total = total.plus(ceiling)
        return total.padded()

    def _split(self, query: Query) -> tuple[Sum, tuple[Part, ...]]:
        """The sum of the parts that are sums, and the other parts."""
        plan, others = _joined(self._matching, query)
        if not self._priors:
            return plan, others
        priors = query.snapshot.cache.table(self).get("priors") or self._sum_priors(query.snapshot)
        offset, tame = plan.offset + priors.offset, plan.tame and priors.tame
        return Sum(plan.snapshot, plan.terms, plan.scales, offset, None, tame), others + priors.others

    def _sum_priors(self, snapshot: lexiplug.Snapshot) -> _Priors:
        """A prior reads no query term, so this serves every query."""
        with np.errstate(all="ignore"):
            plan, others = _joined(self._priors, Query(snapshot, {}))
        priors = _Priors(plan.offset, plan.tame, others)
        snapshot.cache.put(self, "priors", priors, np.asarray(plan.offset).nbytes)
        return priors


def _joined(parts: Sequence[Part], query: Query) -> tuple[Sum, tuple[Part, ...]]:
    total: Sum | None = None
    others: tuple[Part, ...] = ()
    for part in parts:
        plan = part.scorer.as_sum(query)
        if plan is None or plan.finish is not None:
            others += (part,)
            continue
        plan = plan if part.weight == 1 else plan.times(part.weight)
        total = plan if total is None else total.plus(plan)
    return total or Sum(query.snapshot), others


def _ceiling(part: Part, query: Query) -> Sum | None:
    """Under a negative weight a part would need a lower bound, which no scorer offers."""
    bound = part.scorer.bound(query) if part.weight > 0 else None
    return None if bound is None or bound.finish is not None else bound.times(part.weight)


def _prior_ceiling(part: Part, snapshot: lexiplug.Snapshot) -> Sum:
    """The most that a prior adds to any document; infinite, and so no bound, if some score is not finite."""
    most: float | None = snapshot.cache.table(part).get("ceiling")
    if most is None:
        with np.errstate(all="ignore"):
            scores = part.weight * np.asarray(part.scorer.score(Query(snapshot, {}), snapshot.all_docs), np.float64)
        most = float(scores.max()) if scores.size and np.isfinite(scores).all() else np.inf
        snapshot.cache.put(part, "ceiling", most, 0)
    return Sum(snapshot, offset=most)
