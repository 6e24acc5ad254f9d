"""The plans, best first: a sum for the executor, the scorer's own shortcut, a bound to refine, or scoring in full."""

import math
import warnings
from collections.abc import Sequence

import attrs
import numpy as np

from lexiplug.arrays import Docs, Floats, Mask
from lexiplug.errors import PluginError, ScoreWarning
from lexiplug.execution.executor import Executor, Ranking, best, only_allowed
from lexiplug.execution.lexicon import Lexicon
from lexiplug.index.store import Snapshot
from lexiplug.scoring.query import Query
from lexiplug.scoring.scorer import Scorer
from lexiplug.scoring.sums import Sum
from lexiplug.scoring.term_scorer import as_scores


@attrs.frozen
class Planner:
    scorer: Scorer
    executor: Executor
    name: str
    """What warnings call the scorer."""

    def lexicon(self, snapshot: Snapshot) -> Lexicon | None:
        """The short route for text, if the scorer, the analyzer and the executor all allow it."""
        executor = self.executor.acting()
        # By type, for executors need not be hashable, and all give the same hits.
        view: tuple[Lexicon | None] | None = snapshot.cache.view(key := (self.scorer, type(executor)))
        if view is None:
            snapshot.cache.keep_view(key, view := (Lexicon.of(self.scorer, executor, snapshot.analyzer),))
        return view[0]

    def top(self, query: Query, k: int, allowed: Mask | None) -> Ranking:
        if self.executor.prunes:
            plan = self.scorer.as_sum(query)
            if plan is None:
                if (ranking := self.scorer.shortcut(query, k, allowed, self.executor.top)) is not None:
                    return ranking
                bound = self.scorer.bound(query)
                if bound is not None and bound.tame:
                    return self._refine(query, bound, k, allowed, exact=False)
            elif plan.tame:
                if plan.finish is None:
                    return self.executor.top(plan, k, allowed)
                return self._refine(query, plan, k, allowed, exact=True)
        docs = only_allowed(np.asarray(self.scorer.candidates(query), np.int32), allowed)
        return best(query.snapshot, *self._finite(*self._matches(query, docs)), k)

    def top_many(self, queries: Sequence[Query], k: int, allowed: Mask | None) -> list[Ranking]:
        if self.executor.prunes:
            plans = [plan for plan in map(self.scorer.as_sum, queries) if plan and plan.tame and plan.finish is None]
            if len(plans) == len(queries):
                return self.executor.top_many(plans, k, allowed)
        return [self.top(query, k, allowed) for query in queries]

    def score(self, query: Query, docs: Docs) -> Floats:
        with np.errstate(all="ignore"):
            return as_scores(self.scorer.score(query, docs), len(docs), self.scorer, "score")

    def matches(self, query: Query, docs: Docs) -> Mask:
        matched = np.asarray(self.scorer.matches(query, docs))
        if matched.dtype != np.bool_ or matched.shape != docs.shape:
            raise PluginError(f"{type(self.scorer).__name__}.matches must return one boolean for each document")
        return matched

    def warn_of(self, count: int) -> None:
        message = f"the scorer {self.name} gave {count:,} document(s) a score that is not finite; they were dropped"
        warnings.warn(message, ScoreWarning, 2)

    def _matches(self, query: Query, docs: Docs) -> Ranking:
        docs = docs[self.matches(query, docs)] if len(docs) else docs
        return docs, self.score(query, docs) if len(docs) else np.empty(0)

    def _finite(self, docs: Docs, scores: Floats) -> Ranking:
        finite = np.isfinite(scores)
        if finite.all():
            return docs, scores
        self.warn_of(int(np.count_nonzero(~finite)))
        return docs[finite], scores[finite]

    def _refine(self, query: Query, plan: Sum, k: int, allowed: Mask | None, *, exact: bool) -> Ranking:
        """Score ever more documents in order of their bounds, until the k-th score is above the last bound.

        It has to be strictly above: a document that ties with the k-th may have a lower id.
        """
        finish, size = plan.finish, len(query.snapshot.lengths)
        linear = Sum(plan.snapshot, plan.terms, plan.scales, plan.offset, None, True)
        depth, seen = k + k // 2 + 6, 0
        found: Ranking = np.empty(0, np.int32), np.empty(0)
        while True:
            docs, bounds = self.executor.top(linear, min(depth, size), allowed)
            if finish is not None:
                with np.errstate(all="ignore"):
                    bounds = as_scores(finish(bounds), len(docs), self.scorer, "finish")
            if exact and len(set(scores := bounds.tolist())) == len(scores) and math.isfinite(sum(scores)):
                return docs[:k], bounds[:k]  # The last step made no tie, so the order stands.
            more = self._finite(*((docs[seen:], bounds[seen:]) if exact else self._matches(query, docs[seen:])))
            if seen:
                more = np.concatenate([found[0], more[0]]), np.concatenate([found[1], more[1]])
            found = best(query.snapshot, *more, k)
            if len(docs) < depth or (len(found[0]) == k and found[1][-1] > bounds[-1]):
                return found
            depth, seen = 6 * depth, depth
